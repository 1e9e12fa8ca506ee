"""Opening a table: its first rows at once, then all of it, then its stored workspace."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penguin_tui import words
from penguin_tui.errors import PenguinError
from penguin_tui.spec import Source
from penguin_tui.table.filters import parse_filter
from penguin_tui.table.read import preview, read_table, with_kind
from penguin_tui.table.request import check_fit, experiment_for
from penguin_tui.table.table import Table
from penguin_tui.tui.form.fields import with_target
from penguin_tui.tui.history import History
from penguin_tui.tui.store import Store, Stored, data_digest
from penguin_tui.tui.workspace import Arrangement, Workspace, opening_experiment

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_LARGE_BYTES = 5_000_000
_PREVIEW_ROWS = 200


class Opening:
    """The first table. A small one is read before the screen, so a mistake goes to the shell."""

    def __init__(
        self, app: "Workbench", data: Source | Table, options: dict[str, Any], tour: bool
    ) -> None:
        self.app, self.data, self.options, self.tour = app, data, options, tour
        self.fresh = options.pop("fresh", False) or tour
        head = (
            preview(data, _PREVIEW_ROWS) if isinstance(data, Source) and _is_large(data) else None
        )
        if head is None:
            take_up(app, *read(data), options, self.fresh)
        else:
            experiment = replace(opening_experiment(head), features=None)
            workspace = Workspace(head, experiment, app.background, loading=True)
            app.show(workspace, Store(None, app.tell))

    def finish(self) -> None:
        if self.app.workspace.loading:
            self.app.background.start("loading", self._read_whole, self._loaded)
        else:
            self._begin()

    def _read_whole(self) -> tuple[Table, str] | PenguinError:
        try:
            return read(self.data)
        except PenguinError as error:
            return error
        except MemoryError:
            return PenguinError("the table does not fit in memory; read part of it with --sample N")

    def _loaded(self, outcome: tuple[Table, str] | PenguinError) -> None:
        app, before = self.app, self.app.workspace
        try:
            if isinstance(outcome, PenguinError):
                raise outcome
            take_up(app, *outcome, self.options, self.fresh)
        except PenguinError as error:
            app.failure = str(error)
            app.exit()
            return
        app.workspace.row, app.workspace.column = before.row, before.column
        app.workspace.focus = before.focus
        self._begin()

    def _begin(self) -> None:
        self.app.runner.use(self.app.workspace.table)
        if self.tour:
            self.app.press("L")


def _is_large(source: Source) -> bool:
    path = source.path or ""
    return os.path.isfile(path) and Path(path).stat().st_size > _LARGE_BYTES


def read(data: Source | Table) -> tuple[Table, str]:
    """The table and a digest of its data."""
    table = read_table(data) if isinstance(data, Source) else data
    return table, data_digest(table.source)


def take_up(
    app: "Workbench", table: Table, digest: str, options: Mapping[str, Any], fresh: bool
) -> None:
    app.tell("")
    store = Store(table.source, lambda notice: app.soon(app.tell, notice, True))
    stored = None if fresh else store.load()
    experiment = opening_experiment(table)
    restored = Stored(experiment, Arrangement(colour=experiment.target))
    notice = " ".join(table.notes[:2]) + " Press i for the rest." * (len(table.notes) > 2)
    if stored:
        runs = words.count(len(stored.history), "run")
        try:
            table, restored = _restored(table, stored), stored
            notice = (
                f"Your workspace is back, with {runs} in the history (H). --fresh starts clean."
            )
        except PenguinError:
            restored = replace(restored, history=stored.history)
            notice = f"The stored settings no longer fit this file. The history (H) keeps {runs}."
    experiment, arrangement = restored.experiment, restored.arrangement
    if options.get("target"):
        experiment = with_target(table, experiment, table.column(options["target"]).name)
        arrangement = replace(arrangement, colour=experiment.target)
    experiment = experiment_for(table, "train", options, experiment)
    experiment = replace(
        experiment, where=tuple(str(parse_filter(table, w)) for w in experiment.where)
    )
    history = History(restored.history, digest)
    app.show(
        Workspace(table, experiment, app.background, arrangement, history, restored.kinds), store
    )
    if not app.notice:
        app.tell(notice)


def _restored(table: Table, stored: Stored) -> Table:
    """The table with the stored kinds; an error if the stored settings name what it lacks."""
    by_option = dict(table.source.kinds if table.source else ())
    for name, kind in stored.kinds:
        table = table if name in by_option else with_kind(table, name, kind)
    check_fit(table, stored.experiment)
    for name in (*filter(None, [stored.arrangement.colour]), *stored.arrangement.axes):
        table.column(name)
    return table
