"""Counting the scores of one class."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Self

import numpy as np

from lodestar.arrays import Array
from lodestar.counters.counter import Counter
from lodestar.counters.labels import frozen_labels
from lodestar.inputs.dask_partitions import is_partitioned
from lodestar.inputs.groups import Groups
from lodestar.inputs.labels import has_positive_by_convention, positive_label
from lodestar.inputs.names import plain, union
from lodestar.inputs.scored import GREATER, Scored
from lodestar.inputs.scores import read_scores
from lodestar.options import flag
from lodestar.summaries.score_counts import ScoreCounts, count_grouped_scores, count_scores

_NO_SCORES, _NO_COUNTS = np.empty(0), np.empty(0, dtype=np.int64)


class ScoreCounter(Counter):
    """Counts the positive and the negative weight at each score of one class."""

    prediction_name = "y_score"
    counted_with = ("labels", "pos_label", "logits")
    labels: Any = None
    pos_label: Any = None
    logits = False

    def __init__(self, labels: Any = None, pos_label: Any = None, logits: bool = False) -> None:
        self.labels, self.pos_label, self.logits = labels, pos_label, flag(logits, "logits")

    def read(self, y_true: Any, y_pred: Any, sample_weight: Any, batch: bool = False) -> Scored:
        """Read labels and their scores."""
        argument = self.prediction_name
        return read_scores(
            y_true,
            y_pred,
            sample_weight,
            self.labels,
            self.pos_label,
            argument,
            batch=batch,
            logits=self.logits,
        )

    def one_class(self, samples: Scored) -> Scored:
        """Return the samples with the one score that the table is of."""
        return samples.against_rest(self.pos_label)

    def count(self, samples: Scored, groups: Groups | None) -> Any:
        """Count a table of scores."""
        scored = self.one_class(samples)
        template = self.classes_of(scored)
        if samples.score.values.ndim == 2:
            template.classes = union([template.classes])[0]
        if groups is not None:
            return count_grouped_scores(scored, groups, template)
        counts = count_scores(scored)
        counts.classes, counts.named = template.classes, template.named
        return counts

    def classes_of(self, samples: Scored) -> ScoreCounts:
        """Return a table without rows, which says what the scores are for."""
        named = self.pos_label is not None
        if self.pos_label is GREATER:
            named = not has_positive_by_convention(samples.classes)
        return ScoreCounts(
            samples.classes,
            plain(samples.positive),
            _NO_SCORES,
            _NO_COUNTS,
            _NO_COUNTS,
            named,
            samples.logits,
        )

    def finished(self, summary: Any) -> Any:
        """Check the positive class: only all batches together can show that it is none of the classes."""
        positive_label(summary.classes, summary.positive if summary.named else None)
        return summary

    def settled(self, samples: Scored) -> Self:
        """Name the classes of the columns, and the class of a single score."""
        labels = samples.classes if len(samples.classes) > 1 else self.labels
        return self.replaced(
            labels=labels, pos_label=self.pos_label if samples.positive is None else samples.positive
        )

    def needs_classes(self, width: int) -> bool:
        """Tell whether part of the samples could be misread beside so many scores, if it lacked a class."""
        return width > 1 or self.pos_label is GREATER

    def settled_on_dask(self, y_true: Any, y_pred: Any, find_classes: Callable[[], Array]) -> Self:
        """Find the classes first where they are needed."""
        if not all(is_partitioned(side) and hasattr(side, "shape") for side in (y_true, y_pred)):
            return self  # they are about to be refused
        width, kind = (*y_pred.shape, 1)[1], getattr(getattr(y_true, "dtype", None), "kind", "O")
        is_numbered = self.logits and width > 1 and kind in "biuf"
        if self.labels is not None or y_true.shape[1:] > (1,) or is_numbered or not self.needs_classes(width):
            return self
        classes = find_classes()
        return self.replaced(labels=classes) if len(classes) > 1 and width in (1, len(classes)) else self

    def reading_key(self) -> Hashable:
        """Share the samples that were read under the very same options."""
        return id(self.labels), id(self.pos_label), self.logits

    def summary_key(self, several: bool) -> Hashable:
        """Share the table of the same class."""
        return type(self).count, frozen_labels(self.labels), self.pos_label, self.logits
