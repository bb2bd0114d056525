"""Sums over the outputs of a regression, and the five of them that an ``ErrorSums`` holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from lodestar.errors import InputError
from lodestar.inputs.names import as_names, in_order, preview
from lodestar.inputs.regression import overflow
from lodestar.summaries.residuals import Residuals, all_finite
from lodestar.summaries.summary import Names
from lodestar.summaries.sums import Sums, changed


class OutputSums(Sums):
    """The columns are outputs, and the ``basis`` is their names if a frame gave any."""

    __slots__ = ()

    @classmethod
    def of_residuals(cls, terms: tuple[Any, ...], data: Residuals) -> Self:
        """Complete the terms that were taken of ``data``."""
        return cls.of(terms, data.samples, data.weights, data.groups, data.names)

    @property
    def names(self) -> Any:
        """The outputs' names, if they have any."""
        return self.basis

    def outputs(self) -> list[Any]:
        """Return the outputs' names, or their positions."""
        first = self.terms[0]
        shape = np.shape(first[-1] if isinstance(first, tuple) else first)
        return self.basis or list(range(shape[-1] if shape else 1))

    def check_addable(self, other: Self) -> None:
        """Refuse sums of other outputs."""
        if set(self.outputs()) != set(other.outputs()) or (self.basis is None) != (other.basis is None):
            ours, theirs = (preview(as_names(part.outputs())) for part in (self, other))
            raise InputError(
                f"The tallies have different outputs, {ours} and {theirs}. Count the same columns in every "
                "batch, as frames in all or as arrays in all.",
                "other",
            )

    def merged(self, others: Sequence[Self]) -> Self:
        """Add sums, matching outputs by name. If the parts order them differently, they are sorted."""
        parts = [self, *others]
        if any(part.basis != self.basis for part in others):
            parts = [part._in_order(in_order(self.basis)) for part in parts]
        sums = Sums.merged(parts[0], parts[1:])
        if not all_finite((*sums.terms, sums.total + 2.0 * sums.negative)):
            raise overflow()
        return sums

    def _in_order(self, names: list[Any]) -> Self:
        places = {name: place for place, name in enumerate(self.basis)}
        order = [places[name] for name in names]
        terms = tuple(changed(term, lambda sums: sums[..., order]) for term in self.terms)
        return replace(self, terms=terms, basis=names)


class ErrorTotals(OutputSums):
    """The sums that ``Residuals`` compute on demand, all computed and kept."""

    __slots__ = ()

    @classmethod
    def count(cls, data: Residuals) -> Self:
        """Take every sum."""
        terms = data.squared(), data.absolute(), data.largest(), data.true_moments(), data.error_moments()
        return cls.of_residuals(tuple(changed(term, np.atleast_1d) for term in terms), data)

    def squared(self) -> Any:
        """Return the weighted sum of the squared errors."""
        return self.terms[0]

    def absolute(self) -> Any:
        """Return the weighted sum of the absolute errors."""
        return self.terms[1]

    def largest(self) -> Any:
        """Return the largest absolute error of a row with weight."""
        return self.terms[2]

    def true_moments(self) -> Any:
        """Return the moments of the truth."""
        return self.terms[3]

    def error_moments(self) -> Any:
        """Return the moments of the errors."""
        return self.terms[4]

    def fields(self) -> dict[str, Any]:
        """Return everything held."""
        return {
            "outputs": None if self.basis is None else Names(self.basis),
            "samples": np.array([int(self.samples)]),
            "total": np.array([float(self.total)]),
            "negative": np.array([float(self.negative)]),
            "squared": self.squared(),
            "absolute": self.absolute(),
            "largest": self.largest().values,
            "true_moments": np.array(self.true_moments()),
            "error_moments": np.array(self.error_moments()),
        }
