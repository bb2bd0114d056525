"""Real numbers: scores, targets, features and weights."""

from __future__ import annotations

import math
from numbers import Number
from typing import Any

import numpy as np

from lodestar.arrays import extremes
from lodestar.errors import InputError
from lodestar.inputs.column import Column
from lodestar.inputs.containers import unwrap
from lodestar.inputs.names import is_missing, plain


def read_numbers(data: Any, argument: str) -> Column:
    """Return a column of a boolean, integer or float dtype, not yet checked for NaN or infinity.

    The dtype is the caller's, so that long input is never copied: widen each block before any arithmetic.
    """
    column = unwrap(data, argument)
    if column.names is None and column.values.dtype.kind in "biuf" and not column.tags:
        return column
    if column.tags:
        raise InputError(f"{argument} holds sets of tags. Pass numbers.", argument)
    problem = "has {value} at {where}, which is not a real number. Convert it, or drop that sample."
    if column.names is None:
        if column.values.size:
            column.refuse(np.ones(column.values.shape, dtype=bool), problem)
        return Column(argument, np.empty(column.values.shape))
    names = [plain(name) for name in column.names]
    real = np.array([_is_real(name) for name in names], dtype=bool)
    missing = np.array([is_missing(name) for name in names], dtype=bool)
    column.refuse_missing((missing & ~real)[column.values])
    if not real[column.values].all():
        column.refuse(~real[column.values], problem)
    numbers = np.array([name if is_real else 0 for name, is_real in zip(names, real, strict=True)])
    numbers = numbers.astype(np.float64) if numbers.dtype == object else numbers
    return Column(argument, numbers[column.values], header=column.header, index=column.index)


def _is_real(value: Any) -> bool:
    too_long = isinstance(value, int) and value.bit_length() > 1023
    return isinstance(value, Number) and not isinstance(value, complex) and not too_long


def check_finite(column: Column, *, allow_infinity: bool = False) -> None:
    """Refuse the first NaN or infinity. Where a result would show one, call this only when it does."""
    values = column.values
    if values.dtype.kind != "f" or not values.size:
        return
    low, high = extremes(values)
    if math.isnan(low):
        column.refuse_missing(np.isnan(values))
    if not allow_infinity and (math.isinf(low) or math.isinf(high)):
        column.refuse(np.isinf(values), "has {value} at {where}. Pass finite numbers.")


def dense(column: Column) -> Column:
    """Return a sparse matrix with its zeros written out, for metrics whose other argument is as large."""
    if column.entries is None:
        return column
    values = np.zeros(column.shape, dtype=column.values.dtype)
    values[column.entries.rows(), column.entries.columns] = column.values
    return Column(column.argument, values, header=column.header, index=column.index)
