"""The base of a metric that is the mean of a loss."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from lodestar.arrays import Floats
from lodestar.declarations.metric import UNBOUNDED
from lodestar.errors import InputError
from lodestar.inputs.numbers import check_finite
from lodestar.regression.base import MeanOverRows
from lodestar.summaries.error_span import ErrorSpan
from lodestar.summaries.residuals import Residuals


class MeanLoss(MeanOverRows):
    """The base of your own mean loss of true and predicted numbers."""

    bounds = UNBOUNDED
    refusals: ClassVar[tuple[str, ...]] = ("The loss of a sample with weight is not finite.",)

    @staticmethod
    @abstractmethod
    def loss(y_true: Floats, y_pred: Floats) -> Any:
        """Return the loss of each cell, given some rows of both as read-only float64 arrays."""

    def terms(self, errors: Residuals) -> tuple[Any, ...]:
        """Sum the loss. It might hide a NaN in the data, so those are checked first."""
        check_finite(errors.true)
        check_finite(errors.pred)
        try:
            return (errors.sum(self._losses),)
        except InputError:
            for span in errors.spans():
                weighty = True if span.weights is None else span.weights != 0
                if (undefined := (~np.isfinite(self._losses(span)).T & weighty).T).any():
                    problem = (
                        f"has {{value}} at {{where}}, for which {type(self).__name__}.loss is not finite."
                    )
                    errors.pred.refuse(undefined, problem, span.rows.start)
            raise

    def _losses(self, span: ErrorSpan) -> Any:
        shape = span.true.shape
        losses = np.asarray(self.loss(np.broadcast_to(span.true, shape), np.broadcast_to(span.pred, shape)))
        if losses.shape != shape:
            raise TypeError(
                f"{type(self).__name__}.loss returned shape {losses.shape} for targets of shape {shape}. "
                "Return one value per cell, and leave the mean to the base."
            )
        return losses.astype(np.float64, copy=False)
