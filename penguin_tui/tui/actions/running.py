"""Sending experiments to the worker, and taking in what comes back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from penguin_tui.report import Progress, Report
from penguin_tui.runner import Job
from penguin_tui.spec import Experiment, Kind
from penguin_tui.table.read import with_kind
from penguin_tui.table.request import check_fit
from penguin_tui.table.table import Table
from penguin_tui.words import sentence

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_DOING = {
    "train": "training",
    "cluster": "clustering",
    "search": "searching",
    "compare": "comparing",
}


def change(app: Workbench, experiment: Experiment) -> None:
    """Take new settings. After the first run, that runs again at once."""
    workspace, before = app.workspace, app.workspace.experiment
    if experiment.where != before.where:
        workspace.drills.clear()
        workspace.row = 0
    if experiment.target != before.target and workspace.arrangement.colour == before.target:
        workspace.arrange(colour=experiment.target)
    workspace.experiment = experiment
    if workspace.live and experiment != before:
        submit(app, live=True)


def run(app: Workbench, experiment: Experiment, *, live: bool = False) -> None:
    """Run these settings, and bring the result into view."""
    workspace = app.workspace
    workspace.live = False
    change(app, experiment)
    workspace.live, workspace.showing = True, "model"
    if workspace.focus != "model" or workspace.zoomed:
        workspace.focus = "results"
    if not live:
        app.results.open_view(workspace, "")
    submit(app, live=live)


def submit(app: Workbench, *, live: bool, record: bool = True) -> None:
    workspace, experiment = app.workspace, app.workspace.experiment
    last = workspace.report.experiment if workspace.report else None
    if last and last.action != experiment.action:
        workspace.report = None
    view = app.results.model_view(workspace)
    is_costly = (
        view
        and workspace.report
        and (view.figures is None or view.name in _asked(workspace.report))
    )
    asked = replace(
        experiment,
        views=(view.name,) if view and is_costly else (),
        axes=workspace.arrangement.axes,
        attempts=workspace.history.attempts(workspace.table, experiment),
    )

    def on_progress(progress: Progress) -> None:
        workspace.progress = progress
        if progress.partial:
            workspace.report, workspace.report_is_stale = progress.partial, False

    def on_done(report: Report) -> None:
        workspace.report, workspace.report_is_stale, workspace.progress = report, False, None
        if record and report.experiment:
            resolved = replace(report.experiment, task=experiment.task)
            workspace.history.record(workspace.table, resolved, report, live)

    def on_error(message: str) -> None:
        workspace.error, workspace.progress = message, None
        if workspace.showing != "model":
            app.tell(sentence(message), warning=True)

    workspace.error, workspace.progress = "", Progress(_DOING[experiment.action])
    workspace.report_is_stale |= record
    app.runner.submit(Job("run", "run", (asked,), on_done, on_error, on_progress))


def _asked(report: Report) -> tuple[str, ...]:
    return report.experiment.views if report.experiment else ()


def settle(app: Workbench) -> None:
    """A costly view is computed once it is looked at, but not again after Escape."""
    workspace, view = app.workspace, app.results.model_view(app.workspace)
    idle = not (workspace.progress or workspace.error or workspace.report_is_stale)
    if view and view.figures is None and idle and app.results.requested is not view:
        app.results.requested = view
        submit(app, live=True, record=False)
    if app.tour:
        app.tour.observe(workspace)


def take_kinds(
    app: Workbench, kinds: Mapping[str, Kind], experiment: Experiment, then: Callable[[], None]
) -> None:
    """Read columns as these kinds, provided that the experiment still fits them."""
    workspace, table = app.workspace, app.workspace.table
    changes = {name: kind for name, kind in kinds.items() if table.column(name).kind != kind}

    def convert() -> Table:
        converted = reduce(lambda so_far, pair: with_kind(so_far, *pair), changes.items(), table)
        check_fit(converted, experiment)
        return converted

    def take(converted: Table) -> None:
        if app.workspace is workspace:
            if changes:
                workspace.use(converted)
                workspace.kinds = tuple((dict(workspace.kinds) | changes).items())
                app.runner.use(converted)
                said = [f"{name} is read as a {kind} column." for name, kind in changes.items()]
                app.tell(" ".join([*said, *(n for n in converted.notes if n not in table.notes)]))
            then()

    workspace.background.soon("converting", convert, take)


def cancel(app: Workbench) -> None:
    app.runner.cancel()
    app.workspace.progress = None
    app.tell("Cancelled. What had finished stays.")
