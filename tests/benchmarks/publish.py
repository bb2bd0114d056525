"""Writes the figures that docs/performance.md shows."""

import csv
from pathlib import Path
from statistics import median

from tests.benchmarks.cases import FLOOR
from tests.benchmarks.report import GROWTH_ALLOWANCE, growth, lead, margin

FOLDER = Path(__file__).parents[2] / "docs" / "_figures"


def rounded(number):
    """Three digits are more than a shared machine can repeat."""
    return f"{float(f'{number:.3g}'):g}"


def milliseconds(result, side):
    return rounded(result["seconds"][side] * 1e3)


def write(name, header, rows):
    with (FOLDER / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def target_row(result):
    work = result["title"] + (
        "" if result["against"] == "scikit-learn" else f" (against {result['against']})"
    )
    ratios = [
        rounded(result["speedup"][side]) if side in result["speedup"] else ""
        for side in ("lodestar", "drop-in")
    ]
    target = f"{result['target']:g}" + " (missed)" * (margin(result) < 1)
    return work, f"{result['rows']:,}", milliseconds(result, "lodestar"), *ratios, target


def peer_row(result):
    peer = min(result["peers"], key=result["seconds"].get)
    times = (milliseconds(result, side) for side in ("read once", "lodestar", peer))
    return result["title"], f"{result['rows']:,}", *times, peer, rounded(lead(result, peer))


def losses(results):
    """The worst run of each metric that is ever under the floor against scikit-learn."""
    worst = {}
    for result in sorted(results, key=margin):
        if result["against"] == "scikit-learn" and not result["title"] and margin(result) < 1:
            worst.setdefault(result["call"].partition(".")[0], result)
    return [
        (name, result["setting"], f"{min(result['speedup'].values()):.1f}") for name, result in worst.items()
    ]


def summary(figures):
    results, (labels, seconds, megabytes) = figures["results"], figures["scale"]["dask"].values()
    beside = [result for result in results if result["against"] == "scikit-learn"]
    ratios = [min(result["speedup"].values()) for result in beside]
    small = [r["speedup"]["drop-in"] for r in beside if r["rows"] == 100 and "drop-in" in r["speedup"]]
    grown = [result for result in results if "ten tenths" in result["seconds"] and result["growth"] == 10]
    steep = [result for result in grown if growth(result) > 10 * GROWTH_ALLOWANCE]
    steepest = max(grown, key=growth)
    whole, tenth = figures["scale"]["adding"]["ScoreTable"]
    under, slower = (sum(ratio < bound for ratio in ratios) for bound in (FLOOR, 1))
    return {
        f"{len(ratios):,} runs beside scikit-learn": f"median {median(ratios):.0f}×; "
        f"{under} under {FLOOR}×, of which {slower} slower",
        "Drop-in calls on 100 rows": f"median {median(small):.0f}×, from {min(small):.1f}× up",
        "Time for ten times the rows": f"median {median(map(growth, grown)):.1f}×; "
        f"over 12× in {len(steep)} of {len(grown)} cases, "
        f"at most {growth(steepest):.0f}× ({steepest['call'].partition('.')[0]})",
        "Adding 10,000 score tables": f"{whole:.2f} s, {whole / tenth:.0f}× the time of 1,000",
        f"{labels:,} labels through Dask": f"{seconds:.0f} s on two workers, generating them included; "
        f"{megabytes:.0f} MB a worker at most",
        "Import, beyond NumPy's": f"{figures['import_seconds'] * 1e3:.0f} ms",
        "Versions": ", ".join(f"{name} {value}" for name, value in list(figures["environment"].items())[1:4]),
    }.items()


def publish(figures):
    FOLDER.mkdir(exist_ok=True)
    results = figures["results"]
    targets = [result for result in results if result["title"]]
    write("targets", ["Work", "Rows", "ms", "Speed-up", "Drop-in", "Target"], map(target_row, targets))
    peers = [peer_row(result) for result in targets if result["peers"]]
    write(
        "peers", ["Work", "Rows", "One read, ms", "Lodestar, ms", "Peer, ms", "Best peer", "Speed-up"], peers
    )
    write("losses", ["Metric", "Worst input", "Speed-up"], losses(results))
    write("summary", ["Measure", "Figure"], summary(figures))
