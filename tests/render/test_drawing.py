"""Invariants of the renderer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from penguin_tui.render.axis import axis_over, round_ticks
from penguin_tui.render.grid import number_texts
from penguin_tui.render.lines import plain, shorten, wrap
from penguin_tui.render.look import GLYPHS, TEXTURES, TO_ASCII, Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Classes, Curves, Label, Scatter, Series

FINITE = st.floats(allow_nan=False, allow_infinity=False)


def drawn(figure, width=60, height=20):
    return plain(Painter(Look(colours=0)).page(Page((), (figure,)), width, height))


def scatter(xs, ys, codes):
    classes = Classes("c", (Label("a", 0), Label("b", 1)), np.array(codes))
    return Scatter("", {"x": np.array(xs, float), "y": np.array(ys, float)}, "x", "y", classes)


def data_area(figure):
    return "".join(drawn(figure).splitlines()[1:-4])


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(1, 12))
def test_ticks_are_round_and_inside(low, span, most):
    ticks = round_ticks(low, low + span, most)
    step = (ticks[-1] - ticks[0]) / (len(ticks) - 1)
    assert f"{step:.0e}"[0] in "125"
    assert low - step / 100 <= ticks[0] < ticks[-1] <= low + span + step / 100


def test_date_ticks_fall_on_years():
    assert [label for _, label in axis_over(np.array([18000.0, 19500.0]), dates=True).ticks(5)] == [
        "2020",
        "2021",
        "2022",
        "2023",
    ]


@given(
    st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=9),
    st.integers(20, 130),
    st.integers(9, 40),
)
def test_any_numbers_draw_within_the_size(points, width, height):
    xs, ys = np.array(points).T
    curves = Curves("", "x", "y", (Series("", xs, ys), Series("s", xs, ys, "steps")))
    for figure in (scatter(xs, ys, [0] * len(xs)), curves):
        lines = drawn(figure, width, height).split("\n")
        assert len(lines) == height
        assert max(map(cell_len, lines)) <= width


def test_a_shared_cell_shows_as_mixed_in_either_order():
    for codes in ([0, 1, 0, 1], [1, 0, 0, 1]):
        area = data_area(scatter([0, 0, 1, 2], [0, 0, 1, 2], codes))
        assert [area.count(glyph) for glyph in "+●▲"] == [1, 1, 1]


def test_a_rare_class_and_an_outlier_survive_many_points():
    rng = np.random.default_rng(0)
    xs, ys, codes = rng.normal(size=200_000), rng.normal(size=200_000), np.zeros(200_000, int)
    xs[0], ys[0], xs[1], ys[1], codes[1] = 40, 40, 0, 0, 1
    figure = scatter(xs, ys, codes)
    assert set("▲+") & set(data_area(figure))
    assert drawn(figure).splitlines()[1].rstrip().endswith("●")


@given(st.lists(st.text("ab ペ_", max_size=30), max_size=9, unique=True), st.integers(4, 30))
def test_short_names_fit_and_stay_distinct(names, width):
    short = shorten(names, width)
    assert len(set(short)) == len(names)
    assert all(cell_len(name) <= width for name in short)


def test_a_threshold_is_never_cut():
    assert shorten(["flipper_length_mm ≤ 207.5"], 15) == ["fli…_mm ≤ 207.5"]


@given(st.text(), st.integers(4, 40))
def test_wrapped_text_fits_and_holds_no_controls(text, width):
    for line in plain(wrap(text, width)).split("\n"):
        assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in line)
        assert cell_len(line) <= width


@given(
    st.lists(st.floats(-1e12, 1e12).filter(lambda value: abs(value) > 1e-4), min_size=1, max_size=6)
)
def test_numbers_line_up_and_read_true(values):
    texts = number_texts(values)
    assert len({len(text) - text.index(".") for text in texts if "." in text}) <= 1
    for value, text in zip(values, texts, strict=True):
        assert float(text.replace(",", "")) == pytest.approx(value, rel=0.01, abs=0.001)


def test_classes_and_regions_differ_without_colour_and_in_ascii():
    for glyphs in (GLYPHS, TEXTURES):
        assert len(set(glyphs.translate(TO_ASCII))) == len(glyphs)
    assert len({Look(colours=16).mark(slot)[1] for slot in range(7)}) == 7
