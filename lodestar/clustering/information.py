"""Agreement as information: how much knowing a sample's cluster tells about its class."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import Literal, TypeAlias, overload

from lodestar.arrays import Data
from lodestar.clustering.entropy import expected_information, information, mutual_information, occupied
from lodestar.clustering.overlaps import Overlaps, read_overlaps
from lodestar.options import choice, real_number
from lodestar.tallies.contingency import ContingencyTable

AverageMethod: TypeAlias = Literal["arithmetic", "geometric", "min", "max"]


class _Mean(StrEnum):
    ARITHMETIC = "arithmetic"
    GEOMETRIC = "geometric"
    MIN = "min"
    MAX = "max"

    def of(self, first: float, second: float) -> float:
        if self is _Mean.ARITHMETIC or first == second:
            return (first + second) / 2
        if self is _Mean.GEOMETRIC:
            return math.sqrt(first * second)
        return min(first, second) if self is _Mean.MIN else max(first, second)


class MutualInformation:
    """The information that the classes and the clusters share."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the mutual information in nats, as scikit-learn's ``mutual_info_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: a value from 0 to the smaller of the two entropies; higher is better.
        :raises InputError: if the input is invalid.
        """
        return mutual_information(read_overlaps(y_true, y_pred))


class NormalizedMutualInformation:
    """Mutual information over a mean of the two entropies."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data, *, average_method: AverageMethod = "arithmetic") -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable, *, average_method: AverageMethod = "arithmetic") -> float: ...
    @staticmethod
    def score(
        y_true: Data | ContingencyTable,
        y_pred: Data | None = None,
        *,
        average_method: AverageMethod = "arithmetic",
    ) -> float:
        """Return NMI, as scikit-learn's ``normalized_mutual_info_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :param average_method: how the two entropies become one: arithmetic, geometric, min or max.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return normalized_information(read_overlaps(y_true, y_pred), average_method)


class AdjustedMutualInformation:
    """Normalized mutual information, rescaled so that chance scores 0."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data, *, average_method: AverageMethod = "arithmetic") -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable, *, average_method: AverageMethod = "arithmetic") -> float: ...
    @staticmethod
    def score(
        y_true: Data | ContingencyTable,
        y_pred: Data | None = None,
        *,
        average_method: AverageMethod = "arithmetic",
    ) -> float:
        """Return AMI, as scikit-learn's ``adjusted_mutual_info_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :param average_method: how the two entropies become one: arithmetic, geometric, min or max.
        :returns: 1 for the same partition, about 0 for chance, and less for worse.
        :raises InputError: if the input is invalid.
        """
        return adjusted_information(read_overlaps(y_true, y_pred), average_method)


class Homogeneity:
    """How nearly each cluster holds a single class."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the homogeneity, as scikit-learn's ``homogeneity_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return homogeneity_completeness_v(read_overlaps(y_true, y_pred))[0]


class Completeness:
    """How nearly each class lies in a single cluster."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the completeness, as scikit-learn's ``completeness_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return homogeneity_completeness_v(read_overlaps(y_true, y_pred))[1]


class VMeasure:
    """The harmonic mean of homogeneity and completeness."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data, *, beta: float = 1.0) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable, *, beta: float = 1.0) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None, *, beta: float = 1.0) -> float:
        """Return the V-measure, as scikit-learn's ``v_measure_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :param beta: how many times more completeness weighs than homogeneity.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return homogeneity_completeness_v(read_overlaps(y_true, y_pred), beta)[2]


def normalized_information(overlaps: Overlaps, average_method: object) -> float:
    """Return NMI; 1 if neither partition splits the samples."""
    mean = choice(_Mean, average_method, "average_method")
    classes, clusters, shared = information(overlaps)
    return shared / mean.of(classes, clusters) if shared else float(classes == clusters == 0)


def adjusted_information(overlaps: Overlaps, average_method: object) -> float:
    """Return AMI; 1 for the same partition, even if chance could give no other."""
    mean = choice(_Mean, average_method, "average_method")
    class_sizes, cluster_sizes = occupied(overlaps.class_sizes), occupied(overlaps.cluster_sizes)
    if len(overlaps.counts) == len(class_sizes) == len(cluster_sizes):
        return 1.0
    # Against one cluster, or one for each sample, every shuffle shares the same information.
    if {len(class_sizes), len(cluster_sizes)} & {1, overlaps.total}:
        return 0.0
    classes, clusters, shared = information(overlaps)
    chance = expected_information(class_sizes, cluster_sizes, overlaps.total)
    return (shared - chance) / (mean.of(classes, clusters) - chance)


def homogeneity_completeness_v(overlaps: Overlaps, beta: object = 1.0) -> tuple[float, float, float]:
    """Return the three scores. A side without entropy leaves nothing to explain, which counts as 1."""
    weight = real_number(beta, "beta", 0)
    classes, clusters, shared = information(overlaps)
    homogeneity, completeness = shared / classes if classes else 1.0, shared / clusters if clusters else 1.0
    if weight in (0, math.inf):
        return homogeneity, completeness, completeness if weight else homogeneity
    product = (1 + weight) * homogeneity * completeness
    return homogeneity, completeness, product and product / (weight * homogeneity + completeness)
