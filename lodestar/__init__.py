"""Evaluation metrics whose documentation is the specification."""

from lodestar.classification.agreement import BalancedAccuracy, CohenKappa, MatthewsCorrelation
from lodestar.classification.f_scores import F1, FBeta
from lodestar.classification.jaccard import JaccardScore
from lodestar.classification.likelihood import LikelihoodRatios
from lodestar.classification.losses import Accuracy, HammingLoss, ZeroOneLoss
from lodestar.classification.negatives import NegativePredictiveValue, Specificity
from lodestar.classification.precision_recall import Precision, Recall
from lodestar.classification.report import ClassificationReport
from lodestar.distance import Hamming
from lodestar.errors import InputError, UndefinedMetricError, UndefinedMetricWarning
from lodestar.options import (
    Averaging,
    BinStrategy,
    KappaWeighting,
    MultiClassStrategy,
    Normalization,
    ZeroDivision,
)
from lodestar.tallies.confusion import ConfusionMatrix
from lodestar.tallies.multilabel import MultilabelConfusionMatrix

__version__ = "0.1.0.dev0"

__all__ = [
    "F1",
    "Accuracy",
    "Averaging",
    "BalancedAccuracy",
    "BinStrategy",
    "ClassificationReport",
    "CohenKappa",
    "ConfusionMatrix",
    "FBeta",
    "Hamming",
    "HammingLoss",
    "InputError",
    "JaccardScore",
    "KappaWeighting",
    "LikelihoodRatios",
    "MatthewsCorrelation",
    "MultiClassStrategy",
    "MultilabelConfusionMatrix",
    "NegativePredictiveValue",
    "Normalization",
    "Precision",
    "Recall",
    "Specificity",
    "UndefinedMetricError",
    "UndefinedMetricWarning",
    "ZeroDivision",
    "ZeroOneLoss",
]
