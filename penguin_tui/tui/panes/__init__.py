"""The four panes. Each draws the workspace and keeps its own cursor; none knows another."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from penguin_tui.render.lines import Line
from penguin_tui.render.look import Look
from penguin_tui.tui.workspace import Workspace

FAR = 10**9
"""A move to the very start or end."""


class Pane(ABC):
    page_size = 1
    """How far PageDown moves, as last drawn."""
    foot = ""

    @abstractmethod
    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]: ...

    @abstractmethod
    def move(self, workspace: Workspace, down: int, across: int) -> None: ...

    @abstractmethod
    def help(self, workspace: Workspace) -> str:
        """How to read what the pane shows now."""

    def subtitle(self, workspace: Workspace) -> str:
        return ""

    def tabs(self, workspace: Workspace) -> tuple[Sequence[str], str]:
        """The names of its views, and the current one."""
        return (), ""


def within(value: int, length: int) -> int:
    return max(0, min(value, length - 1))
