"""What must not change a result."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.agreement import assert_agree
from tests.containers import LABELS
from tests.properties.entries import accepts, all_entries, renamed, whole_weights

ENTRIES = all_entries()
WEIGHTED = [entry for entry in ENTRIES if entry.takes_weights]
# Each naming is in ascending order.
NAMINGS = [
    [f"class {number:02}" for number in range(20)],
    [number**3 * 10**11 - 10**12 for number in range(20)],
    [2**63 - 20 + number for number in range(20)],
    list(range(-3, 17)),
]


def over(entries, name=None):
    return pytest.mark.parametrize(
        "entry", [entry for entry in entries if name not in entry.without], ids=str
    )


def draw_weights(data, entry, arguments):
    """Options with weights or without."""
    if entry.takes_weights and data.draw(st.booleans()):
        return {"sample_weight": data.draw(whole_weights(len(arguments[0])))}
    return {}


@over(ENTRIES, "permutation")
@given(st.data())
def test_the_order_of_the_samples_does_not_matter(entry, data):
    arguments = data.draw(entry.data.arguments)
    weights = draw_weights(data, entry, arguments)
    order = data.draw(st.permutations(range(len(arguments[0]))))
    shuffled = [[values[i] for i in order] for values in arguments]
    shuffled_weights = {name: [values[i] for i in order] for name, values in weights.items()}
    assert_agree(entry(*shuffled, **shuffled_weights), entry(*arguments, **weights), scale=1)


@over([entry for entry in ENTRIES if LABELS in entry.data.roles], "relabelling")
@given(st.data())
def test_the_names_of_the_labels_do_not_matter(entry, data):
    arguments = data.draw(entry.data.arguments)
    names = data.draw(st.sampled_from(NAMINGS))
    if not entry.ordered:
        names = data.draw(st.permutations(names))
    relabelled, options = renamed(entry, arguments, names)
    assert_agree(entry(*relabelled, **options), entry(*arguments), scale=1)


@over(WEIGHTED, "repetition")
@given(st.data())
def test_integer_weights_equal_repeated_rows(entry, data):
    arguments = data.draw(entry.data.arguments)
    weights = data.draw(whole_weights(len(arguments[0])))
    repeated = [np.repeat(values, weights, axis=0) for values in arguments]
    assert_agree(entry(*arguments, sample_weight=weights), entry(*repeated), scale=1)


@over(WEIGHTED, "scaling")
@given(st.data())
def test_the_unit_of_the_weights_does_not_matter(entry, data):
    arguments = data.draw(entry.data.arguments)
    weights = np.array(data.draw(whole_weights(len(arguments[0]))))
    unit = data.draw(st.sampled_from([0.1, 1 / 3, 10**10, 10**18, 1e-100, 1e100]))
    expected = entry(*arguments, sample_weight=weights)
    assert_agree(entry(*arguments, sample_weight=weights * unit), expected, scale=1)


@over([entry for entry in ENTRIES if entry.tally])
@given(st.data())
def test_a_tally_gives_the_result_of_its_data(entry, data):
    arguments = data.draw(entry.data.arguments)
    weights = draw_weights(data, entry, arguments)
    counting = {name: value for name, value in entry.options.items() if accepts(entry.tally, name)}
    dividing = {name: value for name, value in entry.options.items() if name not in counting}
    tally = entry.tally(*arguments, **counting, **weights)
    assert_agree(entry.view(entry.method(tally, **dividing)), entry(*arguments, **weights), scale=1)


@over(ENTRIES)
@given(st.data())
def test_inputs_are_not_modified_and_a_result_does_not_depend_on_them_later(entry, data):
    arguments = data.draw(entry.data.arguments)
    weights = draw_weights(data, entry, arguments)
    arrays = [np.array(values) for values in arguments]
    weight_arrays = {name: np.array(values, float) for name, values in weights.items()}
    held = [*arrays, *weight_arrays.values()]

    result = entry.method(*arrays, **entry.options, **weight_arrays)
    assert [array.tolist() for array in held] == [*arguments, *weights.values()]
    for array in held:
        array[...] = 7
    assert_agree(entry.view(result), entry(*arguments, **weights), scale=1)


@over(ENTRIES)
def test_a_metric_pickles_by_name(entry):
    assert pickle.loads(pickle.dumps(entry.method)) == entry.method
