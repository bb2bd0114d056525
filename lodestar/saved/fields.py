"""Taking the fields out of a saved tally, each with the checks of its type."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Array
from lodestar.inputs.labels import is_fraction
from lodestar.inputs.names import as_names, in_order, is_missing, kind_of
from lodestar.saved.labels import EXACT, are_distinct, read_label

INFINITIES = {"Infinity": np.inf, "-Infinity": -np.inf}


def require(condition: Any, problem: str) -> None:
    """Refuse saved counts that no counting could have produced."""
    if not condition:
        raise ValueError(problem)


class Saved:
    """The fields of a saved tally. Each is checked as it is taken."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def has(self, name: str) -> bool:
        """Tell whether a field is present and not null."""
        return self._fields.get(name) is not None

    def option(self, name: str, *allowed: Any) -> Any:
        """Return a field that is one of a few values."""
        value = self._fields.pop(name)
        require(
            any(value == x and type(value) is type(x) for x in allowed), f"{name} is not one of {allowed}"
        )
        return value

    def _list(self, name: str, length: int | None) -> list[Any]:
        values = self._fields.pop(name)
        require(isinstance(values, list), f"{name} is not a list")
        require(length in (None, len(values)), f"{name} has {len(values)} items in place of {length}")
        return list(values)

    def names(self, name: str, *, ordered: bool = False, mixed: bool = False) -> Array:
        """Return distinct labels: sorted if ``ordered``, and classes unless ``mixed`` column names."""
        labels = [read_label(written) for written in self._list(name, None)]
        require(not any(map(is_missing, labels)), f"{name} has a missing label")
        require(mixed or len(set(map(kind_of, labels))) <= 1, f"{name} mixes kinds of label")
        require(mixed or not any(map(is_fraction, labels)), f"{name} has a number that is not whole")
        require(are_distinct(labels), f"{name} repeats a label")
        require(not ordered or labels == in_order(labels), f"{name} is not sorted")
        return as_names(labels)

    def optional_names(self, name: str) -> Array | None:
        """Return labels, or ``None`` for null."""
        return self.names(name) if self.has(name) else self.option(name, None)

    def integers(self, name: str, length: int | None = None, *, least: int = 0, below: int = 2**63) -> Array:
        """Return whole numbers from ``least`` up to ``below``."""
        numbers = [int(x) if isinstance(x, str) else x for x in self._list(name, length)]
        require(
            all(type(x) is int and least <= x < below for x in numbers), f"{name} has a value out of range"
        )
        return np.array(
            numbers, dtype=np.uint64 if below > 2**63 and min(numbers, default=0) >= 0 else np.int64
        )

    def floats(self, name: str, length: int | None = None, *, infinite: bool = False) -> Array:
        """Return real numbers, finite unless ``infinite``."""
        numbers = [INFINITIES.get(x, x) if isinstance(x, str) else x for x in self._list(name, length)]
        require(set(map(type, numbers)) <= {int, float}, f"{name} has a value that is not a number")
        values = np.array(numbers, dtype=np.float64)
        require((~np.isnan(values) if infinite else np.isfinite(values)).all(), f"{name} is not finite")
        return values

    def weights(self, name: str, weighted: bool, length: int | None = None) -> Array:
        """Return sums of weights, or counts if no weights were given; neither overflows when summed."""
        values = self.floats(name, length) if weighted else self.integers(name, length)
        require(
            np.abs(values).sum(dtype=np.float64) < (np.inf if weighted else EXACT), f"{name} is too large"
        )
        return values
