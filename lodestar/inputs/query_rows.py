"""Long tables and ``Rankings`` as columns with a row for each query, in the order of their ids."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, cast

import numpy as np

from lodestar.arrays import Array, sort_order
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_not_empty, check_rows, vector
from lodestar.inputs.column import Column
from lodestar.inputs.containers import library, unwrap
from lodestar.inputs.dask_partitions import is_partitioned
from lodestar.inputs.groups import GroupKeys, Groups, read_groups
from lodestar.inputs.judgements import Judgements
from lodestar.inputs.numbers import read_numbers
from lodestar.inputs.ragged import as_floats, row_entries
from lodestar.inputs.rankings import Rankings
from lodestar.inputs.relevance import Relevance, check_relevance
from lodestar.inputs.sequences import is_row
from lodestar.inputs.weights import Weights, read_weights

Cut = tuple[Column, dict[str, Any], dict[str, Any]]


def needs_cutting(queries: Any, *sides: Any) -> bool:
    """Tell whether the data are in a form other than matrices."""
    for side in sides:
        if type(side) is not np.ndarray and (isinstance(side, Rankings) or _is_dict(side) or _is_cut(side)):
            return True
    return queries is not None


def _is_dict(side: Any) -> bool:
    return isinstance(side, Mapping) and library(side) != "scipy"  # a dok_array is a dict too


def _is_cut(side: Any) -> bool:
    return type(side) is Column and side.cut_by is not None


def table_queries(true: Any) -> list[Any]:
    """Return the ids of the queries, if a column was cut from a long table."""
    return true.cut_by.keys.labels() if _is_cut(true) and isinstance(true.cut_by, _LongTable) else []


def by_query(
    y_true: Any, models: dict[str, Any], beside: dict[str, Any], queries: Any, relevance: Relevance
) -> Cut:
    """Return ragged relevance and scores, and one entry per query of everything ``beside`` them."""
    if _is_cut(y_true):
        if queries is not None and not _same_queries(y_true.cut_by, queries):
            raise InputError("The metrics were given different queries. Give all the same.", "queries")
        return y_true, models, beside
    sides = {"y_true": y_true, **models}
    for argument, side in sides.items():
        if _is_dict(side):
            raise InputError(
                f"{argument} is a {type(side).__name__}. Pass Rankings.from_dict({argument}), or for lists "
                f"of ranked ids, Rankings.from_lists({argument}).",
                argument,
            )
        if isinstance(side, Rankings) and queries is not None:
            raise InputError(
                f"{argument} is Rankings, which know their queries. Leave queries out.", "queries"
            )
    if queries is None:
        return _of_rankings(y_true, models, beside)
    if is_partitioned(queries, *sides.values(), *beside.values()):
        raise InputError(
            "A long table on Dask cannot be cut by query, since a query may span partitions. If it fits in "
            "memory, call compute() on it. Otherwise pass matrices with a row per query.",
            "queries",
        )
    return _of_table(sides, beside, queries, relevance)


def _same_queries(earlier: Any, queries: Any) -> bool:
    found = read_groups(queries, argument="queries")
    return (
        isinstance(earlier, _LongTable)
        and found is not None
        and np.array_equal(earlier.codes, found[0].codes)
    )


def _of_rankings(y_true: Any, runs: dict[str, Any], beside: dict[str, Any]) -> Cut:
    for argument, run in runs.items():
        if not isinstance(run, Rankings):
            raise InputError(
                f"{argument} must be Rankings too. Use Rankings.from_table or Rankings.from_dict for scores, "
                "and Rankings.from_lists for ranked ids.",
                argument,
            )
    judged = Judgements(y_true, runs.values())
    return (
        judged.grades(),
        {argument: judged.scores(run, argument) for argument, run in runs.items()},
        {argument: _in_order(data, argument, judged.ids) for argument, data in beside.items()},
    )


def _in_order(data: Any, argument: str, ids: list[Any]) -> Any:
    """Look up each query in a mapping; anything else has an entry per query already."""
    if _maps_ids(data):
        missing = next((query for query in ids if query not in data), None)
        if missing is not None:
            raise InputError(f"{argument} lacks the query {missing!r}. Give every query a value.", argument)
        return [data[query] for query in ids]
    if isinstance(data, Mapping):
        return {name: _in_order(column, argument, ids) for name, column in data.items()}
    index = data.index.tolist() if library(data) == "pandas" and hasattr(data, "index") else ids
    if index != ids and set(index) == set(ids):
        raise InputError(
            f"The index of {argument} holds the ids of the queries, but not in sorted order. If it names the "
            f"queries, pass {argument}.sort_index(); if not, {argument}.to_numpy().",
            argument,
        )
    return data


def _maps_ids(data: Any) -> bool:
    """Tell a mapping from each query's id from a mapping of named columns."""
    if not isinstance(data, Mapping):
        return False
    first = next(iter(data.values()), None)
    return isinstance(first, tuple) or not is_row(first)


