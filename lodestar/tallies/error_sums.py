"""The tally of regression errors."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from lodestar.arrays import Data, Label
from lodestar.inputs.regression import read_outputs
from lodestar.tallies.error_totals import ErrorTotals
from lodestar.tallies.residuals import Residuals
from lodestar.tallies.tally import Tally


class ErrorSums(Tally[ErrorTotals]):
    """A few sums per output, from which MSE, RMSE, MAE, max error, R² and explained variance follow."""

    __slots__ = ()
    _restored = staticmethod(ErrorTotals.restored)

    @classmethod
    def compute(cls, y_true: Data, y_pred: Data, *, sample_weight: Data | None = None) -> Self:
        """Sum the errors of each output; scikit-learn has no equivalent.

        :param y_true: the true values: one per sample, or a column per output.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: a tally that six regression metrics accept in place of the data.
        :raises InputError: if the input is invalid, or a sum overflows float64.
        """
        return cls._compute(_count, y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)

    @classmethod
    def per_group(
        cls, y_true: Data, y_pred: Data, groups: Data, *, sample_weight: Data | None = None
    ) -> dict[Any, Self]:
        """Sum the errors of each group of samples apart.

        :param y_true: the true values: one per sample, or a column per output.
        :param y_pred: the predicted values, in the same form.
        :param groups: each sample's group: one column, or several as a frame or a list of columns.
        :param sample_weight: one weight per sample.
        :returns: a tally for each group, in sorted order. With several columns the keys are tuples.
        :raises InputError: if the input is invalid, or a group is missing.
        """
        return cls._per_group(_count, groups, y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)

    @property
    def outputs(self) -> tuple[Label, ...]:
        """The outputs, in the order of ``per_output``: a frame's column names, or else positions."""
        totals = self._merged()
        return () if totals is None else tuple(totals.outputs())

    @property
    def total_weight(self) -> float:
        """The sum of the sample weights, or the number of samples if none were given."""
        totals = self._merged()
        return 0.0 if totals is None else totals.total

    def __repr__(self) -> str:
        totals = self._merged()
        if totals is None:
            return "ErrorSums.empty()"
        outputs = totals.table.shape[1]
        return f"ErrorSums(samples={totals.samples}, outputs={outputs}, total_weight={totals.total:g})"


@np.errstate(all="ignore")
def _count(y_true: Any, y_pred: Any, sample_weight: Any, *, partial: bool = False) -> ErrorTotals | None:
    data = Residuals(*read_outputs(y_true, y_pred, sample_weight, partial))
    return ErrorTotals.of(data) if data.samples else None
