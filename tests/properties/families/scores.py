"""Metrics of scores and probabilities."""

from operator import attrgetter

from hypothesis import strategies as st

import lodestar as ls
from tests.containers import INDICATORS, LABELS, NUMBERS
from tests.properties.entries import Data, Entry, columns

bit, label = st.integers(0, 1), st.integers(0, 2)
score, chance = st.integers(-6, 6).map(lambda n: n / 4), st.integers(0, 4).map(lambda n: n / 4)
chances = st.lists(label, min_size=4, max_size=4).map(lambda votes: [votes.count(c) / 4 for c in range(3)])


def three(element):
    return st.lists(element, min_size=3, max_size=3)


def with_both_classes(drawn):
    return [0, 1, *drawn[0][2:]], drawn[1]


SCORES = Data("one score", columns(bit, score), (LABELS, NUMBERS))
BOTH = Data("both classes", columns(bit, score, min_size=2).map(with_both_classes), (LABELS, NUMBERS))
CHANCE = Data("one probability", columns(bit, chance), (LABELS, NUMBERS))
COLUMNS = Data("three scores", columns(label, three(score)), (LABELS, NUMBERS))
CHANCES = Data("three probabilities", columns(label, chances), (LABELS, NUMBERS))
MATRIX = Data("a scored label matrix", columns(three(bit), three(score)), (INDICATORS, NUMBERS))

TABLE = ls.ScoreTable.compute
POSITIVE, SHUFFLED = {"pos_label": 1}, {"labels": [2, 0, 1]}
ROWS = attrgetter("thresholds", "positives", "negatives")
BINS = attrgetter("prob_true", "prob_pred")


def area_entries(metric):
    return [
        Entry(metric.score, SCORES, POSITIVE, tally=TABLE),
        Entry(metric.score, COLUMNS, {"average": "weighted", **SHUFFLED}),
        Entry(metric.score, MATRIX, {"average": "micro"}),
        Entry(metric.score, MATRIX, {"average": "samples", "zero_division": 0}),
        Entry(metric.per_class, COLUMNS, SHUFFLED),
        Entry(metric.per_class, MATRIX),
    ]


ENTRIES = [
    Entry(TABLE, SCORES, POSITIVE, ROWS, without=("scaling",)),
    *area_entries(ls.RocAuc),
    *area_entries(ls.AveragePrecision),
    Entry(ls.RocAuc.score, SCORES, {"max_fpr": 0.3, **POSITIVE}, tally=TABLE),
    Entry(ls.RocAuc.score, COLUMNS, {"strategy": "ovo", **SHUFFLED}),
    Entry(ls.RocCurve.compute, SCORES, {"drop_intermediate": False, **POSITIVE}, tuple, TABLE),
    Entry(ls.PrecisionRecallCurve.compute, SCORES, {"drop_intermediate": True, **POSITIVE}, tuple, TABLE),
    Entry(ls.DetCurve.compute, BOTH, POSITIVE, tuple, TABLE),
    Entry(ls.CalibrationCurve.compute, CHANCE, POSITIVE, BINS, TABLE),
    # Quantiles interpolate between samples, and only whole weights count samples.
    Entry(
        ls.CalibrationCurve.compute,
        CHANCE,
        {"strategy": "quantile", **POSITIVE},
        BINS,
        TABLE,
        without=("scaling",),
    ),
    *[
        Entry(metric.score, *form)
        for metric in (ls.LogLoss, ls.BrierScore, ls.D2LogLoss, ls.D2Brier, ls.CalibrationError)
        for form in [(CHANCE, POSITIVE, float, TABLE), (CHANCES, SHUFFLED)]
    ],
    Entry(ls.HingeLoss.score, SCORES, POSITIVE, tally=TABLE),
    Entry(ls.HingeLoss.score, COLUMNS, SHUFFLED),
    Entry(ls.TopKAccuracy.score, CHANCE, {"k": 1, **POSITIVE}, tally=TABLE),
    Entry(ls.TopKAccuracy.score, COLUMNS, SHUFFLED),
]
