"""A quick run of the simulation. Its limits are those of the full one, plus two standard errors."""

import math

import numpy as np
import pytest

from lodestar import F1, AdjustedRand, Interval
from tests.uncertainty.simulation import SCENARIOS


def slack(trials):
    return 2 * math.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.title)
def test_intervals_cover_the_truth_and_equal_models_are_rarely_told_apart(scenario):
    trials = scenario.count // 10
    assert abs(scenario.coverage(400, trials, resamples=199) - 0.95) <= 0.02 + slack(trials)
    assert scenario.false_alarms(400, trials, resamples=199) <= 0.05 + slack(trials)


@pytest.mark.parametrize(
    ("metric", "options", "kept", "truth"),
    [(F1.score, {"average": "macro"}, 0.6, 0.6 + 0.4 / 40), (AdjustedRand.score, {}, 0, 0)],
)
def test_the_bias_of_many_small_classes_does_not_carry_the_interval_away(metric, options, kept, truth):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(150):
        y_true, noise = rng.integers(0, 40, (2, 400))
        y_pred = np.where(rng.random(400) < kept, y_true, noise)
        result = Interval.compute(metric, y_true, y_pred, resamples=79, **options)
        covered += result.low <= truth <= result.high
    assert covered / 150 >= 0.93 - slack(150)
