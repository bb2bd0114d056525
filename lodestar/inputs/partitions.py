"""Dask collections: pair their partitions, count each where it lives, and add the results in a tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lodestar.arrays import blocks
from lodestar.errors import InputError
from lodestar.inputs.containers import library

_FAN_IN = 8


def is_partitioned(*data: Any) -> bool:
    """Tell whether any argument is a Dask collection."""
    for item in data:  # noqa: SIM110 - a generator would cost a tenth of a small call
        if item is not None and type(item) is not np.ndarray and library(item) == "dask":
            return True
    return False


def in_whole_rows(data: Any, width: int) -> Any:
    """Fold a flat Dask array into rows, so that no partition ends within one; leave other data alone."""
    is_flat = is_partitioned(data) and hasattr(data, "chunks") and data.ndim == 1
    return data.reshape(-1, width) if is_flat and data.size % width == 0 else data


def reduce_partitions(
    count: Callable[..., Any], add: Callable[[Sequence[Any]], Any], data: dict[str, Any]
) -> Any:
    """Call ``count(**partition)`` on the user's scheduler, and return the results joined by ``add``."""
    import dask  # the caller made a Dask collection, so it is loaded already

    delayed: Any = vars(dask)["delayed"]
    given = {name: value for name, value in data.items() if value is not None}
    for name, value in given.items():
        if not (is_partitioned(value) and hasattr(value, "ndim")):
            raise InputError(
                f"{name} is not a Dask array, Series or frame, but another argument is a Dask collection. "
                "Pass all as Dask collections with the same partitions.",
                name,
            )
    arrays = all(hasattr(value, "chunks") for value in given.values())
    counter = _Counter(count, list(data), list(given))
    if arrays or any(hasattr(value, "chunks") for value in given.values()):
        pieces = _pieces(_rechunked(given) if arrays else given)
        results = [delayed(counter)(*piece) for piece in zip(*pieces, strict=True)]
    else:
        results = [delayed(_unboxed)(box) for box in _count_frames(counter, given)]
    while len(results) > 1:
        results = [delayed(add)(results[group]) for group in blocks(len(results), _FAN_IN)]
    return results[0].compute()


class _Counter:
    """Counts one partition of each argument that was given."""

    def __init__(self, count: Callable[..., Any], arguments: list[str], given: list[str]) -> None:
        self.count, self.arguments, self.given = count, arguments, given

    def __call__(self, *pieces: Any) -> Any:
        try:
            return self.count(**dict.fromkeys(self.arguments) | dict(zip(self.given, pieces, strict=True)))
        except InputError as error:
            error.add_note("Positions and lengths are those within one Dask partition.")
            raise


def _rechunked(arrays: dict[str, Any]) -> dict[str, Any]:
    """Cut all arrays at the rows where the first is cut, if those are known."""
    first_name, first = next(iter(arrays.items()))
    if any(np.isnan(array.shape[0]) for array in arrays.values()):
        return arrays
    for name, array in arrays.items():
        if len(array) != len(first):
            raise InputError(f"{name} has {len(array)} samples, but {first_name} has {len(first)}.", name)
    return {name: array.rechunk({0: first.chunks[0]}) for name, array in arrays.items()}


def _pieces(collections: dict[str, Any]) -> list[list[Any]]:
    """Return the partitions unoptimised, so that tasks which the arguments share stay shared and run once."""
    whole_rows = {
        name: value.rechunk({1: -1}) if hasattr(value, "chunks") and value.ndim == 2 else value
        for name, value in collections.items()
    }
    _check_partition_counts(whole_rows)
    pieces = [value.to_delayed(optimize_graph=False) for value in whole_rows.values()]
    return [piece if isinstance(piece, list) else piece.ravel().tolist() for piece in pieces]


def _check_partition_counts(collections: dict[str, Any]) -> None:
    first_name, first = next(iter(collections.items()))
    for name, value in collections.items():
        if value.npartitions != first.npartitions:
            raise InputError(
                f"{name} has {value.npartitions} partitions, but {first_name} has {first.npartitions}. "
                "Take both from one frame, or repartition them alike.",
                name,
            )


def _count_frames(counter: _Counter, frames: dict[str, Any]) -> list[Any]:
    """Count inside one frame expression, which Dask optimises as a whole: only the columns used are read."""
    _check_partition_counts(frames)
    first, *others = frames.values()
    boxes = first.map_partitions(
        _boxed,
        *others,
        counter=counter,
        meta=("tally", object),
        enforce_metadata=False,
        align_dataframes=False,
    )
    return list(boxes.to_delayed())


def _boxed(*pieces: Any, counter: _Counter) -> list[Any]:
    return [counter(*pieces)]


def _unboxed(box: list[Any]) -> Any:
    return box[0]
