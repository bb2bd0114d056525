"""How far one result is from another."""

import math

import numpy as np

TOLERANCE = 1e-12


def largest_difference(actual, expected, scale=0.0):
    """The largest difference between two results, relative to the larger of `|expected|` and `scale`.

    Results are numbers, arrays, text, or lists, tuples and dicts of them. The difference is infinite when
    shapes, text, expected integers, NaNs or infinities are not exactly the same.
    """
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            return math.inf
        return largest_difference([actual[key] for key in expected], list(expected.values()), scale)
    if isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple | np.ndarray) or len(actual) != len(expected):
            return math.inf
        pairs = zip(actual, expected, strict=True)
        return max((largest_difference(*pair, scale) for pair in pairs), default=0.0)
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape:
        return math.inf
    if expected.dtype.kind != "f" or actual.dtype.kind not in "fiu":
        return 0.0 if np.array_equal(actual, expected) else math.inf
    differs = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
    actual, expected = actual[differs].astype(float), expected[differs].astype(float)
    with np.errstate(all="ignore"):
        relative = np.abs(actual - expected) / np.maximum(np.abs(expected), scale)
    return float(np.where(np.isnan(relative), np.inf, relative).max(initial=0.0))


def assert_agree(actual, expected, scale=0.0):
    assert largest_difference(actual, expected, scale) <= TOLERANCE, f"{actual!r} is not {expected!r}"
