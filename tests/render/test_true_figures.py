"""A length or a shade is proportional to the number that it stands for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment

from penguin_tui.data.profile import log_bins
from penguin_tui.render.figure import draw_figure
from penguin_tui.render.lines import plain
from penguin_tui.render.look import LEVELS, WIDTHS, Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Bar, Classes, Grid, Histogram, Label, Scatter, Spark
from penguin_tui.results.scores import R2
from penguin_tui.results.tails import takes_log

LABELS = tuple(Label(name, slot) for slot, name in enumerate("abc"))
COUNTS = st.lists(st.integers(0, 2000) | st.integers(0, 4), min_size=3, max_size=3)
BINS = st.lists(COUNTS, min_size=2, max_size=8).filter(lambda bins: np.sum(bins))


def cells_of(line):
    return [(glyph, style) for text, style, _ in line for glyph in text]


def bars_of(histogram, height, look):
    """Each bin's cells from the bottom up, and how many rows a full bar has."""
    lines = list(map(cells_of, draw_figure(histogram, 70, height, look, None)))
    foot = next(at for at, line in enumerate(lines) if "└" in dict(line))
    left, bins = [glyph for glyph, _ in lines[foot]].index("└") + 1, histogram.counts.shape[1]
    step = (len(lines[foot]) - left) // bins
    return [
        [line[left + at * step] for line in lines[foot - 1 : 0 : -1]] for at in range(bins)
    ], foot - 1


def eighths_in(glyph, style):
    is_full = glyph not in LEVELS or (style and style.bgcolor)
    return 8 if is_full else LEVELS.index(glyph)


@pytest.mark.parametrize("look", [Look(), Look(colours=16), Look(colours=0)], ids=str)
@given(BINS, st.integers(9, 40), st.booleans())
def test_a_histogram_is_true_to_an_eighth(look, bins, height, stacked):
    counts = np.array(bins).T if stacked else np.sum(bins, axis=1)[None]
    histogram = Histogram("", "x", np.arange(len(bins) + 1.0), counts, LABELS if stacked else ())
    (bars, rows), totals = bars_of(histogram, height, look), counts.sum(axis=0)
    for bar, total in zip(bars, totals, strict=True):
        length = sum(eighths_in(*cell) for cell in bar)
        assert abs(length - 8 * rows * total / totals.max()) <= 1
        assert bool(length) == bool(total)


@given(st.integers(1, 999), st.integers(9, 40))
def test_two_classes_share_a_bar_to_an_eighth(first, height):
    counts, look = np.array([[first, 0], [1000 - first, 0]]), Look()
    (bar, _), rows = bars_of(Histogram("", "x", np.arange(3.0), counts, LABELS[:2]), height, look)
    own = sum(LEVELS.index(glyph) for glyph, style in bar if style.color == look.mark(0)[1].color)
    assert abs(own - 8 * rows * first / 1000) <= 1


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=6), st.integers(12, 60))
def test_a_bar_in_a_table_is_true_to_an_eighth(shares, width):
    rows = tuple((Bar(share),) for share in (1, *shares))
    full, *lengths = (
        sum(WIDTHS.index(glyph) for glyph in line if glyph in WIDTHS)
        for line in plain(draw_figure(Grid("", ("",), rows), width, None, Look(), None)).split("\n")
    )
    assert lengths == pytest.approx([abs(share) * full for share in shares], abs=1)


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=24).filter(any))
def test_a_small_histogram_is_true_to_an_eighth(counts):
    line = draw_figure(Grid("", ("",), ((Spark(tuple(counts)),),)), 40, None, Look(), None)[0]
    levels = [LEVELS.index(glyph) for glyph, _ in cells_of(line)]
    assert levels == pytest.approx([7 * count / max(counts) for count in counts], abs=1)


@given(st.lists(st.floats(1e-6, 1e9) | st.integers(0, 99), min_size=2, max_size=40).filter(any))
def test_log_bins_hold_their_values(values):
    values = np.array(values, float)
    edges, bins = log_bins(values, 23)
    assert (np.diff(edges) > 0).all()
    assert ((edges[bins] <= values) & (values < edges[bins + 1])).all()


def test_only_a_long_tail_takes_a_log_scale_unasked():
    random = np.random.default_rng(0)
    skewed, even = random.lognormal(0, 1.5, 2000), random.uniform(1, 100, 2000)
    assert [takes_log(one, None) for one in (skewed, even, skewed - 1)] == [True, False, False]
    assert takes_log(even, True) and not takes_log(skewed, False)
    assert np.bincount(log_bins(skewed, 23)[1]).max() < 400


def cloud(rows, wrong=None):
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    return Scatter("", {"x": x, "y": y}, "x", "y", Classes("c", LABELS[:2], (x > 0) * 1), wrong)


def has_dots(figure, look, height=20):
    return any("⠀" < glyph <= "⣿" for glyph in plain(draw_figure(figure, 60, height, look, None)))


def test_dots_are_for_crowded_or_low_plots_in_colour():
    assert has_dots(cloud(5000), Look()) and has_dots(cloud(300), Look(), height=9)
    assert not has_dots(cloud(300), Look()) and has_dots(cloud(300), Look(swaps_dots=True))
    for look in (Look(colours=0), Look(ascii=True), Look(swaps_dots=True)):
        assert not has_dots(cloud(5000), look)


@pytest.mark.parametrize("look", [Look(), Look(colours=0)], ids=str)
def test_scattered_mistakes_do_not_bury_a_dense_plot(look):
    figure = cloud(20_000, np.random.default_rng(1).random(20_000) < 0.13)
    assert plain(draw_figure(figure, 60, 20, look, None)).count("×") < 10


def test_a_place_of_mistakes_is_shaded():
    figure = cloud(20_000)
    figure = cloud(20_000, figure.columns["y"] > 1.5)
    lines = draw_figure(figure, 60, 20, Look(), None)[1:-4]
    shaded = [any(style and style.bgcolor for _, style, _ in line) for line in lines]
    assert any(shaded[: len(lines) // 2]) and not any(shaded[len(lines) // 2 :])


@given(st.integers(90, 160), st.integers(14, 40))
def test_notes_stay_in_sight_beside_a_plot(width, height):
    table = Grid("", ("a", "b"), ((1, 2),))
    page = Page(("A result.",), (table, cloud(100)), ("A doubt.",), ("A note.",))
    lines = Painter(Look()).page(page, width, height)
    assert len(lines) <= height and "A note." in plain(lines)
    assert all(Segment.get_line_length(line) == width for line in lines)


def test_no_score_is_minus_zero():
    assert R2.text(-0.0001) == "R² 0.000"
