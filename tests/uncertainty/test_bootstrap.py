"""The bootstrap: of cells, of rows, and of users' functions."""

import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.metrics import f1_score

import lodestar as ls
from lodestar import F1, Accuracy, Comparison, Interval, MeanAbsoluteError, UndefinedMetricWarning
from tests.agreement import assert_agree
from tests.uncertainty.simulation import labels, scores, values

rng = np.random.default_rng(0)
LABELS, SCORES, VALUES = labels(rng, 400), scores(rng, 400), values(rng, 400)


def accuracy(y_true, y_pred, sample_weight=None):
    return np.average(y_true == y_pred, weights=sample_weight)


@pytest.mark.parametrize(("right", "size"), [(7, 7), (19, 20), (3, 10), (350, 400)])
def test_resampled_cells_give_the_mid_p_interval_of_a_proportion(right, size):
    y_true = np.arange(size) % 2
    y_pred = np.where(np.arange(size) < right, y_true, 1 - y_true)
    result = Interval.compute(Accuracy.score, y_true, y_pred, method="bootstrap", resamples=100_000)

    def mid_p(share):
        return scipy.stats.binom.sf(right, size, share) + scipy.stats.binom.pmf(right, size, share) / 2

    assert mid_p(result.low) == pytest.approx(0.025, abs=0.002)
    assert result.high == 1 if right == size else mid_p(result.high) == pytest.approx(0.975, abs=0.003)


def test_resampled_cells_give_the_mid_p_form_of_mcnemar():
    a, b = np.repeat([[1, 0, 1], [0, 1, 1]], [9, 2, 30], axis=1)
    result = Comparison.compute(Accuracy.score, np.ones(41), a, b, method="bootstrap", resamples=100_000)
    expected = 2 * scipy.stats.binom.cdf(2, 11, 0.5) - scipy.stats.binom.pmf(2, 11, 0.5)
    assert result.p_value == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("metric", [MeanAbsoluteError.score, lambda y, p: np.abs(y - p).mean()])
def test_the_interval_of_a_mean_is_close_to_students(metric):
    y_true, a, b = VALUES
    for result, errors in [
        (Interval.compute(metric, y_true, a), abs(y_true - a)),
        (Comparison.compute(metric, y_true, a, b), abs(y_true - a) - abs(y_true - b)),
    ]:
        low, high = scipy.stats.ttest_1samp(errors, 0).confidence_interval()
        assert result[1:3] == pytest.approx((low, high), abs=0.06 * (high - low))


@pytest.mark.parametrize("metric", [Accuracy.score, accuracy])
def test_weights_travel_with_their_rows(metric):
    y_true, y_pred, _ = LABELS
    weights, right = np.where(y_true == 1, 9.0, 1.0) * np.linspace(0.2, 2, 400), y_true == y_pred
    mean = np.average(right, weights=weights)
    error = np.linalg.norm(weights * (right - mean)) / weights.sum()
    result = Interval.compute(metric, y_true, y_pred, sample_weight=weights)
    assert result.high - result.low == pytest.approx(2 * 1.96 * error, rel=0.08)


@pytest.mark.parametrize("scale", [1e-200, 3, 1e200])
def test_the_size_of_the_weights_is_not_a_number_of_samples(scale):
    expected = Interval.compute(ls.MatthewsCorrelation.score, *LABELS[:2])
    result = Interval.compute(ls.MatthewsCorrelation.score, *LABELS[:2], sample_weight=np.full(400, scale))
    assert_agree(result[:3], expected[:3])


def test_a_sum_is_resampled_at_its_own_scale():
    share, count = (
        Interval.compute(
            Accuracy.score, *LABELS[:2], method="bootstrap", normalize=n, sample_weight=[2] * 400
        )
        for n in (True, False)
    )
    assert_agree(count[:3], [800 * value for value in share[:3]])


