"""Metrics of the order of each row's items."""

import numpy as np

from tests.benchmarks.cases import Case, Target
from tests.benchmarks.inputs import rankings

GRADED, MARKED = rankings(20, grades=4), rankings(20)


def sorted_mean(value, y_true, y_score, sample_weight):
    """The mean `value` of each row's relevant items, best first; it checks nothing and ignores ties."""
    hits = np.take_along_axis(np.asarray(y_true), np.argsort(-np.asarray(y_score)), axis=1) > 0
    return np.average(value(hits), weights=sample_weight)


DEFINITIONS = [sorted_mean]


def case(metric, function, data, rows, options=""):
    arguments = f"(y_true, y_score, {options}sample_weight=w)"
    return Case(f"{metric}.score{arguments}", function + arguments, data, rows)


def beside_numpy(metric, value, options=""):
    call = f"{metric}.score(y_true, y_score, {options}sample_weight=w)"
    reference = f"sorted_mean(lambda hits: {value}, y_true, y_score, w)"
    return Case(call, reference, rankings(200), 10_000, against="NumPy")


NDCG = case("Ndcg", "ndcg_score", GRADED, 10_000)

CASES = [
    NDCG,
    case("Ndcg", "ndcg_score", GRADED, 100_000, "k=10, ignore_ties=True, "),
    case("Dcg", "dcg_score", rankings(200, grades=4), 10_000, "k=10, "),
    case("CoverageError", "coverage_error", MARKED, 100_000),
    case("LabelRankingAveragePrecision", "label_ranking_average_precision_score", MARKED, 2000),
    case("LabelRankingLoss", "label_ranking_loss", MARKED, 10_000),
    beside_numpy("ReciprocalRank", "hits.any(axis=1) / (hits.argmax(axis=1) + 1)"),
    beside_numpy("PrecisionAtK", "hits[:, :10].mean(axis=1)", "k=10, "),
    beside_numpy("RecallAtK", "hits[:, :10].sum(axis=1) / hits.sum(axis=1).clip(1)", "k=10, "),
]

TARGETS = [Target("NDCG, 20 items", NDCG, 10_000, 50)]
