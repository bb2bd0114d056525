"""A span of true and predicted numbers, as the doubles that regression formulas work in."""

from __future__ import annotations

from copy import copy
from typing import Any, Literal

import numpy as np

from lodestar.arrays import Array, Floats, dot
from lodestar.inputs.groups import Groups
from lodestar.inputs.sequences import EXACT_FLOATS
from lodestar.inputs.weights import Weights
from lodestar.summaries.spans import Span

_FLOAT = np.dtype(np.float64)


class ErrorSpan(Span):
    """The arrays may be the caller's, so formulas never write to ``true`` or ``pred``."""

    __slots__ = ("pred", "pred_rest", "true", "true_rest")

    def __init__(
        self, true: Array, pred: Array, rows: Any, weights: Weights | None, groups: Groups | None
    ) -> None:
        Span.__init__(self, rows, weights, groups)
        self.true, self.pred = true, pred = true[rows], pred[rows]
        self.true_rest = self.pred_rest = None
        if true.dtype is not _FLOAT:
            self.true = true.astype(_FLOAT)
            self.true_rest = _low_bits(true, self.true)
        if pred.dtype is not _FLOAT:
            self.pred = pred.astype(_FLOAT)
            self.pred_rest = _low_bits(pred, self.pred)

    def error(self, order: Literal["F", "K"] = "K") -> Floats:
        """Return a new array of the truth minus the prediction, with the bits of long integers."""
        difference: Floats = np.subtract(self.true, self.pred, order=order)
        if self.true_rest is not None:
            difference += self.true_rest
        if self.pred_rest is not None:
            difference -= self.pred_rest
        return difference

    def error_size(self, order: Literal["F", "K"] = "K") -> Floats:
        """Return a new array of the absolute errors."""
        errors = self.error(order)
        return np.abs(errors, out=errors)

    def against(self, constant: Any) -> ErrorSpan:
        """Return the same rows for a model that predicts one value per output."""
        span = copy(self)
        span.pred, span.pred_rest = constant.astype(_FLOAT), _low_bits(constant, constant.astype(_FLOAT))
        return span

    @property
    def by_column(self) -> Literal["F", "K"]:
        """The layout for a temporary: NumPy is slow to broadcast or reduce across short rows."""
        return "F" if self.true.ndim == 2 and self.true.shape[1] < 32 else "K"


def _low_bits(values: Any, floats: Floats) -> Any:
    """Return what ``floats`` lost of 64-bit integers, or ``None`` if that is nothing."""
    if (
        values.itemsize < 8
        or values.dtype.kind == "f"
        or dot(floats.ravel("K"), floats.ravel("K")) < EXACT_FLOATS**2
    ):
        return None
    # Without its last 11 bits, a 64-bit integer is exactly a double.
    low = np.fmod(values, values.dtype.type(2048))
    return ((values - low).astype(_FLOAT) - floats) + low
