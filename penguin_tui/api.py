"""The Python API. The commands go through it too."""

import gc
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from penguin_tui import words
from penguin_tui.errors import SettingError, unknown
from penguin_tui.explore.subset import Subset
from penguin_tui.explore.views import plot_report, summary_report
from penguin_tui.export import files
from penguin_tui.export.document import DOCUMENT_SUFFIXES, document
from penguin_tui.export.frames import frame_of, json_of
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes, rows_frame
from penguin_tui.registry import Task, Value
from penguin_tui.render.lines import Line, plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.report import Ints, OnProgress, Prose, Report, View
from penguin_tui.spec import Action, Experiment, Kind, Source, changed_fields
from penguin_tui.table.filters import matching_rows
from penguin_tui.table.read import from_frame, read_table, with_kind
from penguin_tui.table.request import column_names, experiment_for
from penguin_tui.table.table import Table

Data: TypeAlias = Table | pd.DataFrame | str | os.PathLike[str] | None
"""A loaded table, a DataFrame or a path. None is the bundled penguins."""
Names = str | Sequence[str]


class Options(TypedDict, total=False):
    """The commands' options, under the names of `Experiment`'s fields."""

    target: str
    features: Names
    task: Task
    model: str
    params: Mapping[str, Value]
    where: Names
    missing: Literal["fill", "drop"]
    by: Names
    seed: int
    test_size: float
    test_file: str | os.PathLike[str]
    cv: int
    shuffle: bool
    repeats: int
    group: str
    time: str
    k: int | None
    against: str | None
    scale: bool
    numeric: int
    categorical: int
    rank: Literal["score", "aicc"]
    budget: float
    views: Names
    axes: Names
    jobs: int
    dask: str


@dataclass(frozen=True, repr=False)
class Result:
    """A report and the table that it is about. Printing it draws its first view."""

    table: Table
    report: Report
    positions: Ints

    @property
    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        return json_of(self.table, self.report)

    @property
    def views(self) -> list[str]:
        return [view.name for view in self.report.views]

    def frames(self, view: str | None = None) -> list[pd.DataFrame]:
        """The figures of a view as DataFrames, in the order that they are drawn."""
        figures = self._view(view).figures or ()
        return [frame for frame in map(frame_of, figures) if frame is not None]

    def rows(self) -> pd.DataFrame:
        """The rows that passed the filters, with held-out predictions or clusters."""
        return rows_frame(self.table, self.positions, self.report.outcomes)

    def lines(self, views: Sequence[str], width: int, look: Look) -> list[Line]:
        """The headline and checks, the named views or else the first, then the notes."""
        report, painter = self.report, Painter(look)
        names = self.views if "all" in views else views
        shown = [self._view(name) for name in names] or [self._view(None)]
        lines: list[Line] = []
        for view in shown:
            heading = (Prose((f"── {view.name} ──",), "quiet"),) * (len(shown) > 1)
            page = Page(
                report.headline if view is shown[0] else "", (*heading, *(view.figures or ()))
            )
            if view is shown[0]:
                page = replace(page, checks=report.checks)
            if view is shown[-1]:
                page = replace(page, notes=(*self.table.notes, *report.notes))
            lines += [[]] * bool(lines) + painter.page(page, width)
        return lines

    def text(self, view: str | None = None, width: int | None = None) -> str:
        width = width or shutil.get_terminal_size((100, 24)).columns
        return plain(self.lines([view] if view else [], width, Look(colours=0)))

    def __repr__(self) -> str:
        return self.text()

    def script(self) -> str:
        """A program that gives the same result with only pandas and scikit-learn."""
        from penguin_tui.learn.script import script_for

        return script_for(self.table, self._experiment())

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write what the name's ending asks for: .py, .skops, .html, .md, .csv or .parquet."""
        inputs = files.inputs_of(self.table, self.report.experiment)
        endings = (".py", ".skops", *DOCUMENT_SUFFIXES, *ROW_SUFFIXES)
        target = files.destination(path, inputs, overwrite, *endings)
        files.write_whole(target, self.content(target.suffix.lower()))

    def content(self, suffix: str) -> bytes:
        if suffix == ".py":
            return self.script().encode()
        if suffix == ".skops":
            from penguin_tui.learn.model_file import model_bytes

            return model_bytes(self.table, self._experiment())
        if suffix in DOCUMENT_SUFFIXES:
            return document(self.table, self.report, suffix)
        return rows_bytes(self.rows(), suffix)

    def _experiment(self) -> Experiment:
        if self.report.adoptable is None:
            raise SettingError("this result has no model of its own; train or cluster first")
        return self.report.adoptable

    def _view(self, name: str | None) -> View:
        view = self.report.view(name) if name else self.report.views[0]
        if view is None:
            raise unknown("view", name or "", map(str.lower, self.views))
        if view.figures is None and self.report.experiment:
            options = replace(self.report.experiment, views=(view.name,))
            return run(self.table, options).report.view(view.name) or view
        return view


