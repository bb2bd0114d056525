"""The jackknife: how far the estimate moves when one block at a time is left out."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.arrays import Floats
from lodestar.declarations.metric import UNBOUNDED, Sampling
from lodestar.uncertainty.blocks import UnitBlocks
from lodestar.uncertainty.bounds import Bounds, Settings
from lodestar.uncertainty.distributions import critical_value, p_value
from lodestar.uncertainty.ends import on_logit_scale, with_room
from lodestar.uncertainty.study import Study, contrast

_UNDEFINED = (
    "The score is undefined without one of the samples or clusters. Collect more of the rarest class."
)
_SPARSE = (
    "The table is so sparse that chance inflates this score by more than its standard error. Use "
    "AdjustedMutualInformation or AdjustedRand, or collect more samples."
)


def left_out(blocks: UnitBlocks) -> Floats:
    """Return each model's score without each block."""
    return blocks.collect(
        blocks.count, lambda some: blocks.scores(1 * (some[:, None] != np.arange(blocks.count)))
    )


def jackknife(study: Study, settings: Settings, *, logit: bool = False, corrected: bool = False) -> Bounds:
    """Return Student's interval or, with ``logit``, one that allows for limits and for few large units."""
    blocks = UnitBlocks.of(study, settings)
    scores, estimate = left_out(blocks), study.estimate
    if not np.isfinite(scores).all():
        return Bounds(reason=_UNDEFINED)
    values, count = contrast(scores), scores.shape[1]
    bias, error = _bias_and_error(values, estimate, study.noise)
    is_information = study.sampling is Sampling.INFORMATION
    if is_information and (corrected or len(scores) > 1):
        own = [_bias_and_error(*model, study.noise) for model in zip(scores, study.scores, strict=True)]
        if any(bias > error for bias, error in own):
            return Bounds(reason=_SPARSE)
    # This is k if k blocks carry the variance alike, and a third of all blocks if they are normal.
    carriers = (1 - 1 / count) ** -2 / (((values - values.mean()) / error) ** 4).sum() if error else 0
    if not logit:
        reach = error * critical_value(settings.level, count - 1)
        chance = p_value(estimate * (abs(estimate) > study.noise), error, count - 1)
        # Swapping many rows one resample at a time would take a hundred times as long as all this.
        is_quick = blocks.summaries is not None or study.units == count or not error
        few = is_quick and carriers < min(10, count / 6)
        return Bounds(estimate - reach, estimate + reach, chance, rests_on_few=few)
    # Satterthwaite's degrees of freedom: those of a chi-square that varies as much as this variance does.
    freedom = min(count - 1, round(2 * carriers / max(1 - carriers / count, 1e-9)) or 1)
    reach = error * critical_value(settings.level, freedom)
    biases = [bias, study.metric.bias(study.summaries[0]) if study.declared else 0] if corrected else [0]
    limits = UNBOUNDED if is_information else study.limits  # information can be zero, which no logit reaches
    ends = (
        on_logit_scale(estimate - x, step, limits)
        for x, step in [(max(biases), -reach), (min(biases), reach)]
    )
    return with_room(Bounds(*ends), study, settings)


def _bias_and_error(values: Floats, estimate: float, noise: float) -> tuple[Any, float]:
    deviations, count = values - values.mean(), len(values)
    if np.abs(deviations).max() <= noise:
        return 0.0, 0.0
    return (count - 1) * (values.mean() - estimate), math.hypot(*deviations) * math.sqrt(1 - 1 / count)
