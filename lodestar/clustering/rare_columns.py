"""The part of a distance that comes from the mostly empty columns of a sparse matrix."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lodestar.arrays import Array, blocks, sum_by_index, sum_by_key
from lodestar.inputs.column import Column, Entries

# A column with a value in more than one row of this many is cheaper to write out.
_RARE = 32


class RareColumns:
    """Sums a ``cost`` of each column's difference; the cost of zero is zero.

    Two rows cost the sum of their own entries' costs, corrected in the few columns where both have one.
    """

    def __init__(self, values: Array, entries: Entries, cost: Callable[[Array], Array]) -> None:
        self._matrix, self._cost = Column("features", values, entries=entries), cost
        self._starts, self._rows, self._columns = entries.starts, entries.rows(), entries.columns
        self._costs = cost(values).astype(np.float64)
        self.sizes = sum_by_index(self._rows, self._costs, len(entries.starts) - 1)
        self.longest = int(np.diff(entries.starts).max())
        self._by_column = entries.columns.argsort(kind="stable")
        self._keys = (entries.columns * len(self.sizes) + self._rows)[self._by_column]

    def tile(self, rows: slice, others: slice) -> Array:
        """Return the costs between two ranges of rows."""
        tile: Array = self.sizes[rows, None] + self.sizes[others]
        values, entries = self._matrix.values, np.arange(self._starts[rows.start], self._starts[rows.stop])
        entries = entries[self._columns[entries].argsort()]  # searching in order stays in cache
        for block in blocks(len(entries), 2048):
            keys = self._columns[entries[block]] * len(self.sizes)
            first = self._keys.searchsorted(keys + others.start)
            counts = self._keys.searchsorted(keys + others.stop) - first
            ours = entries[block].repeat(counts)
            theirs = self._by_column[(first - counts.cumsum() + counts).repeat(counts) + np.arange(len(ours))]
            cells = (self._rows[ours] - rows.start) * tile.shape[1] + (self._rows[theirs] - others.start)
            change = self._cost(values[ours] - values[theirs]) - self._costs[ours] - self._costs[theirs]
            np.add.at(tile.ravel(), cells, change)
        return tile

    def between(self, rows: Array, others: Array) -> Array:
        """Return the cost between each row and its other, from their differences."""
        first, second, width = self._matrix.take(rows), self._matrix.take(others), self._matrix.shape[1]
        keys = [
            side.entries.rows() * width + side.entries.columns for side in (first, second) if side.entries
        ]
        cells, differences = sum_by_key(np.concatenate(keys), np.concatenate([first.values, -second.values]))
        return sum_by_index(cells // width, self._cost(differences), len(rows))


def split_columns(matrix: Column, cost: Callable[[Array], Array]) -> tuple[Array, RareColumns | None]:
    """Return the well-filled columns as a dense matrix, and the others if there are any."""
    entries, height = matrix.entries, matrix.shape[0]
    if entries is None:
        return matrix.values, None
    _, columns, filled = np.unique(entries.columns, return_inverse=True, return_counts=True)
    rows, common = entries.rows(), filled * _RARE > height
    written = common[columns]
    points = np.zeros((height, np.count_nonzero(common)), dtype=matrix.values.dtype)
    points[rows[written], (common.cumsum() - 1)[columns[written]]] = matrix.values[written]
    if written.all():
        return points, None
    values = matrix.values[~written]
    rest = Entries(rows[~written].searchsorted(np.arange(height + 1)), columns[~written], len(filled))
    return points, RareColumns(values.view(np.uint8) if values.dtype == bool else values, rest, cost)
