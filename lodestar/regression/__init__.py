"""Metrics of predicted numbers."""

from lodestar.regression.absolute import MaxError, MeanAbsoluteError, MedianAbsoluteError
from lodestar.regression.deviance import D2Tweedie, GammaDeviance, PoissonDeviance, TweedieDeviance
from lodestar.regression.explained import R2, ExplainedVariance
from lodestar.regression.pinball import D2AbsoluteError, D2Pinball, PinballLoss
from lodestar.regression.relative import (
    MeanAbsolutePercentageError,
    MeanSquaredLogError,
    RootMeanSquaredLogError,
)
from lodestar.regression.squared import MeanSquaredError, RootMeanSquaredError
from lodestar.tallies.error_sums import ErrorSums

__all__ = [
    "R2",
    "D2AbsoluteError",
    "D2Pinball",
    "D2Tweedie",
    "ErrorSums",
    "ExplainedVariance",
    "GammaDeviance",
    "MaxError",
    "MeanAbsoluteError",
    "MeanAbsolutePercentageError",
    "MeanSquaredError",
    "MeanSquaredLogError",
    "MedianAbsoluteError",
    "PinballLoss",
    "PoissonDeviance",
    "RootMeanSquaredError",
    "RootMeanSquaredLogError",
    "TweedieDeviance",
]
