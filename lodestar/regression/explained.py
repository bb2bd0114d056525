"""The share of the target's variance that a model explains."""

from __future__ import annotations

from typing import Any

from lodestar.regression.skill import share_removed, skill
from lodestar.regression.variance_share import ShareOfVariance
from lodestar.summaries.error_totals import OutputSums


class R2(ShareOfVariance):
    """The share of squared error removed, compared with always predicting the mean."""

    sklearn_name = "r2_score"
    title = "the coefficient of determination"
    returns = "at most 1, and 0 for the mean; higher is better. NaN, with a warning, for one sample"

    def terms(self, errors: Any) -> tuple[Any, ...]:
        return errors.squared(), errors.true_moments()

    def formula(self, summary: OutputSums) -> Any:
        squared_errors, truth = summary.terms
        return skill("R2", summary.samples, squared_errors, truth.spread(summary.total), self.force_finite)


class ExplainedVariance(ShareOfVariance):
    """R² after the mean error is taken out of the predictions."""

    sklearn_name = "explained_variance_score"
    title = "the share of variance explained"
    returns = "at most 1, and 0 for any constant prediction; higher is better"

    def terms(self, errors: Any) -> tuple[Any, ...]:
        return errors.error_moments(), errors.true_moments()

    def formula(self, summary: OutputSums) -> Any:
        errors, truth = summary.terms
        return share_removed(errors.spread(summary.total), truth.spread(summary.total), self.force_finite)
