"""The built site works in a browser, at the width of a phone."""

import pytest

from tests.browser import checks

PAGES = sorted(path.relative_to(checks.SITE).as_posix() for path in checks.SITE.rglob("*.html"))
HAMMING_LOSS = "reference/classification/hamming-loss.html"


@pytest.mark.parametrize("path", PAGES)
def test_page_is_self_contained_and_fits_with_its_links_and_formulas_intact(page, origin, path):
    assert checks.load(page, origin, path) == []
    assert checks.broken_links(page, origin) == []
    assert checks.unrendered_formulas(page) == []
    assert checks.overflow(page) == []


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("hamming_loss", HAMMING_LOSS),
        ("HammingLoss", HAMMING_LOSS),
        ("roc_auc_score", "reference/scores/roc-auc.html"),
        ("mean_squared_error", "reference/regression/mean-squared-error.html"),
    ],
)
def test_search_puts_the_page_of_the_metric_first(page, query, path):
    assert checks.first_result(page, query) == f"/{path}"


def test_fraction_is_stacked(page):
    page.goto(HAMMING_LOSS)
    above, below = (part.bounding_box() for part in page.locator(".formula mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_copy_button_leaves_out_prompts_and_output(page):
    page.goto(HAMMING_LOSS)
    assert checks.copied(page, "[0, 2, 2, 1]").splitlines() == [
        "from lodestar import HammingLoss",
        "HammingLoss.score([0, 1, 2, 1], [0, 2, 2, 1])",
    ]


def test_copy_button_leaves_out_a_traceback(page):
    page.goto(HAMMING_LOSS)
    assert checks.copied(page, "Traceback").endswith("label_count=4)")


def test_sidebar_keeps_long_names_whole(page):
    page.goto(HAMMING_LOSS)
    assert checks.split_sidebar_words(page) == []


def test_dark_theme_keeps_the_colours_of_heat_maps(page):
    page.emulate_media(color_scheme="dark")
    page.goto("guides/showing-results.html")
    assert page.locator("img.true-colours").count() >= 2
    assert checks.altered_heat_maps(page) == []
