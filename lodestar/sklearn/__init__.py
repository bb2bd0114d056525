"""The scoring functions of ``sklearn.metrics``, under the same names and conventions."""

# As in the package above, each name is imported when it is first used; type checkers read __init__.pyi.

from importlib import import_module as _import_module
from typing import Any as _Any

_NAMES = {
    "classification": [
        "accuracy_score",
        "balanced_accuracy_score",
        "class_likelihood_ratios",
        "cohen_kappa_score",
        "confusion_matrix",
        "hamming_loss",
        "matthews_corrcoef",
        "multilabel_confusion_matrix",
        "zero_one_loss",
    ],
    "clustering": [
        "adjusted_mutual_info_score",
        "adjusted_rand_score",
        "calinski_harabasz_score",
        "completeness_score",
        "contingency_matrix",
        "davies_bouldin_score",
        "fowlkes_mallows_score",
        "homogeneity_completeness_v_measure",
        "homogeneity_score",
        "mutual_info_score",
        "normalized_mutual_info_score",
        "pair_confusion_matrix",
        "rand_score",
        "silhouette_samples",
        "silhouette_score",
        "v_measure_score",
    ],
    "curves": [
        "auc",
        "average_precision_score",
        "confusion_matrix_at_thresholds",
        "det_curve",
        "metric_at_thresholds",
        "precision_recall_curve",
        "roc_auc_score",
        "roc_curve",
    ],
    "probabilities": [
        "brier_score_loss",
        "calibration_curve",
        "d2_brier_score",
        "d2_log_loss_score",
        "hinge_loss",
        "log_loss",
        "top_k_accuracy_score",
    ],
    "ranking": [
        "coverage_error",
        "dcg_score",
        "label_ranking_average_precision_score",
        "label_ranking_loss",
        "ndcg_score",
    ],
    "rates": [
        "classification_report",
        "f1_score",
        "fbeta_score",
        "jaccard_score",
        "precision_recall_fscore_support",
        "precision_score",
        "recall_score",
    ],
    "regression": [
        "d2_absolute_error_score",
        "d2_pinball_score",
        "d2_tweedie_score",
        "explained_variance_score",
        "max_error",
        "mean_absolute_error",
        "mean_absolute_percentage_error",
        "mean_gamma_deviance",
        "mean_pinball_loss",
        "mean_poisson_deviance",
        "mean_squared_error",
        "mean_squared_log_error",
        "mean_tweedie_deviance",
        "median_absolute_error",
        "r2_score",
        "root_mean_squared_error",
        "root_mean_squared_log_error",
    ],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> _Any:
    """Import a function. Those that Lodestar lacks come from scikit-learn, which is imported only then."""
    if name in _MODULES:
        function = globals()[name] = getattr(_import_module(f"{__name__}.{_MODULES[name]}"), name)
        return function
    lacking = f"module {__name__!r} has no attribute {name!r}"
    if name.startswith("_"):
        raise AttributeError(lacking)
    try:
        modules = _import_module("sklearn.metrics"), _import_module("sklearn.metrics.cluster")
    except ModuleNotFoundError as error:
        raise AttributeError(f"{lacking}. If it is scikit-learn's, install scikit-learn.") from error
    for module in modules:
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(lacking)
