"""What every method is asked, what it answers, and how one is chosen."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lodestar.errors import InputError
from lodestar.options import real_number, whole_number
from lodestar.uncertainty.sample import Sample

Progress: TypeAlias = Callable[[int, int], object]
Seed: TypeAlias = "int | np.random.Generator | None"


class Settings(NamedTuple):
    """The options that do not belong to the metric."""

    level: float
    resamples: int
    seed: Seed
    progress: Progress | None

    @staticmethod
    def checked(level: Any, resamples: Any, seed: Any, progress: Any) -> Settings:
        """Read the caller's options."""
        level = real_number(level, "level", 0, 1)
        if level in (0, 1):
            raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level:g}.", "level")
        if not (progress is None or callable(progress)):
            raise InputError(f"progress must be a function of (done, total), not {progress!r}.", "progress")
        if not (seed is None or hasattr(seed, "bit_generator")):
            seed = whole_number(seed, "seed", least=0)
        return Settings(level, whole_number(resamples, "resamples"), seed, progress)

    @property
    def tail(self) -> float:
        """The chance left beyond each end."""
        return (1 - self.level) / 2

    @property
    def z(self) -> float:
        """How many standard errors leave that chance."""
        from statistics import NormalDist  # slow to import

        return -NormalDist().inv_cdf(self.tail)


class Bounds(NamedTuple):
    """An interval and, for a difference, the p-value of its being zero."""

    low: float
    high: float
    p_value: float = math.nan
    incomplete: int = 0


class Method(NamedTuple):
    """A way to find bounds, which returns ``None`` for a sample that it does not suit."""

    bounds: Callable[[Sample, Settings], Bounds | None]
    needs: str


def normal_p_value(difference: float, error: float) -> float:
    """Return the two-sided p-value of a normally distributed difference."""
    return math.erfc(abs(difference) / error / math.sqrt(2)) if difference else 1.0


def apply(methods: Mapping[str, Method], name: Any, sample: Sample, settings: Settings) -> tuple[str, Bounds]:
    """Use the method that the caller named, or else the first that suits."""
    if name is not None and name not in list(methods):
        raise InputError(f"method must be one of {', '.join(map(repr, methods))}, not {name!r}.", "method")
    for candidate in methods if name is None else [name]:
        bounds = methods[candidate].bounds(sample, settings)
        if bounds is not None:
            return candidate, bounds if math.isfinite(sample.estimate) else Bounds(math.nan, math.nan)
    raise InputError(
        f"method={name!r} does not suit this call: it needs {methods[name].needs}. Leave method out.",
        "method",
    )


def describe(estimate: float, low: float, high: float, level: float) -> str:
    """Write an estimate and its interval, with enough digits to show two of the width."""
    size = max((abs(value) for value in (estimate, low, high) if math.isfinite(value)), default=0) or 1
    # The place of the last digit shown: the third of the values, or the second of the width.
    last = math.floor(math.log10(min(0.999 * size, 10 * (high - low) if high > low else size))) - 2
    form = f".{max(-last, 0)}f" if 1e-4 < size < 1e9 else f".{math.floor(math.log10(size)) - last}e"
    return f"{estimate:{form}}, {100 * level:.10g}% [{low:{form}}, {high:{form}}]"
