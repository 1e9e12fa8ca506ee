"""A pane of views: it draws a page, and moves a cursor over the parts that link to something."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from penguin_tui.errors import PenguinError
from penguin_tui.render.lines import Line, span
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter, links_across, links_of
from penguin_tui.report import Figure, Link, Prose
from penguin_tui.tui.panes import FAR, Pane, within
from penguin_tui.tui.workspace import PaneName, Workspace
from penguin_tui.words import sentence


class PagedPane(Pane):
    name: PaneName

    def __init__(self) -> None:
        self.chosen: dict[str, str] = {}
        """The current view of each set of views."""
        self.cursor = self.scroll = self._overflow = 0
        self.lines: list[Line] = []

    @abstractmethod
    def views(self, workspace: Workspace) -> Sequence[str]: ...

    @abstractmethod
    def page(self, workspace: Workspace) -> Page | None:
        """None while the first one is being computed."""

    def view_set(self, workspace: Workspace) -> str:
        return ""

    def view(self, workspace: Workspace) -> str:
        names, chosen = self.views(workspace), self.chosen.get(self.view_set(workspace), "")
        return chosen if chosen in names else next(iter(names), "")

    def tabs(self, workspace: Workspace) -> tuple[Sequence[str], str]:
        return self.views(workspace), self.view(workspace)

    def open_view(self, workspace: Workspace, name: str) -> None:
        self.chosen[self.view_set(workspace)] = name
        self.cursor = self.scroll = 0

    def step_view(self, workspace: Workspace, step: int) -> None:
        if names := self.views(workspace):
            self.open_view(
                workspace, names[(names.index(self.view(workspace)) + step) % len(names)]
            )

    def _links(self, workspace: Workspace) -> tuple[Sequence[Link], int]:
        page = self.page(workspace)
        figure = page.linked if page else None
        return links_of(figure), links_across(figure)

    def link(self, workspace: Workspace) -> Link:
        links, _ = self._links(workspace)
        return links[within(self.cursor, len(links))] if links else None

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        """Within the figure; past its sides to the next view, and past its foot down the page."""
        links, width = self._links(workspace)
        rows = max(len(links) // width, 1)
        row, column = divmod(within(self.cursor, len(links)), width)
        if abs(across) == 1 and not 0 <= column + across < width:
            self.step_view(workspace, across)
            return
        if down == -FAR:
            self.scroll = 0
        if (down < 0 and self.scroll) or (down > 0 and row == rows - 1):
            self.scroll = within(self.scroll + down, self._overflow + 1)
        else:
            self.cursor = within(row + down, rows) * width + within(column + across, width)

    def painter(self, workspace: Workspace, page: Page, look: Look) -> Painter:
        cursor = within(self.cursor, len(links_of(page.linked)))
        return Painter(look, cursor if workspace.focus == self.name else None)

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        if page := self.page(workspace):
            painter = self.painter(workspace, page, look)
            key = page, painter, width, height
            drawn = workspace.background.latest(
                f"drawing {self.name}", key, lambda: painter.page(page, width, height)
            )
        self.lines = (page and drawn) or [[span("Working…", look.quiet)]]
        self.page_size, self._overflow = max(height - 3, 1), max(len(self.lines) - height, 0)
        self.scroll = min(self.scroll, self._overflow)
        below = self._overflow - self.scroll
        self.foot = f"↓ {below} more" if below else "↑ more" * bool(self.scroll)
        return self.lines[self.scroll : self.scroll + height]


def page_of(headline: str, figures: Callable[[], tuple[Figure, ...]]) -> Page:
    """A view that cannot be made says why in its place."""
    try:
        return Page(headline, figures())
    except PenguinError as error:
        return Page(headline, (Prose((sentence(str(error)),), "warning"),))
