"""Histograms, stacked by class. Every length is true to an eighth of a cell."""

from collections.abc import Sequence

import numpy as np
from rich.style import Style

from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.canvas import Canvas, Frame, class_keys, legend
from penguin_tui.render.lines import Line
from penguin_tui.render.look import LEVELS, RULES, Look, Mark, eighths
from penguin_tui.results.figures import Histogram, Ints, Rows


def histogram_axes(histogram: Histogram) -> tuple[Axis, Axis]:
    edges, most = histogram.edges, max(histogram.counts.sum(axis=0).max(), 1)
    y = Axis(0, most, "rows" if histogram.links else "count", whole=True)
    if histogram.log:
        low = float(edges[0] or edges[1] ** 2 / edges[2])
        return Axis(low, edges[-1], histogram.x_title, log=True, zero=None if edges[0] else low), y
    extent = np.array([*edges, *(value for _, value in histogram.marks)])
    pad = 0.02 if histogram.marks else 0
    return axis_over(extent, histogram.x_title, dates=histogram.dates, pad=pad), y


def draw_histogram(
    histogram: Histogram, width: int, height: int, look: Look, cursor: int | None
) -> list[Line]:
    keys = class_keys(histogram.labels, histogram.title, look)
    rules = [(RULES[index % len(RULES)], look.strong) for index in range(len(histogram.marks))]
    keys += [(rule, name) for rule, (name, _) in zip(rules, histogram.marks, strict=True)]
    below = legend(keys, width, look)
    totals, (x, y) = histogram.counts.sum(axis=0), histogram_axes(histogram)
    frame = Frame(width, height - len(below), x, y, look)
    canvas, shares = frame.canvas, x.share(histogram.edges)
    if not rules and canvas.width >= len(totals):  # bars of one width
        canvas = frame.canvas = Canvas(
            canvas.width // len(totals) * len(totals), canvas.height, x, y
        )
        shares = np.linspace(0, 1, len(shares))
    starts = np.round(shares * canvas.width).astype(int)
    marks = [look.mark(label.slot) for label in histogram.labels] or [("█", look.accent)]
    for index, counts in enumerate(histogram.counts.T):
        first, last = starts[index], max(starts[index + 1], starts[index] + 1)
        bar = _stack(counts, eighths(totals[index] / y.high, canvas.height), marks, look)
        if index == cursor:
            bar += [("░", look.rule)] * (canvas.height - len(bar))
        for column in range(first, last - (last - first > 2)):
            for row, mark in enumerate(bar):
                canvas.put(min(column, canvas.width - 1), row, mark)
    for rule, (_, value) in zip(rules, histogram.marks, strict=True):
        canvas.upright(value, rule)
        canvas.put_at(value, y.high, rule)
    link = histogram.links[cursor] if cursor is not None and histogram.links else None
    title = f"{link.title}: {totals[cursor]:,}" if isinstance(link, Rows) else histogram.title
    return frame.lines(title) + below


def _stack(counts: Ints, length: int, marks: Sequence[Mark], look: Look) -> list[Mark]:
    """A bar's cells from the bottom. One can show two classes in colour, or else the larger."""
    middles = (np.arange(length) + 0.5) / max(length, 1) * counts.sum()
    owners, cells = np.searchsorted(np.cumsum(counts), middles), list[Mark]()
    for start in range(0, length, 8):
        own = owners[start : start + 8]
        order = np.argsort(-np.bincount(own), kind="stable")[: min(len(set(own)), 2)]
        glyph, style = marks[order[0]]
        if len(own) < 8 or (look.colours and len(order) == 1):
            glyph = LEVELS[len(own)]
        elif look.colours and not look.ascii:
            lower, upper = (marks[code][1] or Style() for code in sorted(order))
            glyph, style = LEVELS[(own < order.max()).sum()], lower + Style(bgcolor=upper.color)
        cells.append((glyph, style))
    return cells
