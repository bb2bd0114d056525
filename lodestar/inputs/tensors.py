"""Tensors as a network emits them: each cell a sample, the classes along any axis, and a label to ignore."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lodestar.arrays import Array
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_rows, flattened, vector
from lodestar.inputs.containers import unwrap, unwrap_any_shape
from lodestar.inputs.dask_partitions import is_partitioned
from lodestar.inputs.groups import group_columns
from lodestar.inputs.labels import as_labels, first_label
from lodestar.inputs.names import check_same_kind, positions
from lodestar.inputs.sequences import is_row
from lodestar.options import flag, whole_number

Arguments = tuple[Any, dict[str, Any], dict[str, Any]]


def as_samples(
    y_true: Any, models: dict[str, Any], beside: dict[str, Any], cellwise: Any, class_axis: Any = -1
) -> Arguments:
    """Return the arguments with a row per sample, and the classes in the columns of the predictions.

    ``beside`` holds weights, groups and the like: a value per cell, or per item of the first axis.
    """
    axis = whole_number(class_axis, "class_axis", least=-32)
    if not flag(cellwise, "cellwise"):
        if axis not in (-1, 1):
            raise InputError(
                f"class_axis={axis} needs cellwise=True; otherwise a sample is a row, and a class a column.",
                "class_axis",
            )
        return y_true, models, beside
    truths = _items(y_true, "y_true")
    shapes, by_item = [item.shape for item in truths], _is_list_of_items(y_true)

    def per_cell(data: Any, argument: str) -> Any:
        if data is None:
            return None
        items = _pieces_like(data, argument, by_item, len(shapes))
        return _joined([_spread(item, shape, argument) for item, shape in zip(items, shapes, strict=True)])

    def predictions(data: Any, argument: str) -> Any:
        items = _pieces_like(data, argument, by_item, len(shapes))
        own_axis = axis - 1 if by_item and axis > 0 else axis
        return _joined([_cells(x, shape, own_axis, argument) for x, shape in zip(items, shapes, strict=True)])

    if axis != -1 and not by_item:
        models = {name: _array(data, name) for name, data in models.items()}
        _check_axis_is_used(shapes[0], [values.shape for values in models.values()], axis)
    cells = {name: per_cell(data, name) for name, data in beside.items() if name != "groups"}
    if "groups" in beside:
        groups = beside["groups"]
        # An array of the truth's shape is one group per cell, not several columns.
        is_per_cell = not by_item and tuple(getattr(groups, "shape", ())) == shapes[0]
        columns = [groups] if is_per_cell or groups is None else group_columns(groups)
        cells["groups"] = None if groups is None else [per_cell(column, "groups") for column in columns]
    flat_truth = _joined([item.reshape(-1) for item in truths])
    return flat_truth, {name: predictions(data, name) for name, data in models.items()}, cells


def _check_axis_is_used(truth: tuple[int, ...], predictions: list[tuple[int, ...]], axis: int) -> None:
    """Refuse an axis of classes that the truth has too, whose cells would all be taken for one class's."""
    if all(shape == truth for shape in predictions) and -len(truth) <= axis < len(truth) and truth[axis] > 1:
        raise InputError(
            f"y_true and y_pred both have shape {truth}, so class_axis={axis} has no meaning. For one "
            "prediction per cell, leave it out. If y_true is one-hot, pass its argmax. For a channel per "
            f"label, move that axis last and reshape both to (-1, {truth[axis]}), without cellwise.",
            "class_axis",
        )


def _is_list_of_items(data: Any) -> bool:
    """Recognise sequences or images that come one by one, and so may differ in size."""
    return isinstance(data, list | tuple) and len(data) > 0 and is_row(data[0])


