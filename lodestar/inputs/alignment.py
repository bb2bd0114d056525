"""Checks that two arguments describe the same samples, and the same columns."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from lodestar.errors import InputError
from lodestar.inputs.column import Column
from lodestar.inputs.headers import common_form, is_default, misplaced
from lodestar.inputs.names import repeated


def check_rows(first: Column, second: Column) -> None:
    """Refuse different numbers of rows, and pandas indexes that pair the rows otherwise than by position."""
    if first.shape[0] != second.shape[0]:
        raise InputError(
            f"{second.argument} has {second.shape[0]} samples, but {first.argument} has {first.shape[0]}. "
            "Pass one entry per sample in each (for a matrix, a sample is a row).",
            second.argument,
        )
    if first.index is None or second.index is None:
        return
    position = _reordered_at(first.index, second.index)
    if position is not None:
        a, b = first.argument, second.argument
        align = f"pass {b}.reindex({a}.index)" if first.index.is_unique else "make them unique, and reindex"
        raise InputError(
            f"{b} has the same index values as {a} in a different order, first at position {position}. "
            f"If the rows of both are in the same order, as after pd.Series(predictions), pass "
            f"{b}.to_numpy(). Only if both indexes identify the samples, {align}.",
            b,
        )


def _reordered_at(first: Any, second: Any) -> int | None:
    """Return where two pandas indexes first differ, if they hold the same values."""
    if first.equals(second):
        return None
    # Unequal sums settle the usual case, a shuffled test split beside fresh predictions, without hashing.
    integers = all(isinstance(index.dtype, np.dtype) and index.dtype.kind == "i" for index in (first, second))
    if integers and first.to_numpy().sum() != second.to_numpy().sum():
        return None
    # Codes compare where values do not: every missing value gets the same one.
    ours, theirs = first.append(second).factorize()[0].reshape(2, -1)
    differ = ours != theirs
    return int(differ.argmax()) if differ.any() and np.array_equal(np.sort(ours), np.sort(theirs)) else None


def check_not_empty(column: Column) -> None:
    """Refuse data without samples."""
    if column.shape[0] == 0:
        raise InputError(f"{column.argument} is empty. Pass at least one sample.", column.argument)


def flattened(column: Column) -> Column:
    """Return a matrix of one column as a vector, and anything else as it is."""
    if column.values.ndim == 2 and column.values.shape[1] == 1:
        return Column(column.argument, column.values[:, 0], column.names, column.ordered, None, column.index)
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
    wanted, offered = common_form(ours, theirs)
    places = {name: place for place, name in enumerate(offered)}
    if places.keys() == set(wanted):
        moved = np.array([places[name] for name in wanted])
        return replace(second, values=second.values[:, moved], header=ours, moved=moved), ours
    shifted = ((place, places[name]) for place, name in enumerate(wanted) if places.get(name, place) != place)
    conflict = next(shifted, None) or (None if is_default(theirs) else misplaced(ours, theirs))
    if conflict is not None:
        place, other = conflict
        raise InputError(
            f"{second.argument} has column {theirs[other]!r} at position {other}, but {first.argument} has "
            f"{ours[place]!r} at {place}, and not all their names match. Rename the columns of "
            f"{second.argument} to those of {first.argument} that they stand for.",
            second.argument,
        )
    return second, ours


def is_reordered(ours: list[Any], theirs: list[Any]) -> bool:
    """Tell whether the names in two headers pair the columns otherwise than their positions do."""
    if ours == theirs or len(ours) != len(theirs):
        return False
    a, b = common_form(ours, theirs)
    if len(set(a)) == len(a) and set(a) == set(b):
        return a != b
    # Unnamed columns contradict nothing, not even c0, c1, c10, c2. But theirs may be the classes 0, 1, 2.
    if is_default(ours) or (is_default(theirs) and ours == sorted(ours, key=str)):
        return False
    return misplaced(ours, theirs) is not None


def _distinct_header(column: Column) -> list[Any] | None:
    if column.header is not None and len(set(column.header)) < len(column.header):
        name = repeated(column.header)
        raise InputError(f"{column.argument} has two columns named {name!r}. Rename one.", column.argument)
    return column.header
