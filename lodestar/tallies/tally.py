"""What all tallies share: adding, comparing, saving, slicing by group and counting over partitions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

import numpy as np

from lodestar.arrays import Label
from lodestar.errors import InputError
from lodestar.inputs.groups import read_groups
from lodestar.inputs.names import in_order
from lodestar.inputs.partitions import is_partitioned, reduce_partitions
from lodestar.inputs.weights import no_weight
from lodestar.tallies.saved import Saved, load, save


class Counts(Protocol):
    """What a tally holds."""

    @property
    def size(self) -> int:
        """Roughly how many numbers are stored."""

    @property
    def weights(self) -> Any:
        """Numbers whose last axis sums to the total weight; all zero only if every weight was."""

    def check_addable(self, other: Any) -> None:
        """Raise an ``InputError`` unless both could have come from one pass."""

    def merged(self, others: Sequence[Any]) -> Self:
        """Return the counts of all the samples together."""

    def fields(self) -> dict[str, Any]:
        """Return everything held, in a form that depends on the data alone: arrays and JSON values."""


State = TypeVar("State", bound=Counts)

# Reads and counts (*data, partial=...). Partial data may weigh nothing, and give None if they are empty.
Count = Callable[..., State | None]


class Tally(Generic[State]):
    """A summary of data that can be added to another of its kind."""

    __slots__ = ("_parts",)
    _parts: tuple[State, ...]
    # NumPy would otherwise try to add a tally to each element of an array.
    __array_ufunc__: ClassVar[None] = None

    def __init__(self) -> None:
        name = type(self).__name__
        raise TypeError(f"Make a {name} with {name}.compute, {name}.empty or {name}.from_json.")

    @classmethod
    def _of(cls, *parts: State | None) -> Self:
        tally = object.__new__(cls)
        tally._parts = tuple(part for part in parts if part is not None)
        return tally

    @classmethod
    def empty(cls) -> Self:
        """Return the tally of no samples, to start a loop from.

        :returns: a tally that can be added to any other of its kind.
        """
        return cls._of()

    def _merged(self) -> State | None:
        parts = self._parts
        if len(parts) > 1:
            self._parts = parts = (parts[0].merged(parts[1:]),)
        return parts[0] if parts else None

    def _counts(self) -> State:
        """Return the counts for a metric to read, refusing what it would refuse as data."""
        state = self._merged()
        if state is None:
            raise InputError(f"This {type(self).__name__} is empty. Add at least one sample.", "y_true")
        weights = state.weights
        if weights.ndim == 1 and weights.dtype.kind == "f" and np.add.reduce(weights) == 0:
            raise no_weight(cancelled=bool(weights.any()))
        return state

    def __add__(self, other: Self) -> Self:
        """Return the tally of the samples of both."""
        if not isinstance(other, Tally):
            return NotImplemented
        if type(other) is not type(self):
            raise InputError(f"A {type(other).__name__} cannot be added to a {type(self).__name__}.", "other")
        parts = list(self._parts)
        for part in other._parts:
            for earlier in parts:
                earlier.check_addable(part)
            parts.append(part)
            # Parts merge only with parts of their own size, as in a merge sort, so a long loop of small
            # batches copies each count a logarithmic number of times.
            while len(parts) > 1 and parts[-2].size <= 2 * parts[-1].size:
                parts[-2:] = [parts[-2].merged(parts[-1:])]
        return self._of(*parts)

    def __radd__(self, other: Literal[0]) -> Self:
        """Accept the 0 that ``sum`` starts from."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def _fields(self) -> dict[str, Any] | None:
        state = self._merged()
        return None if state is None else state.fields()

    def _value(self) -> object:
        # Two samples and a weight of 2.0 are the same count, and so are a tag and a column of that name.
        fields = self._fields() or {}
        return tuple(
            (name, _frozen(value)) for name, value in fields.items() if name not in ("weighted", "naming")
        )

    def __eq__(self, other: object) -> bool:
        """Compare labels, options and counts."""
        return self._value() == other._value() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._merged(),)

    def to_json(self) -> str:
        """Save the tally as standard JSON.

        :returns: text that :meth:`from_json` turns into an equal tally.
        :raises InputError: if a label is not a number, a string, bytes, a date or an Enum member.
        """
        return save(type(self).__name__, self._fields())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Open a saved tally.

        :param text: what :meth:`to_json` returned.
        :returns: a tally equal to the one that was saved.
        :raises InputError: if the text is damaged, inconsistent, of another kind or of a newer format.
        """
        return cls._of(load(cls.__name__, text, cls._restored))

    @staticmethod
    def _restored(saved: Saved) -> State:
        """Rebuild the counts from their fields, checking all that the counting guarantees."""
        raise NotImplementedError

    @classmethod
    def _compute(cls, count: Count[State], **data: Any) -> Self:
        """Count ``data``, which are passed on in order, where they live."""
        if is_partitioned(*data.values()):
            tally: Self = reduce_partitions(partial(cls._of_partition, count), sum, data)
            return tally._checked_whole(data)
        return cls._of(count(*data.values()))

    @classmethod
    def _of_partition(cls, count: Count[State], **data: Any) -> Self:
        return cls._of(count(*data.values(), partial=True))

    def _checked_whole(self, partitioned: dict[str, Any]) -> Self:
        """Refuse the sum of all partitions where one pass would have refused the data."""
        state = self._merged()
        if state is None:
            name = next(iter(partitioned))
            raise InputError(f"{name} is empty. Pass at least one sample.", name)
        if state.weights.sum() == 0:
            # Weights that cancel within a cell leave no trace, so only they can say which error this is.
            raise no_weight(cancelled=bool((partitioned["sample_weight"] != 0).any().compute()))
        return self

    @classmethod
    def _per_group(cls, count: Count[State], groups: Any, **data: Any) -> dict[Label, Self]:
        """Count each group's rows alone."""
        if is_partitioned(groups, *data.values()):
            split = partial(cls._split, count, partial=True)
            tallies: dict[Label, Self] = reduce_partitions(split, _add_groups, {**data, "groups": groups})
            if not any(tally._parts[0].weights.sum() for tally in tallies.values()):
                sum(tallies.values(), cls.empty())._checked_whole(data)
            return tallies
        return cls._split(count, groups, **data)

    @classmethod
    def _split(
        cls, count: Count[State], groups: Any, *, partial: bool = False, **data: Any
    ) -> dict[Label, Self]:
        columns, slices = read_groups(groups, data, partial=partial)
        try:
            return {
                key: cls._of(count(*[column and column.take(rows) for column in columns], partial=True))
                for key, rows in slices.items()
            }
        except InputError as error:
            in_group = error
        # The same fault in the whole input names a position that the caller can find.
        count(*data.values(), partial=partial)
        raise in_group


