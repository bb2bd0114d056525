"""Input of the wrong form is refused with its cause, and the argument is named."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from lodestar import (
    Accuracy,
    BalancedAccuracy,
    ConfusionMatrix,
    Hamming,
    HammingLoss,
    InputError,
    MeanSquaredError,
    MultilabelConfusionMatrix,
    Recall,
    RocAuc,
)

TWO, EYE = [0, 1], np.eye(2)


@pytest.mark.parametrize(
    ("metric", "data", "options", "argument", "cause"),
    [
        (Accuracy.score, ({0, 1}, TWO), {}, "y_true", "no values in a fixed order"),
        (Accuracy.score, (np.int64(1), TWO), {}, "y_true", "single value 1"),
        (Accuracy.score, (TWO, np.array([0j, 1j])), {}, "y_pred", "complex"),
        (Accuracy.score, (pl.LazyFrame({"a": TWO}), TWO), {}, "y_true", "Collect it first"),
        (Accuracy.score, (pd.Series(["a", ["b"]]), TWO), {}, "y_true", r"\['b'\] at position 1"),
        (
            Accuracy.score,
            (pl.DataFrame({"a": TWO, "b": [1, None]}), EYE),
            {},
            "y_true",
            "column 'b'.*position 1",
        ),
        (Accuracy.score, (pd.DataFrame({"a": TWO, "b": [{1}, {2}]}), EYE), {}, "y_true", "column of sets"),
        (Accuracy.score, (pd.DataFrame(EYE, columns=["a", "a"]), EYE), {}, "y_true", "two columns named 'a'"),
        (Accuracy.score, (np.empty((2, 0)), np.empty((2, 0))), {}, "y_true", "no columns"),
        (Accuracy.score, (EYE, 2 * EYE - 1), {}, "y_pred", "0 and the other with -1"),
        (Accuracy.score, (2 * EYE, [{0}, {1}]), {}, "y_true", "only 0 and 1 beside sets"),
        (Accuracy.score, ([{0}, {1}], [{0}, {1}]), {"label_count": 2}, "label_count", "sets of tags"),
        (Accuracy.score, (pd.Series([1, 0.5], dtype=object), TWO), {}, "y_true", "look like scores"),
        (Recall.per_class, (TWO, TWO), {"labels": []}, "labels", "empty"),
        (Recall.score, (TWO, TWO), {"pos_label": [1]}, "pos_label", "one label"),
        (Recall.score, (TWO, TWO), {"average": "macro", "pos_label": 0}, "pos_label", r"labels=\[0\]"),
        (BalancedAccuracy.score, (EYE, EYE), {}, "y_true", "one label per sample"),
        (BalancedAccuracy.score, (TWO, [1, 0]), {"labels": [0]}, "labels", "No weight lies inside"),
        (ConfusionMatrix.compute, (EYE, EYE), {}, "y_true", "Use MultilabelConfusionMatrix"),
        (MultilabelConfusionMatrix.compute, (TWO, TWO), {"samplewise": True}, "samplewise", "several labels"),
        (MeanSquaredError.score, (TWO, [{1}, {2}]), {}, "y_pred", "sets of tags"),
        (MeanSquaredError.score, (TWO, np.array(["1", "2"])), {}, "y_pred", "'1' at position 0"),
        (MeanSquaredError.score, (TWO, [1.5, "2"]), {}, "y_pred", "'2' at position 1"),
        (RocAuc.score, (TWO, np.empty((2, 0))), {}, "y_score", "no columns"),
        (Hamming.distance, ("ab", b"ab"), {}, "b", "text and the other bytes"),
        (Hamming.distance, ([{1}], [{1}]), {}, "a", "no positions"),
        (Hamming.pairwise, (["ab", "abc"],), {}, "rows", "'abc' at position 1"),
        (Hamming.pairwise, (TWO,), {}, "rows", "no rows"),
        (Hamming.bit_distance, (1.0, 1), {}, "a", "two integers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_and_the_argument_are_named(metric, data, options, argument, cause):
    with pytest.raises(InputError, match=cause) as caught:
        metric(*data, **options)
    assert caught.value.argument == argument


def test_a_tally_is_made_by_its_class_methods_and_indexed_by_position():
    with pytest.raises(TypeError, match=r"ConfusionMatrix\.compute"):
        ConfusionMatrix()
    with pytest.raises(TypeError, match="by position"):
        ConfusionMatrix.compute(["a"], ["a"])["a", "a"]
    with pytest.raises(IndexError, match="outside a matrix of 2"):
        ConfusionMatrix.compute(TWO, TWO)[0, 2]


@pytest.mark.parametrize("other", [np.array, sparse.csc_array])
def test_several_outputs_may_be_sparse(other):
    true, pred = sparse.csr_array([[0, 2, 0], [1, 1, 3]]), other(np.array([[0, 2, 5], [1, 2, 0]]))
    assert HammingLoss.per_label(true, pred).tolist() == [0, 0.5, 1]


def test_numbers_may_be_categories():
    assert MeanSquaredError.score(pd.Series([0.5, 2.5], dtype="category"), [0.5, 0.5]) == 2


@pytest.mark.parametrize(
    "rows",
    [["abc", "abd"], [b"abc", b"abd"], [bytearray(b"abc"), bytearray(b"abd")], np.array(["äbc", "äbd"])],
)
def test_rows_may_be_texts(rows):
    assert Hamming.pairwise(rows).tolist() == [[0, 1], [1, 0]]


def test_long_bytes_are_compared_bit_by_bit():
    assert Hamming.bit_distance(b"\x0f" * 300_001, b"\x01" * 300_001) == 3 * 300_001


@pytest.mark.parametrize("symbols", [[-3, -1, 2], [250, 251, 257], [0.5, 1.5], [0, 10**9, 7], range(40)])
def test_pairwise_counts_any_symbols(symbols):
    rows = np.random.default_rng(0).choice(list(symbols), (40, 300))
    assert np.array_equal(Hamming.pairwise(rows, rows[:35]), (rows[:, None] != rows[:35]).sum(axis=2))


def test_groups_of_many_distinct_labels_keep_only_their_own():
    labels = [f"label {i}" for i in range(300)]
    groups = np.arange(300) // 2
    assert ConfusionMatrix.per_group(labels, labels, groups)[7].labels == ("label 14", "label 15")
    tags = [{label} for label in labels]
    assert MultilabelConfusionMatrix.per_group(tags, tags, groups)[7].labels == ("label 14", "label 15")
