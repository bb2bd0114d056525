"""A table as HTML, for notebooks."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import numpy as np

from lodestar.display.tables import Table

# No colour of text or background is set and the shade is translucent, so any theme shows through.
_CELL = "padding:0.25em 0.7em;text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap"
_TEXT = "padding:0.25em 0.7em;text-align:left"
_NOTE = "caption-side:bottom;color:inherit;opacity:0.75"
_RULE = "border-top:1px solid rgba(128,128,128,0.6)"


def html_table(table: Table) -> str:
    """Write a table that is legible on light and dark backgrounds."""
    shades = np.zeros((len(table.rows), len(table.header) - 1)) if table.shades is None else table.shades
    styles = [_TEXT if column in (table.texts or ()) else _CELL for column in range(len(table.header))]
    head = "".join(
        f'<th scope="col" style="{style}">{escape(name)}</th>'
        for name, style in zip(table.header, styles, strict=True)
    )
    body = "".join(
        _html_row(row, styles, shade) for row, shade in zip(table.rows, shades.tolist(), strict=True)
    )
    foot = "".join(_html_row(row, styles, [0] * (len(row) - 1)) for row in table.summaries)
    note = f'<caption style="{_NOTE}">{escape(table.note)}</caption>' if table.note else ""
    # The two classes keep MathJax from reading dollar signs in labels as formulas.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
        f'<table style="border-collapse:collapse;color:inherit">{note}<thead><tr>{head}</tr></thead>'
        f'<tbody style="{_RULE}">{body}</tbody>'
        + (f'<tbody style="{_RULE}">{foot}</tbody>' if foot else "")
        + "</table></div>"
    )


def _html_row(row: Sequence[str], styles: Sequence[str], shades: Sequence[float]) -> str:
    cells = (
        f'<td style="{style}{f";background:rgba(0,114,178,{0.55 * shade:.2f})" if shade > 0 else ""}">'
        f"{escape(text)}</td>"
        for text, style, shade in zip(row[1:], styles[1:], shades, strict=True)
    )
    return f'<tr><th scope="row" style="{styles[0]}">{escape(row[0])}</th>{"".join(cells)}</tr>'
