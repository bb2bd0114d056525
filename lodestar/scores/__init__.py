"""Metrics of scores and probabilities, with their curves and thresholds."""

from lodestar.scores.areas import Auc, AveragePrecision, RocAuc
from lodestar.scores.calibration import CalibrationCurve, CalibrationError
from lodestar.scores.curves import DetCurve, PrecisionRecallCurve, RocCurve
from lodestar.scores.margins import HingeLoss, TopKAccuracy
from lodestar.scores.probabilities import BrierScore, D2Brier, D2LogLoss, LogLoss
from lodestar.scores.threshold import Threshold
from lodestar.tallies.score_table import ScoreTable

__all__ = [
    "Auc",
    "AveragePrecision",
    "BrierScore",
    "CalibrationCurve",
    "CalibrationError",
    "D2Brier",
    "D2LogLoss",
    "DetCurve",
    "HingeLoss",
    "LogLoss",
    "PrecisionRecallCurve",
    "RocAuc",
    "RocCurve",
    "ScoreTable",
    "Threshold",
    "TopKAccuracy",
]
