"""Accuracy and the two losses that count mistakes: by sample, and by cell."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.classification.counting import LabelTally
from lodestar.classification.mistakes import mistakes
from lodestar.division import as_score
from lodestar.inputs.weights import no_weight
from lodestar.options import flag
from lodestar.tallies.matrix_counts import MatrixCounts


def _share(part: Any, rest: Any, normalize: bool = True) -> float:
    total = part + rest
    if isinstance(total, float) and total == 0:  # weights that cancel only once they are summed in two parts
        raise no_weight(cancelled=True)
    return as_score(part / total if flag(normalize, "normalize") else part)


def _samples(y_true: Any, y_pred: Any, sample_weight: Any, labels: Any, label_count: int | None) -> Any:
    return mistakes(y_true, y_pred, sample_weight, labels, label_count, cells=False)


def _wrong_cells(counts: MatrixCounts, axis: tuple[()] | None) -> Floats:
    """Return the share of wrong cells, per label or (``axis=None``) overall. Weights may cancel here."""
    outcomes = counts.outcomes()
    with np.errstate(divide="ignore", invalid="ignore"):
        shares: Floats = (
            np.mean(outcomes.false_positives + outcomes.false_negatives, axis=axis) / counts.total
        )
    return shares


class Accuracy:
    """The share of samples that are entirely right."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: LabelTally, *, normalize: bool = True) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of samples with every label right, as scikit-learn's ``accuracy_score`` does.

        :param y_true: the true labels or label matrix, or a confusion matrix in place of both.
        :param y_pred: the predicted labels, in the same form.
        :param labels: the columns or tags to keep; or the classes, leaving out samples that have another.
        :param label_count: the number of columns, if the matrices are flat and row-major.
        :param normalize: whether to divide by the total weight.
        :param sample_weight: one weight per sample, that is per row.
        :returns: a value from 0 to 1, or without ``normalize`` the right samples' weight; higher is better.
        :raises InputError: if the input is invalid.
        """
        right, wrong = _samples(y_true, y_pred, sample_weight, labels, label_count)
        return _share(right, wrong, normalize)


class ZeroOneLoss:
    """The share of samples with any mistake."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: LabelTally, *, normalize: bool = True) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        normalize: bool = True,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of samples with any label wrong, as scikit-learn's ``zero_one_loss`` does.

        :param y_true: the true labels or label matrix, or a confusion matrix in place of both.
        :param y_pred: the predicted labels, in the same form.
        :param labels: the columns or tags to keep; or the classes, leaving out samples that have another.
        :param label_count: the number of columns, if the matrices are flat and row-major.
        :param normalize: whether to divide by the total weight.
        :param sample_weight: one weight per sample, that is per row.
        :returns: a value from 0 to 1, or without ``normalize`` the wrong samples' weight; lower is better.
        :raises InputError: if the input is invalid.
        """
        right, wrong = _samples(y_true, y_pred, sample_weight, labels, label_count)
        return _share(wrong, right, normalize)


class HammingLoss:
    """The share of single labels that are wrong."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        sample_weight: Data | None = None,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: LabelTally) -> float: ...
    @staticmethod
    def score(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        sample_weight: Data | None = None,
    ) -> float:
        """Return the share of wrong labels, or wrong cells, as scikit-learn's ``hamming_loss`` does.

        :param y_true: the true labels or label matrix, or a confusion matrix in place of both.
        :param y_pred: the predicted labels, in the same form.
        :param labels: the columns or tags to keep; or the classes, leaving out samples that have another.
        :param label_count: the number of columns, if the matrices are flat and row-major.
        :param sample_weight: one weight per sample, that is per row.
        :returns: a value from 0 to 1; lower is better.
        :raises InputError: if the input is invalid.
        """
        counts = mistakes(y_true, y_pred, sample_weight, labels, label_count, cells=True)
        if isinstance(counts, MatrixCounts):
            return float(_wrong_cells(counts, axis=None))
        right, wrong = counts
        return _share(wrong, right)

    @overload
    @staticmethod
    def per_label(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        sample_weight: Data | None = None,
    ) -> Floats: ...
    @overload
    @staticmethod
    def per_label(y_true: LabelTally) -> Floats: ...
    @staticmethod
    def per_label(
        y_true: Data | LabelTally,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        label_count: int | None = None,
        sample_weight: Data | None = None,
    ) -> Floats:
        """Return the share of wrong cells in each column; scikit-learn has no equivalent.

        :param y_true: the true labels or label matrix, or a confusion matrix in place of both.
        :param y_pred: the predicted labels, in the same form.
        :param labels: the columns or tags to keep; or the classes, leaving out samples that have another.
        :param label_count: the number of columns, if the matrices are flat and row-major.
        :param sample_weight: one weight per sample, that is per row.
        :returns: one value per column, whose mean is :meth:`score`. One label per sample is one column.
        :raises InputError: if the input is invalid.
        """
        counts = mistakes(y_true, y_pred, sample_weight, labels, label_count, cells=True)
        if isinstance(counts, MatrixCounts):
            return _wrong_cells(counts, axis=())
        right, wrong = counts
        return np.array([_share(wrong, right)])
