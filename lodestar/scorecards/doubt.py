"""The intervals and the comparisons of a card, which are those of each slice's rows."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.counters.counted import Counted, checked_whole
from lodestar.counters.passes import Arguments, Work, count
from lodestar.errors import InputError
from lodestar.inputs.groups import read_groups
from lodestar.inputs.weights import read_weights, weights_at
from lodestar.scorecards.estimates import sheet_of
from lodestar.scorecards.plan import Plan
from lodestar.scorecards.sheet import Sheet
from lodestar.uncertainty.bounds import Settings
from lodestar.uncertainty.estimation import bounds_of

MOST_INTERVALS = 20_000
_OWN, _PAIRED = ("low", "high"), ("difference_low", "difference_high", "p_value")


class _Doubt:
    """The rows of a card, ready to be resampled a slice at a time."""

    def __init__(self, plan: Plan, data: dict[str, Any], settings: Settings, slices: int) -> None:
        self._plan, self._data, self._true = plan, data, data["y_true"]
        self._settings, self._progress = settings._replace(progress=None), settings.progress
        self._done, self._cells = 0, slices * len(plan.models) * len(plan.entries)
        if self._cells > MOST_INTERVALS:
            raise InputError(
                f"The card has {self._cells:,} cells, and the limit with level is {MOST_INTERVALS:,}. Make "
                "fewer slices, or leave level out.",
                "level",
            )
        self._weights = weights_at(read_weights(data["sample_weight"], self._true))
        clusters = data["clusters"]
        found = None if clusters is None else read_groups(clusters, self._true, argument="clusters")
        self._clusters = None if found is None else found[0].codes
        # The classes, and so the positive one, are those of all rows.
        self._metrics = [
            entry.metric.settled(entry.metric.read(self._true, data[plan.predictions(model, entry)], None))
            for model in list(plan.models)[:1]
            for entry in plan.entries
        ]

    def results(self, slices: Iterable[Array], scores: Floats) -> dict[str, Floats]:
        """Return the columns of doubt for these slices' rows, in the shape of their ``scores``."""
        plan = self._plan
        models = list(plan.models)
        base = None if plan.baseline is None else models.index(plan.baseline)
        own, paired = np.full((2, *scores.shape), math.nan), np.full((3, *scores.shape), math.nan)
        for place, rows in enumerate(slices):
            for model, metric in np.ndindex(scores.shape[1:]):
                cell = place, model, metric
                if not math.isnan(scores[cell]):
                    bounds = self._bounds(metric, rows, models[model])
                    own[:, *cell] = bounds.low, bounds.high
                    if base not in (None, model) and not math.isnan(scores[place, base, metric]):
                        bounds = self._bounds(metric, rows, models[model], plan.baseline)
                        paired[:, *cell] = bounds.low, bounds.high, bounds.p_value
                self._done += 1
                if self._progress is not None:
                    self._progress(self._done, self._cells)
        results = dict(zip(_OWN, own, strict=True))
        return (
            results
            if base is None
            else results | dict(zip(_PAIRED, paired, strict=True)) | {"p_adjusted": holm(paired[2])}
        )

    def _bounds(self, place: int, rows: Array, *models: Any) -> Any:
        entry, metric = self._plan.entries[place], self._metrics[place]
        taken = [
            metric.take(self._true, self._data[self._plan.predictions(model, entry)], rows)
            for model in models
        ]
        weights, clusters = (
            None if values is None else values[rows] for values in (self._weights, self._clusters)
        )
        judged = metric if entry.is_declared else entry.call
        return bounds_of(judged, taken[0][0], [pred for _, pred in taken], weights, clusters, self._settings)


def holm(p_values: Floats) -> Floats:
    """Return Holm's step-down adjustment of the p-values that exist."""
    flat, adjusted = p_values.ravel(), np.full(p_values.size, math.nan)
    tested = np.flatnonzero(~np.isnan(flat))
    order = tested[flat[tested].argsort()]
    adjusted[order] = np.minimum(np.maximum.accumulate(flat[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted.reshape(p_values.shape)


def sheets_with_doubt(plan: Plan, data: dict[str, Any], settings: Settings) -> tuple[Sheet, ...]:
    """Count and finish a card with intervals: the sheet of its slices, and that of all rows."""
    work = plan.work()
    data = Arguments(work, data, batch=False).columns
    true = data["y_true"]
    if plan.ignored is not None and not true.shape[0]:
        return ()
    models = {job.model: data[job.model] for job in work.jobs}
    counted = checked_whole(
        count(
            Work(work.jobs, most_groups=work.most_groups), true, models, data["sample_weight"], data["groups"]
        )
    )
    found = None if data["groups"] is None else read_groups(data["groups"], true)
    doubt = _Doubt(plan, data, settings, 1 if found is None else found[0].count + 1)

    def finished(part: Counted, slices: Any) -> Sheet:
        sheet = sheet_of(plan, part)
        results = doubt.results(slices, sheet.results["estimate"])
        return Sheet.of(plan, part.keys, sheet.samples, sheet.results | results, settings.level)

    overall = finished(counted.whole(), [np.arange(true.shape[0])])
    return overall if found is None else finished(counted, found[0].rows()), overall
