"""What acting on predicted probabilities gains, once the false alarms are paid for."""

from __future__ import annotations

from typing import Any

from lodestar.arrays import Data, Label
from lodestar.declarations.metric import UP_TO_ONE
from lodestar.errors import InputError
from lodestar.inputs.labels import positive_label
from lodestar.inputs.refusals import ONE_LABEL, PROBABILITIES
from lodestar.inputs.scored import Scored, check_probabilities
from lodestar.options import real_number
from lodestar.scores.sample_mean import SampleMean
from lodestar.tallies.score_table import ScoreTable


class NetBenefit(SampleMean):
    """True positives less the price of the false ones, per sample.

    :param pos_label: the class that is acted on.
    :param threshold: the probability from which acting is worth while, from 0 to below 1.
    """

    prediction_name = "y_proba"
    higher_is_better = True
    bounds = UP_TO_ONE
    returns = "at most the share of positives, and 0 for never acting; higher is better"
    refusals = ("``threshold`` is not at least 0 and below 1.", PROBABILITIES, ONE_LABEL)

    def __init__(self, *, threshold: float, **options: Any) -> None:
        super().__init__(**options)
        self.threshold = real_number(threshold, "threshold", 0, 1)
        if self.threshold == 1:
            raise InputError(
                "threshold must be below 1, or a false positive has no finite price.", "threshold"
            )
        self.price = self.threshold / (1 - self.threshold)

    def check(self, samples: Scored) -> Scored:
        samples.check_one_label_each()
        return check_probabilities(samples)

    def per_sample(self, samples: Scored, rows: slice) -> Any:
        truth, flagged = samples.truth[rows], samples.probabilities(rows) >= self.threshold
        if flagged.ndim == 2:
            place = samples.classes.tolist().index(positive_label(samples.classes, self.pos_label))
            truth, flagged = truth == place, flagged[:, place]
        return (flagged & truth) - self.price * (flagged & ~truth)

    def limits(self) -> tuple[float, float]:
        return -self.price, 1.0

    @classmethod
    def score(
        cls,
        y_true: Data | ScoreTable,
        y_proba: Data | None = None,
        *,
        threshold: float,
        labels: Data | None = None,
        pos_label: Label | None = None,
        logits: bool = False,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the net benefit of acting from the threshold up{equivalent}."""
        metric = cls(threshold=threshold, labels=labels, pos_label=pos_label, logits=logits)
        return metric._score(y_true, y_proba, sample_weight)
