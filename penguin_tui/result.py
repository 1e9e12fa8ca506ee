"""What the Python API returns: a report, as text, numbers, frames and files."""

import inspect
import shutil
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from penguin_tui import words
from penguin_tui.data.read import origin_of, with_own_index
from penguin_tui.data.subset import Subset
from penguin_tui.errors import PenguinWarning, unknown
from penguin_tui.export import files
from penguin_tui.export.document import DOCUMENT_SUFFIXES, REPORTED_VIEWS, document
from penguin_tui.export.frames import frame_of, json_of
from penguin_tui.export.page.figures import html_fragment
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes, rows_frame
from penguin_tui.render.lines import Line, gap_if, plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Ints, Prose
from penguin_tui.results.report import Report, View
from penguin_tui.spec.display import Display


def warn_of(notes: Iterable[str]) -> None:
    """Each note as a warning that points at the caller's own line."""
    package, frame, level = __name__.split(".")[0], inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] == package:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(words.inert(note), PenguinWarning, stacklevel=level)


@dataclass(frozen=True, repr=False)
class Result:
    """A report and the rows that it is about. Printing it draws its first view."""

    subset: Subset
    report: Report
    shown: Ints | None = None
    """The rows that a filter on the run's own columns picked."""
    display: Display = field(default_factory=Display)
    workers: Callable[[], AbstractContextManager[None]] = nullcontext
    """The cores that a view or a file may take, if it has yet to be computed."""

    @property
    def data(self) -> dict[str, Any]:
        """What `--json` prints."""
        return json_of(self.subset.table, self.report)

    @property
    def views(self) -> list[str]:
        return [view.name for view in self.report.views]

    def frames(self, view: str | None = None) -> list[pd.DataFrame]:
        """The figures of a view as DataFrames, in the order that they are drawn."""
        shown, index = self._view(view), self._index
        frames = [frame for frame in map(frame_of, shown.figures or ()) if frame is not None]
        if index is None or shown.name != "Mistakes":
            return frames
        return [frame.set_axis(index[frame["row"] - 1]) for frame in frames]

    def rows(self) -> pd.DataFrame:
        """The rows that passed the filters, with held-out predictions or clusters.

        Those of a DataFrame keep its index.
        """
        rows = self._rows()
        return rows if self._index is None else with_own_index(self.subset.table, rows)

    def _rows(self) -> pd.DataFrame:
        rows = rows_frame(self.subset.table, self.subset.positions, self.report.outcomes)
        return rows if self.shown is None else rows.loc[self.shown]

    @property
    def _index(self) -> pd.Index | None:
        """The index of the DataFrame whose rows were scored, if they were a DataFrame's."""
        outcomes = self.report.outcomes
        on_test_file = outcomes and outcomes.test_table is not None
        return None if on_test_file else origin_of(self.subset.table).index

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

    def _repr_html_(self) -> str:
        """For a notebook: the first view, as a report would have it."""
        report = self.report
        above = Prose((report.headline,), "lead"), Prose(report.checks, "warning")
        notes = Prose((*self.subset.table.notes, *report.notes), "notes")
        return html_fragment([*above, *(self._view(None).figures or ()), notes])

    def script(self) -> str:
        """A program that gives the same result with only pandas and scikit-learn."""
        from penguin_tui.export.script.program import script_for

        files.check_test_file(self.report)
        with self.workers():
            return script_for(self.subset, self.report.one_model())

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write what the name's ending asks for: .py, .skops, .html, .md, .csv or .parquet."""
        inputs = files.inputs_of(self.subset.table, self.report.request)
        endings = (".py", ".skops", *DOCUMENT_SUFFIXES, *ROW_SUFFIXES)
        target = files.destination(path, inputs, overwrite, *endings)
        files.write_whole(target, self.content(target.suffix.lower(), lambda note: warn_of([note])))

    def content(self, suffix: str, tell: Callable[[str], object]) -> bytes:
        if suffix == ".py":
            return self.script().encode()
        if suffix == ".skops":
            from penguin_tui.learn.saved.model_file import model_bytes

            files.check_test_file(self.report)
            with self.workers():
                return model_bytes(self.subset, self.report.one_model())
        if suffix in DOCUMENT_SUFFIXES:
            return document(self.subset, self._with_views(REPORTED_VIEWS), suffix)
        return rows_bytes(self._rows(), suffix, tell)

    def _view(self, name: str | None) -> View:
        name = name or ("slices" if self.display.slice else None)
        view = self.report.view(name) if name else self.report.views[0]
        if view is None:
            raise unknown("view", name or "", map(str.lower, self.views))
        return self._with_views([view.name]).view(view.name) or view

    def _with_views(self, names: Sequence[str]) -> Report:
        """The report with these views computed, if they were not."""
        report = self.report
        if not (report.request and report.lacks(names)):
            return report
        from penguin_tui.learn.run import run

        display = replace(self.display, views=tuple(names))
        with self.workers():
            return report.with_views_of(run(self.subset, report.request, display))
