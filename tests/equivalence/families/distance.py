"""Hamming distance, against SciPy, which returns a share of the positions where Lodestar counts them."""

from tests.equivalence import predictions
from tests.equivalence.cases import Case, seeded
from tests.equivalence.rows import Row

TITLE = "Distance"
ORDER = 20

rng = seeded("distance")
SEQUENCES = {
    "words": ("karolin", "kathrin"),
    "accents and emoji": ("naïve 🙂", "naive 🙃"),
    "bytes": (rng.bytes(50), rng.bytes(50)),
    "lists": (rng.integers(0, 3, 40).tolist(), rng.integers(0, 3, 40).tolist()),
    "booleans": tuple(rng.random((2, 1000)) < 0.5),
    "floats": tuple(rng.integers(0, 4, (2, 200)) / 4),
    "equal": ((1, 2, 3), (1, 2, 3)),
}
BYTES = [Case(f"{size} bytes", {"a": rng.bytes(size), "b": rng.bytes(size)}) for size in [1, 7, 8, 9, 300]]
INTEGERS = [Case(case.name, {key: int.from_bytes(raw) for key, raw in case.data.items()}) for case in BYTES]
pixels = predictions.load("digits")[0][:150]
TABLES = {
    "bits": rng.random((70, 256)) < 0.5,
    "0 and 1": rng.integers(0, 2, (33, 13)),
    "symbols": rng.integers(-2, 3, (40, 21)),
    "one column": rng.integers(0, 3, (9, 1)),
    "digits, grey levels": pixels,
    "digits, black and white": pixels > 7,
}

ROWS = [
    Row(
        "round(scipy.spatial.distance.hamming(list(a), list(b)) * len(a))",
        "Hamming.distance(a, b)",
        [Case(name, {"a": a, "b": b}) for name, (a, b) in SEQUENCES.items()],
        note="SciPy returns the share of positions that differ; Lodestar counts them.",
    ),
    Row('bin(a ^ b).count("1")', "Hamming.bit_distance(a, b)", INTEGERS, note="For integers."),
    Row(
        "np.unpackbits(np.frombuffer(a, np.uint8) ^ np.frombuffer(b, np.uint8)).sum()",
        "Hamming.bit_distance(a, b)",
        BYTES,
        note="For bytes.",
    ),
    Row(
        'np.rint(scipy.spatial.distance.cdist(a, a, "hamming") * a.shape[1]).astype(int)',
        "Hamming.pairwise(a)",
        [Case(name, {"a": rows}) for name, rows in TABLES.items()],
    ),
    Row(
        'np.rint(scipy.spatial.distance.cdist(a, b, "hamming") * a.shape[1]).astype(int)',
        "Hamming.pairwise(a, b)",
        [Case(name, {"a": rows[:5], "b": rows[5:]}) for name, rows in TABLES.items()],
    ),
]
