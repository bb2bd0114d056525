"""The Jaccard score: intersection over union."""

from __future__ import annotations

from typing import overload

from lodestar.arrays import Data, Floats, Label
from lodestar.classification.averaging import Rate
from lodestar.classification.counting import LabelTally
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike

JACCARD = Rate(
    "The Jaccard score",
    lambda counts: (counts.true_positives, counts.support + counts.false_positives),
    "positives, true or predicted",
)


class JaccardScore:
    """The overlap of the true and the predicted samples of a label, over their union."""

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
        """Return the Jaccard score as one number, as scikit-learn's ``jaccard_score`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is neither true nor predicted anywhere.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return JACCARD.score(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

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
        """Return each class's Jaccard score, as scikit-learn's ``jaccard_score(average=None)`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is neither true nor predicted anywhere.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return JACCARD.per_class(y_true, y_pred, labels, sample_weight, zero_division)
