"""Commands that give the cursor's column a part to play."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from penguin_tui.errors import SettingError
from penguin_tui.spec import KINDS, Kind
from penguin_tui.table.read import with_kind
from penguin_tui.table.request import check_fit
from penguin_tui.table.table import Table
from penguin_tui.tui.actions.running import change, submit
from penguin_tui.tui.actions.table import toggled
from penguin_tui.tui.actions.views import show_plot, show_summary
from penguin_tui.tui.commands import TABLE_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker
from penguin_tui.tui.form.fields import features_field, with_target

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Columns"


def _column(app: Workbench) -> str:
    name = app.workspace.cursor_column
    if name not in app.workspace.table.columns:
        raise SettingError(f"'{name}' comes from the model, not from the table")
    return name


@command(_GROUP, "Make this column the target", "T", panes=TABLE_PANES, hint=Hint("target", 7))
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


@command(_GROUP, "Group by this column too, or stop", "m", panes=TABLE_PANES)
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

    def convert(kind: Kind) -> None:
        def take(converted: Table) -> None:
            if app.workspace is not workspace:
                return
            check_fit(converted, workspace.experiment)
            workspace.use(converted)
            workspace.kinds = tuple((dict(workspace.kinds) | {name: kind}).items())
            app.runner.use(converted)
            added = [note for note in converted.notes if note not in table.notes]
            app.tell(" ".join([f"{name} is read as a {kind} column.", *added]))
            if workspace.live:
                submit(app, live=True)

        workspace.background.soon("converting", lambda: with_kind(table, name, kind), take)

    choices = [Choice(kind, kind) for kind in KINDS]
    app.dialog = Picker(f"The kind of {name}", choices, convert, table.columns[name].kind)
