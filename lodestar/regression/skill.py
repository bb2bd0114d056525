"""Setting a model's loss against that of a baseline."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lodestar.division import divide, warn
from lodestar.options import ZeroDivision


def share_removed(loss: Any, baseline: Any, force_finite: bool | None) -> Any:
    """Return the share of a baseline's loss that a model removes.

    Beside a baseline with no loss, ``force_finite`` scores a perfect model 1 and any other 0. With ``None``
    it does so only if another output has a baseline, and otherwise gives NaN.
    """
    share = 1 - loss / baseline
    if force_finite is False or (baseline if isinstance(baseline, float) else baseline.all()):
        return share
    share = np.where(baseline == 0, loss == 0, share)
    if force_finite is None:
        share = np.where(np.any(baseline, axis=-1 if share.ndim else None, keepdims=True), share, math.nan)
    return share[()]


def skill(name: str, samples: Any, loss: Any, baseline: Any, force_finite: bool | None) -> Any:
    """Return the ``share_removed`` of a score that is undefined for a single sample."""
    if isinstance(samples, np.ndarray):
        return np.where(samples > 1, share_removed(loss, baseline, force_finite), math.nan)
    if samples > 1:
        return share_removed(loss, baseline, force_finite)
    warn(f"{name} is undefined for fewer than two samples; NaN is used.")
    return loss * math.nan


def relative(loss: Any, scale: Any, samples: Any, reason: str) -> Any:
    """Return a loss in units of a scale, or NaN where that is 0. A stack, which has many, does not warn."""
    if not (isinstance(samples, np.ndarray) or (scale if isinstance(scale, float) else scale.all())):
        warn(f"{reason}; NaN is used.")
    return divide(loss, scale, ZeroDivision.NAN)[()]
