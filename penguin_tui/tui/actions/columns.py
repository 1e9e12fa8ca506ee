"""Commands that give the cursor's column a part to play."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from penguin_tui.errors import SettingError
from penguin_tui.spec import KINDS, Kind
from penguin_tui.tui.actions.running import change, submit, take_kinds
from penguin_tui.tui.actions.table import toggled
from penguin_tui.tui.actions.views import show_plot, show_summary
from penguin_tui.tui.commands import TABLE_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker
from penguin_tui.tui.form.fields import features_field, with_target

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Columns"


def _target_hint(app: Workbench) -> str:
    """A file of the user's own starts with a guessed target, so say how to change it."""
    source = app.workspace.table.source
    return "target" * (source is None or source.path is not None)


def _column(app: Workbench) -> str:
    name = app.workspace.cursor_column
    if name not in app.workspace.table.columns:
        raise SettingError(f"'{name}' comes from the model, not from the table")
    return name


@command(_GROUP, "Make this column the target", "T", panes=TABLE_PANES, hint=Hint(_target_hint, 2))
def make_target(app: Workbench) -> None:
    workspace, name = app.workspace, _column(app)
    change(app, with_target(workspace.table, replace(workspace.experiment, action="train"), name))
    app.tell(f"{name} is the target." + " Press t to train." * (not workspace.live))


@command(
    _GROUP, "Use this column as a feature, or stop", " ", panes=TABLE_PANES, hint=Hint("feature", 9)
)
def toggle_feature(app: Workbench) -> None:
    name = _column(app)
    field = features_field(app.workspace.table, app.workspace.experiment)
    if name not in field.choices:
        raise SettingError(f"'{name}' has another part to play, so it cannot be a feature")
    chosen = toggled(field.value, name)
    change(app, field.set([each for each in field.choices if each in chosen]))
    app.tell(
        f"{name} is {'now a' if name in chosen else 'no longer a'} feature; {len(chosen)} in all."
    )


@command(_GROUP, "Colour the plots by this column", "C", panes=TABLE_PANES)
def colour(app: Workbench) -> None:
    workspace, name = app.workspace, _column(app)
    workspace.arrange(colour=name)
    show_plot(app, app.results.chosen.get("plots", ""))


@command(_GROUP, "Plot without colours")
def no_colour(app: Workbench) -> None:
    app.workspace.arrange(colour=None)


@command(_GROUP, "Group by this column too, or stop", "m", panes=TABLE_PANES, hint=Hint("group", 5))
def group(app: Workbench) -> None:
    workspace = app.workspace
    workspace.arrange(groups=toggled(workspace.arrangement.groups, _column(app)))
    if app.summary.view(workspace) != "Cross":
        show_summary(app, "Groups" if workspace.arrangement.groups else "")
    if workspace.arrangement.groups:
        app.tell("Move to a number for its statistics. m on another column groups by both.")


@command(_GROUP, "Change this column's kind", "K", panes=TABLE_PANES)
def change_kind(app: Workbench) -> None:
    workspace, name = app.workspace, _column(app)
    table = workspace.table

    def run_again() -> None:
        if workspace.live:
            submit(app, live=True)

    def convert(kind: Kind) -> None:
        take_kinds(app, {name: kind}, workspace.experiment, run_again)

    choices = [Choice(kind, kind) for kind in KINDS]
    app.dialog = Picker(f"The kind of {name}", choices, convert, table.columns[name].kind)
