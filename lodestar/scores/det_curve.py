"""The detection error trade-off: misses against false alarms."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lodestar.arrays import Data, Floats, Label
from lodestar.display.plots import draw_curve
from lodestar.display.tables import records
from lodestar.errors import InputError
from lodestar.inputs.refusals import ONE_CLASS_SCORES, SCORE_TALLY, refuses
from lodestar.options import flag
from lodestar.scores.base import score_counts
from lodestar.scores.points import ends_and, led_by, point_count, recall_moves
from lodestar.summaries.score_counts import ScoreCounts, below
from lodestar.tallies.score_table import ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class DetCurve(NamedTuple):
    """Misses against false alarms, from the lowest threshold to the highest."""

    false_positive_rate: Floats
    """The share of the negatives at or above each threshold."""
    false_negative_rate: Floats
    """The share of the positives below each threshold."""
    thresholds: Floats
    """From the highest that misses nothing to the lowest that raises no false alarm."""

    @staticmethod
    @refuses("No sample is positive, or none is negative.", *ONE_CLASS_SCORES, SCORE_TALLY)
    def compute(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        drop_intermediate: bool = False,
        logits: bool = False,
        sample_weight: Data | None = None,
    ) -> DetCurve:
        """Trace the detection error trade-off, as scikit-learn's ``det_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the positive class; all others are negative.
        :param drop_intermediate: whether to leave out the points inside a stretch of equal misses.
        :param logits: whether the scores are logits. The thresholds are then their probabilities.
        :param sample_weight: one weight per sample.
        :returns: three arrays of equal length, by name or by unpacking.
        """
        counts = score_counts(y_true, y_score, sample_weight, labels, pos_label, logits)
        return DetCurve._of(counts, drop_intermediate)

    @staticmethod
    def _of(counts: ScoreCounts, drop_intermediate: bool) -> DetCurve:
        positives = led_by(0, counts.positives)
        alarms, misses = led_by(0, counts.negatives.cumsum()), below(positives)
        thresholds, total_negative, total_positive = (
            led_by(math.inf, counts.thresholds),
            alarms[-1],
            misses[0],
        )
        if not (total_negative and total_positive):
            lacking = "positive" if total_negative else "negative"
            raise InputError(f"y_true has no {lacking} sample, but a DET curve needs both classes.", "y_true")
        if flag(drop_intermediate, "drop_intermediate"):
            alarms, misses, thresholds = ends_and(recall_moves(positives), alarms, misses, thresholds)
        shown = slice((alarms != 0).argmax() - 1, (misses == 0).argmax() + 1)
        return DetCurve(
            alarms[shown][::-1] / total_negative,
            misses[shown][::-1] / total_positive,
            thresholds[shown][::-1],
        )

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw the curve on normal deviate scales, where rates of 0 and 1 lie off the axes.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.false_positive_rate,
            self.false_negative_rate,
            label=label,
            x_label="False positive rate",
            y_label="False negative rate",
            probit=True,
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the points as plain JSON data.

        :returns: under ``"rows"``, a dictionary per point with the keys
            ``"false_positive_rate"``, ``"false_negative_rate"``, ``"threshold"``. An infinite threshold
            is ``None``.
        """
        return {
            "rows": records(
                ("false_positive_rate", "false_negative_rate", "threshold"), *(x.tolist() for x in self)
            )
        }

    def __repr__(self) -> str:
        alarms, misses = self.false_positive_rate, self.false_negative_rate
        equal = np.interp(0, misses - alarms, misses)
        return f"DetCurve({point_count(self.thresholds)}, equal_error_rate={equal:.4g})"
