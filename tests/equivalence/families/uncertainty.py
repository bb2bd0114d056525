"""Intervals and comparisons, against SciPy and against DeLong's definition."""

from dataclasses import replace

import numpy as np

from tests.equivalence.cases import binary_labels, binary_scores, multiclass_labels, seeded, vary, weighted
from tests.equivalence.rows import Row
from tests.uncertainty.definitions import delong_interval, delong_test, delong_variance, discordant

TITLE = "Uncertainty"
ORDER = 90
DEFINITIONS = [discordant, delong_variance, delong_interval, delong_test]


def with_rival(cases, name):
    """Each case as `a`, beside a model `b` that swaps a third of its predictions for those of other rows."""
    result = []
    for case in cases:
        rng, a = seeded(case.name + " rival"), case.data[name]
        b = np.where(rng.random(len(a)) < 1 / 3, rng.permutation(a), a)
        result.append(replace(case, data={"y_true": case.data["y_true"], "a": a, "b": b}))
    return result


LABELS = binary_labels() + multiclass_labels()
SCORES = [case for case in binary_scores() if case.name != "constant score"]

ROWS = [
    Row(
        "tuple(scipy.stats.binomtest(sum(y_true == y_pred), len(y_true))"
        '.proportion_ci(options["level"], "wilson"))',
        "Interval.compute(Accuracy.score, y_true, y_pred, **options)[1:3]",
        vary(LABELS, level=[0.8, 0.95, 0.999]),
        note="Wilson's interval. `[1:3]` is `low` and `high`.",
    ),
    Row(
        "scipy.stats.binomtest((counts := discordant(y_true, a, b))[0], sum(counts)).pvalue",
        "Comparison.compute(Accuracy.score, y_true, a, b).p_value",
        with_rival(LABELS, "y_pred"),
        note="McNemar's exact test.",
    ),
    Row(
        "scipy.stats.chisquare(discordant(y_true, a, b)).pvalue",
        'Comparison.compute(Accuracy.score, y_true, a, b, method="mcnemar-chi2").p_value',
        with_rival(LABELS, "y_pred"),
        note="Without a continuity correction.",
    ),
    Row("delong_interval(y_true, y_score)", "Interval.compute(RocAuc.score, y_true, y_score)[1:3]", SCORES),
    Row(
        "delong_test(y_true, a, b, **options)",
        "Comparison.compute(RocAuc.score, y_true, a, b, **options).p_value",
        weighted(with_rival(SCORES, "y_score")),
    ),
]
