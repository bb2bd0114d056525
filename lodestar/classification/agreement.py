"""Scores of a confusion matrix as a whole that allow for class imbalance or for chance."""

from __future__ import annotations

import math
from typing import overload

import numpy as np

from lodestar.arrays import Array, Data, Floats
from lodestar.classification.counting import class_counts, shown_counts
from lodestar.classification.precision_recall import RECALL
from lodestar.division import as_score, divide, mean_of_defined
from lodestar.errors import InputError
from lodestar.inputs.names import positions, preview
from lodestar.options import KappaWeighting, KappaWeightingLike, ZeroDivision, ZeroDivisionLike, choice, flag
from lodestar.tallies.class_counts import ClassCounts
from lodestar.tallies.confusion import ConfusionMatrix


class BalancedAccuracy:
    """The mean recall of the classes that occur in the truth."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        adjusted: bool = False,
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ConfusionMatrix, *, adjusted: bool = False) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ConfusionMatrix,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        adjusted: bool = False,
    ) -> float:
        """Return the mean recall of the true classes, as scikit-learn's ``balanced_accuracy_score`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: count only the samples whose true and predicted labels are both here.
        :param sample_weight: one weight per sample.
        :param adjusted: rescale so that chance scores 0. With one true class, the result is NaN.
        :returns: a value from 0 to 1, or from ``1 / (1 - classes)`` if adjusted; higher is better.
        :raises InputError: if the input is invalid, or has several labels per sample.
        """
        counts = shown_counts(class_counts("BalancedAccuracy", y_true, y_pred, sample_weight, labels))
        recalls = RECALL.of(counts.outcomes(), ZeroDivision.NAN)
        score = mean_of_defined(recalls)
        if flag(adjusted, "adjusted"):
            classes = (~np.isnan(recalls)).sum(axis=-1)
            score = divide(score * classes - 1, classes - 1, ZeroDivision.NAN)
        return as_score(score)


class MatthewsCorrelation:
    """The correlation between the true and the predicted classes."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "zero",
    ) -> float: ...
    @overload
    @staticmethod
    def score(y_true: ConfusionMatrix, *, zero_division: ZeroDivisionLike = "zero") -> float: ...
    @staticmethod
    def score(
        y_true: Data | ConfusionMatrix,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return the Matthews correlation coefficient, as scikit-learn's ``matthews_corrcoef`` does.

        :param y_true: the true labels, or a confusion matrix in place of both.
        :param y_pred: the predicted labels.
        :param labels: count only the samples whose true and predicted labels are both here.
        :param sample_weight: one weight per sample.
        :param zero_division: the value when either side has a single class.
        :returns: a value from -1 to 1; 0 is chance, and higher is better.
        :raises InputError: if the input is invalid, or has several labels per sample.
        :raises UndefinedMetricError: if the value is undefined and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = shown_counts(class_counts("MatthewsCorrelation", y_true, y_pred, sample_weight, labels))
        tn, fp, fn, tp = counts.outcomes().rescaled_table(counts.total)
        covariance = (tp * tn - fp * fn).sum(axis=-1)
        variances = np.vecdot(tp + fn, tn + fp) * np.vecdot(tp + fp, tn + fn)
        # Negative weights can make a variance negative, which is as undefined as zero.
        spread = np.sqrt(np.maximum(variances, 0))
        reason = "The Matthews correlation is undefined when either side has a single class"
        return as_score(divide(covariance, spread, undefined, reason))


class CohenKappa:
    """The agreement of two sets of labels, beyond what chance would give."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_pred: Data,
        *,
        labels: Data | None = None,
        weighting: KappaWeightingLike = "none",
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = "nan",
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: ConfusionMatrix,
        *,
        weighting: KappaWeightingLike = "none",
        zero_division: ZeroDivisionLike = "nan",
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ConfusionMatrix,
        y_pred: Data | None = None,
        *,
        labels: Data | None = None,
        weighting: KappaWeightingLike = KappaWeighting.NONE,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return Cohen's kappa, as scikit-learn's ``cohen_kappa_score`` does.

        :param y_true: one rater's labels, or a confusion matrix in place of both.
        :param y_pred: the other rater's labels.
        :param labels: the steps of the scale, in order; only samples with both labels here count.
        :param weighting: what a disagreement costs; scikit-learn calls it ``weights``.
        :param sample_weight: one weight per sample.
        :param zero_division: the value when chance alone would give no disagreement.
        :returns: at most 1; 0 is chance, and higher is better.
        :raises InputError: if the input is invalid, or ``weighting`` meets labels that have no known order.
        :raises UndefinedMetricError: if the value is undefined and ``zero_division="raise"``.
        """
        cost = choice(KappaWeighting, weighting, "weighting")
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        counts = class_counts("CohenKappa", y_true, y_pred, sample_weight, labels)
        counts = counts.shown(None if cost is KappaWeighting.NONE else _scale(counts))
        observed, by_chance = _disagreements(counts, cost)
        reason = "Cohen's kappa is undefined when chance alone would give no disagreement"
        return as_score(divide(by_chance - observed, by_chance, undefined, reason, math.nan))


def _scale(counts: ClassCounts) -> Array | None:
    """Return the order of the labels, if it is not their sorted one."""
    if counts.view is not None:
        return counts.view
    if counts.scale is not None and (positions(counts.names, counts.scale) >= 0).all():
        return counts.scale
    first = counts.names[0]
    if counts.scale is None and not isinstance(getattr(first, "value", first), str | bytes):
        return None
    raise InputError(
        f"Weighted kappa needs the order of the labels {preview(counts.names)}. Pass labels from lowest to "
        "highest, or use one ordered categorical type for both sides.",
        "labels",
    )


def _disagreements(counts: ClassCounts, cost: KappaWeighting) -> tuple[Floats, Floats]:
    """Return the cost of the observed disagreements and of those that chance would give, in equal units."""
    tn, fp, fn, tp = counts.outcomes().rescaled_table(counts.total)
    true, predicted = tp + fn, tp + fp
    if cost is KappaWeighting.NONE:
        return fn.sum(axis=-1) * true.sum(axis=-1), np.vecdot(true, tn + fn)
    cells, power = counts.cells, 1 if cost is KappaWeighting.LINEAR else 2
    observed = divide(
        cells.counts @ np.abs(cells.rows - cells.columns).astype(np.float64) ** power, counts.total
    )
    costs = _costs_from_below(predicted, power) + _costs_from_below(predicted[..., ::-1], power)[..., ::-1]
    return observed * true.sum(axis=-1) ** 2, np.vecdot(true, costs)


def _costs_from_below(weights: Floats, power: int) -> Floats:
    """For each step ``i``, sum ``weights[j] * (i - j) ** power`` over ``j < i``, with no table of pairs.

    Summing twice weighs each term by its distance d, and three times by d (d + 1) / 2.
    """
    linear = np.zeros_like(weights)
    linear[..., 1:] = weights[..., :-1].cumsum(axis=-1).cumsum(axis=-1)
    return linear if power == 1 else 2 * linear.cumsum(axis=-1) - linear
