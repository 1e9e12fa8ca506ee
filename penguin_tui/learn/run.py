"""The one path from a table and an experiment to a report."""

import importlib
from dataclasses import replace

from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.learn.by_group import report_by_group
from penguin_tui.learn.parallel import lean
from penguin_tui.learn.selection import select
from penguin_tui.report import OnProgress, Progress, Report
from penguin_tui.spec import Action, Experiment
from penguin_tui.table.roles import resolve
from penguin_tui.table.table import Table

# Imported on demand. Each has `report(selection, experiment, on_progress)`, and
# `summary(report)` for its line among the groups of `--by`.
_MODULES: dict[Action, str] = {
    "train": "penguin_tui.learn.train",
    "cluster": "penguin_tui.learn.cluster",
    "search": "penguin_tui.learn.search",
    "compare": "penguin_tui.learn.compare.action",
}


def run(table: Table, experiment: Experiment, on_progress: OnProgress | None = None) -> Report:
    """Run an experiment. `on_progress` may raise `Cancelled` to stop it."""
    if experiment.action not in _MODULES:
        raise SettingError(f"cannot {experiment.action}; use {', '.join(_MODULES)}")
    experiment, notes = resolve(table, experiment)

    def finished(report: Report) -> Report:
        return replace(report, notes=(*notes, *report.notes), experiment=experiment)

    def tell(progress: Progress) -> None:
        if on_progress:
            on_progress(replace(progress, partial=progress.partial and finished(progress.partial)))

    action = importlib.import_module(_MODULES[experiment.action])
    try:
        with lean():
            selection = select(table, experiment)
            notes += selection.notes
            if experiment.by:
                report = report_by_group(selection, experiment, action.report, action.summary, tell)
            else:
                report = action.report(selection, experiment, tell)
    except MemoryError:
        raise PenguinError("out of memory; use fewer rows or features") from None
    return finished(report)
