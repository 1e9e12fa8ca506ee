"""Curves, and strip and box plots."""

from dataclasses import replace

import numpy as np

from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.canvas import FRAME_LINES, Canvas, Frame, Key, legend
from penguin_tui.render.lines import Line, shorten, span
from penguin_tui.render.look import RULES, Look
from penguin_tui.render.points import Points, colour_keys, takes_dots
from penguin_tui.results.figures import Curves, Floats, Strips


def curves_axes(curves: Curves) -> tuple[Axis, Axis]:
    xs, ys = (np.concatenate([getattr(series, side) for series in curves.series]) for side in "xy")
    x = replace(axis_over(xs.astype(float), curves.x_title), names=curves.x_labels)
    return x, axis_over(ys.astype(float), curves.y_title)


def draw_curves(curves: Curves, width: int, height: int, look: Look) -> list[Line]:
    drawn = [series for series in curves.series if series.style not in ("guide", "marker")]
    markers = {series: ("◉", look.strong) for series in curves.series if series.style == "marker"}
    # Hollow glyphs, so that a series is not taken for a class.
    marks = {
        series: ("○□◇△▽"[index % 5], look.mark(index)[1] if len(drawn) > 1 else look.accent)
        for index, series in enumerate(drawn)
    }
    keys: list[Key] = [
        (
            ("─", look.accent)
            if drawn == [series] and series.style == "line"
            else (marks | markers).get(series, ("┄", look.quiet)),
            series.name,
        )
        for series in curves.series
        if series.name and len(curves.series) > 1
    ]
    if curves.mark:
        keys.append(((RULES[0], look.heading), curves.mark[0]))
    below = legend(keys, width, look)
    frame = Frame(width, height - len(below), *curves_axes(curves), look)
    canvas = frame.canvas
    last_first = curves.series[::-1]  # so that where two share a cell, the first shows
    for series in sorted(last_first, key=lambda series: series in marks):
        style = marks[series][1] if series in marks else look.quiet
        if series.style != "points":
            canvas.line(*series.path, style)
    for series in sorted(
        filter(marks.get, last_first), key=lambda series: series.style in ("points", "both")
    ):
        # A plain line gets a few glyphs, to tell it from another without colour.
        on_a_line = 4 if len(drawn) > 1 else 0
        count = len(series.x) if series.style in ("points", "both") else on_a_line
        for index in np.linspace(0, len(series.x) - 1, min(count, len(series.x))).round():
            canvas.put_at(series.x[int(index)], series.y[int(index)], marks[series])
    for series, mark in markers.items():
        canvas.put_at(series.x[0], series.y[0], mark)
    if curves.mark:
        canvas.upright(curves.mark[1], (RULES[0], look.heading))
    return frame.lines(curves.title) + below


def draw_strips(strips: Strips, width: int, height: int, look: Look) -> list[Line]:
    dots = takes_dots(len(strips.values), strips.colour, height, look)
    below = legend(colour_keys(strips.colour, look, dots), width, look)
    room = max(height - len(below) - FRAME_LINES, 2)
    shown = min(len(strips.groups.labels), room // 2)
    band = min(room // shown, 8)
    rows = band * shown
    x = axis_over(strips.values, strips.x_title, dates=strips.dates, log=strips.log)
    names = [""] * rows
    floors = [rows - band * (group + 1) for group in range(shown)]
    short = shorten([label.name for label in strips.groups.labels[:shown]], min(16, width // 4))
    for floor, name in zip(floors, short, strict=True):
        names[floor] = name
    y = Axis(-0.5, rows - 0.5, strips.groups.title, names=tuple(names))
    frame = Frame(width, rows + FRAME_LINES, x, y, look)
    frame.side_labels = {row: name for row, name in frame.side_labels.items() if name}
    codes = strips.groups.codes
    spread = max(band - 1 - (band > 3), 1)
    heights = (np.append(floors, np.nan) + 1)[np.where(codes < shown, codes, -1)]
    jitter = np.random.default_rng(0).uniform(-0.5, spread - 0.5, len(codes))
    Points(frame.canvas, strips.values, heights + jitter, strips.colour, look).draw(dots)
    for floor, box in zip(floors, strips.boxes, strict=False):
        _draw_box(frame.canvas, floor, box, look)
    rest = len(strips.groups.labels) - shown
    more = [[span(f"{rest} more groups need a taller window.", look.quiet)]] if rest else []
    return frame.lines(strips.title) + below + more


def _draw_box(canvas: Canvas, row: int, box: Floats, look: Look) -> None:
    if not np.isfinite(box).all():
        return
    low, lower, median, upper, high = canvas.x.cells(box, canvas.width).tolist()
    for column in range(low, high + 1):
        end = "├" if column == low else "┤" if column == high else "─"
        canvas.put(column, row, ("▒" if lower <= column <= upper else end, look.quiet))
    canvas.put(median, row, ("┃", look.strong))