@pytest.mark.parametrize(
    ("metric", "data", "tally", "options"),
    [
        (F1, LABELS, ls.ConfusionMatrix, {"average": "macro"}),
        (ls.CohenKappa, LABELS, ls.ConfusionMatrix, {"weighting": "quadratic"}),
        (ls.AdjustedRand, LABELS, ls.ContingencyTable, {}),
    ],
)
def test_a_tally_gives_the_interval_of_its_data(metric, data, tally, options):
    expected = Interval.compute(metric.score, *data[:2], **options, resamples=199)
    assert Interval.compute(metric.score, tally.compute(*data[:2]), **options, resamples=199) == expected


def test_a_score_table_is_resampled_as_its_rows():
    y_true, y_score = SCORES[0], SCORES[1].round()
    expected = Interval.compute(ls.AveragePrecision.score, y_true, y_score)
    result = Interval.compute(ls.AveragePrecision.score, ls.ScoreTable.compute(y_true, y_score))
    assert result[:3] == pytest.approx(expected[:3], abs=0.015)


@pytest.mark.parametrize("metric", [F1.score, MeanAbsoluteError.score, ls.AdjustedRand.score, accuracy])
def test_both_models_see_the_same_resamples(metric):
    y_true, a = LABELS[0] == 0, LABELS[1] == 0
    b = np.where(np.arange(400) < 4, ~a, a)
    alone = Interval.compute(metric, y_true, a, resamples=399)
    result = Comparison.compute(metric, y_true, a, b, resamples=399)
    assert result.high - result.low < (alone.high - alone.low) / 2


@pytest.mark.parametrize(("metric", "draw"), [(ls.MatthewsCorrelation, labels), (MeanAbsoluteError, values)])
def test_the_interval_leaves_out_zero_just_below_the_level_of_the_p_value(metric, draw):
    for seed in range(10):
        data = draw(np.random.default_rng(seed), 200)
        p_value = Comparison.compute(metric.score, *data, resamples=199).p_value
        for level in {1 - p_value, 1.005 - p_value} - {0} if p_value > 0.015 else ():
            result = Comparison.compute(metric.score, *data, resamples=199, level=level)
            assert (result.low > 0 or result.high < 0) == (level == 1 - p_value)


def test_a_class_that_one_model_invents_is_no_part_of_the_others_average():
    y_true = np.arange(400) % 2
    result = Comparison.compute(F1.score, y_true, y_true, np.append(y_true[:-1], 2), average="macro")
    assert 0.3 < result.low < result.difference < result.high < 0.36


def test_a_class_of_one_sample_never_vanishes():
    y_true = np.append(np.arange(300) % 2, 2)
    columns = np.eye(3)[y_true] + np.random.default_rng(0).normal(0, 0.3, (301, 3))
    result = Interval.compute(ls.RocAuc.score, y_true, columns, resamples=199)
    assert (result.incomplete, result.low > 0.9) == (0, True)


def test_resamples_that_lack_a_class_are_counted_and_announced():
    y_true = np.append(np.arange(99) % 2, 2)
    with pytest.warns(UndefinedMetricWarning, match="of 500 resamples lacked a class"):
        result = Interval.compute(
            accuracy, y_true, np.roll(y_true, 30) % 2 * (np.arange(100) > 9), resamples=500
        )
    assert result.incomplete / 500 == pytest.approx(0.99**100, abs=0.07)
    assert f"{result.incomplete} incomplete resamples" in repr(result)


@pytest.mark.parametrize("fail", [lambda: np.nan, lambda: 1 / 0, lambda: int("x")])
def test_resamples_without_a_score_are_left_out_and_counted(fail):
    y_true = np.arange(100) / 7

    def mean(y_true, y_pred):
        return y_pred.mean() if 0 in y_true else fail()

    with pytest.warns(UndefinedMetricWarning, match="had no score"):
        result = Interval.compute(mean, y_true, y_true + 100, resamples=500)
    assert result.incomplete / 500 == pytest.approx(0.99**100, abs=0.07)
    assert 105 < result.low < result.high < 109


CLASSES = np.arange(24) % 3
MATRIX = np.eye(3, dtype=int)[CLASSES]


