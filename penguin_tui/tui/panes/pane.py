"""What every pane does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from penguin_tui.render.lines import Line
from penguin_tui.render.look import Look
from penguin_tui.tui.state.workspace import Workspace


class Pane(ABC):
    page_size = 1
    """How far PageDown moves, as last drawn."""
    foot = ""

    def prepare(self, workspace: Workspace, width: int, height: int, look: Look) -> None:  # noqa: B027
        """Start whatever slow work the next drawing needs."""

    @abstractmethod
    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        """Draw what is known so far. This starts no work."""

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
