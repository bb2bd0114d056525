"""The mean error, with its sign."""

from __future__ import annotations

from typing import Any

from lodestar.declarations.metric import UNBOUNDED
from lodestar.regression.base import MeanOverRows
from lodestar.summaries.error_span import ErrorSpan
from lodestar.summaries.residuals import Residuals


class Bias(MeanOverRows):
    """How far the predictions are too high, on average."""

    title = "the mean of prediction minus truth"
    higher_is_better = None
    bounds = UNBOUNDED
    returns = "any number, in the unit of the target; positive if the predictions are too high. Zero is best"

    def terms(self, errors: Residuals) -> tuple[Any, ...]:
        return (0.0 - errors.sum(ErrorSpan.error),)  # a plain minus would make -0.0
