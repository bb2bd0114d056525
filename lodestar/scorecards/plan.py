"""What a card is asked: its metrics, models and grouping columns, and the summaries that those need."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

import numpy as np

from lodestar.counters.passes import Job, Work
from lodestar.declarations.lookup import Call
from lodestar.declarations.metric import Metric, Prediction
from lodestar.errors import InputError
from lodestar.inputs.groups import group_names
from lodestar.inputs.names import repeated
from lodestar.scorecards.decision import Decision
from lodestar.scorecards.own_function import OwnFunction, with_options

MOST_SLICES = 1_000_000
_CONSTANTS = {bool, int, float, str, type(None)}
RESULTS = (
    "estimate",
    "low",
    "high",
    "difference",
    "difference_low",
    "difference_high",
    "p_value",
    "p_adjusted",
)


class Entry:
    """One metric of a card."""

    def __init__(self, name: Hashable, metric: Metric | None, call: Call) -> None:
        self.name, self.metric, self.call = name, metric or OwnFunction(call), call
        # The metric is known, and no function of the user's.
        self.is_declared = metric is not None
        # Scores must be turned into labels for it.
        self.reads_labels = metric is not None and metric.prediction is Prediction.LABELS


def read_entries(metrics: Any, shared: dict[str, Any], *, weighted: bool) -> list[Entry]:
    """Name and configure the metrics. Each takes the ``shared`` options that it has and was not given."""
    if isinstance(metrics, Mapping):
        calls = [(name, Call.of(metric, {}, "metrics")) for name, metric in metrics.items()]
    else:
        listed = metrics if isinstance(metrics, Iterable) and not isinstance(metrics, str) else [metrics]
        calls = [(_name(call), call) for call in (Call.of(metric, {}, "metrics") for metric in listed)]
    _check_names([name for name, _ in calls], "metrics", "Name them in a dictionary")
    return [_entry(name, call, shared, weighted) for name, call in calls]


def _entry(name: Hashable, call: Call, shared: dict[str, Any], weighted: bool) -> Entry:
    if "sample_weight" in call.options:
        raise InputError(f"Pass sample_weight to Scorecard.compute, not to {name!r}.", "sample_weight")
    values = (*call.options.values(), *shared.values())
    if isinstance(getattr(call.function, "__self__", None), type) and _CONSTANTS.issuperset(
        map(type, values)
    ):
        metric = _remembered(name, call.function, (*call.options,), (*shared,), *values)
    else:
        metric = _configured(call, shared)
    if metric is None:
        call = with_options(call, name, shared, weighted=weighted)
    elif weighted and not call.takes("sample_weight"):
        raise InputError(f"{name!r} takes no sample_weight. Leave one of them out.", "sample_weight")
    return Entry(name, metric, call)


def _configured(call: Call, shared: dict[str, Any]) -> Metric | None:
    metric = call.declaration()
    for option in () if metric is None else metric.shared_options():
        if option in shared and option not in call.options:
            setattr(metric, option, shared[option])
    return metric


@lru_cache(maxsize=64, typed=True)
def _remembered(
    name: Hashable, function: Any, own: tuple[str, ...], shared: tuple[str, ...], *values: Any
) -> Metric | None:
    """A loop asks for the same metrics with every batch, and setting one up costs more than counting it.

    The ``name`` keeps two equal metrics of one card apart, as they are when they are not remembered.
    """
    call = Call(function, dict(zip(own, values, strict=False)))
    return _configured(call, dict(zip(shared, values[len(own) :], strict=True)))


def _name(call: Call) -> str:
    owner = getattr(call.function, "__self__", None)
    name = getattr(
        owner if isinstance(owner, type) else call.function, "__name__", type(call.function).__name__
    )
    shown = {option: value for option, value in call.options.items() if isinstance(value, str | int | float)}
    return f"{name}({', '.join(f'{option}={value}' for option, value in shown.items())})" if shown else name


def _check_names(names: list[Any], argument: str, advice: str) -> None:
    if not names:
        raise InputError(f"{argument} is empty. Pass at least one.", argument)
    if len(set(names)) < len(names):
        raise InputError(f"{argument} has the name {repeated(names)!r} twice. {advice}.", argument)


def read_group_names(groups: Any) -> list[Any]:
    """Name the grouping columns, apart from each other and from the card's own."""
    if groups is None:
        return []
    given = group_names(groups)
    unnamed = iter(["group"] if given.count(None) == 1 else (f"group_{n}" for n in range(1, len(given) + 1)))
    names = [next(unnamed) if name is None else name for name in given]
    advice = "Name the columns in a dictionary, apart from each other and from the card's own columns"
    _check_names([*names, "model", "metric", "samples", *RESULTS], "groups", advice)
    return names


