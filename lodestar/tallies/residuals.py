"""The one weighted reduction behind every regression metric.

A result has one number per output: a scalar for a vector, and an array for a matrix. Callers switch NumPy's
warnings off, because a NaN or an overflow is found in the result.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np

from lodestar.arrays import BLOCK, Array, Floats, blocks, dot
from lodestar.inputs.column import Column
from lodestar.inputs.numbers import check_finite
from lodestar.inputs.regression import overflow
from lodestar.inputs.sequences import EXACT_FLOATS
from lodestar.inputs.weights import Weights
from lodestar.tallies.moments import Moments

# A formula holds several temporaries at once, and BLAS would wake its threads for a longer product.
_ROWS = 9984
# Plain sums of a vector hold one temporary, so longer blocks still fit the cache.
_LONG_ROWS = 49_152
_ONES = np.ones(_ROWS)
_FLOAT = _ONES.dtype

Measure: TypeAlias = Callable[["Block"], Any]


def _low_bits(values: Any, floats: Floats) -> Any:
    """Return what ``floats`` lost of 64-bit integers, or ``None`` if that is nothing."""
    if (
        values.itemsize < 8
        or values.dtype.kind == "f"
        or dot(floats.ravel("K"), floats.ravel("K")) < EXACT_FLOATS**2
    ):
        return None
    # Without its last 11 bits, a 64-bit integer is exactly a double.
    low = np.fmod(values, values.dtype.type(2048))
    return ((values - low).astype(_FLOAT) - floats) + low


def _by_column(values: Array) -> Literal["F", "K"]:
    """Choose the layout of a temporary: NumPy is slow to broadcast or reduce across short rows."""
    return "F" if values.ndim == 2 and values.shape[1] < 32 else "K"


class Block:
    """Some rows as float64. The arrays may be the caller's, so formulas never write to them."""

    __slots__ = ("_error", "pred", "pred_rest", "true", "true_rest", "weights")

    def __init__(self, true: Array, pred: Array, weights: Floats | None) -> None:
        self.true, self.pred, self.weights = true, pred, weights
        self._error: Floats | None = None
        self.true_rest = self.pred_rest = None
        if true.dtype is not _FLOAT:
            self.true = true.astype(_FLOAT)
            self.true_rest = _low_bits(true, self.true)
        if pred.dtype is not _FLOAT:
            self.pred = pred.astype(_FLOAT)
            self.pred_rest = _low_bits(pred, self.pred)

    def _difference(self) -> Floats:
        difference: Floats = self.true - self.pred
        if self.true_rest is not None:
            difference += self.true_rest
        if self.pred_rest is not None:
            difference -= self.pred_rest
        return difference

    def error(self) -> Floats:
        """Return the truth minus the prediction, with the bits of long integers that doubles lack."""
        if self._error is None:
            self._error = self._difference()
        return self._error

    def against(self, constant: Any) -> Block:
        """Return the same rows for a model that predicts one value per output."""
        block = Block(self.true, constant, self.weights)
        block.true_rest = self.true_rest
        return block

    def sum(self, values: Floats) -> Any:
        """Return the weighted sum of each column. A zero weight does not hide a NaN."""
        if self.weights is None and len(values) > _ROWS:  # a row of ones would crowd the cache
            return np.einsum("i->", values)
        weights = _ONES[: len(values)] if self.weights is None else self.weights
        return dot(weights, values) if values.ndim == 1 else weights @ values

    def sum_of_squares(self, values: Floats) -> Any:
        """Return the weighted sum of each column's squares."""
        if self.weights is None and values.flags.f_contiguous:
            return dot(values, values) if values.ndim == 1 else np.vecdot(values.T, values.T)
        return self.sum(values * values)

    def squared_error(self) -> Any:
        """Return the weighted sum of the squared errors."""
        return self.sum_of_squares(self.error())

    def absolute_error(self) -> Any:
        """Return the weighted sum of the absolute errors."""
        errors = self._difference()  # its own, so that one temporary serves twice
        return self.sum(np.abs(errors, out=errors))

    def error_sum(self) -> Any:
        """Return the weighted sum of the errors."""
        return self.sum(self.error())

    def true_sum(self) -> Any:
        """Return the weighted sum of the truth."""
        return self.sum(self.true)

    def true_squares(self) -> Any:
        """Return the weighted sum of the truth's squares."""
        return self.sum_of_squares(self.true)

    def largest_error(self) -> Any:
        """Return each column's largest absolute error, among the rows that have weight."""
        sizes = np.abs(self.error(), order=_by_column(self.true))
        if self.weights is not None:
            np.multiply(sizes.T, self.weights != 0, out=sizes.T)
        return sizes[sizes.argmax()] if sizes.ndim == 1 else sizes.max(axis=0)


# The sums about zero that the moments of the truth, and of the errors, start from.
TRUE_SUMS = Block.true_sum, Block.true_squares
ERROR_SUMS = Block.error_sum, Block.squared_error


def all_finite(result: Any) -> bool:
    """Tell whether a number, an array or a tuple of them is free of NaN and infinity."""
    if isinstance(result, float):
        return math.isfinite(result)
    if isinstance(result, tuple):
        return all(map(all_finite, result))
    return bool(np.count_nonzero(np.isfinite(result)) == result.size)


