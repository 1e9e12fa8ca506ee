"""Commands for getting around: focus, movement, help, files and quitting."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from penguin_tui.errors import SettingError
from penguin_tui.render.lines import Line, beside, span, wrap
from penguin_tui.render.look import THEMES, Look
from penguin_tui.spec import Source
from penguin_tui.table.read import origin_of
from penguin_tui.table.table import Table
from penguin_tui.tui import opening
from penguin_tui.tui.actions.models import take_from_form
from penguin_tui.tui.actions.running import cancel
from penguin_tui.tui.commands import PANES, Hint, command, grouped
from penguin_tui.tui.dialogs import Choice, Picker, Prompt, Sheet
from penguin_tui.tui.panes import FAR
from penguin_tui.tui.paths import path_completions
from penguin_tui.tui.workspace import PaneName

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Getting around"
_KEYS_WIDTH = 12


def _focus(name: PaneName, app: Workbench) -> None:
    app.workspace.focus = name


def _focus_next(step: int, app: Workbench) -> None:
    _focus(PANES[(PANES.index(app.workspace.focus) + step) % len(PANES)], app)


def _move(down: int, across: int, pages: int, app: Workbench) -> None:
    workspace = app.workspace
    pane = app.panes[workspace.focus]
    if pane is app.form and across and not workspace.loading:
        take_from_form(app, app.form.field(workspace).stepped(1 if across > 0 else -1))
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
def zoom(app: Workbench) -> None:
    app.workspace.zoomed = not app.workspace.zoomed


def _can_go_back(app: Workbench) -> bool:
    workspace = app.workspace
    in_history = workspace.showing == "history"
    return bool(app.runner.busy or workspace.drills or workspace.zoomed or in_history)


@command(_GROUP, "Cancel a run, or go back", "escape", hint=Hint("back", 0), when=_can_go_back)
def back(app: Workbench) -> None:
    workspace = app.workspace
    if app.runner.busy:
        cancel(app)
    elif workspace.drills:
        workspace.drills.pop().back()
    elif workspace.zoomed:
        workspace.zoomed = False
    else:
        workspace.showing = "model" if workspace.live else "plots"


@command(_GROUP, "Open another file", "o")
def open_file(app: Workbench) -> None:
    def take_up(outcome: tuple[Table, str]) -> None:
        app.save()
        app.store.flush()
        app.tour = None
        opening.take_up(app, *outcome, {}, fresh=False)
        app.runner.use(app.workspace.table)

    def load(source: Source) -> None:
        app.tell(f"Opening {source.path}…")
        app.background.start("loading", lambda: opening.read(source), partial(offer_sheets, source))

    def offer_sheets(source: Source, outcome: tuple[Table, str]) -> None:
        layout = origin_of(outcome[0]).layout
        if source.sheet or len(layout.sheets) < 2:
            take_up(outcome)
            return
        usual = layout.options["sheet_name"]
        app.tell("")
        app.dialog = Picker(
            "Which sheet?",
            [Choice(name, name) for name in layout.sheets],
            lambda name: take_up(outcome) if name == usual else load(replace(source, sheet=name)),
            usual,
        )

    def choose(typed: str) -> None:
        path = os.path.expanduser(typed)
        if not os.path.isfile(path):
            raise SettingError(f"there is no file '{typed}'")
        load(Source(path))

    app.dialog = Prompt("Open a file", choose, suggest=path_completions)


@command(_GROUP, "Next theme: terminal, dark, light")
def next_theme(app: Workbench) -> None:
    app.look = replace(app.look, theme=THEMES[(THEMES.index(app.look.theme) + 1) % len(THEMES)])
    app.tell(f"The theme is {app.look.theme}; --theme {app.look.theme} starts with it.")


@command(_GROUP, "Find a command by name", "ctrl+p")
def palette(app: Workbench) -> None:
    choices = [
        Choice(each.title, each.run, " ".join(each.key_names))
        for group in grouped().values()
        for each in group
        if each.when(app) and each.run is not palette
    ]
    app.dialog = Picker("Commands", choices, lambda run: run(app))


@command(_GROUP, "Help", "?", "f1", hint=Hint("help", 0), instant=True)
def show_help(app: Workbench) -> None:
    pane = app.panes[app.workspace.focus]
    reading, name = (
        pane.help(app.workspace),
        pane.tabs(app.workspace)[1] or app.workspace.focus.title(),
    )

    def content(width: int, look: Look) -> list[Line]:
        lines = [[span(name, look.strong)], *wrap(reading, width), []] * bool(reading)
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

    app.dialog = Sheet("Help", content, widest=120)


@command(_GROUP, "Quit", "q", "ctrl+c", hint=Hint("quit", 0), instant=True)
def quit_workbench(app: Workbench) -> None:
    app.save()
    app.runner.close()
    app.exit()
