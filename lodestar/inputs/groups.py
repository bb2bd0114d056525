"""The ``groups`` argument: one column or several, whose values split the samples."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from lodestar.arrays import Array, Label, sort_order
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_not_empty, check_rows, vector
from lodestar.inputs.codes import sorted_codes
from lodestar.inputs.column import Column
from lodestar.inputs.containers import frame_columns, unwrap
from lodestar.inputs.labels import as_labels
from lodestar.inputs.sequences import is_row
from lodestar.inputs.weights import read_weights


def read_groups(
    groups: Any, data: dict[str, Any], *, partial: bool
) -> tuple[list[Column | None], dict[Label, slice]]:
    """Return ``data`` in an order that puts each group's rows together, and each group's slice of it."""
    samples = [unwrap(values, name) for name, values in data.items() if name != "sample_weight"]
    if not partial:
        check_not_empty(samples[0])
    keys = [as_labels(vector(unwrap(part, "groups")), fractions=True) for part in _columns(groups)]
    if not keys:
        raise InputError("groups has no column. Pass at least one.", "groups")
    for first, second in combinations(samples + keys, 2):
        check_rows(first, second)
    weights = read_weights(data.get("sample_weight"), *samples, *keys, partial=partial)
    if not samples[0].shape[0]:
        return [], {}
    order, slices = _sorted_by(keys)
    columns: list[Column | None] = [column.take(order) for column in samples]
    if "sample_weight" in data:
        columns.append(None if weights is None else Column("sample_weight", weights.values.take(order)))
    return columns, slices


def _sorted_by(columns: list[Column]) -> tuple[Array, dict[Label, slice]]:
    coded = [sorted_codes(column) for column in columns]
    codes = coded[0][0]
    for more, names in coded[1:]:
        codes = sorted_codes(Column("groups", codes * len(names) + more))[0]
    order = sort_order(codes)
    bounds = np.concatenate([[0], np.bincount(codes).cumsum()])
    parts = [names[column_codes[order[bounds[:-1]]]].tolist() for column_codes, names in coded]
    keys = parts[0] if len(parts) == 1 else zip(*parts, strict=True)
    return order, {key: slice(*span) for key, span in zip(keys, pairwise(bounds.tolist()), strict=True)}


def _columns(groups: Any) -> list[Any]:
    """Split ``groups`` into columns. A list of tuples is a list of rows; any other nesting lists columns."""
    if isinstance(groups, Mapping):
        return list(groups.values())
    if isinstance(groups, list | tuple) and groups and is_row(groups[0]):
        if not all(isinstance(row, tuple) for row in groups):
            return list(groups)
        if len(set(map(len, groups))) > 1:
            raise InputError("groups has tuples of different lengths. Pass equal rows.", "groups")
        return [list(column) for column in zip(*groups, strict=True)]
    if (columns := frame_columns(groups)) is not None:
        return columns
    if len(getattr(groups, "shape", ())) == 2:
        return [groups[:, place] for place in range(groups.shape[1])]
    return [groups]
