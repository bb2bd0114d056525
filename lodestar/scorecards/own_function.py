"""A user's function as a metric of a card."""

from __future__ import annotations

import inspect
from collections.abc import Hashable
from typing import Any, NamedTuple

from lodestar.declarations.lookup import Call
from lodestar.declarations.metric import UNBOUNDED, Metric
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_not_empty, check_rows, matched_columns
from lodestar.inputs.column import Column
from lodestar.inputs.joining import plain_array
from lodestar.inputs.weights import Weights, read_weights


class _Rows(NamedTuple):
    true: Column
    pred: Column
    weights: Weights | None


class OwnFunction(Metric):
    """It declares nothing, so it keeps its rows and gets them as plain arrays."""

    bounds = UNBOUNDED

    def __init__(self, call: Call) -> None:
        self.call = call

    def read(self, y_true: Column, y_pred: Column, sample_weight: Any, batch: bool = False) -> _Rows:
        """Check only that the rows pair."""
        if not batch:
            check_not_empty(y_true)
        check_rows(y_true, y_pred)
        if y_true.header and y_pred.header and not y_true.tags and set(y_true.header) == set(y_pred.header):
            y_pred = matched_columns(y_true, y_pred)[0]
        return _Rows(y_true, y_pred, read_weights(sample_weight, y_true, y_pred, batch=batch))

    def count_whole(self, samples: _Rows) -> _Rows:
        """Leave the rows as they are."""
        return samples

    def summary_key(self, several: bool) -> Hashable:
        """Keep the rows once for all functions."""
        return OwnFunction

    def value(self, summary: _Rows) -> float:
        """Call the function on copies, which it may change."""
        true, pred = (plain_array(side).copy() for side in summary[:2])
        return self.call.number(
            true, pred, None if summary.weights is None else summary.weights[:].copy(), "metrics"
        )


def with_options(call: Call, name: Hashable, shared: dict[str, Any], *, weighted: bool) -> Call:
    """Give a function the card's ``labels`` and ``pos_label`` if it has such parameters."""
    try:
        signature = inspect.signature(call.function)
    except ValueError:  # a compiled function need not tell
        return call
    options = {x: shared[x] for x in ("labels", "pos_label") if x in shared and x in signature.parameters}
    try:
        signature.bind(None, None, **call.options, **dict.fromkeys(["sample_weight"] * weighted))
    except TypeError as error:
        wanted = "(y_true, y_pred, sample_weight)" if weighted else "(y_true, y_pred)"
        raise InputError(f"{name!r} is no function of {wanted}: {error}.", "metrics") from None
    return Call(call.function, options | call.options)
