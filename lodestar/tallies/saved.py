"""The JSON form of a tally: writing it, and reading it without trusting it."""

from __future__ import annotations

import datetime
import json
import sys
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from lodestar.arrays import Array
from lodestar.errors import InputError
from lodestar.inputs.names import as_names, is_missing, kind_of, same_names, union

VERSION = 1
# Other JSON tools read numbers as doubles; integers beyond this are written as text.
_EXACT = 2**53
_INFINITIES = {"Infinity": np.inf, "-Infinity": -np.inf}

Result = TypeVar("Result")


class Names(tuple[Any, ...]):
    """Marks a field as labels, which are saved with their types."""

    __slots__ = ()


def names_field(names: Array | None) -> Names | None:
    """Return optional labels as a field."""
    return None if names is None else Names(names.tolist())


def save(kind: str, fields: dict[str, Any] | None) -> str:
    """Write the fields of a tally; an empty one has none."""
    counts = None if fields is None else {name: _written(value) for name, value in fields.items()}
    document = {"format": "lodestar", "version": VERSION, "kind": kind, "counts": counts}
    try:
        return json.dumps(document, allow_nan=False, separators=(",", ":"))
    except ValueError:
        raise InputError(
            f"This {kind} overflowed float64 and cannot be saved. Scale the data.", "self"
        ) from None


def _written(value: Any) -> Any:
    if isinstance(value, Names):
        return [_written_label(label) for label in value]
    if not isinstance(value, np.ndarray):
        return value
    numbers = value.ravel().astype(object)
    if value.dtype.kind == "f":
        for word, infinity in _INFINITIES.items():
            numbers[value.ravel() == infinity] = word
    else:
        long = (value.ravel() > _EXACT) | (value.ravel() < -_EXACT)
        numbers[long] = [str(number) for number in numbers[long]]
    return numbers.tolist()


def _written_label(label: Any) -> Any:
    if isinstance(label, Enum):
        return {"enum": [type(label).__module__, type(label).__qualname__, label.name]}
    if isinstance(label, str) or (isinstance(label, int) and abs(label) <= _EXACT):
        return label
    for kind, (cls, write, _) in _TAGGED.items():
        if isinstance(label, cls):
            return {kind: write(label)}
    if isinstance(label, tuple):
        return {"tuple": [_written_label(part) for part in label]}
    raise InputError(
        f"The label {label!r} has no JSON form. Use numbers or strings, or pickle the tally.", "self"
    )


_TAGGED: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "int": (int, str, int),
    "float": (float, repr, float),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "datetime": (datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
}


def _read_label(written: Any) -> Any:
    if isinstance(written, str | int):
        return written
    ((kind, value),) = written.items()
    if kind == "tuple":
        require(isinstance(value, list), "a tuple label is not a list")
        return tuple(map(_read_label, value))
    if kind != "enum":
        require(isinstance(value, str), "a label's value is not text")
        return _TAGGED[kind][2](value)
    # The text never causes an import, or any attribute hook: it can only name an Enum that is loaded.
    module, path, member = value
    found = reduce(
        lambda owner, name: getattr(owner, "__dict__", {}).get(name), path.split("."), sys.modules.get(module)
    )
    require(isinstance(found, type) and issubclass(found, Enum), f"import the Enum {module}.{path} first")
    return found[member]  # type: ignore[index]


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
        """Return distinct labels: sorted if ``ordered``, and of one kind unless ``mixed``."""
        labels = [_read_label(written) for written in self._list(name, None)]
        require(not any(map(is_missing, labels)), f"{name} has a missing label")
        require(mixed or len(set(map(kind_of, labels))) <= 1, f"{name} mixes kinds of label")
        require(len(set(labels)) == len(labels), f"{name} repeats a label")
        names = as_names(labels)
        require(not ordered or same_names(names, union([names])[0]), f"{name} is not sorted")
        return names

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
        numbers = [_INFINITIES.get(x, x) if isinstance(x, str) else x for x in self._list(name, length)]
        require(set(map(type, numbers)) <= {int, float}, f"{name} has a value that is not a number")
        values = np.array(numbers, dtype=np.float64)
        require((~np.isnan(values) if infinite else np.isfinite(values)).all(), f"{name} is not finite")
        return values

    def weights(self, name: str, weighted: bool, length: int | None = None) -> Array:
        """Return sums of weights, or counts if no weights were given; neither overflows when summed."""
        values = self.floats(name, length) if weighted else self.integers(name, length)
        require(
            np.abs(values).sum(dtype=np.float64) < (np.inf if weighted else _EXACT), f"{name} is too large"
        )
        return values


def load(kind: str, text: str | bytes, restore: Callable[[Saved], Result]) -> Result | None:
    """Read the counts of a ``kind`` of tally, or ``None`` for an empty one."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"text is of type {type(text).__name__}. Pass what to_json returned.")
    try:
        document = json.loads(text)
        require(isinstance(document, dict) and document.get("format") == "lodestar", "it is another format")
        version = document["version"]
        require(type(version) is int and version >= 1, "its version is not a positive whole number")
        require(version <= VERSION, f"format version {version} is newer than {VERSION}; upgrade Lodestar")
        require(document["kind"] == kind, f"it holds a {document['kind']}")
        fields = document["counts"]
        if fields is None:
            return None
        with np.errstate(all="ignore"):
            counts = restore(Saved(fields))
        require(not fields, f"it has the unknown fields {list(fields)}")
    except KeyError as error:
        raise InputError(f"text is not a saved {kind}: {error} is missing or unknown.", "text") from None
    # Whatever a wrong type or shape provokes above means the same thing to the caller.
    except (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, IndexError) as error:
        raise InputError(f"text is not a saved {kind}: {error}.", "text") from None
    return counts
