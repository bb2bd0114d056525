"""How well scores put a sample's true labels above its other labels. A tie counts as a loss."""

from __future__ import annotations

import numpy as np

from lodestar.arrays import Array, Data, row_counts, sum_by_index
from lodestar.division import divide
from lodestar.inputs.rankings import read_rankings
from lodestar.options import ZeroDivision
from lodestar.ranking.order import extreme_relevant, relevant_ranks


class CoverageError:
    """How far down the ranking one must go to collect every true label."""

    @staticmethod
    def score(y_true: Data, y_score: Data, *, sample_weight: Data | None = None) -> float:
        """Return the mean rank of the last true label, as scikit-learn's ``coverage_error`` does.

        :param y_true: a label matrix or sets of tags, with one row per sample.
        :param y_score: a score for each label; higher ranks first.
        :param sample_weight: one weight per row.
        :returns: a number of labels; lower is better, and the best is the mean number of true labels.
        :raises InputError: if the input is invalid, holds grades, or has fewer than two labels.
        """
        return read_rankings(y_true, y_score, sample_weight, "marks").mean(_coverage)


class LabelRankingAveragePrecision:
    """The share of true labels among those ranked at least as high as a true label."""

    @staticmethod
    def score(y_true: Data, y_score: Data, *, sample_weight: Data | None = None) -> float:
        """Return the mean over rows, as scikit-learn's ``label_ranking_average_precision_score`` does.

        :param y_true: a label matrix or sets of tags, with one row per sample.
        :param y_score: a score for each label; higher ranks first.
        :param sample_weight: one weight per row.
        :returns: a value above 0, up to 1; higher is better. A row with no true label scores 1.
        :raises InputError: if the input is invalid, holds grades, or has fewer than two labels.
        """
        return read_rankings(y_true, y_score, sample_weight, "marks").mean(_average_precision)


class LabelRankingLoss:
    """The share of pairs of a true and a false label that are in the wrong order."""

    @staticmethod
    def score(y_true: Data, y_score: Data, *, sample_weight: Data | None = None) -> float:
        """Return the mean share of misordered pairs, as scikit-learn's ``label_ranking_loss`` does.

        :param y_true: a label matrix or sets of tags, with one row per sample.
        :param y_score: a score for each label; higher ranks first.
        :param sample_weight: one weight per row.
        :returns: a value from 0 to 1; lower is better. A row without such a pair scores 0.
        :raises InputError: if the input is invalid, holds grades, or has fewer than two labels.
        """
        return read_rankings(y_true, y_score, sample_weight, "marks").mean(_misordered_share)


def _coverage(marks: Array, scores: Array) -> Array:
    lowest, found = extreme_relevant(np.minimum, marks > 0, scores)
    coverage: Array = row_counts(scores >= lowest) * found
    return coverage


def _average_precision(marks: Array, scores: Array) -> Array:
    relevant = marks > 0
    rows, ranks, hits = relevant_ranks(relevant, scores)
    return divide(sum_by_index(rows, hits / ranks, len(marks)), row_counts(relevant), ZeroDivision.ONE)


def _misordered_share(marks: Array, scores: Array) -> Array:
    relevant = marks > 0
    rows, ranks, hits = relevant_ranks(relevant, scores)
    true = row_counts(relevant)
    return divide(sum_by_index(rows, ranks - hits, len(marks)), true * (marks.shape[1] - true))
