"""Precision against recall, as the threshold moves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from lodestar.arrays import Array, Data, Floats, Label
from lodestar.display.plots import draw_curve
from lodestar.display.tables import records
from lodestar.division import divide
from lodestar.inputs.refusals import ONE_CLASS_SCORES, SCORE_TALLY, refuses
from lodestar.options import ZeroDivision, ZeroDivisionLike, choice, flag
from lodestar.scores.base import score_counts
from lodestar.scores.points import ends_and, led_by, point_count, recall_moves, running_rate
from lodestar.summaries.score_counts import ScoreCounts
from lodestar.tallies.score_table import ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class PrecisionRecallCurve(NamedTuple):
    """Precision against recall, from the lowest threshold to the highest."""

    precision: Floats
    """The precision at each threshold, and a closing 1."""
    recall: Floats
    """The recall at each threshold, and a closing 0."""
    thresholds: Array
    """The scores, ascending; one fewer than the points."""

    @staticmethod
    @refuses(*ONE_CLASS_SCORES, SCORE_TALLY)
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        logits: bool = False,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ONE,
    ) -> PrecisionRecallCurve:
        """Trace the precision-recall curve, as scikit-learn's ``precision_recall_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points inside a stretch of equal recall.
        :param logits: whether the scores are logits. The thresholds are then their probabilities.
        :param sample_weight: one weight per sample.
        :param zero_division: the recall when there is no positive sample.
        :returns: three arrays, by name or by unpacking.
        :raises UndefinedMetricError: if no sample is positive and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label, logits)
        return PrecisionRecallCurve._of(counts, drop_intermediate, undefined)

    @staticmethod
    def _of(counts: ScoreCounts, drop_intermediate: bool, undefined: ZeroDivision) -> PrecisionRecallCurve:
        hits, alarms, thresholds = counts.positives.cumsum(), counts.negatives.cumsum(), counts.thresholds
        if flag(drop_intermediate, "drop_intermediate"):
            hits, alarms, thresholds = ends_and(recall_moves(counts.positives), hits, alarms, thresholds)
        recall = running_rate(led_by(0, hits), undefined, "Recall", "positive", 1.0)
        recall[0] = 0
        precision = led_by(1, divide(hits, hits + alarms))
        return PrecisionRecallCurve(precision[::-1], recall[::-1], thresholds[::-1].copy())

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve in the steps whose area is the average precision.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.recall,
            self.precision,
            label=label,
            x_label="Recall",
            y_label="Precision",
            style="steps",
            reference=("Chance", [0, 1], [self.precision[0]] * 2),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the points as plain JSON data.

        :returns: under ``"rows"``, a dictionary per point with the keys
            ``"precision"``, ``"recall"``, ``"threshold"``. The closing point's threshold
            is ``None``.
        """
        return {
            "rows": records(
                ("precision", "recall", "threshold"),
                self.precision.tolist(),
                self.recall.tolist(),
                [*self.thresholds.tolist(), None],
            )
        }

    def __repr__(self) -> str:
        area = (self.recall[:-1] - self.recall[1:]).dot(self.precision[:-1]) * self.precision[:-1].any()
        return f"PrecisionRecallCurve({point_count(self.recall)}, average_precision={area:.4g})"
