"""Work that no peer does: adding many batches, and a billion labels through Dask."""

import resource
import sys
import time

import dask.array as da
import distributed
import numpy as np

from lodestar import F1, ConfusionMatrix, ScoreTable
from tests.benchmarks.measure import seconds_of

LABELS, PARTITION, CLASSES = 1_000_000_000, 5_000_000, 10
BATCHES, BATCH_ROWS = 10_000, 100


def adding():
    """The seconds that it takes to add all the batches and a tenth of them, for tallies that keep growing."""
    rng, figures = np.random.default_rng(0), {}
    truth = rng.integers(0, 2, (BATCHES, BATCH_ROWS))
    for kind, predictions in [
        (ConfusionMatrix, rng.integers(0, 10**9, truth.shape)),
        (ScoreTable, rng.random(truth.shape)),
    ]:
        batches = list(map(kind.compute, truth, predictions))
        figures[kind.__name__] = [
            min(seconds_of(lambda some=batches[:count]: sum(some).total_weight)[0] for _ in range(3))
            for count in (BATCHES, BATCHES // 10)
        ]
    return figures


def peak_megabytes_of_this_process():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def billion_labels():
    """Score labels that exist only a partition at a time. Four in five are kept, and the rest redrawn."""
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        rng = da.random.default_rng(0)
        y_true, noise = (rng.integers(0, CLASSES, LABELS, chunks=PARTITION) for _ in range(2))
        y_pred = da.where(rng.random(LABELS, chunks=PARTITION) < 0.8, y_true, noise)
        start = time.perf_counter()
        matrix = ConfusionMatrix.compute(y_true, y_pred)
        seconds, f1 = time.perf_counter() - start, F1.score(matrix, average="macro")
        peak = max(client.run(peak_megabytes_of_this_process).values())
    if matrix.total_weight != LABELS or abs(f1 - (0.8 + 0.2 / CLASSES)) > 1e-4:
        raise AssertionError(f"{matrix} has macro F1 {f1}")
    return {"labels": LABELS, "seconds": seconds, "worker_megabytes": peak}
