"""What a screen shows of a long run until its result is in."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from penguin_tui.data.roles import features_of, task_of
from penguin_tui.data.subset import Subset
from penguin_tui.errors import PenguinError
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.memory import remembered
from penguin_tui.results.report import Report
from penguin_tui.spec.blends import lacks_members
from penguin_tui.spec.requests import Request, TrainRequest

_MANY_ROWS, _SAMPLE = 60_000, 10_000
_ROWS_FOR_A_TEXT = 10
"""A row with free text counts as so many others."""


def provisional_reports(
    subset: Subset, request: Request, sketch: Callable[[Subset, Request], Report]
) -> Iterator[Report]:
    """One from a sample. Tied rows are fitted on two splits, so the first fit gives another."""
    table, rows = subset.table, len(subset)
    if not isinstance(request, TrainRequest) or request.by or lacks_members(request):
        return
    has_text = any(table.columns[name].kind == "text" for name in features_of(table, request))
    weight = _ROWS_FOR_A_TEXT if has_text else 1
    if rows * weight < _MANY_ROWS:
        return

    def sample() -> Subset:
        frame = table.frame.iloc[subset.positions[sample_of(rows, _SAMPLE // weight)]]
        return Subset.of(replace(table, frame=frame.reset_index(drop=True)))

    some = remembered(table, "sample", (subset.steps, weight), sample)
    with suppress(PenguinError):  # the sample may lack what the table has, such as a rare class
        report = sketch(some, replace(request, task=task_of(table, request), repeats=None))
        yield _marked(report, f"Provisional, from {len(some):,} of {rows:,} rows.")
        if report.tie:
            yield _marked(sketch(subset, request), "Provisional, until the split is checked.")


def _marked(report: Report, sentence: str) -> Report:
    """Only its first view. A sample's links lead nowhere in the table."""
    first, *others = report.views
    return replace(
        report,
        views=(first, *(replace(one, figures=None) for one in others)),
        checks=(),
        notes=(),
        outcomes=None,
        finished=False,
        provisional=sentence,
    )
