"""What every action's report has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Cell, Classes, Figure, Floats, Ints
from penguin_tui.results.ties import Tie
from penguin_tui.spec.requests import Request

QUESTIONS = {
    "Score": "How good is it?",
    "Why": "What drives it?",
    "Fails": "Where does it fail?",
    "Trust": "Can I trust it?",
    "Better": "Could it be better?",
}


@dataclass(frozen=True)
class View:
    """One page of a report. The cursor moves in its first figure that has links."""

    name: str
    figures: tuple[Figure, ...] | None
    """It is None for a costly view that was not asked for."""
    help: str = ""
    """A sentence or two on how to read the view."""
    keys: str = ""
    """What the screen's keys do in it, which a written report has no use for."""
    question: str = ""
    """Which of `QUESTIONS` it answers, if its report has so many views as to need them."""
    is_whole: bool = True
    """It is False where costly parts were left out, which asking for the view fills in."""

    @property
    def is_pending(self) -> bool:
        return self.figures is None or not self.is_whole


@dataclass(frozen=True, eq=False)
class Outcomes:
    """New columns for rows of the table: predictions and probabilities, or clusters."""

    positions: Ints
    columns: Mapping[str, Classes | Floats]
    test_table: Any = None
    """The test file's table, where the positions are its rows and not the user's table's."""


@dataclass(frozen=True)
class Score:
    """A run in one number, for the history."""

    metric: str
    value: float | None
    text: str
    """The score as it is shown, such as `98 of 103` or `R² 0.73`."""
    test_set: str = ""
    """A digest of the target and the rows that were scored."""
    test_file: str = ""
    """A digest of the test file, if there was one."""
    short: str = ""
    """The text where the model is named beside it, if that differs."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(ABC):
    """Each action's subclass holds its numbers, and makes its sentences and JSON from them."""

    views: tuple[View, ...]
    checks: tuple[str, ...] = ()
    """The reasons to doubt the result."""
    notes: tuple[str, ...] = ()
    request: Request | None = None
    """The request as it ran, with its task and features filled in."""
    tie: Tie | None = None
    """Why it ran with a stricter split than was asked for, if it did."""
    outcomes: Outcomes | None = None
    finished: bool = True
    """It is False for what a run sends while it is still at work."""
    provisional: str = ""
    """Where it only stands in until the full result is in, a sentence that says so."""

    @abstractmethod
    def sentences(self) -> tuple[str, ...]:
        """The headline, with the main sentence first."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What `--json` prints, less the headline, the checks and the notes."""

    def brief(self) -> tuple[str, ...]:
        """As much of the headline as must stand above every view."""
        return self.sentences()

    @property
    def headline(self) -> str:
        return " ".join(self.sentences())

    @property
    def score(self) -> Score | None:
        return None

    @property
    def best_request(self) -> Request | None:
        """The one model that this result stands for: its own, or the winner of a ranking."""
        return self.request

    def one_model(self) -> Request:
        if self.best_request is None:
            raise SettingError("this result has no model of its own; train or cluster first")
        return self.best_request

    def group_cells(self) -> dict[str, Cell]:
        """The result's line among the groups of `--by`, by column."""
        return {}

    def lacks(self, names: Iterable[str]) -> bool:
        """Whether any of these views has yet to be computed."""
        return any(view.is_pending for view in map(self.view, names) if view)

    def with_views_of(self, other: "Report") -> Self:
        """The same, with its pending views taken from another report on the same run."""
        views = ((other.view(one.name) or one) if one.is_pending else one for one in self.views)
        return replace(self, views=tuple(views))

    def view(self, name: str) -> View | None:
        return next((view for view in self.views if view.name.lower() == name.lower()), None)


@dataclass(frozen=True)
class Progress:
    """How far a run has come. `partial` is a report of what has finished so far."""

    what: str
    done: int = 0
    total: int = 0
    partial: Report | None = None

    def __str__(self) -> str:
        return f"{self.what} {self.done:,}/{self.total:,}" if self.total else self.what


OnProgress = Callable[[Progress], None]
