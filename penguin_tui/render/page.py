"""A view laid out for a size: headline and checks, tables beside or above plots, then notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from penguin_tui.render import effects
from penguin_tui.render.figure import draw_figure, links_across, links_of
from penguin_tui.render.lines import Line, beside, block_width, clip, fit, gap_if, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.figures import (
    Effects,
    Figure,
    Grid,
    Matrix,
    Plot,
    Prose,
)

_NARROWEST_PLOT = 32
_SLIM_TABLE = 22
_LOWEST_PLOT = 9
_ROOMY_PLOT = 14
_LOW_PAGE = 18
_GUTTER, _SPARE_BAR = 3, 10


@dataclass(frozen=True)
class Page:
    headline: tuple[str, ...]
    """Its sentences. The first stands out."""
    figures: tuple[Figure, ...]
    checks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    is_aside: bool = False
    """Whether the headline only reminds of the result, and the figures have a lead of their own."""

    @property
    def linked(self) -> Figure | None:
        """The figure that the cursor moves in."""
        return next((figure for figure in self.figures if links_of(figure)), None)


@dataclass(frozen=True)
class Painter:
    look: Look
    cursor: int | None = None

    def page(self, page: Page, width: int, height: int | None = None) -> list[Line]:
        """Lines that fill the height where they can. What does not fit runs on below it."""
        look, figures = self.look, list(page.figures)
        above = _headline(page, width, look) if page.headline else []
        while figures and isinstance(figures[0], Prose) and figures[0].tone == "lead":
            above += self._figure(page, figures.pop(0), width, None)
        doubts = [line for check in page.checks for line in wrap(check, width, look.warning, "! ")]
        in_full: list[Line] = []
        if height and len(doubts) > max(height // (6 if page.is_aside else 4), 2):
            in_full = doubts  # each keeps one line in sight
            doubts = [[span(clip(f"! {check}", width), look.warning)] for check in page.checks]
        above += doubts
        remarks: list[Prose] = []
        while len(figures) > 1 and isinstance(last := figures[-1], Prose):
            remarks.insert(0, last)
            figures.pop()
        remarks += [Prose(page.notes, "notes")] if page.notes else []
        has_plot = any(isinstance(one, Plot) and not _is_filler(one) for one in figures)
        listed = len(links_of(page.linked)) // links_across(page.linked)
        for spacious in (True, False)[bool(height and height <= _LOW_PAGE and has_plot) :]:
            top = above + gap_if(spacious and above)
            room = height and max(height - len(top), _LOWEST_PLOT)
            lines = top + self._body(page, figures, remarks, width, room, spacious)
            is_paged = height and height <= _LOW_PAGE and listed > height // 2
            if not height or (len(lines) <= height and not is_paged):
                break
        return [fit(line, width) for line in lines + in_full]

    def _body(
        self,
        page: Page,
        figures: list[Figure],
        remarks: list[Prose],
        width: int,
        room: int | None,
        spacious: bool,
    ) -> list[Line]:
        """Remarks go under everything, or under the tables where those leave room beside a plot."""
        fillers = list(filter(_is_filler, figures))
        plots = [one for one in figures if isinstance(one, Plot) and one not in fillers]
        texts = [one for one in figures if not isinstance(one, Plot)]
        foot = self._texts(page, remarks, width, None, False)
        foot = gap_if(foot and (room is None or (spacious and not plots))) + foot
        if not plots:
            top = self._texts(
                page, texts, width, room and max(room - len(foot), room * 3 // 4), spacious
            )
            spare = (room or 0) - len(top) - len(foot) - 1
            for filler in fillers if spare > effects.LOWEST else ():
                top += [[], *self._figure(page, filler, width, spare)]
            return top + foot
        tables = [figure for figure in texts if not isinstance(figure, Prose)]
        side = self._side_width(page, tables, width) if tables else None
        if side == _SLIM_TABLE and len(plots) > 1:
            side = None
        rest = width - (side or 0) - _GUTTER
        if side and (len(plots) == 1 or (room or 0) >= len(plots) * _ROOMY_PLOT):
            column = self._texts(page, texts, side, room, True)
            if room:
                under, foot = self._shared_out(page, remarks, side, width, room - len(column), True)
                column += gap_if(len(column) + len(under) + len(foot) < room) + under
            drawn = self._plots(
                page, plots, rest, room and max(room - len(foot), min(len(column), room))
            )
            return beside([column, drawn], [side, rest], _GUTTER) + foot
        share = room and max(room - _LOWEST_PLOT, room // 2)
        if room and not side:  # the plot needs the room more than a sketch does
            foot = self._texts(page, list(filter(_is_sketch, texts)), width, None, False) + foot
            texts = [one for one in texts if not _is_sketch(one)]
        top = self._texts(page, texts, side or width, share, spacious)
        if side:
            under, foot = self._shared_out(page, remarks, rest, width, len(top), False)
            top = beside([top, under], [side, rest], _GUTTER)
        top += gap_if(spacious and top)
        left = room and max(room - len(top) - len(foot), min(room - len(top), _LOWEST_PLOT))
        return top + self._plots(page, plots, width, left) + foot

    def _shared_out(
        self, page: Page, remarks: list[Prose], narrow: int, width: int, room: int, shrinks: bool
    ) -> tuple[list[Line], list[Line]]:
        """The remarks that fit in a column, and the others, which may take from its room."""
        each = [Prose((text,), one.tone) for one in remarks for text in one.sentences]
        for kept in range(len(each), -1, -1):
            column = self._texts(page, each[:kept], narrow, None, False)
            foot = self._texts(page, each[kept:], width, None, False)
            if len(column) + shrinks * len(foot) <= room:
                break
        return column, foot

    def _side_width(self, page: Page, tables: Sequence[Figure], width: int) -> int | None:
        """The width of tables that stand beside a plot, or None if they must go above it."""
        tables = [one for one in tables if not _is_sketch(one)] or tables
        natural = max(self._natural_width(page, table) for table in tables)
        if natural <= _SLIM_TABLE and 0 <= width - 2 * _SLIM_TABLE - _GUTTER < _NARROWEST_PLOT // 2:
            return _SLIM_TABLE  # a plot that is narrow but tall says more than a flat one
        most = width - _NARROWEST_PLOT - _GUTTER
        if all(isinstance(table, Matrix) for table in tables):  # their names can shorten
            least = max(
                18 + 5 * len(table.columns) for table in tables if isinstance(table, Matrix)
            )
            natural = min(natural, max(width * 11 // 20, least))
        return min(max(natural, _NARROWEST_PLOT), most) if natural <= most else None

    def _natural_width(self, page: Page, table: Figure) -> int:
        return block_width(self._figure(page, table, 200, 30))

    def _texts(
        self, page: Page, figures: Sequence[Figure], width: int, room: int | None, spacious: bool
    ) -> list[Line]:
        """Rows of figures. The linked one pages to fit; the others run on."""
        rows, linked = self._rows(page, figures, width), page.linked

        def drawn(row: dict[Figure, int], height: int | None) -> list[Line]:
            blocks = [
                self._figure(page, one, size, height if one is linked else None)
                for one, size in row.items()
            ]
            return blocks[0] if len(row) == 1 else beside(blocks, list(row.values()), _GUTTER)

        blocks = [None if linked in row else drawn(row, None) for row in rows]
        taken = sum(len(block) + spacious for block in blocks if block)
        lines: list[Line] = []
        for row, block in zip(rows, blocks, strict=True):
            if block is None:
                above = len(lines) + (spacious and bool(lines))
                block = drawn(row, room and max(room - taken, (room - above) * 2 // 3))
            lines += gap_if(spacious and lines and block) + block
        return lines

    def _rows(self, page: Page, figures: Sequence[Figure], width: int) -> list[dict[Figure, int]]:
        """Each figure with its width. Tables stand side by side where they fit whole."""
        rows: list[dict[Figure, int]] = []
        tables = sum(not isinstance(figure, Prose) for figure in figures)
        for figure in figures:
            is_table = tables > 1 and not isinstance(figure, Prose)
            size = min(self._natural_width(page, figure), width) if is_table else width
            spare = width - sum(rows[-1].values()) - _GUTTER * len(rows[-1]) if rows else 0
            if spare >= size - _SPARE_BAR * _is_sketch(figure):
                rows[-1][figure] = min(size, spare)
            else:
                rows.append({figure: size})
        return [row if len(row) > 1 else dict.fromkeys(row, width) for row in rows]

    def _plots(self, page: Page, plots: list[Plot], width: int, room: int | None) -> list[Line]:
        stacked = len(plots) == 1 or (room or 0) // len(plots) * 4 > width // len(plots)
        across = 1 if stacked else min(len(plots), max(1, width // (25 if room else 48)))
        down = -(-len(plots) // across)
        each, height = (width + 2) // across - 2, room and max(room // down, _LOWEST_PLOT)
        lines: list[Line] = []
        for start in range(0, len(plots), across):
            row = [self._figure(page, plot, each, height) for plot in plots[start : start + across]]
            lines += gap_if(room is None and lines) + beside(row, [each] * len(row))
        return lines

    def _figure(self, page: Page, figure: Figure, width: int, height: int | None) -> list[Line]:
        cursor = self.cursor if figure is page.linked else None
        return draw_figure(figure, width, height, self.look, cursor)


def _is_sketch(figure: Figure) -> bool:
    return isinstance(figure, Grid) and figure.is_sketch


def _is_filler(figure: Figure) -> bool:
    return isinstance(figure, Effects) and figure.is_filler


def _headline(page: Page, width: int, look: Look) -> list[Line]:
    sentences = page.headline
    if page.is_aside:
        return wrap(" ".join(sentences), width, look.quiet)
    lines, bold = wrap(" ".join(sentences), width), len(" ".join(sentences[0].split()))
    for line in lines:
        text = line[0].text
        line[:] = [
            line[0]._replace(text=text[:bold], style=look.strong),
            line[0]._replace(text=text[bold:]),
        ]
        bold = max(bold - len(text) - 1, 0)
    return lines
