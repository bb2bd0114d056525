"""The arguments of a label metric, read together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lodestar.arrays import Array
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_not_empty, check_rows, flattened
from lodestar.inputs.column import Column
from lodestar.inputs.containers import unwrap
from lodestar.inputs.labels import as_labels, check_comparable, check_view, first_label, read_view
from lodestar.inputs.matrices import LabelMatrices, read_matrices
from lodestar.inputs.weights import Weights, read_weights
from lodestar.options import whole_number


@dataclass(slots=True, eq=False, repr=False)
class LabelVectors:
    """One true and one predicted label per sample, and the labels that the caller wants to see."""

    true: Column
    pred: Column
    view: Array | None
    ignored: Array | None = None
    """A label that may be predicted, but is no class."""


Targets = tuple[LabelVectors | LabelMatrices, Weights | None]


def read_targets(
    y_true: Any,
    y_pred: Any,
    sample_weight: Any,
    labels: Any = None,
    label_count: int | None = None,
    *,
    batch: bool = False,
    cancelling_cells: bool = False,
) -> Targets:
    """Read labels or label matrices, and their weights.

    A ``batch`` may be empty or weigh nothing. With ``cancelling_cells``, the weights of a
    matrix may sum to zero.
    """
    true, pred = unwrap(y_true, "y_true"), unwrap(y_pred, "y_pred")
    if (
        labels is label_count is None
        and true.values is y_true
        and pred.values is y_pred
        and _are_codes(y_true, y_pred)
    ):
        return LabelVectors(true, pred, None), read_weights(sample_weight, true, batch=batch)
    if not batch:
        check_not_empty(true)
    if label_count is not None:
        true, pred = in_rows(true, label_count), in_rows(pred, label_count)
    elif true.values.ndim > 1 or pred.values.ndim > 1:
        true, pred = flattened(true), flattened(pred)
    check_rows(true, pred)
    view = read_view(labels)
    if len(true.shape) != len(pred.shape):
        vector, matrix = (true, pred) if len(true.shape) == 1 else (pred, true)
        raise InputError(
            f"{vector.argument} has one label per sample, but {matrix.argument} has several. Pass both in "
            "the same form; if the matrix holds scores or one-hot rows, pass classes[matrix.argmax(axis=1)], "
            "where classes holds the label of each column.",
            pred.argument,
        )
    if len(true.shape) == 2:
        matrices = read_matrices(true, pred, view)
        weights = read_weights(sample_weight, true, pred, batch=batch, may_cancel=cancelling_cells)
        return matrices, weights
    true, pred = as_labels(true), as_labels(pred)
    check_comparable(true, pred)
    if view is not None and len(true.values):
        check_view(view, first_label(true))
    return LabelVectors(true, pred, view), read_weights(sample_weight, true, pred, batch=batch)


def _are_codes(true: Array, pred: Array) -> bool:
    """Recognise vectors that pass every check, which on a few rows cost a tenth of the call."""
    return (
        true.shape == pred.shape == (true.size or -1,)
        and true.dtype.kind in "biu"
        and pred.dtype.kind in "biu"
    )


def in_rows(column: Column, label_count: int) -> Column:
    """Fold a flat, row-major matrix; one that has rows already must have that many columns."""
    width, shape = whole_number(label_count, "label_count"), column.shape
    if column.tags:
        raise InputError(
            "label_count does not apply to sets of tags. Name the tags in labels.", "label_count"
        )
    if shape[1:] == (width,):
        return column
    if shape[1:] in ((), (1,)) and shape[0] % width == 0:
        return Column(column.argument, column.values.reshape(-1, width), column.names)
    found = f"{shape[0]} values" if len(shape) == 1 else f"shape {shape}"
    raise InputError(
        f"{column.argument} has {found}, which is not a whole number of rows of label_count={width}. "
        "Pass every label of every sample, row after row.",
        "label_count",
    )
