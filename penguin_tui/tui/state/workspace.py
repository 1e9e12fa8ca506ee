"""Everything that the screen shows. Panes read it, and commands change it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from penguin_tui.data.roles import task_of
from penguin_tui.data.steps import filters_in
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.compare import CompareReport
from penguin_tui.results.figures import Ints, Rows
from penguin_tui.results.report import Progress, Report, View
from penguin_tui.results.search import SearchReport
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.requests import CompareRequest, Request, SupervisedRequest, TrainRequest
from penguin_tui.spec.settings import Settings
from penguin_tui.tui.state.history import History
from penguin_tui.tui.state.opened import OpenedRows, Predictions, with_outcomes

PaneName = Literal["data", "summary", "model", "results"]
PANES: tuple[PaneName, ...] = ("data", "summary", "model", "results")
TABLE_PANES: tuple[PaneName, ...] = ("data", "summary")
MODEL_PANES: tuple[PaneName, ...] = ("model", "results")
_ROWS_FOR_ONE_SPLIT = 10_000
SortKeys = tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class Arrangement:
    """How the table is shown. None of it changes a model."""

    sort: SortKeys = ()
    """The columns to sort by, each with whether it descends."""
    hidden: tuple[str, ...] = ()
    frozen: tuple[str, ...] = ()
    colour: str | None = None
    groups: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()
    log_axes: bool | None = None
    slice: str | None = None
    """The column by which a model's score is sliced."""


@dataclass(frozen=True)
class Question:
    """All that a result depends on: the table after its steps, and the request."""

    subset: Subset
    request: Request


class Answer(NamedTuple):
    question: Question
    report: Report


