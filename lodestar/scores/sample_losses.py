"""The formulas that give each sample a value of its own, and sum them block by block."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats, dot, row_counts
from lodestar.division import stand_in
from lodestar.inputs.numbers import check_finite
from lodestar.inputs.scores import Scored
from lodestar.inputs.weights import weights_at
from lodestar.options import ZeroDivision, flag

# Probabilities are kept this far from 0 and 1, whatever their dtype, so that one sample costs at most 36.
_EPSILON = 2.0**-52


def _total(scored: Scored, values: Callable[[Array, Any], Array], *, widen: bool = True) -> float:
    """Return the weighted sum of ``values(truth, scores)``."""
    total, weights = 0.0, scored.weights
    for rows in scored.row_blocks():
        block = values(scored.truth[rows], scored.floats(rows) if widen else scored.score.values[rows])
        total += float(np.add.reduce(block) if weights is None else dot(weights[rows], block))
    return total


def _own_cells(truth: Array, width: int) -> Array:
    """Return where each sample's own class stands in the flattened matrix."""
    cells: Array = np.arange(0, len(truth) * width, width) + truth
    return cells


def _logarithms(probabilities: Floats) -> Floats:
    """Take clipped logarithms in place."""
    np.maximum(probabilities, _EPSILON, out=probabilities)
    np.minimum(probabilities, 1 - _EPSILON, out=probabilities)
    np.log(probabilities, out=probabilities)
    return probabilities


def _log_likelihoods(truth: Array, scores: Floats) -> Array:
    if truth.ndim == 2:
        return np.asarray(np.einsum("ij,ij->i", _logarithms(scores.copy()), truth))
    if scores.ndim == 2:
        return _logarithms(scores.take(_own_cells(truth, scores.shape[1])))
    own = scores - ~truth  # p for a positive and p - 1 for a negative, with no branch to mispredict
    return _logarithms(np.abs(own, out=own))


def log_loss(scored: Scored, normalize: bool = True) -> float:
    """Return the log loss of probabilities."""
    return -_total(scored, _log_likelihoods) / (scored.total if normalize else 1)


def _squared_errors(truth: Array, scores: Floats) -> Array:
    if scores.ndim == 1:
        errors = scores - truth
        return np.square(errors, out=errors)
    if truth.ndim == 2:
        errors = scores - truth
    else:
        errors = scores.copy()
        errors.ravel()[_own_cells(truth, scores.shape[1])] -= 1
    squares: Array = np.einsum("ij,ij->i", errors, errors)
    return squares


def brier_score(scored: Scored, scale_by_half: object) -> float:
    """Return the Brier score of probabilities."""
    automatic = isinstance(scale_by_half, str) and scale_by_half == "auto"
    halved = len(scored.classes) <= 2 if automatic else flag(scale_by_half, "scale_by_half")
    # A single probability has the same error as its complement.
    columns = 2 if scored.score.values.ndim == 1 else 1
    return _total(scored, _squared_errors) / scored.total * columns / (2 if halved else 1)


def _d2(
    scored: Scored, loss: float, baseline: Callable[[Floats, Floats], Any], undefined: ZeroDivision
) -> float:
    """Compare a loss with that of always predicting each class's share: ``baseline(shares, 1 - shares)``."""
    size = max(2, len(scored.classes))
    support, others = np.zeros((2, size))
    for rows in scored.row_blocks():
        truth, weights = scored.truth[rows], weights_at(scored.weights, rows)
        if truth.ndim == 1:
            support += np.bincount(truth, weights, size)
        else:
            weights = np.ones(len(truth)) if weights is None else weights
            support += weights @ truth
            others += weights @ ~truth
    if scored.truth.ndim == 1:  # summed, not subtracted, so that a dominant class cancels nothing
        others[1:] += support[:-1].cumsum()
        others[:-1] += support[:0:-1].cumsum()[::-1]
    null = float(baseline(support / scored.total, others / scored.total))
    if not (np.logical_and(support, others).any() and null):
        return stand_in(undefined, "D² is undefined when all samples have the same class", math.nan)
    return 1 - loss / null


def d2_log_loss(scored: Scored, undefined: ZeroDivision) -> float:
    """Return the share of the baseline's log loss that probabilities remove."""
    return _d2(scored, log_loss(scored), lambda shares, _: -shares.dot(_logarithms(shares.copy())), undefined)


def d2_brier(scored: Scored, undefined: ZeroDivision) -> float:
    """Return the share of the baseline's Brier score that probabilities remove."""
    return _d2(scored, brier_score(scored, False), np.dot, undefined)


def _hinges(truth: Array, scores: Floats) -> Array:
    if scores.ndim == 1:
        margins = (truth.view(np.int8) * 2 - 1) * scores
    else:
        rivals, own = scores.T.copy(), (truth, np.arange(len(truth)))
        margins = rivals[own]
        rivals[own] = -math.inf
        margins -= rivals.max(axis=0)
    np.subtract(1, margins, out=margins)
    return np.maximum(margins, 0, out=margins)


def hinge_loss(scored: Scored) -> float:
    """Return the mean hinge loss: Crammer and Singer's, for a column per class."""
    scored.check_one_label_each()
    if math.isinf(scored.low) or math.isinf(scored.high):
        check_finite(scored.score)
    with np.errstate(over="ignore", invalid="ignore"):
        return _total(scored, _hinges) / scored.total


def top_k_accuracy(scored: Scored, k: int, normalize: bool, threshold: float = 0.5) -> float:
    """Return the share of hits. A tie goes to the later column, and one score must pass ``threshold``."""
    scored.check_one_label_each()

    def hits(truth: Array, scores: Array) -> Array:
        if scores.ndim == 1:
            return np.asarray(((scores > threshold) == truth) | (k > 1))
        own = scores.take(_own_cells(truth, scores.shape[1]))[:, None]
        ahead, level = scores > own, scores == own
        if np.count_nonzero(level) > len(truth):
            ahead |= level & (np.arange(scores.shape[1]) > truth[:, None])
        return row_counts(ahead) < k

    return _total(scored, hits, widen=False) / (scored.total if normalize else 1)
