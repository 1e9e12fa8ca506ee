"""The Python API. The commands go through it too."""

import gc
import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeAlias, TypeVar

import pandas as pd
import pyarrow as pa

from penguin_tui import words
from penguin_tui.data.editing import shaped
from penguin_tui.data.formats.frames import frame_from_arrow
from penguin_tui.data.looking import is_about_a_run, looked_at
from penguin_tui.data.read import from_frame, read_table, with_own_index
from penguin_tui.data.requests import request_for, take_options
from penguin_tui.data.steps import with_kinds
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError, unknown
from penguin_tui.explore.views import plot_report, summary_report
from penguin_tui.result import Result, warn_of
from penguin_tui.results.report import OnProgress
from penguin_tui.spec.commands import Machines, holders_of
from penguin_tui.spec.display import Display
from penguin_tui.spec.options import changed_values, declared, taken
from penguin_tui.spec.requests import REQUESTS
from penguin_tui.spec.source import Source
from penguin_tui.spec.table_options import PlotRequest, StepOptions, SummaryRequest


class ArrowTable(Protocol):
    """A table of Arrow, Polars or any other library that speaks Arrow's protocol."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Data: TypeAlias = Table | pd.DataFrame | ArrowTable | str | os.PathLike[str] | None
"""A loaded table, a frame or a path. None is the bundled penguins."""
Call = TypeVar("Call", bound=Callable[..., Any])


def _with_keywords(*holders: type) -> Callable[[Call], Call]:
    """Show these classes' options in a call's signature, for `help` and for completion."""

    def sign(call: Call) -> Call:
        signature = inspect.signature(call)
        keywords = {
            name: inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=getattr(holder, name)
            )
            for holder in holders
            for name, _ in declared(holder)
        }
        *own, _ = signature.parameters.values()
        vars(call)["__signature__"] = signature.replace(parameters=[*own, *keywords.values()])
        return call

    return sign


def _refuse_others(options: Mapping[str, Any], *holders: type) -> None:
    if options:
        known = [name for holder in holders for name, _ in declared(holder)]
        raise unknown("option", next(iter(options)), known)


@_with_keywords(Source)
def load(data: Data = None, **options: Any) -> Table:
    """Read a table as the workbench would. Its `frame` is the DataFrame, and `notes` says how."""
    given = {name: value for name, value in taken(Source, options).items() if value is not None}
    _refuse_others(options, Source)
    source = Source(**given)
    known = _known(data)
    if isinstance(known, Source):
        table = read_table(replace(source, path=known.path))
    elif unused := changed_values(replace(source, kinds=()), Source()):
        raise SettingError(f"{words.listing(list(unused))} can only apply to a file")
    else:
        table = known if isinstance(known, Table) else from_frame(known)
        table = Subset.of(table, with_kinds((), source.kinds)).table if source.kinds else table
    warn_of(() if table is known else table.notes)
    return table


def _known(data: Data) -> Table | pd.DataFrame | Source:
    if isinstance(data, Table | pd.DataFrame):
        return data
    if data is None or isinstance(data, str | os.PathLike):
        return Source(None if data is None else os.fsdecode(data))
    if hasattr(data, "__arrow_c_stream__"):
        with suppress(pa.ArrowException):  # a single column speaks the protocol too
            return frame_from_arrow(pa.RecordBatchReader.from_stream(data).read_all())
    raise SettingError(
        f"a {type(data).__name__} is no table; give a path, or a table of pandas, Polars or Arrow"
    )


def perform(
    action: str,
    data: Data,
    options: Mapping[str, Any],
    on_progress: OnProgress | None = None,
    own_process: bool = False,
) -> Result:
    """Any action, with its options under the names of their fields."""
    options = dict(options)
    steps, as_read = StepOptions(**taken(StepOptions, options)), load(data)
    kinds = taken(Source, {"kinds": options.pop("kinds", ())})["kinds"]
    subset = shaped(Subset.of(as_read), replace(steps, where=()), kinds)
    looks = tuple(
        text for text in steps.where if action in REQUESTS and is_about_a_run(subset.table, text)
    )
    subset = shaped(
        subset, StepOptions(where=tuple(text for text in steps.where if text not in looks))
    )
    table = subset.table
    warn_of(note for note in table.notes if note not in as_read.notes)
    display = Display(**take_options(table, Display, options))
    if display.slice and action != "train":
        raise SettingError(f"only train can slice a model's score, not {action}")
    if display.slice and not display.wants("slices"):
        display = replace(display, views=(*display.views, "slices"))
    if action in REQUESTS:
        from penguin_tui.jobs.parallel import workers
        from penguin_tui.learn.run import run

        machines = taken(Machines, options)
        with workers(**machines, own_process=own_process):
            request = request_for(table, action, options)
            report = run(subset, request, display, on_progress)
        for name in display.views:
            if name != "all" and report.view(name) is None:
                raise unknown("view", name, [view.name.lower() for view in report.views])
        shown = looked_at(table, report, looks) if looks else None
        if shown is not None:
            picked = words.count(len(shown), "scored row")
            note = f"'{' and '.join(looks)}' picks {picked} to export; the model is unchanged."
            report = replace(report, notes=(*report.notes, note))
        warn_of(report.notes)
        # A cluster may be gone by the time that more is asked of the result.
        later = partial(workers, machines.get("jobs"), own_process=own_process)
        return Result(subset, report, shown, display, later)
    if len(display.views) > 1:
        raise SettingError(f"{action} prints one --view at a time")
    holder = holders_of(action)[0]
    asked = holder(**take_options(table, holder, options))
    _refuse_others(options, holder, StepOptions)
    describe = summary_report if action == "summary" else plot_report
    report = describe(subset, asked, next(iter(display.views), None))
    warn_of(report.notes)
    return Result(subset, report)


@_with_keywords(SummaryRequest, StepOptions)
def summary(data: Data = None, *, view: str | None = None, **options: Any) -> Result:
    """Describe every column, overall or in groups."""
    return perform("summary", data, options | {"views": view or ()})


@_with_keywords(PlotRequest, StepOptions)
def plot(data: Data = None, *, view: str | None = None, **options: Any) -> Result:
    """Draw the plot that suits the columns' kinds."""
    return perform("plot", data, options | {"views": view or ()})


