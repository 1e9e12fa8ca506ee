"""The one path from a table's rows and a request to a report."""

import importlib
from dataclasses import replace

from penguin_tui import words
from penguin_tui.data.roles import features_of, resolve, task_of
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn.by_group import report_by_group
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import rows_for
from penguin_tui.learn.ties.choice import split_called_for
from penguin_tui.learn.ties.row_numbers import telling_row_numbers
from penguin_tui.results.report import OnProgress, Progress, Report
from penguin_tui.spec.blends import lacks_members
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import Request, SupervisedRequest, TrainRequest

_MANY_ROWS, _PROVISIONAL_ROWS = 60_000, 10_000
_ROWS_FOR_A_TEXT = 10
"""A row with free text counts as so many others."""


def run(
    subset: Subset,
    request: Request,
    display: Display | None = None,
    on_progress: OnProgress | None = None,
) -> Report:
    """`on_progress` may raise `Cancelled` to stop the run."""
    if display and display.provisional and on_progress and (early := _provisional(subset, request)):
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
                request, tie = split_called_for(rows, request, tell)
                leading += [tie.sentence] if tie else []
                leading += _kin_in_use(subset.table, request)
                if by_default and not request.time:
                    leading += telling_row_numbers(rows, request)
            if request.by:
                return completed(report_by_group(action, rows, request, display, tell))
            return completed(action(rows, request, display, tell))
    except MemoryError:
        raise PenguinError("out of memory; use fewer rows or features") from None


def _provisional(subset: Subset, request: Request) -> Report | None:
    """The first view, from a sample of a large table. Its links lead nowhere in the table."""
    table, rows = subset.table, len(subset)
    if not isinstance(request, TrainRequest) or request.by or lacks_members(request):
        return None
    has_text = any(table.columns[name].kind == "text" for name in features_of(table, request))
    weight = _ROWS_FOR_A_TEXT if has_text else 1
    if rows * weight < _MANY_ROWS:
        return None

    def sample() -> Subset:
        frame = table.frame.iloc[subset.positions[sample_of(rows, _PROVISIONAL_ROWS // weight)]]
        return Subset.of(replace(table, frame=frame.reset_index(drop=True)))

    some = remembered(table, "sample", (subset.steps, weight), sample)
    try:
        report = run(some, replace(request, task=task_of(table, request), repeats=None))
    except PenguinError:  # the sample may lack what the table has, such as a rare class
        return None
    return replace(
        report,
        views=(report.views[0], *(replace(one, figures=None) for one in report.views[1:])),
        checks=(),
        notes=(),
        outcomes=None,
        finished=False,
        provisional=f"Provisional, from {len(some):,} of {rows:,} rows.",
    )


def _kin_in_use(table: Table, request: SupervisedRequest) -> list[str]:
    kin = [name for name in request.features or () if name in table.kin_of(request.target)]
    leak = f"The target and {words.listing(kin)} are made from one another, which is a leak."
    return [leak] if kin else []
