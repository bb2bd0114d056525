"""What the rates share: a fraction of each class's outcomes, and the ways to average it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from lodestar.arrays import Array, Floats
from lodestar.classification.counting import LabelCounts, label_counts, positive_outcomes
from lodestar.division import as_score, divide, mean_of_defined
from lodestar.errors import InputError
from lodestar.inputs.names import preview
from lodestar.options import Averaging, ZeroDivision, choice
from lodestar.tallies.matrix_counts import MatrixCounts
from lodestar.tallies.outcomes import Outcomes

# What an average runs over (classes, one class, one pool or samples), and the weight of each.
Terms = tuple[Outcomes, Array | None]
_OTHER_AVERAGES = "Choose 'micro', 'macro' or 'weighted', or call per_class."


def terms_of(counts: LabelCounts, average: Averaging, pos_label: Any = None) -> Terms:
    """Return the outcomes that ``average`` takes the mean over."""
    if average is Averaging.BINARY:
        if isinstance(counts, MatrixCounts):
            raise InputError(
                "y_true has several labels per sample, but average='binary' scores one class. "
                "Choose average='micro', 'macro', 'weighted' or 'samples', or call per_class.",
                "average",
            )
        advice = f"average='binary' scores one of two. {_OTHER_AVERAGES}"
        return positive_outcomes(counts, pos_label, advice, "average"), None
    if pos_label is not None and pos_label != 1:
        raise InputError(
            f"pos_label applies only to average='binary'. To score one class, pass labels=[{pos_label!r}].",
            "pos_label",
        )
    if average is Averaging.SAMPLES:
        if not isinstance(counts, MatrixCounts):
            message = (
                f"average='samples' needs several labels per sample, but y_true has one. {_OTHER_AVERAGES}"
            )
            raise InputError(message, "average")
        return counts.row_outcomes(), counts.weights
    outcomes = counts.outcomes()
    if average is Averaging.MICRO:
        return outcomes.pooled(), None
    return outcomes, outcomes.support if average is Averaging.WEIGHTED else None


def read_terms(
    y_true: Any, y_pred: Any, labels: Any, pos_label: Any, average: Any, sample_weight: Any
) -> Terms:
    """Count what ``average`` needs, and no more."""
    average = choice(Averaging, average, "average")
    by_row = average is Averaging.SAMPLES
    counts = label_counts(y_true, y_pred, sample_weight, labels, per_label=not by_row, per_row=by_row)
    return terms_of(counts, average, pos_label)


class Rate(NamedTuple):
    """A fraction of outcomes."""

    name: str
    fraction: Callable[[Outcomes], tuple[Floats, Floats]]
    """Returns the numerator and the denominator."""
    lacking: str
    """What there is none of when the denominator is zero."""

    def of(self, outcomes: Outcomes, zero_division: ZeroDivision) -> Floats:
        """Return the rate of each class, or of each sample."""
        numerator, denominator = self.fraction(outcomes)

        def reason() -> str:
            if outcomes.labels is None or denominator.ndim > 1:
                return f"{self.name} is undefined where there are no {self.lacking}"
            which = preview(outcomes.labels[denominator == 0])
            return f"{self.name} is undefined for labels with no {self.lacking}: {which}"

        return divide(numerator, denominator, zero_division, reason)

    def mean(self, terms: Terms, zero_division: ZeroDivision) -> float:
        """Return the mean of the rate."""
        return as_score(mean_of_defined(self.of(terms[0], zero_division), terms[1]))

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
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        return self.mean(read_terms(y_true, y_pred, labels, pos_label, average, sample_weight), undefined)

    def per_class(
        self, y_true: Any, y_pred: Any, labels: Any, sample_weight: Any, zero_division: Any
    ) -> Floats:
        """Return the rate of each label."""
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        return self.of(label_counts(y_true, y_pred, sample_weight, labels).outcomes(), undefined)
