"""A view laid out for a size: headline and checks, tables beside or above plots, then notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from penguin_tui.render import charts, scatter
from penguin_tui.render.grid import draw_grid
from penguin_tui.render.lines import Line, beside, block_width, fit, gap_if, wrap
from penguin_tui.render.look import Look
from penguin_tui.render.matrix import draw_matrix
from penguin_tui.results.figures import (
    Axes,
    Curves,
    Facets,
    Figure,
    Grid,
    Histogram,
    Link,
    Matrix,
    PairPlot,
    Plot,
    Prose,
    Scatter,
    Strips,
)

_NARROWEST_PLOT = 34
_SLIM_TABLE = 22
_LOWEST_PLOT = 9
_ROOMY_PLOT = 14
_PRINTED_PLOT = 20
_GUTTER = 3


@dataclass(frozen=True)
class Page:
    headline: tuple[str, ...]
    """Its sentences. The first stands out."""
    figures: tuple[Figure, ...]
    checks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def linked(self) -> Figure | None:
        """The figure that the cursor moves in."""
        return next((figure for figure in self.figures if links_of(figure)), None)


def links_of(figure: Figure | None) -> Sequence[Link]:
    if isinstance(figure, PairPlot):
        return [Axes(x, y) for y in figure.scatter.columns for x in figure.scatter.columns]
    return figure.links if isinstance(figure, Grid | Matrix | Histogram) else ()


def links_across(figure: Figure | None) -> int:
    """How many of a figure's links stand in one row."""
    match figure:
        case Matrix():
            return len(figure.columns)
        case PairPlot():
            return len(figure.scatter.columns)
        case Histogram():
            return len(figure.links)
    return 1


