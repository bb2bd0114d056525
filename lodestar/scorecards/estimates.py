"""From what was counted to each cell's score."""

from __future__ import annotations

import math
import warnings
from copy import copy
from typing import Any

import numpy as np

from lodestar.arrays import Floats
from lodestar.counters.counted import Counted, checked_whole
from lodestar.errors import InputError, UndefinedMetricWarning
from lodestar.options import ZeroDivision
from lodestar.scorecards.plan import Entry, Plan
from lodestar.scorecards.sheet import Sheet
from lodestar.summaries.kept_rows import KeptRows
from lodestar.summaries.separate import Separate


def sheet_of(plan: Plan, counted: Counted) -> Sheet:
    """Score what was counted."""
    keys = checked_whole(counted).keys
    return Sheet.of(plan, keys, counted.sizes.samples, {"estimate": _estimates(plan, counted)}, None)


def _estimates(plan: Plan, counted: Counted) -> Floats:
    """Return the scores, with the axes (slice, model, metric). A slice without weight has none."""
    weighty = np.ravel(counted.sizes.total) != 0
    scores = np.full((len(weighty), len(plan.models), len(plan.entries)), math.nan)
    for model, places in enumerate(plan.places):
        for metric, (entry, place) in enumerate(zip(plan.entries, places, strict=True)):
            with warnings.catch_warnings():
                if "zero_division" not in entry.call.options:  # the NaN says it
                    warnings.simplefilter("ignore", UndefinedMetricWarning)
                summary = counted.summaries[place]
                if counted.keys is None:
                    scores[0, model, metric] = _score(entry, summary)
                elif isinstance(summary, Separate):
                    scores[:, model, metric] = _one_by_one(entry, summary, weighty)
                else:
                    for slices, stack in summary.stacks():
                        scores[slices, model, metric] = _score(entry, stack)
    scores[~weighty] = math.nan
    return scores


def _score(entry: Entry, summary: Any) -> Any:
    """Return the metric's score, but NaN where all of it only stands in, by default, for a division by 0."""
    metric = entry.metric
    if hasattr(metric, "force_finite") and "force_finite" not in entry.call.options:
        return metric.replaced(force_finite=None).evaluate(summary)
    score = metric.evaluate(summary)
    if "zero_division" in entry.call.options or not hasattr(metric, "zero_division") or np.all(score != 0):
        return score
    undefined = np.isnan(metric.replaced(zero_division=ZeroDivision.NAN).evaluate(summary))
    return np.where(undefined & (score == 0), math.nan, score)


def _one_by_one(entry: Entry, summary: Separate, weighty: Any) -> Floats:
    """Score each slice alone. What a metric refuses of a slice, but not of all rows, has no value there."""
    whole, scores, refused = summary.whole(), np.full(len(weighty), math.nan), False
    if isinstance(whole, KeptRows):
        entry = copy(entry)
        entry.metric = entry.metric.settled(entry.metric.read(*whole.arguments()))
    refusal = InputError if entry.is_declared else Exception
    for place, part in summary.stacks():
        try:
            scores[place] = _score(entry, part) if weighty[place] else math.nan
        except refusal:
            refused = True
    if refused:
        _score(entry, whole)
    return scores
