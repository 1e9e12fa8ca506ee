"""Commands that add and remove filters."""

from functools import partial

from penguin_tui.data.filters import completions, filter_for_cell, parse_condition
from penguin_tui.data.steps import Filter
from penguin_tui.errors import SettingError
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.workspace import TABLE_PANES, Workspace

_GROUP = "Filters"
_FORMS = "Forms: x > 4000 · x == a · x in a, b · x contains a · x is missing"


def _add(workspace: Workspace, shaping: Shaping, text: str) -> None:
    if text:
        step = Filter(str(parse_condition(workspace.table, text)))
        shaping.set_steps(dict.fromkeys([*workspace.subset.steps, step]))


def _remove(workspace: Workspace, shaping: Shaping, texts: list[str]) -> None:
    unwanted = set(map(Filter, texts))
    shaping.set_steps(step for step in workspace.subset.steps if step not in unwanted)


@command(_GROUP, "Type a filter", "f", hint=Hint("filter", 4, TABLE_PANES))
def type_filter(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    suggest = partial(completions, workspace.table)
    overlay.dialog = Prompt(
        "Keep rows where", partial(_add, workspace, shaping), suggest=suggest, help=_FORMS
    )


@command(
    _GROUP, "Keep rows with the cursor's value", "=", panes=("data",), hint=Hint("keep value", 8)
)
def keep_value(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    position = workspace.cursor_position
    were_opened = bool(workspace.opened)
    if position is not None:
        _add(
            workspace,
            shaping,
            filter_for_cell(workspace.shown.table, workspace.cursor_column, position),
        )
        if were_opened:
            overlay.tell("Filters apply to the whole table, so the opened rows are closed.")


@command(
    _GROUP,
    "Undo the last filter",
    "u",
    hint=Hint("unfilter", 2, TABLE_PANES),
    when=lambda workspace: workspace.filters,
)
def undo(workspace: Workspace, shaping: Shaping) -> None:
    _remove(workspace, shaping, workspace.filters[-1:])


@command(_GROUP, "List the filters, and remove one", "F")
def remove(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    if not workspace.filters:
        raise SettingError("there is no filter; f adds one")
    choices = [Choice(text, [text]) for text in workspace.filters]
    choices.append(Choice("all of them", workspace.filters))
    overlay.dialog = Picker("Remove a filter", choices, partial(_remove, workspace, shaping))
