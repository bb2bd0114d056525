"""How much was right and how much wrong, which needs less than a confusion matrix."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Array, blocks, count_unequal, dot
from lodestar.classification.counting import LabelCounts, shown_counts, tallied, with_labels
from lodestar.inputs.matrices import LabelMatrices
from lodestar.inputs.targets import LabelVectors, read_targets
from lodestar.inputs.weights import Weights
from lodestar.tallies.class_counts import count_classes
from lodestar.tallies.marks import count_matrices
from lodestar.tallies.matrix_counts import MatrixCounts

# The weight of the right samples, and of the wrong ones.
Split = tuple[Any, Any]


def mistakes(
    y_true: Any, y_pred: Any, sample_weight: Any, labels: Any, label_count: int | None, *, cells: bool
) -> Split | MatrixCounts:
    """Split samples into right and wrong, or return the counts per label of a matrix's ``cells``."""
    counts = tallied(y_true, y_pred, sample_weight, labels, label_count)
    if counts is None:
        targets, weights = read_targets(
            y_true, y_pred, sample_weight, labels, label_count, cancelling_cells=cells
        )
        if isinstance(targets, LabelMatrices):
            counts = with_labels(count_matrices(targets, weights, labels=cells, rows=not cells))
        elif _compare_directly(targets):
            return _compared(targets.true.values, targets.pred.values, weights)
        else:
            counts = count_classes(targets, weights)
    return counts if cells and isinstance(counts, MatrixCounts) else _split(counts)


def _split(counts: LabelCounts) -> Split:
    if isinstance(counts, MatrixCounts):
        wrong = counts.per_row[:2].any(axis=0)
        return counts.weights[~wrong].sum(), counts.weights[wrong].sum()
    outcomes = shown_counts(counts).outcomes()
    return outcomes.true_positives.sum(axis=-1), outcomes.false_negatives.sum(axis=-1)


def _compare_directly(labels: LabelVectors) -> bool:
    """Tell whether ``!=`` is exact: beside floats, NumPy would round long integers."""
    true, pred = labels.true, labels.pred
    plain = true.names is None and pred.names is None and labels.view is None
    return plain and (true.values.dtype.kind == "f") == (pred.values.dtype.kind == "f")


def _compared(true: Array, pred: Array, weights: Weights | None) -> Split:
    if weights is None:
        unequal = count_unequal(true, pred)
        return len(true) - unequal, unequal
    right = wrong = 0.0
    for block in blocks(len(true)):
        differs, block_weights = (true[block] != pred[block]).astype(np.float64), weights[block]
        right += float(dot(block_weights, 1 - differs))
        wrong += float(dot(block_weights, differs))
    return right, wrong
