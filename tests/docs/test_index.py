"""The index of metrics lists every public metric once, under its own page and scikit-learn name."""

import inspect
import re
from enum import Enum

import pytest

import lodestar
from tests.discovery import drop_in_functions
from tests.docs.test_pages import METHODS, PAGES, page_of

INDEX = PAGES["docs/metrics.md"]
METRICS = [name for name in lodestar.__all__ if not issubclass(getattr(lodestar, name), Enum | Exception)]


@pytest.mark.parametrize("name", METRICS)
def test_metric_has_one_full_row_that_links_to_its_page(name):
    rows = re.findall(rf"(?m)^\| \[{name}\]\((.+?)\) \|(.+)\|$", INDEX)
    assert [f"docs/{link}" for link, _ in rows] == [page_of(name)]
    *described, theirs = rows[0][1].split("|")
    assert [bool(cell.strip()) for cell in described] == [True] * 3
    docstrings = " ".join(inspect.getdoc(m) or "" for at, m in METHODS.items() if at.startswith(f"{name}."))
    named = set(re.findall(r"as scikit-learn's ``([a-z]\w+)``", docstrings))
    assert named <= set(re.findall(r"`(\w+)`", theirs)) <= set(drop_in_functions())


def test_every_scikit_learn_function_is_in_the_index():
    assert set(drop_in_functions()) <= set(re.findall(r"`(\w+)`", INDEX))
