"""Commands that add and remove filters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from penguin_tui.errors import SettingError
from penguin_tui.table.filters import completions, filter_for_cell, parse_filter
from penguin_tui.tui.actions.running import change
from penguin_tui.tui.commands import TABLE_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker, Prompt

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Filters"
_FORMS = "Forms: x > 4000 · x == a · x in a, b · x contains a · x is missing"


def _keep(app: Workbench, filters: Iterable[str]) -> None:
    change(app, replace(app.workspace.experiment, where=tuple(dict.fromkeys(filters))))


def _add(app: Workbench, text: str) -> None:
    if text:
        _keep(app, [*app.workspace.experiment.where, str(parse_filter(app.workspace.table, text))])


@command(_GROUP, "Type a filter", "f", hint=Hint("filter", 4, TABLE_PANES))
def type_filter(app: Workbench) -> None:
    suggest = partial(completions, app.workspace.table)
    app.dialog = Prompt("Keep rows where", partial(_add, app), suggest=suggest, help=_FORMS)


@command(
    _GROUP, "Keep rows with the cursor's value", "=", panes=("data",), hint=Hint("keep value", 8)
)
def keep_value(app: Workbench) -> None:
    workspace, position = app.workspace, app.workspace.cursor_position
    was_drilled = bool(workspace.drills)
    if position is not None:
        _add(app, filter_for_cell(workspace.shown.table, workspace.cursor_column, position))
        app.tell("Filters apply to the whole table, so the opened rows are closed." * was_drilled)


@command(
    _GROUP,
    "Undo the last filter",
    "u",
    hint=Hint("unfilter", 2, TABLE_PANES),
    when=lambda app: app.workspace.experiment.where,
)
def undo(app: Workbench) -> None:
    _keep(app, app.workspace.experiment.where[:-1])


@command(_GROUP, "List the filters, and remove one", "F")
def remove(app: Workbench) -> None:
    where = app.workspace.experiment.where
    if not where:
        raise SettingError("there is no filter; f adds one")
    choices = [Choice(text, tuple(each for each in where if each != text)) for text in where]
    app.dialog = Picker(
        "Remove a filter", [*choices, Choice("all of them", ())], partial(_keep, app), None
    )
