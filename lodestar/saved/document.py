"""The JSON document of a tally: its format, its version and its fields."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from lodestar.errors import InputError
from lodestar.saved.fields import INFINITIES, Saved, require
from lodestar.saved.labels import EXACT, written_labels
from lodestar.saved.restoring import RESTORERS
from lodestar.summaries.summary import Names

VERSION = 2
# A tally without these fields is written as version 1, so that earlier releases open it too.
_SINCE_VERSION_2 = {"ignore", "logits"}


def save(kind: str, fields: dict[str, Any] | None) -> str:
    """Write the fields of a tally; an empty one has none."""
    if fields is not None and _overflows(fields):
        raise InputError(
            f"This {kind} overflowed and cannot be saved. Scale the data or the weights.", "self"
        )
    counts = None if fields is None else {name: _written(value) for name, value in fields.items()}
    version = 1 if _SINCE_VERSION_2.isdisjoint(fields or ()) else 2
    document = {"format": "lodestar", "version": version, "kind": kind, "counts": counts}
    return json.dumps(document, allow_nan=False, separators=(",", ":"))


def _overflows(fields: dict[str, Any]) -> bool:
    """Tell whether the sums are too large to open. Scores are never summed, and may be infinite."""
    sums = [value for name, value in fields.items() if isinstance(value, np.ndarray) and name != "scores"]
    with np.errstate(over="ignore"):
        sizes = [(np.abs(values).sum(dtype=np.float64), values.dtype.kind) for values in sums]
        is_finite = np.isfinite(sum(size for size, _ in sizes))
    return not is_finite or any(size >= EXACT for size, kind in sizes if kind != "f")


def _written(value: Any) -> Any:
    if isinstance(value, Names):
        return written_labels(value)
    if not isinstance(value, np.ndarray):
        return value
    numbers = value.ravel().astype(object)
    if value.dtype.kind == "f":
        for word, infinity in INFINITIES.items():
            numbers[value.ravel() == infinity] = word
    else:
        long = (value.ravel() > EXACT) | (value.ravel() < -EXACT)
        numbers[long] = [str(number) for number in numbers[long]]
    return numbers.tolist()


def load(kind: str, text: str | bytes) -> Any:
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
            counts = RESTORERS[kind](Saved(fields))
        require(not fields, f"it has the unknown fields {list(fields)}")
    except KeyError as error:
        raise InputError(f"text is not a saved {kind}: {error} is missing or unknown.", "text") from None
    # Whatever a wrong type or shape provokes above means the same thing to the caller.
    except (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, IndexError) as error:
        raise InputError(f"text is not a saved {kind}: {error}.", "text") from None
    return counts
