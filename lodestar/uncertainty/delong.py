"""DeLong's variance of the area under the ROC curve, and of the difference of two such areas.

The area is the mean, over either class, of each sample's placement: the share of the other class that it is
rightly ordered against, with ties as halves. Its variance is the sum of those two means' variances.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lodestar.arrays import Array, Floats, run_starts
from lodestar.inputs.scores import GREATER, Scored
from lodestar.inputs.weights import weights_at
from lodestar.scores.areas import RocAuc
from lodestar.scores.averaging import is_binary
from lodestar.scores.counting import read
from lodestar.tallies.score_counts import ScoreCounts, count_scores, run_sums
from lodestar.tallies.score_order import descending, exact_scores
from lodestar.uncertainty.bounds import Bounds, Settings, normal_p_value
from lodestar.uncertainty.proportions import wilson_bounds
from lodestar.uncertainty.sample import Sample, contrast


class _Class(NamedTuple):
    """The placements of the positives, or of the negatives, and the weight that has each."""

    placements: Floats
    weights: Array
    squares: Array
    """The sum of the squared weights that have each."""

    @property
    def size(self) -> float:
        """The number of samples, or of equally weighted ones that would tell as much."""
        squares = float(self.squares.sum())
        return float(self.weights.sum()) ** 2 / squares if squares else 0.0

    def variance(self, mean: float) -> float:
        """Return the variance of the mean placement; one sample counts as varying all that it can."""
        size = self.size
        if size <= 1:
            return 0.25
        deviations = self.placements - mean
        return float(deviations**2 @ self.squares) / float(self.weights.sum()) ** 2 * size / (size - 1)


def delong(sample: Sample, settings: Settings) -> Bounds | None:
    """Bound the whole area of two classes, or the difference of two."""
    classes = _classes(sample)
    if classes is None:
        return None
    fewest, estimate, z = min(side.size for side in classes), sample.estimate, settings.z
    paired = len(sample.models) > 1
    if not fewest or math.isnan(estimate):
        return Bounds(-1.0 if paired else 0.0, 1.0, 1.0)
    error = math.sqrt(sum(side.variance(estimate) for side in classes))
    if paired:
        # If no sample shows any spread, allow for one of the smaller class going each way.
        error = error if error > 1e-14 else math.sqrt(2) / fewest
        p_value = normal_p_value(estimate, error)
        return Bounds(max(estimate - z * error, -1.0), min(estimate + z * error, 1.0), p_value)
    # An area varies at most as a proportion of the smaller class does.
    if error <= 1e-14 or not 0 < estimate < 1:
        return Bounds(*wilson_bounds(min(max(estimate, 0.0), 1.0), fewest, z))
    # On the logit scale the estimate is nearer to normal, and the ends stay within 0 and 1.
    middle, reach = math.log(estimate / (1 - estimate)), z * error / (estimate * (1 - estimate))
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in (middle - reach, middle + reach))
    # No sample rules out more than a perfect one would.
    perfect = wilson_bounds(1, fewest, z)[0]
    return Bounds(min(low, perfect), max(high, 1 - perfect))


def _classes(sample: Sample) -> list[_Class] | None:
    """Return the positives and the negatives, if the sample is one for DeLong's method."""
    options = sample.options
    if sample.metric is not RocAuc.score or options.get("max_fpr") not in (None, 1):
        return None
    labels, pos_label = options.get("labels"), options.get("pos_label")
    found = [read(sample.truth, model, sample.weights, labels, pos_label) for model in sample.models]
    if isinstance(found[0], ScoreCounts):
        return None if found[0].weighted else _of_table(found[0])
    positive = GREATER if pos_label is None else pos_label
    models = [data.against_rest(positive) for data in found if isinstance(data, Scored) and is_binary(data)]
    if len(models) < len(found) or (sample.weights is not None and sample.weights.min() < 0):
        return None
    if len(models) == 1 and sample.weights is None:
        classes = _of_table(count_scores(models[0]))
    else:
        classes = _of_rows(models)
    # Two columns and no positive class give the mean of two areas, which is this one only if they mirror.
    placements, weights, _ = classes[0]
    defined = all(side.size for side in classes)
    return None if defined and abs(placements @ weights / weights.sum() - sample.estimate) > 1e-9 else classes


def _placements(positives: Array, negatives: Array) -> tuple[Floats, Floats]:
    """Return the placement of a positive, and of a negative, at each distinct score from the highest."""
    positives_above, negatives_above = (
        (weights.cumsum() - weights / 2) / (weights.sum() or 1) for weights in (positives, negatives)
    )
    return 1 - negatives_above, positives_above


def _of_table(counts: ScoreCounts) -> list[_Class]:
    sides = counts.positives.astype(np.float64), counts.negatives.astype(np.float64)
    return [_Class(placed, side, side) for placed, side in zip(_placements(*sides), sides, strict=True)]


def _of_rows(models: list[Scored]) -> list[_Class]:
    """Place each row, so that two models' placements can be subtracted and weights squared."""
    is_positive, given = models[0].truth, weights_at(models[0].weights)
    weights = np.ones(len(is_positive)) if given is None else given / given.max()
    sides, placed = (weights * is_positive, weights * ~is_positive), []
    for model in models:
        order, scores = descending(exact_scores(np.ascontiguousarray(model.score.values)))
        starts, ordered_positive, ordered = run_starts(scores), is_positive.take(order), weights.take(order)
        by_score = _placements(
            *(run_sums(ordered * side, starts) for side in (ordered_positive, ~ordered_positive))
        )
        lengths, placements = np.diff(starts, append=len(scores)), np.empty(len(scores))
        placements[order] = np.where(ordered_positive, *(side.repeat(lengths) for side in by_score))
        placed.append(placements)
    return [_Class(contrast(placed), side, side**2) for side in sides]
