"""From the arguments of a label metric, data or a tally, to the counts that its formula reads."""

from __future__ import annotations

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from lodestar.errors import InputError
from lodestar.inputs.labels import positive_label
from lodestar.inputs.matrices import LabelMatrices
from lodestar.inputs.names import as_names, preview
from lodestar.inputs.partitions import is_partitioned
from lodestar.inputs.targets import read_targets
from lodestar.tallies.class_counts import ClassCounts, count_classes
from lodestar.tallies.confusion import ConfusionMatrix
from lodestar.tallies.marks import count_matrices
from lodestar.tallies.matrix_counts import MatrixCounts
from lodestar.tallies.multilabel import MultilabelConfusionMatrix, check_marks
from lodestar.tallies.outcomes import Outcomes
from lodestar.tallies.tally import Tally, given_tally

LabelTally: TypeAlias = ConfusionMatrix | MultilabelConfusionMatrix
LabelCounts: TypeAlias = ClassCounts | MatrixCounts


def tallied(
    y_true: Any, y_pred: Any, sample_weight: Any, labels: Any, label_count: int | None = None
) -> LabelCounts | None:
    """Return the counts of a tally or of Dask collections, and ``None`` for data in memory."""
    tally: Tally[Any] | None
    if isinstance(y_true, Tally):
        beside = {
            "y_pred": y_pred,
            "sample_weight": sample_weight,
            "labels": labels,
            "label_count": label_count,
        }
        tally = given_tally(y_true, ConfusionMatrix, MultilabelConfusionMatrix, **beside)
    elif is_partitioned(y_true, y_pred, sample_weight):
        tally = MultilabelConfusionMatrix.compute(
            y_true, y_pred, labels=labels, label_count=label_count, sample_weight=sample_weight
        )
    else:
        return None
    return with_labels(tally._counts())  # type: ignore[union-attr]


def with_labels(counts: LabelCounts) -> LabelCounts:
    """Refuse sets of tags that are all empty: they add to a tally, but there is nothing to score."""
    if not len(counts.labels):
        raise InputError("The samples hold no tag at all. Name the possible tags in labels.", "y_true")
    return counts


def label_counts(
    y_true: Any,
    y_pred: Any,
    sample_weight: Any,
    labels: Any,
    *,
    per_label: bool = True,
    per_row: bool = False,
) -> LabelCounts:
    """Count classes, or label matrices in the directions asked for."""
    counts = tallied(y_true, y_pred, sample_weight, labels)
    if counts is not None:
        return counts
    targets, weights = read_targets(y_true, y_pred, sample_weight, labels)
    if not isinstance(targets, LabelMatrices):
        return count_classes(targets, weights)
    check_marks(targets)
    return with_labels(count_matrices(targets, weights, labels=per_label, rows=per_row))


def class_counts(metric: str, y_true: Any, y_pred: Any, sample_weight: Any, labels: Any) -> ClassCounts:
    """Count for a metric that needs one class per sample."""
    counts = label_counts(y_true, y_pred, sample_weight, labels, per_label=False)
    if not isinstance(counts, ClassCounts):
        raise InputError(
            f"{metric} needs one label per sample, but y_true has several. Score each column on its own; "
            "if the rows are one-hot, take their argmax.",
            "y_true",
        )
    return counts


def shown_counts(counts: ClassCounts) -> ClassCounts:
    """Return the cells inside the view, for a metric of the matrix as a whole."""
    shown = counts.shown()
    if shown is not counts and shown.weights.ndim == 1 and shown.total == 0:
        raise InputError(
            f"No weight lies inside labels={preview(counts.labels)}: a sample counts only if both its "
            "true and its predicted label are there.",
            "labels",
        )
    return shown


def positive_outcomes(counts: ClassCounts, pos_label: Any, advice: str, argument: str) -> Outcomes:
    """Return the outcomes of the positive class alone, of two classes at most."""
    if len(counts.names) > 2:
        raise InputError(
            f"The data have {len(counts.names)} classes, {preview(counts.names)}, but {advice}", argument
        )
    positive, present = positive_label(counts.names, pos_label), counts.names.tolist()
    if counts.view is not None and positive not in counts.view.tolist():
        raise InputError(
            f"The positive class is {positive!r}, which labels={preview(counts.view)} leaves out. To score "
            f"another, name it, as in pos_label={counts.view.tolist()[0]!r}.",
            "labels",
        )
    if positive not in present:
        return counts.outcomes(as_names([positive]))
    place = np.s_[..., present.index(positive), None]
    outcomes = ClassCounts(counts.names, counts.pairs).outcomes()
    return outcomes.map(lambda weights: weights[place], counts.names[place])


def reads_confusion_matrix(metric: object) -> bool:
    """Tell whether ``metric`` is a label metric's ``score``, which can score a stack of matrices."""
    while isinstance(metric, partial):
        metric = metric.func
    is_score = getattr(metric, "__name__", "") == "score"
    return is_score and getattr(metric, "__module__", "").startswith(f"{__package__}.")
