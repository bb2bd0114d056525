"""The methods that rest on the binomial distribution: for a proportion, for two, and for a median."""

from __future__ import annotations

import math
from bisect import bisect_right
from typing import Any

import numpy as np

from lodestar.arrays import blocks
from lodestar.declarations.metric import Sampling
from lodestar.inputs.groups import Groups
from lodestar.uncertainty.bounds import Bounds, Settings
from lodestar.uncertainty.distributions import beta_share, boundary, critical_value, p_value, sign_test
from lodestar.uncertainty.study import Study


def _counts(study: Study) -> Any:
    """Return the successes and the trials, if the metric is a share of independent, unweighted samples."""
    if study.is_simple and study.sampling is Sampling.PROPORTION:
        return tuple(map(float, study.metric.ratio(study.summaries[0])))
    return None


def wilson(study: Study, settings: Settings) -> Bounds | None:
    """Return the proportions from which the observed one lies the critical number of standard errors away."""
    if (counts := _counts(study)) is None:
        return None
    (hits, trials), z = counts, critical_value(settings.level)
    # The roots of a quadratic, the lower from their product so that nothing cancels.
    reach = hits + z * z / 2 + z * math.sqrt(hits * (1 - hits / trials) + z * z / 4)
    return Bounds(hits * hits / trials / reach, 1.0 if hits == trials else reach / (trials + z * z))


def clopper_pearson(study: Study, settings: Settings) -> Bounds | None:
    """Return the proportions that neither one-sided binomial test rejects."""
    if (counts := _counts(study)) is None:
        return None
    hits, trials = counts

    def lowest(count: float) -> float:
        return count and boundary(lambda x: beta_share(x, count, trials - count + 1) < settings.tail, 0, 1)

    return Bounds(lowest(hits), 1 - lowest(trials - hits))


def order_statistics(study: Study, settings: Settings) -> Bounds | None:
    """Bound a median by two of the sorted values: each value lies below it as often as a coin shows heads."""
    if not (study.is_simple and study.sampling is Sampling.MEDIAN):
        return None
    values, size = study.summaries[0].error_sizes(), study.units
    if values.size > size:  # a mean of several outputs' medians is no median
        return None
    outside = bisect_right(range(size // 2), 1 - settings.level, key=lambda x: sign_test(x, size - x))
    ordered = np.concatenate([study.limits[:1], np.sort(values, axis=None), study.limits[1:]])
    return Bounds(ordered[outside], ordered[-1 - outside])


def mcnemar(study: Study, settings: Settings, *, exact: bool) -> Bounds | None:
    """Compare two shares of the same samples, by those on which only one model succeeds."""
    if (counts := _counts(study)) is None:
        return None
    gains = losses = 0
    rows = np.arange(study.units) if study.differing is None else np.flatnonzero(study.differing)
    for some in blocks(len(rows), 1 + 2**22 // math.prod(study.true.shape[1:])):
        part = study.take(rows[some])
        found = part.by_group(study.metric.ratio, Groups.of(np.arange(part.units)))
        if found is None or not np.array_equal(found[0][1], found[1][1]):
            return None
        lead = found[0][0] - found[1][0]
        gains, losses = gains + int(np.count_nonzero(lead > 0)), losses + int(np.count_nonzero(lead < 0))
    chance = sign_test(gains, losses) if exact else p_value(gains - losses, math.sqrt(gains + losses))
    trials, z = counts[1], critical_value(settings.level)
    return Bounds(_tango_low(gains, losses, trials, z), 0.0 - _tango_low(losses, gains, trials, z), chance)


def _tango_low(gains: int, losses: int, size: float, z: float) -> float:
    """Return the lowest difference of two paired proportions that the score test does not reject."""

    def is_rejected(difference: float) -> bool:
        # The likeliest share of losses, if the difference were this one, is the root of a quadratic.
        slope = gains + losses - (2 * size - gains + losses) * difference
        root = math.sqrt(max(slope**2 + 8 * size * losses * difference * (1 - difference), 0))
        variance = (slope + root) / 2 + size * difference * (1 - difference)
        return gains - losses - size * difference > z * math.sqrt(max(variance, 0))

    return boundary(is_rejected, -1, (gains - losses) / size)
