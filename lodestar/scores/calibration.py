"""Whether predicted probabilities come true as often as they say."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lodestar.arrays import Data, Floats, Label
from lodestar.declarations.metric import Sampling
from lodestar.display.plots import draw_curve
from lodestar.display.tables import records
from lodestar.inputs.refusals import ONE_LABEL, PROBABILITIES, SCORE_TALLY, SCORES, refuses
from lodestar.options import BinStrategy, BinStrategyLike
from lodestar.scores.base import ScoreMetric
from lodestar.scores.bins import Binning, Bins
from lodestar.tallies.dispatch import summarize
from lodestar.tallies.score_table import ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_REFUSALS = (
    PROBABILITIES,
    "``n_bins`` is not an integer from 1 to 1,000,000.",
    '``edges`` do not rise, do not span the probabilities, or come with ``strategy="quantile"``.',
    ONE_LABEL,
)


class CalibrationCurve(NamedTuple):
    """How often the class occurred against how likely it was said to be, for each bin that has samples."""

    prob_true: Floats
    """The share of each bin's weight that is positive."""
    prob_pred: Floats
    """The mean probability in each bin."""
    weights: Floats
    """The weight in each bin: its number of samples, if no weights were given."""
    edges: Floats
    """The edges of all bins, the empty ones too. A bin includes its upper edge."""

    @staticmethod
    @refuses(*_REFUSALS, *SCORES, SCORE_TALLY)
    def compute(
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        n_bins: int = 5,
        strategy: BinStrategyLike = BinStrategy.UNIFORM,
        edges: Data | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
    ) -> CalibrationCurve:
        """Trace the reliability diagram, as scikit-learn's ``calibration_curve`` does.

        :param y_true: the true labels, or a score table in place of both.
        :param y_proba: the probability of the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class to check; for more than two columns, by default each row's likeliest.
        :param n_bins: how many bins to make.
        :param strategy: whether the bins have equal widths or equal shares of the weight.
        :param edges: the rising edges of your own bins, in place of ``n_bins`` and ``strategy``.
        :param logits: whether ``y_proba`` holds logits.
        :param sample_weight: one weight per sample.
        :returns: four arrays, by name; the first two are scikit-learn's.
        """
        binning = Binning(
            labels=labels, logits=logits, pos_label=pos_label, n_bins=n_bins, strategy=strategy, edges=edges
        )
        return CalibrationCurve._of(summarize(binning, y_true, y_proba, sample_weight))

    @staticmethod
    def _of(bins: Bins) -> CalibrationCurve:
        used = bins.weights.nonzero()[0]
        weights = bins.weights[used]
        return CalibrationCurve(
            bins.observed[used] / weights, bins.expected[used] / weights, weights, bins.edges
        )

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """Draw a point for each bin, and the diagonal of perfect calibration.

        :param ax: the axes to draw on, such as those of another model's curve; by default new ones.
        :param label: the curve's name in the legend.
        :returns: the matplotlib axes.
        :raises ImportError: if the ``plot`` extra is not installed.
        """
        return draw_curve(
            ax,
            self.prob_pred,
            self.prob_true,
            label=label,
            x_label="Mean predicted probability",
            y_label="Observed frequency",
            style="points",
            reference=("Perfectly calibrated", [0, 1], [0, 1]),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the points as plain JSON data.

        :returns: under ``"rows"``, a dictionary per point with the keys
            ``"prob_true"``, ``"prob_pred"``, ``"weight"``.
        """
        return {"rows": records(("prob_true", "prob_pred", "weight"), *(x.tolist() for x in self[:3]))}

    def __repr__(self) -> str:
        error = np.average(np.abs(self.prob_true - self.prob_pred), weights=self.weights)
        return f"CalibrationCurve({len(self.weights):,} of {len(self.edges) - 1:,} bins, error={error:.4g})"


class CalibrationError(ScoreMetric, Binning):
    """The mean gap between the predicted probability and the observed frequency."""

    higher_is_better = False
    refusals = _REFUSALS

    def value(self, summary: Bins) -> Any:
        return np.abs(summary.observed - summary.expected).sum(axis=-1) / abs(summary.weights.sum(axis=-1))

    def sampling(self, summary: Any) -> Sampling:
        return Sampling.CALIBRATION

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        n_bins: int = 10,
        strategy: BinStrategyLike = BinStrategy.UNIFORM,
        edges: Data | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the expected calibration error (ECE){equivalent}.

        :param pos_label: the class to check; for more than two columns, by default each row's likeliest.
        :param n_bins: how many bins to make.
        :param strategy: whether the bins have equal widths or equal shares of the weight.
        :param edges: the rising edges of your own bins, in place of ``n_bins`` and ``strategy``.
        """
        metric = cls(
            labels=labels, logits=logits, pos_label=pos_label, n_bins=n_bins, strategy=strategy, edges=edges
        )
        return metric._score(y_true, y_proba, sample_weight)
