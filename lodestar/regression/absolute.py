"""The mean, the median and the largest of the absolute errors."""

from __future__ import annotations

import math
from typing import Any, overload

from lodestar.arrays import Data, Floats
from lodestar.regression.quantiles import quantile_bounds
from lodestar.regression.scoring import Metric, Multioutput
from lodestar.tallies.error_sums import ErrorSums
from lodestar.tallies.residuals import Residuals


def _median_absolute(data: Residuals) -> Any:
    sizes = data.error_sizes()
    if not math.isfinite(sizes.item(sizes.argmax())):
        return _median_absolute(data.explained())
    lower, upper = quantile_bounds(sizes, data.weights, 0.5)
    return lower + (upper - lower) / 2


MAE = Metric("MeanAbsoluteError", lambda sums: sums.absolute() / sums.total, tallied=True)
MEDIAN = Metric("MedianAbsoluteError", _median_absolute)
LARGEST = Metric("MaxError", lambda sums: sums.largest(), tallied=True)


class MeanAbsoluteError:
    """The mean size of the errors."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ErrorSums, *, multioutput: Multioutput = "uniform_average") -> float: ...
    @staticmethod
    def score(
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean absolute error, as scikit-learn's ``mean_absolute_error`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid.
        """
        return MAE.score(y_true, y_pred, sample_weight, multioutput)

    @overload
    @staticmethod
    def per_output(y_true: Data, y_pred: Data, *, sample_weight: Data | None = None) -> Floats: ...
    @overload
    @staticmethod
    def per_output(y_true: ErrorSums) -> Floats: ...
    @staticmethod
    def per_output(
        y_true: Data | ErrorSums, y_pred: Data | None = None, *, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``mean_absolute_error`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return MAE.per_output(y_true, y_pred, sample_weight)


class MedianAbsoluteError:
    """The size that half of the errors stay within."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the median absolute error, as scikit-learn's ``median_absolute_error`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid.
        """
        return MEDIAN.score(y_true, y_pred, sample_weight, multioutput)

    @staticmethod
    def per_output(y_true: Data, y_pred: Data | None = None, *, sample_weight: Data | None = None) -> Floats:
        """Return each output's value, as scikit-learn's ``median_absolute_error`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return MEDIAN.per_output(y_true, y_pred, sample_weight)


class MaxError:
    """The size of the worst error."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data, *, sample_weight: Data | None = None) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ErrorSums) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ErrorSums, y_pred: Data | None = None, *, sample_weight: Data | None = None
    ) -> float:
        """Return the largest absolute error in any output, as scikit-learn's ``max_error`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample; only whether it is zero matters.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid.
        """
        return float(max(LARGEST.per_output(y_true, y_pred, sample_weight).tolist()))

    @overload
    @staticmethod
    def per_output(y_true: Data, y_pred: Data, *, sample_weight: Data | None = None) -> Floats: ...
    @overload
    @staticmethod
    def per_output(y_true: ErrorSums) -> Floats: ...
    @staticmethod
    def per_output(
        y_true: Data | ErrorSums, y_pred: Data | None = None, *, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``max_error`` does for one column.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample; only whether it is zero matters.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return LARGEST.per_output(y_true, y_pred, sample_weight)
