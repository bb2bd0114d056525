"""The curves that a threshold traces as it moves through the scores."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from lodestar.arrays import Array, Data, Floats, Label
from lodestar.display.plots import draw_curve
from lodestar.division import divide, stand_in
from lodestar.errors import InputError
from lodestar.options import (
    ZeroDivision,
    ZeroDivisionLike,
    choice,
    flag,
)
from lodestar.scores.counting import score_counts
from lodestar.tallies.score_counts import below
from lodestar.tallies.score_table import ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RocCurve(NamedTuple):
    """Recall against the false positive rate, from the highest threshold to the lowest."""

    false_positive_rate: Floats
    """The share of the negatives at or above each threshold."""
    true_positive_rate: Floats
    """The share of the positives at or above each threshold."""
    thresholds: Floats
    """Infinity, which stands for calling nothing positive, and then the scores."""

    @overload
    @staticmethod
    def compute(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = True,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> RocCurve: ...
    @overload
    @staticmethod
    def compute(
        y_true: ScoreTable,
        *,
        drop_intermediate: bool = True,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> RocCurve: ...
    @staticmethod
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = True,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> RocCurve:
        """Trace the ROC curve, as scikit-learn's ``roc_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points midway between two equal steps.
        :param sample_weight: one weight per sample.
        :param zero_division: the rate of a class without samples.
        :returns: three arrays of equal length, by name or by unpacking.
        :raises InputError: if the input is invalid, or the positive class is not known.
        :raises UndefinedMetricError: if a class has no sample and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label)
        positives, negatives, thresholds = counts.positives, counts.negatives, counts.scores
        alarms, hits = negatives.cumsum(), positives.cumsum()
        if flag(drop_intermediate, "drop_intermediate"):
            turns = (positives[1:-1] != positives[2:]) | (negatives[1:-1] != negatives[2:])
            alarms, hits, thresholds = _ends_and(turns, alarms, hits, thresholds)
        return RocCurve(
            _rate(_after(0, alarms), undefined, "The false positive rate", "negative", math.nan),
            _rate(_after(0, hits), undefined, "The true positive rate", "positive", math.nan),
            _after(math.inf, thresholds),
        )

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve, and the diagonal that chance would give.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.false_positive_rate,
            self.true_positive_rate,
            label=label,
            x_label="False positive rate",
            y_label="True positive rate",
            reference=("Chance", [0, 1], [0, 1]),
        )

    def __repr__(self) -> str:
        area = np.trapezoid(self.true_positive_rate, self.false_positive_rate)
        return f"RocCurve({_points(self.thresholds)}, area={area:.4g})"


