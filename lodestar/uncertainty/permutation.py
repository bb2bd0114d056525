"""The paired permutation test: equally good models could have swapped their predictions in any unit."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Array
from lodestar.uncertainty.blocks import MOST_BLOCKS, UnitBlocks, dealt
from lodestar.uncertainty.bounds import Settings
from lodestar.uncertainty.study import Study


def permutation_p_value(study: Study, settings: Settings, differing: Array) -> float:
    """Return the share of swaps that give as large a difference: of all swaps, if there are few enough."""
    units, rng = int(np.count_nonzero(differing)), np.random.default_rng(settings.seed)
    if abs(study.estimate) <= study.noise or not units:
        return 1.0
    count = min(units, MOST_BLOCKS)
    codes = np.full(len(differing), count)  # one last block holds all units that do not differ
    codes[differing] = dealt(units, count, rng)
    blocks = UnitBlocks(study, codes if study.clusters is None else codes[study.clusters], settings, rng)
    # Swapping all the other blocks only changes the sign, so half of the swaps say it all.
    exact = 2 ** (count - 1) <= settings.resamples

    def differences(numbers: Array) -> Any:
        if exact:
            return np.abs(blocks.swapped(numbers[:, None] >> np.arange(blocks.count) & 1 == 1))
        return np.abs(blocks.swapped(rng.integers(2, size=(len(numbers), blocks.count), dtype=bool)))

    sizes = blocks.collect(2 ** (count - 1) if exact else settings.resamples, differences)
    # Random swaps count the observed one too. A swap without a score counts against the difference.
    smaller = np.count_nonzero(sizes < abs(study.estimate) - 100 * study.noise)
    return float(1 - smaller / (len(sizes) + (not exact)))
