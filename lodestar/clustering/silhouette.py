"""The silhouette: is a sample nearer to its own cluster than to the next one?"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

import numpy as np

from lodestar.arrays import Array, Data, Floats, sort_order
from lodestar.clustering.base import ClusterShape
from lodestar.clustering.distances import (
    Distance,
    Tile,
    called_tiles,
    measured_rows,
    named_tiles,
    precomputed_tiles,
)
from lodestar.clustering.products import cluster_sums
from lodestar.clustering.whole_clusters import manhattan_sums, sparse_square_sums
from lodestar.division import divide
from lodestar.inputs.column import Column
from lodestar.inputs.features import Clustered, sampled
from lodestar.options import choice
from lodestar.tallies.dispatch import summarize

DistanceLike: TypeAlias = (
    Literal[
        "euclidean", "l2", "sqeuclidean", "manhattan", "l1", "cityblock", "cosine", "hamming", "precomputed"
    ]
    | Callable[[Floats, Floats], float]
)
_SYNONYMS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}


class Silhouette(ClusterShape):
    """How much nearer a sample is to the rest of its cluster than to the nearest other cluster.

    :param features: a dense or sparse row for each sample; if precomputed, its distances to all samples.
    :param metric: the name of a distance, or a symmetric function of two rows.
    """

    sklearn_name = "silhouette_score"
    bounds = (-1.0, 1.0)
    refusals = (
        "``metric`` is no known distance, or is a function that does not return a finite number.",
        'With ``metric="precomputed"``, the distances are not square, are negative, or are not 0 on the '
        "diagonal.",
        "``sample_size`` is not a positive integer, or draws one cluster or one for each sample.",
        "A sample is to be drawn, and ``random_state`` is neither a seed below 2³² nor a NumPy generator.",
    )

    def silhouettes(self, data: Clustered, drawn: Array | None = None) -> Floats:
        """Return each sample's value; 0 if it is alone in its cluster."""
        own, nearest = _mean_distances(data, self.metric, drawn)
        return divide(nearest - own, np.maximum(own, nearest) * (data.sizes[data.codes] > 1))

    def value(self, summary: Clustered) -> Any:
        drawn = (
            (summary,) if self.sample_size is None else sampled(summary, self.sample_size, self.random_state)
        )
        values = self.silhouettes(*drawn)
        return np.add.reduce(values) / len(values)

    def __init__(self, *, metric: Any, sample_size: Any = None, random_state: Any = None) -> None:
        self.metric = (
            metric if callable(metric) else choice(Distance, _SYNONYMS.get(str(metric), metric), "metric")
        )
        self.sample_size, self.random_state = sample_size, random_state
        self.pairwise = self.metric is Distance.PRECOMPUTED

    @classmethod
    def score(
        cls,
        features: Data,
        labels: Data,
        *,
        metric: DistanceLike = "euclidean",
        sample_size: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
    ) -> float:
        """Return the mean silhouette{equivalent}.

        :param sample_size: score only this many random samples, measured among themselves.
        :param random_state: the seed or generator that draws them; by default NumPy's global one.
        """
        return cls(metric=metric, sample_size=sample_size, random_state=random_state)._score(features, labels)

    @classmethod
    def per_sample(cls, features: Data, labels: Data, *, metric: DistanceLike = "euclidean") -> Floats:
        """Return each sample's silhouette, as scikit-learn's ``silhouette_samples`` does.

        :returns: one value per sample; 0 for a sample that is alone in its cluster.
        """
        silhouette = cls(metric=metric)
        return silhouette.silhouettes(summarize(silhouette, features, labels, None))


def _mean_distances(data: Clustered, metric: Any, drawn: Array | None) -> Floats:
    """Return each sample's mean distance to the rest of its own cluster, and to the nearest other."""
    order = sort_order(data.codes)
    means = _without_pairs(data, metric, order)
    if means is None:
        means = _MeanDistances(data.codes[order], data.sizes)
        for rows, columns, tile in _tiles(data, metric, order, drawn):
            means.add_tile(rows, columns, tile)
            if columns.start >= rows.stop:
                means.add_tile(columns, rows, tile.T)
    found = np.empty((2, len(order)))
    found[:, order] = means.finished()
    return found


def _without_pairs(data: Clustered, metric: Any, order: Array) -> _MeanDistances | None:
    """Measure to whole clusters, where the distance allows it and that is both quicker and accurate."""
    if 24 * len(data.sizes) >= len(order):
        return None
    sparse = data.features.entries is not None
    totals: Iterator[Array | None]
    if metric is Distance.MANHATTAN and not sparse:
        totals = manhattan_sums(data.rescaled().values[order], data.sizes)
    elif metric in (Distance.COSINE, Distance.SQUARED) and sparse:
        totals = sparse_square_sums(*measured_rows(_in_order(data, metric, order), metric), data.sizes)
    else:
        return None
    means = _MeanDistances(data.codes[order], data.sizes)
    for cluster, sums in enumerate(totals):
        if sums is None:
            return None
        means.add_sums(slice(0, len(order)), cluster, sums[None])
    return means


def _tiles(data: Clustered, metric: Any, order: Array, drawn: Array | None) -> Iterator[Tile]:
    if callable(metric):
        return called_tiles(data.features, order, metric)
    if metric is Distance.PRECOMPUTED:
        return precomputed_tiles(data.rescaled(), order, order if drawn is None else drawn[order])
    return named_tiles(_in_order(data, metric, order), metric)


def _in_order(data: Clustered, metric: Distance, order: Array) -> Column:
    unitless = metric in (Distance.COSINE, Distance.HAMMING)
    return (data.features if unitless else data.rescaled()).take(order)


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

    def add_tile(self, rows: slice, columns: slice, tile: Array) -> None:
        """Take in the distances from ``rows`` to the next ``columns``."""
        codes, starts = self._codes, self._starts
        first, last = codes.item(columns.start), codes.item(columns.stop - 1)
        if last - first < 24:
            sums = cluster_sums(tile, codes[columns] - first, last + 1 - first).T
        else:
            sums = np.add.reduceat(tile, np.maximum(starts[first : last + 1] - columns.start, 0), axis=1).T
        sums[0] += self._running[rows]
        unfinished = starts.item(last + 1) > columns.stop
        self._running[rows] = sums[-1] if unfinished else 0
        if len(sums) > unfinished:
            self.add_sums(rows, first, sums[: len(sums) - unfinished])

    def add_sums(self, rows: slice, first: int, sums: Array) -> None:
        """Take in the total distances from ``rows`` to whole clusters, from the ``first`` on."""
        stop, starts = first + len(sums), self._starts
        members = np.arange(max(rows.start, starts.item(first)), min(rows.stop, starts.item(stop)))
        own = self._codes[members] - first, members - rows.start
        self._own[members] = sums[own]
        sums[own] = np.inf
        sums /= self._sizes[first:stop, None]
        np.minimum(self._nearest[rows], np.minimum.reduce(sums), out=self._nearest[rows])

    def finished(self) -> tuple[Floats, Floats]:
        """Return both means, once every distance is in."""
        return divide(self._own, self._sizes[self._codes] - 1), self._nearest
