"""What the user asks for: where a table comes from, and the experiment to run on it."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self, get_args

from penguin_tui.errors import SettingError, unknown
from penguin_tui.registry import TASKS, Setting, Task, Value, model_named

Kind = Literal["number", "category", "date", "text"]
Action = Literal["train", "cluster", "search", "compare"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MOST_CLUSTERS = 100


@dataclass(frozen=True)
class Source:
    """A file and the user's overrides for reading it. None means: work it out."""

    path: str | None = None
    """None is the bundled penguins, and `-` is standard input."""
    raw: bool = False
    separator: str | None = None
    encoding: str | None = None
    header: int | None = None
    """The header's line, counted from 1; 0 when there is none."""
    gaps: tuple[str, ...] | None = None
    """Gap markers in place of the usual ones. An empty cell is always a gap."""
    sheet: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    sample: int | None = None
    rows_of_gaps: bool = False
    """Whether to keep a line of bare separators among the rows, as predictions must."""


@dataclass(frozen=True)
class Experiment:
    """One question for a table. Each action reads the fields that concern it."""

    action: Action = "train"
    target: str | None = None
    features: tuple[str, ...] | None = None
    """None means every usable column."""
    task: Task | None = None
    model: str = "tree"
    params: tuple[tuple[str, Value], ...] = ()
    where: tuple[str, ...] = ()
    missing: Literal["fill", "drop"] = "fill"
    by: tuple[str, ...] = ()

    seed: int = 1
    test_size: float = 0.3
    test_file: str | None = None
    cv: int | None = None
    shuffle: bool = True
    repeats: int | None = None
    group: str | None = None
    """Rows that share a value of this column stay in one fold."""
    time: str | None = None
    """Test rows come after training rows in this column's order."""

    k: int | None = None
    """None takes the elbow's suggestion."""
    against: str | None = None
    scale: bool = True

    numeric: int | None = None
    categorical: int | None = None
    rank: Literal["score", "aicc"] = "score"
    budget: float = 60.0
    """Seconds that a leaderboard may take."""
    attempts: tuple[tuple[str, tuple[tuple[str, Value], ...]], ...] = ()
    """The user's own models and settings, which join the leaderboard."""

    views: tuple[str, ...] = ()
    """Costly views to compute as well, by name, or `all`."""
    axes: tuple[str, ...] = ()
    """The two numbers that decision regions are drawn over."""

    def __post_init__(self) -> None:
        model_named(self.model)
        for what, value, known in (
            ("action", self.action, get_args(Action)),
            ("task", self.task or TASKS[0], TASKS),
            ("way with gaps", self.missing, ("fill", "drop")),
            ("ranking", self.rank, ("score", "aicc")),
        ):
            if value not in known:
                raise unknown(what, value, known)
        for name, amount, low, high in (
            ("the seed", self.seed, 0, 2**31),
            ("the number of folds", self.cv, 2, 1000),
            ("the number of repeats", self.repeats, 1, 10_000),
            ("k", self.k, 1, MOST_CLUSTERS),
            ("the number of numeric features", self.numeric, 0, 1000),
            ("the number of categorical features", self.categorical, 0, 1000),
        ):
            if amount is not None and not low <= amount <= high:
                raise SettingError(f"{name} must be from {low} to {high:,}, not {amount}")
        if not 0 < self.test_size < 1:
            raise SettingError(
                f"the test size must be between 0 and 1, as in 0.3, not {self.test_size:g}"
            )
        if not self.budget > 0:
            raise SettingError("the time budget must be more than 0 seconds")

    def value_of(self, setting: Setting) -> Value:
        return dict(self.params).get(setting.name, setting.default)

    def with_param(self, name: str, value: Value) -> Self:
        return replace(self, params=tuple(sorted((dict(self.params) | {name: value}).items())))

    @property
    def model_label(self) -> str:
        """The model and its settings, as in `tree max_depth=2`."""
        return " ".join([self.model, *(f"{name}={value}" for name, value in self.params)])

    @property
    def short_label(self) -> str:
        """The same in the form's words, as in `tree depth 2`."""
        labels = {setting.name: setting.label for setting in model_named(self.model).settings}
        parts = [self.model]
        for name, value in self.params:
            label = labels.get(name, name)
            shown = f"{value:g}" if isinstance(value, float) else str(value)
            parts += [label if len(label) == 1 else label.split()[0].lower(), shown]
        return " ".join(parts)


def changed_fields(given: Source | Experiment, usual: Source | Experiment) -> dict[str, Any]:
    defaults = asdict(usual)
    return {name: value for name, value in asdict(given).items() if value != defaults[name]}
