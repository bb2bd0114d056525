"""How the score of the true class compares with the scores of its rivals."""

from __future__ import annotations

from typing import overload

from lodestar.arrays import Data, Label
from lodestar.inputs.scores import (
    check_probabilities,
)
from lodestar.options import (
    flag,
    whole_number,
)
from lodestar.scores.counting import samples
from lodestar.scores.sample_losses import (
    hinge_loss,
    top_k_accuracy,
)
from lodestar.tallies.score_table import ScoreTable


class HingeLoss:
    """How far the true class falls short of leading by 1."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the mean hinge loss, as scikit-learn's ``hinge_loss`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: the decision value of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param sample_weight: one weight per sample.
        :returns: a value from 0 up; lower is better.
        :raises InputError: if the input is invalid, or a score is infinite.
        """
        return hinge_loss(samples(y_true, y_score, sample_weight, labels, pos_label, "y_score"))


class TopKAccuracy:
    """The share of samples whose true class is among the highest scores."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        k: int = 2,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ScoreTable, *, k: int = 2, normalize: bool = True) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        k: int = 2,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the top-k accuracy, as scikit-learn's ``top_k_accuracy_score`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: a column of scores for each class, or the probability of the positive one of two.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param k: how many guesses count.
        :param normalize: whether to return a share; otherwise the weight of the hits.
        :param sample_weight: one weight per sample.
        :returns: a share from 0 to 1; higher is better.
        :raises InputError: if the input is invalid, or a single score is no probability and ``k=1``.
        """
        k, scored = (
            whole_number(k, "k"),
            samples(y_true, y_score, sample_weight, labels, pos_label, "y_score"),
        )
        if k == 1 and scored.score.values.ndim == 1:
            check_probabilities(scored)
        return top_k_accuracy(scored, k, flag(normalize, "normalize"))
