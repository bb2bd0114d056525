"""One pass over the data, in memory or over Dask partitions, that counts any number of summaries."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any, NamedTuple

from lodestar.arrays import Array
from lodestar.counters.counted import Counted, checked_whole
from lodestar.counters.counter import Counter
from lodestar.counters.labels import LabelCounter
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_rows
from lodestar.inputs.column import Column
from lodestar.inputs.containers import needs_all_rows, unwrap
from lodestar.inputs.dask_partitions import is_partitioned, reduce_partitions
from lodestar.inputs.groups import Groups, read_groups
from lodestar.inputs.tensors import without_ignored
from lodestar.inputs.weights import weights_at
from lodestar.summaries.guards import SameClasses
from lodestar.summaries.kept_rows import KeptRows
from lodestar.summaries.separate import Separate
from lodestar.summaries.sums import Sums


class Job(NamedTuple):
    """What is to be made of one model's predictions."""

    counter: Counter
    model: str


class Work(NamedTuple):
    """All that one pass does."""

    jobs: Sequence[Job]
    ignored: Array | None = None
    """The true label of the samples that are left out."""
    derived: Mapping[str, Job] = {}
    """Further models, each of which a counter's ``decide`` makes of another."""
    most_groups: float = math.inf
    batch: bool = False
    """Whether data in memory may be empty or weigh nothing, since more may be added."""


def count(
    work: Work, y_true: Any, models: Mapping[str, Any], sample_weight: Any, groups: Any
) -> Counted | None:
    """Count data with a row per sample, where they live. Returns ``None`` if no sample counts."""
    data = {"y_true": y_true, **models, "sample_weight": sample_weight, "groups": groups}
    if is_partitioned(*data.values()):
        counted = reduce_partitions(partial(_count_partition, _settled(work, data)), _add, data)
    else:
        counted = _count_in_memory(work, data, batch=work.batch or work.ignored is not None)
        if work.batch:
            return counted
    return counted if counted is None and work.ignored is not None else checked_whole(counted)


def _settled(work: Work, data: dict[str, Any]) -> Work:
    """Return work that each partition can do alone."""
    if any(counter.keeps_rows for counter, _ in work.jobs):
        raise needs_all_rows("y_true")
    true = data["y_true"]

    @cache
    def find_classes() -> Any:
        counted = count(
            Work([Job(LabelCounter(), "y_pred")], work.ignored), true, {"y_pred": true}, None, None
        )
        return () if counted is None else counted.summaries[0].labels

    def settle(job: Job) -> Job:
        return Job(job.counter.settled_on_dask(true, data.get(job.model), find_classes), job.model)

    derived = {name: settle(job) for name, job in work.derived.items()}
    return work._replace(jobs=list(map(settle, work.jobs)), derived=derived)


def _count_partition(work: Work, /, **data: Any) -> Counted | None:
    counted = _count_in_memory(work, data, batch=True)
    for summary in counted.summaries if counted else ():
        if isinstance(next(summary.each()) if type(summary) is Separate else summary, KeptRows):
            raise needs_all_rows("y_true")
    return counted


def _add(parts: Sequence[Counted | None]) -> Counted | None:
    counted = [part for part in parts if part is not None]
    for first, second in combinations(counted, 2):
        first.check_addable(second)
    return counted[0].merged(counted[1:]) if counted else None


class Arguments:
    """The arguments in memory, without the ignored samples and with the derived models."""

    def __init__(self, work: Work, data: dict[str, Any], *, batch: bool) -> None:
        self.columns = {
            name: x
            if name in ("groups", "clusters") or (x is None and name == "sample_weight")
            else unwrap(x, name)
            for name, x in data.items()
        }
        indexed = [x for x in self.columns.values() if type(x) is Column and x.index is not None]
        for first, second in combinations(indexed, 2):
            check_rows(first, second)
        if work.ignored is not None:
            self.columns = without_ignored(self.columns, work.ignored)
        self._batch, self.guards = batch, []
        self._samples: dict[Hashable, Any] = {}
        for name, job in work.derived.items():
            sides = self.columns["y_true"], self.columns[job.model]
            self.columns[name], classes = job.counter.decide(*sides, partial(self.read, job))  # type: ignore[attr-defined]
            self.guards.append(SameClasses(None if classes is None else classes.tolist()))

    def read(self, job: Job) -> Any:
        """Return a job's samples, which are read once for all counters that read alike."""
        (counter, model), columns = job, self.columns
        if (key := (model, counter.reading_key())) not in self._samples:
            self._samples[key] = counter.read(
                columns["y_true"], columns[model], columns["sample_weight"], self._batch
            )
        return self._samples[key]


def _count_in_memory(work: Work, data: dict[str, Any], *, batch: bool) -> Counted | None:
    arguments = Arguments(work, data, batch=batch)
    columns, samples = arguments.columns, list(map(arguments.read, work.jobs))
    true, groups = columns["y_true"], columns.pop("groups")
    found = None if groups is None else read_groups(groups, *filter(None, columns.values()))
    if not true.shape[0]:
        return None
    codes, keys = found or (None, None)
    if codes is not None and codes.count > work.most_groups:
        raise InputError(
            f"groups makes {codes.count:,} slices, and the limit is {work.most_groups:,}. Cross fewer "
            "columns, or put their values into bins.",
            "groups",
        )
    summaries = [
        count_samples(counter, own, true, columns[model], codes)
        for (counter, model), own in zip(work.jobs, samples, strict=True)
    ]
    return Counted(keys, Sums.of((), true.shape[0], samples[0].weights, codes), summaries + arguments.guards)


def count_samples(counter: Counter, samples: Any, true: Column, pred: Column, groups: Groups | None) -> Any:
    """Count the samples that were read from two columns, in the best way that the counter has."""
    summary = counter.count(samples, groups)
    if summary is not None:
        return summary
    if groups is None:
        return KeptRows.of(true, pred, samples.weights)
    counter, summaries = counter.settled(samples), {}
    for group, rows in enumerate(groups.rows()):
        own = counter.take(true, pred, rows)
        part = counter.read(*own, weights_at(samples.weights, rows), True)
        summaries[group] = count_samples(counter, part, *own, None)
    return Separate(summaries)
