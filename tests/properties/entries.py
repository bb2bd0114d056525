"""What a family declares so that the shared properties run on its metrics."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

from hypothesis import strategies as st

from tests.containers import LABELS
from tests.discovery import modules_of
from tests.properties import families


@dataclass(frozen=True, eq=False)
class Data:
    """A strategy for a metric's positional arguments, as plain lists with one item for each sample.

    `roles` gives each argument's role in `tests/containers.py`. Keep labels to small integers from 0, and
    numbers to small multiples of 1/4, so that every dtype holds them exactly.
    """

    name: str
    arguments: st.SearchStrategy
    roles: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Entry:
    """One way to call a metric.

    `view` turns the result into numbers or arrays. `tally` counts what may replace the data; it is given the
    options that it accepts. An `ordered` result depends on the order of the labels, not only on which samples
    share one. `without` names the properties that do not apply: "permutation", "relabelling", "repetition"
    or "scaling".
    """

    method: Callable
    data: Data
    options: dict = field(default_factory=dict)
    view: Callable = lambda result: result
    tally: Callable | None = None
    ordered: bool = False
    without: tuple[str, ...] = ()

    def __call__(self, *arguments, **options):
        return self.view(self.method(*arguments, **self.options | options))

    def __str__(self):
        options = ",".join(f"{name}={value}" for name, value in self.options.items())
        return f"{self.method.__qualname__}({options}) on {self.data.name}"

    @property
    def takes_weights(self):
        return accepts(self.method, "sample_weight")


def accepts(function, parameter):
    return parameter in inspect.signature(function).parameters


def columns(*elements, min_size=1):
    """A strategy for lists of equal length, one from each strategy of elements."""
    rows = st.lists(st.tuples(*elements), min_size=min_size, max_size=25)
    return rows.map(lambda drawn: tuple(map(list, zip(*drawn, strict=True))))


def whole_weights(size):
    return st.lists(st.integers(1, 4), min_size=size, max_size=size)


def renamed(entry, arguments, names):
    """The arguments and the options, with each label `i` replaced by `names[i]`."""

    def rename(value):
        return [rename(item) for item in value] if isinstance(value, list) else names[value]

    pairs = zip(arguments, entry.data.roles, strict=True)
    options = {key: rename(value) for key, value in entry.options.items() if key in {"labels", "pos_label"}}
    return [rename(values) if role == LABELS else values for values, role in pairs], options


def all_entries():
    return [entry for module in modules_of(families) for entry in module.ENTRIES]
