"""Metrics of the order that scores give to the items of each row."""

from lodestar.ranking.gains import Dcg, Ndcg
from lodestar.ranking.label_ranking import CoverageError, LabelRankingAveragePrecision, LabelRankingLoss
from lodestar.ranking.retrieval import PrecisionAtK, RecallAtK, ReciprocalRank

__all__ = [
    "CoverageError",
    "Dcg",
    "LabelRankingAveragePrecision",
    "LabelRankingLoss",
    "Ndcg",
    "PrecisionAtK",
    "RecallAtK",
    "ReciprocalRank",
]
