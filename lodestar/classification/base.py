"""What the metrics of predicted labels share."""

from __future__ import annotations

from typing import Any, ClassVar, TypeAlias

from lodestar.counters.labels import LabelCounter, Labelled
from lodestar.declarations.metric import Metric, Prediction
from lodestar.errors import InputError
from lodestar.inputs.matrices import LabelMatrices
from lodestar.inputs.refusals import LABELS, TALLY
from lodestar.summaries.class_counts import ClassCounts
from lodestar.summaries.matrix_counts import MatrixCounts
from lodestar.tallies.confusion import ConfusionMatrix
from lodestar.tallies.multilabel import MultilabelConfusionMatrix

LabelTally: TypeAlias = ConfusionMatrix | MultilabelConfusionMatrix
LabelCounts: TypeAlias = ClassCounts | MatrixCounts


class ReadsLabels(LabelCounter):
    """Counts labels in order to score them."""

    tallies = (ConfusionMatrix, MultilabelConfusionMatrix)

    def count_whole(self, samples: Labelled) -> Any:
        """Count, and check the counts of matrices."""
        counts = super().count_whole(samples)
        return counts if type(counts) is ClassCounts else self.finished(counts)

    def finished(self, summary: Any) -> Any:
        """Refuse sets of tags that are all empty: they add to a tally, but there is nothing to score."""
        if not len(summary.labels):
            raise InputError("The samples hold no tag at all. Name the possible tags in labels.", "y_true")
        return summary


class ReadsClasses(ReadsLabels):
    """Counts one class per sample."""

    def check_matrices(self, matrices: LabelMatrices | MatrixCounts) -> None:
        """Refuse them all."""
        raise InputError(
            "This metric needs one label per sample, but y_true has several. Score each column on its own; "
            "if the rows are one-hot, take their argmax.",
            "y_true",
        )

    def finished(self, summary: Any) -> Any:
        """Refuse a tally of matrices too."""
        if isinstance(summary, MatrixCounts):
            self.check_matrices(summary)
        return summary


class LabelMetric(Metric, ReadsLabels):
    """A metric of predicted labels."""

    prediction = Prediction.LABELS
    refusals: ClassVar[tuple[str, ...]] = (*LABELS, TALLY)

    def check_suits(self, counts: LabelCounts) -> None:
        """Refuse options that do not suit these counts, and would not suit them with more samples."""
