"""Reading labels and scores under scikit-learn's conventions."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from lodestar.errors import InputError
from lodestar.inputs.alignment import is_reordered
from lodestar.inputs.containers import unwrap
from lodestar.inputs.labels import has_positive_by_convention, read_view
from lodestar.inputs.names import preview, same_names, union
from lodestar.inputs.numbers import check_finite
from lodestar.inputs.partitions import is_partitioned
from lodestar.inputs.scores import GREATER, Scored
from lodestar.inputs.sequences import is_row
from lodestar.scores.counting import read
from lodestar.sklearn.conventions import by_position, is_frame


def read_scored(
    y_true: Any, y_score: Any, sample_weight: Any, labels: Any, pos_label: Any, argument: str = "y_score"
) -> Any:
    """Return what a score metric takes in place of its data, with score columns in sorted label order."""
    header = None
    if type(y_true) is not np.ndarray or type(y_score) is not np.ndarray:
        if is_partitioned(y_true, y_score):
            return read(y_true, y_score, sample_weight, labels, None if pos_label is GREATER else pos_label)
        if is_frame(y_score) and not is_frame(y_true):
            y_score = unwrap(y_score, argument)
            header, y_score = y_score.header, replace(y_score, header=None)
        y_true, y_score = by_position(y_true, y_score, argument)
    if labels is not None:
        _check_sorted(labels, argument)
    scored = read(y_true, y_score, sample_weight, labels, pos_label, argument)
    if isinstance(scored, Scored):
        if math.isinf(scored.low) or math.isinf(scored.high):
            check_finite(scored.score)
        if header is not None and is_reordered(header, scored.classes.tolist()):
            raise InputError(
                f"The columns of {argument} are named {header}. scikit-learn would read them as "
                f"{preview(scored.classes)} and Lodestar by name. Sort the columns, or pass an array.",
                argument,
            )
    return scored


def _check_sorted(labels: Any, argument: str) -> None:
    view: Any = read_view(labels)
    ordered = union([view])[0]
    if not same_names(view, ordered):
        raise InputError(
            f"labels is {preview(view)}, but scikit-learn reads {argument} in sorted order, "
            f"{preview(ordered)}, and Lodestar in the order of labels. "
            "Sort both, or call the Lodestar metric.",
            "labels",
        )


def read_with_all_classes(y_true: Any, y_score: Any, sample_weight: Any, labels: Any, argument: str) -> Any:
    """Read scores of which a single column speaks for the greater of two labels."""
    scored = read_scored(y_true, y_score, sample_weight, labels, GREATER, argument)
    if len(scored.classes) == 1 and not has_positive_by_convention(scored.classes):
        raise InputError(
            f"y_true has only {preview(scored.classes)}, which may be the positive class or the negative "
            "one. Name both in labels.",
            "labels",
        )
    return scored


def has_columns(y_score: Any) -> bool:
    """Tell a matrix of scores from one score per sample, without reading all of it."""
    if isinstance(y_score, list | tuple):
        return len(y_score) > 0 and is_row(y_score[0]) and len(y_score[0]) > 1
    return tuple(getattr(y_score, "shape", ()))[1:] > (1,)


def read_one_score(
    y_true: Any, y_score: Any, sample_weight: Any, pos_label: Any, argument: str = "y_score"
) -> Any:
    """Read one score per sample, for a function that has no ``labels`` to name columns with."""
    if has_columns(y_score):
        raise InputError(f"{argument} has several columns. Pass the column of the positive class.", argument)
    return read_scored(y_true, y_score, sample_weight, None, pos_label, argument)
