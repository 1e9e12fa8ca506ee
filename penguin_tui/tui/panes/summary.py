"""Summaries of the rows that Data shows."""

from collections.abc import Sequence
from dataclasses import replace

from penguin_tui.data.read import inferences
from penguin_tui.data.subset import Subset
from penguin_tui.explore.summary import describe
from penguin_tui.explore.views import SUMMARIES, Explorer
from penguin_tui.render.grid import draw_grid
from penguin_tui.render.lines import Line, clip, gap_if, plain, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page
from penguin_tui.results.figures import Grid
from penguin_tui.tui.kit.background import Background, Latest
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.panes.paged import PagedPane, page_of
from penguin_tui.tui.state.workspace import Workspace

OVERVIEW = "Columns"
_DETAIL_LINES = 2


class SummaryPane(PagedPane):
    name = "summary"

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._summary = Latest[tuple[Explorer, Subset, Page]](background, "summarising")

    def views(self, workspace: Workspace) -> Sequence[str]:
        return list(SUMMARIES)

    def help(self, workspace: Workspace) -> str:
        return SUMMARIES[self.view(workspace)].help

    def ask_page(self, workspace: Workspace) -> None:
        explorer, viewpoint = SUMMARIES[self.view(workspace)], workspace.viewpoint(workspace.shown)
        key = explorer, viewpoint if explorer.follows_cursor else replace(viewpoint, column="")
        self._summary.ask(
            key,
            lambda: (explorer, viewpoint.subset, page_of((), lambda: explorer.figures(viewpoint))),
        )

    def page(self, workspace: Workspace) -> Page | None:
        # An older page would link to other rows, so only the cursor may have moved since.
        known, wanted = self._summary.value, (SUMMARIES[self.view(workspace)], workspace.shown)
        return known[2] if known and known[:2] == wanted else None

    def _column_grid(self, workspace: Workspace) -> Grid | None:
        page = self.page(workspace) if self.view(workspace) == OVERVIEW else None
        return page.figures[0] if page and isinstance(page.figures[0], Grid) else None

    def prepare(self, workspace: Workspace, width: int, height: int, look: Look) -> None:
        self.ask_page(workspace)
        if self._column_grid(workspace) is None:
            super().prepare(workspace, width, height, look)

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        if self.view(workspace) == OVERVIEW and down:
            names = workspace.columns
            workspace.column = names[
                within(names.index(workspace.cursor_column) + down, len(names))
            ]
        else:
            super().move(workspace, down, across)

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        if (grid := self._column_grid(workspace)) is None:
            return super().draw(workspace, width, height, look)
        # This view's cursor is the table's: every column, with the cursor's in detail below.
        name, profiles = workspace.cursor_column, workspace.shown.profiles
        title = clip(name, width // 3)
        inferred = inferences(workspace.shown.table, name)
        said = [*inferred, "U reads it as typed."] if inferred else []
        detail = wrap(f"{title}: {' '.join([*said, describe(profiles[name])])}", width, look.quiet)
        tall = height > len(profiles) + 1 + _DETAIL_LINES
        detail = (detail + [[]] * _DETAIL_LINES)[: max(_DETAIL_LINES, height - len(profiles) - 2)]
        detail[0] = [span(title, look.heading), span(detail[0][0].text[len(title) :], look.quiet)]
        at = look.cursor if workspace.focus == self.name else look.selected
        room = height - len(detail) - tall
        if room == len(profiles):  # one more line shows them all
            detail, room = detail[:-1], room + 1
        pages = len(profiles) > room
        lines = draw_grid(grid, width, room + pages, look, list(profiles).index(name), at)
        # The place among the columns goes in the border, which saves a line.
        self.page_size, self.foot = max(room - 1, 1), plain(lines[room:])
        lines = lines[:room]
        self.lines = [*lines, *gap_if(tall), *detail]
        return self.lines
