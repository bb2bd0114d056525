"""Labelled tables as text, as Markdown, and as plain JSON data."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Array, Floats

_MOST_SHOWN = 20


class Table(NamedTuple):
    """Text in rows; the first item of each row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    summaries: Sequence[Sequence[str]] = ()
    shades: Floats | None = None
    """From 0 to 1 for each cell of ``rows`` after the name."""
    note: str = ""
    texts: Sequence[int] | None = None
    """The columns that hold names and align left; by default the first, which aligns right in HTML."""

    def _is_text(self, column: int) -> bool:
        return column == 0 if self.texts is None else column in self.texts

    def to_text(self) -> str:
        """Write columns of fixed width."""
        lines = [
            [" ".join(cell.splitlines()) for cell in row]
            for row in (self.header, *self.rows, *self.summaries)
        ]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        forms = [f"{'<' if self._is_text(column) else '>'}{width}" for column, width in enumerate(widths)]
        laid_out = ["  ".join(map(format, line, forms)).rstrip() for line in lines]
        return "\n".join(laid_out + [self.note] * bool(self.note))

    def to_html(self) -> str:
        """Write a table for a notebook."""
        from lodestar.display.notebook import html_table  # most programs show none, and need not load html

        return html_table(self)

    def to_markdown(self) -> str:
        """Write a pipe table, in which no text is taken for markup."""
        lines = [list(map(_literal, self.header))] + [
            [_literal(cell) if self._is_text(column) else cell for column, cell in enumerate(row)]
            for row in (*self.rows, *self.summaries)
        ]
        for summary in lines[1 + len(self.rows) :]:
            summary[0] = f"**{summary[0]}**"
        lines.insert(1, [":--" if self._is_text(column) else "--:" for column in range(len(self.header))])
        note = f"\n{_literal(self.note)}\n" if self.note else ""
        return "".join(f"| {' | '.join(line)} |\n" for line in lines) + note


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
