"""The area under the precision-recall curve, taken in steps."""

from __future__ import annotations

from lodestar.arrays import Data, Floats, Label
from lodestar.division import divide
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike
from lodestar.scores.area import Area
from lodestar.scores.steps import Staircase
from lodestar.tallies.score_table import ScoreTable


class AveragePrecision(Area):
    """The mean of the precisions at which the positive samples are found."""

    sklearn_name = "average_precision_score"
    lacking = "positive samples"
    returns = "a value from 0 to 1, where chance is about the share of positives; higher is better"

    def area(self, staircase: Staircase) -> Floats:
        pairs = zip(staircase.count_true_positives(), staircase.steps, strict=True)
        precisions = (divide(hits, hits + step.false_positives) for hits, step in pairs)
        reason = "Average precision is undefined without positive samples"
        return divide(*staircase.sum_over_positives(precisions), self.zero_division, reason)

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.MACRO,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return the average precision{equivalent}."""
        metric = cls(
            labels=labels, logits=logits, pos_label=pos_label, average=average, zero_division=zero_division
        )
        return metric._score(y_true, y_score, sample_weight)
