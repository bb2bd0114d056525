"""Placements: the share of one side's weight that a score outranks, with ties as halves."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.summaries.score_order import descending, exact_scores, pooled


def share_below(at_or_above: Any, tied: Any, total: Any) -> Any:
    """Return each score's placement, from the weight at or above it and at it; 0 if there is no weight."""
    share = total - at_or_above + tied * 0.5
    return np.divide(share, np.where(total != 0, total, math.inf), out=share)


def placements(scores: Array, *sides: Floats) -> list[Floats]:
    """Return each row's placement among each of the ``sides``, which hold one weight per row."""
    order, starts = descending(exact_scores(scores))
    found = np.empty((len(sides), len(order)))
    for placed, weights in zip(found, sides, strict=True):
        tied = pooled(weights.take(order), starts)
        running = tied.cumsum()
        shares = share_below(running, tied, running[-1])
        placed[order] = shares if starts is None else shares.repeat(np.diff(starts, append=len(order)))
    return list(found)
