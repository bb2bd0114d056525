"""Metrics of predicted labels."""

from operator import attrgetter, methodcaller

from hypothesis import strategies as st

import lodestar as ls
from tests.containers import INDICATORS, LABELS
from tests.properties.entries import Data, Entry, columns

bit, label = st.integers(0, 1), st.integers(0, 4)
row = st.lists(bit, min_size=3, max_size=3)
BINARY = Data("two classes", columns(bit, bit), (LABELS, LABELS))
CLASSES = Data("five classes", columns(label, label), (LABELS, LABELS))
MATRIX = Data("a label matrix", columns(row, row), (INDICATORS, INDICATORS))

CONFUSION, MULTILABEL = ls.ConfusionMatrix.compute, ls.MultilabelConfusionMatrix.compute
SUBSET = {"labels": [3, 0, 1]}
COUNTS = {"view": methodcaller("to_array"), "ordered": True, "without": ("scaling",)}


def report_rates(report):
    return [(row.precision, row.recall, row.f1) for row in report.rows + report.averages]


def rate_entries(metric, **options):
    return [
        Entry(metric.score, BINARY, {"pos_label": 1} | options, tally=CONFUSION),
        Entry(metric.score, CLASSES, {"average": "macro"} | options, tally=CONFUSION),
        Entry(metric.score, CLASSES, {"average": "weighted", **SUBSET} | options, tally=CONFUSION),
        Entry(metric.score, MATRIX, {"average": "micro"} | options, tally=MULTILABEL),
        Entry(metric.score, MATRIX, {"average": "samples"} | options),
        Entry(metric.per_class, CLASSES, {"zero_division": "nan"} | options, tally=CONFUSION, ordered=True),
    ]


ENTRIES = [
    Entry(CONFUSION, CLASSES, **COUNTS),
    Entry(MULTILABEL, CLASSES, SUBSET, **COUNTS),
    Entry(MULTILABEL, MATRIX, **COUNTS),
    Entry(ls.HammingLoss.score, CLASSES, tally=CONFUSION),
    Entry(ls.HammingLoss.score, MATRIX, tally=MULTILABEL),
    Entry(ls.HammingLoss.per_label, MATRIX, tally=MULTILABEL),
    Entry(ls.Accuracy.score, CLASSES, tally=CONFUSION),
    Entry(ls.Accuracy.score, MATRIX),
    Entry(ls.ZeroOneLoss.score, CLASSES, {"normalize": False}, tally=CONFUSION, without=("scaling",)),
    Entry(ls.ZeroOneLoss.score, MATRIX),
    *rate_entries(ls.Precision),
    *rate_entries(ls.Recall),
    *rate_entries(ls.F1),
    *rate_entries(ls.FBeta, beta=2),
    *rate_entries(ls.JaccardScore),
    *rate_entries(ls.Specificity),
    *rate_entries(ls.NegativePredictiveValue),
    Entry(ls.BalancedAccuracy.score, CLASSES, tally=CONFUSION),
    Entry(ls.MatthewsCorrelation.score, CLASSES, tally=CONFUSION),
    Entry(ls.CohenKappa.score, CLASSES, tally=CONFUSION),
    Entry(ls.CohenKappa.score, CLASSES, {"weighting": "linear", "labels": [4, 2, 0, 1, 3]}, tally=CONFUSION),
    Entry(
        ls.LikelihoodRatios.compute, BINARY, {"pos_label": 1}, attrgetter("positive", "negative"), CONFUSION
    ),
    Entry(ls.ClassificationReport.compute, CLASSES, view=report_rates, tally=CONFUSION, ordered=True),
    Entry(ls.ClassificationReport.compute, MATRIX, view=report_rates),
]
