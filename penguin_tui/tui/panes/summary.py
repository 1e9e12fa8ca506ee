"""Summaries of the rows that Data shows."""

from collections.abc import Sequence
from dataclasses import replace

from penguin_tui.explore.summary import describe
from penguin_tui.explore.views import SUMMARIES
from penguin_tui.render.grid import draw_grid
from penguin_tui.render.lines import Line, clip, plain, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page
from penguin_tui.report import Grid
from penguin_tui.tui.panes import within
from penguin_tui.tui.panes.paged import PagedPane, page_of
from penguin_tui.tui.workspace import Workspace

OVERVIEW = "Columns"
_DETAIL_LINES = 2


class SummaryPane(PagedPane):
    name = "summary"

    def views(self, workspace: Workspace) -> Sequence[str]:
        return list(SUMMARIES)

    def help(self, workspace: Workspace) -> str:
        return SUMMARIES[self.view(workspace)].help

    def page(self, workspace: Workspace) -> Page | None:
        explorer = SUMMARIES[self.view(workspace)]
        selection = workspace.selection(workspace.shown)
        key = explorer, selection if explorer.follows_cursor else replace(selection, column="")
        known = workspace.background.latest(
            "summarising", key, lambda: (key, page_of("", lambda: explorer.figures(selection)))
        )
        # An older page would link to other rows, so only the cursor may have moved since.
        usable = known and (known[0][0], known[0][1].subset) == (explorer, selection.subset)
        return known[1] if known and usable else None

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        if self.view(workspace) == OVERVIEW and down:
            names = workspace.columns
            workspace.column = names[
                within(names.index(workspace.cursor_column) + down, len(names))
            ]
        else:
            super().move(workspace, down, across)

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        page = self.page(workspace)
        grid = page.figures[0] if page else None
        if self.view(workspace) != OVERVIEW or not isinstance(grid, Grid):
            return super().draw(workspace, width, height, look)
        # This view's cursor is the table's: every column, with the cursor's in detail below.
        name, profiles = workspace.cursor_column, workspace.shown.profiles
        title = clip(name, width // 3)
        detail = wrap(f"{title}: {describe(profiles[name])}", width, look.quiet)
        tall = height > len(profiles) + 1 + _DETAIL_LINES
        detail = (detail + [[]] * _DETAIL_LINES)[: max(_DETAIL_LINES, height - len(profiles) - 2)]
        detail[0] = [span(title, look.heading), span(detail[0][0].text[len(title) :], look.quiet)]
        at = look.cursor if workspace.focus == self.name else look.selected
        room = height - len(detail) - tall
        pages = len(profiles) >= room
        lines = draw_grid(grid, width, room + pages, look, list(profiles).index(name), at)
        # The place among the columns goes in the border, which saves a line.
        self.page_size, self.foot = max(room - 1, 1), plain(lines[room:])
        lines = lines[:room]
        self.lines = [*lines, *[[]] * tall, *detail]
        return self.lines
