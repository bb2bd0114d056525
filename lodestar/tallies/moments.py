"""Weighted moments about a centre near the mean, which stay accurate however far the data are from zero."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Floats


class Moments(NamedTuple):
    """Sums of deviations from ``origin + offset``, one per output.

    Two numbers place the centre more finely than one double could. It need not be the mean, which a batch
    whose weights cancel does not have.
    """

    origin: Any
    offset: Any
    first: Any
    """The weighted sum of the deviations."""
    second: Any
    """The weighted sum of their squares."""

    def mean(self, total: float) -> Any:
        """Return the weighted mean."""
        return self.origin + (self.offset + self.first / total)

    def spread(self, total: float) -> Any:
        """Return the weighted sum of squared deviations from the mean."""
        return self.second - self.first * (self.first / total)


def merge_moments(parts: Floats, totals: Floats, masses: Floats) -> Floats:
    """Move the moments of each part, the rows of an array, to one centre among theirs, and add them.

    ``totals`` are the parts' sums of weights, and ``masses`` their sums of absolute weights.
    """
    origins, offsets, firsts, seconds = parts.swapaxes(0, 1)
    heaviest = masses.argmax()
    gaps = (origins - origins[heaviest]) + (offsets - offsets[heaviest])
    step = (masses / (masses.sum() or 1)) @ gaps
    offset = offsets[heaviest] + step
    gaps -= offset - offsets[heaviest]
    moved = firsts + totals[:, None] * gaps
    second = seconds + gaps * (firsts + moved)
    return np.array([origins[heaviest], offset, moved.sum(axis=0), second.sum(axis=0)])