def _frozen(value: Any) -> Any:
    return tuple(value.ravel().tolist()) if isinstance(value, np.ndarray) else value


def _add_groups(mappings: Sequence[dict[Any, Any]]) -> dict[Any, Any]:
    keys = in_order({key for mapping in mappings for key in mapping})
    return {key: sum(mapping[key] for mapping in mappings if key in mapping) for key in keys}


Kind = TypeVar("Kind", bound=Tally[Any])


def given_tally(first: object, *kinds: type[Kind], **beside: object) -> Kind | None:
    """Return ``first`` if it is a tally standing in for the data, and ``None`` if it is data.

    ``beside`` are the arguments that a tally has already taken into account.
    """
    if not isinstance(first, Tally):
        return None
    if not isinstance(first, kinds):
        wanted = " or a ".join(kind.__name__ for kind in kinds)
        raise InputError(
            f"This metric cannot be read exactly from a {type(first).__name__}. Pass a {wanted} or data.",
            "y_true",
        )
    for argument, value in beside.items():
        if value is not None:
            name = type(first).__name__
            advice = (
                "Leave it out." if argument.startswith(("y_", "labels_")) else f"Pass it to {name}.compute."
            )
            raise InputError(f"{argument} cannot be given beside a {name}. {advice}", argument)
    return first
