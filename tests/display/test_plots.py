"""The heat map, and what all curves share."""

import sys
from itertools import pairwise

import numpy as np
import pytest
from matplotlib import pyplot

from lodestar import ConfusionMatrix, InputError
from lodestar.display.plots import draw_curve

HOSTILE = ["<b>x</b>", "a|b", r"$\frac$", "_hidden"]


@pytest.fixture(autouse=True)
def headless():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def drawn_texts(ax):
    """What the renderer is asked to draw as plain text."""
    canvas, texts = ax.figure.canvas, []
    renderer = canvas.get_renderer()
    renderer.draw_text = lambda gc, x, y, text, *_, ismath=False, **__: ismath or texts.append(text)
    ax.figure.draw(renderer)
    return [text.lstrip("\N{ZERO WIDTH SPACE}") for text in texts]


def test_the_heat_map_has_the_truth_in_rows():
    ax = ConfusionMatrix.compute(["a", "a", "a", "b"], ["a", "b", "b", "b"]).plot()
    assert ax.images[0].get_array().tolist() == [[1, 2], [0, 1]]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("True label", "Predicted label")
    assert {(text.get_position(), text.get_text()) for text in ax.texts} == {
        ((0, 0), "1"),
        ((1, 0), "2"),
        ((1, 1), "1"),
    }


def test_the_errors_only_view_spends_its_colours_on_mistakes():
    _, given = pyplot.subplots()
    ax = ConfusionMatrix.compute([0] * 100 + [1] * 4, [0] * 100 + [0, 1, 1, 1]).plot(
        given, errors_only=True, normalization="true"
    )
    assert ax is given
    assert ax.images[0].get_array().tolist() == [[None, 0], [0.25, None]]
    assert ax.images[0].get_clim() == (0, 0.25)


def test_fifty_classes_are_all_named_without_overlap():
    names = [f"class number {i}" for i in range(50)]
    ax = ConfusionMatrix.compute(names, names).plot()
    ax.figure.canvas.draw()
    for ticks in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert len(ticks) == 50
        assert min(tick.get_fontsize() for tick in ticks) >= 7
        assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(ticks))


def test_labels_stay_text_on_the_heat_map():
    assert set(HOSTILE) <= set(drawn_texts(ConfusionMatrix.compute(HOSTILE, HOSTILE).plot()))


@pytest.mark.parametrize("probit", [False, True])
def test_overlaid_curves_differ_in_colour_and_dash_and_keep_their_names(probit):
    ax, shares = None, np.linspace(0, 1, 5)
    for name in HOSTILE:
        chance = ("Chance", [0, 1], [0, 1])
        ax = draw_curve(
            ax, shares, shares, label=name, x_label="x", y_label="y", reference=chance, probit=probit
        )
    _, *curves = ax.lines
    assert len({curve.get_color() for curve in curves}) == len(curves) == len(HOSTILE)
    assert all(a.get_linestyle() != b.get_linestyle() for a, b in pairwise(curves))
    assert {"Chance", *HOSTILE} <= set(drawn_texts(ax))


def test_an_empty_matrix_cannot_be_drawn():
    with pytest.raises(InputError, match="empty"):
        ConfusionMatrix.empty().plot()


def test_without_matplotlib_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install.*\[plot\]"):
        ConfusionMatrix.compute([0], [0]).plot()
