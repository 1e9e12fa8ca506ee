"""The list of commands. Keys, the footer, the palette, help and the manual all come from it.

A command's function names the parts of the screen that it needs as its parameters, and gets no
others: `workspace`, `panes`, `overlay`, `shaping`, `runs`, `exports`, `guide`, `runner`,
`background` and `shell`.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from penguin_tui.render.look import Look
from penguin_tui.tui.opening import Opened
from penguin_tui.tui.state.workspace import PANES, PaneName, Workspace

GROUPS = (
    "Models",
    "Questions",
    "Plots and views",
    "Table",
    "Filters and steps",
    "Columns",
    "Take away",
    "Tour",
    "Getting around",
)
_KEY_NAMES = {" ": "space", "escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
Handler = TypeVar("Handler", bound=Callable[..., None])


@dataclass(frozen=True)
class Hint:
    """A command's place in the footer. Where room is short, the highest rank goes first."""

    word: str | Callable[..., str]
    """An empty word hides it for now."""
    rank: int
    panes: tuple[PaneName, ...] = PANES
    keys: str = ""
    """These stand in place of the command's first key."""
    in_form: bool = False
    """Whether the Model pane lists it too."""


@dataclass(frozen=True)
class Command:
    group: str
    title: str
    keys: tuple[str, ...]
    run: Callable[..., None]
    panes: tuple[PaneName, ...]
    """Where its keys work. The palette offers it anywhere."""
    hint: Hint | None
    when: Callable[..., object]
    instant: bool
    """Whether it works while a file is still loading. Other keys wait their turn."""

    @property
    def key_names(self) -> list[str]:
        return [_KEY_NAMES.get(key, key) for key in self.keys]

    def applies(self, shell: "Shell") -> bool:
        return shell.workspace.focus in self.panes and bool(shell.call(self.when))


class Shell(Protocol):
    """What only the application as a whole can do."""

    workspace: Workspace
    look: Look

    def call(self, function: Callable[..., Any]) -> Any:
        """Call a function with the parts of the screen that its parameters name."""

    def copy_to_clipboard(self, text: str) -> None: ...

    def show(self, opened: Opened) -> None:
        """Turn to another table's workspace."""

    def warn_soon(self, notice: str) -> None:
        """Show a warning. Any thread may call this."""

    def action_suspend_process(self) -> None: ...

    def end(self) -> None: ...


COMMANDS: list[Command] = []
SUSPEND_KEY = "ctrl+z"
"""It works over a dialog too, and ahead of any keys that wait."""


def command(
    group: str,
    title: str,
    *keys: str,
    panes: tuple[PaneName, ...] = PANES,
    hint: Hint | None = None,
    when: Callable[..., object] = lambda: True,
    instant: bool = False,
) -> Callable[[Handler], Handler]:
    def declare(run: Handler) -> Handler:
        COMMANDS.append(Command(group, title, keys, run, panes, hint, when, instant))
        return run

    return declare


def grouped() -> dict[str, list[Command]]:
    return {group: [each for each in COMMANDS if each.group == group] for group in GROUPS}


def command_for(shell: Shell, key: str) -> Command | None:
    return next((each for each in COMMANDS if key in each.keys and each.applies(shell)), None)


@lru_cache(maxsize=512)
def parts_needed(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
