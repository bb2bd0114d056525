"""Matrix products of the size of a tile."""

from __future__ import annotations

import numpy as np

from lodestar.arrays import Array, Floats, blocks

# OpenBLAS keeps a product of this many multiplications on one thread.
_SERIAL = 1 << 18


def product(left: Array, right: Array) -> Floats:
    """Multiply a small product in strips: on a busy machine, waiting for a thread takes 20 times as long."""
    if not _SERIAL < len(left) * right.size < 64 * _SERIAL:
        whole: Floats = left @ right
        return whole
    result = np.empty((len(left), right.shape[1]))
    for rows in blocks(len(left), max(1, _SERIAL // right.size)):
        np.matmul(left[rows], right, out=result[rows])
    return result


def cluster_sums(values: Array, codes: Array, count: int) -> Floats:
    """Sum each row of ``values`` by the cluster of its columns, of which there are few."""
    return product(values, np.eye(count).take(codes, axis=0))
