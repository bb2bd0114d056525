"""A catalogue of the containers and dtypes in which users hold their data.

Values are plain lists, flat or nested. A role says what they are for: LABELS, NUMBERS (weights, scores,
targets or features) or INDICATORS (a 0/1 matrix).
"""

import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy import sparse

LABELS, NUMBERS, INDICATORS = "labels", "numbers", "indicators"
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "float32", "float64"]


@dataclass(frozen=True)
class Container:
    """`make` takes a list of `ndims` dimensions, whose values `dtype` holds exactly (None holds any)."""

    name: str
    make: Callable = field(repr=False)
    dtype: object = field(default=None, repr=False)
    ndims: tuple = field(default=(1,), repr=False)
    roles: tuple = field(default=(LABELS, NUMBERS, INDICATORS), repr=False)

    def holds(self, values, role):
        plain = np.array(values)
        if role not in self.roles or plain.ndim not in self.ndims:
            return False
        if self.dtype is None:
            return True
        if plain.dtype.kind == "U" or self.dtype is str:
            return plain.dtype.kind == "U" and self.dtype is str
        with np.errstate(all="ignore"):
            return plain.astype(self.dtype).tolist() == plain.tolist()

    def __call__(self, values):
        return self.make(values if self.dtype is None else np.array(values).astype(self.dtype).tolist())


def read_only(values):
    result = np.array(values)
    result.flags.writeable = False
    return result


def big_endian(values):
    native = np.array(values)
    return native.astype(native.dtype.newbyteorder(">"))


def categorical(values):
    """Categories in reverse order, one of them unused: neither may show in a result."""
    unused = "unused" if isinstance(values[0], str) else 99
    return pd.Categorical(values, [unused, *sorted(set(values), reverse=True)])


def named_columns(rows):
    return {f"column {number}": list(column) for number, column in enumerate(zip(*rows, strict=True))}


def stored_zeros(rows):
    matrix = sparse.csr_array(np.ones(np.shape(rows), int))
    matrix.data[:] = np.ravel(rows)
    return matrix


def converted(convert, **options):
    return lambda values: convert(np.array(values), **options)


any_shape = partial(Container, ndims=(1, 2))
of_labels = partial(Container, roles=(LABELS,))
of_rows = partial(Container, ndims=(2,))
of_indicators = partial(Container, ndims=(2,), roles=(INDICATORS,))
ARROW_TYPES = ["bool", *INTEGERS, "float32", "float64"]
NULLABLE = {"boolean": bool, "Int8": "int8", "Int64": "int64", "UInt64": "uint64", "Float64": float}

