"""The contingency table: how two partitions of the same samples overlap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lodestar.arrays import Array, Data, Integers, Label, distinct
from lodestar.errors import InputError
from lodestar.inputs.features import read_partitions
from lodestar.inputs.names import check_same_kind
from lodestar.tallies.pairs import MOST_SHOWN_DENSELY, Cells, count_pairs, merge_cells
from lodestar.tallies.saved import Saved, names_field, require
from lodestar.tallies.tally import Tally


@dataclass(slots=True, eq=False, repr=False)
class ClusterCounts:
    """The samples that each class shares with each cluster. The two sides have labels of their own."""

    cells: Cells

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return self.cells.size

    @property
    def weights(self) -> Array:
        """The samples in each cell."""
        return self.cells.counts

    def check_addable(self, other: ClusterCounts) -> None:
        """Refuse counts with another kind of label on either side."""
        ours, theirs = self.cells, other.cells
        check_same_kind(ours.row_names[0], theirs.row_names[0], "the first tally", "other")
        check_same_kind(ours.column_names[0], theirs.column_names[0], "the first tally", "other")

    def merged(self, others: Sequence[ClusterCounts]) -> ClusterCounts:
        """Add counts, matching classes and clusters by name."""
        return ClusterCounts(merge_cells([part.cells for part in (self, *others)]))

    def fields(self) -> dict[str, Any]:
        """Return everything held."""
        names = {"row_labels": self.cells.row_names, "column_labels": self.cells.column_names}
        return {key: names_field(value) for key, value in names.items()} | self.cells.fields()

    @staticmethod
    def restored(saved: Saved) -> ClusterCounts:
        """Rebuild saved counts."""
        rows, columns = saved.names("row_labels", ordered=True), saved.names("column_labels", ordered=True)
        cells = Cells.restored(saved, rows, columns)
        require(cells.counts.dtype.kind == "i", "it is weighted")
        for names, places in ((rows, cells.rows), (columns, cells.columns)):
            require(len(distinct(places)) == len(names), "a label has no sample")
        return ClusterCounts(cells)


class ContingencyTable(Tally[ClusterCounts]):
    """How many samples of each class (a row) fell into each cluster (a column)."""

    __slots__ = ()
    _restored = staticmethod(ClusterCounts.restored)

    @classmethod
    def compute(cls, y_true: Data, y_pred: Data) -> Self:
        """Count the pairs of class and cluster, as scikit-learn's ``contingency_matrix`` does.

        :param y_true: the class of each sample.
        :param y_pred: the cluster of each sample; its labels may be of another type.
        :returns: a tally that the agreement metrics accept in place of the data.
        :raises InputError: if the input is invalid, or has several labels per sample.
        """
        return cls._compute(count_clusters, y_true=y_true, y_pred=y_pred)

    @classmethod
    def per_group(cls, y_true: Data, y_pred: Data, groups: Data) -> dict[Any, Self]:
        """Count a table for each group of samples.

        :param y_true: the class of each sample.
        :param y_pred: the cluster of each sample.
        :param groups: each sample's group: one column, or several as a frame or a list of columns.
        :returns: a table for each group, in sorted order. With several columns the keys are tuples.
        :raises InputError: if the input is invalid, or a group is missing.
        """
        return cls._per_group(count_clusters, groups, y_true=y_true, y_pred=y_pred)

    @property
    def row_labels(self) -> tuple[Label, ...]:
        """The classes that occur, sorted."""
        counts = self._merged()
        return () if counts is None else tuple(counts.cells.row_names.tolist())

    @property
    def column_labels(self) -> tuple[Label, ...]:
        """The clusters that occur, sorted."""
        counts = self._merged()
        return () if counts is None else tuple(counts.cells.column_names.tolist())

    @property
    def shape(self) -> tuple[int, int]:
        """The number of classes and of clusters."""
        counts = self._merged()
        return (0, 0) if counts is None else (len(counts.cells.row_names), len(counts.cells.column_names))

    @property
    def total(self) -> int:
        """The number of samples."""
        counts = self._merged()
        return 0 if counts is None else int(counts.weights.sum())

    def to_array(self) -> Integers:
        """Write out every cell, as scikit-learn's ``contingency_matrix`` returns them.

        :returns: a new integer array, with a row for each class and a column for each cluster.
        :raises InputError: for more than 32,768 × 32,768 cells, which would take over 8 GiB.
        """
        counts, (height, width) = self._merged(), self.shape
        if height * width > MOST_SHOWN_DENSELY**2:
            raise InputError(
                f"{height:,} × {width:,} cells are too many for a dense array; the limit is "
                f"{MOST_SHOWN_DENSELY:,} × {MOST_SHOWN_DENSELY:,}. The metrics read the table as it is.",
                "self",
            )
        table = np.zeros((height, width), dtype=np.int64)
        if counts is not None:
            table[counts.cells.rows, counts.cells.columns] = counts.weights
        return table

    def __repr__(self) -> str:
        return f"ContingencyTable({self.shape[0]:,} × {self.shape[1]:,}, total={self.total:,})"


def count_clusters(y_true: Any, y_pred: Any, *, partial: bool = False) -> ClusterCounts | None:
    """Read and count two partitions; ``partial`` ones may be empty, and then give ``None``."""
    true, pred = read_partitions(y_true, y_pred, partial=partial)
    return ClusterCounts(count_pairs(true, pred, None)) if len(true.values) else None
