from typing import Any

from lodestar.sklearn.classification import accuracy_score as accuracy_score
from lodestar.sklearn.classification import balanced_accuracy_score as balanced_accuracy_score
from lodestar.sklearn.classification import class_likelihood_ratios as class_likelihood_ratios
from lodestar.sklearn.classification import cohen_kappa_score as cohen_kappa_score
from lodestar.sklearn.classification import confusion_matrix as confusion_matrix
from lodestar.sklearn.classification import hamming_loss as hamming_loss
from lodestar.sklearn.classification import matthews_corrcoef as matthews_corrcoef
from lodestar.sklearn.classification import multilabel_confusion_matrix as multilabel_confusion_matrix
from lodestar.sklearn.classification import zero_one_loss as zero_one_loss
from lodestar.sklearn.clustering import adjusted_mutual_info_score as adjusted_mutual_info_score
from lodestar.sklearn.clustering import adjusted_rand_score as adjusted_rand_score
from lodestar.sklearn.clustering import calinski_harabasz_score as calinski_harabasz_score
from lodestar.sklearn.clustering import completeness_score as completeness_score
from lodestar.sklearn.clustering import contingency_matrix as contingency_matrix
from lodestar.sklearn.clustering import davies_bouldin_score as davies_bouldin_score
from lodestar.sklearn.clustering import fowlkes_mallows_score as fowlkes_mallows_score
from lodestar.sklearn.clustering import (
    homogeneity_completeness_v_measure as homogeneity_completeness_v_measure,
)
from lodestar.sklearn.clustering import homogeneity_score as homogeneity_score
from lodestar.sklearn.clustering import mutual_info_score as mutual_info_score
from lodestar.sklearn.clustering import normalized_mutual_info_score as normalized_mutual_info_score
from lodestar.sklearn.clustering import pair_confusion_matrix as pair_confusion_matrix
from lodestar.sklearn.clustering import rand_score as rand_score
from lodestar.sklearn.clustering import silhouette_samples as silhouette_samples
from lodestar.sklearn.clustering import silhouette_score as silhouette_score
from lodestar.sklearn.clustering import v_measure_score as v_measure_score
from lodestar.sklearn.curves import auc as auc
from lodestar.sklearn.curves import average_precision_score as average_precision_score
from lodestar.sklearn.curves import confusion_matrix_at_thresholds as confusion_matrix_at_thresholds
from lodestar.sklearn.curves import det_curve as det_curve
from lodestar.sklearn.curves import metric_at_thresholds as metric_at_thresholds
from lodestar.sklearn.curves import precision_recall_curve as precision_recall_curve
from lodestar.sklearn.curves import roc_auc_score as roc_auc_score
from lodestar.sklearn.curves import roc_curve as roc_curve
from lodestar.sklearn.probabilities import brier_score_loss as brier_score_loss
from lodestar.sklearn.probabilities import calibration_curve as calibration_curve
from lodestar.sklearn.probabilities import d2_brier_score as d2_brier_score
from lodestar.sklearn.probabilities import d2_log_loss_score as d2_log_loss_score
from lodestar.sklearn.probabilities import hinge_loss as hinge_loss
from lodestar.sklearn.probabilities import log_loss as log_loss
from lodestar.sklearn.probabilities import top_k_accuracy_score as top_k_accuracy_score
from lodestar.sklearn.ranking import coverage_error as coverage_error
from lodestar.sklearn.ranking import dcg_score as dcg_score
from lodestar.sklearn.ranking import (
    label_ranking_average_precision_score as label_ranking_average_precision_score,
)
from lodestar.sklearn.ranking import label_ranking_loss as label_ranking_loss
from lodestar.sklearn.ranking import ndcg_score as ndcg_score
from lodestar.sklearn.rates import classification_report as classification_report
from lodestar.sklearn.rates import f1_score as f1_score
from lodestar.sklearn.rates import fbeta_score as fbeta_score
from lodestar.sklearn.rates import jaccard_score as jaccard_score
from lodestar.sklearn.rates import precision_recall_fscore_support as precision_recall_fscore_support
from lodestar.sklearn.rates import precision_score as precision_score
from lodestar.sklearn.rates import recall_score as recall_score
from lodestar.sklearn.regression import d2_absolute_error_score as d2_absolute_error_score
from lodestar.sklearn.regression import d2_pinball_score as d2_pinball_score
from lodestar.sklearn.regression import d2_tweedie_score as d2_tweedie_score
from lodestar.sklearn.regression import explained_variance_score as explained_variance_score
from lodestar.sklearn.regression import max_error as max_error
from lodestar.sklearn.regression import mean_absolute_error as mean_absolute_error
from lodestar.sklearn.regression import mean_absolute_percentage_error as mean_absolute_percentage_error
from lodestar.sklearn.regression import mean_gamma_deviance as mean_gamma_deviance
from lodestar.sklearn.regression import mean_pinball_loss as mean_pinball_loss
from lodestar.sklearn.regression import mean_poisson_deviance as mean_poisson_deviance
from lodestar.sklearn.regression import mean_squared_error as mean_squared_error
from lodestar.sklearn.regression import mean_squared_log_error as mean_squared_log_error
from lodestar.sklearn.regression import mean_tweedie_deviance as mean_tweedie_deviance
from lodestar.sklearn.regression import median_absolute_error as median_absolute_error
from lodestar.sklearn.regression import r2_score as r2_score
from lodestar.sklearn.regression import root_mean_squared_error as root_mean_squared_error
from lodestar.sklearn.regression import root_mean_squared_log_error as root_mean_squared_log_error

def __getattr__(name: str) -> Any: ...
