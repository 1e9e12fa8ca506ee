"""A plot's cells, and the frame, ticks and legend around them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from rich.segment import Segment
from rich.style import Style

from penguin_tui.render.axis import Axis
from penguin_tui.render.lines import Line, centred, clip, right, shorten, span, width_of
from penguin_tui.render.look import LEVELS, Look, Mark, eighths
from penguin_tui.results.figures import Floats, Label

Key = tuple[Mark, str]
FRAME_LINES = 4
"""The title above; the axis, its ticks and its title below."""


class Canvas:
    """Cells addressed by column and row, with row 0 at the bottom."""

    def __init__(self, width: int, height: int, x: Axis, y: Axis) -> None:
        self.width, self.height, self.x, self.y = max(width, 2), max(height, 1), x, y
        blank: Mark = (" ", None)
        self.cells = [[blank] * self.width for _ in range(self.height)]

    def put(self, column: int, row: int, mark: Mark) -> None:
        """Draw a glyph, keeping any background that the cell has."""
        if 0 <= column < self.width and 0 <= row < self.height:
            under = self.cells[row][column][1]
            if under and under.bgcolor and mark[1] is not None:
                mark = (mark[0], under + mark[1])
            self.cells[row][column] = mark

    def put_at(self, x: float, y: float, mark: Mark) -> None:
        if np.isfinite([x, y]).all():
            self.put(int(self.x.cells(x, self.width)), int(self.y.cells(y, self.height)), mark)

    def bar(self, column: int, share: float, style: Style) -> None:
        """A column filled from the bottom."""
        length = eighths(share, self.height)
        for row in range(math.ceil(length / 8)):
            self.put(column, row, (LEVELS[min(length - row * 8, 8)], style))

    def upright(self, x: float, mark: Mark) -> None:
        """A vertical rule behind whatever is drawn."""
        column = int(self.x.cells(x, self.width))
        for row in range(self.height):
            if self.cells[row][column][0] == " ":
                self.put(column, row, mark)

    def line(self, xs: Floats, ys: Floats, style: Style) -> None:
        # plotext aborts the process on NaN, and on lines far outside its limits.
        finite = np.isfinite(xs) & np.isfinite(ys)
        points = np.column_stack([self.x.share(xs[finite]), self.y.share(ys[finite])])
        if len(points) < 2:
            return
        dots = np.floor(points * (self.width * 2, self.height * 4))
        across, up = points[np.append(True, np.diff(dots, axis=0).any(axis=1))].T.tolist()
        for column, row, glyph in _braille_line(tuple(across), tuple(up), self.width, self.height):
            self.put(column, row, (_with_dots_of(self.cells[row][column][0], glyph), style))

    def lines(self) -> list[Line]:
        return [_merged(row) for row in reversed(self.cells)]


@lru_cache(maxsize=64)  # a cursor or a threshold moves, and the curves stay
def _braille_line(
    across: tuple[float, ...], up: tuple[float, ...], width: int, height: int
) -> list[tuple[int, int, str]]:
    """The column, row and glyph of each cell on a line through points from 0 to 1."""
    import plotext  # a tenth of a second, which the first screen does not need

    plotext.terminal.limit(False, False)
    figure = type(plotext.figure)(parent=plotext.terminal)
    figure.plot_size(width, height)
    figure.axes(False)
    for name in "xy":
        figure.ruler(name).lim(0, 1).ticks([]).alignment(lim="edge")
    figure.draw(figure.signal(list(across), list(up), marker="braille").lines())
    drawn = figure.build().string(colorless=True).splitlines()
    return [
        (column, row, glyph)
        for row, text in enumerate(reversed(drawn))
        for column, glyph in enumerate(text)
        if glyph != " "
    ]


def _with_dots_of(under: str, glyph: str) -> str:
    """Two lines that share a cell both keep their dots."""
    return chr(ord(under) | ord(glyph)) if "\u2800" <= under <= "\u28ff" else glyph


def _merged(marks: Sequence[Mark]) -> Line:
    return [
        Segment("".join(glyph for glyph, _ in run), style)
        for style, run in groupby(marks, key=lambda mark: mark[1])
    ]


class Frame:
    """A canvas with its axes, sized so that the whole fills a width and a height."""

    def __init__(self, width: int, height: int, x: Axis, y: Axis, look: Look) -> None:
        self.width, self.look = width, look
        rows = max(height - FRAME_LINES, 2)
        ticks = y.ticks(rows if y.names else max(2, min(rows // 2, 8)))
        self.side_labels = {int(y.cells(value, rows)): label for value, label in ticks}
        self.margin = max(map(width_of, self.side_labels.values()), default=0)
        self.canvas = Canvas(width - self.margin - 1, rows, x, y)

    def lines(self, title: str) -> list[Line]:
        canvas, look = self.canvas, self.look
        lines = [self._heading(title)]
        for row, cells in zip(reversed(range(canvas.height)), canvas.lines(), strict=True):
            label = self.side_labels.get(row)
            edge = span("│" if label is None else "┤", look.rule)
            lines.append([span(right(label or "", self.margin), look.quiet), edge, *cells])
        columns, labels = tick_line(canvas.x, canvas.width, self.margin + 1)
        rule = "".join("┬" if column in columns else "─" for column in range(canvas.width))
        indent = " " * self.margin
        return [
            *lines,
            [span(f"{indent}└{rule}", look.rule)],
            [span(labels, look.quiet)],
            [span(f"{indent} {centred(canvas.x.caption, canvas.width)}", look.quiet)],
        ]

    def _heading(self, title: str) -> Line:
        """The y axis's title above its ticks, and the plot's own if there is room."""
        y_title = clip(self.canvas.y.title and self.canvas.y.caption, self.width)
        room = self.width - width_of(y_title)
        if not y_title:
            return [span(clip(title, room), self.look.strong)]
        if width_of(title) + 2 > room:
            title = ""
        return [span(y_title, self.look.quiet), span(right(title, room), self.look.strong)]


def tick_line(axis: Axis, width: int, indent: int) -> tuple[set[int], str]:
    """The columns of as many round ticks as fit, and the line of their labels."""
    for most in range(max(2, min(width // 5, 12)), 0, -1):
        ticks = axis.ticks(most)
        columns, text = set(), ""
        for value, label in ticks:
            column, size = int(axis.cells(value, width)), width_of(label)
            start = min(indent + column - (size - 1) // 2, indent + width - size)
            if start >= width_of(text) + bool(text):
                text += " " * (start - width_of(text)) + label
                columns.add(column)
        if len(columns) == len(ticks):
            break
    return columns, text


def class_keys(labels: Sequence[Label], title: str, look: Look) -> list[Key]:
    keys: list[Key] = [(look.mark(label.slot), label.name) for label in labels]
    are_bare = keys and all(name.isdigit() for _, name in keys)  # numbers do not say of what
    return [(("", None), title), *keys] if are_bare else keys


def legend(keys: Sequence[Key], width: int, look: Look, most_lines: int = 2) -> list[Line]:
    """Keys in rows below a plot. Names shorten, and then give way to a count of the rest."""
    if not keys:
        return []
    names = [name for _, name in keys]
    for rows, room in ((1, 40), (1, 16), (1, 10), (most_lines, 16), (most_lines, 9)):
        lines: list[Line] = [[]]
        for ((glyph, style), _), name in zip(keys, shorten(names, room), strict=True):
            if (
                lines[-1]
                and Segment.get_line_length(lines[-1]) + width_of(f"{glyph} {name}") > width
            ):
                lines.append([])
            lines[-1] += [span(glyph, style), span(f" {name}  " if glyph else f"{name}: ")]
        if len(lines) <= rows:
            return lines
    lines = lines[:most_lines]
    while lines[-1] and Segment.get_line_length(lines[-1]) + 10 > width:
        del lines[-1][-2:]
    lines[-1].append(span(f"{len(keys) - sum(map(len, lines)) // 2:,} more", look.quiet))
    return lines
