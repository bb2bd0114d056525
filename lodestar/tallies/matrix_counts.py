"""The counts of label matrices: outcomes per label, and per sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats, sum_by_key
from lodestar.errors import InputError
from lodestar.inputs.matrices import Naming
from lodestar.inputs.names import check_same_kind, same_names, union
from lodestar.tallies.class_counts import check_same_view
from lodestar.tallies.outcomes import Outcomes
from lodestar.tallies.saved import Saved, names_field, require


@dataclass(slots=True, eq=False, repr=False)
class MatrixCounts:
    """Outcomes of label matrices. A metric counts only the direction that it reads; a tally has both."""

    labels: Array
    naming: Naming
    total: Floats
    per_label: Array
    """Four rows of weights: true negatives, false positives, false negatives, true positives."""
    per_row: Array
    """Three rows of counts: the false positives, false negatives and true positives within a sample."""
    weights: Array
    """The weight of the samples that have each column of ``per_row``; int64 if no weights were given."""
    samplewise: bool = False
    """Whether ``per_row`` has every sample in order. Otherwise samples with equal counts are joined."""

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return len(self.labels) + len(self.weights)

    def are_integers(self) -> bool:
        """Tell whether scikit-learn gives these outcomes as integers: when they are unweighted."""
        return self.per_label.dtype.kind == "i"

    def outcomes(self) -> Outcomes:
        """Return the outcomes of each label."""
        negatives, extra, missed, hits = self.per_label.astype(np.float64)
        return Outcomes(hits, extra, missed, lambda: negatives, self.labels)

    def row_outcomes(self) -> Outcomes:
        """Return the outcomes within each kind of sample, to be averaged with ``weights``."""
        extra, missed, hits = self.per_row.astype(np.float64)
        return Outcomes(hits, extra, missed, lambda: len(self.labels) - hits - extra - missed)

    def check_addable(self, other: object) -> None:
        """Refuse counts whose columns cannot be matched to these."""
        if not isinstance(other, MatrixCounts):
            raise InputError("A tally of class labels cannot be added to one of label matrices.", "other")
        if self.samplewise != other.samplewise:
            raise InputError("Only one tally was counted with samplewise=True. Count both alike.", "other")
        namings = {self.naming, other.naming}
        if "view" in namings:
            check_same_view(*(part.labels if part.naming == "view" else None for part in (self, other)))
        elif "position" in namings and not same_names(self.labels, other.labels):
            raise InputError(
                f"The tallies have different columns ({len(self.labels)} and {len(other.labels)}), and "
                "those of an array have no names to be matched by. Count the same columns in every batch.",
                "other",
            )
        elif (
            len(self.labels) and len(other.labels) and set(self.labels.tolist()).isdisjoint(other.labels[:1])
        ):
            check_same_kind(self.labels[0], other.labels[0], "the first tally", "other")

    def merged(self, others: Sequence[MatrixCounts]) -> MatrixCounts:
        """Add counts, matching columns by name; a label that a part lacks is absent from all its samples."""
        parts = [self, *others]
        if all(same_names(self.labels, other.labels) for other in others):
            labels, places = self.labels, [np.arange(len(self.labels))] * len(parts)
        else:
            labels, places = union([part.labels for part in parts])
        weights = np.concatenate([part.weights for part in parts])
        per_label = np.zeros((4, len(labels)), dtype=weights.dtype)
        for part, columns in zip(parts, places, strict=True):
            widened = np.zeros_like(per_label)
            widened[0] = part.total
            widened[:, columns] = part.per_label
            per_label += widened
        per_row = np.concatenate([part.per_row for part in parts], axis=1)
        if not self.samplewise:
            per_row, weights = join_rows(per_row, weights)
        naming = max((part.naming for part in parts), key=("position", "tag", "header", "view").index)
        total = np.asarray(sum(part.total for part in parts))
        return replace(
            self,
            labels=labels,
            naming=naming,
            total=total,
            per_label=per_label,
            per_row=per_row,
            weights=weights,
        )

    def fields(self) -> dict[str, Any]:
        """Return everything held."""
        return {
            "labels": names_field(self.labels),
            "naming": self.naming,
            "samplewise": self.samplewise,
            "weighted": self.weights.dtype.kind == "f",
            "total": self.total.astype(self.weights.dtype),
            "per_label": self.per_label,
            "per_row": self.per_row,
            "row_weights": self.weights,
        }

    @staticmethod
    def restored(saved: Saved) -> MatrixCounts:
        """Rebuild saved counts."""
        naming = saved.option("naming", "position", "header", "tag", "view")
        labels = saved.names("labels", ordered=naming == "tag", mixed=naming == "header")
        require(len(labels) or naming == "tag", "it has no labels")
        require(
            naming != "position" or same_names(labels, np.arange(len(labels))),
            "its positions are not 0, 1, ...",
        )
        weighted, samplewise = saved.option("weighted", True, False), saved.option("samplewise", True, False)
        total = saved.weights("total", weighted, 1)[0]
        per_label = saved.weights("per_label", weighted, 4 * len(labels)).reshape(4, -1)
        weights = saved.weights("row_weights", weighted)
        per_row = saved.integers("per_row", 3 * len(weights), below=len(labels) + 1).reshape(3, -1)
        require((per_row.sum(axis=0) <= len(labels)).all(), "a row has more outcomes than labels")
        require(
            weighted or (total and ((weights == 1) if samplewise else weights).all()), "a row has no sample"
        )
        require(
            samplewise or np.array_equal(join_rows(per_row, weights)[0], per_row),
            "its rows repeat or are unsorted",
        )
        # Sums of weights in different orders agree only to rounding.
        slack = 1e-6 * (np.abs(weights).sum() + np.abs(per_label).sum()) if weighted else 0
        gaps = [
            weights.sum() - total,
            per_label.sum(axis=0) - total,
            per_label[1:].sum(axis=1) - per_row @ weights,
        ]
        require(all((np.abs(gap) <= slack).all() for gap in gaps), "its counts do not add up")
        return MatrixCounts(labels, naming, np.asarray(float(total)), per_label, per_row, weights, samplewise)


def join_rows(per_row: Array, weights: Array | None) -> tuple[Array, Array]:
    """Join the samples that have equal counts, leaving out those without weight."""
    shape = tuple(per_row.max(axis=1, initial=0) + 1)
    keys, sums = sum_by_key(np.ravel_multi_index(tuple(per_row), shape), weights)
    return np.array(np.unravel_index(keys[sums != 0], shape)), sums[sums != 0]
