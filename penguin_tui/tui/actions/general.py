"""Commands for getting around: focus, movement, help, files and quitting."""

import os
import sys
from dataclasses import replace
from functools import partial

from penguin_tui import words
from penguin_tui.data.read import origin_of
from penguin_tui.errors import SettingError
from penguin_tui.render.lines import Line, beside, span, wrap
from penguin_tui.render.look import THEMES, Look
from penguin_tui.spec.source import Source
from penguin_tui.tui.commands import SUSPEND_KEY, Hint, Shell, command, grouped
from penguin_tui.tui.exports import Exports
from penguin_tui.tui.kit.background import Background, LoadingSlot
from penguin_tui.tui.kit.cursor import FAR
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt, Sheet
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.paths import path_completions
from penguin_tui.tui.opening import Opened, load_workspace
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.panes.paged import PagedPane
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.state.workspace import PANES, PaneName, Workspace

_GROUP = "Getting around"
_KEYS_WIDTH = 12


def _focus(name: PaneName, workspace: Workspace, panes: Panes) -> None:
    if name == workspace.focus == "results":
        panes.results.open_view(workspace, "")
    workspace.focus = name


def _focus_next(step: int, workspace: Workspace) -> None:
    workspace.focus = PANES[(PANES.index(workspace.focus) + step) % len(PANES)]


def _move(down: int, across: int, pages: int, workspace: Workspace, panes: Panes) -> None:
    pane = panes[workspace.focus]
    if pane is panes.model and across and not workspace.loading:
        if stepped := panes.model.field(workspace).stepped(1 if across > 0 else -1):
            workspace.choose_in_form(stepped)
    else:
        pane.move(workspace, down + pages * pane.page_size, across)


for _number, _name in enumerate(PANES, 1):
    command(_GROUP, f"Go to {_name.title()}", str(_number), instant=True)(partial(_focus, _name))
command(_GROUP, "Next pane", "tab", hint=Hint("pane", 3), instant=True)(partial(_focus_next, 1))
command(_GROUP, "Previous pane", "shift+tab", instant=True)(partial(_focus_next, -1))
for _title, _keys, _steps in (
    ("Move down", ("down", "j"), (1, 0, 0)),
    ("Move up", ("up", "k"), (-1, 0, 0)),
    ("Move left", ("left", "h"), (0, -1, 0)),
    ("Move right", ("right", "l"), (0, 1, 0)),
    ("Page down", ("pagedown",), (0, 0, 1)),
    ("Page up", ("pageup",), (0, 0, -1)),
    ("To the top", ("g",), (-FAR, 0, 0)),
    ("To the bottom", ("G",), (FAR, 0, 0)),
    ("To the first column", ("home", "0"), (0, -FAR, 0)),
    ("To the last column", ("end", "$"), (0, FAR, 0)),
):
    command(_GROUP, _title, *_keys, instant=_keys != ("G",))(partial(_move, *_steps))


@command(_GROUP, "Zoom the pane, and back", "z", hint=Hint("zoom", 8), instant=True)
def zoom(workspace: Workspace) -> None:
    workspace.zoomed = not workspace.zoomed


def _can_go_back(workspace: Workspace, runs: Runs) -> bool:
    in_history = workspace.showing == "history"
    return bool(runs.busy or workspace.opened or workspace.zoomed or in_history)


@command(_GROUP, "Cancel a run, or go back", "escape", hint=Hint("back", 0), when=_can_go_back)
def back(workspace: Workspace, overlay: Overlay, runs: Runs, exports: Exports) -> None:
    if runs.busy:
        runs.cancel()
        overlay.tell("Cancelled. What had finished stays.")
        exports.cancel()
    elif workspace.opened:
        workspace.opened.pop().back()
    elif workspace.zoomed:
        workspace.zoomed = False
    else:
        workspace.showing = "model" if workspace.live else "plots"


