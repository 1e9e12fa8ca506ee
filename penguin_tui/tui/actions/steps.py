"""Commands that add, edit and remove steps: filters, derived columns and names."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from penguin_tui import words
from penguin_tui.data.editing import derive_step, filter_step, split_definition, with_names
from penguin_tui.data.expressions.expression import filter_for_cell
from penguin_tui.data.looking import is_about_a_run, looked_at, scored_rows, with_run_columns
from penguin_tui.data.steps import Derive, Filter, Rename, SetKind, Step, step_lines
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Rows
from penguin_tui.tui.actions.columns import change_kind, own_column
from penguin_tui.tui.commands import Hint, Shell, command
from penguin_tui.tui.expression_prompt import PREVIEW_ROWS, column_prompt, filter_prompt
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.workspace import TABLE_PANES, Workspace

_GROUP = "Filters and steps"


def _first_rows(subset: Subset) -> tuple[Table, int]:
    frame = subset.table.frame.iloc[subset.positions[:PREVIEW_ROWS]].reset_index(drop=True)
    return replace(subset.table, frame=frame), len(subset)


def _add_filter(workspace: Workspace, overlay: Overlay, shaping: Shaping, text: str) -> None:
    if is_about_a_run(workspace.table, text):
        _look_at(workspace, overlay, text)
    elif text:
        step = filter_step(workspace.table, text)
        shaping.set_steps(dict.fromkeys([*workspace.subset.steps, step]))


def _look_at(workspace: Workspace, overlay: Overlay, text: str) -> None:
    report = workspace.current_report
    positions, scored = (
        looked_at(workspace.table, report, (text,)),
        scored_rows(workspace.table, report)[0],
    )
    if not len(positions):
        raise SettingError("no scored row has that")
    beyond = 0 if scored is workspace.table else len(workspace.table)  # a test file's rows
    workspace.open_rows(Rows(text, positions + beyond), report, workspace.leave_for_rows())
    overlay.tell(
        f"{words.count(len(positions), 'row')} to look at; the model is unchanged. Esc goes back."
    )


@command(_GROUP, "Type a filter", "f", hint=Hint("filter", 4, TABLE_PANES))
def type_filter(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    (table, total), report = _first_rows(workspace.subset), workspace.current_report
    if report and report.outcomes and report.outcomes.test_table is None:
        table = with_run_columns(workspace.table, report, workspace.subset.positions[:PREVIEW_ROWS])
    overlay.dialog = filter_prompt(table, total, partial(_add_filter, workspace, overlay, shaping))


@command(
    _GROUP, "Keep rows with the cursor's value", "=", panes=("data",), hint=Hint("keep value", 8)
)
def keep_value(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    position, were_opened = workspace.cursor_position, bool(workspace.opened)
    if position is not None:
        text = filter_for_cell(workspace.shown.table, workspace.cursor_column, position)
        if were_opened:
            overlay.tell("Filters apply to the whole table, so the opened rows are closed.")
        _add_filter(workspace, overlay, shaping, text)


@command(_GROUP, "Add a column from an expression", "a", hint=Hint("add column", 5, TABLE_PANES))
def add_column(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    def announce(name: str) -> None:
        table, chosen = workspace.table, workspace.request.features
        workspace.column, reason = name, table.columns[name].exclusion_reason
        reason = "made from the target" if name in table.kin_of(workspace.target) else reason
        if chosen is not None and not reason:
            workspace.settings = workspace.settings.with_values(features=(*chosen, name))
        said = (
            f"{name} is added, but is no feature ({reason})."
            if reason
            else f"{name} is added, and is a feature."
        )
        overlay.tell(
            " ".join([said, *(note for note in table.notes if note.startswith(f"{name} is a gap"))])
        )

    def submit(text: str) -> None:
        if text:
            step = derive_step(workspace.table, text)
            shaping.set_steps([*workspace.subset.steps, step], partial(announce, step.column))

    overlay.dialog = column_prompt(*_first_rows(workspace.subset), submit)


def _rename(workspace: Workspace, shaping: Shaping, wanted: Mapping[str, str]) -> None:
    names = {old: new for old, new in wanted.items() if old != new}
    after = [names.get(name, name) for name in workspace.table.columns]
    if "" in after or len(set(after)) < len(after):
        raise SettingError("every column needs a name of its own")
    shaping.set_steps(with_names(workspace.subset, workspace.subset.steps, names), names=names)


def _ask_name(workspace: Workspace, overlay: Overlay, shaping: Shaping, name: str) -> None:
    overlay.dialog = Prompt(
        f"A new name for {name}",
        lambda new: _rename(workspace, shaping, {name: " ".join(new.split())}),
        name,
    )


@command(_GROUP, "Rename this column", "A", panes=TABLE_PANES, hint=Hint("rename", 9))
def rename(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    _ask_name(workspace, overlay, shaping, own_column(workspace))


@command(_GROUP, "Name all the columns", "M")
def rename_all(workspace: Workspace, overlay: Overlay, shaping: Shaping) -> None:
    own = [name for name in workspace.table.columns if name not in workspace.table.sources]

    def submit(text: str) -> None:
        names = [" ".join(name.split()) for name in text.split(",")]
        if len(names) != len(own):
            raise SettingError(f"that is {words.count(len(names), 'name')} for {len(own)} columns")
        _rename(workspace, shaping, dict(zip(own, names, strict=True)))

    help = f"{words.count(len(own), 'name')}, in order, with commas between them."
    overlay.dialog = Prompt("Name all the columns", submit, ", ".join(own), help=help)


@command(
    _GROUP,
    "Undo the last step",
    "u",
    hint=Hint("undo", 2, TABLE_PANES),
    when=lambda shaping: shaping.can_undo,
)
def undo(shaping: Shaping) -> None:
    shaping.undo()


@command(
    _GROUP,
    "List the steps, to edit or remove one",
    "F",
    hint=Hint("steps", 7, TABLE_PANES),
    when=lambda workspace: workspace.subset.steps,
)
def list_steps(workspace: Workspace, overlay: Overlay, shaping: Shaping, shell: Shell) -> None:
    steps = workspace.subset.steps
    parts = [part for step in steps for part in _parts(step)]
    choices = [Choice(f"{what:7}{text}", part) for part, what, text in step_lines(tuple(parts))]

    def offer(step: Step | None) -> None:
        if step is None:
            shaping.set_steps(one for one in steps if not isinstance(one, Filter))
            return
        ways = [
            Choice("Edit", partial(_edit, workspace, overlay, shaping, shell, step)),
            Choice("Remove", partial(_remove, workspace, shaping, step)),
        ]
        overlay.dialog = Picker(step_lines((step,))[0][2], ways, lambda way: way())

    choices += [Choice("Remove every filter", None)] if workspace.filters else []
    overlay.dialog = Picker("Steps, in order", choices, offer, parts[0])


def _parts(step: Step) -> list[Step]:
    return [Rename((pair,)) for pair in step.pairs] if isinstance(step, Rename) else [step]


def _remove(workspace: Workspace, shaping: Shaping, step: Step) -> None:
    if isinstance(step, Rename):
        _rename(workspace, shaping, {new: old for old, new in step.pairs})
        return
    for later, table in workspace.subset.taken:
        if isinstance(step, Derive) and step.column in later.reads(table):
            raise SettingError(
                f"'{step_lines((later,))[0][2]}' uses {step.column}; change that first"
            )
    shaping.set_steps(one for one in workspace.subset.steps if one != step)


def _edit(
    workspace: Workspace, overlay: Overlay, shaping: Shaping, shell: Shell, step: Step
) -> None:
    if isinstance(step, Rename):
        _ask_name(workspace, overlay, shaping, step.pairs[0][1])
        return
    if isinstance(step, SetKind):
        renamed = {old: new for new, old in workspace.table.file_names.items()}
        workspace.opened, workspace.column = [], renamed.get(step.column, step.column)
        workspace.arrange(
            hidden=tuple(one for one in workspace.arrangement.hidden if one != workspace.column)
        )
        shell.call(change_kind)
        return
    subset, at = workspace.subset, workspace.subset.steps.index(step)
    before = subset.stages[at]

    def submit(text: str) -> None:
        steps, names = list(subset.steps), {}
        if isinstance(step, Derive):
            new: Step = derive_step(before.table, text)
            if (name := split_definition(text)[0]) != step.column:
                steps = list(with_names(subset, subset.steps, names := {step.column: name}))
        else:
            new = filter_step(before.table, text)
        shaping.set_steps([*steps[:at], new, *steps[at + 1 :]], names=names)

    prompt = column_prompt if isinstance(step, Derive) else filter_prompt
    overlay.dialog = prompt(*_first_rows(before), submit, step_lines((step,))[0][2])
