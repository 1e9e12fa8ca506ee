"""Commands that write files and copy to the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.export import files
from penguin_tui.export.command import experiment_command
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes, rows_frame
from penguin_tui.render.lines import plain
from penguin_tui.report import Report, View
from penguin_tui.runner import Job
from penguin_tui.spec import Experiment
from penguin_tui.table.table import cell_text
from penguin_tui.tui.commands import COMMANDS, TABLE_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.paths import path_completions

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Take away"


@command(_GROUP, "Export or copy…", "e", hint=Hint("export", 7, (), in_form=True))
def menu(app: Workbench) -> None:
    offered = [each for each in COMMANDS if each.group == _GROUP and each.run not in (menu, copy)]
    choices = [Choice(each.title, each.run) for each in offered]
    app.dialog = Picker(_GROUP, choices, lambda run: run(app))


def _ask_path(
    app: Workbench, what: str, suffixes: tuple[str, ...], write: Callable[[Path], None]
) -> None:
    workspace = app.workspace
    inputs = files.inputs_of(workspace.table, workspace.experiment)

    def submit(name: str) -> None:
        try:
            write(files.destination(name, inputs, False, *suffixes))
        except files.FileExists:
            choices = [Choice("No, keep it", False), Choice("Yes, overwrite it", True)]
            path = files.destination(name, inputs, True, *suffixes)
            app.dialog = Picker(
                f"{path.name} exists. Overwrite it?",
                choices,
                lambda yes: write(path) if yes else None,
            )

    help = f"The name ends in {' or '.join(suffixes)}."
    if what in ("script", "model"):
        chosen = _one_model(app)
        help += f" It is of {'k-means' if chosen.action == 'cluster' else chosen.short_label}."
    suggested = f"{Path(workspace.table.name).stem}-{what}{suffixes[0]}"
    app.dialog = Prompt(
        f"Write the {what} to",
        submit,
        suggested,
        path_completions,
        help,
    )


def _write(app: Workbench, path: Path, content: Callable[[], bytes]) -> None:
    app.background.start(
        f"writing {path}",
        lambda: files.write_whole(path, content()),
        lambda _: app.tell(f"Wrote {path}."),
    )


def _write_from_worker(app: Workbench, job: str, path: Path) -> None:
    def write(content: str | bytes) -> None:
        _write(app, path, lambda: content.encode() if isinstance(content, str) else content)

    def fail(message: str) -> None:
        app.tell(words.sentence(message), warning=True)

    app.tell(f"Writing {path}…")
    app.runner.submit(Job(f"writing {path}", job, (_one_model(app),), write, fail))


def _one_model(app: Workbench) -> Experiment:
    experiment, report = app.workspace.experiment, app.workspace.report
    if experiment.action in ("train", "cluster"):
        return experiment
    return (report and report.adoptable) or replace(experiment, action="train")


@command(_GROUP, "Write a plain scikit-learn script", "S")
def script(app: Workbench) -> None:
    _ask_path(app, "script", (".py",), lambda path: _write_from_worker(app, "script", path))


@command(_GROUP, "Write a report (HTML or Markdown)")
def report(app: Workbench) -> None:
    from penguin_tui.export.document import DOCUMENT_SUFFIXES, document

    workspace, page = app.workspace, app.results.page(app.workspace)
    table, shown = workspace.table, workspace.report
    if shown is None or workspace.showing == "plots":
        filters = tuple(f"Filter: {text}" for text in workspace.experiment.where)
        view = View(
            app.results.view(workspace), page.figures if page else (), app.results.help(workspace)
        )
        shown = Report("", (view,), notes=filters)

    def write(path: Path) -> None:
        _write(app, path, lambda: document(table, shown, path.suffix))

    _ask_path(app, "report", DOCUMENT_SUFFIXES, write)


@command(_GROUP, "Write the rows, with predictions or clusters")
def rows(app: Workbench) -> None:
    workspace = app.workspace
    positions = workspace.row_numbers(workspace.order) - 1
    current = None if workspace.report_is_stale else workspace.report
    table, outcomes = workspace.table, current.outcomes if current else None

    def write(path: Path) -> None:
        _write(app, path, lambda: rows_bytes(rows_frame(table, positions, outcomes), path.suffix))

    _ask_path(app, "rows", ROW_SUFFIXES, write)


@command(_GROUP, "Save the model, for predict")
def model(app: Workbench) -> None:
    _ask_path(app, "model", (".skops",), lambda path: _write_from_worker(app, "model", path))


def _copy(app: Workbench, what: str, text: str) -> None:
    app.copy_to_clipboard("\n".join(map(words.inert, text.split("\n"))))
    app.tell(f"Copied {what}")


@command(_GROUP, "Copy the equivalent command")
def copy_command(app: Workbench) -> None:
    workspace = app.workspace
    line = experiment_command(workspace.table, workspace.experiment)
    _copy(app, line, line)


@command(_GROUP, "Copy the figure as text")
def copy_figure(app: Workbench) -> None:
    pane = app.summary if app.workspace.focus in TABLE_PANES else app.results
    _copy(app, "the figure.", plain(pane.lines))


@command(_GROUP, "Copy the cursor's cell")
def copy_cell(app: Workbench) -> None:
    workspace, position = app.workspace, app.workspace.cursor_position
    if position is None:
        raise SettingError("there is no cell to copy")
    _copy(
        app,
        "the cell.",
        cell_text(workspace.shown.table.frame[workspace.cursor_column].iat[position]),
    )


@command(_GROUP, "Copy the cell, figure or command", "Y")
def copy(app: Workbench) -> None:
    {"data": copy_cell, "model": copy_command}.get(app.workspace.focus, copy_figure)(app)
