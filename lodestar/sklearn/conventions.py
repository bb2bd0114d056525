"""Where scikit-learn and Lodestar would read the same input differently, and what scikit-learn returns."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.errors import InputError
from lodestar.inputs.alignment import is_reordered
from lodestar.inputs.containers import unwrap
from lodestar.inputs.numbers import read_numbers
from lodestar.inputs.partitions import is_partitioned


def by_position(y_true: Any, other: Any, argument: str = "y_pred") -> tuple[Any, Any]:
    """Drop the column names of frames, unless names and positions would pair the columns differently."""
    if type(y_true) is type(other) is np.ndarray or not (is_frame(y_true) or is_frame(other)):
        return y_true, other
    if is_partitioned(y_true, other):
        ours, theirs = (list(getattr(frame, "columns", ())) for frame in (y_true, other))
    else:
        y_true, other = unwrap(y_true, "y_true"), unwrap(other, argument)
        if y_true.tags or other.tags:
            return y_true, other
        ours, theirs = y_true.header or [], other.header or []
        y_true, other = replace(y_true, header=None), replace(other, header=None)
    if is_reordered(ours, theirs):
        raise InputError(
            f"{argument} has the columns of y_true in another order. scikit-learn would pair them by "
            f"position and Lodestar by name. Pass {argument}[y_true.columns], or arrays.",
            argument,
        )
    return y_true, other


def is_frame(data: Any) -> bool:
    """Tell whether a container has named columns."""
    return hasattr(type(data), "columns")


def as_counts(sums: Floats, sample_weight: Any) -> Array:
    """Return sums of weights as int64 if the weights were integers, unless that would wrap."""
    if sample_weight is not None:
        if not is_partitioned(sample_weight):
            sample_weight = read_numbers(sample_weight, "sample_weight").values
        if sample_weight.dtype.kind == "f" or np.abs(sums).max() >= 2**63:
            return sums
    return sums.astype(np.int64)


def float_dtype(*data: Any) -> np.dtype[Any]:
    """Return the widest float type among the arrays given, which scikit-learn computes in."""
    dtypes = [dtype for array in data if isinstance(dtype := getattr(array, "dtype", None), np.dtype)]
    return np.result_type(*[dtype for dtype in dtypes if dtype.kind == "f"] or [np.dtype(np.float64)])