@dataclass(frozen=True)
class Painter:
    look: Look
    cursor: int | None = None

    def page(self, page: Page, width: int, height: int | None = None) -> list[Line]:
        """Lines that fill the height where they can; notes and overflow run on below it."""
        look = self.look
        above = _headline(page.headline, width, look) if page.headline else []
        checks = [wrap(check, width, look.warning, "! ") for check in page.checks]
        # Doubts come before the figures, as far as that leaves the figures room.
        limit = len(above) + (height // 4 if height else 1000)
        while checks and (len(above) + len(checks[0]) <= limit or len(checks) == len(page.checks)):
            above += checks.pop(0)
        below = [line for check in checks for line in check]
        below += [line for note in page.notes for line in wrap(note, width, look.quiet, "· ")]
        spacious = height is None or height > 20
        above += gap_if(spacious and above)
        room = height and max(height - len(above), _LOWEST_PLOT)
        if room and len(below) <= (room - 18) // 2:
            room -= len(below)
        body = self._body(page, width, room, spacious) + gap_if(height is None and below)
        return [fit(line, width) for line in above + body + below]

    def _body(self, page: Page, width: int, room: int | None, spacious: bool) -> list[Line]:
        plots = [figure for figure in page.figures if isinstance(figure, Plot)]
        texts = [figure for figure in page.figures if not isinstance(figure, Plot)]
        if not plots:
            return self._texts(page, texts, width, room, spacious)
        tables = [figure for figure in texts if not isinstance(figure, Prose)]
        side = self._side_width(page, tables, width) if tables else None
        rest = width - (side or 0) - _GUTTER
        if side == _SLIM_TABLE and len(plots) > 1:
            side = None
        if side and (len(plots) == 1 or (room or 0) >= len(plots) * _ROOMY_PLOT):
            columns = (
                self._texts(page, texts, side, room, True),
                self._plots(page, plots, rest, room),
            )
            return beside(columns, [side, rest], _GUTTER)
        first = page.figures.index(plots[0])
        after = [figure for figure in page.figures[first:] if isinstance(figure, Prose)]
        before = [figure for figure in texts if figure not in after]
        share = room and max(room - _LOWEST_PLOT, room // 2)
        top = self._texts(page, before, side or width, share, spacious)
        bottom = self._texts(page, after, rest if side else width, None, False)
        if side:
            top, bottom = beside([top, [[], *bottom]], [side, rest], _GUTTER), []
        top += gap_if(spacious and top)
        left = room and room - len(top)
        if left and left - len(bottom) > _LOWEST_PLOT:  # or else the words go below the fold
            left -= len(bottom)
        return top + self._plots(page, plots, width, left) + bottom

    def _side_width(self, page: Page, tables: Sequence[Figure], width: int) -> int | None:
        """The width of tables that stand beside a plot, or None if they must go above it."""
        natural = max(block_width(self._figure(page, table, 200, 30)) for table in tables)
        if natural <= _SLIM_TABLE and 0 <= width - 2 * _SLIM_TABLE - _GUTTER < _NARROWEST_PLOT // 2:
            return _SLIM_TABLE  # a plot that is narrow but tall says more than a flat one
        most = width - _NARROWEST_PLOT - _GUTTER
        if all(isinstance(table, Matrix) for table in tables):  # their names can shorten
            least = max(
                18 + 5 * len(table.columns) for table in tables if isinstance(table, Matrix)
            )
            natural = min(natural, max(width // 2, least))
        return min(max(natural, _NARROWEST_PLOT), most) if natural <= most else None

    def _texts(
        self, page: Page, figures: Sequence[Figure], width: int, room: int | None, spacious: bool
    ) -> list[Line]:
        """Figures one below the other. The linked one pages to fit; the others run on."""
        linked = page.linked
        drawn = [None if f is linked else self._figure(page, f, width, None) for f in figures]
        taken = sum(len(lines) + spacious for lines in drawn if lines)
        lines: list[Line] = []
        for figure, block in zip(figures, drawn, strict=True):
            if block is None:
                above = len(lines) + (spacious and bool(lines))
                share = room and max(room - taken, (room - above) * 2 // 3)
                block = self._figure(page, figure, width, share)
            lines += gap_if(spacious and lines and block) + block
        return lines

    def _plots(self, page: Page, plots: list[Plot], width: int, room: int | None) -> list[Line]:
        stacked = len(plots) == 1 or (room or 0) // len(plots) * 4 > width // len(plots)
        across = 1 if stacked else min(len(plots), max(1, width // (25 if room else 48)))
        down = -(-len(plots) // across)
        each = (width + 2) // across - 2
        height = _PRINTED_PLOT if room is None else max(room // down, _LOWEST_PLOT)
        lines: list[Line] = []
        for start in range(0, len(plots), across):
            row = [self._figure(page, plot, each, height) for plot in plots[start : start + across]]
            lines += gap_if(room is None and lines) + beside(row, [each] * len(row))
        return lines

    def _figure(self, page: Page, figure: Figure, width: int, height: int | None) -> list[Line]:
        look, tall = self.look, height or _PRINTED_PLOT
        cursor = self.cursor if figure is page.linked else None
        match figure:
            case Prose():
                style = {"plain": None, "quiet": look.quiet, "warning": look.warning}[figure.tone]
                return [line for text in figure.sentences for line in wrap(text, width, style)]
            case Grid():
                return draw_grid(figure, width, height, look, cursor, look.cursor)
            case Matrix():
                return draw_matrix(figure, width, height, look, cursor, look.cursor)
            case Scatter():
                return scatter.draw_scatter(figure, width, tall, look)
            case Facets():
                return scatter.draw_facets(figure, width, tall, look)
            case PairPlot():
                return scatter.draw_pairs(figure, width, tall, look, cursor)
            case Curves():
                return charts.draw_curves(figure, width, tall, look)
            case Histogram():
                return charts.draw_histogram(figure, width, tall, look, cursor)
            case Strips():
                return charts.draw_strips(figure, width, tall, look)


def _headline(sentences: tuple[str, ...], width: int, look: Look) -> list[Line]:
    lines, bold = wrap(" ".join(sentences), width), len(" ".join(sentences[0].split()))
    for line in lines:
        text = line[0].text
        line[:] = [
            line[0]._replace(text=text[:bold], style=look.strong),
            line[0]._replace(text=text[bold:]),
        ]
        bold = max(bold - len(text) - 1, 0)
    return lines
