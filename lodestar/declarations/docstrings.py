"""Giving each metric its own copy of the methods that it inherits, with its own text.

A method's docstring holds only what is new. Its other fields come from the same method of the bases, then
from ``score``, then from the docstrings of the classes. In any of them, ``{name}`` stands for an attribute of
the class. A method's own ``InputError`` is listed first, then the class's ``refusals``, then its bases'.
"""

from __future__ import annotations

import math
import re
from functools import cache, partial
from types import FunctionType
from typing import Any

from lodestar.inputs.refusals import listed, parameters_of

_FIELD = re.compile(r":(param \w+|returns|raises \w+): ")
_BRACES = re.compile(r"\{(\w+):?([^{}]*)\}")


def give_own_text(cls: Any) -> None:
    """Replace each public classmethod by a copy that is named and documented for this class."""
    own = {name: x.__func__ for name, x in vars(cls).items() if type(x) is classmethod and name[0] != "_"}
    cls._written = {name: _fields(x.__doc__) for name, x in (own | {"": cls}).items()}
    lineage = [vars(base) for base in reversed(cls.__mro__) if "_written" in vars(base)]
    written: dict[str, dict[str, str]] = {}
    for base in lineage:
        for name, fields in base["_written"].items():
            written.setdefault(name, {}).update(fields)
    shared = {"returns": "{returns}."} | written.pop("") | written.get("score", {})
    refusals = _gathered(tuple(tuple(base["refusals"]) for base in lineage if "refusals" in base))
    for name, fields in written.items():
        function = getattr(cls, name).__func__
        copy = FunctionType(
            function.__code__, function.__globals__, name, function.__defaults__, function.__closure__
        )
        copy.__kwdefaults__, copy.__annotations__ = function.__kwdefaults__, function.__annotations__
        copy.__module__, copy.__qualname__ = cls.__module__, f"{cls.__qualname__}.{name}"
        copy.__doc__ = _BRACES.sub(partial(_word, cls), _text(function, shared | fields, refusals))
        setattr(cls, name, classmethod(copy))


def _fields(docstring: str | None) -> dict[str, str]:
    summary, *rest = _FIELD.split(docstring or "")
    pairs = zip(["summary", *rest[::2]], [summary, *rest[1::2]], strict=True)
    return {name: " ".join(text.split()) for name, text in pairs if text.strip()}


@cache
def _gathered(declared: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    """Join each class's conditions, the last first. One that extends a base's condition takes its place."""
    if not declared:
        return ()
    inherited, own = _gathered(declared[:-1]), declared[-1]
    kept = [next((new for new in own if new.startswith(old)), old) for old in inherited]
    return *(new for new in own if new not in kept), *kept


def _text(function: Any, fields: dict[str, str], refusals: tuple[str, ...]) -> str:
    parameters = parameters_of(function.__code__)[1:]
    lines = [f":{name}: {fields.get(name, '')}" for name in [*(f"param {x}" for x in parameters), "returns"]]
    own = fields.pop("raises InputError", None)
    lines.append(listed((own, *refusals) if own else refusals, parameters))
    lines += [f":{name}: {text}" for name, text in fields.items() if name.startswith("raises")]
    return "\n".join([fields.get("summary", ""), "", *lines])


def _word(metric: Any, braces: re.Match[str]) -> str:
    """Fill in a pair of braces. ``{equivalent:...}`` names scikit-learn's function, with these arguments."""
    name, arguments = braces.groups()
    if name == "equivalent":
        theirs, arguments = metric.sklearn_name, getattr(metric, arguments, arguments)
        return (
            f", as scikit-learn's ``{theirs}{arguments}`` does"
            if theirs
            else "; scikit-learn has no equivalent"
        )
    if name == "returns":
        return str(metric.returns or _described(metric.higher_is_better, *metric.bounds))
    return str(getattr(metric, name, braces[0]))


def _described(higher_is_better: bool | None, low: float, high: float) -> str:
    best = {True: "higher is better", False: "lower is better", None: "zero is best"}[higher_is_better]
    if math.isinf(low):
        return f"{'any number' if math.isinf(high) else f'at most {high:g}'}; {best}"
    return f"a value from {low:g} {'up' if math.isinf(high) else f'to {high:g}'}; {best}"
