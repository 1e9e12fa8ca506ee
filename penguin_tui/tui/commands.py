"""The list of commands. Keys, the footer, the palette, help and the manual all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from penguin_tui.tui.workspace import PaneName

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

PANES: tuple[PaneName, ...] = ("data", "summary", "model", "results")
TABLE_PANES: tuple[PaneName, ...] = ("data", "summary")
MODEL_PANES: tuple[PaneName, ...] = ("model", "results")
GROUPS = (
    "Models",
    "Plots and views",
    "Table",
    "Filters",
    "Columns",
    "Take away",
    "Tour",
    "Getting around",
)
_KEY_NAMES = {" ": "space", "escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
Action = TypeVar("Action", bound="Callable[[Workbench], None]")


@dataclass(frozen=True)
class Hint:
    """A command's place in the footer. Where room is short, the highest rank goes first."""

    word: "str | Callable[[Workbench], str]"
    """An empty word hides it for now."""
    rank: int
    panes: tuple[PaneName, ...] = PANES
    keys: str = ""
    """In place of the command's first key."""
    in_form: bool = False
    """Whether the Model pane lists it too."""


@dataclass(frozen=True)
class Command:
    group: str
    title: str
    keys: tuple[str, ...]
    run: "Callable[[Workbench], None]"
    panes: tuple[PaneName, ...]
    """Where its keys work. The palette offers it anywhere."""
    hint: Hint | None
    when: "Callable[[Workbench], object]"
    instant: bool
    """Whether it works while a file is still loading. Other keys wait their turn."""

    @property
    def key_names(self) -> list[str]:
        return [_KEY_NAMES.get(key, key) for key in self.keys]

    def applies(self, app: "Workbench") -> bool:
        return app.workspace.focus in self.panes and bool(self.when(app))


COMMANDS: list[Command] = []


def command(
    group: str,
    title: str,
    *keys: str,
    panes: tuple[PaneName, ...] = PANES,
    hint: Hint | None = None,
    when: "Callable[[Workbench], object]" = lambda app: True,
    instant: bool = False,
) -> Callable[[Action], Action]:
    def declare(run: Action) -> Action:
        COMMANDS.append(Command(group, title, keys, run, panes, hint, when, instant))
        return run

    return declare


def grouped() -> dict[str, list[Command]]:
    return {group: [each for each in COMMANDS if each.group == group] for group in GROUPS}


def command_for(app: "Workbench", key: str) -> Command | None:
    return next((each for each in COMMANDS if key in each.keys and each.applies(app)), None)
