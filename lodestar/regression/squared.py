"""The mean squared error and its root."""

from __future__ import annotations

from typing import Any, overload

from lodestar.arrays import Data, Floats
from lodestar.regression.scoring import Metric, Multioutput, Sums, root
from lodestar.tallies.error_sums import ErrorSums


def mean_squared(sums: Sums) -> Any:
    """Return the mean squared error of each output."""
    return sums.squared() / sums.total


MSE = Metric("MeanSquaredError", mean_squared, tallied=True)
RMSE = Metric("RootMeanSquaredError", lambda sums: root(mean_squared(sums)), tallied=True)


class MeanSquaredError:
    """The mean of the squared errors."""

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
        """Return the mean squared error, as scikit-learn's ``mean_squared_error`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the square of the target's unit; lower is better.
        :raises InputError: if the input is invalid.
        """
        return MSE.score(y_true, y_pred, sample_weight, multioutput)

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
        """Return each output's value, as scikit-learn's ``mean_squared_error`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return MSE.per_output(y_true, y_pred, sample_weight)


class RootMeanSquaredError:
    """The square root of the mean squared error."""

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
        """Return the root mean squared error, as scikit-learn's ``root_mean_squared_error`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid.
        """
        return RMSE.score(y_true, y_pred, sample_weight, multioutput)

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
        """Return each output's value: scikit-learn's ``root_mean_squared_error`` with ``"raw_values"``.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return RMSE.per_output(y_true, y_pred, sample_weight)
