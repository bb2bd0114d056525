"""Agreement on pairs of samples: are the two together in one partition when they are in the other?"""

from __future__ import annotations

import math
from typing import NamedTuple, overload

import numpy as np

from lodestar.arrays import Array, Data
from lodestar.clustering.overlaps import Overlaps, read_overlaps
from lodestar.tallies.contingency import ContingencyTable


class PairConfusionMatrix(NamedTuple):
    """The ordered pairs of samples, by whether they share a class and whether they share a cluster."""

    true_negatives: int
    """Pairs that share neither."""
    false_positives: int
    """Pairs that share a cluster only."""
    false_negatives: int
    """Pairs that share a class only."""
    true_positives: int
    """Pairs that share both."""

    @overload
    @staticmethod
    def compute(y_true: Data, y_pred: Data) -> PairConfusionMatrix: ...
    @overload
    @staticmethod
    def compute(y_true: ContingencyTable) -> PairConfusionMatrix: ...
    @staticmethod
    def compute(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> PairConfusionMatrix:
        """Count the pairs of samples, as scikit-learn's ``pair_confusion_matrix`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: four exact counts, which sum to ``n * (n - 1)``.
        :raises InputError: if the input is invalid.
        """
        return pair_counts(read_overlaps(y_true, y_pred))

    def to_array(self) -> Array:
        """Arrange the counts as scikit-learn's ``pair_confusion_matrix`` does.

        :returns: ``[[TN, FP], [FN, TP]]`` as int64, or as Python integers if int64 cannot hold their sum.
        """
        return np.array(self, dtype=np.int64 if sum(self) < 2**63 else object).reshape(2, 2)


class RandIndex:
    """The share of pairs that both partitions keep together or both keep apart."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the Rand index, as scikit-learn's ``rand_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return rand_index(read_overlaps(y_true, y_pred))


class AdjustedRand:
    """The Rand index, rescaled so that chance scores 0."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the adjusted Rand index, as scikit-learn's ``adjusted_rand_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: 1 for the same partition, about 0 for chance, and less for worse.
        :raises InputError: if the input is invalid.
        """
        return adjusted_rand(read_overlaps(y_true, y_pred))


class FowlkesMallows:
    """The geometric mean of precision and recall over pairs of samples."""

    @overload
    @staticmethod
    def score(y_true: Data, y_pred: Data) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ContingencyTable) -> float: ...
    @staticmethod
    def score(y_true: Data | ContingencyTable, y_pred: Data | None = None) -> float:
        """Return the Fowlkes–Mallows index, as scikit-learn's ``fowlkes_mallows_score`` does.

        :param y_true: the class of each sample, or a contingency table in place of both.
        :param y_pred: the cluster of each sample.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid.
        """
        return fowlkes_mallows(read_overlaps(y_true, y_pred))


def pair_counts(overlaps: Overlaps) -> PairConfusionMatrix:
    """Count pairs as Python integers. No sum of squares exceeds the square of the total."""
    total, parts = overlaps.total, [overlaps.counts, overlaps.class_sizes, overlaps.cluster_sizes]
    if total * total >= 2**63:
        parts = [sizes.astype(object) for sizes in parts]
    both, classes, clusters = [int(sizes.dot(sizes)) for sizes in parts]
    neither = total * total - classes - clusters + both
    return PairConfusionMatrix(neither, clusters - both, classes - both, both - total)


def rand_index(overlaps: Overlaps) -> float:
    """Return the share of pairs agreed on; 1 if there is no pair."""
    tn, fp, fn, tp = pair_counts(overlaps)
    return (tn + tp) / (tn + fp + fn + tp) if fp or fn else 1.0


def adjusted_rand(overlaps: Overlaps) -> float:
    """Return Cohen's kappa of the pairs; 1 if no pair is disputed."""
    tn, fp, fn, tp = pair_counts(overlaps)
    return 2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)) if fp or fn else 1.0


def fowlkes_mallows(overlaps: Overlaps) -> float:
    """Return the geometric mean of the pairs' precision and recall; 0 if no pair shares both."""
    _, fp, fn, tp = pair_counts(overlaps)
    return math.sqrt(tp * tp / ((tp + fp) * (tp + fn))) if tp else 0.0
