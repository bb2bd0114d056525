"""Refusing cards whose metrics would contradict each other, or the data."""

from __future__ import annotations

from typing import Any

from lodestar.classification.base import LabelMetric
from lodestar.counters.counted import Counted
from lodestar.counters.scores import ScoreCounter
from lodestar.errors import InputError
from lodestar.inputs.rankings import Rankings
from lodestar.inputs.scored import GREATER
from lodestar.ranking.base import Retrieval
from lodestar.scorecards.plan import Entry, Plan


def check_unit(entries: list[Entry], queries: Any, models: dict[str, Any]) -> None:
    """Refuse a card in which a sample would be a query for some metrics and a row for others."""
    by_query = queries is not None or Rankings in map(type, models.values())
    if not (by_query or any(x.is_declared and x.call.options.get("queries") is not None for x in entries)):
        return
    if by_row := [entry.name for entry in entries if not isinstance(entry.metric, Retrieval)]:
        raise InputError(
            f"With queries or Rankings a sample is a query, which {by_row[0]!r} cannot score. Give it a "
            "card of its own.",
            "metrics",
        )


def check_one_reading(entries: list[Entry], shared: dict[str, Any], *, cut: bool, columns: bool) -> None:
    """Refuse to read the same scores in two ways. Of ``columns``, each metric may pick its own class."""
    readers = [vars(entry.metric) for entry in entries if isinstance(entry.metric, ScoreCounter)]
    if not readers:
        return
    logits = {reader["logits"] for reader in readers + [shared] * (cut or shared["logits"])}
    given = [reader["pos_label"] for reader in readers + [shared] * (cut or shared["pos_label"] is not None)]
    positives = {1 if label is None else label for label in given if label is not GREATER}
    for option, readings in [("logits", logits), ("pos_label", () if columns else positives)]:
        if len(readings) > 1:
            raise InputError(
                "The card would read the same scores in two ways, since not all of it has the same "
                f"{option}. Pass {option} to Scorecard.compute, and not to a metric of scores.",
                option,
            )


def check_averages(plan: Plan, counted: Counted | None) -> None:
    """Refuse at once an average that does not suit the labels, since no further batch could mend that."""
    for entry, place in zip(plan.entries, plan.places[0], strict=True):
        if counted is not None and isinstance(entry.metric, LabelMetric):
            summary = counted.summaries[place]
            entry.metric.check_suits(summary if counted.keys is None else summary.whole())
