"""Weighted quantiles, along the last axis.

Each comes as two bounds: the least value with ``share`` of the weight at or below it, and the least with more
than that. They differ when the weight splits exactly, as at the median of an even number of samples.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.arrays import BLOCK, Array, Floats, blocks
from lodestar.inputs.weights import Weights

# Shares this close are equal: weights of 0.1 and 0.2 balance one of 0.3.
_TIE = 4 * np.finfo(np.float64).eps
_LONG = 5000


def quantile_bounds(values: Array, weights: Weights | None, share: float) -> tuple[Any, Any]:
    """Return both bounds for ``0 < share < 1``. The values may be reordered in place."""
    if weights is None:
        return _selected(values, share)
    shares = weights[:] / weights.total
    search = _sorted if len(shares) < _LONG or weights.least < 0 else _narrowed
    if values.ndim == 1:
        return search(values, shares, share)
    step = BLOCK // (2 * len(shares))
    pieces = [values[rows] for rows in blocks(len(values), step)] if step and search is _sorted else values
    lower, upper = np.column_stack([search(piece, shares, share) for piece in pieces])
    return lower, upper


def _selected(values: Array, share: float) -> tuple[Any, Any]:
    """Partition once: NumPy is several times slower when asked for two positions."""
    length = values.shape[-1]
    place = min(int(share * length), length - 1)
    values.partition(place)
    upper = values.T[place]
    return np.maximum.reduce(values[..., :place], -1) if place == share * length else upper, upper


def _sorted(values: Array, shares: Floats, share: float) -> tuple[Any, Any]:
    order = values.argsort()
    starts: Any = 0 if values.ndim == 1 else np.arange(0, values.size, len(shares))
    ordered = values.take(order if values.ndim == 1 else order + starts[:, None])
    # Rounded to one coarse grid, the shares add up exactly; what the rounding left is too small to drift.
    mass = np.add.reduce(np.abs(shares))
    coarse = (shares + 2 * mass) - 2 * mass
    # A complex number carries both parts through one gather and one running sum.
    parts = (coarse + 1j * (shares - coarse)).take(order).cumsum(-1)
    below = parts.real + parts.imag
    excess = below - share * below[..., -1:]
    # Equal values count together, or their order would matter under negative weights.
    excess[..., :-1][ordered[..., :-1] == ordered[..., 1:]] = -np.inf
    excess[..., -1] = np.inf
    lower, upper = (excess >= -_TIE).argmax(-1), (excess > _TIE).argmax(-1)
    return ordered.take(starts + lower), ordered.take(starts + upper)


def _narrowed(values: Array, shares: Floats, share: float) -> tuple[Any, Any]:
    """Sort only the values in a bracket that a sample suggests; if the bracket misses, sort them all."""
    step = int(len(values) ** (1 / 3)) | 1
    order = values[::step].argsort()
    sample, below = values[::step][order], shares[::step][order].cumsum()
    margin = 3 / math.sqrt(len(sample))
    places = below.searchsorted([(share - margin) * below[-1], (share + margin) * below[-1]])
    low, high = sample.take(places, mode="clip")
    under, over = values < low, values > high
    inside = np.flatnonzero(~(under | over))
    # The least and the greatest value stand for everything on their side of the bracket.
    lower, upper = _sorted(
        np.append(values[inside], [values.min(), values.max()]),
        np.append(shares[inside], [(shares * under).sum(), (shares * over).sum()]),
        share,
    )
    return (lower, upper) if low <= lower and upper <= high else _sorted(values, shares, share)
