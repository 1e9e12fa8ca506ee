"""A table of cells: numbers on their decimal point, names shortened only as far as needed."""

import math
from collections.abc import Sequence
from copy import copy
from itertools import accumulate

import numpy as np
from rich.segment import Segment
from rich.style import Style

from penguin_tui import words
from penguin_tui.render.lines import (
    Line,
    clip,
    fit,
    left,
    restyle,
    right,
    shorten,
    span,
    width_of,
    window,
)
from penguin_tui.render.look import GAP, LEVELS, WIDTHS, Look, eighths
from penguin_tui.results.figures import COMPACT, Bar, Cell, Grid, Label, Spark, name_of

_BAR_WIDTH = 20
_WIDEST_TEXT = 100
_SHORTEST_NAME, _SHORTEST_SPARK = 9, 12
_WIDEST_RANGE = 17
_ROOMY_LAST = 14


def number_texts(values: Sequence[float], spec: str = "") -> list[str]:
    """Numbers for one column, padded on the right so that their points line up."""
    sizes = [abs(value) for value in values if value]
    if spec == COMPACT:
        return list(map(words.compact, values))
    if spec or all(isinstance(value, int) for value in values):
        return [format(value, spec or ",") for value in values]
    if sizes and max(sizes) < 1e15:
        decimals = max(0, 3 - max(0, math.floor(math.log10(max(sizes)))))
        if all(value % 1 == 0 for value in values):
            return [words.number(value) for value in values]
        if min(sizes) * 10**decimals >= (10 if decimals > 2 else 100):
            grouping = "," if max(sizes) >= 10_000 else ""
            return [format(value, f"z{grouping}.{decimals}f") for value in values]
    texts = [words.number(value, 3) for value in values]
    tails = [len(text) - text.index(".") if "." in text else 0 for text in texts]
    return [text + " " * (max(tails) - tail) for text, tail in zip(texts, tails, strict=True)]


def numbers_in(cells: Sequence[Cell], spec: str) -> dict[int, str]:
    """The text of each number in a column, by its row."""
    numbers = {
        row: cell
        for row, cell in enumerate(cells)
        if isinstance(cell, int | float) and math.isfinite(cell)
    }
    return dict(zip(numbers, number_texts(list(numbers.values()), spec), strict=True))


class _Column:
    """One column of a grid, and how narrow it can get."""

    def __init__(self, name: str, cells: Sequence[Cell], spec: str) -> None:
        self.name, self.cells = name, cells
        self.texts = numbers_in(cells, spec)
        self.numeric = bool(self.texts) or all(cell is None for cell in cells)
        number_width = max(map(len, self.texts.values()), default=0)
        self.signed = any(isinstance(cell, Bar) and cell.share < 0 for cell in cells)
        widths = [_natural_width(cell) for cell in cells]
        self.width = min(max(width_of(name), number_width, *widths, 1), _WIDEST_TEXT)
        self.least = min(self.width, max(number_width, _SHORTEST_NAME))
        # A range such as `97.0 to 99.5` must not be cut.
        if self.width <= _WIDEST_RANGE and any(
            isinstance(c, str) and c[-1:].isdigit() for c in cells
        ):
            self.least = self.width
        elif any(isinstance(cell, Label) for cell in cells):
            self.least = min(self.width, _SHORTEST_NAME + 2)
        elif any(isinstance(cell, Spark) for cell in cells):
            self.least = min(self.width, _SHORTEST_SPARK)

    def draw(self, rows: range, look: Look) -> list[Line]:
        names = [name_of(cell) for cell in self.cells[rows.start : rows.stop]]
        texts = [name for name in names if isinstance(name, str)]
        room = self.width - 2 if any(isinstance(cell, Label) for cell in self.cells) else self.width
        shortened = dict(zip(texts, shorten(texts, room), strict=True))
        return [fit(self._cell(row, shortened, look), self.width) for row in rows]

    def _cell(self, row: int, shortened: dict[str, str], look: Look) -> Line:
        match cell := self.cells[row]:
            case Label():
                glyph, style = look.mark(cell.slot)
                return [span(glyph, style), span(" " + shortened[cell.name])]
            case str():
                return [span((right if self.numeric else left)(shortened[cell], self.width))]
            case Bar():
                return _bar(cell.share, self.width, self.signed, look)
            case Spark():
                return _spark(cell, self.width, look)
        if row in self.texts:
            return [span(right(self.texts[row], self.width))]
        return [span(right(GAP, self.width) if cell is not None else "", look.quiet)]


def _natural_width(cell: Cell) -> int:
    match cell:
        case Label():
            return width_of(cell.name[:_WIDEST_TEXT]) + 2
        case str():
            return width_of(cell[:_WIDEST_TEXT])
        case Bar():
            return _BAR_WIDTH
        case Spark():
            return len(cell.counts) + (cell.cut is not None)
    return 1


def _bar(share: float, width: int, signed: bool, look: Look) -> Line:
    """Blocks grow rightwards only, so a sign and a colour tell a negative bar."""
    share = share if math.isfinite(share) else 0.0
    whole, part = divmod(eighths(abs(share), width - signed), 8)
    sign = ("−" if share < 0 else "+" if share else " ") if signed else ""
    return [
        span(
            sign + "█" * whole + WIDTHS[part].strip(), look.mark(1)[1] if share < 0 else look.accent
        )
    ]


