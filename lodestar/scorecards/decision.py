"""Turning a model's scores into the labels that the label metrics of a card read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lodestar.arrays import Array
from lodestar.counters.scores import ScoreCounter
from lodestar.errors import InputError
from lodestar.inputs.alignment import flattened
from lodestar.inputs.column import Column
from lodestar.inputs.headers import is_default
from lodestar.inputs.labels import has_positive_by_convention
from lodestar.inputs.logits import logit
from lodestar.inputs.names import as_names, positions, preview
from lodestar.inputs.numbers import check_finite, dense, read_numbers, read_score_values
from lodestar.inputs.scored import Scored, check_probabilities
from lodestar.options import real_number


class Decision(ScoreCounter):
    """Reads ``score >= threshold``, or the best class of a row. Predicted labels stay as they are."""

    def __init__(
        self, threshold: Any, shared: dict[str, Any], *, is_score: bool, may_be_labels: bool
    ) -> None:
        """Other metrics may show that a model ``is_score``. It ``may_be_labels`` if it shares a threshold."""
        super().__init__(shared["labels"], shared["pos_label"], shared["logits"])
        self.threshold = None if threshold is None else _read_threshold(threshold, self.logits)
        self.is_score, self.may_be_labels = is_score, may_be_labels

    def needs_classes(self, width: int) -> bool:
        """A single score is turned into one of two names, so both must be known."""
        return super().needs_classes(width) or (self.threshold is not None and self.pos_label is not None)

    def decide(self, true: Column, pred: Column, read: Callable[[], Scored]) -> tuple[Column, Array | None]:
        """Return the predicted labels, and the classes that any scores were taken for."""
        true, pred = flattened(true), flattened(pred)
        several = len(true.shape) == 2
        if not true.shape[0]:
            return pred if several else replace(pred, values=np.empty(0, dtype=np.int64), header=None), None
        is_no_number = pred.names is not None or pred.values.dtype == bool
        if pred.tags or (self.may_be_labels and len(pred.shape) == 1 and is_no_number):
            return pred, None
        if self.threshold is None and (several or len(pred.shape) == 1):
            self._check_are_labels(pred, several)
            return pred, None
        if several and not true.tags:
            scores = dense(read_score_values(pred, pred.argument))
            check_finite(scores, allow_infinity=True)
            return replace(scores, values=self._reach(scores)), None
        scored = read()
        if several:
            return Column(pred.argument, self._reach(scored.score), header=scored.classes.tolist()), None
        if self.threshold is None:
            # Columns that name no class may be models, whose rows would not sum to 1.
            header = pred.header
            if header and not is_default(header) and set(header).isdisjoint(scored.classes.tolist()):
                check_probabilities(scored)
            return _labels(scored, scored.score.values.argmax(axis=1), scored.classes), scored.classes
        positive = scored.against_rest(self.pos_label)
        reached, names = self._reach(positive.score), _negative_and_positive(positive)
        if self.may_be_labels and len(pred.shape) == 1:
            _check_not_relabelled(positive.score, reached, names)
        return _labels(scored, reached, names), names

    def _check_are_labels(self, pred: Column, several: bool) -> None:
        values = pred.values
        fractions = values.dtype.kind == "f" and (np.modf(values)[0] > 0).any()
        graded = (
            self.is_score and pred.names is None and values.dtype.kind in "iuf" and (np.abs(values) > 1).any()
        )
        if self.logits or fractions or graded:
            raise InputError(
                f"{pred.argument} holds scores, but a metric of the card needs labels. Pass threshold, the "
                f"least score that counts as positive{'; if y_true is one-hot, pass its argmax' * several}.",
                "threshold",
            )

    def _reach(self, scores: Column) -> Array:
        """Mark the scores that reach their threshold; those for several columns are in the caller's order."""
        cuts: Any = self.threshold
        if cuts.ndim and cuts.shape != scores.shape[1:]:
            raise InputError(
                f"threshold has {len(cuts)} values for scores of shape {scores.shape}. Pass one number, or "
                "one for each label of a matrix.",
                "threshold",
            )
        reached: Array = scores.values >= (
            cuts if scores.moved is None or not cuts.ndim else cuts[scores.moved]
        )
        return reached


def _check_not_relabelled(pred: Column, reached: Array, names: Array) -> None:
    """Refuse a model that gives nothing but the two labels, if a threshold would change them."""
    if names.dtype.kind in "bif":
        negative, positive = pred.values == names[0], pred.values == names[1]
        if (negative | positive).all() and (positive != reached).any():
            raise InputError(
                f"{pred.argument} looks like labels, which threshold would change. Pass threshold as a "
                "dictionary with an entry for each model that gives scores.",
                "threshold",
            )


def _read_threshold(threshold: Any, logits: bool) -> Array:
    cuts = np.array(real_number(threshold, "threshold") if np.ndim(threshold) == 0 else _numbers(threshold))
    if logits and not ((cuts > 0) & ((cuts <= 1) | np.isinf(cuts))).all():
        raise InputError(
            "With logits=True, threshold is a probability above 0. For a logit of 0, pass 0.5.", "threshold"
        )
    return np.asarray(logit(np.minimum(cuts, 1))) if logits else cuts


def _numbers(threshold: Any) -> Array:
    column = read_numbers(threshold, "threshold")
    check_finite(column, allow_infinity=True)
    return column.values.astype(np.float64)


def _negative_and_positive(scored: Scored) -> Array:
    others = scored.classes[positions(scored.classes, as_names([scored.positive])) < 0].tolist()
    if not others and has_positive_by_convention(scored.classes):
        others = [0 if scored.positive == 1 else 1]
    if len(others) != 1:
        advice = (
            "Name both in labels"
            if not others
            else "Leave threshold out for the best class, or pass y_true == label"
        )
        raise InputError(
            f"A threshold decides between two classes, but there are {preview(scored.classes)}. {advice}.",
            "threshold",
        )
    return as_names([others[0], scored.positive])


def _labels(scored: Scored, places: Array, names: Array) -> Column:
    """Name each sample's class; numbers from 0 need no names, and count faster without."""
    if names.dtype.kind in "bi" and names.tolist() == list(range(len(names))):
        return Column(scored.score.argument, places)
    return Column(scored.score.argument, places.astype(np.intp, copy=False), names)
