"""The base of every metric that is a mean of one value per sample."""

from __future__ import annotations

from typing import Any

from lodestar.declarations.metric import FROM_ZERO, Metric, Sampling
from lodestar.summaries.sums import Sums, per_layer


class RowMean(Metric):
    """Unless it gives ``ratio``, a subclass counts ``Sums`` whose first term is the sum of those values.

    :param normalize: whether to return the mean; otherwise the sum.
    """

    normalize = True

    def ratio(self, summary: Sums) -> tuple[Any, Any]:
        """Return the sum and the weight."""
        return per_layer(summary.terms[0]), per_layer(summary.total)

    def value(self, summary: Any) -> Any:
        """Return the mean, or the sum."""
        part, total = self.ratio(summary)
        return part / total if self.normalize else part

    def limits(self) -> tuple[float, float]:
        """Leave a sum without an upper bound."""
        return self.bounds if self.normalize else FROM_ZERO

    def sampling(self, summary: Any) -> Sampling:
        """Tell a mean from a sum."""
        return Sampling.MEAN if self.normalize else Sampling.SMOOTH
