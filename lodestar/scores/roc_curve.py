"""The ROC curve: hits against false alarms, as the threshold falls."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lodestar.arrays import Array, Data, Floats, Label
from lodestar.display.plots import draw_curve
from lodestar.display.tables import records
from lodestar.inputs.refusals import ONE_CLASS_SCORES, SCORE_TALLY, refuses
from lodestar.options import ZeroDivision, ZeroDivisionLike, choice, flag
from lodestar.scores.base import score_counts
from lodestar.scores.points import led_by, point_count, running_rate
from lodestar.summaries.score_counts import ScoreCounts
from lodestar.tallies.score_table import ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RocCurve(NamedTuple):
    """Recall against the false positive rate, from the highest threshold to the lowest."""

    false_positive_rate: Floats
    """The share of the negatives at or above each threshold."""
    true_positive_rate: Floats
    """The share of the positives at or above each threshold."""
    thresholds: Floats
    """Infinity, which stands for calling nothing positive, and then the scores."""

    @staticmethod
    @refuses(*ONE_CLASS_SCORES, SCORE_TALLY)
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = True,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> RocCurve:
        """Trace the ROC curve, as scikit-learn's ``roc_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points midway between two equal steps.
        :param logits: whether the scores are logits. The thresholds are then their probabilities.
        :param sample_weight: one weight per sample.
        :param zero_division: the rate of a class without samples.
        :returns: three arrays of equal length, by name or by unpacking.
        :raises UndefinedMetricError: if a class has no sample and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label, logits)
        return RocCurve._of(counts, drop_intermediate, undefined)

    @staticmethod
    def _of(counts: ScoreCounts, drop_intermediate: bool, undefined: ZeroDivision) -> RocCurve:
        positives, negatives, thresholds = counts.positives, counts.negatives, counts.thresholds
        kept: Array | slice = slice(None)
        if flag(drop_intermediate, "drop_intermediate"):
            turns = (positives[1:-1] != positives[2:]) | (negatives[1:-1] != negatives[2:])
            kept = np.concatenate([[True], turns, [True]])[: len(thresholds)].nonzero()[0]
        # One running sum at a time, so that the second takes over the memory of the first.
        alarms, hits = led_by(0, negatives.cumsum()[kept]), led_by(0, positives.cumsum()[kept])
        return RocCurve(
            running_rate(alarms, undefined, "The false positive rate", "negative", math.nan),
            running_rate(hits, undefined, "The true positive rate", "positive", math.nan),
            led_by(math.inf, thresholds[kept]),
        )

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve, and the diagonal that chance would give.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.false_positive_rate,
            self.true_positive_rate,
            label=label,
            x_label="False positive rate",
            y_label="True positive rate",
            reference=("Chance", [0, 1], [0, 1]),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the points as plain JSON data.

        :returns: under ``"rows"``, a dictionary per point with the keys
            ``"false_positive_rate"``, ``"true_positive_rate"``, ``"threshold"``. An infinite threshold
            is ``None``.
        """
        return {
            "rows": records(
                ("false_positive_rate", "true_positive_rate", "threshold"), *(x.tolist() for x in self)
            )
        }

    def __repr__(self) -> str:
        area = np.trapezoid(self.true_positive_rate, self.false_positive_rate)
        return f"RocCurve({point_count(self.thresholds)}, area={area:.4g})"
