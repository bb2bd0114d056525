"""Counting true against predicted classes."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.arrays import Array
from lodestar.inputs.codes import Codes, names_in, sorted_codes, whole_range
from lodestar.inputs.column import Column
from lodestar.inputs.groups import Groups
from lodestar.inputs.names import agreed_scale, union
from lodestar.inputs.targets import LabelVectors
from lodestar.inputs.weights import Weights
from lodestar.summaries.class_counts import ClassCounts, squared
from lodestar.summaries.grouped_table import GroupedTable
from lodestar.summaries.pairs import Cells, count_grouped_pairs, count_pairs, count_table, fits_table


def count_grouped_classes(labels: LabelVectors, weights: Weights | None, groups: Groups) -> GroupedTable:
    """Count the samples of each group."""
    sides = sorted_codes(labels.true), sorted_codes(labels.pred)
    names, nowhere = union([own for _, own in sides])[0], np.empty(0, dtype=np.int64)
    template = ClassCounts(
        names, Cells(names, names, nowhere, nowhere, nowhere), labels.view, _scale(labels), labels.ignored
    )
    return count_grouped_pairs(template, sides, weights, groups)


def _scale(labels: LabelVectors) -> Array | None:
    return agreed_scale(*(side.names if side.ordered else None for side in (labels.true, labels.pred)))


def count_classes(labels: LabelVectors, weights: Weights | None) -> ClassCounts:
    """Count samples, of which there is at least one."""
    true, pred = labels.true, labels.pred
    if true.names is None and pred.names is None and (weights is None or weights.least > 0):
        counts = _count_small_numbers(true, pred, weights)
        if counts is not None:
            counts.view, counts.ignored = labels.view, labels.ignored
            return counts
    cells = squared(count_pairs(true, pred, weights))
    return ClassCounts(cells.row_names, cells, labels.view, _scale(labels), labels.ignored)


def _count_small_numbers(true: Column, pred: Column, weights: Weights | None) -> ClassCounts | None:
    """Count numbers that can index one square table, whose margins are then cheap to sum."""
    a, b = true.values, pred.values
    first, second = whole_range(a), whole_range(b)
    if first is None or second is None:
        return None
    both = first if first == second else range(min(first.start, second.start), max(first.stop, second.stop))
    if not fits_table(len(both) ** 2, len(a)):
        return None
    names = names_in(both, a.dtype if a.dtype == b.dtype else np.result_type(*map(_family, (a, b))))
    table = count_table(Codes(a, both.start, names), Codes(b, both.start, names), weights)
    if np.count_nonzero(table.diagonal()) < len(names):
        used = np.flatnonzero(table.any(axis=0) | table.any(axis=1))
        if len(used) < len(names):
            names, table = names[used], table.take(used, axis=0).take(used, axis=1)
    return ClassCounts(names, table)


def _family(values: Array) -> np.dtype[Any]:
    # int64 and uint64 would promote to float64.
    return np.dtype(np.int64) if values.dtype.kind == "u" else values.dtype
