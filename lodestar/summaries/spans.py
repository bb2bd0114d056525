"""The one weighted reduction over rows: a span at a time, for all rows or for each group."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from lodestar.arrays import BLOCK, Array, Floats, blocks, dot, sum_by_index
from lodestar.errors import InputError
from lodestar.inputs.groups import Groups
from lodestar.inputs.weights import Weights

# BLAS would wake its threads for a longer product.
SHORT = 9984
_MOST_BINS = 100_000_000
_ONES = np.ones(SHORT)


class Span:
    """Some consecutive rows, whose temporaries stay in the cache.

    A result has a number for each column of the values; with groups, it has the axes (group, column).
    """

    __slots__ = ("groups", "rows", "weights")

    def __init__(self, rows: slice, weights: Weights | None, groups: Groups | None) -> None:
        self.rows, self.groups = rows, groups
        self.weights = None if weights is None else weights[rows]

    @property
    def is_plain(self) -> bool:
        """Whether there are neither weights nor groups."""
        return self.weights is None and self.groups is None

    def sum(self, values: Array) -> Any:
        """Return the weighted sum. A zero weight does not hide a NaN."""
        weights = self.weights
        if self.groups is not None:
            by_column = values.T if weights is None else values.T * weights
            sums = sum_by_index(self.groups.codes[self.rows], by_column, self.groups.count)
            return sums.reshape(-1, self.groups.count).T
        if weights is None:
            if len(values) > SHORT:  # a row of ones would crowd the cache
                return np.einsum("i...->...", values, dtype=np.float64)
            weights = _ONES[: len(values)]
        return dot(weights, values) if values.ndim == 1 else weights @ values

    def sum_of_squares(self, values: Floats) -> Any:
        """Return the weighted sum of the squares."""
        if self.is_plain and values.flags.f_contiguous:
            return dot(values, values) if values.ndim == 1 else np.vecdot(values.T, values.T)
        return self.sum(values * values)

    def sum_by_bin(self, bins: Array, size: int, values: Array | None = None) -> Floats:
        """Return the weighted sum of one value per row, or the weight, in each of ``size`` bins."""
        if self.weights is not None:
            values = self.weights if values is None else values * self.weights
        if self.groups is None:
            return np.bincount(bins, values, size).astype(np.float64, copy=False)
        if self.groups.count * size > _MOST_BINS:
            raise InputError(
                f"{self.groups.count:,} groups of {size:,} bins are more than the limit of {_MOST_BINS:,} "
                "in all. Make fewer of either.",
                "groups",
            )
        cells = self.groups.codes[self.rows] * size + bins
        return np.bincount(cells, values, self.groups.count * size).astype(np.float64).reshape(-1, size)

    def largest(self, sizes: Floats) -> Any:
        """Return the largest of some sizes, among the rows that have weight."""
        if self.weights is not None:
            sizes = (sizes.T * (self.weights != 0)).T
        if self.groups is None:
            return np.maximum.reduce(sizes)
        largest = np.zeros((self.groups.count, *sizes.shape[1:]))
        np.maximum.at(largest, self.groups.codes[self.rows], sizes)
        return largest.reshape(self.groups.count, -1)

    def of_own_group(self, result: Any, ndim: int) -> Any:
        """Return what a result holds for each row, to go with values of so many axes."""
        if self.groups is None:
            return result
        return (result if ndim == 2 else result[:, 0])[self.groups.codes[self.rows]]


def cuts(length: int, groups: Groups | None, step: int) -> list[slice]:
    """Cut the rows into spans, each of which outweighs the sums of its groups."""
    return blocks(length, step if groups is None else max(step, 4 * groups.count))


def spans(length: int, weights: Weights | None, groups: Groups | None, width: int = 1) -> Iterable[Span]:
    """Return all rows, of which each has ``width`` values."""
    if length * width <= BLOCK:
        return [Span(slice(0, length), weights, groups)]
    return (Span(rows, weights, groups) for rows in cuts(length, groups, BLOCK // width + 1))


Piece = TypeVar("Piece", bound=Span)


def summed(measure: Callable[[Piece], tuple[Any, ...]], pieces: Iterable[Piece]) -> tuple[Any, ...]:
    """Add up what ``measure`` gives for each span."""
    return reduce(add_each, map(measure, pieces))


def add_each(ours: tuple[Any, ...], theirs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Add two tuples of sums."""
    return tuple(map(operator.add, ours, theirs))
