"""The difference between two models' scores on the same samples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from lodestar.arrays import Data
from lodestar.declarations.lookup import Call
from lodestar.display.tables import records
from lodestar.inputs.refusals import ESTIMATES, ONE_NUMBER, refuses
from lodestar.uncertainty.arguments import estimated, read_study
from lodestar.uncertainty.bounds import RESAMPLES, Progress, Seed, Settings, describe, remarks

ComparisonMethod: TypeAlias = Literal[
    "mcnemar",
    "mcnemar-chi2",
    "delong",
    "jackknife",
    "permutation",
    "bootstrap",
    "bca",
    "triangle",
    "unbounded",
]


class Comparison(NamedTuple):
    """The difference between two models, its confidence interval, and the p-value of there being none."""

    difference: float
    """The score of ``a`` minus that of ``b``."""
    low: float
    """The lower end of the interval for the difference."""
    high: float
    """The upper end."""
    level: float
    """How often such intervals are meant to cover the difference in the population."""
    p_value: float
    """Two-sided. That of an exact or a permutation test need not agree with the interval."""
    method: str
    """The method that was used."""
    incomplete: int
    """How many resamples lacked a class or had no score."""
    reason: str | None = None
    """If the ends are NaN: why, and what to do."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain JSON data, one row of a frame.

        :returns: each attribute under its name; a number that is not finite is ``None``.
        """
        return records(self._fields, *zip(self))[0]

    def __repr__(self) -> str:
        return f"Comparison(a - b = {describe(*self[:4])}, p = {self.p_value:.2g}, {remarks(*self[5:])})"

    def __format__(self, form: str) -> str:
        """Write the difference and both ends in one format, such as ``.3f``, and the p-value."""
        return f"{describe(*self[:4], form)}, p = {self.p_value:.2g}" if form else repr(self)

    @staticmethod
    @refuses(ONE_NUMBER, *ESTIMATES)
    def compute(
        metric: Callable[..., Any],
        /,
        y_true: Data,
        a: Data,
        b: Data,
        *,
        level: float = 0.95,
        method: ComparisonMethod | None = None,
        sample_weight: Data | None = None,
        clusters: Data | None = None,
        resamples: int = RESAMPLES,
        seed: Seed = 0,
        progress: Progress | None = None,
        **options: Any,
    ) -> Comparison:
        """Compare two models on the same samples; scikit-learn has no equivalent.

        :param metric: a ``score`` method, or any function of ``(y_true, y_pred)`` that returns one number.
        :param y_true: the metric's first argument.
        :param a: one model's predictions: labels, scores or predicted values.
        :param b: the other model's, for the same samples in the same order.
        :param level: the confidence level.
        :param method: a method by its name, such as ``"permutation"``; by default the one that suits.
        :param sample_weight: one weight per sample. A row is one observation, whatever it weighs.
        :param clusters: each sample's patient, user or other source; the rows of one are one observation.
        :param resamples: how many resamples a bootstrap or a permutation test draws.
        :param seed: a whole number or a NumPy generator for the random draws; ``None`` differs on every call.
        :param progress: a function that each run of resamples calls with ``(done, total)`` as it goes.
        :param options: passed on to the metric, such as ``average="macro"``.
        :returns: the ``difference`` (a − b), ``low``, ``high``, ``p_value`` and ``method``.
        """
        settings = Settings.checked(level, resamples, seed, progress)
        study = read_study(Call.of(metric, options), sample_weight, clusters, y_true, a=a, b=b)
        found = estimated(study, settings, method)
        how = found.method, found.incomplete, found.reason
        return Comparison(found.estimate, found.low, found.high, settings.level, found.p_value, *how)
