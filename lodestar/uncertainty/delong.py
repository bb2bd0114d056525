"""DeLong's variance of the area under the ROC curve, and of the difference of two such areas.

The area is the mean, over either class, of each sample's placement: the share of the other class that it is
rightly ordered against, with ties as halves. Its variance is that of the sum of those two means.
"""

from __future__ import annotations

import math

import numpy as np

from lodestar.declarations.metric import Sampling
from lodestar.scores.placements import placements
from lodestar.uncertainty.bounds import Bounds, Settings
from lodestar.uncertainty.distributions import critical_value, p_value
from lodestar.uncertainty.ends import on_logit_scale, with_room
from lodestar.uncertainty.study import Study, contrast


def delong(study: Study, settings: Settings, *, logit: bool = False) -> Bounds | None:
    """Bound the whole area of two classes, or the difference of two."""
    if study.sampling is not Sampling.RANK_SUM or study.has_negative_weights:
        return None
    models = [study.metric.one_class(samples) for samples in study.samples]
    is_positive, weights, estimate = models[0].truth, study.row_weights, study.estimate
    sides, placed = (weights * is_positive, weights * ~is_positive), []
    for model in models:
        among_positives, among_negatives = placements(model.score.values, *sides)
        placed.append(np.where(is_positive, among_negatives, 1 - among_positives))
    sizes = [study.effective_size(marks) for marks in (is_positive, ~is_positive)]
    if min(sizes) < 1 + 1e-9:
        return Bounds(reason="A class has a single sample or cluster, which shows no variance. Collect more.")
    scales = [math.sqrt(size / (size - 1)) / side.sum() for size, side in zip(sizes, sides, strict=True)]
    error = math.sqrt(study.squares((contrast(placed) - estimate) * np.where(is_positive, *scales)))
    error *= error > study.noise
    freedom = (
        math.inf if study.clusters is None else max(round(study.effective_size(np.ones(len(weights)))) - 1, 1)
    )
    steps = np.array([-error, error]) * critical_value(settings.level, freedom)
    if logit:
        return with_room(Bounds(*on_logit_scale(estimate, steps, study.limits)), study, settings)
    low, high = estimate + steps
    return Bounds(low, high, p_value(estimate, error, freedom), rests_on_few=not error)
