"""Opening a table: its first rows at once, then all of it with its stored workspace."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from penguin_tui import words
from penguin_tui.data.editing import names_between, shaped
from penguin_tui.data.formats.unpack import file_digest
from penguin_tui.data.origin import SEPARATED
from penguin_tui.data.read import notes_on, preview, read_table
from penguin_tui.data.requests import settings_for, starting_settings, with_starting_model
from penguin_tui.data.roles import check_columns, suggested_target
from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.spec.columns import KindChoice
from penguin_tui.spec.options import taken
from penguin_tui.spec.requests import REQUESTS
from penguin_tui.spec.settings import Settings
from penguin_tui.spec.source import Source
from penguin_tui.spec.table_options import StepOptions
from penguin_tui.tui.state.columns import carry_names
from penguin_tui.tui.state.history import History, Run
from penguin_tui.tui.state.store import Store, data_digest, store_path
from penguin_tui.tui.state.stored import Choices
from penguin_tui.tui.state.target import with_target
from penguin_tui.tui.state.workspace import Arrangement, Workspace

_PREVIEW_ROWS = 200


class Opened(NamedTuple):
    workspace: Workspace
    store: Store
    notice: str


def first_rows(data: Source | Table) -> Opened | None:
    """A large file's first rows, to show while the rest loads."""
    if not (isinstance(data, Source) and data.is_large):
        return None
    if (head := preview(data, _PREVIEW_ROWS)) is None:
        return None
    workspace = Workspace(Subset.of(head), _opening_settings(head), Arrangement(), History(), True)
    return Opened(workspace, Store(None, print), "")


def load_workspace(
    data: Source | Table, options: Mapping[str, Any], fresh: bool, warn: Callable[[str], object]
) -> Opened:
    """Read the table and restore its workspace. The options override what was stored."""
    options, kinds = dict(options), data.kinds if isinstance(data, Source) else ()
    as_read = read_table(replace(data, kinds=())) if isinstance(data, Source) else data
    store, subset = Store(store_path(as_read.source), warn), Subset.of(as_read)
    stored, runs = store.load(as_read, fresh)
    history = _history(as_read, runs)
    settings = _opening_settings(subset.table)
    arrangement, notice = Arrangement(colour=settings.train.target), ""
    if stored:
        kept = words.count(len(history.runs), "run")
        try:
            subset = _restored(subset, stored)
            settings, arrangement = stored.settings, stored.arrangement
            notice = (
                f"Your workspace is back, with {kept} in the history (H). --fresh starts clean."
            )
        except PenguinError:
            notice = f"The stored settings no longer fit this file. The history (H) keeps {kept}."
    workspace = Workspace(subset, settings, arrangement, history)
    _take_step_options(workspace, StepOptions(**taken(StepOptions, options)), kinds)
    table, settings, arrangement = workspace.table, workspace.settings, workspace.arrangement
    if not stored and workspace.subset.steps:  # the columns are not what was suggested from
        settings = _opening_settings(table)
        arrangement = replace(arrangement, colour=settings.train.target)
    notice = notice or _opening_notice(
        table, None if options.get("target") else settings.train.target
    )
    if options.get("target"):
        target = table.column(str(options["target"])).name
        settings = settings.with_request(with_target(table, settings.train, target))
        arrangement = replace(arrangement, colour=target)
    settings = settings_for(table, options, settings)
    return Opened(Workspace(workspace.subset, settings, arrangement, history), store, notice)


def _take_step_options(
    workspace: Workspace, options: StepOptions, kinds: Iterable[tuple[str, KindChoice]]
) -> None:
    """Filters take the place of stored ones, and all else is added to what was stored."""
    before = workspace.subset
    kept = [step for step in before.steps if not (options.where and isinstance(step, Filter))]
    workspace.subset = shaped(before.with_steps(kept), options, kinds)
    names = names_between(before.table, workspace.table)
    names |= {old: new for old, new in options.rename if old in before.table.sources}
    carry_names(workspace, names)
    if names:
        workspace.history.rename(workspace.subset, names)


def _opening_notice(table: Table, guessed: str | None) -> str:
    """What bears on a model: rows and values that were not taken as they stand, and the target."""
    usable = [name for name, column in table.columns.items() if not column.exclusion_reason]
    notes = [note for note in notes_on(table, usable) if not note.startswith(SEPARATED)]
    said = [*notes[:1], f"Press i for {len(notes) - 1} more."] if len(notes) > 1 else notes
    if all(re.fullmatch(r"column_\d+", name) for name in table.columns):
        return " ".join([*said, "A names a column, and M names them all."])
    if guessed and table.source and table.source.path:
        said.append(f"The target is {guessed}; T picks the cursor's column.")
    return " ".join(said)


def _opening_settings(table: Table) -> Settings:
    """The starting settings, with a suggested target where the table brings none."""
    settings = starting_settings(table)
    request = replace(settings.train, target=settings.train.target or suggested_target(table))
    return settings.with_request(with_starting_model(table, request))


def _history(table: Table, runs: list[Run]) -> History:
    paths = {run.test_file for run in runs}
    history = History(data_digest(table.source), {path: file_digest(path or "") for path in paths})
    for run in {
        run.time: run for run in runs
    }.values():  # a later line on a run replaces the earlier
        history.add(run)
    return history


def _restored(subset: Subset, stored: Choices) -> Subset:
    """The table after the stored steps, or an error if the choices name what it lacks."""
    subset = subset.with_steps(stored.steps)
    for action in REQUESTS:
        check_columns(subset.table, stored.settings.request(action))
    for name in (
        *filter(None, [stored.arrangement.colour, stored.arrangement.slice]),
        *stored.arrangement.axes,
    ):
        subset.table.column(name)
    return subset
