"""Discounted cumulative gain: relevance, worth less the further down it is ranked."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from lodestar.arrays import Array, Data, Floats
from lodestar.division import divide
from lodestar.errors import InputError
from lodestar.inputs.rankings import Rankings, read_rankings
from lodestar.options import flag, real_number, whole_number
from lodestar.ranking.order import expected_gains


class Dcg:
    """The sum of each item's relevance over the logarithm of its place."""

    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        k: int | None = None,
        log_base: float = 2,
        sample_weight: Data | None = None,
        ignore_ties: bool = False,
    ) -> float:
        """Return the mean discounted cumulative gain, as scikit-learn's ``dcg_score`` does.

        :param y_true: the gain of each item, with one row per query.
        :param y_score: a score for each item; higher ranks first.
        :param k: how many places count; by default all.
        :param log_base: the base of the discount's logarithm; it scales the result.
        :param sample_weight: one weight per row.
        :param ignore_ties: put the later of two tied columns first, in place of averaging both orders.
        :returns: a value in the unit of the gains; higher is better.
        :raises InputError: if the input is invalid, or a row has fewer than two items.
        """
        base, ignore = real_number(log_base, "log_base", 0), flag(ignore_ties, "ignore_ties")
        if not 0 < base < math.inf:
            raise InputError(f"log_base must be finite and above 0, not {log_base!r}.", "log_base")
        rankings = read_rankings(y_true, y_score, sample_weight, "signed gains")
        discounts = _discounts(rankings.width, k) * math.log2(base)
        return _finite_mean(
            rankings, lambda gains, scores: expected_gains(gains, scores, ignore_ties=ignore) @ discounts
        )


class Ndcg:
    """Discounted cumulative gain, as a share of what the best order would earn."""

    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        k: int | None = None,
        sample_weight: Data | None = None,
        ignore_ties: bool = False,
    ) -> float:
        """Return the mean normalized discounted cumulative gain, as scikit-learn's ``ndcg_score`` does.

        :param y_true: the gain of each item, with one row per query.
        :param y_score: a score for each item; higher ranks first.
        :param k: how many places count; by default all.
        :param sample_weight: one weight per row.
        :param ignore_ties: put the later of two tied columns first, in place of averaging both orders.
        :returns: a value from 0 to 1; higher is better. A row with no gain scores 0.
        :raises InputError: if the input is invalid, a gain is negative, or a row has fewer than two items.
        """
        ignore = flag(ignore_ties, "ignore_ties")
        rankings = read_rankings(y_true, y_score, sample_weight, "gains")
        discounts = _discounts(rankings.width, k)

        def share_of_ideal(gains: Array, scores: Array) -> Floats:
            ideal = gains.astype(np.float64)
            ideal.sort()
            earned = expected_gains(gains, scores, ignore_ties=ignore) @ discounts
            return np.minimum(divide(earned, ideal @ discounts), 1.0)

        return _finite_mean(rankings, share_of_ideal)


def _discounts(width: int, k: int | None) -> Floats:
    """Return the worth of each place, from the last to the first."""
    discounts: Floats = 1 / np.log2(np.arange(width + 1.0, 1.0, -1.0))
    if k is not None:
        discounts[: max(0, width - whole_number(k, "k"))] = 0
    return discounts


def _finite_mean(rankings: Rankings, formula: Callable[[Array, Array], Array]) -> float:
    try:
        with np.errstate(over="raise", invalid="raise"):
            mean = rankings.mean(formula)
    except FloatingPointError:
        mean = math.inf
    if not math.isfinite(mean):
        raise InputError("The gains in y_true sum to more than float64 holds. Scale them down.", "y_true")
    return mean
