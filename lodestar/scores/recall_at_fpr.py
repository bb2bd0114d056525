"""One point of the ROC curve: the recall that a budget of false alarms buys."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable
from typing import Any

import numpy as np

from lodestar.arrays import Array, Data, Floats, Label
from lodestar.declarations.metric import Sampling
from lodestar.division import divide
from lodestar.inputs.scored import Scored
from lodestar.options import Averaging, AveragingLike, ZeroDivision, ZeroDivisionLike, real_number
from lodestar.scores.area import Area, is_binary
from lodestar.scores.steps import Staircase
from lodestar.summaries.grouped_table import GroupedTable
from lodestar.tallies.score_table import ScoreTable

# A running sum of a million weights can be this far off, which must not cost the last false alarm allowed.
_ROUNDING = 1e-10


class RecallAtFpr(Area):
    """The best recall within a limit on the false positive rate.

    :param max_fpr: the greatest share of the negatives that may be flagged, from 0 to 1.
    """

    lacking = "positives or negatives"
    refusals = ("``max_fpr`` is not a number from 0 to 1.",)

    def __init__(self, *, max_fpr: float, **options: Any) -> None:
        super().__init__(**options)
        self.max_fpr = real_number(max_fpr, "max_fpr", 0, 1)

    def area(self, staircase: Staircase) -> Floats:
        """Return the share of the positives whose own score, as a threshold, keeps to the limit."""
        negatives, limit = staircase.negatives[..., None], self.max_fpr * (1 + _ROUNDING)
        within = (divide(step.false_positives, negatives) <= limit for step in staircase.steps)
        found, positives = staircase.sum_over_positives(within)
        reason = "Recall at a false positive rate is undefined without both positive and negative samples"
        return divide(found, positives * (staircase.negatives != 0), self.zero_division, reason, math.nan)

    def condensed(self, grouped: GroupedTable) -> GroupedTable:
        """Pool the positives that have the same false alarms, and those that every resample treats alike."""
        size = len(grouped.names[0])
        has_positives, has_negatives = (np.bincount(grouped.cells, x != 0, size) > 0 for x in grouped.sums)
        starts = np.append(True, has_positives[1:] & (has_negatives | ~has_positives)[:-1])
        if grouped.sums[1].min() >= 0:
            beyond, within = _clear_scores(grouped, self.max_fpr)
            starts[1:beyond] = starts[within:] = False
            starts[beyond : beyond + 1] = starts[within : within + 1] = True
        return grouped.coarser(starts)

    def shortfall(self, samples: Scored, size: Callable[[Array], float], tail: float) -> str | None:
        """No resample shows the population's threshold if that may lie above all the negatives."""
        if is_binary(samples):
            negatives = size(~self.one_class(samples).truth)
        elif self.average in (Averaging.MACRO, Averaging.WEIGHTED):
            negatives = min(size(~samples.column(place).truth) for place in range(len(samples.classes)))
        else:
            return None
        if (1 - self.max_fpr) ** negatives <= tail:
            return None
        return (
            f"{negatives:,.0f} negatives are too few to place the threshold. Collect {-math.log(tail):.2g} / "
            "max_fpr of them, or raise max_fpr."
        )

    def sampling(self, summary: Any) -> Sampling:
        return Sampling.ROUGH

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        max_fpr: float,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.MACRO,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return the best recall of a threshold within the limit{equivalent}."""
        metric = cls(
            max_fpr=max_fpr,
            labels=labels,
            pos_label=pos_label,
            average=average,
            logits=logits,
            zero_division=zero_division,
        )
        return metric._score(y_true, y_score, sample_weight)

    @classmethod
    def per_class(  # type: ignore[override]
        cls,
        y_true: Data,
        y_score: Data,
        *,
        max_fpr: float,
        labels: Data | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> Floats:
        metric = cls(max_fpr=max_fpr, labels=labels, logits=logits, zero_division=zero_division)
        return metric._per_class(y_true, y_score, sample_weight)


def _clear_scores(table: GroupedTable, max_fpr: float) -> tuple[int, int]:
    """Return where the scores that are clearly beyond the limit end, and where those clearly within begin.

    Clearly is by six standard errors, which one resample in millions crosses.
    """
    negatives, cells = table.sums[1] / (table.sums[1].max() or 1), range(len(table.names[0]))
    allowed = max_fpr * np.bincount(table.groups, negatives, table.count)

    def standard_errors_within(cell: int) -> float:
        room = allowed - np.bincount(table.groups, negatives * (table.cells >= cell), table.count)
        return float(room.sum() / (np.linalg.norm(room) or 1))

    return bisect(cells, -6.0, key=standard_errors_within), bisect(cells, 6.0, key=standard_errors_within)
