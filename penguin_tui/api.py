"""The Python API. The commands go through it too."""

import gc
import inspect
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from penguin_tui import words
from penguin_tui.data.read import from_frame, read_table
from penguin_tui.data.requests import request_for, take_options
from penguin_tui.data.steps import steps_for, with_kinds
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError, unknown
from penguin_tui.explore.views import plot_report, summary_report
from penguin_tui.export import files
from penguin_tui.export.document import DOCUMENT_SUFFIXES, document
from penguin_tui.export.frames import frame_of, json_of
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes, rows_frame
from penguin_tui.render.lines import Line, gap_if, plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Prose
from penguin_tui.results.report import OnProgress, Report, View
from penguin_tui.spec.commands import Machines, holders_of
from penguin_tui.spec.options import changed_values, declared, taken
from penguin_tui.spec.requests import REQUESTS, Display, PlotRequest, StepOptions, SummaryRequest
from penguin_tui.spec.source import Source

Data: TypeAlias = Table | pd.DataFrame | str | os.PathLike[str] | None
"""A loaded table, a DataFrame or a path. None is the bundled penguins."""
Call = TypeVar("Call", bound=Callable[..., Any])


@dataclass(frozen=True, repr=False)
class Result:
    """A report and the rows that it is about. Printing it draws its first view."""

    subset: Subset
    report: Report

    @property
    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        return json_of(self.subset.table, self.report)

    @property
    def views(self) -> list[str]:
        return [view.name for view in self.report.views]

    def frames(self, view: str | None = None) -> list[pd.DataFrame]:
        """The figures of a view as DataFrames, in the order that they are drawn."""
        figures = self._view(view).figures or ()
        return [frame for frame in map(frame_of, figures) if frame is not None]

    def rows(self) -> pd.DataFrame:
        """The rows that passed the filters, with held-out predictions or clusters."""
        return rows_frame(self.subset.table, self.subset.positions, self.report.outcomes)

    def lines(self, views: Sequence[str], width: int, look: Look) -> list[Line]:
        """The headline and checks, the named views or else the first, then the notes."""
        report, painter = self.report, Painter(look)
        names = self.views if "all" in views else views
        shown = [self._view(name) for name in names] or [self._view(None)]
        lines: list[Line] = []
        for view in shown:
            heading = [Prose((f"── {view.name} ──",), "quiet")] if len(shown) > 1 else []
            page = Page((), (*heading, *(view.figures or ())))
            if view is shown[0]:
                page = replace(page, headline=report.sentences(), checks=report.checks)
            if view is shown[-1]:
                page = replace(page, notes=(*self.subset.table.notes, *report.notes))
            lines += [*gap_if(lines), *painter.page(page, width)]
        return lines

    def text(self, view: str | None = None, width: int | None = None) -> str:
        width = width or shutil.get_terminal_size((100, 24)).columns
        return plain(self.lines([view] if view else [], width, Look(colours=0)))

    def __repr__(self) -> str:
        return self.text()

    def script(self) -> str:
        """A program that gives the same result with only pandas and scikit-learn."""
        from penguin_tui.export.script.program import script_for

        files.check_test_file(self.report)
        return script_for(self.subset, self.report.one_model())

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write what the name's ending asks for: .py, .skops, .html, .md, .csv or .parquet."""
        inputs = files.inputs_of(self.subset.table, self.report.request)
        endings = (".py", ".skops", *DOCUMENT_SUFFIXES, *ROW_SUFFIXES)
        target = files.destination(path, inputs, overwrite, *endings)
        files.write_whole(target, self.content(target.suffix.lower()))

    def content(self, suffix: str) -> bytes:
        if suffix == ".py":
            return self.script().encode()
        if suffix == ".skops":
            from penguin_tui.learn.saved.model_file import model_bytes

            return model_bytes(self.subset, self.report.one_model())
        if suffix in DOCUMENT_SUFFIXES:
            return document(self.subset, self.report, suffix)
        return rows_bytes(self.rows(), suffix)

    def _view(self, name: str | None) -> View:
        view = self.report.view(name) if name else self.report.views[0]
        if view is None:
            raise unknown("view", name or "", map(str.lower, self.views))
        if view.figures is None and self.report.request:
            from penguin_tui.learn.run import run

            again = run(self.subset, self.report.request, Display(views=(view.name,)))
            return again.view(view.name) or view
        return view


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
    if not isinstance(data, Table | pd.DataFrame):
        return read_table(replace(source, path=_path(data)))
    if unused := changed_values(replace(source, kinds=()), Source()):
        raise SettingError(f"{words.listing(list(unused))} can only apply to a file")
    table = from_frame(data) if isinstance(data, pd.DataFrame) else data
    return Subset.of(table, with_kinds((), source.kinds)).table if source.kinds else table


def _path(given: str | os.PathLike[str] | None) -> str | None:
    return None if given is None else os.fspath(given)


def perform(
    action: str,
    data: Data,
    options: Mapping[str, Any],
    on_progress: OnProgress | None = None,
    own_process: bool = False,
) -> Result:
    """Any action, with its options under the names of their fields."""
    options = dict(options)
    subset = Subset.of(load(data), steps_for(StepOptions(**taken(StepOptions, options))))
    table = subset.table
    display = Display(**take_options(table, Display, options))
    if action in REQUESTS:
        from penguin_tui.jobs.parallel import workers
        from penguin_tui.learn.run import run

        with workers(**taken(Machines, options), own_process=own_process):
            request = request_for(table, action, options)
            return Result(subset, run(subset, request, display, on_progress))
    if len(display.views) > 1:
        raise SettingError(f"{action} prints one --view at a time")
    holder = holders_of(action)[0]
    asked = holder(**take_options(table, holder, options))
    _refuse_others(options, holder, StepOptions)
    describe = summary_report if action == "summary" else plot_report
    return Result(subset, describe(subset, asked, next(iter(display.views), None)))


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


def predict(model: str | os.PathLike[str], data: Data) -> pd.DataFrame:
    """The rows, in order, with a saved model's `prediction` and probabilities."""
    from penguin_tui.learn.saved.predict import predict_rows

    if isinstance(data, Table):
        return predict(model, data.frame)
    rows = data if isinstance(data, pd.DataFrame) else Source(_path(data))
    return predict_rows(os.fspath(model), rows)[0]


@_with_keywords(*holders_of("open"))
def workbench(data: Data = None, **options: Any) -> None:
    """Open the workbench in this terminal, and return when the user quits."""
    from penguin_tui.tui.launch import launch

    try:
        launch(load(data), options)
    finally:
        gc.unfreeze()  # the caller's objects must stay collectable
