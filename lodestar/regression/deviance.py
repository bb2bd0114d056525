"""The Tweedie deviances, and the share of one that a model removes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.errors import InputError
from lodestar.inputs.regression import check_above
from lodestar.options import real_number
from lodestar.regression.explained import true_spread
from lodestar.regression.scoring import Metric, Multioutput, skill
from lodestar.regression.squared import mean_squared
from lodestar.tallies.residuals import Block, Residuals

# Added to a ratio of 0, it makes 0 × log 0 equal 0.
_TINY = float(np.finfo(np.float64).tiny)


def _summed(block: Block, power: float) -> Any:
    """Sum the deviance from the ratio of truth to prediction, so a perfect prediction costs exactly 0."""
    ratio, rest = block.true / block.pred, 2 - power
    if power == 1:
        return 2 * block.sum(block.pred * (ratio * np.log(ratio + _TINY) - (ratio - 1)))
    if power == 2:
        return 2 * block.sum((ratio - 1) - np.log(ratio))
    grown = np.expm1(rest * np.log(ratio.clip(0, np.inf) if power < 0 else ratio))
    scaled = block.sum(block.pred**rest * (grown - rest * (ratio - 1)))
    return 2 * scaled / ((1 - power) * rest) + 0.0  # never -0.0


def _deviance(data: Residuals, power: Any) -> Any:
    power = real_number(power, "power")
    if power == 0:
        return mean_squared(data)
    if 0 < power < 1 or math.isinf(power):
        raise InputError(
            f"No Tweedie distribution has power={power:g}. Pass a finite power of at most 0 or at least 1.",
            "power",
        )
    metric = f"a deviance of power {power:g}"
    if power >= 1:
        check_above(data.true, 0, metric, or_equal=power < 2)
    check_above(data.pred, 0, metric)
    return data.reduce(lambda block: _summed(block, power)) / data.total


def _d2_tweedie(data: Residuals, power: Any) -> Any:
    loss = _deviance(data, power)
    if power == 0:
        return skill("D2", data, loss, true_spread(data) / data.total)
    moments = data.true_moments()
    # The baseline of a constant truth has no loss, even if the constant is outside the domain.
    varies = moments.second != 0
    mean = moments.mean(data.total) * varies + ~varies
    if np.count_nonzero(mean <= 0):
        raise InputError(
            f"The mean of y_true is not positive, so it is no baseline for a deviance of power {power}. "
            "Pass power=0.",
            "y_true",
        )
    baseline = data.reduce(lambda block: _summed(block.against(mean), float(power))) / data.total
    return skill("D2", data, loss, baseline * varies)


TWEEDIE = Metric("TweedieDeviance", _deviance)
POISSON = Metric("PoissonDeviance", lambda data: _deviance(data, 1))
GAMMA = Metric("GammaDeviance", lambda data: _deviance(data, 2))
D2_TWEEDIE = Metric("D2Tweedie", _d2_tweedie)


class TweedieDeviance:
    """The mean deviance for a target whose variance grows as a power of its mean."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        power: float = 0,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean Tweedie deviance, as scikit-learn's ``mean_tweedie_deviance`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param power: how the variance grows with the mean: at most 0, or at least 1.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up; lower is better.
        :raises InputError: if the input is invalid, or outside the domain of ``power``.
        """
        return TWEEDIE.score(y_true, y_pred, sample_weight, multioutput, power)

    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data | None = None, *, power: float = 0, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``mean_tweedie_deviance`` does for one column.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param power: how the variance grows with the mean: at most 0, or at least 1.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid, or outside the domain of ``power``.
        """
        return TWEEDIE.per_output(y_true, y_pred, sample_weight, power)


class PoissonDeviance:
    """The mean deviance for counts: Tweedie's, with power 1."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean Poisson deviance, as scikit-learn's ``mean_poisson_deviance`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, in the unit of the target; lower is better.
        :raises InputError: if the input is invalid, a truth is negative, or a prediction is not positive.
        """
        return POISSON.score(y_true, y_pred, sample_weight, multioutput)

    @staticmethod
    def per_output(y_true: Data, y_pred: Data | None = None, *, sample_weight: Data | None = None) -> Floats:
        """Return each output's value, as scikit-learn's ``mean_poisson_deviance`` does for one column.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid, a truth is negative, or a prediction is not positive.
        """
        return POISSON.per_output(y_true, y_pred, sample_weight)


class GammaDeviance:
    """The mean deviance for positive amounts: Tweedie's, with power 2."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean gamma deviance, as scikit-learn's ``mean_gamma_deviance`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up, with no unit; lower is better.
        :raises InputError: if the input is invalid, or a value is not positive.
        """
        return GAMMA.score(y_true, y_pred, sample_weight, multioutput)

    @staticmethod
    def per_output(y_true: Data, y_pred: Data | None = None, *, sample_weight: Data | None = None) -> Floats:
        """Return each output's value, as scikit-learn's ``mean_gamma_deviance`` does for one column.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid, or a value is not positive.
        """
        return GAMMA.per_output(y_true, y_pred, sample_weight)


class D2Tweedie:
    """The share of Tweedie deviance removed, compared with always predicting the mean."""

    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data | None = None,
        *,
        power: float = 0,
        multioutput: Multioutput = "uniform_average",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of deviance removed, as scikit-learn's ``d2_tweedie_score`` does.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param power: how the variance grows with the mean: at most 0, or at least 1.
        :param multioutput: ``"uniform_average"``, or one weight per output.
        :param sample_weight: one weight per sample.
        :returns: at most 1, and 0 for the mean; higher is better. NaN, with a warning, for one sample.
        :raises InputError: if the input is invalid, or outside the domain of ``power``.
        """
        return D2_TWEEDIE.score(y_true, y_pred, sample_weight, multioutput, power)

    @staticmethod
    def per_output(
        y_true: Data, y_pred: Data | None = None, *, power: float = 0, sample_weight: Data | None = None
    ) -> Floats:
        """Return each output's value, as scikit-learn's ``d2_tweedie_score`` does for one column.

        :param y_true: the true values, with a column per output if there are several.
        :param y_pred: the predicted values, in the same form.
        :param power: how the variance grows with the mean: at most 0, or at least 1.
        :param sample_weight: one weight per sample.
        :returns: one value per output, in the order of the columns of ``y_true``.
        :raises InputError: if the input is invalid, or outside the domain of ``power``.
        """
        return D2_TWEEDIE.per_output(y_true, y_pred, sample_weight, power)