@pytest.mark.parametrize(
    ("metric", "y_true", "y_pred", "options"),
    [
        (F1.score, CLASSES, CLASSES, {"average": "macro"}),
        (F1.score, CLASSES, CLASSES, {"average": "macro", "labels": [2]}),
        (F1.score, [1] * 7, [1] * 7, {}),
        (F1.score, MATRIX, MATRIX, {"average": "macro"}),
        (ls.MatthewsCorrelation.score, CLASSES, CLASSES, {"sample_weight": 1 + CLASSES}),
        (ls.RocAuc.score, CLASSES, MATRIX, {}),
        (ls.AveragePrecision.score, CLASSES == 2, CLASSES, {}),
        (ls.TopKAccuracy.score, CLASSES, MATRIX, {"k": 1}),
        (MeanAbsoluteError.score, CLASSES / 2, CLASSES / 2, {}),
        (ls.MedianAbsoluteError.score, CLASSES / 2, CLASSES / 2, {}),
        (ls.R2.score, CLASSES / 2, CLASSES / 2, {}),
        (ls.NormalizedMutualInformation.score, CLASSES, CLASSES, {}),
        (ls.Ndcg.score, MATRIX, MATRIX, {}),
        (f1_score, CLASSES, CLASSES, {"average": "macro", "resamples": 99}),
    ],
)
def test_a_small_perfect_sample_has_a_finite_interval_of_some_width(metric, y_true, y_pred, options):
    options = {"resamples": 199} | options
    result = Interval.compute(metric, y_true, y_pred, **options)
    assert result.estimate in (pytest.approx(result.low), pytest.approx(result.high))
    assert 0.01 < result.high - result.low <= 1.5
    same = Comparison.compute(metric, y_true, y_pred, y_pred, **options)
    assert -1.5 < same.low < same.difference == 0 < same.high < 1.5
    assert same.p_value == 1


def test_a_users_perfect_accuracy_follows_the_rule_of_three():
    assert Interval.compute(accuracy, np.arange(100) % 2, np.arange(100) % 2)[1:3] == (0.97, 1)


def test_data_that_show_no_spread_at_all_bound_nothing():
    assert Interval.compute(MeanAbsoluteError.score, [1], [3], resamples=39)[:3] == (2, -np.inf, np.inf)


def test_the_largest_error_is_only_a_lower_bound():
    assert Interval.compute(ls.MaxError.score, [0, 0], [1, 3])[:5] == (3, 3, np.inf, 0.95, "unbounded")
    assert Comparison.compute(ls.MaxError.score, [0, 0], [1, 3], [1, 1])[:5] == (2, -np.inf, np.inf, 0.95, 1)


def test_precomputed_distances_are_resampled_on_both_axes():
    features, clusters = VALUES[0][:60, None], VALUES[1][:60] > 0
    expected = Interval.compute(ls.Silhouette.score, features, clusters, resamples=99)
    distances = abs(features - features.T)
    result = Interval.compute(ls.Silhouette.score, distances, clusters, metric="precomputed", resamples=99)
    assert result[:3] == pytest.approx(expected[:3])


def test_a_users_function_gets_arrays_and_sparse_matrices():
    def seen(y_true, y_pred):
        calls = []
        Interval.compute(lambda *data: calls.append(data) or len(calls), y_true, y_pred, resamples=39)
        assert {tuple(map(type, data)) for data in calls} == {tuple(map(type, calls[0]))}
        return calls[0]

    y_true, y_pred = seen(pd.Series(["a"] * 2, dtype="category"), [0.5, 2])
    assert (y_true.tolist(), y_pred.dtype) == (["a", "a"], float)
    assert seen([{"a", "b"}, set()], [{"a"}, {"b"}])[0].tolist() == [{"a", "b"}, set()]
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4]})
    assert seen(frame, frame[["y", "x"]])[1].tolist() == [[1, 3], [2, 4]]
    assert scipy.sparse.issparse(seen(scipy.sparse.coo_array(MATRIX), MATRIX)[0])
