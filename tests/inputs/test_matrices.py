from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from scipy import sparse

from lodestar import F1, Accuracy, HammingLoss, InputError, MultilabelConfusionMatrix, Recall
from tests.agreement import assert_agree
from tests.properties.families.labels import ENTRIES, MATRIX

FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
micro_f1 = partial(F1.score, average="micro")
both_paths = pytest.mark.parametrize("method", [HammingLoss.score, micro_f1], ids=["compare", "count"])


@pytest.mark.parametrize("container", [list, tuple, pd.Series, np.array])
@pytest.mark.parametrize("tags", [set, frozenset])
def test_sets_of_tags_are_a_label_matrix(container, tags):
    data = container([tags("a"), tags("ab")]), container([tags("a"), tags("b")])
    assert HammingLoss.score(*data) == 0.25
    assert MultilabelConfusionMatrix.compute(*data).labels == ("a", "b")
    assert Recall.per_class(*data, labels=["b", "z", "a"]).tolist() == [1, 0, 0.5]


@given(MATRIX.arguments)
def test_tag_sets_and_signs_give_the_result_of_zeros_and_ones(arguments):
    matrices = [np.array([*rows, [1, 1, 1]]) for rows in arguments]
    tags = [[{"abc"[column] for column in np.flatnonzero(row)} for row in rows] for rows in matrices]
    for entry in [entry for entry in ENTRIES if entry.data is MATRIX]:
        assert_agree(entry(*tags), entry(*matrices))
        assert_agree(entry(*[2 * matrix - 1 for matrix in matrices]), entry(*matrices))


@both_paths
@pytest.mark.parametrize(
    "y_pred", [[{"a"}, {None}], [{"a"}, {1}], [{"a"}, "a"], [{"a"}, None], ["a", "b"]], ids=str
)
def test_tags_that_are_missing_or_of_another_kind_are_refused(method, y_pred):
    with pytest.raises(InputError):
        method([{"a"}, {"b"}], y_pred)


def test_losses_take_several_multiclass_outputs_and_rates_refuse_them():
    data = [[0, 2], [1, 1]], [[0, 2], [1, 2]]
    assert HammingLoss.score(*data) == 0.25
    assert Accuracy.score(*data) == 0.5
    with pytest.raises(InputError):
        micro_f1(*data)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_minus_one_means_absent(container):
    y_true = np.array([[1, -1], [-1, 1]])
    assert micro_f1(container(y_true), container(-y_true)) == 0


def test_a_stored_zero_means_absent_and_stays_stored():
    y_true = sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert micro_f1(y_true, sparse.eye_array(2, format="csr")) == 1
    assert y_true.data.tolist() == [1, 0, 1]


def test_unsorted_and_repeated_sparse_entries_mean_their_sum_and_are_left_alone():
    y_true = sparse.csr_array(([1, 1, 1, -1, 1], [1, 0, 0, 0, 1], [0, 2, 5]))
    assert HammingLoss.score(y_true, [[1, 1], [0, 1]]) == 0
    assert y_true.indices.tolist() == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("true_frame", FRAMES)
@pytest.mark.parametrize("predicted_frame", FRAMES)
def test_the_columns_of_frames_are_matched_by_name(true_frame, predicted_frame):
    data = true_frame({"b": [1, 0], "a": [0, 1]}), predicted_frame({"a": [0, 1], "b": [1, 1]})
    labels = MultilabelConfusionMatrix.compute(*data).labels
    assert dict(zip(labels, HammingLoss.per_label(*data), strict=True)) == {"a": 0, "b": 0.5}
    assert F1.per_class(*data, labels=["a", "b"]).tolist() == [1, 2 / 3]


@both_paths
def test_frames_with_the_same_index_in_different_orders_are_refused(method):
    frame = pd.DataFrame({"a": [1, 0], "b": [0, 1]})
    with pytest.raises(InputError, match="index"):
        method(frame, frame[::-1])


@both_paths
@pytest.mark.parametrize(
    "y_pred",
    [
        [[1, 0], [0, None]],
        np.array([[1, 0], [0, np.nan]]),
        np.array([[1, 0], [0, 0.3]]),
        np.ma.array(np.eye(2), mask=[[0, 0], [0, 1]]),
        pd.DataFrame({"a": [1, 0], "b": [0, None]}, dtype="Int64"),
        pl.DataFrame({"a": [1, 0], "b": [0, None]}),
        sparse.csr_array([[1, 0], [0, 0.3]]),
        sparse.csr_array([[1, 0], [0, np.nan]]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_missing_or_fractional_cell_is_refused(method, y_pred):
    with pytest.raises(InputError) as caught:
        method(np.eye(2, dtype=int), y_pred)
    assert caught.value.argument == "y_pred"


@both_paths
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_matrices_of_different_widths_are_refused(method, container):
    with pytest.raises(InputError):
        method(container(np.eye(2, 3)), container(np.eye(2)))


@pytest.mark.parametrize("labels", [[0, 2], [-1], ["a"]], ids=str)
def test_labels_must_name_columns(labels):
    with pytest.raises(InputError, match="labels"):
        Recall.per_class(np.eye(2), np.eye(2), labels=labels)
