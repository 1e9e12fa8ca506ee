"""A view laid out for a size: its headline and checks, then its figures and notes."""

from dataclasses import dataclass

from penguin_tui.render.figure import links_across, links_of
from penguin_tui.render.layout import LOWEST_PLOT, FigureLayout
from penguin_tui.render.lines import Line, clip, fit, gap_if, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.figures import (
    Figure,
    Plot,
    Prose,
    is_filler,
)

_LOW_PAGE = 18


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
        leads, figures, remarks = _parts(page)
        layout = FigureLayout(self.look, page.linked, self.cursor, figures, remarks)
        doubts, in_full = _doubts(page, width, height, self.look)
        above = _headline(page, width, self.look) if page.headline else []
        above += [line for lead in leads for line in layout.figure(lead, width, None)] + doubts

        def laid_out(spacious: bool) -> list[Line]:
            top = above + gap_if(spacious and above)
            return top + layout.lines(
                width, height and max(height - len(top), LOWEST_PLOT), spacious
            )

        is_tight = bool(height and _needs_every_line(page, height))
        lines = laid_out(spacious=not is_tight)
        if height and len(lines) > height and not is_tight:
            lines = laid_out(spacious=False)
        return [fit(line, width) for line in lines + in_full]


def _parts(page: Page) -> tuple[list[Figure], list[Figure], list[Prose]]:
    """The sentences that lead, the figures proper, and the remarks that follow them."""
    leads, figures, remarks = [], list(page.figures), list[Prose]()
    while figures and isinstance(figures[0], Prose) and figures[0].tone == "lead":
        leads.append(figures.pop(0))
    while len(figures) > 1 and isinstance(last := figures[-1], Prose):
        remarks.insert(0, last)
        figures.pop()
    return leads, figures, remarks + ([Prose(page.notes, "notes")] if page.notes else [])


def _doubts(
    page: Page, width: int, height: int | None, look: Look
) -> tuple[list[Line], list[Line]]:
    """The checks for the top. Where each gets just a line there, they also stand in full below."""
    whole = [line for check in page.checks for line in wrap(check, width, look.warning, "! ")]
    if not height or len(whole) <= max(height // (6 if page.is_aside else 4), 2):
        return whole, []
    return [[span(clip(f"! {check}", width), look.warning)] for check in page.checks], whole


def _needs_every_line(page: Page, height: int) -> bool:
    has_plot = any(isinstance(one, Plot) and not is_filler(one) for one in page.figures)
    listed = len(links_of(page.linked)) // links_across(page.linked)
    return height <= _LOW_PAGE and (has_plot or listed > height // 2)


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
