"""From the arguments of ``Scorecard.compute`` to what was counted."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from lodestar.counters.counted import Counted
from lodestar.counters.passes import count
from lodestar.declarations.metric import Prediction
from lodestar.errors import InputError
from lodestar.inputs.column import Column
from lodestar.inputs.containers import unwrap
from lodestar.inputs.dask_partitions import is_partitioned
from lodestar.inputs.labels import read_ignored
from lodestar.inputs.query_rows import table_queries
from lodestar.inputs.tensors import as_samples
from lodestar.inputs.weights import read_weights
from lodestar.ranking.base import Retrieval
from lodestar.scorecards.checks import check_averages, check_one_reading, check_unit
from lodestar.scorecards.decision import Decision
from lodestar.scorecards.plan import Entry, Plan, read_entries, read_group_names
from lodestar.scorecards.sheet import Sheet
from lodestar.summaries.guards import WholeQueries
from lodestar.uncertainty.bounds import Settings


def count_card(
    metrics: Any,
    y_true: Any,
    y_pred: Any,
    beside: dict[str, Any],
    shared: dict[str, Any],
    settings: Settings | None,
    *,
    threshold: Any,
    baseline: Any,
    cellwise: Any,
    class_axis: Any,
    ignore: Any,
) -> tuple[Plan, Counted | None, tuple[Sheet, ...]]:
    """Count a card. With the ``settings`` of intervals, finish its sheets too: of the slices and of all rows.

    ``beside`` are the arguments with a value per sample, and ``shared`` the options that go to the metrics.
    """
    predictions = y_pred if isinstance(y_pred, Mapping) else {"model": y_pred}
    arguments = {name: f"y_pred[{name!r}]" if y_pred is predictions else "y_pred" for name in predictions}
    if not predictions or not (baseline is None or baseline in list(predictions)):
        problem = f"baseline must be one of the models {list(predictions)}, not {baseline!r}."
        raise InputError(
            *((problem, "baseline") if predictions else ("y_pred has no model. Pass one.", "y_pred"))
        )
    ignored = read_ignored(ignore, shared["labels"])
    given = {name: value for name, value in (shared | {"ignored": ignored}).items() if value is not None}
    entries = read_entries(metrics, given, weighted=beside["sample_weight"] is not None)
    decisions = _decisions(threshold, list(predictions), entries, shared)

    models = {arguments[name]: values for name, values in predictions.items()}
    check_unit(entries, shared["queries"], models)
    for entry in entries:
        y_true, models, beside, entry.metric = entry.metric.per_sample_columns(y_true, models, beside)
    group_names = read_group_names(beside["groups"])
    y_true, models, beside = as_samples(y_true, models, beside, cellwise, class_axis)
    on_dask = is_partitioned(y_true)
    if not on_dask:
        y_true, models = unwrap(y_true, "y_true"), {name: unwrap(x, name) for name, x in models.items()}
    columns = all(getattr(x, "shape", ())[1:] > (1,) for x in models.values())
    check_one_reading(entries, shared, cut=threshold is not None, columns=columns)
    may_be_tags = np.dtype(object) == getattr(y_true, "dtype", bool) if on_dask else y_true.tags
    several = getattr(y_true, "shape", ())[1:] > (1,) or may_be_tags
    plan = Plan.of(
        entries, decisions, arguments, several, group_names=group_names, baseline=baseline, ignored=ignored
    )
    try:
        return plan, *_counted(plan, y_true, models, beside, settings)
    except InputError as error:
        if error.argument == "y_pred" and getattr(models.get("y_pred"), "header", None):
            error.add_note(
                "A frame is one model's columns. For several models, pass a dictionary of columns."
            )
        raise


def _counted(
    plan: Plan, y_true: Any, models: dict[str, Any], beside: dict[str, Any], settings: Settings | None
) -> tuple[Counted | None, tuple[Sheet, ...]]:
    on_dask = is_partitioned(y_true)
    if settings is None:
        work = plan.work(batch=not on_dask and _weighs_nothing(y_true, beside["sample_weight"]))
        counted = count(work, y_true, models, beside["sample_weight"], beside["groups"])
        check_averages(plan, counted)
        if counted is not None and isinstance(plan.entries[0].metric, Retrieval):
            counted.summaries.append(WholeQueries(frozenset(table_queries(y_true))))
        return counted, ()
    if on_dask:
        raise InputError(
            "Intervals need the rows in memory. Leave level out, or call compute() on the data.", "level"
        )
    from lodestar.scorecards.doubt import sheets_with_doubt  # a card without intervals need not load them

    return None, sheets_with_doubt(plan, {"y_true": y_true, **models, **beside}, settings)


def _weighs_nothing(true: Column, sample_weight: Any) -> bool:
    """Recognise a batch that is no fault in a loop, although it has no score of its own."""
    weights = read_weights(sample_weight, true, batch=True)
    return not true.shape[0] or (weights is not None and not weights.values.any())


def _decisions(
    threshold: Any, models: list[Any], entries: list[Entry], shared: dict[str, Any]
) -> dict[Any, Decision]:
    if threshold is not None and not any(entry.reads_labels for entry in entries):
        raise InputError(
            "threshold is for Lodestar's metrics of labels, and the card has none. A function of your own "
            "gets the predictions as they are.",
            "threshold",
        )
    cuts = threshold if isinstance(threshold, Mapping) else dict.fromkeys(models, threshold)
    if not cuts.keys() <= set(models):
        raise InputError(f"threshold names {list(cuts)}, but the models are {models}.", "threshold")
    is_score = any(entry.is_declared and entry.metric.prediction is Prediction.SCORES for entry in entries)
    is_shared = threshold is not None and cuts is not threshold and len(models) > 1
    return {
        name: Decision(cuts.get(name), shared, is_score=is_score, may_be_labels=is_shared) for name in models
    }
