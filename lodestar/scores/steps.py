"""Where the positives stand among the negatives, and the two areas that follow from that."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Array, Floats, blocks
from lodestar.division import divide
from lodestar.inputs.scores import Scored
from lodestar.options import ZeroDivision
from lodestar.tallies.score_counts import count_scores, run_sums
from lodestar.tallies.score_order import FEW, marked_keys


class Steps(NamedTuple):
    """Along the last axis, in any order, the scores at which recall rises. Leading axes are free."""

    positives: Any
    """The positive weight at the score."""
    tied: Any
    """The negative weight at the score."""
    false_positives: Array
    """The negative weight at or above the score."""


class Ranking(NamedTuple):
    """All steps, in blocks that stay in the cache, and the weight of each side."""

    steps: list[Steps]
    count_true_positives: Callable[[], list[Array]]
    """Returns the positive weight at or above each step, which the ROC area does without."""
    positives: Any
    negatives: Any


def table_ranking(positives: Array, negatives: Array) -> Ranking:
    """Read the rows of a table, highest score first."""
    alarms, cuts = negatives.cumsum(axis=-1), blocks(positives.shape[-1])

    def count_hits() -> list[Array]:
        hits = positives.cumsum(axis=-1)
        return [hits[..., rows] for rows in cuts]

    steps = [Steps(positives[..., rows], negatives[..., rows], alarms[..., rows]) for rows in cuts]
    return Ranking(steps, count_hits, np.add.reduce(positives, -1), alarms[..., -1])


def sample_ranking(scored: Scored) -> Ranking:
    """Rank samples that have one score each. Without weights, their classes are sorted along with them."""
    if scored.weights is None and len(scored.truth) >= FEW:
        keys = marked_keys(scored.score.values, scored.truth, scored.low, scored.high)
        if keys is not None:
            return _key_ranking(keys, int(np.count_nonzero(scored.truth)))
    counts = count_scores(scored)
    return table_ranking(counts.positives, counts.negatives)


def _key_ranking(keys: Array, total: int) -> Ranking:
    """Read ``marked_keys``: the position of a positive says how many samples score at least as high."""
    steps, all_hits, left, start = [], [], total, 0
    for rows in blocks(len(keys), 1 << 16):
        # A block ends where a score does.
        stop = int(keys.searchsorted(keys[rows][-1] | 1, "right"))
        block = keys[start:stop]
        places = (block.astype(np.uint8) & 1).view(bool).nonzero()[0]
        hits = np.arange(left, left - len(places), -1)
        left -= len(places)
        positives: Any = 1
        tied: Any = 0
        if np.count_nonzero((block[1:] ^ block[:-1]).view(np.uint64) < 2) and len(places):
            ours = block.take(places)
            firsts = np.append(True, ours[1:] != ours[:-1]).nonzero()[0]
            positives = np.diff(firsts, append=len(places))
            places, hits, rivals = places.take(firsts), hits.take(firsts), ours.take(firsts) - 1
            # Negatives of the same score stand just before.
            shared = (block.take(places - 1) == rivals).nonzero()[0]
            tied = np.zeros(len(places), dtype=np.int64)
            tied[shared] = places[shared] - block.searchsorted(rivals[shared])
            places -= tied
        steps.append(Steps(positives, tied, (len(keys) - start) - places - hits))
        all_hits.append(hits)
        start = stop
    return Ranking(steps, lambda: all_hits, np.int64(total), np.int64(len(keys) - total))


def row_ranking(marks: Array, scores: Array) -> Ranking:
    """Rank the cells within each row. Equal scores are pooled in the first of their cells."""
    order = scores.argsort(axis=1)[:, ::-1]
    scores = np.take_along_axis(scores, order, axis=1)
    positives = np.take_along_axis(marks, order, axis=1).astype(np.int64)
    sides = [positives, 1 - positives]
    is_new = np.ones(scores.shape, dtype=bool)
    np.not_equal(scores[:, 1:], scores[:, :-1], out=is_new[:, 1:])
    if not is_new.all():
        starts, repeats = np.flatnonzero(is_new), np.flatnonzero(~is_new)
        for side in sides:
            pooled = run_sums(side.ravel(), starts, repeats)
            side.fill(0)
            side.put(starts, pooled)
    return table_ranking(*sides)


def _mean_over_positives(ranking: Ranking, values: Iterable[Array]) -> tuple[Any, Any]:
    """Return the weighted sum of one value per step, and the sum of the weights.

    Both are added in the same order, so values that are all 1 have a mean of exactly 1.
    """
    weighted = total = 0
    for step, value in zip(ranking.steps, values, strict=True):
        if isinstance(step.positives, int):
            weighted, total = weighted + np.add.reduce(value), total + len(value)
        else:
            weighted = weighted + np.add.reduce(step.positives * value, -1)
            total = total + np.add.reduce(step.positives, -1)
    return weighted, total


def roc_area(ranking: Ranking, undefined: ZeroDivision, max_fpr: float = 1.0) -> Floats:
    """Return the share of negatives that the average positive outranks, or McClish's partial area."""
    # Where there is no negative the result is replaced; until then, dividing by infinity keeps it finite.
    has_negatives = ranking.negatives != 0
    negatives = ranking.negatives[..., None]
    unit = np.where(has_negatives, ranking.negatives, math.inf)[..., None]

    def outranked(step: Steps) -> Any:
        if max_fpr == 1:
            share = negatives - step.false_positives + step.tied * 0.5
            return np.divide(share, unit, out=share)
        # The curve climbs this step along a ramp as wide as the ties, of which a part is in range.
        room = max_fpr - step.false_positives / unit
        width = np.broadcast_to(step.tied / unit, room.shape)
        ramp = np.clip(room + width, 0, width)
        return (np.maximum(room, 0) + divide(ramp * ramp, 2 * width)) / max_fpr

    area, total = _mean_over_positives(ranking, map(outranked, ranking.steps))
    if max_fpr < 1:
        area = (total + (area - total * max_fpr / 2) / (1 - max_fpr / 2)) / 2
    reason = "ROC AUC is undefined without both positive and negative samples"
    return divide(area, total * has_negatives, undefined, reason, math.nan)


def precision_area(ranking: Ranking, undefined: ZeroDivision) -> Floats:
    """Return the mean, over the positives, of the precision at their scores."""
    pairs = zip(ranking.count_true_positives(), ranking.steps, strict=True)
    precisions = (divide(hits, hits + step.false_positives) for hits, step in pairs)
    reason = "Average precision is undefined without positive samples"
    return divide(*_mean_over_positives(ranking, precisions), undefined, reason)
