"""Agreement between partitions, and the shape of clusters."""

from tests.benchmarks.cases import Case, Target
from tests.benchmarks.inputs import clustered_features, labels, strings

MILLION = 1_000_000
TEN, THOUSAND, BLOBS = labels(10), labels(1000), clustered_features(16, 10)


def agreement(metric, function, data=TEN, rows=MILLION):
    return Case(f"{metric}.score(y_true, y_pred)", f"{function}(y_true, y_pred)", data, rows)


def shape(method, function, rows, options="", **details):
    arguments = f"(features, labels{options})"
    return Case(method + arguments, function + arguments, BLOBS, rows, **details)


ADJUSTED_RAND = agreement("AdjustedRand", "adjusted_rand_score")
NMI = agreement("NormalizedMutualInformation", "normalized_mutual_info_score")
AMI = agreement("AdjustedMutualInformation", "adjusted_mutual_info_score")
SILHOUETTE = shape("Silhouette.score", "silhouette_score", 5000, growth=100)

CASES = [
    Case("ContingencyTable.compute(y_true, y_pred).to_array()", "contingency_matrix(y_true, y_pred)", TEN),
    Case(
        "PairConfusionMatrix.compute(y_true, y_pred).to_array()", "pair_confusion_matrix(y_true, y_pred)", TEN
    ),
    ADJUSTED_RAND,
    NMI,
    AMI,
    agreement("AdjustedMutualInformation", "adjusted_mutual_info_score", labels(100), 100_000),
    agreement("RandIndex", "rand_score", THOUSAND),
    agreement("FowlkesMallows", "fowlkes_mallows_score", strings(10), 100_000),
    agreement("MutualInformation", "mutual_info_score", THOUSAND),
    agreement("Homogeneity", "homogeneity_score"),
    Case(
        "VMeasure.score(y_true, y_pred)", "homogeneity_completeness_v_measure(y_true, y_pred)[2]", labels(3)
    ),
    agreement("Completeness", "completeness_score", labels(2)),
    agreement("VMeasure", "v_measure_score"),
    SILHOUETTE,
    *[
        shape("Silhouette.per_sample", "silhouette_samples", 3000, f", metric='{name}'", growth=100)
        for name in ["manhattan", "cosine"]
    ],
    shape("CalinskiHarabasz.score", "calinski_harabasz_score", MILLION),
    shape("DaviesBouldin.score", "davies_bouldin_score", MILLION),
]

TARGETS = [
    Target("adjusted Rand, 10 clusters", ADJUSTED_RAND, MILLION, 25),
    Target("normalized mutual information, 10 clusters", NMI, MILLION, 25),
    Target("adjusted mutual information, 10 clusters", AMI, MILLION, 10),
    Target("silhouette, 16 features", SILHOUETTE, 5000, 2),
]
