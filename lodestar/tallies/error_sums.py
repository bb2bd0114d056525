"""The tally of regression errors."""

from __future__ import annotations

from typing import Any, Self

from lodestar.arrays import Data, Label
from lodestar.counters.regression import TotalsCounter
from lodestar.inputs.refusals import NUMBERS, OVERFLOW, refuses
from lodestar.summaries.error_totals import ErrorTotals
from lodestar.tallies.dispatch import count_groups, summarize
from lodestar.tallies.tally import Tally


class ErrorSums(Tally[ErrorTotals]):
    """A few sums per output, from which MSE, RMSE, MAE, MASE, max error, R² and explained variance follow."""

    __slots__ = ()
    _gives = "; an ErrorSums gives only MSE, RMSE, MAE, MASE, max error, R2 and explained variance"

    @classmethod
    @refuses(OVERFLOW, *NUMBERS)
    def compute(cls, y_true: Data, y_pred: Data, *, sample_weight: Data | None = None) -> Self:
        """Sum the errors of each output; scikit-learn has no equivalent.

        :param y_true: the true values: one per sample, or a column per output.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: a tally that six regression metrics accept in place of the data.
        """
        return cls._of(summarize(TotalsCounter(), y_true, y_pred, sample_weight, to_add=True))

    @classmethod
    @refuses(OVERFLOW, *NUMBERS)
    def per_group(
        cls, y_true: Data, y_pred: Data, groups: Data, *, sample_weight: Data | None = None
    ) -> dict[Any, Self]:
        """Sum the errors of each group of samples apart.

        :param y_true: the true values: one per sample, or a column per output.
        :param y_pred: the predicted values, in the same form.
        :param groups: each sample's group: one column, or several as a frame or a list of columns.
        :param sample_weight: one weight per sample.
        :returns: a tally for each group, in sorted order. With several columns the keys are tuples.
        """
        return cls._of_groups(count_groups(TotalsCounter(), y_true, y_pred, sample_weight, groups))

    @property
    def outputs(self) -> tuple[Label, ...]:
        """The outputs, in the order of ``per_output``: a frame's column names, or else positions."""
        totals = self._merged()
        return () if totals is None else tuple(totals.outputs())

    @property
    def total_weight(self) -> float:
        """The sum of the sample weights, or the number of samples if none were given."""
        totals = self._merged()
        return 0.0 if totals is None else float(totals.total)

    def __repr__(self) -> str:
        totals = self._merged()
        if totals is None:
            return "ErrorSums.empty()"
        outputs = len(totals.outputs())
        return f"ErrorSums(samples={int(totals.samples)}, outputs={outputs}, total_weight={totals.total:g})"