def _array(data: Any, argument: str) -> Any:
    if is_partitioned(data) and not isinstance(data, list | tuple | Mapping):
        return data if hasattr(type(data), "rechunk") else data.to_dask_array(lengths=True)
    if _is_list_of_items(data):
        items = [_array(item, argument) for item in data]
        if len({item.shape for item in items}) > 1:
            raise InputError(f"{argument} has an item with rows of different lengths. Pad them.", argument)
        return np.stack(items)
    column = unwrap_any_shape(data, argument)
    if column.entries is not None:
        raise InputError(f"{argument} is sparse or holds sets, but cellwise=True needs every cell.", argument)
    return column.decoded()


def _items(data: Any, argument: str) -> list[Any]:
    return [_array(item, argument) for item in data] if _is_list_of_items(data) else [_array(data, argument)]


def _pieces_like(data: Any, argument: str, by_item: bool, count: int) -> list[Any]:
    """Cut an argument as the truth is cut: into its items, or not at all."""
    if not by_item:
        return [_array(data, argument)]
    items = _items(data, argument) if _is_list_of_items(data) else _array(data, argument)
    if len(items) != count:
        raise InputError(f"{argument} has {len(items)} items, but y_true has {count}.", argument)
    return [np.asarray(item) for item in items]


def _joined(pieces: list[Any]) -> Any:
    filled = [piece for piece in pieces if piece.shape[0]] or pieces[:1]
    return filled[0] if len(filled) == 1 else np.concatenate(filled)


def _spread(values: Any, shape: tuple[int, ...], argument: str) -> Any:
    """Return one value per cell, given that or one per item."""
    if values.shape not in (shape, shape[:1], ()):
        raise InputError(
            f"{argument} has shape {values.shape}, but y_true has {shape}. Pass a value for each cell, or "
            "for each item of the first axis.",
            argument,
        )
    return np.broadcast_to(values.reshape(values.shape + (1,) * (len(shape) - values.ndim)), shape).reshape(
        -1
    )


def _cells(values: Any, shape: tuple[int, ...], axis: int, argument: str) -> Any:
    """Return one prediction per cell, or a row of them if there is an axis of classes."""
    if values.shape == shape or not math.prod(shape) + values.size:
        return values.reshape(-1)
    if values.ndim == len(shape) and -values.ndim <= axis < values.ndim and shape[axis] == 1:
        shape = tuple(np.delete(shape, axis).tolist())  # a mask with a channel of its own
    if values.ndim == len(shape) + 1 and -values.ndim <= axis < values.ndim:
        classes_last = np.moveaxis(values, axis, -1)
        if classes_last.shape[:-1] == shape:
            return classes_last.reshape(math.prod(shape), values.shape[axis])
    raise InputError(
        f"{argument} has shape {values.shape}, but y_true has {shape}. Pass a prediction for each cell. "
        "Scores have one more axis, for the classes: Scorecard takes them, and class_axis says which it is.",
        argument,
    )


def without_ignored(data: dict[str, Any], ignored: Array) -> dict[str, Any]:
    """Drop the samples whose truth is the one label in ``ignored`` from every argument."""
    true = as_labels(
        vector(unwrap(data["y_true"], "y_true"), "With ignore, pass one label per sample, or cellwise=True.")
    )
    if not true.shape[0]:
        return data
    check_same_kind(first_label(true), ignored[0], "y_true", "ignore")
    kept = true.values != (ignored.item() if true.names is None else positions(ignored, true.names)[0])
    if kept.all():
        return data

    def rest(values: Any, argument: str) -> Any:
        column = flattened(unwrap(values, argument))
        check_rows(true, column)
        if column.values.ndim == 1 and column.entries is None:
            return replace(column, values=column.values[kept], index=None)
        return column.take(np.flatnonzero(kept))

    groups = data.get("groups")
    remaining = {name: None if x is None or name == "groups" else rest(x, name) for name, x in data.items()}
    return (
        remaining
        if groups is None
        else remaining | {"groups": [rest(x, "groups") for x in group_columns(groups)]}
    )