def load(
    data: Data = None,
    *,
    raw: bool = False,
    separator: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    gaps: Sequence[str] | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    kinds: Mapping[str, Kind] | None = None,
    sample: int | None = None,
) -> Table:
    """Read a table as the workbench would. Its `frame` is the DataFrame, and `notes` says how."""
    source = Source(
        raw=raw,
        separator=separator,
        encoding=encoding,
        header=header,
        gaps=None if gaps is None else tuple(gaps),
        sheet=None if sheet is None else str(sheet),
        decimal=decimal,
        day_first=day_first,
        kinds=tuple((kinds or {}).items()),
        sample=sample,
    )
    if not isinstance(data, Table | pd.DataFrame):
        return read_table(replace(source, path=_path(data)))
    if unused := changed_fields(replace(source, kinds=()), Source()):
        raise SettingError(f"{words.listing(list(unused))} can only apply to a file")
    if isinstance(data, pd.DataFrame):
        return from_frame(data, kinds=source.kinds)
    return reduce(lambda table, pair: with_kind(table, *pair), source.kinds, data)


def _path(given: str | os.PathLike[str] | None) -> str | None:
    return None if given is None else os.fspath(given)


def _subset(data: Data, where: Names) -> Subset:
    table = load(data)
    return Subset(table, matching_rows(table, [where] if isinstance(where, str) else where))


def summary(
    data: Data = None,
    *,
    by: Names = (),
    where: Names = (),
    column: str | None = None,
    view: str | None = None,
) -> Result:
    """Describe every column, overall or in groups."""
    subset = _subset(data, where)
    report = summary_report(subset, column_names(subset.table, by), view, column)
    return Result(subset.table, report, subset.positions)


def plot(
    data: Data = None,
    *,
    x: str | None = None,
    y: str | None = None,
    color: str | None = None,
    where: Names = (),
    view: str | None = None,
) -> Result:
    """The plot that suits the columns' kinds."""
    subset = _subset(data, where)
    return Result(subset.table, plot_report(subset, x, y, color, view), subset.positions)


def run(table: Table, experiment: Experiment, on_progress: OnProgress | None = None) -> Result:
    from penguin_tui.learn import run as learn

    report = learn.run(table, experiment, on_progress)
    return Result(table, report, matching_rows(table, experiment.where))


def _run(action: Action, data: Data, options: Mapping[str, Any]) -> Result:
    from penguin_tui.learn.parallel import workers

    table, chosen = load(data), dict(options)
    with workers(chosen.pop("jobs", None), chosen.pop("dask", None)):
        return run(table, experiment_for(table, action, chosen))


def train(data: Data = None, **options: Unpack[Options]) -> Result:
    """Fit a model and score it on rows that it has not seen."""
    return _run("train", data, options)


def cluster(data: Data = None, **options: Unpack[Options]) -> Result:
    """Look for natural groups with k-means."""
    return _run("cluster", data, options)


def search(data: Data = None, **options: Unpack[Options]) -> Result:
    """Rank subsets of the features."""
    return _run("search", data, options)


def compare(data: Data = None, **options: Unpack[Options]) -> Result:
    """Rank many models, and estimate the best score that the features allow."""
    return _run("compare", data, options)


def predict(model: str | os.PathLike[str], data: Data) -> pd.DataFrame:
    """The rows, in order, with a saved model's `prediction` and probabilities."""
    from penguin_tui.learn.predict import predict_rows

    if isinstance(data, Table):
        return predict(model, data.frame)
    rows = data if isinstance(data, pd.DataFrame) else Source(_path(data))
    return predict_rows(os.fspath(model), rows)[0]


def workbench(data: Data = None, **options: Unpack[Options]) -> None:
    """Open the workbench in this terminal, and return when the user quits."""
    from penguin_tui.tui.launch import launch

    try:
        launch(load(data), dict(options))
    finally:
        gc.unfreeze()  # the caller's objects must stay collectable
