"""A result depends on the values alone: every container and dtype gives the result of plain lists."""

from collections import defaultdict

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from tests.agreement import assert_agree
from tests.containers import CONTAINERS, LABELS, NUMBERS, TENSORS
from tests.properties.entries import all_entries, renamed, whole_weights

NAMINGS = [list(range(20)), [f"{'é' * (number % 3)}{number}" for number in range(20)]]
ENTRIES_BY_DATA = defaultdict(list)
for entry in all_entries():
    ENTRIES_BY_DATA[entry.data].append(entry)


def hold(values, role, container, rng):
    """The values in `container` two times in three if it can hold them, otherwise in any that can."""
    if not (container.holds(values, role) and rng.random() < 2 / 3):
        container = next(c for c in rng.sample(CONTAINERS, len(CONTAINERS)) if c.holds(values, role))
    return container.name, container(values)


@pytest.mark.parametrize(
    "container",
    [*CONTAINERS, *(pytest.param(tensor, marks=pytest.mark.torch) for tensor in TENSORS)],
    ids=lambda container: container.name,
)
@settings(max_examples=6)
@given(data=st.data(), rng=st.randoms(use_true_random=True))
def test_any_mix_of_containers_gives_the_result_of_lists(container, data, rng):
    for kind, entries in ENTRIES_BY_DATA.items():
        drawn = data.draw(kind.arguments)
        weights = data.draw(whole_weights(len(drawn[0])))
        names = NAMINGS[container.dtype is str or (container.dtype is None and rng.random() < 0.5)]
        for entry in entries:
            arguments, options = renamed(entry, drawn, names)
            if entry.takes_weights and rng.random() < 0.5:
                options["sample_weight"] = weights
            held = [hold(*pair, container, rng) for pair in zip(arguments, kind.roles, strict=True)]
            held_options = {
                name: hold(options[name], role, container, rng)
                for name, role in [("labels", LABELS), ("sample_weight", NUMBERS)]
                if name in options
            }
            note(f"{entry} in {[name for name, _ in [*held, *held_options.values()]]}")
            actual = entry(
                *(values for _, values in held),
                **options | {name: values for name, (_, values) in held_options.items()},
            )
            assert_agree(actual, entry(*arguments, **options), scale=1)
