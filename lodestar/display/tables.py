"""Labelled tables as HTML for notebooks, as Markdown, and as plain JSON data."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from enum import Enum
from html import escape
from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Array, Floats

_MOST_SHOWN = 20
# No colour of text or background is set and the shade is translucent, so any theme shows through.
_CELL = "padding:0.25em 0.7em;text-align:right;font-variant-numeric:tabular-nums"
_NOTE = "caption-side:bottom;color:inherit;opacity:0.75"
_RULE = "border-top:1px solid rgba(128,128,128,0.6)"


class Table(NamedTuple):
    """Text in rows; the first item of each row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    summaries: Sequence[Sequence[str]] = ()
    shades: Floats | None = None
    """From 0 to 1 for each cell of ``rows`` after the name."""
    note: str = ""

    def to_markdown(self) -> str:
        """Write a pipe table, in which no text is taken for markup."""
        lines = [[_literal(cell) for cell in row] for row in (self.header, *self.rows, *self.summaries)]
        for summary in lines[1 + len(self.rows) :]:
            summary[0] = f"**{summary[0]}**"
        lines.insert(1, [":--"] + ["--:"] * (len(self.header) - 1))
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def to_html(self) -> str:
        """Write a table that is legible on light and dark backgrounds."""
        shades = np.zeros((len(self.rows), len(self.header) - 1)) if self.shades is None else self.shades
        head = "".join(f'<th scope="col" style="{_CELL}">{escape(name)}</th>' for name in self.header)
        body = "".join(_html_row(row, shade) for row, shade in zip(self.rows, shades.tolist(), strict=True))
        foot = "".join(_html_row(row, [0] * (len(row) - 1)) for row in self.summaries)
        note = f'<caption style="{_NOTE}">{escape(self.note)}</caption>' if self.note else ""
        # The two classes keep MathJax from reading dollar signs in labels as formulas.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
            f'<table style="border-collapse:collapse">{note}<thead><tr>{head}</tr></thead>'
            f'<tbody style="{_RULE}">{body}</tbody>'
            + (f'<tbody style="{_RULE}">{foot}</tbody>' if foot else "")
            + "</table></div>"
        )


def _html_row(row: Sequence[str], shades: Sequence[float]) -> str:
    cells = (
        f'<td style="{_CELL}{f";background:rgba(0,114,178,{0.55 * shade:.2f})" if shade > 0 else ""}">'
        f"{escape(text)}</td>"
        for text, shade in zip(row[1:], shades, strict=True)
    )
    return f'<tr><th scope="row" style="{_CELL}">{escape(row[0])}</th>{"".join(cells)}</tr>'


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&:@#]", r"\\\g<0>", " ".join(text.splitlines()))


def abridged(count: int) -> tuple[Array, str]:
    """Choose which of so many labels a notebook shows, and say so if some are left out."""
    if count <= _MOST_SHOWN:
        return np.arange(count), ""
    return np.arange(_MOST_SHOWN), f"The first {_MOST_SHOWN} of {count:,} labels"


def weight_text(weight: float) -> str:
    """Write a count in full, and any other weight briefly."""
    return (
        f"{weight:,.0f}"
        if abs(weight) < 1e15 and (weight % 1 == 0 or abs(weight) >= 1000)
        else f"{weight:.4g}"
    )


def json_value(value: Any) -> Any:
    """Return a label or a number as standard JSON can hold it: NaN as ``None``, other types as text."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)


def records(keys: Sequence[str], *columns: Sequence[Any]) -> list[dict[str, Any]]:
    """Turn columns into one dictionary per row, which pandas and polars both read as a frame."""
    return [dict(zip(keys, map(json_value, row), strict=True)) for row in zip(*columns, strict=True)]
