"""Commands that write files and copy to the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from penguin_tui import words
from penguin_tui.data.steps import step_lines
from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.explore.views import PLOTS
from penguin_tui.export import files
from penguin_tui.export.command import request_command
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes, rows_frame
from penguin_tui.render.lines import plain
from penguin_tui.results.figures import Prose
from penguin_tui.results.report import Report, View
from penguin_tui.results.summary import PlotReport
from penguin_tui.results.train import TrainReport
from penguin_tui.results.values import cell_text
from penguin_tui.spec.requests import ClusterRequest, TrainRequest
from penguin_tui.tui.commands import COMMANDS, Hint, Shell, command
from penguin_tui.tui.exports import Exports
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.paths import path_completions
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.runs import Runs, Waiter
from penguin_tui.tui.state.workspace import Question, Workspace

_GROUP = "Take away"


@command(_GROUP, "Export or copy…", "e", hint=Hint("export", 7, (), in_form=True))
def menu(overlay: Overlay, shell: Shell) -> None:
    offered = [
        each for each in COMMANDS if each.group == _GROUP and each.keys not in (("e",), ("Y",))
    ]
    overlay.dialog = Picker(_GROUP, [Choice(each.title, each.run) for each in offered], shell.call)


def _ask_path(
    workspace: Workspace,
    overlay: Overlay,
    runs: Runs,
    exports: Exports,
    what: str,
    suffixes: tuple[str, ...],
    needs_run: bool,
    write: Callable[[Path, Report | None], None],
    views: Sequence[str] = (),
) -> None:
    """Ask for a file's name, and write it with the finished report for the settings on screen."""
    inputs = files.inputs_of(workspace.table, workspace.settings.train)
    inputs += files.stamps_of(workspace.predictions.path if workspace.predictions else None)

    def begin(path: Path) -> None:
        exports.begin(path)
        if needs_run:
            if not workspace.live:
                runs.start(workspace.request)
            waiter = Waiter(partial(write, path), partial(exports.fail, path))
            runs.when_finished(runs.with_views(views, path, waiter))
        else:
            write(path, None)

    def submit(name: str) -> None:
        try:
            begin(files.destination(name, inputs, False, *suffixes))
        except files.FileExists:
            choices = [Choice("No, keep it", False), Choice("Yes, overwrite it", True)]
            path = files.destination(name, inputs, True, *suffixes)
            title = f"{path.name} exists. Overwrite it?"
            overlay.dialog = Picker(title, choices, lambda yes: begin(path) if yes else None)

    suggested = f"{Path(workspace.table.name).stem}-{what}{suffixes[0]}"
    help = f"The name ends in {' or '.join(suffixes)}."
    if what in ("script", "model"):
        help += f" It is of {_model_name(workspace)}."
    overlay.dialog = Prompt(f"Write the {what} to", submit, suggested, path_completions, help)


def _model_name(workspace: Workspace) -> str:
    report = workspace.current_report
    request = report.best_request if report else workspace.request
    if isinstance(request, TrainRequest):
        return request.short_label
    return "k-means" if isinstance(request, ClusterRequest) else "the winner"


def _write_model(
    what: str,
    suffix: str,
    function: str,
    workspace: Workspace,
    overlay: Overlay,
    runs: Runs,
    exports: Exports,
) -> None:
    """Write the script or the fitted model of the result for the settings on screen."""
    question = workspace.question

    def write(path: Path, report: Report | None) -> None:
        try:
            assert report is not None
            request = report.one_model()
            files.check_test_file(report)
        except PenguinError as error:
            exports.fail(path, str(error))
        else:
            exports.write_from_worker(path, function, Question(question.subset, request))

    _ask_path(workspace, overlay, runs, exports, what, (suffix,), True, write)


command(_GROUP, "Write a plain scikit-learn script", "S")(
    partial(_write_model, "script", ".py", "export.script.program.script_for")
)


