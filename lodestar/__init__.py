"""Evaluation metrics whose documentation is the specification."""

from lodestar.classification.agreement import BalancedAccuracy, CohenKappa, MatthewsCorrelation
from lodestar.classification.f_scores import F1, FBeta
from lodestar.classification.jaccard import JaccardScore
from lodestar.classification.likelihood import LikelihoodRatios
from lodestar.classification.losses import Accuracy, HammingLoss, ZeroOneLoss
from lodestar.classification.negatives import NegativePredictiveValue, Specificity
from lodestar.classification.precision_recall import Precision, Recall
from lodestar.classification.report import ClassificationReport
from lodestar.clustering.centroids import CalinskiHarabasz, DaviesBouldin
from lodestar.clustering.information import (
    AdjustedMutualInformation,
    Completeness,
    Homogeneity,
    MutualInformation,
    NormalizedMutualInformation,
    VMeasure,
)
from lodestar.clustering.pair_counting import AdjustedRand, FowlkesMallows, PairConfusionMatrix, RandIndex
from lodestar.clustering.silhouette import Silhouette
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
from lodestar.ranking.gains import Dcg, Ndcg
from lodestar.ranking.label_ranking import CoverageError, LabelRankingAveragePrecision, LabelRankingLoss
from lodestar.ranking.retrieval import PrecisionAtK, RecallAtK, ReciprocalRank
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
from lodestar.scores.areas import Auc, AveragePrecision, RocAuc
from lodestar.scores.calibration import CalibrationCurve, CalibrationError
from lodestar.scores.det_curve import DetCurve
from lodestar.scores.margins import HingeLoss, TopKAccuracy
from lodestar.scores.precision_recall_curve import PrecisionRecallCurve
from lodestar.scores.probabilities import BrierScore, D2Brier, D2LogLoss, LogLoss
from lodestar.scores.roc_curve import RocCurve
from lodestar.scores.threshold import Threshold
from lodestar.tallies.confusion import ConfusionMatrix
from lodestar.tallies.contingency import ContingencyTable
from lodestar.tallies.error_sums import ErrorSums
from lodestar.tallies.multilabel import MultilabelConfusionMatrix
from lodestar.tallies.score_table import ScoreTable
from lodestar.uncertainty.comparison import Comparison
from lodestar.uncertainty.interval import Interval

__version__ = "0.1.0.dev0"

__all__ = [
    "F1",
    "R2",
    "Accuracy",
    "AdjustedMutualInformation",
    "AdjustedRand",
    "Auc",
    "AveragePrecision",
    "Averaging",
    "BalancedAccuracy",
    "BinStrategy",
    "BrierScore",
    "CalibrationCurve",
    "CalibrationError",
    "CalinskiHarabasz",
    "ClassificationReport",
    "CohenKappa",
    "Comparison",
    "Completeness",
    "ConfusionMatrix",
    "ContingencyTable",
    "CoverageError",
    "D2AbsoluteError",
    "D2Brier",
    "D2LogLoss",
    "D2Pinball",
    "D2Tweedie",
    "DaviesBouldin",
    "Dcg",
    "DetCurve",
    "ErrorSums",
    "ExplainedVariance",
    "FBeta",
    "FowlkesMallows",
    "GammaDeviance",
    "Hamming",
    "HammingLoss",
    "HingeLoss",
    "Homogeneity",
    "InputError",
    "Interval",
    "JaccardScore",
    "KappaWeighting",
    "LabelRankingAveragePrecision",
    "LabelRankingLoss",
    "LikelihoodRatios",
    "LogLoss",
    "MatthewsCorrelation",
    "MaxError",
    "MeanAbsoluteError",
    "MeanAbsolutePercentageError",
    "MeanSquaredError",
    "MeanSquaredLogError",
    "MedianAbsoluteError",
    "MultiClassStrategy",
    "MultilabelConfusionMatrix",
    "MutualInformation",
    "Ndcg",
    "NegativePredictiveValue",
    "Normalization",
    "NormalizedMutualInformation",
    "PairConfusionMatrix",
    "PinballLoss",
    "PoissonDeviance",
    "Precision",
    "PrecisionAtK",
    "PrecisionRecallCurve",
    "RandIndex",
    "Recall",
    "RecallAtK",
    "ReciprocalRank",
    "RocAuc",
    "RocCurve",
    "RootMeanSquaredError",
    "RootMeanSquaredLogError",
    "ScoreTable",
    "Silhouette",
    "Specificity",
    "Threshold",
    "TopKAccuracy",
    "TweedieDeviance",
    "UndefinedMetricError",
    "UndefinedMetricWarning",
    "VMeasure",
    "ZeroDivision",
    "ZeroOneLoss",
]
