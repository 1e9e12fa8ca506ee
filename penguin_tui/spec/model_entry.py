"""What the registry says of a model."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from penguin_tui.spec import costs
from penguin_tui.spec.costs import Workload

Task = Literal["classification", "regression"]

Value = str | int | float | bool | tuple[float, ...] | None

Params = tuple[tuple[str, Value], ...]

TASKS: tuple[Task, ...] = ("classification", "regression")


class InputStyle(NamedTuple):
    """How a model wants its features encoded."""

    scaled: bool = False
    """Whether its numbers are standardised."""
    native: bool = False
    """Whether it takes gaps and categories as they are."""
    curved: bool = False
    """Whether each number also comes as splines."""
    all_words: bool = False
    """Whether it takes every word of a text, in a sparse matrix, or only the most telling."""
    by_column: bool = False
    """Whether it reads one input at a time, in 32 bits, as a tree does."""


@dataclass(frozen=True)
class Setting:
    """A scikit-learn parameter that is worth a line in the form."""

    name: str
    label: str
    default: Value
    steps: tuple[Value, ...]
    help: str
    tasks: tuple[Task, ...] = TASKS


@dataclass(frozen=True)
class Model:
    """All that is particular to a model. No other code asks which model it has."""

    name: str
    help: str
    estimators: Mapping[Task, str]
    """The estimator for each task, as a path under `sklearn`."""
    settings: tuple[Setting, ...] = ()
    """The main one comes first."""

    style: InputStyle = field(default=InputStyle())
    scales_target: bool = False
    """Whether its settings are in the target's units, so that a numeric target is standardised."""
    adapted: Callable[[dict[str, Any], Any, Any], dict[str, Any]] = lambda params, x, y: params
    """Its settings, with those that these training inputs and targets call for."""
    most_rows: int | None = None
    """A larger table is sampled, as its time or memory would be out of proportion."""
    skips_checks: bool = False
    """Whether `check_input=False` is safe. The checks outlast a small fit."""
    ignores_order: Callable[[Mapping[str, Value]], bool] = lambda params: False
    """Whether, with these settings, the order of the rows cannot change a fit to classes."""
    is_baseline: Callable[[Mapping[str, Value]], bool] = lambda params: False
    """Whether these settings make it the baseline."""
    converged: Callable[[Any], bool] = lambda estimator: True
    """It reads the fitted estimator, since warnings cannot be caught safely among threads."""

    explanation: Literal["rules", "weights", "weights of pairs"] | None = None
    likelihood: Mapping[str, Value] | None = None
    """The settings of an unpenalised fit, if it has one for AICc."""
    trusted: tuple[str, ...] = ()
    """The types inside a fitted estimator, as paths under `sklearn`. Only ever add to them."""

    simpler: tuple[Mapping[str, Value], ...] = ()
    """Settings to try when it does far better on its training rows than on new ones."""

    cost: Callable[[Workload], float] = costs.closed_form
    contenders: tuple[Mapping[str, Value], ...] = field(default=({},))
    """The settings with which it enters the leaderboard."""
    space: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The settings that the leaderboard tunes together, each with its values in order."""
    for_skewed: tuple[Mapping[str, Value], ...] = ()
    """More contenders, for a positive amount with a long tail."""
    grows: bool = False
    """Whether it gains so much from more rows that a small sample cannot judge it."""
    readable: bool = False
    """Whether a person can follow how it reaches an answer."""
    flexible: bool = False
    """Whether it can learn any shape. The ceiling has no upper end until such a model has run."""

    def settings_for(self, task: Task) -> tuple[Setting, ...]:
        return tuple(setting for setting in self.settings if task in setting.tasks)

    def suits(self, names: Iterable[str], task: Task) -> bool:
        """Whether it can do the task with settings of these names."""
        others = {setting.name for setting in self.settings if task not in setting.tasks}
        return task in self.estimators and others.isdisjoint(names)

    def main_setting(self, task: Task) -> Setting | None:
        return next(iter(self.settings_for(task)), None)
