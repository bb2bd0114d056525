"""Precision and recall: the rates of the positives."""

from __future__ import annotations

from typing import overload

from lodestar.arrays import Data, Floats, Label
from lodestar.classification.averaging import Rate
from lodestar.classification.counting import LabelTally
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike

PRECISION = Rate("Precision", lambda counts: (counts.true_positives, counts.predicted), "predicted positives")
RECALL = Rate("Recall", lambda counts: (counts.true_positives, counts.support), "positives in the truth")


class Precision:
    """Of the samples given a label, the share that truly have it."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = "binary",
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: LabelTally,
        *,
        pos_label: Label | None = None,
        average: AveragingLike = "binary",
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.BINARY,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return precision as one number, as scikit-learn's ``precision_score`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is never predicted.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return PRECISION.score(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

    @overload
    @staticmethod
    def per_class(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_class(y_true: LabelTally, *, zero_division: ZeroDivisionLike = "zero") -> Floats: ...
    @staticmethod
    def per_class(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> Floats:
        """Return each class's precision, as scikit-learn's ``precision_score(average=None)`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is never predicted.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return PRECISION.per_class(y_true, y_pred, labels, sample_weight, zero_division)


class Recall:
    """Of the samples that truly have a label, the share that were given it."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = "binary",
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: LabelTally,
        *,
        pos_label: Label | None = None,
        average: AveragingLike = "binary",
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.BINARY,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return recall as one number, as scikit-learn's ``recall_score`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class with no true samples.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return RECALL.score(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

    @overload
    @staticmethod
    def per_class(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_class(y_true: LabelTally, *, zero_division: ZeroDivisionLike = "zero") -> Floats: ...
    @staticmethod
    def per_class(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> Floats:
        """Return each class's recall, as scikit-learn's ``recall_score(average=None)`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class with no true samples.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return RECALL.per_class(y_true, y_pred, labels, sample_weight, zero_division)
