"""Commands that sort, search and arrange the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from penguin_tui.errors import SettingError
from penguin_tui.explore.search import first_matches
from penguin_tui.render.lines import Line, beside, width_of, wrap
from penguin_tui.render.look import Look
from penguin_tui.report import Ints
from penguin_tui.table.table import cell_text
from penguin_tui.tui.commands import TABLE_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker, Prompt, Sheet

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Table"
_LONGEST_CELL = 4000


def _sort(app: Workbench, descending: bool, then: bool) -> None:
    workspace, name = app.workspace, app.workspace.cursor_column
    earlier = [key for key in workspace.arrangement.sort if then and key[0] != name]
    workspace.arrange(sort=(*earlier, (name, descending)))
    workspace.row = 0


@command(_GROUP, "Sort by this column, ascending", "[", hint=Hint("sort", 6, ("data",), "[/]"))
def sort_up(app: Workbench) -> None:
    _sort(app, descending=False, then=False)


@command(_GROUP, "Sort by this column, descending", "]")
def sort_down(app: Workbench) -> None:
    _sort(app, descending=True, then=False)


@command(_GROUP, "Break ties by this column, ascending", "{")
def then_up(app: Workbench) -> None:
    _sort(app, descending=False, then=True)


@command(_GROUP, "Break ties by this column, descending", "}")
def then_down(app: Workbench) -> None:
    _sort(app, descending=True, then=True)


@command(_GROUP, "Back to file order", "\\")
def unsort(app: Workbench) -> None:
    app.workspace.arrange(sort=())


@command(_GROUP, "Search the cells", "/", hint=Hint("search", 7, ("data",)))
def search(app: Workbench) -> None:
    def find(needle: str) -> None:
        app.workspace.needle = needle
        _find(app, 0)

    app.dialog = Prompt("Search", find, app.workspace.needle, help="Then n and N go on and back.")


@command(_GROUP, "Next match", "n")
def next_match(app: Workbench) -> None:
    _find(app, 1)


@command(_GROUP, "Previous match", "N")
def previous_match(app: Workbench) -> None:
    _find(app, -1)


def _find(app: Workbench, step: int) -> None:
    workspace = app.workspace
    needle, table, names = workspace.needle, workspace.shown.table, tuple(workspace.columns)
    if not needle:
        raise SettingError("press / and type what to search for")

    def go_to_match(columns: Ints) -> None:
        if workspace.shown.table is not table:
            return
        order = workspace.order
        rows = np.flatnonzero(columns[order] >= 0)
        if not len(rows):
            raise SettingError(f"no cell contains '{needle}'")
        index = (np.searchsorted(rows, workspace.row + (step > 0)) - (step < 0)) % len(rows)
        workspace.row, workspace.focus = int(rows[index]), "data"
        workspace.column = names[columns[order[workspace.row]]]
        app.tell(
            f"Match {index + 1:,}/{len(rows):,} for '{needle}'. n is the next, N the previous."
        )

    workspace.background.soon("searching", lambda: first_matches(table, names, needle), go_to_match)


@command(_GROUP, "Go to a row or a column", ":")
def go_to(app: Workbench) -> None:
    workspace = app.workspace

    def go(place: int | str) -> None:
        workspace.focus = "data"
        if isinstance(place, str):
            workspace.column = place
            workspace.arrange(hidden=tuple(n for n in workspace.arrangement.hidden if n != place))
        elif len(found := np.flatnonzero(workspace.row_numbers(workspace.order) == place)):
            workspace.row = int(found[0])
        else:
            raise SettingError(f"row {place:,} is not among the rows shown")

    def row(text: str) -> Choice | None:
        digits = text.replace(",", "")
        return (
            Choice(f"row {text}", int(digits)) if digits.isdecimal() and len(digits) < 15 else None
        )

    columns = workspace.shown.table.columns.values()
    choices = [Choice(column.name, column.name, column.kind) for column in columns]
    app.dialog = Picker("Go to a column, or type a row number", choices, go, typed=row)


@command(_GROUP, "Show this row in full", "enter", panes=("data",))
def show_row(app: Workbench) -> None:
    workspace, position = app.workspace, app.workspace.cursor_position
    if position is None:
        raise SettingError("there is no row to show")
    table = workspace.shown.table
    cells = {
        name: cell_text(table.frame[name].iat[position])[:_LONGEST_CELL] for name in table.columns
    }

    def content(width: int, look: Look) -> list[Line]:
        labels = min(max(map(width_of, cells)), width // 3)
        rest = width - labels - 2
        return [
            line
            for name, text in cells.items()
            for line in beside(
                [
                    wrap(name, labels, look.quiet),
                    wrap(text or "missing", rest, None if text else look.quiet),
                ],
                [labels, rest],
            )
        ]

    app.dialog = Sheet(f"Row {workspace.row_numbers(np.array(position)):,}", content)


@command(_GROUP, "Freeze this column, or release it", "|", panes=TABLE_PANES)
def freeze(app: Workbench) -> None:
    workspace = app.workspace
    workspace.column = name = workspace.cursor_column
    workspace.arrange(frozen=toggled(workspace.arrangement.frozen, name))
    app.tell(f"{name} is {'frozen' if name in workspace.arrangement.frozen else 'released'}.")


@command(_GROUP, "Hide this column", "d", panes=TABLE_PANES)
def hide(app: Workbench) -> None:
    workspace, name = app.workspace, app.workspace.cursor_column
    names = workspace.columns
    if len(names) == 1:
        raise SettingError("the last column stays")
    index = names.index(name)
    workspace.column = names[index + 1 if index + 1 < len(names) else index - 1]
    workspace.arrange(hidden=(*workspace.arrangement.hidden, name))
    app.tell(f"{name} is hidden, though models may still use it. D shows all columns.")


@command(_GROUP, "Show all hidden columns", "D")
def unhide(app: Workbench) -> None:
    app.workspace.arrange(hidden=())


def toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name) if name in names else (*names, name)
