"""The loss of a predicted quantile, and the share of it that a model removes."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.options import real_number
from lodestar.regression.quantiles import quantile_bounds
from lodestar.regression.scoring import Metric, Multioutput, skill
from lodestar.tallies.residuals import Block, Residuals


def _loss(block: Block, alpha: float) -> Any:
    return np.maximum(alpha * block.error(), (alpha - 1) * block.error())


def _pinball(data: Residuals, alpha: Any) -> Any:
    alpha = real_number(alpha, "alpha", 0, 1)
    return data.mean(lambda block: _loss(block, alpha))


def _d2_pinball(data: Residuals, alpha: Any) -> Any:
    loss, alpha = _pinball(data, alpha), float(alpha)
    if alpha in (0, 1):  # the least or the greatest value has no loss
        return skill("D2", data, loss, 0 * loss)
    # Every value between the bounds has the same loss.
    best, _ = quantile_bounds(data.true.values.T.copy(), data.weights, alpha)
    return skill("D2", data, loss, data.mean(lambda block: _loss(block.against(best), alpha)))


PINBALL = Metric("PinballLoss", _pinball)
D2_PINBALL = Metric("D2Pinball", _d2_pinball)
D2_ABSOLUTE = Metric("D2AbsoluteError", lambda data: _d2_pinball(data, 0.5))


class PinballLoss:
    """The mean absolute error, with different prices for too low and too high."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        alpha: float = 0.5,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean pinball loss, as scikit-learn's ``mean_pinball_loss`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param alpha: the quantile that ``y_pred`` estimates, from 0 to 1.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid.
        """
        return PINBALL.score(y_true, y_pred, sample_weight, multioutput, alpha)

    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data | None = None, *, alpha: float = 0.5, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``mean_pinball_loss`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param alpha: the quantile that ``y_pred`` estimates, from 0 to 1.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return PINBALL.per_output(y_true, y_pred, sample_weight, alpha)


class D2Pinball:
    """The share of pinball loss removed, compared with always predicting the quantile."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        alpha: float = 0.5,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of pinball loss removed, as scikit-learn's ``d2_pinball_score`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param alpha: the quantile that ``y_pred`` estimates, from 0 to 1.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: at most 1, and 0 for the quantile; higher is better. NaN, with a warning, for one sample.
        :raises InputError: if the input is invalid.
        """
        return D2_PINBALL.score(y_true, y_pred, sample_weight, multioutput, alpha)

    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data | None = None, *, alpha: float = 0.5, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``d2_pinball_score`` does with ``"raw_values"``.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param alpha: the quantile that ``y_pred`` estimates, from 0 to 1.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return D2_PINBALL.per_output(y_true, y_pred, sample_weight, alpha)


class D2AbsoluteError:
    """The share of absolute error removed, compared with always predicting the median."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of absolute error removed, as scikit-learn's ``d2_absolute_error_score`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: at most 1, and 0 for the median; higher is better. NaN, with a warning, for one sample.
        :raises InputError: if the input is invalid.
        """
        return D2_ABSOLUTE.score(y_true, y_pred, sample_weight, multioutput)

    @staticmethod
    def per_output(y_true: Data, y_pred: Data | None = None, *, sample_weight: Data | None = None) -> Floats:
        """Return each output's value: scikit-learn's ``d2_absolute_error_score`` with ``"raw_values"``.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid.
        """
        return D2_ABSOLUTE.per_output(y_true, y_pred, sample_weight)
