"""Distances between the rows of a matrix, one tile at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np

from lodestar.arrays import BLOCK, Array, blocks
from lodestar.clustering.rare_columns import RareColumns, split_columns
from lodestar.distance import hamming_tiles
from lodestar.inputs.column import Column
from lodestar.inputs.features import checked_distance
from lodestar.inputs.numbers import dense

# Rows, columns, and the distances between them.
Tile: TypeAlias = tuple[slice, slice, Array]

_HEIGHT, _WIDTH = 256, 512
# The quick formulas subtract terms of the size of a row's distance from a centre. A result that is this
# much smaller has lost digits, and is measured again directly.
_NEAR = 2.0**-12


class Distance(StrEnum):
    """The distances that have a name."""

    EUCLIDEAN = "euclidean"
    SQUARED = "sqeuclidean"
    MANHATTAN = "manhattan"
    COSINE = "cosine"
    HAMMING = "hamming"
    PRECOMPUTED = "precomputed"


def upper_tiles(length: int) -> Iterator[tuple[slice, slice]]:
    """Cover the upper triangle row by row, each row starting with its square on the diagonal."""
    for top in range(0, length, _HEIGHT):
        rows = slice(top, min(top + _HEIGHT, length))
        yield rows, rows
        for left in range(rows.stop, length, _WIDTH):
            yield rows, slice(left, min(left + _WIDTH, length))


def named_tiles(matrix: Column, distance: Distance) -> Iterator[Tile]:
    """Yield the upper tiles. Hamming and cosine distances are scaled by a constant."""
    if distance is Distance.HAMMING:
        yield from _hamming_tiles(*split_columns(matrix, lambda differences: differences != 0))
        return
    matrix, blank = replace(matrix, values=matrix.values.astype(np.float64, copy=False)), None
    if distance is Distance.COSINE:  # between unit vectors, the squared distance is twice the cosine distance
        matrix, blank = _unit_rows(matrix)
    manhattan = distance is Distance.MANHATTAN
    points, rare = split_columns(matrix, np.abs if manhattan else np.square)
    for rows, columns, tile in _summed_tiles(points, rare, manhattan=manhattan):
        if blank is not None and blank.any():  # a row of zeros is at a right angle to every other
            tile[blank[rows]] = tile[:, blank[columns]] = 2
        if rows == columns:
            tile.ravel()[:: len(tile) + 1] = 0
        yield rows, columns, np.sqrt(tile, out=tile) if distance is Distance.EUCLIDEAN else tile


def _summed_tiles(points: Array, rare: RareColumns | None, *, manhattan: bool) -> Iterator[Tile]:
    """Yield the sums of the absolute or the squared differences."""
    for rows, columns in upper_tiles(len(points)):
        if rows == columns:
            # Measuring from one of the rows keeps the terms small, however far the data are from the origin.
            centre = points[(rows.start + rows.stop) // 2]
            first = points[rows] - centre
        second = first if rows == columns else points[columns] - centre
        tile, sizes = (_absolute_sums if manhattan else _square_sums)(first, second)
        if rare is not None:
            tile += rare.tile(rows, columns)
            sizes += rare.sizes[rows]
        if rows == columns:
            tile.ravel()[:: len(tile) + 1] = np.inf
        near = (tile < _NEAR * sizes[:, None]).ravel().nonzero()[0]
        for part in blocks(len(near), 1 + BLOCK // (1 + points.shape[1] + (rare.longest if rare else 0))):
            i, j = np.divmod(near[part], tile.shape[1])
            i, j = i + rows.start, j + columns.start
            gaps = points.take(i, axis=0) - points.take(j, axis=0)
            direct = np.einsum("ij->i", np.abs(gaps)) if manhattan else np.einsum("ij,ij->i", gaps, gaps)
            tile.ravel()[near[part]] = direct if rare is None else direct + rare.between(i, j)
        yield rows, columns, tile


def _square_sums(first: Array, second: Array) -> tuple[Array, Array]:
    """Expand ``(x - y)²``; with two more columns, the whole of it is one matrix product."""
    left, right = np.empty((len(first), first.shape[1] + 2)), np.empty((len(second), first.shape[1] + 2))
    left[:, 2:], right[:, 2:] = -2 * first, second
    left[:, 0], right[:, 1] = np.einsum("ij,ij->i", first, first), np.einsum("ij,ij->i", second, second)
    left[:, 1] = right[:, 0] = 1
    return left @ right.T, left[:, 0]


def _absolute_sums(first: Array, second: Array) -> tuple[Array, Array]:
    """Use ``|x - y| = 2 max(x, y) - x - y``, which takes one step for each pair and feature."""
    tile, twos = np.empty((len(first), len(second))), np.full(first.shape[1], 2.0)
    others = np.ascontiguousarray(second.T)
    for part in blocks(len(first), 1 + BLOCK // max(1, others.size)):
        np.matmul(twos, np.maximum(first[part, :, None], others), out=tile[part])
    tile -= first.sum(axis=1)[:, None]
    tile -= others.sum(axis=0)
    return tile, np.abs(first).sum(axis=1)


def _unit_rows(matrix: Column) -> tuple[Column, Array]:
    """Scale rows to length 1, and mark zero rows. Dividing by the largest first makes multiples equal."""
    height, values = matrix.shape[0], matrix.values.ravel()
    rows = np.arange(height).repeat(matrix.shape[1]) if matrix.entries is None else matrix.entries.rows()
    largest = np.zeros(height)
    np.maximum.at(largest, rows, np.abs(values))
    blank = largest == 0
    values = values / (largest + blank)[rows]
    values /= np.sqrt(np.bincount(rows, values * values, height) + blank)[rows]
    return replace(matrix, values=values.reshape(matrix.values.shape)), blank


def _hamming_tiles(points: Array, rare: RareColumns | None) -> Iterator[Tile]:
    for rows, columns in upper_tiles(len(points)):
        shape = rows.stop - rows.start, columns.stop - columns.start
        tile = np.zeros(shape) if rare is None else rare.tile(rows, columns)
        if points.shape[1]:
            for block, other_block, counts in hamming_tiles(points[rows], points[columns]):
                tile[block, other_block] += counts
        yield rows, columns, tile


def called_tiles(matrix: Column, order: Array, metric: Callable[[Array, Array], Any]) -> Iterator[Tile]:
    """Yield the upper tiles of the rows in ``order``, calling ``metric`` once a pair, earlier row first."""
    for rows, columns in upper_tiles(len(order)):
        first, second = (
            list(zip(part.tolist(), dense(matrix.take(part)).values.astype(np.float64), strict=True))
            for part in (order[rows], order[columns])
        )
        tile = np.zeros((len(first), len(second)))
        for place, (i, x) in enumerate(first):
            start = place + 1 if rows == columns else 0
            tile[place, start:] = [
                checked_distance(metric(x, y) if i < j else metric(y, x), i, j) for j, y in second[start:]
            ]
        yield rows, columns, tile + tile.T if rows == columns else tile


def precomputed_tiles(matrix: Column, order: Array, columns: Array) -> Iterator[Tile]:
    """Yield the rows in ``order`` at the given columns, whole: the matrix need not be symmetric."""
    for rows in blocks(len(order), 1 + 4 * BLOCK // matrix.shape[1]):
        tile = dense(matrix.take(order[rows])).values.take(columns, axis=1).astype(np.float64, copy=False)
        np.fill_diagonal(tile[:, rows], 0)
        yield slice(rows.start, rows.start + len(tile)), slice(0, len(order)), tile
