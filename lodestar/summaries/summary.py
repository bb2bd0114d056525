"""What every summary can do, and how a long series of them is added."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, Self, TypeVar

from lodestar.arrays import Array, Floats


class Summary(Protocol):
    """What a formula needs of some samples."""

    @property
    def size(self) -> int:
        """Roughly how many numbers a merge copies."""

    def check_addable(self, other: Any) -> None:
        """Raise an ``InputError`` unless both could have come from one pass."""

    def merged(self, others: Sequence[Any]) -> Self:
        """Return the summary of all the samples together."""


class Grouped(Summary, Protocol):
    """A summary of each of several groups. Those that are added number their groups alike.

    A formula reads them as a *stack*: a summary whose arrays have a leading axis, with a layer per group.
    """

    def placed(self, places: Array, count: int) -> Self:
        """Give group ``i`` the number ``places[i]`` among ``count`` groups, of which the others are empty."""

    def whole(self) -> Any:
        """Return the summary of all groups together."""

    def each(self) -> Iterator[Any]:
        """Yield the summary of each group, as if it had been counted alone."""

    def stacks(self) -> Iterator[tuple[Any, Any]]:
        """Yield all groups in stacks of moderate size, each with the numbers of its groups."""

    def mixed(self, factors: Floats) -> Any:
        """Return a stack of resamples: layer ``r`` holds group ``g`` ``factors[r, g]`` times."""


class Names(tuple[Any, ...]):
    """Marks a field as labels, which are saved with their types."""

    __slots__ = ()


def names_field(names: Array | None) -> Names | None:
    """Return optional labels as a field."""
    return None if names is None else Names(names.tolist())


Part = TypeVar("Part", bound=Summary)


def extended(parts: Sequence[Part], more: Sequence[Part]) -> tuple[Part, ...]:
    """Return the parts of a sum after adding ``more``.

    Parts merge only with parts of their own size, as in a merge sort, so a long loop of small batches copies
    each count a logarithmic number of times.
    """
    kept = list(parts)
    for part in more:
        for earlier in kept:
            earlier.check_addable(part)
        kept.append(part)
        while len(kept) > 1 and kept[-2].size <= 2 * kept[-1].size:
            kept[-2:] = [kept[-2].merged(kept[-1:])]
    return tuple(kept)
