"""Figures fitted into a space: tables beside or above plots, and remarks where they find room."""

from collections.abc import Sequence
from dataclasses import dataclass

from penguin_tui.render import effects
from penguin_tui.render.figure import draw_figure
from penguin_tui.render.lines import Line, beside, block_width, gap_if
from penguin_tui.render.look import Look
from penguin_tui.results.figures import (
    Figure,
    Grid,
    Matrix,
    Plot,
    Prose,
    is_filler,
)

LOWEST_PLOT = 9
_NARROWEST_PLOT, _ROOMY_PLOT = 32, 14
_SLIM_TABLE = 22
_GUTTER, _SPARE_BAR = 3, 10


@dataclass(frozen=True)
class FigureLayout:
    """`room` is a number of lines, or None where the lines are printed and have no limit."""

    look: Look
    linked: Figure | None
    cursor: int | None
    figures: Sequence[Figure]
    remarks: Sequence[Prose]

    def lines(self, width: int, room: int | None, spacious: bool) -> list[Line]:
        plots = [one for one in self.figures if isinstance(one, Plot) and not is_filler(one)]
        texts = [one for one in self.figures if not isinstance(one, Plot)]
        if not plots:
            return self._without_plots(texts, width, room, spacious)
        tables = [figure for figure in texts if not isinstance(figure, Prose)]
        side = self._side_width(tables, width) if tables else None
        if side == _SLIM_TABLE and len(plots) > 1:
            side = None
        if side and (len(plots) == 1 or (room or 0) >= len(plots) * _ROOMY_PLOT):
            return self._beside_plots(texts, plots, side, width, room)
        return self._above_plots(texts, plots, side, width, room, spacious)

    def figure(self, figure: Figure, width: int, height: int | None) -> list[Line]:
        cursor = self.cursor if figure is self.linked else None
        return draw_figure(figure, width, height, self.look, cursor)

    def _foot(self, width: int, is_apart: bool) -> list[Line]:
        foot = self._texts(self.remarks, width, None, False)
        return gap_if(foot and is_apart) + foot

    def _without_plots(
        self, texts: Sequence[Figure], width: int, room: int | None, spacious: bool
    ) -> list[Line]:
        foot = self._foot(width, room is None or spacious)
        top = self._texts(texts, width, room and max(room - len(foot), room * 3 // 4), spacious)
        spare = (room or 0) - len(top) - len(foot) - 1
        for filler in filter(is_filler, self.figures) if spare > effects.LOWEST else ():
            top += [[], *self.figure(filler, width, spare)]
        return top + foot

    def _beside_plots(
        self, texts: Sequence[Figure], plots: list[Plot], side: int, width: int, room: int | None
    ) -> list[Line]:
        """The tables in a column, with as many remarks under them as fit."""
        column, rest = self._texts(texts, side, room, True), width - side - _GUTTER
        if room:
            under, foot = self._shared_out(side, width, room - len(column), True)
            column += gap_if(len(column) + len(under) + len(foot) < room) + under
        else:
            foot = self._foot(width, True)
        drawn = self._plots(plots, rest, room and max(room - len(foot), min(len(column), room)))
        return beside([column, drawn], [side, rest], _GUTTER) + foot

    def _above_plots(
        self,
        texts: Sequence[Figure],
        plots: list[Plot],
        side: int | None,
        width: int,
        room: int | None,
        spacious: bool,
    ) -> list[Line]:
        """Tables that take only a `side` of the width have remarks beside them."""
        foot = self._foot(width, room is None)
        if room and not side:  # the plot needs the room more than a sketch does
            foot = self._texts(list(filter(_is_sketch, texts)), width, None, False) + foot
            texts = [one for one in texts if not _is_sketch(one)]
        share = room and max(room - LOWEST_PLOT, room // 2)
        top = self._texts(texts, side or width, share, spacious)
        if side:
            rest = width - side - _GUTTER
            under, foot = self._shared_out(rest, width, len(top), False)
            top = beside([top, under], [side, rest], _GUTTER)
        top += gap_if(spacious and top)
        left = room and max(room - len(top) - len(foot), min(room - len(top), LOWEST_PLOT))
        return top + self._plots(plots, width, left) + foot

    def _shared_out(
        self, narrow: int, width: int, room: int, shrinks: bool
    ) -> tuple[list[Line], list[Line]]:
        """The remarks that fit in a column, and the others, which may take from its room."""
        each = [Prose((text,), one.tone) for one in self.remarks for text in one.sentences]
        for kept in range(len(each), -1, -1):
            column = self._texts(each[:kept], narrow, None, False)
            foot = self._texts(each[kept:], width, None, False)
            if len(column) + shrinks * len(foot) <= room:
                break
        return column, foot

    def _side_width(self, tables: Sequence[Figure], width: int) -> int | None:
        """The width of tables that stand beside a plot, or None if they must go above it."""
        tables = [one for one in tables if not _is_sketch(one)] or tables
        natural = max(self._natural_width(table) for table in tables)
        if natural <= _SLIM_TABLE and 0 <= width - 2 * _SLIM_TABLE - _GUTTER < _NARROWEST_PLOT // 2:
            return _SLIM_TABLE  # a plot that is narrow but tall says more than a flat one
        most = width - _NARROWEST_PLOT - _GUTTER
        if all(isinstance(table, Matrix) for table in tables):  # their names can shorten
            least = max(
                18 + 5 * len(table.columns) for table in tables if isinstance(table, Matrix)
            )
            natural = min(natural, max(width * 11 // 20, least))
        return min(max(natural, _NARROWEST_PLOT), most) if natural <= most else None

    def _natural_width(self, table: Figure) -> int:
        return block_width(self.figure(table, 200, 30))

    def _texts(
        self, figures: Sequence[Figure], width: int, room: int | None, spacious: bool
    ) -> list[Line]:
        """Rows of figures. The linked one pages to fit; the others run on."""
        rows, linked = self._rows(figures, width), self.linked

        def drawn(row: dict[Figure, int], height: int | None) -> list[Line]:
            blocks = [
                self.figure(one, size, height if one is linked else None)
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

    def _rows(self, figures: Sequence[Figure], width: int) -> list[dict[Figure, int]]:
        """Each figure with its width. Tables stand side by side where they fit whole."""
        rows: list[dict[Figure, int]] = []
        tables = sum(not isinstance(figure, Prose) for figure in figures)
        for figure in figures:
            is_table = tables > 1 and not isinstance(figure, Prose)
            size = min(self._natural_width(figure), width) if is_table else width
            spare = width - sum(rows[-1].values()) - _GUTTER * len(rows[-1]) if rows else 0
            if spare >= size - _SPARE_BAR * _is_sketch(figure):
                rows[-1][figure] = min(size, spare)
            else:
                rows.append({figure: size})
        return [row if len(row) > 1 else dict.fromkeys(row, width) for row in rows]

    def _plots(self, plots: list[Plot], width: int, room: int | None) -> list[Line]:
        stacked = len(plots) == 1 or (room or 0) // len(plots) * 4 > width // len(plots)
        across = 1 if stacked else min(len(plots), max(1, width // (25 if room else 48)))
        down = -(-len(plots) // across)
        each, height = (width + 2) // across - 2, room and max(room // down, LOWEST_PLOT)
        lines: list[Line] = []
        for start in range(0, len(plots), across):
            row = [self.figure(plot, each, height) for plot in plots[start : start + across]]
            lines += gap_if(room is None and lines) + beside(row, [each] * len(row))
        return lines


def _is_sketch(figure: Figure) -> bool:
    return isinstance(figure, Grid) and figure.is_sketch
