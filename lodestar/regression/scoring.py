"""From the arguments of a regression metric, through its formula, to one score or one per output."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from lodestar.arrays import Data, Floats
from lodestar.division import warn
from lodestar.errors import InputError, ZeroWeightSumError
from lodestar.inputs.partitions import is_partitioned
from lodestar.inputs.regression import read_output_weights, read_outputs
from lodestar.tallies.error_sums import ErrorSums
from lodestar.tallies.error_totals import ErrorTotals
from lodestar.tallies.residuals import Residuals
from lodestar.tallies.tally import Tally, given_tally

Multioutput: TypeAlias = Literal["uniform_average"] | Data
VarianceMultioutput: TypeAlias = Literal["uniform_average", "variance_weighted"] | Data
Sums: TypeAlias = Residuals | ErrorTotals


@dataclass(frozen=True, slots=True)
class Metric:
    """A formula that gives one value per output."""

    name: str
    formula: Callable[..., Any]
    """Takes ``Residuals``, or any ``Sums`` if ``tallied``, and then the metric's options."""
    tallied: bool = False
    variance: Callable[[Sums], Any] | None = None
    """Gives the weights of ``multioutput="variance_weighted"``, for a metric that has it."""

    def _read(self, y_true: Any, y_pred: Any, sample_weight: Any) -> Sums:
        if type(y_true) is not np.ndarray and isinstance(y_true, Tally):
            if not self.tallied:
                raise InputError(
                    f"{self.name} cannot be read from a tally. Pass the data; an ErrorSums gives only MSE, "
                    "RMSE, MAE, max error, R2 and explained variance.",
                    "y_true",
                )
            given_tally(y_true, ErrorSums, y_pred=y_pred, sample_weight=sample_weight)
            totals: ErrorTotals = y_true._counts()
            return totals
        if self.tallied and is_partitioned(y_true, y_pred, sample_weight):
            return ErrorSums.compute(y_true, y_pred, sample_weight=sample_weight)._counts()
        return Residuals(*read_outputs(y_true, y_pred, sample_weight))

    @np.errstate(all="ignore")
    def per_output(self, y_true: Any, y_pred: Any, sample_weight: Any, *options: Any) -> Floats:
        """Return the value of each output."""
        return np.array(self.formula(self._read(y_true, y_pred, sample_weight), *options), ndmin=1)

    @np.errstate(all="ignore")
    def score(self, y_true: Any, y_pred: Any, sample_weight: Any, multioutput: Any, *options: Any) -> float:
        """Return the mean of the outputs' values."""
        sums = self._read(y_true, y_pred, sample_weight)
        values = self.formula(sums, *options)
        spelling = multioutput if isinstance(multioutput, str) else None
        if spelling == "uniform_average":
            return float(values if isinstance(values, float) else np.add.reduce(values) / len(values))
        if spelling == "variance_weighted" and self.variance is not None:
            weights = self.variance(sums)
            return _weighted_mean(values, weights if np.count_nonzero(weights) else weights + 1)
        return _weighted_mean(values, read_output_weights(multioutput, np.size(values), sums.names))


def _weighted_mean(values: Any, weights: Any) -> float:
    if isinstance(values, float):
        return float(values)
    # Scaling by a power of two is exact, and keeps the products from overflowing.
    weights = np.ldexp(weights, -math.frexp(np.abs(weights).max())[1])
    total = weights.sum()
    if total == 0:
        raise ZeroWeightSumError("The outputs' weights sum to zero. Pass others.", "multioutput")
    return float((values * weights).sum() / total)


def root(mean_square: Any) -> Any:
    """Return the root of a mean square, which only negative weights can leave undefined."""
    if isinstance(mean_square, float) and mean_square >= 0:
        return math.sqrt(mean_square)
    if np.count_nonzero(mean_square < 0):
        warn("Negative weights made a mean square negative, so its root is undefined; NaN is used.")
    return np.sqrt(mean_square)


def gain(loss: Any, baseline: Any, force_finite: bool = True) -> Any:
    """Return the share of a baseline's loss that a model removes.

    Beside a baseline with no loss, ``force_finite`` scores a perfect model 1 and any other 0.
    """
    share = 1 - loss / baseline
    if not force_finite or (baseline if isinstance(baseline, float) else baseline.all()):
        return share
    return np.where(baseline == 0, loss == 0, share)[()]


def skill(name: str, sums: Sums, loss: Any, baseline: Any, force_finite: bool = True) -> Any:
    """Return the ``gain`` of a score that is undefined for a single sample."""
    if sums.samples > 1:
        return gain(loss, baseline, force_finite)
    warn(f"{name} is undefined for fewer than two samples; NaN is used.")
    return loss * math.nan
