"""Agreement as information: how much knowing a sample's cluster tells about its class."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import Any, Literal, TypeAlias

import numpy as np

from lodestar.arrays import Data, chosen
from lodestar.clustering.base import Agreement
from lodestar.clustering.entropy import (
    Information,
    expected_information,
    information,
    mutual_information,
    occupied,
)
from lodestar.declarations.metric import FROM_ZERO, UP_TO_ONE, Sampling
from lodestar.division import divide
from lodestar.inputs.refusals import BETA
from lodestar.options import ZeroDivision, choice, real_number
from lodestar.summaries.overlaps import Overlaps
from lodestar.tallies.contingency import ContingencyTable

AverageMethod: TypeAlias = Literal["arithmetic", "geometric", "min", "max"]


class SharedInformation(Agreement):
    """A metric of mutual information."""

    def sampling(self, summary: Any) -> Sampling:
        return Sampling.INFORMATION


class ShareOfEntropy(SharedInformation):
    """The part of some entropy that is shared; 1 where there is no entropy to explain."""

    share: Any
    """Gives the score from the ``Information``."""

    def formula(self, overlaps: Overlaps) -> Any:
        return self.share(information(overlaps))


class MutualInformation(SharedInformation):
    """The information that the classes and the clusters share."""

    sklearn_name = "mutual_info_score"
    title = "the mutual information in nats"
    bounds = FROM_ZERO
    returns = "a value from 0 to the smaller of the two entropies; higher is better"

    def formula(self, overlaps: Overlaps) -> Any:
        return mutual_information(overlaps)


class Homogeneity(ShareOfEntropy):
    """How nearly each cluster holds a single class."""

    sklearn_name = "homogeneity_score"

    @staticmethod
    def share(found: Information) -> Any:
        return divide(found.shared, found.classes, ZeroDivision.ONE)


class Completeness(ShareOfEntropy):
    """How nearly each class lies in a single cluster."""

    sklearn_name = "completeness_score"

    @staticmethod
    def share(found: Information) -> Any:
        return divide(found.shared, found.clusters, ZeroDivision.ONE)


class VMeasure(ShareOfEntropy):
    """The harmonic mean of homogeneity and completeness."""

    sklearn_name = "v_measure_score"
    title = "the V-measure"
    refusals = (BETA,)

    def share(self, found: Information) -> Any:
        if self.beta == math.inf:
            return Completeness.share(found)
        return divide(
            (1 + self.beta) * found.shared, found.classes + self.beta * found.clusters, ZeroDivision.ONE
        )

    def __init__(self, *, beta: float) -> None:
        self.beta = real_number(beta, "beta", 0)

    @classmethod
    def score(
        cls, y_true: Data | ContingencyTable, y_pred: Data | None = None, *, beta: float = 1.0
    ) -> float:
        """
        :param beta: how many times more completeness weighs than homogeneity.
        """
        return cls(beta=beta)._score(y_true, y_pred)


class _Mean(StrEnum):
    ARITHMETIC = "arithmetic"
    GEOMETRIC = "geometric"
    MIN = "min"
    MAX = "max"

    def of(self, first: Any, second: Any) -> Any:
        if self is _Mean.ARITHMETIC:
            return (first + second) / 2
        if self is _Mean.GEOMETRIC:
            return np.sqrt(first * second)
        return np.minimum(first, second) if self is _Mean.MIN else np.maximum(first, second)


class OverMeanEntropy(Agreement):
    """A metric that divides by a mean of the two entropies."""

    def __init__(self, *, average_method: str) -> None:
        self.mean = choice(_Mean, average_method, "average_method")

    @classmethod
    def score(
        cls,
        y_true: Data | ContingencyTable,
        y_pred: Data | None = None,
        *,
        average_method: AverageMethod = "arithmetic",
    ) -> float:
        """
        :param average_method: how the two entropies become one: arithmetic, geometric, min or max.
        """
        return cls(average_method=average_method)._score(y_true, y_pred)


class NormalizedMutualInformation(OverMeanEntropy, SharedInformation):
    """Mutual information over a mean of the two entropies."""

    sklearn_name = "normalized_mutual_info_score"
    title = "NMI"

    def formula(self, overlaps: Overlaps) -> Any:
        classes, clusters, shared = information(overlaps)
        return chosen(classes + clusters == 0, 1.0, divide(shared, self.mean.of(classes, clusters)))


class AdjustedMutualInformation(OverMeanEntropy):
    """Normalized mutual information, rescaled so that chance scores 0."""

    sklearn_name = "adjusted_mutual_info_score"
    title = "AMI"
    bounds = UP_TO_ONE
    returns = "1 for the same clustering, about 0 for chance, and less for worse"

    def formula(self, overlaps: Overlaps) -> Any:
        if overlaps.counts.ndim > 1:  # chance depends on each table's own margins
            return np.array([self.formula(table) for table in overlaps.layers()])
        cells, class_count, cluster_count = overlaps.occupancy()
        if cells == class_count == cluster_count:
            return 1.0
        # Against one cluster, or one for each sample, every shuffle shares the same information.
        if {class_count, cluster_count} & {1, overlaps.total}:
            return 0.0
        classes, clusters, shared = information(overlaps)
        chance = expected_information(
            occupied(overlaps.class_sizes), occupied(overlaps.cluster_sizes), overlaps.total
        )
        return (shared - chance) / (self.mean.of(classes, clusters) - chance)
