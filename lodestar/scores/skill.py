"""The share of a loss of probabilities that a model removes from predicting the classes' frequencies."""

from __future__ import annotations

import math
from abc import abstractmethod
from typing import Any

import numpy as np

from lodestar.arrays import Data, Floats, Label
from lodestar.declarations.metric import UP_TO_ONE, Sampling
from lodestar.division import divide
from lodestar.inputs.scored import Scored
from lodestar.options import ZeroDivision, ZeroDivisionLike, choice
from lodestar.scores.probabilities import BrierScore, LogLoss, ProbabilityLoss, clipped_surprisals
from lodestar.summaries.class_sums import ClassSums
from lodestar.summaries.spans import Span
from lodestar.summaries.sums import per_layer
from lodestar.tallies.score_table import ScoreTable


class ProbabilitySkill(ProbabilityLoss):
    """One minus a loss over that of the baseline.

    :param zero_division: the score when all samples have one class, so that the baseline is perfect.
    :raises UndefinedMetricError: if there is one class and ``zero_division="raise"``.
    """

    higher_is_better = True
    bounds = UP_TO_ONE
    returns = "1 for a perfect model, 0 for the baseline, and below 0 for a worse one"

    @abstractmethod
    def baseline(self, shares: Floats, other_shares: Floats) -> Any:
        """Return the mean loss of predicting each class's share, given those and their complements."""

    def value(self, summary: ClassSums) -> Any:
        loss, shares, other_shares = summary.means()
        baseline = self.baseline(shares, other_shares) * np.logical_and(shares, other_shares).any(axis=-1)
        reason = "D² is undefined when all samples have the same class"
        return divide(baseline - per_layer(loss), baseline, self.zero_division, reason, math.nan)

    def terms(self, span: Span, samples: Scored) -> tuple[Any, ...]:
        """Sum the loss, and the weight with and without each class."""
        truth = samples.truth[span.rows]
        if truth.ndim == 2:
            return *super().terms(span, samples), span.sum(truth), span.sum(~truth)
        support = span.sum_by_bin(truth, max(2, len(samples.classes)))
        # Summed, not subtracted, so that a dominant class cancels nothing.
        others = np.zeros_like(support)
        others[..., 1:] += support[..., :-1].cumsum(axis=-1)
        others[..., :-1] += support[..., :0:-1].cumsum(axis=-1)[..., ::-1]
        return *super().terms(span, samples), support, others

    def __init__(self, *, zero_division: Any, **options: Any) -> None:
        super().__init__(**options)
        self.zero_division = choice(ZeroDivision, zero_division, "zero_division")

    def sampling(self, summary: Any) -> Sampling:
        return Sampling.SMOOTH

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return {title}{equivalent}."""
        metric = cls(labels=labels, logits=logits, pos_label=pos_label, zero_division=zero_division)
        return metric._score(y_true, y_proba, sample_weight)


class D2LogLoss(ProbabilitySkill):
    """The share of log loss that a model removes from always predicting the classes' frequencies."""

    sklearn_name = "d2_log_loss_score"
    title = "McFadden's pseudo R²"
    per_sample, summed = LogLoss.per_sample, LogLoss.summed

    def baseline(self, shares: Floats, other_shares: Floats) -> Any:
        return np.vecdot(shares, clipped_surprisals(shares.copy()))


class D2Brier(ProbabilitySkill):
    """The share of the Brier score that a model removes from always predicting the classes' frequencies."""

    sklearn_name = "d2_brier_score"
    title = "the Brier skill score"
    per_sample = BrierScore.per_sample

    def baseline(self, shares: Floats, other_shares: Floats) -> Any:
        return np.vecdot(shares, other_shares)