@dataclass
class Workspace:
    subset: Subset
    settings: Settings
    arrangement: Arrangement
    history: History
    loading: bool = False
    """Whether the table is only the file's first rows so far."""
    action: str = TrainRequest.action

    focus: PaneName = "data"
    zoomed: bool = False
    row: int = 0
    """The cursor's place among the rows as they are shown."""
    column: str = ""
    opened: list[OpenedRows] = field(default_factory=list)
    sorted_rows: tuple[Subset, Ints] | None = None
    """The last rows that were sorted, and their order."""
    needle: str = ""

    showing: Literal["plots", "model", "history"] = "plots"
    live: bool = False
    """After the first run, every change runs again."""
    answer: Answer | None = None
    leaderboard: Answer | None = None
    explained: tuple[Question, View] | None = None
    """These are the last leaderboard and the last what-if, which a report may hold."""
    error: str = ""
    progress: Progress | None = None

    @property
    def table(self) -> Table:
        return self.subset.table

    @property
    def filters(self) -> list[str]:
        return filters_in(self.subset.steps)

    @property
    def request(self) -> Request:
        return self.settings.request(self.action)

    @property
    def target(self) -> str | None:
        return self.settings.train.target

    def choose(self, request: Request) -> None:
        """Take this request's action and options. Plots coloured by the target follow it."""
        before = self.target
        self.settings, self.action = self.settings.with_request(request), request.action
        if self.target != before and self.arrangement.colour == before:
            self.arrange(colour=self.target)

    def choose_in_form(self, request: Request) -> None:
        """After the first run, a change in the form also brings the result into view."""
        self.choose(request)
        if self.live:
            self.showing = "model"

    @property
    def question(self) -> Question:
        return Question(self.subset, self.request)

    @property
    def full_request(self) -> Request:
        """The request as it runs. A leaderboard also ranks the user's own attempts."""
        if not isinstance(request := self.request, CompareRequest):
            return request
        tried = self.history.attempts(self.subset, request)
        return replace(request, also=tuple(dict.fromkeys([*request.also, *tried])))

    @property
    def report(self) -> Report | None:
        """The latest report, which may be unfinished or for earlier settings."""
        return self.answer.report if self.answer else None

    @property
    def is_stale(self) -> bool:
        return self.answer is not None and self.answer.question != self.question

    @property
    def current_report(self) -> Report | None:
        """The finished report for the settings on screen, if there is one."""
        report = self.report
        return report if report and report.finished and not (self.is_stale or self.error) else None

    @property
    def model_in_hand(self) -> TrainRequest:
        """The winner of the ranking on screen, or else the model in the form."""
        report = self.current_report
        if isinstance(report, CompareReport | SearchReport):
            return self.adopted(report.best_request)
        return self.settings.train

    def adopted(self, ranked: TrainRequest) -> TrainRequest:
        """A ranked model, to work with. Of many rows, one split tells as much as the folds do."""
        is_large = len(self.subset) >= _ROWS_FOR_ONE_SPLIT and not ranked.has_groups
        return (
            replace(ranked, cv=self.request.cv)
            if is_large and isinstance(self.request, SupervisedRequest)
            else ranked
        )

    def leaderboard_for(self, report: TrainReport) -> Report | None:
        """The last leaderboard, if it ranked models for the same rows and question."""
        if self.leaderboard is None:
            return None
        question, ranking = self.leaderboard
        assert isinstance(ranking, CompareReport)
        asked = ranking.best_request.target, ranking.features
        is_same = question.subset is self.subset and asked == (
            report.request.target,
            report.features,
        )
        return ranking if is_same else None

    @property
    def class_names(self) -> tuple[str, ...]:
        """The target's classes among the rows; of many, only a few."""
        request = self.settings.train
        if not request.target or task_of(self.table, request) == "regression":
            return ()
        return self.subset.class_names(request.target)

    @property
    def shown(self) -> Subset:
        """What Data and Summary show."""
        return self.opened[-1].subset if self.opened else self.subset

    @property
    def predictions(self) -> Predictions | None:
        """The new file whose rows are open, if one is."""
        return self.opened[0].predictions if self.opened else None

    @property
    def sort_keys(self) -> SortKeys:
        return tuple(key for key in self.arrangement.sort if key[0] in self.shown.table.columns)

    @property
    def order(self) -> Ints:
        if self.sort_keys and self.sorted_rows and self.sorted_rows[0] is self.shown:
            return self.sorted_rows[1]
        return self.shown.positions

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
        return (self.opened[-1].origins[positions] if self.opened else positions) + 1

    def viewpoint(self, subset: Subset) -> Viewpoint:
        names, arrangement = subset.table.columns, self.arrangement
        column = self.cursor_column if self.cursor_column in names else next(iter(names))
        groups = tuple(name for name in arrangement.groups if name in names)
        colour = arrangement.colour if arrangement.colour in names else None
        return Viewpoint(subset, column, colour, groups, arrangement.axes, arrangement.log_axes)

    def arrange(self, **changes: Any) -> None:
        self.arrangement = replace(self.arrangement, **changes)

    def leave_for_rows(self) -> Callable[[], None]:
        """Go to the top of Data, and return the way back."""
        place = self.focus, self.row, self.column
        self.focus, self.row, self.column = "data", 0, ""

        def back() -> None:
            self.focus, self.row, self.column = place

        return back

    def open_rows(
        self, rows: Rows, report: Report | None, back: Callable[[], None], within: bool = False
    ) -> None:
        """Open rows of the table or, `within` them, of the rows that are already open."""
        if not within:
            self.opened.clear()
        table, positions = self.shown.table, np.unique(rows.select())
        outcomes, title = report.outcomes if report else None, rows.title
        if outcomes and outcomes.test_table is not None and positions[0] >= len(table):
            table, positions = outcomes.test_table, positions - len(table)
            title += ", in the test file"
        elif outcomes and outcomes.test_table is not None:
            outcomes = None
        subset = Subset.of(with_outcomes(table, positions, report, outcomes))
        self.opened.append(OpenedRows(title, subset, self.row_numbers(positions) - 1, report, back))


def toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name) if name in names else (*names, name)
