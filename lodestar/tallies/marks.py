"""Counting the marks of label matrices, dense or sparse, down the columns and along the rows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lodestar.arrays import BLOCK, Array, Floats, blocks, column_counts, row_counts, sum_by_index
from lodestar.inputs.matrices import LabelMatrices
from lodestar.inputs.weights import Weights, weights_at
from lodestar.tallies.matrix_counts import MatrixCounts, join_rows
from lodestar.tallies.outcomes import remainder

# False positives, false negatives and true positives.
Marks = tuple[Array, Array, Array]


def count_matrices(
    matrices: LabelMatrices, weights: Weights | None, *, labels: bool, rows: bool, samplewise: bool = False
) -> MatrixCounts:
    """Count the outcomes of the ``labels``, of the ``rows``, or both."""
    total = np.asarray(float(matrices.rows if weights is None else weights.total))
    nothing = np.empty((4, 0))
    per_label = _per_label(matrices, weights, total) if labels else nothing
    per_row, row_weights = _per_row(matrices, weights, samplewise) if rows else (nothing[1:], nothing[0])
    return MatrixCounts(matrices.names, matrices.naming, total, per_label, per_row, row_weights, samplewise)


def _dense_marks(matrices: LabelMatrices, cells: int) -> Iterator[tuple[slice, Marks]]:
    """Yield the outcomes of blocks of about so many cells, as boolean matrices."""
    step = max(1, cells // len(matrices.names))
    for block in blocks(matrices.rows, step - step % 255 or step):
        true, pred = (x[block] if x.dtype == bool else x[block] == 1 for x in (matrices.true, matrices.pred))
        yield block, (pred > true, true > pred, true & pred)


def _sparse_marks(matrices: LabelMatrices) -> list[tuple[Array, Array]]:
    """Return the rows and columns of each outcome. Sorting puts a cell that both sides mark beside itself."""
    cells = np.concatenate([2 * matrices.true, 2 * matrices.pred + 1])
    cells.sort()
    predicted = (cells & 1).astype(bool)
    cells >>= 1
    first, second = np.zeros((2, len(cells)), dtype=bool)
    first[:-1] = second[1:] = cells[1:] == cells[:-1]
    outcomes = (predicted & ~second, ~predicted & ~first, first)
    return [np.divmod(cells.compress(outcome), max(1, len(matrices.names))) for outcome in outcomes]


def _per_label(matrices: LabelMatrices, weights: Weights | None, total: Floats) -> Array:
    width = len(matrices.names)
    counts: Array = np.zeros((4, width), dtype=np.int64 if weights is None else np.float64)
    if matrices.true.ndim == 1:
        marks = _sparse_marks(matrices)
        for count, (rows, columns) in zip(counts[1:], marks, strict=True):
            count += (
                np.bincount(columns, None, width)
                if weights is None
                else sum_by_index(columns, weights[rows], width)
            )
        if weights is not None:
            counts[0] = remainder(total, counts.sum(axis=0), lambda label: _unmarked(marks, weights, label))
    elif weights is None:
        for _, outcomes in _dense_marks(matrices, 8 * BLOCK):
            counts[1:] += [column_counts(outcome) for outcome in outcomes]
    else:
        for block, (extra, missed, hits) in _dense_marks(matrices, 2 * BLOCK):
            counts += [
                weights[block] @ outcome for outcome in (~(extra | missed | hits), extra, missed, hits)
            ]
    if weights is None:
        counts[0] = matrices.rows - counts.sum(axis=0)
    return counts


def _unmarked(marks: list[tuple[Array, Array]], weights: Weights, label: int) -> Floats:
    """Return the weight of the rows in which neither side has this label."""
    return np.asarray(
        np.delete(weights[:], np.concatenate([rows[columns == label] for rows, columns in marks])).sum()
    )


def _per_row(matrices: LabelMatrices, weights: Weights | None, samplewise: bool) -> tuple[Array, Array]:
    counted: Iterator[tuple[slice, list[Array]]]
    if matrices.true.ndim == 1:
        counted = iter(
            [(slice(None), [np.bincount(rows, None, matrices.rows) for rows, _ in _sparse_marks(matrices)])]
        )
    else:
        counted = (
            (block, list(map(row_counts, marks))) for block, marks in _dense_marks(matrices, 4 * BLOCK)
        )
    if samplewise:
        per_row = np.concatenate([counts for _, counts in counted], axis=1)
        return per_row, np.ones(matrices.rows, dtype=np.int64) if weights is None else weights[:].copy()
    parts, sums = zip(
        *(join_rows(np.array(counts), weights_at(weights, block)) for block, counts in counted), strict=True
    )
    return (
        (parts[0], sums[0])
        if len(parts) == 1
        else join_rows(np.concatenate(parts, axis=1), np.concatenate(sums))
    )
