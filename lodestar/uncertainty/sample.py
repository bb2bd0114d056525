"""A metric with its options, and the data that it is to be judged on."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from lodestar.arrays import Array, Floats
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_not_empty, check_rows, flattened, matched_columns
from lodestar.inputs.column import Column, objects
from lodestar.inputs.containers import library, unwrap
from lodestar.inputs.names import as_names, plain
from lodestar.inputs.numbers import dense
from lodestar.inputs.partitions import is_partitioned
from lodestar.inputs.targets import in_rows
from lodestar.inputs.weights import read_weights, weights_at
from lodestar.tallies.contingency import ContingencyTable
from lodestar.tallies.multilabel import MultilabelConfusionMatrix
from lodestar.tallies.score_table import ScoreTable
from lodestar.tallies.tally import Tally

Metric = Callable[..., Any]
# The modules whose metrics read a contingency table.
AGREEMENT = ("clustering.information", "clustering.pair_counting")


@dataclass(slots=True, eq=False, repr=False)
class Sample:
    """The truth and the predictions of one model or two."""

    metric: Metric
    options: dict[str, Any]
    truth: Any
    """A ``Column`` for a metric of this package and an array for any other; or a tally of all the data."""
    models: list[Any]
    """Each model's predictions, in the same form as the truth; ``[None]`` beside a tally."""
    weights: Floats | None
    scores: list[float]

    @property
    def estimate(self) -> float:
        """The score, or the first model's minus the second's."""
        return contrast(self.scores)  # type: ignore[no-any-return]

    @property
    def weighted(self) -> bool:
        """Whether there are weights, here or in the tally."""
        if isinstance(self.truth, Tally):
            return bool(self.truth._counts().weights.dtype.kind == "f")
        return self.weights is not None

    def score(self, truth: Any, predictions: Any, weights: Floats | None) -> float:
        """Call the metric."""
        if not is_ours(self.metric):  # a user's function may change its arguments
            truth, predictions, weights = map(copy, (truth, predictions, weights))
        options = self.options if weights is None else self.options | {"sample_weight": weights}
        value = plain(self.metric(truth, predictions, **options))
        if not isinstance(value, Real):
            raise InputError(
                f"metric returned a {type(value).__name__}, not one number. Pass a score method, such as "
                "F1.score, or a function that picks one number from the result.",
                "metric",
            )
        return float(value)

    def score_if_defined(self, truth: Any, predictions: Any, weights: Floats | None) -> float:
        """Return NaN where the metric refuses a resample; it took the data, so no option is at fault."""
        try:
            return self.score(truth, predictions, weights)
        except (ValueError, ZeroDivisionError):
            return math.nan


def contrast(scores: list[Any]) -> Any:
    """Return one model's score, or the difference of two."""
    return scores[0] if len(scores) == 1 else scores[0] - scores[1]


def is_ours(metric: Metric, *within: str) -> bool:
    """Tell a ``score`` method of this package, or of some of its modules, from a user's function."""
    module = getattr(metric, "__module__", None) or ""
    inside = not within or module.removeprefix("lodestar.").startswith(within)
    return module.startswith("lodestar.") and inside and getattr(metric, "__name__", "") == "score"


def takes_weights(metric: Metric) -> bool:
    """Tell whether a metric is one of this package's that take ``sample_weight``."""
    return is_ours(metric) and "sample_weight" in inspect.signature(metric).parameters


def read_sample(
    metric: Any, options: dict[str, Any], sample_weight: Any, y_true: Any, **models: Any
) -> Sample:
    """Read the arguments, and score each model once, which raises whatever the metric has against them."""
    if isinstance(metric, partial):
        options = metric.keywords | options
        bound = options.pop("sample_weight", None)
        sample_weight = bound if sample_weight is None else sample_weight
        metric = partial(metric.func, *metric.args) if metric.args else metric.func
    if isinstance(metric, type) or not callable(metric):
        raise InputError(f"metric must be a function, such as F1.score, not {metric!r}.", "metric")
    if sample_weight is not None and is_ours(metric) and not takes_weights(metric):
        raise InputError(f"{metric.__qualname__} takes no sample_weight. Leave it out.", "sample_weight")
    alone = is_ours(metric) and len(models) == 1
    if alone and sample_weight is None and is_partitioned(y_true, *models.values()):
        options = dict(options)
        if (tally := _counted(metric, options, y_true, *models.values())) is not None:
            y_true, models = tally, dict.fromkeys(models)
    if alone and isinstance(y_true, Tally):
        sample = Sample(metric, options, y_true, list(models.values()), sample_weight, [])
    else:
        sample = _of_rows(metric, options, sample_weight, {"y_true": y_true, **models})
    sample.scores = [sample.score(sample.truth, model, sample.weights) for model in sample.models]
    return sample


def _counted(metric: Metric, options: dict[str, Any], y_true: Any, y_pred: Any) -> Any:
    """Return the tally of Dask collections, if the metric reads one, and take the options it used."""
    kinds: list[tuple[tuple[str, ...], Any, tuple[str, ...]]] = [
        (("classification",), MultilabelConfusionMatrix, ("labels", "label_count")),
        (("scores",), ScoreTable, ("labels", "pos_label")),
        (AGREEMENT, ContingencyTable, ()),
    ]
    for modules, kind, counted in kinds:
        if is_ours(metric, *modules) and (kind is not ScoreTable or getattr(y_pred, "ndim", 1) == 1):
            return kind.compute(y_true, y_pred, **{name: options.pop(name, None) for name in counted})
    return None


def _of_rows(metric: Metric, options: dict[str, Any], sample_weight: Any, data: dict[str, Any]) -> Sample:
    columns = [unwrap(value, name) for name, value in data.items()]
    check_not_empty(columns[0])
    if options.get("label_count") is not None:
        columns = [in_rows(column, options["label_count"]) for column in columns]
    for place, column in enumerate(columns):
        for earlier in columns[:place]:
            check_rows(earlier, column)
    if (
        len(columns) == 3
        and columns[1].header
        and columns[2].header
        and not (columns[1].tags or columns[2].tags)
    ):
        columns[2] = matched_columns(columns[1], columns[2])[0]
    weights = weights_at(read_weights(sample_weight, *columns))
    if is_ours(metric):
        truth, *models = (replace(column, index=None) for column in columns)
        return Sample(metric, options, truth, models, weights, [])
    arrays = [
        _for_user(column, given, columns[0]) for column, given in zip(columns, data.values(), strict=True)
    ]
    return Sample(metric, options, arrays[0], arrays[1:], weights, [])


def _for_user(column: Column, given: Any, truth: Column) -> Any:
    """Return a NumPy array, of sets if the rows are tags; a SciPy matrix stays sparse."""
    if library(given) == "scipy":
        return given.tocsr()
    if column.tags and column.entries is not None:
        tags = objects(column.header)[column.entries.columns]
        return objects([set(row) for row in np.split(tags, column.entries.starts[1:-1])])
    if column.header and truth.header and set(column.header) == set(truth.header):
        column = matched_columns(truth, column)[0]
    column = flattened(dense(column))
    values: Array = column.values
    return values if column.names is None else as_names(list(map(plain, column.names)))[values]
