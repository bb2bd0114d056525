"""The share of the target's variance that a model explains."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.errors import InputError
from lodestar.options import flag
from lodestar.regression.scoring import Metric, Sums, VarianceMultioutput, gain, skill
from lodestar.tallies.error_sums import ErrorSums
from lodestar.tallies.residuals import ERROR_SUMS, TRUE_SUMS, Block, Residuals


def true_spread(sums: Sums) -> Any:
    """Return the weighted sum of squared errors of always predicting the mean."""
    moments = sums.true_moments()
    vanished = moments.second < 1e-300
    if isinstance(sums, Residuals) and (vanished.any() if vanished.ndim else vanished):
        gaps = sums.mean(lambda block: np.abs(block.true - moments.origin - moments.offset))
        if np.count_nonzero(vanished & (gaps > 0) & (gaps < 1e-140)):
            raise InputError(
                "y_true varies too little for float64 to hold its variance. Rescale it.", "y_true"
            )
    return moments.spread(sums.total)


def _r2(sums: Sums, force_finite: Any) -> Any:
    if isinstance(sums, Residuals):
        sums.in_one_pass(*TRUE_SUMS, Block.squared_error)
    return skill("R2", sums, sums.squared(), true_spread(sums), flag(force_finite, "force_finite"))


def _explained(sums: Sums, force_finite: Any) -> Any:
    if isinstance(sums, Residuals):
        sums.in_one_pass(*TRUE_SUMS, *ERROR_SUMS)
    unexplained = sums.error_moments().spread(sums.total)
    return gain(unexplained, true_spread(sums), flag(force_finite, "force_finite"))


R_SQUARED = Metric("R2", _r2, tallied=True, variance=true_spread)
EXPLAINED = Metric("ExplainedVariance", _explained, tallied=True, variance=true_spread)


class R2:
    """The share of squared error removed, compared with always predicting the mean."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        force_finite: bool = True,
        multioutput: VarianceMultioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: ErrorSums, *, force_finite: bool = True, multioutput: VarianceMultioutput = "uniform_average"
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        force_finite: bool = True,
        multioutput: VarianceMultioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the coefficient of determination, as scikit-learn's ``r2_score`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param force_finite: whether a constant truth scores 1 or 0, in place of NaN or −∞.
        :param multioutput: ``"uniform_average"``, ``"variance_weighted"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: at most 1, and 0 for the mean; higher is better. NaN, with a warning, for one sample.
        :raises InputError: if the input is invalid.
        """
        return R_SQUARED.score(y_true, y_pred, sample_weight, multioutput, force_finite)

    @overload
    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data, *, force_finite: bool = True, sample_weight: Data | None = None
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_output(y_true: ErrorSums, *, force_finite: bool = True) -> Floats: ...
    @staticmethod
    def per_output(
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        force_finite: bool = True,
        sample_weight: Data | None = None,
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``r2_score`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param force_finite: whether a constant truth scores 1 or 0, in place of NaN or −∞.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return R_SQUARED.per_output(y_true, y_pred, sample_weight, force_finite)


class ExplainedVariance:
    """R² after the mean error is taken out of the predictions."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        force_finite: bool = True,
        multioutput: VarianceMultioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: ErrorSums, *, force_finite: bool = True, multioutput: VarianceMultioutput = "uniform_average"
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        force_finite: bool = True,
        multioutput: VarianceMultioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of variance explained, as scikit-learn's ``explained_variance_score`` does.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param force_finite: whether a constant truth scores 1 or 0, in place of NaN or −∞.
        :param multioutput: ``"uniform_average"``, ``"variance_weighted"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: at most 1, and 0 for any constant prediction; higher is better.
        :raises InputError: if the input is invalid.
        """
        return EXPLAINED.score(y_true, y_pred, sample_weight, multioutput, force_finite)

    @overload
    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data, *, force_finite: bool = True, sample_weight: Data | None = None
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_output(y_true: ErrorSums, *, force_finite: bool = True) -> Floats: ...
    @staticmethod
    def per_output(
        y_true: Data | ErrorSums,
        y_pred: Data | None = None,
        *,
        force_finite: bool = True,
        sample_weight: Data | None = None,
    ) -> Floats:
        """Return each output's value: scikit-learn's ``explained_variance_score`` with ``"raw_values"``.

        :param y_true: the true values, with a column per output, or an ``ErrorSums`` in place of both.
        :param y_pred: the predicted values, in the same form.
        :param force_finite: whether a constant truth scores 1 or 0, in place of NaN or −∞.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return EXPLAINED.per_output(y_true, y_pred, sample_weight, force_finite)
