"""The areas under the ROC curve, the precision-recall curve and any other."""

from __future__ import annotations

import math
from functools import partial
from typing import overload

import numpy as np

from lodestar.arrays import Data, Floats, Label, blocks
from lodestar.errors import InputError
from lodestar.inputs.alignment import check_rows, vector
from lodestar.inputs.labels import has_positive_by_convention
from lodestar.inputs.numbers import check_finite, read_numbers
from lodestar.inputs.scores import (
    Scored,
)
from lodestar.options import (
    Averaging,
    AveragingLike,
    MultiClassStrategy,
    MultiClassStrategyLike,
    ZeroDivision,
    ZeroDivisionLike,
    choice,
    real_number,
)
from lodestar.scores.averaging import (
    binary_ranking,
    check_averaged,
    class_areas,
    is_binary,
    mean_area,
    one_vs_one_area,
)
from lodestar.scores.counting import class_columns, read
from lodestar.scores.steps import precision_area, roc_area
from lodestar.tallies.score_counts import ScoreCounts
from lodestar.tallies.score_table import ScoreTable


class RocAuc:
    """The chance that a positive sample outscores a negative one."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        strategy: MultiClassStrategyLike = MultiClassStrategy.ONE_VS_REST,
        average: AveragingLike = Averaging.MACRO,
        max_fpr: float | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: ScoreTable,
        *,
        strategy: MultiClassStrategyLike = MultiClassStrategy.ONE_VS_REST,
        average: AveragingLike = Averaging.MACRO,
        max_fpr: float | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        strategy: MultiClassStrategyLike = MultiClassStrategy.ONE_VS_REST,
        average: AveragingLike = Averaging.MACRO,
        max_fpr: float | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> float:
        """Return the area under the ROC curve, as scikit-learn's ``roc_auc_score`` does.

        :param y_true: the true labels or label matrix, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param strategy: whether each of several classes faces all the others, or one at a time.
        :param average: how several classes or labels become one score; two classes need none.
        :param max_fpr: keep only the false positive rates up to this, and rescale so that chance is 0.5.
        :param sample_weight: one weight per sample.
        :param zero_division: the area of a class that lacks positives or negatives.
        :returns: a value from 0 to 1, where 0.5 is chance; higher is better.
        :raises InputError: if the input is invalid, the positive class is not known, or options conflict.
        :raises UndefinedMetricError: if an area is undefined and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        how, limit = choice(Averaging, average, "average"), _limit(max_fpr)
        pairwise = choice(MultiClassStrategy, strategy, "strategy") is MultiClassStrategy.ONE_VS_ONE
        area = partial(roc_area, undefined=undefined, max_fpr=limit)
        data = read(y_true, y_score, sample_weight, labels, pos_label)
        if isinstance(data, ScoreCounts) or is_binary(data):
            if limit == 1 and pos_label is None and isinstance(data, Scored) and _has_no_positive(data):
                return mean_area(area, data, Averaging.MACRO, None)
            return float(area(binary_ranking(data, pos_label)))
        if not pairwise:
            return mean_area(area, data, how, pos_label)
        check_averaged(how, pos_label)
        if data.truth.ndim == 2 or limit < 1 or how not in (Averaging.MACRO, Averaging.WEIGHTED):
            raise InputError(
                "strategy='ovo' needs one label per sample, average='macro' or 'weighted', and no max_fpr. "
                "Choose strategy='ovr'.",
                "strategy",
            )
        return one_vs_one_area(data, how, undefined)

    @staticmethod
    def per_class(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        max_fpr: float | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> Floats:
        """Return each class's area against the rest, as scikit-learn's ``roc_auc_score(average=None)`` does.

        :param y_true: the true labels or label matrix.
        :param y_score: a column of scores for each class or label.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param max_fpr: keep only the false positive rates up to this, and rescale so that chance is 0.5.
        :param sample_weight: one weight per sample.
        :param zero_division: the area of a class that lacks positives or negatives.
        :returns: one value per column, in the order of ``labels``.
        :raises InputError: if the input is invalid, or has one score per sample.
        :raises UndefinedMetricError: if an area is undefined and ``zero_division="raise"``.
        """
        undefined = choice(ZeroDivision, zero_division, "zero_division")
        area = partial(roc_area, undefined=undefined, max_fpr=_limit(max_fpr))
        return class_areas(area, class_columns(y_true, y_score, sample_weight, labels))[0]


def _limit(max_fpr: float | None) -> float:
    if max_fpr is None:
        return 1.0
    if real_number(max_fpr, "max_fpr", 0, 1) == 0:
        raise InputError("max_fpr must be above 0, or no area is left.", "max_fpr")
    return float(max_fpr)


def _has_no_positive(scored: Scored) -> bool:
    """Tell whether neither of two columns is the positive one. Their whole areas agree, so none need be."""
    return scored.score.values.ndim == 2 and not has_positive_by_convention(scored.classes)


class AveragePrecision:
    """The mean of the precisions at which the positive samples are found."""

    @overload
    @staticmethod
    def score(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.MACRO,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float: ...
    @overload
    @staticmethod
    def score(
        y_true: ScoreTable,
        *,
        average: AveragingLike = Averaging.MACRO,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float: ...
    @staticmethod
    def score(
        y_true: Data | ScoreTable,
        y_score: Data | None = None,
        *,
        labels: Data | None = None,
        pos_label: Label | None = None,
        average: AveragingLike = Averaging.MACRO,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.ZERO,
    ) -> float:
        """Return the average precision, as scikit-learn's ``average_precision_score`` does.

        :param y_true: the true labels or label matrix, or a score table in place of both.
        :param y_score: each sample's score for the positive class, or a column for each class.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param pos_label: the class that a single score per sample speaks for.
        :param average: how several classes or labels become one score; two classes need none.
        :param sample_weight: one weight per sample.
        :param zero_division: the value of a class without positive samples.
        :returns: a value from 0 to 1, where chance is about the share of positives; higher is better.
        :raises InputError: if the input is invalid, or the positive class is not known.
        :raises UndefinedMetricError: if a class has no sample and ``zero_division="raise"``.
        """
        area = partial(precision_area, undefined=choice(ZeroDivision, zero_division, "zero_division"))
        how = choice(Averaging, average, "average")
        data = read(y_true, y_score, sample_weight, labels, pos_label)
        if isinstance(data, ScoreCounts) or is_binary(data):
            return float(area(binary_ranking(data, pos_label)))
        return mean_area(area, data, how, pos_label)

    @staticmethod
    def per_class(
        y_true: Data,
        y_score: Data,
        *,
        labels: Data | None = None,
        sample_weight: Data | None = None,
        zero_division: ZeroDivisionLike = ZeroDivision.NAN,
    ) -> Floats:
        """Return each class's value, as scikit-learn's ``average_precision_score(average=None)`` does.

        :param y_true: the true labels or label matrix.
        :param y_score: a column of scores for each class or label.
        :param labels: all classes, in the order of the columns; by default those that occur, sorted.
        :param sample_weight: one weight per sample.
        :param zero_division: the value of a class without positive samples.
        :returns: one value per column, in the order of ``labels``.
        :raises InputError: if the input is invalid, or has one score per sample.
        :raises UndefinedMetricError: if a class has no sample and ``zero_division="raise"``.
        """
        area = partial(precision_area, undefined=choice(ZeroDivision, zero_division, "zero_division"))
        return class_areas(area, class_columns(y_true, y_score, sample_weight, labels))[0]


class Auc:
    """The area under any curve."""

    @staticmethod
    def trapezoid(x: Data, y: Data) -> float:
        """Return the area under straight lines between the points, as scikit-learn's ``auc`` does.

        :param x: the horizontal coordinates, never falling or never rising.
        :param y: the height at each.
        :returns: the area, which is the same in either direction.
        :raises InputError: for fewer than two points, a value that is not finite, or an ``x`` that turns.
        """
        across, up = vector(read_numbers(x, "x")), vector(read_numbers(y, "y"))
        check_rows(across, up)
        if len(across.values) < 2:
            raise InputError(f"x has {len(across.values)} points, but an area needs at least two.", "x")
        direction, area = 1 if across.values[-1] >= across.values[0] else -1, 0.0
        for block in blocks(len(across.values) - 1):
            points = slice(block.start, block.stop + 1)
            xs, ys = (side.values[points].astype(np.float64, copy=False) for side in (across, up))
            with np.errstate(over="ignore", invalid="ignore"):
                widths = xs[1:] - xs[:-1] if direction > 0 else xs[:-1] - xs[1:]
                area += float(widths.dot(ys[1:]) + widths.dot(ys[:-1])) / 2
            if not math.isfinite(area):
                check_finite(across)
                check_finite(up)
            if widths[widths.argmin()] < 0:
                problem = "turns back to {value} at {where}. Sort the points by x."
                across.refuse(widths < 0, problem, block.start + 1)
        return area