@_with_keywords(*holders_of("train"))
def train(data: Data = None, **options: Any) -> Result:
    """Fit a model and score it on rows that it has not seen."""
    return perform("train", data, options)


@_with_keywords(*holders_of("cluster"))
def cluster(data: Data = None, **options: Any) -> Result:
    """Look for natural groups with k-means."""
    return perform("cluster", data, options)


@_with_keywords(*holders_of("search"))
def search(data: Data = None, **options: Any) -> Result:
    """Rank subsets of the features."""
    return perform("search", data, options)


@_with_keywords(*holders_of("compare"))
def compare(data: Data = None, **options: Any) -> Result:
    """Rank many models, and estimate the best score that the features allow."""
    return perform("compare", data, options)


def predict(model: str | os.PathLike[str], data: Data, *, why: bool = False) -> pd.DataFrame:
    """The rows, in order, with a saved model's `prediction`, and its probabilities or interval."""
    from penguin_tui.learn.saved.predict import predict_rows

    rows = _known(data)
    if isinstance(rows, Table):
        rows = with_own_index(rows, rows.frame)
    predicted, notes = predict_rows(os.fspath(model), rows, why)
    warn_of(notes)
    return predicted


@_with_keywords(*holders_of("open"))
def workbench(data: Data = None, **options: Any) -> None:
    """Open the workbench in this terminal, and return when the user quits."""
    from penguin_tui.tui.launch import launch

    try:
        launch(load(data), options)
    finally:
        gc.unfreeze()  # the caller's objects must stay collectable
