"""The ``groups`` argument: one column or several, whose values split the samples."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from lodestar.arrays import Array, Label
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_rows, vector
from lodestar.inputs.codes import sorted_codes
from lodestar.inputs.column import Column
from lodestar.inputs.containers import frame_columns, unwrap
from lodestar.inputs.labels import as_labels
from lodestar.inputs.sequences import is_row


def read_groups(groups: Any, *samples: Column) -> tuple[Array, dict[Label, slice]]:
    """Return an order of the rows that puts each group together, and each group's slice of that order."""
    columns = [as_labels(vector(unwrap(part, "groups")), fractions=True) for part in _columns(groups)]
    if not columns:
        raise InputError("groups has no column. Pass at least one.", "groups")
    for place, column in enumerate(columns):
        for other in (*samples, *columns[:place]):
            check_rows(other, column)
    if not len(columns[0].values):
        return np.empty(0, dtype=np.intp), {}
    coded = [sorted_codes(column) for column in columns]
    codes, count = coded[0][0], len(coded[0][1])
    for more, names in coded[1:]:
        codes, found = sorted_codes(Column("groups", codes * len(names) + more))
        count = len(found)
    # A stable sort of 8- or 16-bit keys is a radix sort.
    order = codes.astype(np.min_scalar_type(count)).argsort(kind="stable")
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
