"""The base of the metrics that give each sample a value of its own."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable
from typing import Any, ClassVar

import numpy as np

from lodestar.arrays import Array
from lodestar.declarations.metric import FROM_ZERO
from lodestar.declarations.row_mean import RowMean
from lodestar.inputs.groups import Groups
from lodestar.inputs.scored import Scored, check_classes_have_scores
from lodestar.scores.base import ScoreMetric
from lodestar.summaries.class_sums import ClassSums
from lodestar.summaries.score_counts import ScoreCounts
from lodestar.summaries.spans import Span, spans, summed


class SampleMean(RowMean, ScoreMetric):
    """A mean over samples, each of which needs the score of its own class."""

    higher_is_better = False
    bounds = FROM_ZERO
    refusals: ClassVar[tuple[str, ...]] = ("There is one score per sample, but more than two classes.",)

    @abstractmethod
    def per_sample(self, samples: Scored, rows: slice) -> Array:
        """Return the value of each of some samples."""

    def check(self, samples: Scored) -> Scored:
        """Return the samples, unless the formula has no meaning for them."""
        return samples

    def summed(self, span: Span, samples: Scored) -> Any:
        """Sum the values of some samples."""
        return span.sum(self.per_sample(samples, span.rows))

    def terms(self, span: Span, samples: Scored) -> tuple[Any, ...]:
        """Return all that is summed of some samples."""
        return (self.summed(span, samples),)

    def count(self, samples: Scored, groups: Groups | None) -> ClassSums:
        """Take the sums."""
        samples.check_every_class_scored()
        samples, length = self.check(samples), len(samples.truth)
        pieces = spans(length, samples.weights, groups, samples.score.values.size // length)
        terms = summed(lambda span: self.terms(span, samples), pieces)
        return ClassSums.of(terms, length, samples.weights, groups, self.classes_of(samples))

    def finished(self, summary: Any) -> Any:
        """Sum the rows of a table. Only all batches together show how many classes a single score faces."""
        if isinstance(summary, ScoreCounts):
            return self.count(super().finished(summary).samples(self.prediction_name), None)
        if summary.basis.positive is not None:
            check_classes_have_scores(super().finished(summary.basis).classes, self.prediction_name)
        return summary

    def summary_key(self, several: bool) -> Hashable:
        """Share with no other metric."""
        return id(self)


def own_cells(truth: Array, width: int) -> Array:
    """Return where each sample's own class stands in the flattened matrix."""
    cells: Array = np.arange(0, len(truth) * width, width) + truth
    return cells
