"""The one path from a table's rows and a request to a report."""

import importlib
from dataclasses import replace
from functools import partial

from penguin_tui import words
from penguin_tui.data.roles import resolve
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn.by_group import report_by_group
from penguin_tui.learn.provisional import provisional_reports
from penguin_tui.learn.rows import rows_for
from penguin_tui.learn.ties.choice import split_called_for
from penguin_tui.learn.ties.row_numbers import telling_row_numbers
from penguin_tui.results.report import OnProgress, Progress, Report
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import Request, SupervisedRequest


def run(
    subset: Subset,
    request: Request,
    display: Display | None = None,
    on_progress: OnProgress | None = None,
) -> Report:
    """`on_progress` may raise `Cancelled` to stop the run."""
    if display and display.provisional and on_progress:
        sketch = partial(run, display=Display(is_sketch=True), on_progress=on_progress)
        for early in provisional_reports(subset, request, sketch):
            on_progress(Progress(request.doing, partial=early))
    by_default, tie, leading = request.features is None, None, list[str]()
    request, notes = resolve(subset.table, request)
    display = display or Display()

    def completed(report: Report) -> Report:
        checks, said = (*leading, *report.checks), (*notes, *report.notes)
        return replace(
            report, checks=checks, notes=said, request=report.request or request, tie=tie
        )

    def tell(progress: Progress) -> None:
        if on_progress:
            on_progress(replace(progress, partial=progress.partial and completed(progress.partial)))

    # Each action is imported on demand, since each loads other parts of scikit-learn.
    action = importlib.import_module(f"penguin_tui.learn.{request.action}.action").report
    try:
        with quiet_fitting():
            rows = rows_for(subset, request)
            notes += rows.notes
            if isinstance(request, SupervisedRequest):
                request, tie = split_called_for(rows, request, tell, not display.is_sketch)
                leading += [tie.sentence] if tie else []
                leading += _kin_in_use(subset.table, request)
                if by_default and not request.time:
                    leading += telling_row_numbers(rows, request)
            if request.by:
                return completed(report_by_group(action, rows, request, display, tell))
            return completed(action(rows, request, display, tell))
    except MemoryError:
        raise PenguinError("out of memory; use fewer rows or features") from None


def _kin_in_use(table: Table, request: SupervisedRequest) -> list[str]:
    kin = [name for name in request.features or () if name in table.kin_of(request.target)]
    leak = f"The target and {words.listing(kin)} are made from one another, which is a leak."
    return [leak] if kin else []