def _of_table(sides: dict[str, Any], beside: dict[str, Any], queries: Any, relevance: Relevance) -> Cut:
    advice = "Beside queries, pass one value per row of the table."
    columns = [vector(read_numbers(data, argument), advice) for argument, data in sides.items()]
    true, *models = columns
    check_not_empty(true)
    for first, second in combinations(columns, 2):
        check_rows(first, second)
    check_relevance(true, relevance, judgements=True)
    for model in models:
        if model.values.dtype.kind == "f" and (missing := np.isnan(model.values)).any():
            model.refuse(missing, "has a missing value at {where}. Give an item that was not retrieved -inf.")
    groups, keys = _grouped(queries, columns, "queries")
    codes, entries = groups.codes, row_entries(groups.sizes)
    order = None if (codes[1:] >= codes[:-1]).all() else sort_order(codes)

    def cut(column: Column, values: Array) -> Column:
        values = values if order is None else values.take(order)
        return Column(column.argument, values, entries=entries, cut_by=table)

    table = _LongTable(
        columns, codes, entries.starts[:-1] if order is None else order[entries.starts[:-1]], keys
    )
    return (
        cut(true, true.values),
        {
            name: cut(model, as_floats(model.values))
            for name, model in zip(list(sides)[1:], models, strict=True)
        },
        {argument: table.per_query(data, argument) for argument, data in beside.items()},
    )


@dataclass(slots=True, eq=False, repr=False)
class _LongTable:
    """The rows of a long table, the query of each, and the first row of each query."""

    columns: list[Column]
    codes: Array
    firsts: Array
    keys: GroupKeys

    def per_query(self, data: Any, argument: str) -> Any:
        """Return the value that all rows of a query share, in the container that it came in."""
        if data is None:
            return None
        if _maps_ids(data):
            return _in_order(data, argument, self.keys.labels())
        if isinstance(data, Mapping):
            return {name: self.per_query(column, argument) for name, column in data.items()}
        if argument == "sample_weight":
            values = cast("Weights", read_weights(data, *self.columns, batch=True)).values
        else:
            values = _grouped(data, self.columns, argument)[0].codes
        differs = values != values[self.firsts][self.codes]
        if differs.any():
            row = int(differs.argmax())
            raise InputError(
                f"{argument} changes within query {self.keys.labels()[self.codes[row]]!r}, at position "
                f"{row}. The query is the sample, so give all its rows the same value.",
                argument,
            )
        return values[self.firsts] if argument == "sample_weight" else _taken(data, self.firsts)


def _grouped(data: Any, columns: list[Column], argument: str) -> tuple[Groups, GroupKeys]:
    found = read_groups(data, *columns, argument=argument)
    assert found is not None  # the table has rows
    return found


def _taken(data: Any, rows: Array) -> Any:
    """Return some rows of one grouping column or several, with their names."""
    source = library(data)
    if source in ("pandas", "pyarrow"):
        return data.take(rows)
    if source in ("numpy", "polars", "narwhals", "torch"):
        return data[rows]
    if isinstance(data, list | tuple):
        lists_columns = is_row(data[0]) and not isinstance(data[0], tuple)
        return [_taken(column, rows) for column in data] if lists_columns else [data[row] for row in rows]
    return unwrap(data, "groups").take(rows)
