"""scikit-learn's functions for probabilities and decision values."""

from __future__ import annotations

from typing import Any

from lodestar.arrays import Data, Floats, Label
from lodestar.division import warn
from lodestar.inputs.labels import positive_label, read_labels
from lodestar.inputs.scores import GREATER, Scored, check_probabilities
from lodestar.options import ZeroDivision, flag, whole_number
from lodestar.scores import sample_losses
from lodestar.scores.calibration import CalibrationCurve
from lodestar.scores.counting import samples
from lodestar.scores.margins import HingeLoss
from lodestar.sklearn.scored import has_columns, read_one_score, read_scored, read_with_all_classes


def _probabilities(data: Any) -> Scored:
    """Warn of rows that do not sum to 1, as scikit-learn does; Lodestar's own metrics refuse them."""
    return check_probabilities(samples(data, None, None, None, None, "y_proba"), sums_must_hold=False)


def _for_brier(y_true: Any, y_proba: Any, sample_weight: Any, pos_label: Any, labels: Any) -> Scored:
    """Use ``labels`` for columns, and for a single score ``pos_label``, by default the greater number."""
    if has_columns(y_proba):
        return _probabilities(read_scored(y_true, y_proba, sample_weight, labels, None, "y_proba"))
    data = read_scored(
        y_true, y_proba, sample_weight, None, GREATER if pos_label is None else pos_label, "y_proba"
    )
    if pos_label is None and data.classes.dtype == object:
        positive_label(data.classes, None)
    return _probabilities(data)


def log_loss(
    y_true: Data,
    y_proba: Data | None = None,
    *,
    normalize: bool = True,
    sample_weight: Data | None = None,
    labels: Data | None = None,
) -> float:
    """Return :meth:`lodestar.LogLoss.score`; a single probability is the greater label's."""
    scored = _probabilities(read_with_all_classes(y_true, y_proba, sample_weight, labels, "y_proba"))
    return sample_losses.log_loss(scored, flag(normalize, "normalize"))


def d2_log_loss_score(
    y_true: Data,
    y_proba: Data | None = None,
    *,
    sample_weight: Data | None = None,
    labels: Data | None = None,
) -> float:
    """Return :meth:`lodestar.D2LogLoss.score`; a single probability is the greater label's."""
    scored = _probabilities(read_with_all_classes(y_true, y_proba, sample_weight, labels, "y_proba"))
    return sample_losses.d2_log_loss(scored, ZeroDivision.WARN)


def brier_score_loss(
    y_true: Data,
    y_proba: Data,
    *,
    sample_weight: Data | None = None,
    pos_label: Label | None = None,
    labels: Data | None = None,
    scale_by_half: bool | str = "auto",
) -> float:
    """Return :meth:`lodestar.BrierScore.score`."""
    return sample_losses.brier_score(
        _for_brier(y_true, y_proba, sample_weight, pos_label, labels), scale_by_half
    )


def d2_brier_score(
    y_true: Data,
    y_proba: Data,
    *,
    sample_weight: Data | None = None,
    pos_label: Label | None = None,
    labels: Data | None = None,
) -> float:
    """Return :meth:`lodestar.D2Brier.score`."""
    return sample_losses.d2_brier(
        _for_brier(y_true, y_proba, sample_weight, pos_label, labels), ZeroDivision.WARN
    )


def hinge_loss(
    y_true: Data, pred_decision: Data, *, labels: Data | None = None, sample_weight: Data | None = None
) -> float:
    """Return :meth:`lodestar.HingeLoss.score`; a single decision value is the greater label's."""
    if labels is not None:
        # Unlike the other functions, this one takes labels with repeats, such as the training labels.
        labels = list(dict.fromkeys(read_labels(labels, "labels").decoded().tolist()))
    return HingeLoss.score(
        read_with_all_classes(y_true, pred_decision, sample_weight, labels, "pred_decision")
    )


def top_k_accuracy_score(
    y_true: Data,
    y_score: Data,
    *,
    k: int = 2,
    normalize: bool = True,
    sample_weight: Data | None = None,
    labels: Data | None = None,
) -> float:
    """Return :meth:`lodestar.TopKAccuracy.score`; a single score outside [0, 1] is a decision value."""
    data = read_with_all_classes(y_true, y_score, sample_weight, labels, "y_score")
    scored, k = samples(data, None, None, None, None, "y_score"), whole_number(k, "k")
    if k >= len(scored.classes):
        warn(f"k={k} covers all {len(scored.classes)} classes, so every sample is a hit.")
    threshold = 0.5 if scored.low >= 0 and scored.high <= 1 else 0
    return sample_losses.top_k_accuracy(scored, k, flag(normalize, "normalize"), threshold)


def calibration_curve(
    y_true: Data, y_prob: Data, *, pos_label: Label | None = None, n_bins: int = 5, strategy: Any = "uniform"
) -> tuple[Floats, Floats]:
    """Return ``prob_true`` and ``prob_pred`` of :meth:`lodestar.CalibrationCurve.compute`."""
    data: Any = _probabilities(read_one_score(y_true, y_prob, None, pos_label, "y_prob"))
    curve = CalibrationCurve.compute(data, n_bins=n_bins, strategy=strategy)
    return curve.prob_true, curve.prob_pred