CONTAINERS = [
    any_shape("list", list),
    any_shape("tuple", tuple),
    any_shape("list of NumPy values", converted(list)),
    Container("array.array", partial(array.array, "h"), "int16"),
    *[any_shape(f"numpy {t}", partial(np.array, dtype=t), t) for t in ["bool", *INTEGERS, *FLOATS]],
    any_shape("numpy longdouble", partial(np.array, dtype=np.longdouble), float),
    any_shape("numpy object", partial(np.array, dtype=object)),
    any_shape("numpy str", np.array, str),
    any_shape("numpy StringDType", partial(np.array, dtype=np.dtypes.StringDType()), str),
    any_shape("numpy big-endian", big_endian),
    any_shape("numpy read-only", read_only),
    any_shape("numpy strided", lambda values: np.repeat(values, 2, axis=-1)[..., ::2]),
    any_shape("numpy reversed", lambda values: np.array(values[::-1])[::-1]),
    any_shape("numpy masked, nothing hidden", partial(np.ma.array, mask=False)),
    of_rows("numpy Fortran order", np.asfortranarray),
    of_labels("numpy (n, 1)", lambda values: np.array(values)[:, None]),
    of_labels("list (n, 1)", lambda values: [[value] for value in values]),
    Container("pandas", pd.Series),
    Container("pandas object", partial(pd.Series, dtype=object)),
    Container("pandas other index", lambda values: pd.Series(values, index=np.arange(len(values)) + 1000)),
    Container("pandas Index", pd.Index),
    Container("pandas array", pd.array),
    *[Container(f"pandas {t}", partial(pd.Series, dtype=t), plain) for t, plain in NULLABLE.items()],
    *[Container(f"pandas Arrow {t}", partial(pd.Series, dtype=f"{t}[pyarrow]"), t) for t in ARROW_TYPES[::2]],
    Container("pandas string[python]", partial(pd.Series, dtype="string[python]"), str),
    Container("pandas Arrow string", partial(pd.Series, dtype=pd.ArrowDtype(pa.string())), str),
    of_labels("pandas Categorical", categorical),
    of_labels("pandas categorical column", lambda values: pd.Series(categorical(values))),
    of_labels("pandas one-column frame", lambda values: pd.DataFrame({"label": values})),
    of_rows("pandas frame", lambda rows: pd.DataFrame(named_columns(rows))),
    of_rows("pandas nullable frame", lambda rows: pd.DataFrame(named_columns(rows)).convert_dtypes()),
    Container("polars", pl.Series),
    *[
        Container(f"polars {t}", converted(lambda a, t=t: pl.Series(a.astype(t))), t)
        for t in ARROW_TYPES[::3]
    ],
    Container("polars chunks", lambda v: pl.concat([pl.Series(v)[:1], pl.Series(v)[1:]], rechunk=False)),
    of_labels("polars Categorical", partial(pl.Series, dtype=pl.Categorical), str),
    of_labels(
        "polars Enum", lambda values: pl.Series(values, dtype=pl.Enum(sorted({*values, "unused"}))), str
    ),
    of_labels("polars one-column frame", lambda values: pl.DataFrame({"label": values})),
    of_rows("polars frame", lambda rows: pl.DataFrame(named_columns(rows))),
    Container("arrow", pa.array),
    *[Container(f"arrow {t}", partial(pa.array, type=t), t) for t in ARROW_TYPES[::3]],
    Container("arrow large_string", partial(pa.array, type=pa.large_string()), str),
    Container("arrow slice", lambda values: pa.array(values[-1:] + values)[1:]),
    Container("arrow chunks", lambda values: pa.chunked_array([pa.array(values)[:1], pa.array(values)[1:]])),
    of_labels(
        "arrow dictionary", lambda values: pa.array(values[::-1] + values).dictionary_encode()[len(values) :]
    ),
    of_labels(
        "arrow chunks with different dictionaries",
        lambda v: pa.chunked_array([part.dictionary_encode() for part in (pa.array(v)[:1], pa.array(v)[1:])]),
    ),
    of_rows("arrow table", lambda rows: pa.table(named_columns(rows))),
    *[
        of_indicators(f"sparse {kind}", converted(getattr(sparse, kind)))
        for kind in ["csr_array", "csc_array", "coo_array", "lil_array", "dok_array", "csr_matrix"]
    ],
    of_indicators("sparse booleans", converted(sparse.csr_array, dtype=bool)),
    of_indicators("sparse with stored zeros", stored_zeros),
]


def tensor(values, dtype, requires_grad=False):
    import torch

    return torch.tensor(values, dtype=getattr(torch, dtype), requires_grad=requires_grad)


TENSORS = [
    *[
        any_shape(f"torch {t}", partial(tensor, dtype=t), t)
        for t in ["bool", "uint8", "int32", "int64", *FLOATS]
    ],
    # bfloat16 has eight significant bits, so it holds every int8.
    any_shape("torch bfloat16", partial(tensor, dtype="bfloat16"), "int8"),
    any_shape("torch with grad", partial(tensor, dtype="float32", requires_grad=True), "float32"),
    any_shape("torch bfloat16 with grad", partial(tensor, dtype="bfloat16", requires_grad=True), "int8"),
    any_shape("torch strided", lambda v: tensor(np.repeat(v, 2, axis=-1), "int64")[..., ::2], "int64"),
]
