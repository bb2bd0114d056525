"""Weighted sums over rows: the summary of every metric that is a mean, or a formula of a few means."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.inputs.groups import Groups
from lodestar.inputs.weights import Weights
from lodestar.summaries.moments import Moments
from lodestar.summaries.spans import add_each, spans


class Largest(NamedTuple):
    """A term that parts join by their maximum. It is never negative."""

    values: Any


@dataclass(slots=True, eq=False, repr=False)
class Sums:
    """A few terms, each a number or an array over columns. In a stack, all have the axes (layer, column)."""

    terms: tuple[Any, ...]
    """Weighted sums, ``Moments`` or ``Largest``."""
    samples: Any
    total: Any
    """The sum of the weights."""
    negative: Any
    """The size of the sum of the negative weights."""
    basis: Any = None
    """What the columns stand for, in a kind of sums that has to match them."""

    @classmethod
    def of(
        cls,
        terms: tuple[Any, ...],
        samples: int,
        weights: Weights | None,
        groups: Groups | None,
        basis: Any = None,
    ) -> Self:
        """Complete the terms of so many samples with their weight."""
        sizes = samples if groups is None else groups.sizes[:, None]
        if weights is None:
            return cls(terms, sizes, sizes, 0 * sizes, basis)
        total = weights.total if groups is None else groups.totals(weights)[:, None]
        negative = 0.0 * sizes
        if weights.least < 0:
            negative -= sum(span.sum(weights[span.rows] < 0) for span in spans(samples, weights, groups))
        return cls(terms, sizes, total, negative, basis)

    @property
    def size(self) -> int:
        """Roughly how many numbers are stored."""
        return sum(map(_size, self.terms), _size(self.total))

    @property
    def weights(self) -> Floats:
        """Numbers that sum to the total weight, and are all zero only if every weight was."""
        return np.array([self.negative, -self.negative, self.total], dtype=np.float64)

    def means(self) -> list[Any]:
        """Return the weighted mean of each term."""
        return [term / self.total for term in self.terms]

    def check_addable(self, other: Self) -> None:
        """Sums with no basis always add."""

    def merged(self, others: Sequence[Self]) -> Self:
        """Add sums over the same columns."""
        parts = (self, *others)
        if not any(isinstance(term, tuple) for term in self.terms):  # plain sums need no stack
            with np.errstate(all="ignore"):
                *sums, samples, total, negative = reduce(
                    add_each, [(*x.terms, x.samples, x.total, x.negative) for x in parts]
                )
            return type(self)(tuple(sums), samples, total, negative, self.basis)
        terms = tuple(_stacked(term) for term in zip(*(part.terms for part in parts), strict=True))
        weights = np.array([(part.samples, part.total, part.negative) for part in parts]).swapaxes(0, 1)
        return type(self)(terms, *weights, basis=self.basis)._pooled(None)  # type: ignore[misc]

    def map(self, change: Callable[[Array], Any]) -> Self:
        """Apply one change to every array."""
        terms = tuple(changed(term, change) for term in self.terms)
        return type(self)(terms, change(self.samples), change(self.total), change(self.negative), self.basis)

    def placed(self, places: Array, count: int) -> Self:
        """Renumber the groups."""
        return self.map(lambda layers: scattered(layers, places, count))

    def whole(self) -> Self:
        """Add the groups."""
        return self._with_scalar_weights()._pooled(None)

    def each(self) -> Iterator[Self]:
        """Yield each group's sums."""
        terms = [map(type(x), *x) if isinstance(x, tuple) else x for x in self.terms]
        weights = (x.ravel().tolist() for x in (self.samples, self.total, self.negative))
        for samples, total, negative, *own in zip(*weights, *terms, strict=True):
            yield type(self)(tuple(own), samples, total, negative, self.basis)

    def stacks(self) -> Iterator[tuple[Any, Self]]:
        """Yield the groups, which are a stack already."""
        yield slice(None), self

    def mixed(self, factors: Floats) -> Self:
        """Return a stack of resamples."""
        return self._pooled(factors)

    def _with_scalar_weights(self) -> Self:
        return replace(self, samples=self.samples[:, 0], total=self.total[:, 0], negative=self.negative[:, 0])

    @np.errstate(all="ignore")
    def _pooled(self, factors: Floats | None) -> Self:
        """Join the first axis: each layer once, or as often as each row of ``factors`` says."""

        def add(layers: Array) -> Any:
            return layers.sum(axis=0) if factors is None else factors @ layers

        def pool(term: Any) -> Any:
            if isinstance(term, Largest):
                if factors is None:
                    return Largest(term.values.max(axis=0))
                return Largest((term.values * (factors > 0)[..., None]).max(axis=1))
            if not isinstance(term, Moments):
                return add(term)
            shape = self.total.shape + (1,) * (term.first.ndim - self.total.ndim)
            totals = self.total.reshape(shape)
            moved = term.about_one_centre(totals, totals + 2 * self.negative.reshape(shape))
            return Moments(moved.origin, moved.offset, add(moved.first), add(moved.second))

        terms = tuple(map(pool, self.terms))
        return type(self)(terms, add(self.samples), add(self.total), add(self.negative), self.basis)


def per_layer(term: Any) -> Any:
    """Drop the axis of columns from a term that has one number for each row."""
    return term[..., 0] if isinstance(term, np.ndarray) and term.ndim else term


def changed(term: Any, change: Callable[[Array], Any]) -> Any:
    """Apply a change to each array of a term."""
    return type(term)(*map(change, term)) if isinstance(term, tuple) else change(term)


def scattered(layers: Array, places: Array, count: int) -> Array:
    """Return ``count`` layers of zeros, but for the given ones at their places."""
    spread = np.zeros((count, *layers.shape[1:]), dtype=layers.dtype)
    spread[places] = layers
    return spread


def _size(term: Any) -> int:
    return sum(map(_size, term)) if isinstance(term, tuple) else getattr(term, "size", 1)


def _stacked(parts: tuple[Any, ...]) -> Any:
    """Give the same term of several parts a leading axis."""
    if isinstance(parts[0], tuple):
        return type(parts[0])(*map(np.array, zip(*parts, strict=True)))
    return np.array(parts)
