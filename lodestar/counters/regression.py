"""Summing the errors of a regression."""

from __future__ import annotations

from typing import Any

import numpy as np

from lodestar.counters.counter import Counter
from lodestar.inputs.groups import Groups
from lodestar.inputs.regression import read_outputs
from lodestar.summaries.error_totals import ErrorTotals
from lodestar.summaries.residuals import Residuals


class ErrorCounter(Counter):
    """Reads the targets of a regression."""

    def read(self, y_true: Any, y_pred: Any, sample_weight: Any, batch: bool = False) -> Residuals:
        """Read true and predicted numbers."""
        return Residuals(*read_outputs(y_true, y_pred, sample_weight, batch))


class TotalsCounter(ErrorCounter):
    """Takes all the sums that a tally keeps."""

    @np.errstate(all="ignore")
    def count(self, samples: Residuals, groups: Groups | None) -> ErrorTotals:
        """Take every sum."""
        return ErrorTotals.count(samples.by(groups))
