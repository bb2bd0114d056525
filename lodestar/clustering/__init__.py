"""Metrics of clusters: their agreement with known classes, and their shape."""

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
from lodestar.tallies.contingency import ContingencyTable

__all__ = [
    "AdjustedMutualInformation",
    "AdjustedRand",
    "CalinskiHarabasz",
    "Completeness",
    "ContingencyTable",
    "DaviesBouldin",
    "FowlkesMallows",
    "Homogeneity",
    "MutualInformation",
    "NormalizedMutualInformation",
    "PairConfusionMatrix",
    "RandIndex",
    "Silhouette",
    "VMeasure",
]
