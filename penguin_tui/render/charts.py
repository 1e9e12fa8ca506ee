"""Curves, histograms, and strip and box plots."""

from dataclasses import replace

import numpy as np

from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.canvas import FRAME_LINES, Canvas, Frame, Key, legend
from penguin_tui.render.lines import Line, shorten, span
from penguin_tui.render.look import Look
from penguin_tui.render.points import Points, colour_keys
from penguin_tui.results.figures import Curves, Floats, Histogram, Ints, Rows, Strips

_RULES = "┊│┃"


def draw_curves(curves: Curves, width: int, height: int, look: Look) -> list[Line]:
    drawn = [series for series in curves.series if series.style != "guide"]
    # Hollow glyphs, so that a series is not taken for a class.
    marks = {
        series: ("○□◇△▽"[index % 5], look.mark(index)[1] if len(drawn) > 1 else look.accent)
        for index, series in enumerate(drawn)
    }
    keys: list[Key] = [
        (
            ("─", look.accent)
            if drawn == [series] and series.style == "line"
            else marks.get(series, ("┄", look.quiet)),
            series.name,
        )
        for series in curves.series
        if series.name and len(curves.series) > 1
    ]
    if curves.mark:
        keys.append(((_RULES[0], look.heading), curves.mark[0]))
    below = legend(keys, width, look)
    xs, ys = (np.concatenate([getattr(series, side) for series in curves.series]) for side in "xy")
    x = replace(axis_over(xs.astype(float), curves.x_title), names=curves.x_labels)
    frame = Frame(width, height - len(below), x, axis_over(ys.astype(float), curves.y_title), look)
    canvas = frame.canvas
    for series in sorted(curves.series, key=lambda series: series in marks):
        style = marks[series][1] if series in marks else look.quiet
        if series.style == "steps":
            canvas.line(np.repeat(series.x, 2)[1:], np.repeat(series.y, 2)[:-1], style)
        elif series.style != "points":
            canvas.line(series.x, series.y, style)
    for series in sorted(drawn, key=lambda series: series.style in ("points", "both")):
        # A plain line gets a few glyphs, to tell it from another without colour.
        on_a_line = 4 if len(drawn) > 1 else 0
        count = len(series.x) if series.style in ("points", "both") else on_a_line
        for index in np.linspace(0, len(series.x) - 1, min(count, len(series.x))).round():
            canvas.put_at(series.x[int(index)], series.y[int(index)], marks[series])
    if curves.mark:
        canvas.upright(curves.mark[1], (_RULES[0], look.heading))
    return frame.lines(curves.title) + below


def draw_histogram(
    histogram: Histogram, width: int, height: int, look: Look, cursor: int | None
) -> list[Line]:
    keys: list[Key] = [(look.mark(label.slot), label.name) for label in histogram.labels]
    rules = [(_RULES[index % len(_RULES)], look.strong) for index in range(len(histogram.marks))]
    keys += [(rule, name) for rule, (name, _) in zip(rules, histogram.marks, strict=True)]
    below = legend(keys, width, look)
    totals = histogram.counts.sum(axis=0)
    extent = np.array([*histogram.edges, *(value for _, value in histogram.marks)])
    x = axis_over(extent, histogram.x_title, dates=histogram.dates, pad=0.02 if rules else 0)
    y = Axis(0, max(totals.max(), 1), "rows" if histogram.links else "count", whole=True)
    frame = Frame(width, height - len(below), x, y, look)
    canvas = frame.canvas
    if not rules and canvas.width >= len(totals):  # bars of one width
        canvas = frame.canvas = Canvas(
            canvas.width // len(totals) * len(totals), canvas.height, x, y
        )
    starts = np.round(x.share(histogram.edges) * canvas.width).astype(int)
    for index, counts in enumerate(histogram.counts.T):
        first, last = starts[index], max(starts[index + 1], starts[index] + 1)
        for column in range(first, last - (last - first > 2)):
            _draw_stack(canvas, column, counts, histogram, look)
            if index == cursor:
                for row in canvas.cells:
                    glyph, style = row[min(column, canvas.width - 1)]
                    chosen = (glyph, look.selected + style) if style else ("░", look.rule)
                    row[min(column, canvas.width - 1)] = chosen
    for rule, (_, value) in zip(rules, histogram.marks, strict=True):
        canvas.upright(value, rule)
        canvas.put_at(value, y.high, rule)
    link = histogram.links[cursor] if cursor is not None and histogram.links else None
    title = f"{link.title}: {totals[cursor]:,}" if isinstance(link, Rows) else histogram.title
    return frame.lines(title) + below


def _draw_stack(
    canvas: Canvas, column: int, counts: Ints, histogram: Histogram, look: Look
) -> None:
    share = counts.sum() / canvas.y.high
    if not histogram.labels:
        canvas.bar(column, share, look.accent)
        return
    present = np.flatnonzero(counts)
    # Every class in the bin gets a cell; the rest of the bar's height goes by share.
    spare = max(round(share * canvas.height) - len(present), 0)
    tops = np.round(np.cumsum(counts[present]) / max(counts.sum(), 1) * spare).astype(int)
    for row, code in enumerate(np.repeat(present, np.diff(tops, prepend=0) + 1)):
        canvas.put(column, row, look.mark(histogram.labels[code].slot))


def draw_strips(strips: Strips, width: int, height: int, look: Look) -> list[Line]:
    below = legend(colour_keys(strips.colour, look), width, look)
    room = max(height - len(below) - FRAME_LINES, 2)
    shown = min(len(strips.groups.labels), room // 2)
    band = min(room // shown, 8)
    rows = band * shown
    x = axis_over(strips.values, strips.x_title, dates=strips.dates)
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
    jitter = np.random.default_rng(0).integers(spread, size=len(codes))
    Points(frame.canvas, strips.values, heights + jitter, look).draw(strips.colour)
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
