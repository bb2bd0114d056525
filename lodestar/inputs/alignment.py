"""Checks that two arguments describe the same samples, and the same columns."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from lodestar.errors import InputError
from lodestar.inputs.column import Column


def check_rows(first: Column, second: Column) -> None:
    """Refuse different numbers of rows, and pandas indexes that pair the rows otherwise than by position."""
    if first.shape[0] != second.shape[0]:
        raise InputError(
            f"{second.argument} has {second.shape[0]} samples, but {first.argument} has {first.shape[0]}. "
            "Pass one entry per sample in each (for a matrix, a sample is a row).",
            second.argument,
        )
    if first.index is not None and second.index is not None and _is_reordering(first.index, second.index):
        a, b = first.argument, second.argument
        position = next(i for i, (x, y) in enumerate(zip(first.index, second.index, strict=True)) if x != y)
        raise InputError(
            f"{b} has the same index values as {a} in a different order, first at position {position}. "
            f"Align them with {b}.reindex({a}.index), or compare by position with {b}.to_numpy().",
            b,
        )


def _is_reordering(first: Any, second: Any) -> bool:
    if first.equals(second):
        return False
    # Unequal sums settle the usual case, a shuffled test split beside fresh predictions, without hashing.
    if first.dtype.kind == second.dtype.kind == "i" and first.to_numpy().sum() != second.to_numpy().sum():
        return False
    return Counter(first) == Counter(second) and list(first) != list(second)


def check_not_empty(column: Column) -> None:
    """Refuse data without samples."""
    if column.shape[0] == 0:
        raise InputError(f"{column.argument} is empty. Pass at least one sample.", column.argument)


def flattened(column: Column) -> Column:
    """Return a matrix of one column as a vector, and anything else as it is."""
    if column.values.ndim == 2 and column.values.shape[1] == 1:
        values = column.values[:, 0]
        return Column(
            column.argument,
            values,
            column.names,
            column.ordered,
            None,
            column.index,
            None,
            False,
            column.rounding,
        )
    return column


def vector(column: Column, advice: str = "Pass one value per sample.") -> Column:
    """Return the column as a vector, or refuse it."""
    column = flattened(column)
    if len(column.shape) != 1:
        form = "holds sets of tags" if column.tags else f"has shape {column.shape}"
        raise InputError(f"{column.argument} {form}. {advice}", column.argument)
    return column


def matched_columns(first: Column, second: Column) -> tuple[Column, list[Any] | None]:
    """Return the dense ``second`` with its columns in the order of ``first``, and their names if any."""
    if first.shape[1:] != second.shape[1:]:
        raise InputError(
            f"{second.argument} has shape {second.shape}, but {first.argument} has shape {first.shape}. "
            "Pass the same columns in both.",
            second.argument,
        )
    ours, theirs = _distinct_header(first), _distinct_header(second)
    if ours is None or theirs is None or ours == theirs:
        return second, ours or theirs
    if set(ours) != set(theirs) and is_reordered(ours, theirs):
        spelled = dict(zip(map(str, ours), ours, strict=True))
        theirs = [spelled[str(name)] for name in theirs]
    places = {name: place for place, name in enumerate(theirs)}
    if places.keys() == set(ours):
        values = second.values[:, np.array([places[name] for name in ours])]
        return Column(second.argument, values, second.names, header=ours, index=second.index), ours
    for place, name in enumerate(ours):
        if places.get(name, place) != place:
            raise InputError(
                f"{second.argument} has column {name!r} at position {places[name]} and {first.argument} has "
                f"it at {place}, but their other names differ. Give both the same names, or pass arrays.",
                second.argument,
            )
    return second, ours


def is_reordered(ours: list[Any], theirs: list[Any]) -> bool:
    """Tell whether two headers have the same names in different orders; polars turns 0 into ``"0"``."""
    texts = list(map(str, ours)), list(map(str, theirs))
    return any(a != b and len(set(a)) == len(a) and set(a) == set(b) for a, b in ((ours, theirs), texts))


def _distinct_header(column: Column) -> list[Any] | None:
    if column.header is not None and len(set(column.header)) < len(column.header):
        name = Counter(column.header).most_common(1)[0][0]
        raise InputError(f"{column.argument} has two columns named {name!r}. Rename one.", column.argument)
    return column.header