@command(_GROUP, "Open another file", "o")
def open_file(overlay: Overlay, exports: Exports, background: Background, shell: Shell) -> None:
    if exports.pending:
        raise SettingError(f"{exports.pending[0].name} is still being written")

    def load(source: Source) -> None:
        overlay.tell(f"Opening {source.path}…")
        read = partial(load_workspace, source, {}, False, shell.warn_soon)
        LoadingSlot(background).start(read, partial(offer_sheets, source))

    def offer_sheets(source: Source, opened: Opened) -> None:
        layout = origin_of(opened.workspace.table).layout
        if source.sheet or len(layout.sheets) < 2:
            shell.show(opened)
            return
        usual = layout.sheet
        overlay.tell("")
        overlay.dialog = Picker(
            "Which sheet or table?",
            [Choice(name, name) for name in layout.sheets],
            lambda name: shell.show(opened) if name == usual else load(replace(source, sheet=name)),
            usual,
        )

    def choose(typed: str) -> None:
        path = os.path.expanduser(typed)
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise SettingError(f"there is no file '{typed}'")
        load(Source(path))

    overlay.dialog = Prompt("Open a file", choose, suggest=path_completions)


@command(_GROUP, "Next theme: terminal, dark, light")
def next_theme(overlay: Overlay, shell: Shell) -> None:
    shell.look = replace(
        shell.look, theme=THEMES[(THEMES.index(shell.look.theme) + 1) % len(THEMES)]
    )
    overlay.tell(f"The theme is {shell.look.theme}; --theme {shell.look.theme} starts with it.")


@command(_GROUP, "Suspend; fg resumes", SUSPEND_KEY, instant=True)
def suspend(shell: Shell) -> None:
    # With no shell above it, as under `ssh -t HOST penguin-tui`, nothing could ever resume it.
    if sys.platform == "win32" or os.getpgrp() == os.getsid(0):
        raise SettingError("there is no shell to return to")
    shell.action_suspend_process()


@command(_GROUP, "Find a command by name", "ctrl+p")
def palette(overlay: Overlay, shell: Shell) -> None:
    choices = [
        Choice(each.title, each.run, " ".join(each.key_names))
        for group in grouped().values()
        for each in group
        if shell.call(each.when) and each.run is not palette
    ]
    overlay.dialog = Picker("Commands", choices, shell.call)


@command(_GROUP, "Help", "?", "f1", hint=Hint("help", 0), instant=True)
def show_help(workspace: Workspace, panes: Panes, overlay: Overlay) -> None:
    pane = panes[workspace.focus]
    reading = pane.help(workspace)
    name = pane.view(workspace) if isinstance(pane, PagedPane) else ""
    name = name or workspace.focus.title()

    def content(width: int, look: Look) -> list[Line]:
        lines = [[span(name, look.strong)], *wrap(reading, width), []] if reading else []
        across = 2 if width >= 100 else 1
        each = (width + 3) // across - 3
        columns: list[list[Line]] = [[] for _ in range(across)]
        for title, group in grouped().items():
            column = min(columns, key=len)
            column.append([span(title, look.strong)])
            for entry in filter(lambda entry: entry.keys, group):
                keys = [[span(" ".join(entry.key_names), look.accent)]]
                rest = each - _KEYS_WIDTH
                column += beside([keys, wrap(entry.title, rest)], [_KEYS_WIDTH, rest], gap=0)
            column.append([])
        return lines + beside(columns, [each] * across, gap=3)[:-1]

    overlay.dialog = Sheet("Help", content, widest=120)


@command(_GROUP, "Quit", "q", "ctrl+c", hint=Hint("quit", 0), instant=True)
def quit_workbench(overlay: Overlay, exports: Exports, shell: Shell) -> None:
    names = words.listing([path.name for path in exports.pending])
    if not exports.pending:
        shell.end()
    elif exports.when_done is None:
        exports.when_done = shell.end
        overlay.tell(f"Quitting once {names} is written. Escape cancels both.")
    else:
        choices = [Choice("No, wait for it", False), Choice("Yes, quit without it", True)]
        title = f"{names} is not written yet. Quit now?"
        overlay.dialog = Picker(title, choices, lambda yes: shell.end() if yes else None)
