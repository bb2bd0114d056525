"""Metrics of predicted numbers."""

from hypothesis import strategies as st

import lodestar as ls
from tests.containers import NUMBERS
from tests.properties.entries import Data, Entry, columns

number = st.integers(1, 40).map(lambda quarters: quarters / 4)
whole = st.integers(1, 120)
row = st.lists(number, min_size=3, max_size=3)
# One sample has no R², however much it weighs.
ONE = Data("one output", columns(number, number, min_size=2), (NUMBERS, NUMBERS))
WHOLE = Data("whole numbers", columns(whole, whole, min_size=2), (NUMBERS, NUMBERS))
THREE = Data("three outputs", columns(row, row, min_size=2), (NUMBERS, NUMBERS))
SUMS = ls.ErrorSums.compute


def entries(metric, data=ONE, tally=None, **options):
    return [
        Entry(metric.score, data, options, tally=tally),
        Entry(metric.per_output, THREE, options, tally=tally),
    ]


ENTRIES = [
    Entry(SUMS, THREE, view=ls.RootMeanSquaredError.per_output),
    *entries(ls.MeanSquaredError, WHOLE, SUMS),
    *entries(ls.RootMeanSquaredError, ONE, SUMS),
    *entries(ls.MeanAbsoluteError, ONE, SUMS),
    *entries(ls.MaxError, WHOLE, SUMS),
    *entries(ls.R2, WHOLE, SUMS),
    *entries(ls.ExplainedVariance, ONE, SUMS),
    Entry(ls.R2.score, THREE, {"multioutput": "variance_weighted"}, tally=SUMS),
    Entry(ls.MeanAbsoluteError.score, THREE, {"multioutput": (1, 0, 3)}, tally=SUMS),
    *entries(ls.MedianAbsoluteError, WHOLE),
    *entries(ls.MeanAbsolutePercentageError, WHOLE),
    *entries(ls.MeanSquaredLogError, WHOLE),
    *entries(ls.RootMeanSquaredLogError),
    *entries(ls.PinballLoss, alpha=0.9),
    *entries(ls.TweedieDeviance, power=1.5),
    *entries(ls.PoissonDeviance, WHOLE),
    *entries(ls.GammaDeviance),
    *entries(ls.D2Tweedie, power=1),
    *entries(ls.D2Pinball, WHOLE, alpha=0.3),
    *entries(ls.D2AbsoluteError),
]
