"""The confusion matrix."""

from __future__ import annotations

from functools import partial
from operator import index
from typing import Any, NamedTuple, Self

import numpy as np

from lodestar.arrays import Data, Floats, Label, sum_by_index
from lodestar.division import divide
from lodestar.errors import InputError
from lodestar.inputs.matrices import LabelMatrices
from lodestar.inputs.names import positions
from lodestar.inputs.targets import read_targets
from lodestar.options import Normalization, NormalizationLike, choice, whole_number
from lodestar.tallies.class_counts import ClassCounts, count_classes
from lodestar.tallies.tally import Tally

_MOST_DENSE_LABELS = 32_768


class Confusion(NamedTuple):
    """One kind of mistake, and how much of it there was."""

    true: Any
    predicted: Any
    weight: float


class ConfusionMatrix(Tally[ClassCounts]):
    """How much weight each true class (a row) sent to each predicted class (a column)."""

    __slots__ = ()
    _restored = staticmethod(ClassCounts.restored)

    @classmethod
    def compute(
        cls, y_true: Data, y_pred: Data, *, labels: Data | None = None, sample_weight: Data | None = None
    ) -> Self:
        """Count the pairs of true and predicted class, as scikit-learn's ``confusion_matrix`` does.

        :param y_true: the true label of each sample.
        :param y_pred: the predicted label of each sample.
        :param labels: the labels to show, in this order; by default all that occur, sorted.
        :param sample_weight: one weight per sample.
        :returns: a tally that the label metrics accept in place of the data.
        :raises InputError: if the input is invalid, or has several labels per sample.
        """
        return cls._compute(
            partial(_count, labels=labels), y_true=y_true, y_pred=y_pred, sample_weight=sample_weight
        )

    @classmethod
    def per_group(
        cls,
        y_true: Data,
        y_pred: Data,
        groups: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
    ) -> dict[Any, Self]:
        """Count each group of samples apart.

        :param y_true: the true label of each sample.
        :param y_pred: the predicted label of each sample.
        :param groups: each sample's group: one column, or several as a frame or a list of columns.
        :param labels: the labels that every matrix shows; by default those that occur in its group.
        :param sample_weight: one weight per sample.
        :returns: a matrix for each group, in sorted order. With several columns the keys are tuples.
        :raises InputError: if the input is invalid, or a group is missing.
        """
        count = partial(_count, labels=labels)
        return cls._per_group(count, groups, y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)

    @property
    def labels(self) -> tuple[Label, ...]:
        """The labels of the rows, and of the columns."""
        counts = self._merged()
        return () if counts is None else tuple(counts.labels.tolist())

    @property
    def total_weight(self) -> float:
        """The sum of the cells shown: the number of samples, if no weights or ``labels`` were given."""
        counts = self._merged()
        return 0.0 if counts is None else float(counts.shown().total)

    def __getitem__(self, position: tuple[int, int]) -> float:
        """Return the weight in row ``i`` and column ``j``, counted by position."""
        if not (
            isinstance(position, tuple)
            and len(position) == 2
            and all(hasattr(x, "__index__") for x in position)
        ):
            raise TypeError(
                "Index a ConfusionMatrix by position, as cm[i, j]; cm.labels.index(label) finds one."
            )
        counts, places = self._merged(), [index(place) for place in position]
        size = 0 if counts is None else len(counts.labels)
        if counts is None or not all(-size <= place < size for place in places):
            raise IndexError(f"{position} is outside a matrix of {size} labels.")
        row, column = (
            np.mod(places, size) if counts.view is None else positions(counts.view[places], counts.names)
        )
        cells = counts.cells
        in_row = slice(*cells.rows.searchsorted([row, row + 1]))
        return float(cells.counts[in_row][cells.columns[in_row] == column].sum())

    def to_array(self, normalization: NormalizationLike = Normalization.NONE) -> Floats:
        """Write out every cell, as scikit-learn's ``confusion_matrix(normalize=...)`` returns them.

        :param normalization: what to divide the cells by. Where that is zero, they are zero.
        :returns: a new square array; rows are the truth.
        :raises InputError: for more than 32,768 labels, which would take over 8 GiB.
        """
        how, counts = choice(Normalization, normalization, "normalization"), self._merged()
        if counts is None:
            return np.zeros((0, 0))
        size = len(counts.labels)
        if size > _MOST_DENSE_LABELS:
            raise InputError(
                f"{size:,} labels are too many for a dense array; the limit is {_MOST_DENSE_LABELS:,}. "
                "Count with labels=[...] to show some of them, or call top_confusions.",
                "labels",
            )
        cells = counts.shown().cells
        values = cells.counts
        if how is not Normalization.NONE:
            share_of = {Normalization.TRUE: cells.rows, Normalization.PRED: cells.columns}.get(
                how, 0 * cells.rows
            )
            values = divide(values, sum_by_index(share_of, values, size)[share_of])
        table = np.zeros((size, size))
        table[cells.rows, cells.columns] = values
        return table

    def top_confusions(self, n: int = 10) -> list[Confusion]:
        """List the heaviest mistakes by name; scikit-learn has no equivalent.

        :param n: how many to list at most.
        :returns: named tuples ``(true, predicted, weight)``, heaviest first; ties in the order of the labels.
        :raises InputError: if ``n`` is not a whole number, or is negative.
        """
        n, counts = whole_number(n, "n", least=0), self._merged()
        if counts is None:
            return []
        cells = counts.shown().cells
        wrong = np.flatnonzero(cells.rows != cells.columns)
        worst = wrong[np.lexsort((cells.columns[wrong], cells.rows[wrong], -cells.counts[wrong]))[:n]]
        true, predicted = counts.labels[cells.rows[worst]], counts.labels[cells.columns[worst]]
        return list(
            map(Confusion, true.tolist(), predicted.tolist(), cells.counts[worst].astype(float).tolist())
        )


def _count(
    y_true: Any, y_pred: Any, sample_weight: Any, *, labels: Any, partial: bool = False
) -> ClassCounts | None:
    targets, weights = read_targets(y_true, y_pred, sample_weight, labels, partial=partial)
    if isinstance(targets, LabelMatrices):
        raise InputError(
            "y_true has several labels per sample, but a ConfusionMatrix counts one. Use "
            "MultilabelConfusionMatrix; if the rows are one-hot, take their argmax.",
            "y_true",
        )
    return count_classes(targets, weights).compact() if len(targets.true.values) else None
