"""Where Lodestar reads labels, label matrices and weights differently from scikit-learn."""

import math

from lodestar import InputError
from tests.equivalence.rows import Difference, Raises
from tests.memory import peak_megabytes

TITLE = "Labels and weights"
ORDER = 11
ROWS = []
DEFINITIONS = [peak_megabytes]

ACCURACY = ("accuracy_score", "Accuracy.score")
HAMMING = ("hamming_loss", "HammingLoss.score")
F1 = ("f1_score", "F1.score")
REFUSED = Raises(ValueError)


def differ(title, y_true, y_pred, calls, theirs, ours, options="", given=""):
    """A difference in which both sides take the same arguments."""
    arguments = f"(y_true, y_pred{', ' * bool(options)}{options})"
    given = f"{given}\ny_true = {y_true}\ny_pred = {y_pred}".strip()
    return Difference(title, given, calls[0] + arguments, theirs, calls[1] + arguments, ours)


WEIGHTED = "y_true, y_pred = [0, 0, 1, 1], [0, 1, 0, 1]\nw = np.array([3, 1, 1, 3])"

DIFFERENCES = [
    differ(
        "Any container of labels is read like a list",
        "np.array([1, 2, 2], dtype=object)",
        "[1, 2, 1]",
        ACCURACY,
        REFUSED,
        2 / 3,
    ),
    differ(
        "`Enum` members are labels",
        "[Pet.CAT, Pet.DOG]",
        "[Pet.CAT, Pet.CAT]",
        ACCURACY,
        REFUSED,
        0.5,
        given='import enum\nPet = enum.Enum("Pet", "CAT DOG")',
    ),
    differ(
        "Nullable integers stay integers",
        'pd.Series([2**53, 2**53 + 1], dtype="Int64")',
        'pd.Series([2**53 + 1, 2**53], dtype="Int64")',
        ACCURACY,
        1.0,
        0.0,
    ),
    differ(
        "A missing value is not a class",
        '["a", np.nan]',
        '["a", np.nan]',
        ACCURACY,
        1.0,
        Raises(InputError, "y_true"),
    ),
    Difference(
        "A masked value is missing",
        "y_true = np.ma.array([0, 1, 1], mask=[False, False, True])\ny_pred = [0, 1, 0]",
        "confusion_matrix(y_true, y_pred)",
        [[1, 0], [1, 1]],
        "ConfusionMatrix.compute(y_true, y_pred)",
        Raises(InputError, "y_true"),
    ),
    differ("Numbers and strings do not mix", '[1, "a"]', '["1", "a"]', ACCURACY, 1.0, Raises(InputError)),
    differ(
        "`labels` must be of the data's kind",
        "[0, 1]",
        "[0, 1]",
        ("confusion_matrix", "ConfusionMatrix.compute"),
        [[0, 0], [0, 0]],
        Raises(InputError, "labels"),
        'labels=["0", "1"]',
    ),
    differ(
        "`labels` may not repeat",
        "[0, 1, 1]",
        "[0, 1, 0]",
        ("recall_score", "Recall.score"),
        2.5 / 3,
        Raises(InputError, "labels"),
        'labels=[0, 0, 1], average="macro"',
    ),
    differ(
        "Label 1 is positive by default only beside 0 or −1",
        "[1, 2, 2]",
        "[1, 1, 2]",
        ("precision_score", "Precision.score"),
        0.5,
        Raises(InputError, "pos_label"),
    ),
    Difference(
        "Likelihood ratios do not guess the positive label",
        'y_true = ["ill", "ill", "ill", "well", "well"]\ny_pred = ["ill", "ill", "well", "well", "ill"]',
        "class_likelihood_ratios(y_true, y_pred)[0]",
        1.5,
        "LikelihoodRatios.compute(y_true, y_pred).positive",
        Raises(InputError, "pos_label"),
    ),
    differ(
        "Series with the same index in different orders are refused",
        'pd.Series([0, 1], index=["a", "b"])',
        "y_true[::-1]",
        ACCURACY,
        0.0,
        Raises(InputError, "index"),
    ),
    differ(
        "The columns of two frames are matched by name",
        'pd.DataFrame({"a": [1, 0], "b": [0, 1]})',
        'y_true[["b", "a"]]',
        HAMMING,
        1.0,
        0.0,
    ),
    Difference(
        "Weighted kappa follows the order of an ordered categorical",
        'grade = pd.CategoricalDtype(["lo", "mid", "hi"], ordered=True)\n'
        'y_true = pd.Series(["lo", "lo", "mid", "hi"], dtype=grade)\n'
        'y_pred = pd.Series(["lo", "mid", "hi", "hi"], dtype=grade)',
        'cohen_kappa_score(y_true, y_pred, weights="quadratic")',
        0.0,
        'CohenKappa.score(y_true, y_pred, weighting="quadratic")',
        9 / 13,
    ),
    Difference(
        "Weighted kappa does not rank strings by the alphabet",
        'y_true = ["lo", "lo", "mid", "hi"]\ny_pred = ["lo", "mid", "hi", "hi"]',
        'cohen_kappa_score(y_true, y_pred, weights="quadratic")',
        0.0,
        'CohenKappa.score(y_true, y_pred, weighting="quadratic")',
        Raises(InputError, "labels"),
    ),
    Difference(
        'A class named "accuracy" keeps its row in a report',
        'y_true = ["accuracy", "accuracy", "speed"]\ny_pred = ["accuracy", "speed", "speed"]',
        'classification_report(y_true, y_pred, output_dict=True)["accuracy"]["recall"]',
        Raises(TypeError),
        "ClassificationReport.compute(y_true, y_pred).rows[0].recall",
        0.5,
    ),
    Difference(
        "Memory grows with the number of labels, not with its square",
        "y = np.arange(4000)",
        "peak_megabytes(lambda: balanced_accuracy_score(y, y)) > 100",
        True,
        "peak_megabytes(lambda: BalancedAccuracy.score(y, y)) > 100",
        False,
    ),
    differ(
        "Sets of tags are a label matrix", '[{"a"}, {"a", "b"}]', '[{"a"}, {"b"}]', HAMMING, REFUSED, 0.25
    ),
    differ(
        "Losses take several multiclass outputs",
        "[[0, 2], [1, 1]]",
        "[[0, 2], [1, 2]]",
        HAMMING,
        REFUSED,
        0.25,
    ),
    differ(
        "In a label matrix, −1 means absent",
        "np.array([[1, -1], [-1, 1]])",
        "-y_true",
        F1,
        1.0,
        0.0,
        'average="micro"',
    ),
    differ(
        "A zero stored in a sparse matrix means absent",
        "scipy.sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))",
        "scipy.sparse.csr_array(np.eye(2, dtype=int))",
        F1,
        0.8,
        1.0,
        'average="micro"',
    ),
    differ(
        "Narrow integer weights do not wrap",
        "[0, 1, 1]",
        "[0, 1, 1]",
        ACCURACY,
        88.0,
        600.0,
        "normalize=False, sample_weight=w",
        "w = np.full(3, 200, dtype=np.uint8)",
    ),
    Difference(
        "Very small or large weights change nothing",
        WEIGHTED + " * 1e-100",
        "matthews_corrcoef(y_true, y_pred, sample_weight=w)",
        0.0,
        "MatthewsCorrelation.score(y_true, y_pred, sample_weight=w)",
        0.5,
    ),
    Difference(
        "Products of large integer weights do not overflow",
        WEIGHTED + " * 10**10",
        "min(class_likelihood_ratios(y_true, y_pred, sample_weight=w)) < 0",
        True,
        "LikelihoodRatios.compute(y_true, y_pred, sample_weight=w).positive",
        3.0,
    ),
    Difference(
        "Weighted true negatives are never below zero",
        "y_true, y_pred = [0, 0, 1], [0, 1, 0]\nw = [0.2, 0.7, 0.1]",
        "multilabel_confusion_matrix(y_true, y_pred, sample_weight=w).min() < 0",
        True,
        "MultilabelConfusionMatrix.compute(y_true, y_pred, sample_weight=w).to_array().min() < 0",
        False,
    ),
    differ(
        "Every metric refuses weights that sum to zero",
        "[0, 0, 1, 1]",
        "[0, 1, 1, 1]",
        F1,
        0.0,
        Raises(InputError, "Weights sum to zero"),
        "sample_weight=[1, -1, 1, -1]",
    ),
    Difference(
        "A binary score does not ignore `labels` that leave out its class",
        "y_true, y_pred = [0, 1, 1], [0, 1, 0]",
        "recall_score(y_true, y_pred, labels=[0])",
        0.5,
        "Recall.score(y_true, y_pred, labels=[0])",
        Raises(InputError, "pos_label=0"),
    ),
    Difference(
        "An average does not ignore `pos_label`",
        "y_true, y_pred = [0, 1, 1], [0, 1, 0]",
        'recall_score(y_true, y_pred, average="macro", pos_label=0)',
        0.75,
        'Recall.score(y_true, y_pred, average="macro", pos_label=0)',
        Raises(InputError, "only to average='binary'"),
    ),
    Difference(
        "With one true class, there is no chance to adjust for",
        "y_true, y_pred = [0, 0], [0, 1]",
        "balanced_accuracy_score(y_true, y_pred, adjusted=True)",
        -math.inf,
        "BalancedAccuracy.score(y_true, y_pred, adjusted=True)",
        math.nan,
    ),
]
