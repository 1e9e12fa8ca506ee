"""Commands that sort, search and arrange the table."""

import numpy as np

from penguin_tui.errors import SettingError
from penguin_tui.explore.search import first_matches
from penguin_tui.render.lines import Line, beside, width_of, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.figures import Ints
from penguin_tui.results.values import cell_text
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.kit.background import Background, Slot
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt, Sheet
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.state.workspace import TABLE_PANES, Workspace, toggled

_GROUP = "Table"
_LONGEST_CELL = 4000


def _sort(workspace: Workspace, descending: bool, then: bool) -> None:
    name = workspace.cursor_column
    earlier = [key for key in workspace.arrangement.sort if then and key[0] != name]
    workspace.arrange(sort=(*earlier, (name, descending)))
    workspace.row = 0


@command(_GROUP, "Sort by this column, ascending", "[", hint=Hint("sort", 6, ("data",), "[/]"))
def sort_up(workspace: Workspace) -> None:
    _sort(workspace, descending=False, then=False)


@command(_GROUP, "Sort by this column, descending", "]")
def sort_down(workspace: Workspace) -> None:
    _sort(workspace, descending=True, then=False)


@command(_GROUP, "Break ties by this column, ascending", "{")
def then_up(workspace: Workspace) -> None:
    _sort(workspace, descending=False, then=True)


@command(_GROUP, "Break ties by this column, descending", "}")
def then_down(workspace: Workspace) -> None:
    _sort(workspace, descending=True, then=True)


@command(_GROUP, "Back to file order", "\\")
def unsort(workspace: Workspace) -> None:
    workspace.arrange(sort=())


@command(_GROUP, "Search the cells", "/", hint=Hint("search", 7, ("data",)))
def search(workspace: Workspace, overlay: Overlay, background: Background) -> None:
    def find(needle: str) -> None:
        workspace.needle = needle
        _find(workspace, overlay, background, 0)

    overlay.dialog = Prompt("Search", find, workspace.needle, help="Then n and N go on and back.")


@command(_GROUP, "Next match", "n")
def next_match(workspace: Workspace, overlay: Overlay, background: Background) -> None:
    _find(workspace, overlay, background, 1)


@command(_GROUP, "Previous match", "N")
def previous_match(workspace: Workspace, overlay: Overlay, background: Background) -> None:
    _find(workspace, overlay, background, -1)


def _find(workspace: Workspace, overlay: Overlay, background: Background, step: int) -> None:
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
        overlay.tell(
            f"Match {index + 1:,}/{len(rows):,} for '{needle}'. n is the next, N the previous."
        )

    Slot(background, "searching").soon(lambda: first_matches(table, names, needle), go_to_match)


@command(_GROUP, "Go to a row or a column", ":")
def go_to(workspace: Workspace, overlay: Overlay) -> None:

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
    overlay.dialog = Picker("Go to a column, or type a row number", choices, go, typed=row)


@command(_GROUP, "Show this row in full", "enter", panes=("data",))
def show_row(workspace: Workspace, overlay: Overlay) -> None:
    position = workspace.cursor_position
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

    overlay.dialog = Sheet(f"Row {workspace.row_numbers(np.array(position)):,}", content)


@command(_GROUP, "Freeze this column, or release it", "|", panes=TABLE_PANES)
def freeze(workspace: Workspace, overlay: Overlay) -> None:
    workspace.column = name = workspace.cursor_column
    workspace.arrange(frozen=toggled(workspace.arrangement.frozen, name))
    overlay.tell(f"{name} is {'frozen' if name in workspace.arrangement.frozen else 'released'}.")


@command(_GROUP, "Hide this column", "d", panes=TABLE_PANES)
def hide(workspace: Workspace, overlay: Overlay) -> None:
    name = workspace.cursor_column
    names = workspace.columns
    if len(names) == 1:
        raise SettingError("the last column stays")
    index = names.index(name)
    workspace.column = names[index + 1 if index + 1 < len(names) else index - 1]
    workspace.arrange(hidden=(*workspace.arrangement.hidden, name))
    overlay.tell(f"{name} is hidden, though models may still use it. D shows all columns.")


@command(_GROUP, "Show all hidden columns", "D")
def unhide(workspace: Workspace) -> None:
    workspace.arrange(hidden=())
