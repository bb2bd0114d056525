"""Times every metric beside scikit-learn. Fails if two sides disagree; a missed target is only marked."""

import argparse
import json
import os
import platform
import sys
import time
from pathlib import Path

import numpy as np
import sklearn

import lodestar
from tests.benchmarks.cases import all_runs
from tests.benchmarks.measure import import_seconds, measure
from tests.benchmarks.publish import publish
from tests.benchmarks.report import print_report
from tests.benchmarks.scale import adding, billion_labels

parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
parser.add_argument(
    "-k",
    action="append",
    default=[],
    metavar="TEXT",
    help="only runs whose family, call, input or variant contains TEXT; repeat to narrow further",
)
parser.add_argument("--targets", action="store_true", help="only the rows that have a stated target")
parser.add_argument("--max-rows", type=int, default=sys.maxsize, metavar="N", help="skip larger inputs")
parser.add_argument("--all-variants", action="store_true", help="run every variant at the largest size too")
parser.add_argument("--show", type=int, default=40, metavar="N", help="how many of the worst runs to print")
parser.add_argument("--json", type=Path, default=Path("build/benchmark.json"), help="where all figures go")
parser.add_argument("--publish", action="store_true", help="rewrite the figures of docs/performance.md")
arguments = parser.parse_args()

runs = [
    run
    for run in all_runs(arguments.all_variants)
    if (run.target or not arguments.targets)
    and run.rows <= arguments.max_rows
    and all(text.lower() in str(run).lower() for text in arguments.k)
]
is_whole = not arguments.k and arguments.max_rows == sys.maxsize
if arguments.publish and (arguments.targets or not is_whole):
    parser.error("--publish needs the whole benchmark")
if not runs:
    parser.error("no run matches")

start, results, failures = time.perf_counter(), [], []
# First, because a worker's peak memory starts from that of the process that launched it.
scale = {"dask": billion_labels(), "adding": adding()} if is_whole else None
for number, run in enumerate(runs, 1):
    try:
        results.append(measure(run))
    except Exception as error:  # One broken case must not cost the figures of the rest.
        failures.append(f"{run}: {error!r:.400}")
    if number % 50 == 0:
        print(f"{number} of {len(runs)} runs, {time.perf_counter() - start:.0f} s", file=sys.stderr)

figures = {
    "environment": {
        "Lodestar": lodestar.__version__,
        "scikit-learn": sklearn.__version__,
        "NumPy": np.__version__,
        "Python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    },
    "import_seconds": import_seconds(),
    "scale": scale,
    "results": results,
    "failures": failures,
}
arguments.json.parent.mkdir(parents=True, exist_ok=True)
arguments.json.write_text(json.dumps(figures, indent=1), encoding="utf-8")
print_report(figures, arguments.show)
if arguments.publish and not failures:
    publish(figures)
print(f"\n{len(runs)} runs in {time.perf_counter() - start:.0f} s; all figures are in {arguments.json}")
sys.exit(bool(failures))