class PrecisionRecallCurve(NamedTuple):
    """Precision against recall, from the lowest threshold to the highest."""

    precision: Floats
    """The precision at each threshold, and a closing 1."""
    recall: Floats
    """The recall at each threshold, and a closing 0."""
    thresholds: Array
    """The scores, ascending; one fewer than the points."""

    @overload
    @staticmethod
    def compute(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ONE,
    ) -> PrecisionRecallCurve: ...
    @overload
    @staticmethod
    def compute(
        y_true: ScoreTable,
        *,
        drop_intermediate: bool = False,
        zero_division: ZeroDivisionLike = ZeroDivision.ONE,
    ) -> PrecisionRecallCurve: ...
    @staticmethod
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ONE,
    ) -> PrecisionRecallCurve:
        """Trace the precision-recall curve, as scikit-learn's ``precision_recall_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points inside a stretch of equal recall.
        :param sample_weight: one weight per sample.
        :param zero_division: the recall when there is no positive sample.
        :returns: three arrays, by name or by unpacking.
        :raises InputError: if the input is invalid, or the positive class is not known.
        :raises UndefinedMetricError: if no sample is positive and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label)
        hits, alarms, thresholds = counts.positives.cumsum(), counts.negatives.cumsum(), counts.scores
        if flag(drop_intermediate, "drop_intermediate"):
            hits, alarms, thresholds = _ends_and(_recall_moves(counts.positives), hits, alarms, thresholds)
        recall = _rate(_after(0, hits), undefined, "Recall", "positive", 1.0)
        recall[0] = 0
        precision = _after(1, divide(hits, hits + alarms))
        return PrecisionRecallCurve(precision[::-1], recall[::-1], thresholds[::-1].copy())

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve in the steps whose area is the average precision.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.recall,
            self.precision,
            label=label,
            x_label="Recall",
            y_label="Precision",
            style="steps",
            reference=("Chance", [0, 1], [self.precision[0]] * 2),
        )

    def __repr__(self) -> str:
        area = (self.recall[:-1] - self.recall[1:]).dot(self.precision[:-1]) * self.precision[:-1].any()
        return f"PrecisionRecallCurve({_points(self.recall)}, average_precision={area:.4g})"


class DetCurve(NamedTuple):
    """Misses against false alarms, from the lowest threshold to the highest."""

    false_positive_rate: Floats
    """The share of the negatives at or above each threshold."""
    false_negative_rate: Floats
    """The share of the positives below each threshold."""
    thresholds: Floats
    """From the highest that misses nothing to the lowest that raises no false alarm."""

    @overload
    @staticmethod
    def compute(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        sample_weight: Data | None = None,
    ) -> DetCurve: ...
    @overload
    @staticmethod
    def compute(y_true: ScoreTable, *, drop_intermediate: bool = False) -> DetCurve: ...
    @staticmethod
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        sample_weight: Data | None = None,
    ) -> DetCurve:
        """Trace the detection error trade-off, as scikit-learn's ``det_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points inside a stretch of equal misses.
        :param sample_weight: one weight per sample.
        :returns: three arrays of equal length, by name or by unpacking.
        :raises InputError: if the input is invalid, the positive class is not known, or a class is absent.
        """
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label)
        positives = _after(0, counts.positives)
        alarms, misses = _after(0, counts.negatives.cumsum()), below(positives)
        thresholds, total_negative, total_positive = _after(math.inf, counts.scores), alarms[-1], misses[0]
        if not (total_negative and total_positive):
            lacking = "positive" if total_negative else "negative"
            raise InputError(f"y_true has no {lacking} sample, but a DET curve needs both classes.", "y_true")
        if flag(drop_intermediate, "drop_intermediate"):
            alarms, misses, thresholds = _ends_and(_recall_moves(positives), alarms, misses, thresholds)
        shown = slice((alarms != 0).argmax() - 1, (misses == 0).argmax() + 1)
        return DetCurve(
            alarms[shown][::-1] / total_negative,
            misses[shown][::-1] / total_positive,
            thresholds[shown][::-1],
        )

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve on normal deviate scales, where rates of 0 and 1 lie off the axes.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.false_positive_rate,
            self.false_negative_rate,
            label=label,
            x_label="False positive rate",
            y_label="False negative rate",
            probit=True,
        )

    def __repr__(self) -> str:
        alarms, misses = self.false_positive_rate, self.false_negative_rate
        equal = np.interp(0, misses - alarms, misses)
        return f"DetCurve({_points(self.thresholds)}, equal_error_rate={equal:.4g})"


def _points(column: Array) -> str:
    return "1 point" if len(column) == 1 else f"{len(column):,} points"


def _after(first: float, rest: Array) -> Floats:
    joined = np.empty(len(rest) + 1)
    joined[0], joined[1:] = first, rest
    return joined


def _recall_moves(positives: Array) -> Array:
    """Mark the inner points at which, or just after which, a positive is found."""
    found = positives != 0
    moves: Array = found[1:-1] | found[2:]
    return moves


def _ends_and(inner: Array, *columns: Array) -> list[Array]:
    """Keep the first point, the last, and those between them that ``inner`` marks."""
    kept = np.empty(len(columns[0]), dtype=bool)
    kept.fill(True)
    kept[1:-1] = inner
    places = kept.nonzero()[0]
    return [column.take(places) for column in columns]


def _rate(running: Floats, undefined: ZeroDivision, name: str, side: str, default: float) -> Floats:
    """Turn a running weight, in place, into a share of its last value."""
    if running[-1]:
        running /= running[-1]
    else:
        running.fill(stand_in(undefined, f"{name} is undefined without {side} samples", default))
    return running