def _spark(cell: Spark, width: int, look: Look) -> Line:
    counts, width = np.array(cell.counts, dtype=float), width - (cell.cut is not None)
    if len(counts) > width:
        ends = np.linspace(0, len(counts), width + 1)
        totals = np.interp(ends, np.arange(len(counts) + 1), np.append(0, counts.cumsum()))
        counts = np.diff(totals) / ends[1]
    shares = np.round(counts / (cell.top or counts.max(initial=0) or 1), 9)
    text = "".join(LEVELS[eighths(share, 7 / 8)] for share in shares)  # so that rows do not touch
    if cell.cut is None:
        return [span(text, look.accent)]
    at = round(cell.cut * len(text))
    return [span(text[:at], look.accent), span("│", look.strong), span(text[at:], look.accent)]


def draw_grid(
    grid: Grid, width: int, height: int | None, look: Look, cursor: int | None, at: Style
) -> list[Line]:
    """Columns that do not fit go on in a block below. With a height, only the cursor's page."""
    every = [
        _Column(name, [row[index] for row in grid.rows], grid.formats.get(name, ""))
        for index, name in enumerate(grid.header)
    ]
    lines = [[span(clip(grid.title, width), look.strong)]] if grid.title else []
    room, folded = height and height - len(lines) - 1, None
    if grid.folded is not None and sum(column.width + 1 for column in every) - 1 > width:
        folded, room = every.pop(grid.folded), room and room // 2
        folded.width = width - 2 * bool(grid.folded)
        every[:0] = [] if grid.folded else [_Column("", [""] * len(grid.rows), "")]
    (first, *rest), (rows, footer) = every, paged(len(grid.rows), room, cursor or 0, look)
    while True:
        columns = [copy(first), *rest]
        gap = _squeeze(columns, width)
        rest = rest[len(columns) - 1 :]
        names = [(right if c.numeric else left)(_heading(c, columns), c.width) for c in columns]
        if any(grid.header):
            lines.append([span((" " * gap).join(names), look.quiet)])
        drawn = [column.draw(rows, look) for column in columns]
        for row, cells in zip(rows, zip(*drawn, strict=True), strict=True):
            line, is_marked = list[Segment](), row == cursor and (not folded or grid.folded)
            for column, cell in zip(columns, cells, strict=True):
                padded = [span(" " * gap), *cell][column is columns[0] :]
                # Reversed, a bar would show as all that it does not fill.
                is_drawn = at.reverse and isinstance(column.cells[row], Bar | Spark)
                line += restyle(padded, at) if is_marked and not is_drawn else padded
            line = restyle(line, look.strong) if row in grid.strong else line
            block = [line]
            if folded:  # a name comes before its numbers, and a remark after them
                text = folded.draw(range(row, row + 1), look)[0]
                block = (
                    [line, [span("  "), *restyle(text, look.quiet)]]
                    if grid.folded
                    else [restyle(text, at) if row == cursor else text, line]
                )
            lines += block
        has_room = height is None or len(lines) + len(footer) + len(rows) + 2 <= height
        if not (rest and has_room and grid.wraps and len(columns) > 1):
            break
    if rest:
        more = f"{words.listing([column.name for column in rest], 3)}: z makes room"
        footer = with_remark(footer, more, look)
    return lines + footer


def _heading(column: _Column, columns: Sequence[_Column]) -> str:
    """Its name, cut so that it differs from the others cut alike."""
    names = [each.name for each in columns if width_of(each.name) > column.width]
    return dict(zip(names, shorten(names, column.width), strict=True)).get(column.name, column.name)


def with_remark(footer: list[Line], remark: str, look: Look) -> list[Line]:
    if not footer:
        return [[span(remark, look.quiet)]]
    return [[*footer[0], span(f"  {remark}", look.quiet)]]


def paged(length: int, room: int | None, cursor: int, look: Look) -> tuple[range, list[Line]]:
    if room is None or length <= max(room, 3):
        return range(length), []
    rows = window(length, max(room - 1, 2), cursor)
    return rows, [[span(f"{rows.start + 1:,}–{rows.stop:,}/{length:,}", look.quiet)]]


def _squeeze(columns: list[_Column], width: int) -> int:
    """Narrow the widest columns, then drop the last ones, until all fit. Returns the gap."""
    *others, last = columns
    spare = width - sum(column.width + 2 for column in others)
    if spare >= min(last.width, max(last.least, _ROOMY_LAST)):
        last.width = min(last.width, spare)
        return 2
    columns[0].least = min(columns[0].width, max(columns[0].least, width // 3))
    ends = accumulate(column.least + 1 for column in columns)
    del columns[max(sum(end <= width + 1 for end in ends), 1) :]
    for _ in range(sum(column.width + 1 for column in columns) - 1 - width):
        # The first column names the row, so it gives way last unless it is wide.
        slack = [column.width - column.least for column in columns]
        keeps_first = any(slack[1:]) and columns[0].width <= width * 3 // 5
        columns[max(range(keeps_first, len(columns)), key=slack.__getitem__)].width -= 1
    return 1