@command(_GROUP, "Write a report (HTML or Markdown)", "E")
def report(
    workspace: Workspace, panes: Panes, overlay: Overlay, runs: Runs, exports: Exports
) -> None:
    from penguin_tui.export.document import DOCUMENT_SUFFIXES, REPORTED_VIEWS, document

    subset, name = workspace.subset, panes.results.view(workspace)
    viewpoint, of_model = (
        workspace.viewpoint(subset),
        workspace.live and workspace.showing != "plots",
    )

    def plotted() -> Report:
        shown = name if name in PLOTS else next(iter(PLOTS))
        view = View(shown, PLOTS[shown].figures(viewpoint), PLOTS[shown].help)
        filters = tuple(f"{what.title()}: {text}" for _, what, text in step_lines(subset.steps))
        return PlotReport(views=(view,), notes=filters, rows=len(subset))

    def write(path: Path, report: Report | None) -> None:
        report = _with_side_work(workspace, report) if isinstance(report, TrainReport) else report
        exports.write(path, lambda: document(subset, report or plotted(), path.suffix))

    _ask_path(
        workspace,
        overlay,
        runs,
        exports,
        "report",
        DOCUMENT_SUFFIXES,
        of_model,
        write,
        REPORTED_VIEWS,
    )


def _with_side_work(workspace: Workspace, report: TrainReport) -> Report:
    """With the last what-if on this model, and the last leaderboard on its question."""
    views, explained = list(report.views), workspace.explained
    if explained and explained[0] == Question(workspace.subset, report.request):
        views.append(explained[1])
    if ranking := workspace.leaderboard_for(report):
        figures = (Prose((ranking.headline,), "lead"), *(ranking.views[0].figures or ()))
        views.append(replace(ranking.views[0], figures=figures, question="Better"))
    return replace(report, views=tuple(views))


@command(_GROUP, "Write the rows, with predictions or clusters", "W")
def rows(
    workspace: Workspace, panes: Panes, overlay: Overlay, runs: Runs, exports: Exports
) -> None:
    if predictions := workspace.predictions:

        def write_predictions(path: Path, _: Report | None) -> None:
            notes: list[str] = []
            exports.write(
                path, lambda: rows_bytes(predictions.rows, path.suffix, notes.append), notes
            )

        _ask_path(
            workspace, overlay, runs, exports, "predictions", ROW_SUFFIXES, False, write_predictions
        )
        return
    table, positions = workspace.table, workspace.row_numbers(workspace.order) - 1

    def write(path: Path, report: Report | None) -> None:
        outcomes = report.outcomes if report else None
        frame, notes = partial(rows_frame, table, positions, outcomes), list[str]()
        exports.write(path, lambda: rows_bytes(frame(), path.suffix, notes.append), notes)

    has_outcomes = workspace.live and isinstance(workspace.request, TrainRequest | ClusterRequest)
    _ask_path(workspace, overlay, runs, exports, "rows", ROW_SUFFIXES, has_outcomes, write)


command(_GROUP, "Save the model, for predict")(
    partial(_write_model, "model", ".skops", "learn.saved.model_file.model_bytes")
)


def _copy(overlay: Overlay, shell: Shell, what: str, text: str) -> None:
    shell.copy_to_clipboard("\n".join(map(words.inert, text.split("\n"))))
    overlay.tell(f"Copied {what}")


@command(_GROUP, "Copy the equivalent command")
def copy_command(workspace: Workspace, overlay: Overlay, shell: Shell) -> None:
    line = request_command(workspace.subset, workspace.full_request)
    _copy(overlay, shell, line, line)


@command(_GROUP, "Copy the figure as text")
def copy_figure(panes: Panes, overlay: Overlay, shell: Shell) -> None:
    _copy(overlay, shell, "the figure.", plain(panes.paged.lines))


@command(_GROUP, "Copy the cursor's cell")
def copy_cell(workspace: Workspace, overlay: Overlay, shell: Shell) -> None:
    position = workspace.cursor_position
    if position is None:
        raise SettingError("there is no cell to copy")
    _copy(
        overlay,
        shell,
        "the cell.",
        cell_text(workspace.shown.table.frame[workspace.cursor_column].iat[position]),
    )


@command(_GROUP, "Copy the cell, figure or command", "Y")
def copy(workspace: Workspace, shell: Shell) -> None:
    shell.call({"data": copy_cell, "model": copy_command}.get(workspace.focus, copy_figure))
