"""Losses of predicted probabilities, and the share of each that a model removes."""

from __future__ import annotations

from typing import Literal, overload

from lodestar.arrays import Data, Label
from lodestar.inputs.scores import (
    check_probabilities,
)
from lodestar.options import (
    ZeroDivision,
    ZeroDivisionLike,
    choice,
    flag,
)
from lodestar.scores.counting import samples
from lodestar.scores.sample_losses import (
    brier_score,
    d2_brier,
    d2_log_loss,
    log_loss,
)
from lodestar.tallies.score_table import ScoreTable


class LogLoss:
    """The mean surprise at the true class, in nats."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_proba: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable, *, normalize: bool = True) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the cross-entropy, as scikit-learn's ``log_loss`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_proba: the probability of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param normalize: whether to return the mean; otherwise the sum.
        :param sample_weight: one weight per sample.
        :returns: a mean from 0 to about 36; lower is better.
        :raises InputError: if the input is invalid, or ``y_proba`` does not hold probabilities.
        """
        scored = check_probabilities(samples(y_true, y_proba, sample_weight, labels, pos_label, "y_proba"))
        return log_loss(scored, flag(normalize, "normalize"))


class BrierScore:
    """The mean squared distance between the probabilities and what happened."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_proba: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        scale_by_half: bool | Literal["auto"] = "auto",
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable, *, scale_by_half: bool | Literal["auto"] = "auto") -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        scale_by_half: bool | Literal["auto"] = "auto",
        sample_weight: Data | None = None,
    ) -> float:
        """Return the Brier score, as scikit-learn's ``brier_score_loss`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_proba: the probability of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param scale_by_half: whether to halve the sum over the classes; by default only for two.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 to 1, or to 2 if not halved; lower is better.
        :raises InputError: if the input is invalid, or ``y_proba`` does not hold probabilities.
        """
        scored = check_probabilities(samples(y_true, y_proba, sample_weight, labels, pos_label, "y_proba"))
        return brier_score(scored, scale_by_half)


class D2LogLoss:
    """The share of log loss that a model removes from always predicting the classes' frequencies."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_proba: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable, *, zero_division: ZeroDivisionLike = ZeroDivision.NAN) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return McFadden's pseudo R², as scikit-learn's ``d2_log_loss_score`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_proba: the probability of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param sample_weight: one weight per sample.
        :param zero_division: the score when all samples have one class, so that the baseline is perfect.
        :returns: 1 for a perfect model, 0 for the baseline, and below 0 for a worse one.
        :raises InputError: if the input is invalid, or ``y_proba`` does not hold probabilities.
        :raises UndefinedMetricError: if there is one class and ``zero_division="raise"``.
        """
        scored = check_probabilities(samples(y_true, y_proba, sample_weight, labels, pos_label, "y_proba"))
        return d2_log_loss(scored, choice(ZeroDivision, zero_division, "zero_division"))


class D2Brier:
    """The share of the Brier score that a model removes from always predicting the classes' frequencies."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_proba: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable, *, zero_division: ZeroDivisionLike = ZeroDivision.NAN) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return the Brier skill score, as scikit-learn's ``d2_brier_score`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_proba: the probability of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param sample_weight: one weight per sample.
        :param zero_division: the score when all samples have one class, so that the baseline is perfect.
        :returns: 1 for a perfect model, 0 for the baseline, and below 0 for a worse one.
        :raises InputError: if the input is invalid, or ``y_proba`` does not hold probabilities.
        :raises UndefinedMetricError: if there is one class and ``zero_division="raise"``.
        """
        scored = check_probabilities(samples(y_true, y_proba, sample_weight, labels, pos_label, "y_proba"))
        return d2_brier(scored, choice(ZeroDivision, zero_division, "zero_division"))
