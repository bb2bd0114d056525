"""Which class a score speaks for, and what is refused."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array

import lodestar as ls
from lodestar.inputs.scores import GREATER
from tests.agreement import assert_agree

SURPRISE = -(math.log(0.9) + math.log(0.8)) / 2
ROWS = [[0.9, 0.1], [0.2, 0.8]]
THREE = [[0.5, 0.25, 0.25], [0.25, 0.5, 0.25], [0.25, 0.25, 0.5]]
ILL, RISK = ["ill", "ill", "well", "well"], [0.9, 0.8, 0.2, 0.1]
LOSSES = [ls.LogLoss.score, ls.BrierScore.score, ls.D2LogLoss.score, ls.D2Brier.score]
OF_PROBABILITIES = [*LOSSES, ls.CalibrationError.score, ls.CalibrationCurve.compute]
CURVES = [ls.RocCurve.compute, ls.PrecisionRecallCurve.compute, ls.DetCurve.compute]
OF_SCORES = [ls.RocAuc.score, ls.AveragePrecision.score, ls.HingeLoss.score, ls.TopKAccuracy.score]
ALL = [*OF_PROBABILITIES, *CURVES, *OF_SCORES, ls.ScoreTable.compute]


def test_the_named_class_is_the_positive_one():
    assert ls.RocAuc.score(ILL, RISK, pos_label="ill") == 1
    assert ls.RocAuc.score(ILL, RISK, pos_label="well") == 0


@pytest.mark.parametrize(("y_true", "area"), [(ILL, 0), ([2, 2, 1, 1], 1), ([1, 1, -1, -1], 1)])
def test_scikit_learns_rule_takes_the_greater_label(y_true, area):
    assert ls.RocAuc.score(y_true, RISK, pos_label=GREATER) == area


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize(
    ("y_true", "y_score", "options", "message"),
    [
        (ILL, RISK, {}, "pos_label is needed"),
        (ILL, RISK, {"labels": ["ill", "well"]}, "pos_label is needed"),
        (ILL, RISK, {"pos_label": "sick"}, "not one of the labels"),
        ([0, 1], ROWS, {"pos_label": 2}, "not one of the labels"),
        ([0, 1, 2], [0.1, 0.2, 0.3], {}, "3 classes.*one score per sample"),
        ([0, 1, 1], THREE, {}, "3 columns, but y_true has 2 classes"),
        ([0, 1, 2], THREE, {"labels": [0, 1, 3]}, r"y_true has \[2\], which labels"),
        ([0, 1], ROWS, {"labels": [0, 1, 2]}, "2 columns, but labels names 3"),
        ([0, 1], ROWS, {"labels": ["0", "1"]}, "labels holds strings"),
        ([1, 1], [0.5, 0.5], {"labels": [1]}, "at least two"),
        ([0, 1], [0.5, np.nan], {}, "missing value at position 1"),
        ([0, 1], [[0.5, 0.5], [np.nan, 1]], {}, "missing value at row 1, column 0"),
        ([0, 1], ["0.1", "0.2"], {}, "not a real number"),
        ([0.2, 0.7], [0, 1], {}, "look like scores"),
        ([0, 1], np.empty((2, 0)), {}, "no columns"),
        ([[0, 1], [1, 0]], [0.1, 0.2], {}, "several labels per sample"),
        ([[0, 2], [1, 0]], ROWS, {}, "several multiclass outputs"),
        (["a", "b"], pd.DataFrame(ROWS, columns=["b", "c"]), {}, "column 'b' at position 0"),
    ],
)
def test_ambiguous_or_invalid_input_is_refused(method, y_true, y_score, options, message):
    with pytest.raises(ls.InputError, match=message):
        method(y_true, y_score, **options)


@pytest.mark.parametrize("method", OF_PROBABILITIES)
@pytest.mark.parametrize(
    ("y_proba", "message"),
    [
        ([0.5, 1.5], "1.5 at position 1, which is not a probability"),
        ([-np.inf, 0.5], "-inf at position 0"),
        ([[0.5, 0.5], [0.5, 0.501]], "Row 1 of y_proba sums to 1.001"),
    ],
)
def test_what_is_not_a_probability_is_refused(method, y_proba, message):
    with pytest.raises(ls.InputError, match=message):
        method([0, 1], y_proba)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_rows_may_miss_one_by_the_rounding_of_their_dtype(dtype):
    thirds = np.full((3, 3), 1 / 3, dtype)
    assert_agree(ls.LogLoss.score([0, 1, 2], thirds), -math.log(thirds[0, 0]))


def test_float32_probabilities_are_still_accepted_as_a_list():
    thirds = np.full((3, 3), 1 / 3, np.float32)
    assert ls.LogLoss.score([0, 1, 2], thirds.tolist()) == ls.LogLoss.score([0, 1, 2], thirds)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_named_columns_supply_the_classes_that_do_not_occur(frame):
    y_proba = frame({"fox": [0.0, 0.1], "dog": [0.9, 0.1], "cat": [0.1, 0.8]})
    assert_agree(ls.LogLoss.score(["dog", "cat"], y_proba), SURPRISE)
    assert_agree(ls.RocAuc.per_class(["dog", "cat"], y_proba), [1.0, 1.0, math.nan])
    assert_agree(
        ls.RocAuc.per_class(["dog", "cat"], y_proba, labels=["fox", "cat", "dog"]), [math.nan, 1.0, 1.0]
    )


def test_numbered_columns_of_a_frame_follow_labels_as_an_array_does():
    assert_agree(ls.LogLoss.score([1, 0], pd.DataFrame(ROWS), labels=[1, 0]), SURPRISE)


@pytest.mark.parametrize("method", ALL)
def test_two_columns_give_the_result_of_the_positive_one(method):
    y_true, y_score = [0, 1, 1, 0, 1], np.array([0.25, 0.75, 0.125, 0.625, 1])
    rows = np.column_stack([1 - y_score, y_score])
    single = 2 * y_score - 1 if method is ls.HingeLoss.score else y_score
    assert_agree(method(y_true, rows), method(y_true, single))
    assert_agree(method(y_true, rows[:, ::-1], labels=[1, 0]), method(y_true, single))


def test_two_columns_need_a_positive_class_only_where_it_matters():
    assert ls.RocAuc.score(["a", "b"], ROWS) == 1
    for method, options in [(ls.AveragePrecision.score, {}), (ls.RocAuc.score, {"max_fpr": 0.5})]:
        with pytest.raises(ls.InputError, match="pos_label is needed"):
            method(["a", "b"], ROWS, **options)


@pytest.mark.parametrize(
    ("y_true", "options"),
    [
        ([[1, -1], [1, 1], [-1, -1]], {}),
        (csr_array([[1, 0], [1, 1], [0, 0]]), {}),
        (pd.DataFrame({"a": [1, 1, 0], "b": [0, 1, 0]}), {"labels": ["a", "b"]}),
        ([{"a"}, {"a", "b"}, set()], {}),
        ([{"b"}, {"a", "b"}, set()], {"labels": ["b", "a"]}),
    ],
)
def test_every_form_of_label_matrix_is_read(y_true, options):
    assert ls.RocAuc.per_class(y_true, [[3, 3], [2, 2], [1, 1]], **options).tolist() == [1, 0.5]


def test_frames_of_labels_and_scores_are_matched_by_name():
    y_true = pd.DataFrame({"a": [1, 0], "b": [0, 1]})
    assert ls.RocAuc.score(y_true, y_true[["b", "a"]] * 0.5) == 1


@pytest.mark.parametrize("method", [*LOSSES, ls.HingeLoss.score, ls.TopKAccuracy.score])
def test_a_loss_needs_a_score_for_each_of_several_classes(method):
    with pytest.raises(ls.InputError, match="Pass a column for each class"):
        method([0, 1, 2], [0.1, 0.2, 0.3], pos_label=2)


@pytest.mark.parametrize(
    ("method", "options", "argument"),
    [
        (ls.RocAuc.score, {"max_fpr": 0}, "max_fpr"),
        (ls.RocAuc.score, {"max_fpr": 1.5}, "max_fpr"),
        (ls.RocAuc.score, {"strategy": "ovo", "average": "micro"}, "strategy"),
        (ls.RocAuc.score, {"strategy": "ovo", "max_fpr": 0.5}, "strategy"),
        (ls.RocAuc.score, {"pos_label": 1}, "pos_label"),
        (ls.AveragePrecision.score, {"average": "binary"}, "average"),
        (ls.BrierScore.score, {"scale_by_half": "no"}, "scale_by_half"),
        (ls.TopKAccuracy.score, {"k": 0}, "k"),
        (ls.CalibrationError.score, {"n_bins": 0}, "n_bins"),
        (ls.CalibrationError.score, {"edges": [0]}, "edges"),
        (ls.CalibrationError.score, {"edges": [0, 1, 0.5]}, "edges"),
        (ls.CalibrationError.score, {"edges": [0, 0.4]}, "y_proba"),
        (ls.CalibrationError.score, {"edges": [0, 1], "strategy": "quantile"}, "edges"),
    ],
)
def test_invalid_options_are_refused(method, options, argument):
    with pytest.raises(ls.InputError) as caught:
        method([0, 1, 2], THREE, **options)
    assert caught.value.argument == argument
