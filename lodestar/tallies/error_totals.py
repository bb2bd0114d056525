"""What an ``ErrorSums`` holds: a few sums per output."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lodestar.arrays import Floats, blocks
from lodestar.errors import InputError
from lodestar.inputs.names import as_names, in_order, preview
from lodestar.inputs.regression import overflow
from lodestar.tallies.moments import Moments, merge_moments
from lodestar.tallies.residuals import ERROR_SUMS, TRUE_SUMS, Block, Residuals, all_finite
from lodestar.tallies.saved import Names, Saved, require

_SQUARED, _ABSOLUTE, _LARGEST, _TRUE, _ERROR = 0, 1, 2, slice(3, 7), slice(7, 11)


@dataclass(slots=True, eq=False, repr=False)
class ErrorTotals:
    """The sums that ``Residuals`` computes on demand, all computed and kept."""

    names: list[Any] | None
    samples: int
    total: float
    negative: float
    """The size of the sum of the negative weights."""
    table: Floats
    """A column per output: squared, absolute and largest error, then the truth's and the errors' moments."""

    @staticmethod
    def of(data: Residuals) -> ErrorTotals:
        """Take every sum."""
        data.in_one_pass(*TRUE_SUMS, *ERROR_SUMS, Block.absolute_error)
        rows = [data.squared(), data.absolute(), data.largest(), *data.true_moments(), *data.error_moments()]
        weights, negative = data.weights, 0.0
        if weights is not None and weights.least < 0:
            negative = -float(sum(np.minimum(weights[part], 0).sum() for part in blocks(data.samples)))
        table = np.array(rows).reshape(len(rows), -1)
        return ErrorTotals(data.names, data.samples, float(data.total), negative, table)

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return self.table.size

    @property
    def weights(self) -> Floats:
        """Numbers that sum to the total weight, and are all zero only if every weight was."""
        return np.array([self.negative, -self.negative, self.total])

    def squared(self) -> Any:
        """Return the weighted sum of the squared errors."""
        return self.table[_SQUARED]

    def absolute(self) -> Any:
        """Return the weighted sum of the absolute errors."""
        return self.table[_ABSOLUTE]

    def largest(self) -> Any:
        """Return the largest absolute error of a row with weight."""
        return self.table[_LARGEST]

    def true_moments(self) -> Moments:
        """Return the moments of the truth."""
        return Moments(*self.table[_TRUE])

    def error_moments(self) -> Moments:
        """Return the moments of the errors."""
        return Moments(*self.table[_ERROR])

    def outputs(self) -> list[Any]:
        """Return the outputs' names, or their positions."""
        return self.names or list(range(self.table.shape[1]))

    def check_addable(self, other: ErrorTotals) -> None:
        """Refuse sums of other outputs."""
        if self.table.shape != other.table.shape or set(self.names or ()) != set(other.names or ()):
            ours, theirs = (preview(as_names(part.outputs())) for part in (self, other))
            raise InputError(
                f"The tallies have different outputs, {ours} and {theirs}. Count the same columns in every "
                "batch, as frames in all or as arrays in all.",
                "other",
            )

    def _table_for(self, names: list[Any] | None) -> Floats:
        if names is None or names == self.names:
            return self.table
        places = {name: place for place, name in enumerate(self.outputs())}
        return self.table[:, [places[name] for name in names]]

    @np.errstate(all="ignore")
    def merged(self, others: Sequence[ErrorTotals]) -> ErrorTotals:
        """Add sums, matching outputs by name. If the parts order them differently, they are sorted."""
        parts = [self, *others]
        names = self.names if all(part.names == self.names for part in others) else in_order(self.outputs())
        tables = np.array([part._table_for(names) for part in parts])
        totals, negatives = np.array([(part.total, part.negative) for part in parts]).T
        masses = totals + 2 * negatives
        table = tables.sum(axis=0)
        table[_LARGEST] = tables[:, _LARGEST].max(axis=0)
        for rows in (_TRUE, _ERROR):
            table[rows] = merge_moments(tables[:, rows], totals, masses)
        if not (all_finite(table) and math.isfinite(masses.sum())):
            raise overflow()
        samples = sum(part.samples for part in parts)
        return ErrorTotals(names, samples, float(totals.sum()), float(negatives.sum()), table)

    def fields(self) -> dict[str, Any]:
        """Return everything held."""
        return {
            "outputs": None if self.names is None else Names(self.names),
            "samples": np.array([self.samples]),
            "total": np.array([self.total]),
            "negative": np.array([self.negative]),
            "squared": self.squared(),
            "absolute": self.absolute(),
            "largest": self.largest(),
            "true_moments": self.table[_TRUE],
            "error_moments": self.table[_ERROR],
        }

    @staticmethod
    def restored(saved: Saved) -> ErrorTotals:
        """Rebuild saved sums."""
        named = saved.has("outputs")
        names = saved.names("outputs", mixed=True).tolist() if named else saved.option("outputs", None)
        samples = int(saved.integers("samples", 1, least=1)[0])
        total, negative = float(saved.floats("total", 1)[0]), float(saved.floats("negative", 1)[0])
        squared = saved.floats("squared", len(names) if named else None)
        width = len(squared)
        require(width > named, "it has too few outputs")
        sums = [saved.floats(name, width) for name in ("absolute", "largest")]
        moments = [saved.floats(name, 4 * width) for name in ("true_moments", "error_moments")]
        table = np.concatenate([squared, *sums, *moments]).reshape(-1, width)
        totals = ErrorTotals(names, samples, total, negative, table)
        require(negative >= 0 and total >= -negative * (1 + 1e-6), "its weights do not add up")
        require((totals.largest() >= 0).all(), "its largest error is negative")
        require(negative or totals._is_possible(), "its sums contradict each other")
        return totals

    def _is_possible(self) -> bool:
        """Test what holds between sums under weights that are not negative, up to rounding and underflow."""
        total, squared, absolute, error = self.total, self.squared(), self.absolute(), self.error_moments()
        if not total:
            return not np.any([squared, absolute, self.largest(), *self.true_moments()[2:], *error[2:]])
        slack = 1e-300 * max(total, 1.0)
        from_moments = error.spread(total) + error.mean(total) * (error.mean(total) * total)
        at_most = [
            (0, absolute),
            (absolute, self.largest() * total),
            (absolute * (absolute / total), squared),
            (squared, self.largest() * absolute),
            (squared, from_moments),
            (from_moments, squared),
            *((x.first * (x.first / total), x.second) for x in (self.true_moments(), error)),
        ]
        return all((low <= high * (1 + 1e-6) + slack).all() for low, high in at_most)
