"""Specificity and negative predictive value: the rates of the negatives."""

from __future__ import annotations

from typing import overload

from lodestar.arrays import Data, Floats, Label
from lodestar.classification.averaging import Rate
from lodestar.classification.counting import LabelTally
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike


def _share(negatives: Floats, mistakes: Floats) -> tuple[Floats, Floats]:
    return negatives, negatives + mistakes


SPECIFICITY = Rate(
    "Specificity",
    lambda counts: _share(counts.count_true_negatives(), counts.false_positives),
    "negatives in the truth",
)
NEGATIVE_PREDICTIVE_VALUE = Rate(
    "Negative predictive value",
    lambda counts: _share(counts.count_true_negatives(), counts.false_negatives),
    "predicted negatives",
)


class Specificity:
    """Of the samples that truly lack a label, the share that were not given it."""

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
        """Return specificity as one number; scikit-learn has no equivalent.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that every sample has.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return SPECIFICITY.score(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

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
        """Return each class's specificity; scikit-learn has no equivalent.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that every sample has.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return SPECIFICITY.per_class(y_true, y_pred, labels, sample_weight, zero_division)


class NegativePredictiveValue:
    """Of the samples not given a label, the share that truly lack it."""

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
        """Return the negative predictive value as one number; scikit-learn has no equivalent.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that every sample is given.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return NEGATIVE_PREDICTIVE_VALUE.score(
            y_true, y_pred, labels, pos_label, average, sample_weight, zero_division
        )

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
        """Return each class's negative predictive value; scikit-learn has no equivalent.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that every sample is given.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return NEGATIVE_PREDICTIVE_VALUE.per_class(y_true, y_pred, labels, sample_weight, zero_division)
