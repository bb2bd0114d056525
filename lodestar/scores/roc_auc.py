"""The area under the ROC curve."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.arrays import Data, Floats, Label
from lodestar.declarations.metric import Sampling
from lodestar.division import divide, stand_in
from lodestar.errors import InputError
from lodestar.inputs.labels import has_positive_by_convention
from lodestar.inputs.scored import Scored
from lodestar.inputs.weights import weights_at
from lodestar.options import (
    Averaging,
    AveragingLike,
    MultiClassStrategy,
    MultiClassStrategyLike,
    ZeroDivision,
    ZeroDivisionLike,
    choice,
    real_number,
)
from lodestar.scores.area import Area, is_binary, mean_area
from lodestar.scores.placements import placements, share_below
from lodestar.scores.steps import Staircase, Steps
from lodestar.tallies.score_table import ScoreTable


class RocAuc(Area):
    """The chance that a positive sample outscores a negative one."""

    sklearn_name = "roc_auc_score"
    lacking = "positives or negatives"
    returns = "a value from 0 to 1, where 0.5 is chance; higher is better"
    refusals = (
        '``strategy="ovo"`` comes with a label matrix, ``max_fpr``, or a micro or samples average.',
        "``max_fpr`` is not above 0 and at most 1.",
    )

    def area(self, staircase: Staircase) -> Floats:
        """Return the mean, over the positives, of the share of negatives below them; a tie counts half."""
        negatives = staircase.negatives[..., None]
        if self.max_fpr == 1:
            outranked = (share_below(x.false_positives, x.tied, negatives) for x in staircase.steps)
            area, positives = staircase.sum_over_positives(outranked)
        else:
            area, positives = _partial_area(staircase, self.max_fpr)
        reason = "ROC AUC is undefined without both positive and negative samples"
        return divide(area, positives * (staircase.negatives != 0), self.zero_division, reason, math.nan)

    def __init__(
        self, *, strategy: Any = MultiClassStrategy.ONE_VS_REST, max_fpr: float | None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.strategy = choice(MultiClassStrategy, strategy, "strategy")
        self.max_fpr = 1.0 if max_fpr is None else real_number(max_fpr, "max_fpr", 0, 1)
        if self.max_fpr == 0:
            raise InputError("max_fpr must be above 0, or no area is left.", "max_fpr")

    def one_class(self, samples: Scored) -> Scored:
        """Take the last of two columns that have no positive class: their whole areas agree."""
        either = self.max_fpr == 1 and self.pos_label is None and samples.score.values.ndim == 2
        if either and not has_positive_by_convention(samples.classes):
            return samples.against_rest(samples.classes[-1])
        return super().one_class(samples)

    def finished(self, summary: Any) -> Any:
        return (
            summary
            if self.max_fpr == 1 and len(summary.classes) == 2 and not summary.named
            else super().finished(summary)
        )

    def averaged(self, samples: Scored) -> Any:
        if self.strategy is MultiClassStrategy.ONE_VS_REST:
            return super().averaged(samples)
        if (
            samples.truth.ndim == 2
            or self.max_fpr < 1
            or self.average not in (Averaging.MACRO, Averaging.WEIGHTED)
        ):
            raise InputError(
                "strategy='ovo' needs one label per sample, average='macro' or 'weighted', and no max_fpr. "
                "Choose strategy='ovr'.",
                "strategy",
            )
        return self._one_vs_one(samples)

    def _one_vs_one(self, samples: Scored) -> Any:
        """Return Hand and Till's mean area over the pairs of classes that occur, with one sort per class."""
        size, truth, weights = len(samples.classes), samples.truth, weights_at(samples.weights)
        support = np.bincount(truth, weights, size)
        present = np.flatnonzero(support)
        if len(present) < 2:
            return stand_in(
                self.zero_division, "ROC AUC is undefined without samples of two classes", math.nan
            )
        weights = np.ones(len(truth)) if weights is None else weights
        areas = np.zeros((size, size))
        for place in present:
            (below,) = placements(samples.score.values[:, place], weights * (truth == place))
            areas[place] = divide(np.bincount(truth, (1 - below) * weights, size), support)
        first, second = (present[side] for side in np.triu_indices(len(present), 1))
        pairs = (areas[first, second] + areas[second, first]) / 2
        return mean_area(
            pairs, support[first] + support[second] if self.average is Averaging.WEIGHTED else None
        )

    def sampling(self, summary: Any) -> Sampling:
        two_classes = not isinstance(summary, Scored) or is_binary(summary)
        return Sampling.RANK_SUM if two_classes and self.max_fpr == 1 else Sampling.SMOOTH

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        strategy: MultiClassStrategyLike = MultiClassStrategy.ONE_VS_REST,
        average: AveragingLike = Averaging.MACRO,
        max_fpr: float | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return the area under the ROC curve{equivalent}.

        :param strategy: whether each of several classes faces all the others, or one at a time.
        :param max_fpr: keep only the false positive rates up to this, and rescale so that chance is 0.5.
        """
        metric = cls(
            labels=labels,
            logits=logits,
            pos_label=pos_label,
            strategy=strategy,
            average=average,
            max_fpr=max_fpr,
            zero_division=zero_division,
        )
        return metric._score(y_true, y_score, sample_weight)

    @classmethod
    def per_class(
        cls,
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        max_fpr: float | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> Floats:
        """Return each class's area against the rest{equivalent:(average=None)}."""
        metric = cls(labels=labels, logits=logits, max_fpr=max_fpr, zero_division=zero_division)
        return metric._per_class(y_true, y_score, sample_weight)


def _partial_area(staircase: Staircase, max_fpr: float) -> tuple[Any, Any]:
    """Return McClish's standardized partial area times the positive weight, and that weight."""
    unit = np.where(staircase.negatives != 0, staircase.negatives, math.inf)[..., None]

    def in_range(step: Steps) -> Any:
        # The curve climbs this step along a ramp as wide as the ties, of which a part is in range.
        room = max_fpr - step.false_positives / unit
        width = np.broadcast_to(step.tied / unit, room.shape)
        ramp = np.clip(room + width, 0, width)
        return (np.maximum(room, 0) + divide(ramp * ramp, 2 * width)) / max_fpr

    area, total = staircase.sum_over_positives(map(in_range, staircase.steps))
    return (total + (area - total * max_fpr / 2) / (1 - max_fpr / 2)) / 2, total
