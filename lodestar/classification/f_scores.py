"""F1 and F-beta: harmonic means of precision and recall."""

from __future__ import annotations

import math
from typing import overload

from lodestar.arrays import Data, Floats, Label
from lodestar.classification.averaging import Rate
from lodestar.classification.counting import LabelTally
from lodestar.classification.precision_recall import PRECISION, RECALL
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike, real_number
from lodestar.tallies.outcomes import Outcomes


def f_beta_rate(beta: float) -> Rate:
    """Return the rate that weighs recall ``beta`` times as much as precision."""
    beta = real_number(beta, "beta", least=0)
    # The smaller weight is the one that shrinks, so that nothing overflows and infinity gives recall.
    missed, extra = (beta**2, 1.0) if beta <= 1 else (1.0, beta**-2)

    def fraction(counts: Outcomes) -> tuple[Floats, Floats]:
        hits = (missed + extra) * counts.true_positives
        if beta == 1:
            return hits, hits + counts.false_negatives + counts.false_positives
        return hits, hits + missed * counts.false_negatives + extra * counts.false_positives

    return Rate(
        "F1" if beta == 1 else "F-beta",
        fraction,
        {0: PRECISION.lacking, math.inf: RECALL.lacking}.get(beta, "positives, true or predicted"),
    )


F1_RATE = f_beta_rate(1)


class F1:
    """The harmonic mean of precision and recall."""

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
        """Return F1 as one number, as scikit-learn's ``f1_score`` does.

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
        return F1_RATE.score(y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)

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
        """Return each class's F1, as scikit-learn's ``f1_score(average=None)`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is neither true nor predicted anywhere.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return F1_RATE.per_class(y_true, y_pred, labels, sample_weight, zero_division)


class FBeta:
    """A harmonic mean of precision and recall that can favour either."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        beta: float,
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
        beta: float,
        pos_label: Label | None = None,
        average: AveragingLike = "binary",
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        beta: float,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.BINARY,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return F-beta as one number, as scikit-learn's ``fbeta_score`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param beta: how many times more recall matters than precision; 0 gives precision, infinity recall.
        :param labels: the labels to average over; by default all that occur.
        :param pos_label: the class that ``average="binary"`` scores.
        :param average: how the classes' values become one.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is neither true nor predicted anywhere.
        :returns: a value from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or ``average`` does not suit it.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return f_beta_rate(beta).score(
            y_true, y_pred, labels, pos_label, average, sample_weight, zero_division
        )

    @overload
    @staticmethod
    def per_class(
        y_true: Data,
        y_pred: Data,
        *,
        beta: float,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_class(y_true: LabelTally, *, beta: float, zero_division: ZeroDivisionLike = "zero") -> Floats: ...
    @staticmethod
    def per_class(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        beta: float,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> Floats:
        """Return each class's F-beta, as scikit-learn's ``fbeta_score(average=None)`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param beta: how many times more recall matters than precision; 0 gives precision, infinity recall.
        :param labels: the labels to report, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value for a class that is neither true nor predicted anywhere.
        :returns: one value per label.
        :raises InputError: if the input is invalid.
        :raises UndefinedMetricError: if a value is undefined and ``zero_division="raise"``.
        """
        return f_beta_rate(beta).per_class(y_true, y_pred, labels, sample_weight, zero_division)