@dataclass(eq=False, repr=False)
class Plan:
    """All that two cards must share to be added."""

    entries: list[Entry]
    models: dict[Hashable, str]
    """The name of each model's argument, in messages and among the data."""
    decisions: dict[Hashable, Decision]
    group_names: list[Any]
    baseline: Any
    ignored: Any
    jobs: dict[Hashable, Job]
    places: list[list[int]]
    """For each model and each metric, which of the jobs counts its summary."""

    @staticmethod
    def of(
        entries: list[Entry],
        decisions: dict[Any, Decision],
        models: dict[Any, str],
        several: bool,
        **rest: Any,
    ) -> Plan:
        """Give one job to the metrics that read one summary; ``several`` says if the truth is a matrix."""
        plan = Plan(entries, models, decisions, jobs={}, places=[], **rest)
        keys = [entry.metric.summary_key(several) for entry in entries]
        for model in models:
            for entry, key in zip(entries, keys, strict=True):
                plan.jobs.setdefault((model, key), Job(entry.metric, plan.predictions(model, entry)))
            order = list(plan.jobs)
            plan.places.append([order.index((model, key)) for key in keys])
        return plan

    def predictions(self, model: Hashable, entry: Entry) -> str:
        """Return the name of the data that a metric reads of a model."""
        return f"the labels of {self.models[model]}" if entry.reads_labels else self.models[model]

    def work(self, *, batch: bool = False) -> Work:
        """Return what is to be counted."""
        deciding = [entry for entry in self.entries if entry.reads_labels][:1]
        derived = {
            self.predictions(model, entry): Job(self.decisions[model], argument)
            for entry in deciding
            for model, argument in self.models.items()
        }
        return Work(list(self.jobs.values()), self.ignored, derived, MOST_SLICES, batch)

    def check_same(self, other: Plan) -> None:
        """Refuse to add a card that was asked something else."""
        for what, ours in self._asked.items():
            if not _equal(ours, other._asked[what]):
                raise InputError(f"The cards differ in their {what}. Compute every batch alike.", "other")

    @cached_property
    def _asked(self) -> dict[str, list[Any]]:
        options = [vars(x.metric) if x.is_declared else x.call.options for x in self.entries]
        return {
            "metrics": [entry.name for entry in self.entries],
            "options": [type(entry.metric) for entry in self.entries] + options,
            "functions": [
                _steps(getattr(x.call.function, "__code__", None)) for x in self.entries if not x.is_declared
            ],
            "models": list(self.models),
            "thresholds": [decision.threshold for decision in self.decisions.values()],
            "grouping columns": self.group_names,
            "baseline": [self.baseline],
            "ignored label": [self.ignored],
        }


def _steps(code: Any) -> Any:
    """Return what a function's code does, whichever line it stands on: a loop makes its lambdas anew."""
    return (code.co_code, code.co_names, *map(_steps, code.co_consts)) if type(code) is CodeType else code


def _equal(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        if ours.keys() != theirs.keys():
            return False
        ours, theirs = list(ours.values()), [theirs[key] for key in ours]
    if isinstance(ours, (list, tuple)) and isinstance(theirs, (list, tuple)):
        return len(ours) == len(theirs) and (
            all(map(operator.is_, ours, theirs))
            or all(a is b or _equal(a, b) for a, b in zip(ours, theirs, strict=True))
        )
    if hasattr(ours, "__array__") or hasattr(theirs, "__array__"):
        return np.array_equal(ours, theirs)
    return bool(ours == theirs)
