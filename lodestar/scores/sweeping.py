"""Running a label metric at every threshold."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lodestar.arrays import BLOCK, Array, blocks
from lodestar.classification.counting import reads_confusion_matrix
from lodestar.inputs.scores import Scored
from lodestar.inputs.weights import weights_at
from lodestar.tallies.class_counts import ClassCounts
from lodestar.tallies.confusion import ConfusionMatrix
from lodestar.tallies.pairs import Cells
from lodestar.tallies.score_counts import ScoreCounts, below, count_scores
from lodestar.tallies.score_order import exact_scores

_CLASSES, _ROWS, _COLUMNS = np.arange(2), np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])


def bound_pos_label(metric: object) -> Any:
    """Return the ``pos_label`` that ``functools.partial`` gave a label metric, if any."""
    if isinstance(metric, partial) and reads_confusion_matrix(metric):
        return metric.keywords.get("pos_label")
    return None


class Sweeper:
    """The thresholds of one class, and the means to score any metric at them."""

    def __init__(self, data: Scored | ScoreCounts, *, also_nothing: bool) -> None:
        """With ``also_nothing``, a last threshold of infinity calls nothing positive, if it can."""
        self._data = data
        self._counts = counts = data if isinstance(data, ScoreCounts) else count_scores(data)
        self._nothing = also_nothing and counts.scores[0] < math.inf

    def threshold(self, place: int) -> Any:
        """Return one threshold as a Python number, which keeps a long integer exact."""
        scores = self._counts.scores
        return scores[place].item() if place < len(scores) else math.inf

    @property
    def thresholds(self) -> Array:
        """The distinct scores, highest first."""
        return self._counts.scores.copy()

    def values(self, metric: Callable[..., Any], options: dict[str, Any]) -> Array:
        """Return the metric at each threshold."""
        if not reads_confusion_matrix(metric):
            return self._one_by_one(partial(metric, **options))
        if bound_pos_label(metric) is not None:
            options = options | {"pos_label": 1}
        return self._all_at_once(partial(metric, **options))

    def _all_at_once(self, metric: Callable[..., Any]) -> Array:
        positives, negatives = self._counts.positives, self._counts.negatives
        cells = np.empty((len(positives) + self._nothing, 4), dtype=positives.dtype, order="F")
        columns = below(negatives), negatives.cumsum(), below(positives), positives.cumsum()
        for place, column in enumerate(columns):
            cells[: len(column), place] = column
        cells[len(positives) :] = columns[1][-1], 0, columns[3][-1], 0
        values = np.empty(len(cells))
        for rows in blocks(len(cells), BLOCK // 4):
            stack = Cells(_CLASSES, _CLASSES, _ROWS, _COLUMNS, cells[rows])
            values[rows] = metric(ConfusionMatrix._of(ClassCounts(_CLASSES, stack)))
        # Where one class is all that is true or predicted, an average must not count the other.
        for place in range(len(positives) - 1, len(cells)):
            filled = np.flatnonzero(cells[place]).tolist()
            if filled in ([0], [3]):
                values[place] = metric(_ROWS[filled], _ROWS[filled], sample_weight=cells[place, filled])
        return values

    def _one_by_one(self, metric: Callable[..., Any]) -> Array:
        data = self._data
        scored = data.samples("y_score") if isinstance(data, ScoreCounts) else data
        truth, scores = scored.truth.astype(np.int64), exact_scores(scored.score.values)
        weights = weights_at(scored.weights)
        if weights is not None and not self._counts.weighted:
            truth, scores = (column.repeat(weights.astype(np.intp)) for column in (truth, scores))
        elif weights is not None:
            metric = partial(metric, sample_weight=weights.copy())
        places = range(self._counts.size + self._nothing)
        return np.array([metric(truth, (scores >= self.threshold(i)).astype(np.int64)) for i in places])
