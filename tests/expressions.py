"""The names that the expressions of the equivalence table and of the benchmark can use."""

import ast

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import scipy
import sklearn.calibration
import sklearn.metrics

import lodestar
from tests.discovery import drop_in_functions, exported_functions

DROP_IN = drop_in_functions()

# A bare function name is scikit-learn's and a bare class name is Lodestar's.
NAMES = {
    "np": np,
    "pd": pd,
    "pl": pl,
    "pa": pa,
    "scipy": scipy,
    "sklearn": sklearn,
    "lodestar": lodestar,
    **exported_functions(sklearn.metrics),
    **exported_functions(sklearn.metrics.cluster),
    "calibration_curve": sklearn.calibration.calibration_curve,
    **{name: getattr(lodestar, name) for name in lodestar.__all__},
}


def names_in(expression):
    """The plain and dotted names in an expression: "F1.score(y)" has "F1", "F1.score" and "y"."""
    nodes = ast.walk(ast.parse(expression))
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)}