class Residuals:
    """Truth and predictions in memory. It answers what a tally of them would, computing only that."""

    __slots__ = ("_sums", "_whole", "names", "pred", "samples", "total", "true", "weights")

    def __init__(self, true: Column, pred: Column, weights: Weights | None, names: list[Any] | None) -> None:
        self.true, self.pred, self.weights, self.names = true, pred, weights, names
        self.samples = len(true.values)
        self.total: float = self.samples if weights is None else weights.total
        self._whole = None
        self._sums: dict[Measure, Any] = {}
        if true.values.size <= _ROWS:
            self._whole = Block(true.values, pred.values, None if weights is None else weights[:])

    def blocks(self, step: int = _ROWS) -> Iterator[Block]:
        """Yield the rows in pieces that stay in the processor's cache."""
        true, pred, weights = self.true.values, self.pred.values, self.weights
        if true.ndim == 2:
            # Very few rows at a time would waste each cache line of a column-major matrix.
            least = min(512, 2**18 // true.shape[1]) if true.flags.f_contiguous else 0
            step = min(_ROWS, max(BLOCK // true.shape[1], least, 1))
            # NumPy copies runs shorter than its buffer. The caller's errstate restores the size.
            np.setbufsize(256)
        for rows in blocks(len(true), step):
            yield Block(true[rows], pred[rows], None if weights is None else weights[rows])

    def error_sizes(self) -> Floats:
        """Return every absolute error, with a row per output."""
        if self._whole is not None:
            sizes: Floats = np.abs(self._whole.error().T, order="C")
            return sizes
        sizes, start = np.empty(self.true.shape[::-1]), 0
        for block in self.blocks():
            np.abs(block.error().T, out=sizes[..., start : start + len(block.true)])
            start += len(block.true)
        return sizes

    def reduce(
        self, measure: Measure, join: Callable[[Any, Any], Any] = operator.add, step: int = _ROWS
    ) -> Any:
        """Measure each block and join the results, which must show any NaN or infinity in the data."""
        if self._whole is not None:
            result = measure(self._whole)
        else:
            result = reduce(join, map(measure, self.blocks(step)))
        return result if all_finite(result) else self.explained().reduce(measure, join)

    def explained(self) -> Residuals:
        """Raise for the cause of a result that is not finite, unless rows without weight may be to blame."""
        check_finite(self.true)
        check_finite(self.pred)
        if self.weights is None or np.count_nonzero(self.weights.values) in (0, self.samples):
            raise overflow()
        rows = np.flatnonzero(self.weights.values)
        weights = Weights(self.weights.values[rows], self.total, self.weights.least)
        return Residuals(self.true.take(rows), self.pred.take(rows), weights, self.names)

    def in_one_pass(self, *measures: Measure) -> None:
        """Take several sums that will be asked for, reading long data only once."""
        if self._whole is None:
            totals = self.reduce(
                lambda block: tuple(measure(block) for measure in measures), _add_each, _LONG_ROWS
            )
            self._sums.update(zip(measures, totals, strict=True))

    def _sum(self, measure: Measure) -> Any:
        return self._sums[measure] if measure in self._sums else self.reduce(measure, step=_LONG_ROWS)

    def mean(self, loss: Callable[[Block], Floats]) -> Any:
        """Return the weighted mean of a loss."""
        return self.reduce(lambda block: block.sum(loss(block))) / self.total

    def squared(self) -> Any:
        """Return the weighted sum of the squared errors."""
        return self._sum(Block.squared_error)

    def absolute(self) -> Any:
        """Return the weighted sum of the absolute errors."""
        return self._sum(Block.absolute_error)

    def largest(self) -> Any:
        """Return the largest absolute error of a row with weight."""
        return self.reduce(Block.largest_error, np.maximum)

    def true_moments(self) -> Moments:
        """Return the moments of the truth."""
        return self._moments(TRUE_SUMS, lambda block: block.true, lambda block: block.true_rest)

    def error_moments(self) -> Moments:
        """Return the moments of the errors."""
        return self._moments(ERROR_SUMS, Block.error, lambda _: None)

    def _moments(self, about_zero: tuple[Measure, Measure], values: Measure, lost_bits: Measure) -> Moments:
        """Sum about zero, a sample or the mean: the first that lies within five deviations of the mean.

        A constant other than zero stops at its sample, so its deviations are exactly zero.
        """
        total, weights = self.total, self.weights
        has_mean = weights is None or (weights.least >= 0 and total > 0)
        if has_mean:
            first, second = self._sum(about_zero[0]), self._sum(about_zero[1])
            if _is_near(first, second, total):
                zero = first - first
                return Moments(zero, zero, first, second)
        anchor, row = self._anchor()
        origin, rest, order = values(anchor)[row], lost_bits(anchor), _by_column(anchor.true)
        offset = None if rest is None else rest[row]

        def sums(block: Block) -> tuple[Any, Any]:
            deviations, rest = np.subtract(values(block), origin, order=order), lost_bits(block)
            if rest is not None:
                deviations += rest
            if offset is not None:
                deviations -= offset
            return block.sum(deviations), block.sum_of_squares(deviations)

        first, second = self.reduce(sums, _add_each)
        if has_mean and not _is_near(first, second, total):
            offset = first / total + (0 if offset is None else offset)
            first, second = self.reduce(sums, _add_each)
        return Moments(origin, origin - origin if offset is None else offset, first, second)

    def _anchor(self) -> tuple[Block, int]:
        """Find a row with weight, as a block and a position in it."""
        row = 0
        if self.weights is not None:
            weights = self.weights.values
            row = int(weights.argmax() if self.total > 0 else weights.argmin())
        if self._whole is not None:
            return self._whole, row
        return Block(self.true.values[row : row + 1], self.pred.values[row : row + 1], None), 0


def _is_near(first: Any, second: Any, total: float) -> Any:
    """Tell whether taking the mean out of these sums loses less than two digits."""
    near = (first * (first / total) < 0.96 * second) | (first == 0)
    return near.all() if near.ndim else near


def _add_each(ours: tuple[Any, ...], theirs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(operator.add, ours, theirs))
