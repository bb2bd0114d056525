"""Agreement between partitions, and the shape of clusters."""

from operator import methodcaller

from hypothesis import strategies as st

import lodestar as ls
from tests.containers import LABELS, NUMBERS
from tests.properties.entries import Data, Entry, columns

label = st.integers(0, 4)
point = st.lists(st.integers(0, 12).map(lambda quarters: quarters / 4), min_size=2, max_size=2)
PARTITIONS = Data("two partitions", columns(label, label), (LABELS, LABELS))
POINTS = Data(
    "clustered points",
    columns(point, label, min_size=6).filter(lambda drawn: len(set(drawn[1])) > 1),
    (NUMBERS, LABELS),
)
TABLE = ls.ContingencyTable.compute
AGREEMENT = [
    ls.RandIndex,
    ls.AdjustedRand,
    ls.FowlkesMallows,
    ls.MutualInformation,
    ls.NormalizedMutualInformation,
    ls.AdjustedMutualInformation,
    ls.Homogeneity,
    ls.Completeness,
    ls.VMeasure,
]

ENTRIES = [
    Entry(TABLE, PARTITIONS, view=methodcaller("to_array"), ordered=True),
    Entry(ls.PairConfusionMatrix.compute, PARTITIONS, tally=TABLE),
    *[Entry(metric.score, PARTITIONS, tally=TABLE) for metric in AGREEMENT],
    *[Entry(ls.Silhouette.score, POINTS, {"metric": name}) for name in ["manhattan", "cosine", "hamming"]],
    Entry(ls.Silhouette.per_sample, POINTS, without=("permutation",)),
    *[Entry(metric.score, POINTS) for metric in [ls.Silhouette, ls.CalinskiHarabasz, ls.DaviesBouldin]],
]
