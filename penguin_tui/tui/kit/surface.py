"""The one widget: a rectangle of lines, of which only the changed ones are sent again."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from penguin_tui.render.lines import Line, clip, fit, span, width_of
from penguin_tui.render.look import TO_ASCII, Look


class Surface(Widget):
    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.place: Region | None = None
        self._drawn: list[Line] = []
        self.strips: list[Strip] = []
        self._look = Look()
        self.display = False

    def show(self, place: Region | None, lines: list[Line], look: Look) -> None:
        if (place, look) != (self.place, self._look):
            self.place, self._look, self._drawn = place, look, []
            self.display = place is not None
            if place:
                self.styles.offset = place.x, place.y
                self.styles.width, self.styles.height = place.size
                self.strips = [Strip.blank(place.width)] * place.height
        if place is None:
            return
        lines = (lines + [[]] * place.height)[: place.height]
        for y, line in enumerate(lines):
            if not self._drawn or line != self._drawn[y]:
                self.strips[y] = self._finished(line, place.width)
                self.refresh(Region(0, y, place.width, 1))
        self._drawn = lines

    def _finished(self, line: Line, width: int) -> Strip:
        paper, glyphs = self._look.paper, TO_ASCII if self._look.ascii else {}
        segments = (
            Segment(part.text.translate(glyphs), paper + part.style) for part in fit(line, width)
        )
        return Strip(Segment.simplify(segments), width)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return (
            self.strips[y].adjust_cell_length(width) if y < len(self.strips) else Strip.blank(width)
        )


def boxed(
    lines: list[Line], width: int, height: int, look: Look, title: Line, foot: str, active: bool
) -> list[Line]:
    """Lines in a rounded border with a cell of padding, a title in it above and a note below."""
    edge = look.accent if active else look.rule
    foot = clip(foot, width - 6)
    foot = f" {foot} " if foot else ""
    top = fit([span("╭─", edge), *title, span("─" * width, edge)], width - 1)
    body = (lines + [[]] * height)[: height - 2]
    return [
        [*top, span("╮", edge)],
        *([span("│ ", edge), *fit(line, width - 4), span(" │", edge)] for line in body),
        [
            span("╰" + "─" * (width - 3 - width_of(foot)), edge),
            span(foot, look.quiet),
            span("─╯", edge),
        ],
    ]
