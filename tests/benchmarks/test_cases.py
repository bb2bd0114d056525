"""Every metric has a benchmark case, and the cases still run. Nothing here asserts a time."""

from dataclasses import replace

import pytest

from tests.benchmarks import measure as measuring
from tests.benchmarks.cases import Run, all_families
from tests.benchmarks.measure import DisagreementError, check, measure, sides_of, typical_times
from tests.discovery import public_methods
from tests.expressions import DROP_IN, names_in

RUNS = [
    Run(family, case, min(100, case.max_rows), case.takes_weights)
    for family, module in all_families().items()
    for case in dict.fromkeys([*module.CASES, *(target.case for target in getattr(module, "TARGETS", []))])
]


def test_every_public_metric_has_a_case():
    metrics = {method.partition(".")[0] for method in public_methods()}
    timed = {name for run in RUNS for name in names_in(run.case.lodestar)}
    assert "Recall" in metrics
    assert sorted(metrics - timed) == []


def test_every_drop_in_function_has_a_case():
    timed = {name for run in RUNS for name in names_in(run.case.reference)}
    assert sorted(DROP_IN.keys() - timed) == []


@pytest.mark.parametrize(
    "run",
    [
        pytest.param(run, marks=[pytest.mark.torch] * (run.case.against == "torchmetrics"))
        for run in RUNS
        if run.case.against != "numkong"  # which only the benchmark installs
    ],
    ids=str,
)
def test_the_sides_of_a_case_agree(run):
    data = run.case.input.build(run.rows, run.weighted, run.variant)
    assert {"reference", "lodestar"} <= check(sides_of(run, data)).keys()


def test_sides_that_disagree_are_not_timed():
    case = replace(RUNS[0].case, lodestar="0.5", reference="0.500001", view=float)
    with pytest.raises(DisagreementError):
        measure(replace(RUNS[0], case=case))


@pytest.mark.parametrize("outlier", [0.01, 100])
def test_one_outlier_does_not_move_a_time(outlier, monkeypatch):
    monkeypatch.setattr(measuring, "seconds_of", lambda call: (call(), None))
    assert typical_times({"side": lambda: 2}, {"side": outlier}, budget=0) == {"side": 2}
