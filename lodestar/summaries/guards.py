"""Summaries that give no score, and only refuse to add batches that would be scored wrongly together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from lodestar.arrays import Array
from lodestar.errors import InputError


class _Guard:
    """It is the same whatever the groups."""

    size = 0

    def placed(self, places: Array, count: int) -> Self:
        return self

    def whole(self) -> Self:
        return self


class SameClasses(_Guard):
    """The classes that a batch took its scores for; ``None`` if its predictions were labels."""

    def __init__(self, classes: list[Any] | None) -> None:
        self.classes = classes

    def check_addable(self, other: SameClasses) -> None:
        """Refuse a batch that lacked a class, and so misread its scores."""
        if self.classes != other.classes and None not in (self.classes, other.classes):
            raise InputError(
                f"One batch read its scores as those of {self.classes!r:.60}, and another as those of "
                f"{other.classes!r:.60}. Name all classes in labels.",
                "labels",
            )

    def merged(self, others: Sequence[SameClasses]) -> SameClasses:
        """Return the classes that all share."""
        return next((part for part in others if part.classes is not None), self)


class WholeQueries(_Guard):
    """The ids of the queries that were counted, so that none is scored in two halves."""

    def __init__(self, ids: frozenset[Any]) -> None:
        self.ids, self.size = ids, len(ids)

    def check_addable(self, other: WholeQueries) -> None:
        """Refuse a query that is in both."""
        if shared := self.ids & other.ids:
            raise InputError(
                f"Both cards have rows of query {min(shared)!r}. Keep a query's rows in one batch, and give "
                "the queries of different batches different ids.",
                "other",
            )

    def merged(self, others: Sequence[WholeQueries]) -> WholeQueries:
        """Return all the queries."""
        return WholeQueries(self.ids.union(*(other.ids for other in others)))
