"""Commands that give the cursor's column a part to play."""

from functools import partial

from penguin_tui.data.editing import with_kind_of
from penguin_tui.data.read import inferences
from penguin_tui.data.steps import SetKind
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import KINDS, KindChoice
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.form.fields import features_field
from penguin_tui.tui.kit.dialogs import Choice, Picker
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.target import with_target
from penguin_tui.tui.state.workspace import TABLE_PANES, Workspace, toggled

_GROUP = "Columns"
_MEANINGS = {"time": "a clock time or a duration", "typed": "as in the file, with nothing inferred"}


def _target_hint(workspace: Workspace) -> str:
    """A file of the user's own starts with a guessed target, so say how to change it."""
    source = workspace.table.source
    return "target" if source is None or source.path is not None else ""


def own_column(workspace: Workspace) -> str:
    name = workspace.cursor_column
    if name not in workspace.table.columns:
        raise SettingError(f"'{name}' comes from the model, not from the table")
    return name


@command(_GROUP, "Make this column the target", "T", panes=TABLE_PANES, hint=Hint(_target_hint, 2))
def make_target(workspace: Workspace, overlay: Overlay) -> None:
    name = own_column(workspace)
    workspace.choose(with_target(workspace.table, workspace.settings.train, name))
    overlay.tell(f"{name} is the target.{'' if workspace.live else ' Press t to train.'}")


@command(
    _GROUP, "Use this column as a feature, or stop", " ", panes=TABLE_PANES, hint=Hint("feature", 9)
)
def toggle_feature(workspace: Workspace, overlay: Overlay) -> None:
    name = own_column(workspace)
    field = features_field(workspace.table, workspace.request)
    if name not in field.choices:
        raise SettingError(f"'{name}' has another part to play, so it cannot be a feature")
    chosen = toggled(field.value, name)
    workspace.choose(field.set([each for each in field.choices if each in chosen]))
    overlay.tell(
        f"{name} is {'now a' if name in chosen else 'no longer a'} feature; {len(chosen)} in all."
    )


@command(_GROUP, "Colour the plots by this column", "C", panes=TABLE_PANES)
def colour(workspace: Workspace, panes: Panes) -> None:
    name = own_column(workspace)
    workspace.arrange(colour=name)
    panes.show_plot()


@command(_GROUP, "Plot without colours")
def no_colour(workspace: Workspace) -> None:
    workspace.arrange(colour=None)


@command(_GROUP, "Group by this column too, or stop", "m", panes=TABLE_PANES, hint=Hint("group", 5))
def group(workspace: Workspace, panes: Panes, overlay: Overlay) -> None:
    workspace.arrange(groups=toggled(workspace.arrangement.groups, own_column(workspace)))
    if panes.summary.view(workspace) != "Cross":
        panes.show_summary("Groups" if workspace.arrangement.groups else "")
    if workspace.arrangement.groups:
        overlay.tell("Move to a number for its statistics. m on another column groups by both.")


def _announce(workspace: Workspace, overlay: Overlay, name: str) -> None:
    column = workspace.table.columns[name]
    said = f"{name} is read as a {column.kind} column{', as typed' if column.typed else ''}."
    overlay.tell(" ".join([said, *inferences(workspace.table, name)]))


@command(_GROUP, "Undo what was inferred in this column, or redo it", "U", panes=TABLE_PANES)
def toggle_typed(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    name, steps = own_column(workspace), workspace.subset.steps
    if (own := SetKind(workspace.table.file_names.get(name, name), "typed")) in steps:
        steps = tuple(step for step in steps if step != own)
    elif workspace.table.columns[name].typed:
        raise SettingError(f"--kind reads {name} as typed; K picks another kind")
    else:
        steps = with_kind_of(workspace.subset, name, "typed")
    shaping.set_steps(steps, partial(_announce, workspace, overlay, name))


@command(_GROUP, "Change this column's kind", "K", panes=TABLE_PANES)
def change_kind(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    name, before = own_column(workspace), workspace.table
    announce = partial(_announce, workspace, overlay, name)

    def convert(kind: KindChoice) -> None:
        if kind != before.columns[name].kind:
            shaping.set_steps(with_kind_of(workspace.subset, name, kind), announce)

    choices = [Choice(kind, kind, _MEANINGS.get(kind, "")) for kind in KINDS]
    overlay.dialog = Picker(f"The kind of {name}", choices, convert, before.columns[name].kind)
