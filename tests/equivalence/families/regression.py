"""Metrics of predicted numbers."""

import numpy as np

from lodestar import InputError
from tests.equivalence.cases import multiple_outputs, pair, seeded, single_outputs, vary, weighted
from tests.equivalence.rows import Difference, Raises, Row

TITLE = "Regression"
ORDER = 40


def each_column(function, y_true, y_pred, **options):
    """The values of a scikit-learn function that takes one output at a time."""
    return [function(true, pred, **options) for true, pred in zip(y_true.T, y_pred.T, strict=True)]


DEFINITIONS = [each_column]

rng = seeded("regression")
ONE = weighted([*single_outputs(), pair("long", *rng.gamma(3, 2, (2, 25_000)))])
SEVERAL = weighted([*multiple_outputs(), pair("long, three outputs", *rng.gamma(3, 2, (2, 20_000, 3)))])
SIGNED = weighted([pair("both signs", *rng.normal(0, 5, (2, 60))), pair("a zero", [0, 2, -1], [1, 2, 3])])
ZEROS = weighted([pair("counts with zeros", rng.poisson(1, 40), rng.gamma(2, 1, 40))])
NEGATIVE_TRUTH = weighted([pair("some negative truths", rng.normal(2, 2, 40), rng.gamma(2, 1, 40))])
DEGENERATE = [
    pair("constant, right", [2, 2, 2], [2, 2, 2]),
    pair("constant, shifted", [2, 2, 2], [3, 3, 3]),
    pair("constant, wrong", [2, 2, 2], [1, 2, 4]),
    pair("one sample", [1], [3]),
]
CONSTANT_OUTPUT = [
    pair("one constant output", [[1, 5, 2], [2, 5, 2], [4, 5, 2]], [[1, 5, 2], [3, 6, 2], [4, 5, 2]])
]
MIXED = vary(SEVERAL, multioutput=["uniform_average", [0.5, 0, 2]])
POSITIVE = ONE + MIXED + DEGENERATE + CONSTANT_OUTPUT
REAL = POSITIVE + SIGNED
BY_VARIANCE = vary(ONE + SEVERAL + DEGENERATE + CONSTANT_OUTPUT, multioutput=["variance_weighted"])
UNWEIGHTED = [case for case in ONE + SIGNED + DEGENERATE if not case.options]
CALL = "(y_true, y_pred, **options)"


def rows(function, metric, cases, scale=0.0, **choices):
    return [
        Row(function + CALL, f"{metric}.score{CALL}", vary(cases, **choices), scale=scale),
        Row(
            f'{function}(y_true, y_pred, multioutput="raw_values", **options)',
            f"{metric}.per_output{CALL}",
            vary(ONE + SEVERAL + CONSTANT_OUTPUT, **choices),
            scale=scale,
        ),
    ]


def single_output_rows(function, metric, cases, several=SEVERAL, scale=0.0):
    return [
        Row(function + CALL, f"{metric}.score{CALL}", cases, scale=scale),
        Row(
            f"each_column({function}, y_true, y_pred, **options)",
            f"{metric}.per_output{CALL}",
            several,
            note="scikit-learn refuses several outputs.",
            scale=scale,
        ),
    ]


POWERS = [-1.5, 0, 1, 1.5, 2, 3]
TWEEDIE = vary(ONE, power=POWERS) + vary(ZEROS, power=[1, 1.2]) + vary(NEGATIVE_TRUTH, power=[-1, 0])
FINITE = {"scale": 1, "force_finite": [True, False]}

