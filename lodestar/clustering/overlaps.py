"""From the arguments of an agreement metric, data or a table, to the counts that its formula reads."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Array
from lodestar.inputs.codes import own_codes
from lodestar.inputs.features import read_partitions
from lodestar.inputs.partitions import is_partitioned
from lodestar.tallies.contingency import ContingencyTable
from lodestar.tallies.pairs import DENSE, count_pairs, count_table, fits_table
from lodestar.tallies.tally import Tally, given_tally


class Overlaps(NamedTuple):
    """The non-zero cells of a contingency table and its margins, all int64. A margin may be zero."""

    rows: Array
    columns: Array
    counts: Array
    class_sizes: Array
    cluster_sizes: Array
    total: int

    @staticmethod
    def of_cells(rows: Array, columns: Array, counts: Array) -> Overlaps:
        """Sum the margins of distinct, non-zero cells."""
        classes, clusters = (np.bincount(side, counts).astype(np.int64) for side in (rows, columns))
        return Overlaps(rows, columns, counts, classes, clusters, int(np.add.reduce(classes)))

    @staticmethod
    def of_table(table: Array) -> Overlaps:
        """Find the cells of a dense table."""
        rows, columns = table.nonzero()
        return Overlaps.of_cells(rows, columns, table[rows, columns])


def read_overlaps(y_true: Any, y_pred: Any, *, partial: bool = False) -> Overlaps:
    """Count two partitions, or read a table of them. ``partial`` data may be empty."""
    table = given_tally(y_true, ContingencyTable, y_pred=y_pred) if isinstance(y_true, Tally) else None
    if table is None and is_partitioned(y_true, y_pred):
        table = ContingencyTable.compute(y_true, y_pred)
    if table is not None:
        cells = table._counts().cells
        return Overlaps.of_cells(cells.rows, cells.columns, cells.counts)
    true, pred = read_partitions(y_true, y_pred, partial=partial)
    if not len(true.values):
        return Overlaps.of_table(np.zeros((0, 0), dtype=np.int64))
    # No formula needs the names, so labels that index a small table are neither sorted nor compacted.
    rows, columns = own_codes(true, DENSE), own_codes(pred, DENSE)
    if rows and columns and fits_table(len(rows.names) * len(columns.names), len(true.values)):
        return Overlaps.of_table(count_table(rows, columns, None))
    cells = count_pairs(true, pred, None)
    return Overlaps.of_cells(cells.rows, cells.columns, cells.counts)
