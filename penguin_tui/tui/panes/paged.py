"""A pane of views: it draws a page, and moves a cursor over the parts that link to something."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from penguin_tui.faults import explained
from penguin_tui.render.figure import first_link, links_across, links_of
from penguin_tui.render.lines import Line, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Figure, Link, Prose
from penguin_tui.tui.kit.background import Background, Latest
from penguin_tui.tui.kit.cursor import FAR, within
from penguin_tui.tui.panes.pane import Pane
from penguin_tui.tui.state.workspace import PaneName, Workspace


class PagedPane(Pane):
    name: PaneName

    def __init__(self, background: Background) -> None:
        self._drawing = Latest[list[Line]](background, "drawing")
        self.chosen: dict[str, str] = {}
        """The current view of each set of views."""
        self.cursor: int | None = None
        """It is None until it has been moved."""
        self.scroll = self._overflow = 0
        self.lines: list[Line] = []

    @abstractmethod
    def views(self, workspace: Workspace) -> Sequence[str]: ...

    @abstractmethod
    def ask_page(self, workspace: Workspace) -> None:
        """Start computing the page, unless it is known. On a small table it is there at once."""

    @abstractmethod
    def page(self, workspace: Workspace) -> Page | None:
        """The page as far as it is known."""

    def view_set(self, workspace: Workspace) -> str:
        return ""

    def is_bounded(self, workspace: Workspace) -> bool:
        """Whether the page is as quick to draw for a large table as for a small one."""
        return False

    def view(self, workspace: Workspace) -> str:
        names, chosen = self.views(workspace), self.chosen.get(self.view_set(workspace), "")
        return chosen if chosen in names else next(iter(names), "")

    def tabs(self, workspace: Workspace) -> tuple[Sequence[str], str]:
        return self.views(workspace), self.view(workspace)

    def open_view(self, workspace: Workspace, name: str) -> None:
        self.chosen[self.view_set(workspace)] = name
        self.cursor, self.scroll = None, 0

    def step_view(self, workspace: Workspace, step: int) -> None:
        if names := self.views(workspace):
            self.open_view(
                workspace, names[(names.index(self.view(workspace)) + step) % len(names)]
            )

    def _linked(self, workspace: Workspace) -> Figure | None:
        return page.linked if (page := self.page(workspace)) else None

    def _cursor_in(self, figure: Figure | None) -> int:
        cursor = first_link(figure) if self.cursor is None else self.cursor
        return within(cursor, len(links_of(figure)))

    def link(self, workspace: Workspace) -> Link:
        links = links_of(figure := self._linked(workspace))
        return links[self._cursor_in(figure)] if links else None

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        """Within the figure; past its sides to the next view, and past its foot down the page."""
        self.ask_page(workspace)
        width = links_across(figure := self._linked(workspace))
        rows = max(len(links_of(figure)) // width, 1)
        row, column = divmod(self._cursor_in(figure), width)
        if abs(across) == 1 and not 0 <= column + across < width:
            self.step_view(workspace, across)
            return
        if abs(down) == FAR:
            self.scroll, self.cursor = max(down, 0), within(down, rows) * width + column
        elif (down < 0 and self.scroll) or (down > 0 and row == rows - 1):
            self.scroll = within(self.scroll + down, self._overflow + 1)
        else:
            self.cursor = within(row + down, rows) * width + within(column + across, width)

    def painter(self, workspace: Workspace, page: Page, look: Look) -> Painter:
        return Painter(look, self._cursor_in(page.linked) if workspace.focus == self.name else None)

    def prepare(self, workspace: Workspace, width: int, height: int, look: Look) -> None:
        self.ask_page(workspace)
        if page := self.page(workspace):
            painter = self.painter(workspace, page, look)
            key = page, painter, width, height
            self._drawing.ask(
                key, partial(_drawn, painter, page, width, height), self.is_bounded(workspace)
            )

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        self.lines = (self.page(workspace) and self._drawing.value) or [
            [span("Working…", look.quiet)]
        ]
        self.page_size, self._overflow = max(height - 3, 1), max(len(self.lines) - height, 0)
        self.scroll = min(self.scroll, self._overflow)
        below = self._overflow - self.scroll
        self.foot = f"↓ {below} more" if below else "↑ more" if self.scroll else ""
        return self.lines[self.scroll : self.scroll + height]


def _drawn(painter: Painter, page: Page, width: int, height: int) -> list[Line]:
    try:
        return painter.page(page, width, height)
    except Exception as error:  # one figure's fault must not take the other panes with it
        return wrap(explained(error), width, painter.look.warning)


def page_of(headline: tuple[str, ...], figures: Callable[[], tuple[Figure, ...]]) -> Page:
    """A view that cannot be made says why in its place."""
    try:
        return Page(headline, figures())
    except Exception as error:
        return Page(headline, (Prose((explained(error),), "warning"),))
