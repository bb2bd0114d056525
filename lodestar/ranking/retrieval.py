"""What a reader finds at the top of a ranking. A tie gives the mean over all orders of the tied items."""

from __future__ import annotations

import numpy as np

from lodestar.arrays import Array, Data, row_counts
from lodestar.division import divide, mean_of_defined
from lodestar.inputs.rankings import read_rankings
from lodestar.inputs.weights import weights_at
from lodestar.options import ZeroDivision, ZeroDivisionLike, choice, whole_number
from lodestar.ranking.order import extreme_relevant


class ReciprocalRank:
    """One over the place of the first relevant item."""

    @staticmethod
    def score(
        y_true: Data, y_score: Data, *, k: int | None = None, sample_weight: Data | None = None
    ) -> float:
        """Return the mean reciprocal rank (MRR); scikit-learn has no equivalent.

        :param y_true: a row of marks, whole grades or tags per query; an item above 0 is relevant.
        :param y_score: a score for each item; higher ranks first.
        :param k: how many places count; by default all.
        :param sample_weight: one weight per row.
        :returns: a value from 0 to 1; higher is better. A row with no relevant item in those places scores 0.
        :raises InputError: if the input is invalid, or a row has fewer than two items.
        """
        rankings = read_rankings(y_true, y_score, sample_weight, "grades")
        last = rankings.width if k is None else whole_number(k, "k")
        return rankings.mean(lambda grades, scores: _reciprocal_rank(grades > 0, scores, last))


class PrecisionAtK:
    """The share of the first k places that relevant items fill."""

    @staticmethod
    def score(y_true: Data, y_score: Data, *, k: int, sample_weight: Data | None = None) -> float:
        """Return the mean precision of the first ``k`` places; scikit-learn has no equivalent.

        :param y_true: a row of marks, whole grades or tags per query; an item above 0 is relevant.
        :param y_score: a score for each item; higher ranks first.
        :param k: how many places count, even if a row has fewer items.
        :param sample_weight: one weight per row.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or a row has fewer than two items.
        """
        k = whole_number(k, "k")
        rankings = read_rankings(y_true, y_score, sample_weight, "grades")
        return rankings.mean(lambda grades, scores: _hits(grades > 0, scores, k)) / k


class RecallAtK:
    """The share of the relevant items that reach the first k places."""

    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        k: int,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return the mean recall of the first ``k`` places; scikit-learn has no equivalent.

        :param y_true: a row of marks, whole grades or tags per query; an item above 0 is relevant.
        :param y_score: a score for each item; higher ranks first.
        :param k: how many places count.
        :param sample_weight: one weight per row.
        :param zero_division: the value of a row with no relevant item; ``"nan"`` leaves it out.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or a row has fewer than two items.
        :raises UndefinedMetricError: if a row has no relevant item and ``zero_division="raise"``.
        """
        k, undefined = whole_number(k, "k"), choice(ZeroDivision, zero_division, "zero_division")
        rankings = read_rankings(y_true, y_score, sample_weight, "grades")
        hits = rankings.per_row(lambda grades, scores: _hits(grades > 0, scores, k))
        wanted = rankings.per_row(lambda grades, _: row_counts(grades > 0))
        recall = divide(hits, wanted, undefined, "Recall at k is undefined for a row with no relevant item")
        return float(mean_of_defined(recall, weights_at(rankings.weights)))


def _hits(relevant: Array, scores: Array, k: int) -> Array:
    """Count the relevant items in the first ``k`` places; those tied for the last share what is left."""
    if k >= scores.shape[1]:
        return row_counts(relevant)
    bar = np.partition(scores, -k)[:, -k, None]
    reaching = scores >= bar
    if np.count_nonzero(reaching) == k * len(scores):
        return row_counts(reaching & relevant)
    above, tied = scores > bar, scores == bar
    shared: Array = row_counts(tied & relevant) * (k - row_counts(above)) / row_counts(tied)
    return shared + row_counts(above & relevant)


def _reciprocal_rank(relevant: Array, scores: Array, last: int) -> Array:
    best, found = extreme_relevant(np.maximum, relevant, scores)
    ahead, tied = row_counts(scores > best), scores == best
    if np.count_nonzero(tied) == len(scores):
        alone: Array = (found & (ahead < last)) / (ahead + 1)
        return alone
    # The tied items are drawn in random order, until a relevant one comes.
    size, wanted = row_counts(tied), row_counts(tied & relevant)
    draws = np.arange(((size - wanted) * found).max() + 1)[:, None]
    chances = np.minimum(wanted / np.maximum(size - draws, 1), 1.0)
    chances[1:] *= np.cumprod(1 - chances[:-1], axis=0)
    places = ahead + 1 + draws
    expected: Array = (chances * (places <= last) / places).sum(axis=0)
    return expected
