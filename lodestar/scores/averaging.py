"""What the two areas share: one for each class, and the ways to average them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from lodestar.arrays import Array, Floats, run_starts
from lodestar.division import divide, stand_in
from lodestar.errors import InputError
from lodestar.inputs.column import Column
from lodestar.inputs.scores import Scored
from lodestar.inputs.weights import Weights, weights_at
from lodestar.options import Averaging, ZeroDivision
from lodestar.scores.steps import Ranking, row_ranking, sample_ranking, table_ranking
from lodestar.tallies.score_counts import ScoreCounts
from lodestar.tallies.score_order import FEW, descending, exact_scores

Area: TypeAlias = Callable[[Ranking], Floats]


def is_binary(data: Scored | ScoreCounts) -> bool:
    """Tell whether there is one score per sample, or a column for each of two classes."""
    if isinstance(data, ScoreCounts):
        return True
    return data.truth.ndim == 1 and data.score.values.shape[1:] in ((), (2,))


def binary_ranking(data: Scored | ScoreCounts, pos_label: Any) -> Ranking:
    """Rank the positive class."""
    if isinstance(data, ScoreCounts):
        return table_ranking(data.positives, data.negatives)
    return sample_ranking(data.against_rest(pos_label))


def _marks(scored: Scored) -> Array:
    """Return whether each sample has each column's class."""
    return scored.truth if scored.truth.ndim == 2 else scored.truth[:, None] == np.arange(len(scored.classes))


def class_areas(area: Area, scored: Scored) -> tuple[Floats, Floats]:
    """Return each column's area against the rest, and its positive weight."""
    if scored.weights is None and len(scored.truth) < FEW // 2:  # a call for each class would cost the most
        ranking = row_ranking(_marks(scored).T, scored.score.values.T)
        return area(ranking), ranking.positives
    areas, support = np.empty((2, len(scored.classes)))
    for place in range(len(areas)):
        column = scored.column(place)
        column.score.values = np.ascontiguousarray(column.score.values)
        ranking = sample_ranking(column)
        areas[place], support[place] = area(ranking), ranking.positives
    return areas.copy(), support


def mean_area(area: Area, scored: Scored, average: Averaging, pos_label: Any) -> float:
    """Return the average over several classes or labels."""
    check_averaged(average, pos_label)
    if average in (Averaging.MACRO, Averaging.WEIGHTED):
        areas, support = class_areas(area, scored)
        return _mean(areas, support if average is Averaging.WEIGHTED else None)
    values, weights = scored.score.values, scored.weights
    marks = _marks(scored)
    if average is Averaging.SAMPLES:
        areas = np.concatenate([area(row_ranking(marks[rows], values[rows])) for rows in scored.row_blocks()])
        return _mean(areas, weights_at(weights))
    if weights is not None:
        weights = Weights(
            weights.values.repeat(values.shape[1]), weights.total * values.shape[1], weights.least
        )
    cells = Column(scored.score.argument, values.ravel())
    pooled = replace(scored, truth=marks.ravel(), score=cells, weights=weights)
    return float(area(sample_ranking(pooled)))


def check_averaged(average: Averaging, pos_label: Any) -> None:
    """Refuse the options that only two classes have."""
    if average is Averaging.BINARY or pos_label is not None:
        option, argument = ("average='binary'", "average") if pos_label is None else ("pos_label",) * 2
        raise InputError(
            f"{option} applies to two classes, but y_score has columns for several classes or labels. "
            "Leave it out for an average, or call per_class.",
            argument,
        )


def _mean(areas: Floats, weights: Array | None) -> float:
    """Average areas. An undefined one spoils the mean unless it has no weight."""
    if weights is None or not weights.any():
        return float(areas.mean())
    return float(divide((np.where(weights == 0, 0, areas) * weights).sum(), weights.sum(), ZeroDivision.NAN))


def one_vs_one_area(scored: Scored, average: Averaging, undefined: ZeroDivision) -> float:
    """Return Hand and Till's mean ROC area over the pairs of classes that occur, with one sort per class."""
    size, weights = len(scored.classes), weights_at(scored.weights)
    support = np.bincount(scored.truth, weights, size)
    present = np.flatnonzero(support)
    if len(present) < 2:
        return stand_in(undefined, "ROC AUC is undefined without samples of two classes", math.nan)
    weights = np.ones(len(scored.truth)) if weights is None else weights
    areas = np.zeros((size, size))
    for place in present:
        order, scores = descending(exact_scores(np.ascontiguousarray(scored.score.values[:, place])))
        classes, ordered = scored.truth.take(order), weights.take(order)
        # Each sample is outranked by the positives before its score's run, and by half of those within.
        before = np.append(0, (ordered * (classes == place)).cumsum())
        bounds = np.append(run_starts(scores), len(scores))
        edges = before.take(bounds) / before[-1]
        outranked = ((edges[:-1] + edges[1:]) / 2).repeat(np.diff(bounds))
        areas[place] = divide(np.bincount(classes, outranked * ordered, size), support)
    first, second = (present[side] for side in np.triu_indices(len(present), 1))
    pairs = (areas[first, second] + areas[second, first]) / 2
    return _mean(pairs, support[first] + support[second] if average is Averaging.WEIGHTED else None)
