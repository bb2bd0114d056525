"""Agreement between partitions, and the shape of clusters."""

from dataclasses import replace

from scipy.spatial.distance import cdist, chebyshev

from tests.equivalence.cases import Case, clustered_features, clusterings, vary
from tests.equivalence.rows import Difference, Raises, Row

TITLE = "Clustering"
ORDER = 60

PARTITIONS, FEATURES = clusterings(), clustered_features()
MEANS = vary(PARTITIONS, average_method=["arithmetic", "geometric", "min", "max"])
ROUNDED = [replace(case, data=case.data | {"features": case.data["features"].round()}) for case in FEATURES]
# On whole numbers, scikit-learn's distances have no rounding error of their own.
DISTANCES = vary(
    ROUNDED, metric=["euclidean", "l2", "sqeuclidean", "manhattan", "l1", "cityblock", "hamming"]
)
DISTANCES += vary(FEATURES[:1], metric=["euclidean", "manhattan", "cosine", chebyshev])
PRECOMPUTED = [
    Case(case.name, case.data | {"distances": cdist(*[case.data["features"]] * 2)}) for case in FEATURES
]


def agreement(function, metric, cases=PARTITIONS, **details):
    arguments = "(y_true, y_pred, **options)" if cases[0].options else "(y_true, y_pred)"
    return Row(function + arguments, f"{metric}.score{arguments}", cases, **details)


ROWS = [
    Row(
        "contingency_matrix(y_true, y_pred)",
        "ContingencyTable.compute(y_true, y_pred).to_array()",
        PARTITIONS,
    ),
    Row(
        "pair_confusion_matrix(y_true, y_pred)",
        "PairConfusionMatrix.compute(y_true, y_pred).to_array()",
        PARTITIONS,
    ),
    agreement("rand_score", "RandIndex"),
    agreement("adjusted_rand_score", "AdjustedRand"),
    agreement("fowlkes_mallows_score", "FowlkesMallows"),
    agreement("mutual_info_score", "MutualInformation"),
    agreement("normalized_mutual_info_score", "NormalizedMutualInformation", MEANS),
    agreement("adjusted_mutual_info_score", "AdjustedMutualInformation", MEANS, scale=1),
    agreement("homogeneity_score", "Homogeneity"),
    agreement("completeness_score", "Completeness"),
    agreement("v_measure_score", "VMeasure", vary(PARTITIONS, beta=[0.2, 1, 3])),
    Row(
        "silhouette_score(features, labels, **options)",
        "Silhouette.score(features, labels, **options)",
        DISTANCES + vary(FEATURES, sample_size=[40], random_state=[0, 1]),
        note="For a SciPy distance that Lodestar does not name, pass the function or a precomputed matrix.",
        scale=1,
    ),
    Row(
        "silhouette_samples(features, labels, **options)",
        "Silhouette.per_sample(features, labels, **options)",
        DISTANCES,
        scale=1,
    ),
    Row(
        'silhouette_samples(distances, labels, metric="precomputed")',
        'Silhouette.per_sample(distances, labels, metric="precomputed")',
        PRECOMPUTED,
        scale=1,
    ),
    Row("calinski_harabasz_score(features, labels)", "CalinskiHarabasz.score(features, labels)", FEATURES),
    Row("davies_bouldin_score(features, labels)", "DaviesBouldin.score(features, labels)", FEATURES),
]


def of_features(title, features, function, theirs, metric, ours):
    given = f"features, labels = {features}, [0, 0, 1, 1]"
    return Difference(
        title, given, f"{function}(features, labels)", theirs, f"{metric}.score(features, labels)", ours
    )


def of_labels(title, given, function, theirs, metric, ours, options=""):
    arguments = f"(y_true, y_pred{options})"
    return Difference(
        title, f"y_true, y_pred = {given}", function + arguments, theirs, f"{metric}.score{arguments}", ours
    )


DIFFERENCES = [
    of_features(
        "Distances stay accurate far from the origin",
        "np.array([[0], [0], [1], [1]]) + 1e10",
        *("silhouette_score", 0.0, "Silhouette", 1.0),
    ),
    of_features(
        "The Davies–Bouldin index does not depend on the unit",
        "np.array([[0], [2], [10], [12]]) * 1e-9",
        *("davies_bouldin_score", 0.0, "DaviesBouldin", 0.2),
    ),
    of_features(
        "A vector is one feature",
        "[0, 2, 10, 12]",
        *("calinski_harabasz_score", Raises(ValueError), "CalinskiHarabasz", 50.0),
    ),
    Difference(
        "Equal samples have no spread, whatever their value",
        "features, labels = [[0.1]] * 3 + [[0.7]] * 3, [0, 0, 0, 1, 1, 1]",
        "calinski_harabasz_score(features, labels) > 1e30",
        True,
        "CalinskiHarabasz.score(features, labels) > 1",
        False,
    ),
    Difference(
        "A cluster for each sample is no better than chance, where scikit-learn divides two rounding errors",
        "y_true, y_pred = [0, 0, 1, 1], [0, 1, 2, 3]",
        'abs(adjusted_mutual_info_score(y_true, y_pred, average_method="min")) > 0.01',
        True,
        'AdjustedMutualInformation.score(y_true, y_pred, average_method="min")',
        0.0,
    ),
    of_labels(
        "With `beta=0` the V-measure is the homogeneity",
        "[0, 0], [0, 1]",
        *("v_measure_score", Raises(ZeroDivisionError), "VMeasure", 1.0),
        ", beta=0",
    ),
    of_labels(
        "Partitions of no samples are refused",
        "[], []",
        *("adjusted_rand_score", 1.0, "AdjustedRand", Raises(ValueError, "is empty")),
    ),
    of_labels(
        "Fractions are not cluster labels",
        "[0, 0, 1], [0.2, 0.3, 0.9]",
        *("homogeneity_score", 1.0, "Homogeneity", Raises(ValueError, "look like scores")),
    ),
]
