"""The absolute error, measured against that of a naive forecast of the history."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.errors import InputError
from lodestar.inputs.column import Column
from lodestar.inputs.forecasts import in_order_of_outputs, read_history
from lodestar.inputs.numbers import check_finite
from lodestar.options import whole_number
from lodestar.regression.absolute import MeanAbsoluteError
from lodestar.regression.base import Multioutput
from lodestar.regression.skill import relative
from lodestar.summaries.error_totals import OutputSums
from lodestar.summaries.residuals import Residuals
from lodestar.tallies.error_sums import ErrorSums


class MeanAbsoluteScaledError(MeanAbsoluteError):
    """The mean absolute error, over that of repeating the last season in the history.

    :param y_train: the history, oldest first and evenly spaced, with a column for each series of ``y_true``.
    :param season: how many rows back the naive forecast looks, such as 7 for daily data with a weekly rhythm.
    """

    title = "the mean absolute scaled error"
    returns = "a value from 0 up; lower is better. NaN, with a warning, if the naive forecast has no error"
    refusals = (
        "``season`` is not a positive integer, or ``y_train`` has no more rows than that.",
        "``y_train`` holds anything but finite numbers, or its columns do not match those of ``y_true``.",
    )

    def __init__(self, *, y_train: Any, season: int, multioutput: Any = "uniform_average") -> None:
        season = whole_number(season, "season")
        history = read_history(y_train, season)
        self.scales, self.series = _naive_errors(history, season), history.header
        self.multioutput = multioutput

    def needs_all_outputs(self) -> bool:
        """Each output is paired with its history."""
        return True

    def sums(self, summary: OutputSums) -> Any:
        scales = in_order_of_outputs(self.scales, self.series, len(summary.outputs()), summary.names)
        reason = "MASE is undefined for a series whose history never changes from one season to the next"
        return relative(summary.terms[0], scales if len(scales) > 1 else scales[0], summary.samples, reason)

    @classmethod
    def score(  # type: ignore[override]
        cls,
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        y_train: Data,
        season: int = 1,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        metric = cls(y_train=y_train, season=season, multioutput=multioutput)
        return metric._score(y_true, y_pred, sample_weight)

    @classmethod
    def per_output(  # type: ignore[override]
        cls,
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        y_train: Data,
        season: int = 1,
        sample_weight: Data | None = None,
    ) -> Floats:
        return cls(y_train=y_train, season=season)._per_output(y_true, y_pred, sample_weight)


@np.errstate(all="ignore")
def _naive_errors(history: Column, season: int) -> Floats:
    """Return each series' mean absolute change from one season to the next."""
    check_finite(history)
    now, before = (Column("y_train", rows) for rows in (history.values[season:], history.values[:-season]))
    try:
        return np.atleast_1d(Residuals(now, before, None, None).absolute() / len(now.values))
    except InputError:
        problem = "The sum of the changes in y_train overflows float64. Rescale it, y_true and y_pred alike."
        raise InputError(problem, "y_train") from None
