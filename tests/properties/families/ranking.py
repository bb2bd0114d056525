"""Metrics of the order of each row's items."""

from hypothesis import strategies as st

import lodestar as ls
from tests.containers import INDICATORS, NUMBERS
from tests.properties.entries import Data, Entry, columns


def row(most):
    return st.lists(st.integers(0, most), min_size=4, max_size=4)


MARKED = Data("scored labels", columns(row(1), row(5)), (INDICATORS, NUMBERS))
GRADED = Data("graded items", columns(row(3), row(5)), (NUMBERS, NUMBERS))

ENTRIES = [
    Entry(ls.Dcg.score, GRADED),
    Entry(ls.Ndcg.score, GRADED, {"k": 2}),
    Entry(ls.Ndcg.score, MARKED, {"ignore_ties": True}),
    Entry(ls.ReciprocalRank.score, GRADED),
    Entry(ls.PrecisionAtK.score, MARKED, {"k": 2}),
    Entry(ls.RecallAtK.score, MARKED, {"k": 2}),
    Entry(ls.CoverageError.score, MARKED),
    Entry(ls.LabelRankingAveragePrecision.score, MARKED),
    Entry(ls.LabelRankingLoss.score, MARKED),
]
