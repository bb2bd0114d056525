"""How often intervals cover a known truth, and how often two equal models are told apart.

`python -m tests.uncertainty.simulation` prints the table of docs/reference/uncertainty/index.md.
"""

import argparse
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy.stats
import sklearn.metrics

import lodestar
from lodestar import Comparison, Interval, UndefinedMetricWarning

SIZES = (400, 50)
SHARES = np.array([0.65, 0.30, 0.05])
# Row i holds the chances of each prediction for a sample of class i.
CONFUSIONS = np.array([[0.90, 0.08, 0.02], [0.13, 0.85, 0.02], [0.20, 0.10, 0.70]])
SEPARATION = 1.5


def twins(rng, draw):
    """Two draws from one distribution that coincide on half the samples, as similar models do."""
    first, second = draw(), draw()
    return first, np.where(rng.random(len(first)) < 0.5, first, second)


def labels(rng, size):
    y_true = rng.choice(3, size, p=SHARES)
    steps = CONFUSIONS.cumsum(axis=1)[y_true, :2]
    return y_true, *twins(rng, lambda: (rng.random((size, 1)) > steps).sum(axis=1))


def scores(rng, size):
    y_true = rng.random(size) < 0.3
    return y_true, *twins(rng, lambda: rng.normal(SEPARATION * y_true))


def values(rng, size):
    y_true = rng.normal(0, 3, size)
    return y_true, *twins(rng, lambda: rng.laplace(y_true))


def in_population(function, **options):
    """A label metric on the whole population: every cell, weighted by its chance."""
    y_true, y_pred = np.indices((3, 3)).reshape(2, -1)
    return function(y_true, y_pred, sample_weight=(SHARES[:, None] * CONFUSIONS).ravel(), **options)


@dataclass(frozen=True)
class Scenario:
    """`weighted` gives rows random weights that say nothing about them, which leaves the truth as it is."""

    title: str
    metric: str
    draw: Callable
    truth: float
    options: dict = field(default_factory=dict)
    weighted: bool = False
    count: int = 10_000

    def trials(self, size, count):
        rng = np.random.default_rng(size)
        for _ in range(count):
            data = self.draw(rng, size)
            weights = rng.lognormal(0, 0.5, size) if self.weighted else None
            yield data, {**self.options, "sample_weight": weights, "seed": int(rng.integers(2**32))}

    def coverage(self, size, count, **settings):
        score = getattr(lodestar, self.metric).score
        found = [Interval.compute(score, *d[:2], **o, **settings) for d, o in self.trials(size, count)]
        return np.mean([interval.low <= self.truth <= interval.high for interval in found])

    def false_alarms(self, size, count, **settings):
        score = getattr(lodestar, self.metric).score
        found = [Comparison.compute(score, *d, **o, **settings) for d, o in self.trials(size, count)]
        return np.mean([comparison.p_value <= 0.05 for comparison in found])


MACRO = {"average": "macro"}
MACRO_F1 = in_population(sklearn.metrics.f1_score, **MACRO)
AUC = scipy.stats.norm.cdf(SEPARATION / math.sqrt(2))
SCENARIOS = [
    Scenario("Accuracy", "Accuracy", labels, in_population(sklearn.metrics.accuracy_score)),
    Scenario("Macro F1", "F1", labels, MACRO_F1, MACRO),
    Scenario("Macro F1, weighted rows", "F1", labels, MACRO_F1, MACRO, weighted=True),
    Scenario("MCC", "MatthewsCorrelation", labels, in_population(sklearn.metrics.matthews_corrcoef)),
    Scenario("ROC AUC", "RocAuc", scores, AUC),
    Scenario("ROC AUC, weighted rows", "RocAuc", scores, AUC, weighted=True),
    Scenario("MAE", "MeanAbsoluteError", values, 1.0, count=2000),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the rows whose title holds this text")
    arguments = parser.parse_args()
    # A small sample may lack a class altogether. It counts like any other.
    warnings.simplefilter("ignore", UndefinedMetricWarning)
    columns = [f"{what}, n = {size}" for what in ("Covered", "Rejected") for size in SIZES]
    print(f"| Metric | Truth | {' | '.join(columns)} |\n|---|{'--:|' * 5}")
    for scenario in SCENARIOS:
        if arguments.only in scenario.title:
            measures = (scenario.coverage, scenario.false_alarms)
            shares = [f"{measure(size, scenario.count):.1%}" for measure in measures for size in SIZES]
            print(f"| {scenario.title} | {scenario.truth:.3f} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
