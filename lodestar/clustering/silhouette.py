"""The silhouette: is a sample nearer to its own cluster than to the next one?"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from lodestar.arrays import Array, Data, Floats, sort_order
from lodestar.clustering.distances import Distance, called_tiles, named_tiles, precomputed_tiles
from lodestar.division import divide
from lodestar.inputs.features import read_clustered, sampled
from lodestar.options import choice

Metric: TypeAlias = (
    Literal[
        "euclidean", "l2", "sqeuclidean", "manhattan", "l1", "cityblock", "cosine", "hamming", "precomputed"
    ]
    | Callable[[Floats, Floats], float]
)
_SYNONYMS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}


class Silhouette:
    """How much nearer a sample is to the rest of its cluster than to the nearest other cluster."""

    @staticmethod
    def score(
        features: Data,
        labels: Data,
        *,
        metric: Metric = "euclidean",
        sample_size: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
    ) -> float:
        """Return the mean silhouette, as scikit-learn's ``silhouette_score`` does.

        :param features: a dense or sparse row for each sample; if precomputed, its distances to all samples.
        :param labels: the cluster of each sample.
        :param metric: the name of a distance, or a symmetric function of two rows.
        :param sample_size: score only this many random samples, measured among themselves.
        :param random_state: the seed or generator that draws them; by default NumPy's global one.
        :returns: a value from −1 to 1; higher is better.
        :raises InputError: if the input is invalid, or there is one cluster, or one for each sample.
        """
        values = _silhouettes(features, labels, metric, sample_size, random_state)
        return float(np.add.reduce(values)) / len(values)

    @staticmethod
    def per_sample(features: Data, labels: Data, *, metric: Metric = "euclidean") -> Floats:
        """Return each sample's silhouette, as scikit-learn's ``silhouette_samples`` does.

        :param features: a dense or sparse row for each sample; if precomputed, its distances to all samples.
        :param labels: the cluster of each sample.
        :param metric: the name of a distance, or a symmetric function of two rows.
        :returns: one value per sample; 0 for a sample that is alone in its cluster.
        :raises InputError: if the input is invalid, or there is one cluster, or one for each sample.
        """
        return _silhouettes(features, labels, metric, None, None)


def _silhouettes(features: Any, labels: Any, metric: Any, sample_size: Any, random_state: Any) -> Floats:
    if not callable(metric):
        metric = choice(Distance, _SYNONYMS.get(str(metric), metric), "metric")
    data, drawn = read_clustered(features, labels, precomputed=metric is Distance.PRECOMPUTED), None
    if sample_size is not None:
        data, drawn = sampled(data, sample_size, random_state)
    order = sort_order(data.codes)
    if callable(metric):
        tiles = called_tiles(data.features, order, metric)
    elif metric is Distance.PRECOMPUTED:
        tiles = precomputed_tiles(data.rescaled(), order, order if drawn is None else drawn[order])
    else:
        unitless = metric in (Distance.COSINE, Distance.HAMMING)
        tiles = named_tiles((data.features if unitless else data.rescaled()).take(order), metric)
    means = _MeanDistances(data.codes[order], data.sizes)
    for rows, columns, tile in tiles:
        means.add(rows, columns, tile)
        if columns.start >= rows.stop:
            means.add(columns, rows, tile.T)
    values = np.empty(len(order))
    values[order] = means.silhouettes()
    return values


class _MeanDistances:
    """Each sample's distance to its own cluster and to the nearest other, for samples sorted by cluster.

    A sample meets the others in order, so it needs one running sum, however many clusters there are.
    """

    def __init__(self, codes: Array, sizes: Array) -> None:
        self._codes, self._sizes = codes, sizes
        self._starts = np.zeros(len(sizes) + 1, dtype=np.intp)
        self._starts[1:] = sizes.cumsum()
        self._own, self._running, self._nearest = np.zeros((3, len(codes)))
        self._nearest += np.inf

    def add(self, rows: slice, columns: slice, tile: Array) -> None:
        """Take in the distances from ``rows`` to the next ``columns``."""
        codes, starts = self._codes, self._starts
        first, last = codes.item(columns.start), codes.item(columns.stop - 1)
        if last - first < 16:
            sums = (codes[columns] == np.arange(first, last + 1)[:, None]).astype(np.float64) @ tile.T
        else:
            sums = np.add.reduceat(tile, np.maximum(starts[first : last + 1] - columns.start, 0), axis=1).T
        sums[0] += self._running[rows]
        unfinished = starts.item(last + 1) > columns.stop
        self._running[rows] = sums[-1] if unfinished else 0
        stop = last + 1 - unfinished
        if stop > first:
            members = np.arange(max(rows.start, starts.item(first)), min(rows.stop, starts.item(stop)))
            own = codes[members] - first, members - rows.start
            self._own[members] = sums[own]
            sums[own] = np.inf
            means = sums[: stop - first] / self._sizes[first:stop, None]
            np.minimum(self._nearest[rows], np.minimum.reduce(means), out=self._nearest[rows])

    def silhouettes(self) -> Floats:
        """Return the values, once every distance is in."""
        companions = self._sizes[self._codes] - 1
        own = divide(self._own, companions)
        return divide(self._nearest - own, np.maximum(own, self._nearest) * (companions > 0))
