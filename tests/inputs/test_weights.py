import math
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lodestar as ls
from lodestar import (
    Accuracy,
    ConfusionMatrix,
    InputError,
    MultilabelConfusionMatrix,
    Specificity,
    ZeroOneLoss,
)
from tests.agreement import assert_agree
from tests.properties.entries import columns


@pytest.mark.parametrize(
    ("dtype", "weight"), [("uint8", 200), ("int8", 100), ("float16", 60_000), ("int64", 2**62), ("bool", 1)]
)
def test_narrow_weights_do_not_wrap(dtype, weight):
    labels, weights = [0, 1, 1], np.full(3, weight, dtype)
    assert Accuracy.score(labels, labels, normalize=False, sample_weight=weights) == 3 * weight
    assert ConfusionMatrix.compute(labels, labels, sample_weight=weights).total_weight == 3 * weight


def test_float32_weights_are_summed_in_float64():
    labels, weights = np.zeros(100_001, int), np.ones(100_001, np.float32)
    weights[0] = 2**24
    assert Accuracy.score(labels, labels, normalize=False, sample_weight=weights) == 2**24 + 100_000


def test_a_light_sample_is_not_lost_beside_a_heavy_one():
    weights = [1e-20, 3e-20, 1]
    assert_agree(ZeroOneLoss.score([0, 0, 1], [0, 1, 1], sample_weight=weights), 3e-20)
    assert_agree(Specificity.score([0, 0, 1], [0, 1, 1], sample_weight=weights), 0.25)


@settings(max_examples=100)
@given(columns(st.integers(0, 2), st.integers(0, 2), st.integers(1, 100).map(lambda tenths: tenths / 10)))
def test_weighted_true_negatives_are_the_sum_of_their_weights(samples):
    y_true, y_pred, weights = map(np.array, samples)
    labels = [0, 1, 2]
    expected = [math.fsum(weights[(y_true != label) & (y_pred != label)]) for label in labels]
    for data in [(y_true, y_pred), (np.eye(3)[y_true], np.eye(3)[y_pred])]:
        counts = MultilabelConfusionMatrix.compute(*data, labels=labels, sample_weight=weights).to_array()
        assert counts.min() >= 0
        assert_agree(counts[:, 0, 0], expected)


def test_a_class_of_zero_weight_keeps_its_place():
    assert ConfusionMatrix.compute([0, 1, 2], [0, 1, 2], sample_weight=[1, 0, 1]).labels == (0, 1, 2)


@pytest.mark.parametrize(
    "weights",
    [
        [1, None],
        [1, pd.NA],
        np.ma.array([1, 2], mask=[0, 1]),
        pd.Series([1, None], dtype="Int64"),
        pl.Series([1, None]),
        pa.array([1, None]),
        ["1", "2"],
        pd.Series(["1", "2"]),
        [1, 1j],
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_weight_that_is_not_a_real_number_is_refused(weights):
    with pytest.raises(InputError) as caught:
        Accuracy.score([0, 1], [0, 1], sample_weight=weights)
    assert caught.value.argument == "sample_weight"


@pytest.mark.parametrize(
    ("count", "read"),
    [
        (ls.ConfusionMatrix.compute, ls.Accuracy.score),
        (ls.ScoreTable.compute, ls.RocAuc.score),
        (partial(ls.Scorecard.compute, [ls.Accuracy.score]), ls.Scorecard.scores),
    ],
)
def test_batches_whose_weights_are_too_large_together_are_refused_as_the_data_would_be(count, read):
    batch = count([0, 1], [0, 1], sample_weight=[4e305, 4e305])
    with pytest.raises(ls.InputError, match="too large for float64"):
        read(batch + batch)
