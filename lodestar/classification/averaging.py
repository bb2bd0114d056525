"""What the rates share: a fraction of each class's outcomes, and the ways to average it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lodestar.arrays import Floats
from lodestar.classification.counting import LabelCounts, label_counts, positive_outcomes
from lodestar.division import as_score, divide, mean_of_defined
from lodestar.errors import InputError
from lodestar.inputs.names import preview
from lodestar.options import Averaging, ZeroDivision, choice
from lodestar.tallies.matrix_counts import MatrixCounts
from lodestar.tallies.outcomes import Outcomes


class Rate(NamedTuple):
    """A fraction of outcomes."""

    name: str
    fraction: Callable[[Outcomes], tuple[Floats, Floats]]
    """Returns the numerator and the denominator."""
    lacking: str
    """What there is none of when the denominator is zero."""

    def of(self, outcomes: Outcomes, zero_division: ZeroDivision, unit: str = "labels") -> Floats:
        """Return the rate of each class, or of each sample."""
        numerator, denominator = self.fraction(outcomes)

        def reason() -> str:
            named = outcomes.labels is not None and denominator.ndim == 1
            which = f": {preview(np.asarray(outcomes.labels)[denominator == 0])}" if named else ""
            return f"{self.name} is undefined for {unit} with no {self.lacking}{which}"

        return divide(numerator, denominator, zero_division, reason)

    def mean(self, counts: LabelCounts, average: Averaging, zero_division: ZeroDivision) -> Floats:
        """Return any average but the binary one."""
        if average is Averaging.SAMPLES:
            if not isinstance(counts, MatrixCounts):
                raise InputError(
                    "average='samples' needs several labels per sample, but y_true has one. "
                    "Choose 'micro', 'macro' or 'weighted'.",
                    "average",
                )
            return mean_of_defined(self.of(counts.row_outcomes(), zero_division, "samples"), counts.weights)
        return self.mean_of_classes(counts.outcomes(), average, zero_division)

    def mean_of_classes(self, outcomes: Outcomes, average: Averaging, zero_division: ZeroDivision) -> Floats:
        """Return the micro, macro or weighted average."""
        if average is Averaging.MICRO:
            return self.of(outcomes.pooled(), zero_division)[..., 0]
        weights = outcomes.support if average is Averaging.WEIGHTED else None
        return mean_of_defined(self.of(outcomes, zero_division), weights)

    def score(
        self,
        y_true: Any,
        y_pred: Any,
        labels: Any,
        pos_label: Any,
        average: Any,
        sample_weight: Any,
        zero_division: Any,
    ) -> float:
        """Return the rate as one number."""
        average = choice(Averaging, average, "average")
        zero_division = choice(ZeroDivision, zero_division, "zero_division")
        by_row = average is Averaging.SAMPLES
        counts = label_counts(y_true, y_pred, sample_weight, labels, per_label=not by_row, per_row=by_row)
        if average is not Averaging.BINARY:
            if pos_label is not None and pos_label != 1:
                raise InputError(
                    f"pos_label applies only to average='binary'. To score one class of several, pass "
                    f"labels=[{pos_label!r}].",
                    "pos_label",
                )
            return as_score(self.mean(counts, average, zero_division))
        if isinstance(counts, MatrixCounts):
            raise InputError(
                "y_true has several labels per sample, but average='binary' scores one class. "
                "Choose average='micro', 'macro', 'weighted' or 'samples', or call per_class.",
                "average",
            )
        advice = (
            "average='binary' scores one of two. Choose 'micro', 'macro' or 'weighted', or call per_class."
        )
        return as_score(
            self.of(positive_outcomes(counts, pos_label, advice, "average"), zero_division)[..., 0]
        )

    def per_class(
        self, y_true: Any, y_pred: Any, labels: Any, sample_weight: Any, zero_division: Any
    ) -> Floats:
        """Return the rate of each label."""
        zero_division = choice(ZeroDivision, zero_division, "zero_division")
        return self.of(label_counts(y_true, y_pred, sample_weight, labels).outcomes(), zero_division)
