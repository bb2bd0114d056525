"""What the curves share: choosing their points, and turning running counts into rates."""

from __future__ import annotations

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.division import stand_in
from lodestar.options import ZeroDivision


def point_count(column: Array) -> str:
    return "1 point" if len(column) == 1 else f"{len(column):,} points"


def led_by(first: float, rest: Array) -> Floats:
    joined = np.empty(len(rest) + 1)
    joined[0], joined[1:] = first, rest
    return joined


def recall_moves(positives: Array) -> Array:
    """Mark the inner points at which, or just after which, a positive is found."""
    found = positives != 0
    moves: Array = found[1:-1] | found[2:]
    return moves


def ends_and(inner: Array, *columns: Array) -> list[Array]:
    """Keep the first point, the last, and those between them that ``inner`` marks."""
    kept = np.empty(len(columns[0]), dtype=bool)
    kept.fill(True)
    kept[1:-1] = inner
    places = kept.nonzero()[0]
    return [column.take(places) for column in columns]


def running_rate(running: Floats, undefined: ZeroDivision, name: str, side: str, default: float) -> Floats:
    """Turn a running weight, in place, into a share of its last value."""
    if running[-1]:
        running /= running[-1]
    else:
        running.fill(stand_in(undefined, f"{name} is undefined without {side} samples", default))
    return running