ROWS = [
    *rows("mean_squared_error", "MeanSquaredError", REAL),
    *rows("root_mean_squared_error", "RootMeanSquaredError", REAL),
    *rows("mean_absolute_error", "MeanAbsoluteError", REAL),
    *rows("median_absolute_error", "MedianAbsoluteError", REAL),
    *single_output_rows("max_error", "MaxError", UNWEIGHTED, multiple_outputs()),
    *rows("mean_absolute_percentage_error", "MeanAbsolutePercentageError", REAL),
    *rows("mean_squared_log_error", "MeanSquaredLogError", POSITIVE + ZEROS),
    *rows("root_mean_squared_log_error", "RootMeanSquaredLogError", POSITIVE + ZEROS),
    *rows("mean_pinball_loss", "PinballLoss", REAL, alpha=[0, 0.1, 0.5, 1]),
    *rows("r2_score", "R2", REAL + BY_VARIANCE, **FINITE),
    *rows("explained_variance_score", "ExplainedVariance", REAL + BY_VARIANCE, **FINITE),
    *single_output_rows("mean_tweedie_deviance", "TweedieDeviance", TWEEDIE, vary(SEVERAL, power=POWERS)),
    *single_output_rows("mean_poisson_deviance", "PoissonDeviance", ONE + ZEROS + DEGENERATE),
    *single_output_rows("mean_gamma_deviance", "GammaDeviance", ONE + DEGENERATE),
    *single_output_rows(
        "d2_tweedie_score", "D2Tweedie", TWEEDIE + DEGENERATE[-1:], vary(SEVERAL, power=POWERS), scale=1
    ),
    *rows("d2_pinball_score", "D2Pinball", REAL, scale=1, alpha=[0, 0.1, 0.5, 1]),
    *rows("d2_absolute_error_score", "D2AbsoluteError", REAL, scale=1),
    Row(
        "r2_score" + CALL,
        f"R2.score(ErrorSums.compute{CALL})",
        ONE + SEVERAL + SIGNED + DEGENERATE,
        note="scikit-learn has no tally of errors.",
        scale=1,
    ),
]


def difference(title, given, function, gives, metric, lodestar_gives, options=""):
    call = f"(y_true, y_pred{options})"
    return Difference(
        title, f"y_true, y_pred = {given}", function + call, gives, f"{metric}.score{call}", lodestar_gives
    )


DIFFERENCES = [
    difference(
        "A quantile under negative weights goes by each one's share of the total",
        "[1, 4], [0, 0]",
        "median_absolute_error",
        4.0,
        "MedianAbsoluteError",
        2.5,
        ", sample_weight=[-1, -1]",
    ),
    difference(
        "A single sample is checked against the domain too",
        "[1], [0]",
        "d2_tweedie_score",
        np.nan,
        "D2Tweedie",
        Raises(InputError, "above 0"),
        ", power=1",
    ),
    Difference(
        "R² of float32 is summed in float64",
        "y_true = np.float32([[999, 999], [1001, 1001]] * 250_000)\ny_pred = np.full_like(y_true, 1000)",
        "round(r2_score(y_true, y_pred), 2)",
        0.93,
        "R2.score(y_true, y_pred)",
        0.0,
    ),
    difference(
        "Unsigned errors do not wrap", "np.uint8([0]), np.uint8([20])", "max_error", 236.0, "MaxError", 20.0
    ),
    difference(
        "Narrow floats are widened",
        "np.float16([0]), np.float16([300])",
        "mean_squared_error",
        np.inf,
        "MeanSquaredError",
        90000.0,
    ),
    difference(
        "Long integers are subtracted exactly",
        "[2**53 + 1], [2**53]",
        "mean_absolute_error",
        0.0,
        "MeanAbsoluteError",
        1.0,
    ),
    difference(
        "A constant truth is recognised, whatever its value",
        "[0.1] * 3, [0.2] * 3",
        "r2_score",
        -5.192296858534828e31,
        "R2",
        0.0,
    ),
    difference(
        "D² treats a constant truth as R² does",
        "[2, 2], [1, 3]",
        "d2_tweedie_score",
        Raises(ZeroDivisionError),
        "D2Tweedie",
        0.0,
    ),
    difference(
        "Equal weights give the unweighted median",
        "np.arange(20), np.zeros(20)",
        "median_absolute_error",
        10.0,
        "MedianAbsoluteError",
        9.5,
        ", sample_weight=[0.1] * 20",
    ),
    difference(
        "An overflow is an error",
        "[1e200], [0]",
        "mean_squared_error",
        np.inf,
        "MeanSquaredError",
        Raises(InputError, "overflows"),
    ),
    difference(
        "The baseline of D² must lie in the domain",
        "[-3, 1], [1, 1]",
        "d2_tweedie_score",
        np.nan,
        "D2Tweedie",
        Raises(InputError, "not positive"),
        ", power=-0.5",
    ),
    difference(
        "A variance that underflows is not taken for zero",
        "[1e-200, 2e-200], [2e-200, 1e-200]",
        "r2_score",
        1.0,
        "R2",
        Raises(InputError, "varies too little"),
    ),
]
