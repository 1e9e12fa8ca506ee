"""Everything that the screen shows. Panes read it, and commands change it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from penguin_tui.explore.subset import Selection, Subset
from penguin_tui.report import Ints, Progress, Report, Rows
from penguin_tui.spec import Experiment, Kind
from penguin_tui.table.filters import matching_rows
from penguin_tui.table.outcomes import outcome_frame
from penguin_tui.table.roles import starting_experiment, suggested_target
from penguin_tui.table.table import Column, Table
from penguin_tui.tui.background import Background
from penguin_tui.tui.history import History

PaneName = Literal["data", "summary", "model", "results"]
_SMALL_CELLS = 100_000


@dataclass(frozen=True)
class Arrangement:
    """How the table is shown. None of it changes a model."""

    sort: tuple[tuple[str, bool], ...] = ()
    """Columns, each with whether it descends."""
    hidden: tuple[str, ...] = ()
    frozen: tuple[str, ...] = ()
    colour: str | None = None
    groups: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drill:
    """The rows behind a part of a figure, as a table of their own, and the way back."""

    title: str
    subset: Subset
    origins: Ints
    back: Callable[[], None]


@dataclass
class Workspace:
    table: Table
    experiment: Experiment
    background: Background
    arrangement: Arrangement = field(default_factory=Arrangement)
    history: History = field(default_factory=History)
    kinds: tuple[tuple[str, Kind], ...] = ()
    """The kinds that the user chose by key."""
    loading: bool = False
    """Whether the table is only the file's first rows so far."""

    focus: PaneName = "data"
    zoomed: bool = False
    row: int = 0
    """The cursor's place among the rows as they are shown."""
    column: str = ""
    drills: list[Drill] = field(default_factory=list)
    needle: str = ""

    showing: Literal["plots", "model", "history"] = "plots"
    live: bool = False
    """After the first run, every change runs again."""
    report: Report | None = None
    report_is_stale: bool = False
    error: str = ""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        self.use(self.table)

    def use(self, table: Table) -> None:
        self.table, self.drills = table, []
        self._everything = Subset(table, np.arange(len(table)))
        self.background.forget()
        self.background.inline = table.frame.size <= _SMALL_CELLS

    @property
    def subset(self) -> Subset:
        """The rows that pass the filters."""
        table, where, everything = self.table, self.experiment.where, self._everything
        if not where:
            return everything
        subset = self.background.latest(
            "filtering", where, lambda: Subset(table, matching_rows(table, where))
        )
        return everything if subset is None else subset

    @property
    def shown(self) -> Subset:
        """What Data and Summary show."""
        return self.drills[-1].subset if self.drills else self.subset

    @property
    def order(self) -> Ints:
        shown = self.shown
        keys = [key for key in self.arrangement.sort if key[0] in shown.table.columns]
        if not keys:
            return shown.positions
        known = self.background.latest(
            "sorting", (shown, keys), lambda: (shown, shown.sorted_by(keys))
        )
        return known[1] if known and known[0] is shown else shown.positions

    @property
    def has_its_rows(self) -> bool:
        """Whether the rows are loaded, filtered and sorted as asked. Asking starts that work."""
        _ = self.order
        return not (
            self.loading or {"converting", "filtering", "sorting"} & set(self.background.at_work)
        )

    @property
    def columns(self) -> list[str]:
        """The visible columns, frozen ones first."""
        names, hidden, frozen = (
            self.shown.table.columns,
            self.arrangement.hidden,
            self.arrangement.frozen,
        )
        visible = [name for name in names if name not in hidden] or list(names)
        return sorted(visible, key=lambda name: name not in frozen)

    @property
    def cursor_column(self) -> str:
        columns = self.columns
        return self.column if self.column in columns else columns[0]

    @property
    def cursor_position(self) -> int | None:
        """The cursor's row in the shown table, or None if no row is shown."""
        order = self.order
        return int(order[min(self.row, len(order) - 1)]) if len(order) else None

    def row_numbers(self, positions: Ints) -> Ints:
        """Shown rows as they count in the file, from 1."""
        return (self.drills[-1].origins[positions] if self.drills else positions) + 1

    def selection(self, subset: Subset) -> Selection:
        names, arrangement = subset.table.columns, self.arrangement
        column = self.cursor_column if self.cursor_column in names else next(iter(names))
        groups = tuple(name for name in arrangement.groups if name in names)
        colour = arrangement.colour if arrangement.colour in names else None
        return Selection(subset, column, colour, groups, arrangement.axes)

    def arrange(self, **changes: Any) -> None:
        self.arrangement = replace(self.arrangement, **changes)

    def drill(self, rows: Rows, report: Report | None, back: Callable[[], None]) -> None:
        """Open rows of the table, or from Summary, of the rows that are already open."""
        if self.focus != "summary":
            self.drills.clear()
        source, positions = self.shown.table, np.unique(rows.select())
        outcomes, title = report.outcomes if report else None, rows.title
        if outcomes and outcomes.test_table is not None and positions[0] >= len(source):
            source, positions = outcomes.test_table, positions - len(source)
            title += ", in the test file"
        elif outcomes and outcomes.test_table is not None:
            outcomes = None
        added = outcome_frame(outcomes, source.columns).reindex(positions)
        frame = source.frame.iloc[positions].join(added).reset_index(drop=True)
        columns = dict(source.columns)
        if report and (experiment := report.experiment):
            truth = experiment.against if experiment.action == "cluster" else experiment.target
            columns = {
                **({truth: columns[truth]} if truth else {}),
                **{
                    name: Column(name, "number" if cells.dtype.kind == "f" else "category")
                    for name, cells in added.items()
                },
                **columns,
            }
        subset = Subset(Table(source.name, frame, columns), np.arange(len(positions)))
        self.drills.append(Drill(title, subset, self.row_numbers(positions) - 1, back))


def opening_experiment(table: Table) -> Experiment:
    """The starting experiment, with a suggested target where the table brings none."""
    experiment = starting_experiment(table)
    return experiment if experiment.target else replace(experiment, target=suggested_target(table))
