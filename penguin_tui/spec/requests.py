"""One type of request for each action, with the options that it takes."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, Literal, Self

from penguin_tui.errors import SettingError
from penguin_tui.spec.adapting import AUTO
from penguin_tui.spec.model_entry import TASKS, Params, Setting, Task, Value
from penguin_tui.spec.models import ENSEMBLE, MODELS, model_named
from penguin_tui.spec.options import (
    METHODS,
    QUESTION,
    VALIDATION,
    Control,
    Option,
    check_options,
    declared,
    spell_pair,
    values_of,
)
from penguin_tui.spec.parsing import (
    number_or_auto,
    parse_costs,
    parse_model,
    parse_param,
    share,
    spell_model,
)
from penguin_tui.spec.validation_options import ValidationOptions

WayWithGaps = Literal["fill", "drop"]
MOST_CLUSTERS = 100
THRESHOLDS = (0.005, 0.01, 0.02, 0.03, *(step / 20 for step in range(1, 20)), 0.97, 0.99)
"""The thresholds that a key steps through."""
METRIC_TASKS: dict[str, Task] = {
    **dict.fromkeys(
        ("accuracy", "balanced_accuracy", "auc", "average_precision", "f1", "log_loss"),
        "classification",
    ),
    **dict.fromkeys(("r2", "rmse", "mae"), "regression"),
}


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Request:
    """What every action that fits a model is told."""

    action: ClassVar[str]
    doing: ClassVar[str]
    """The word for the status line."""

    features: Annotated[tuple[str, ...] | None, Option(
        QUESTION, "--features", "the columns to learn from (default: all usable ones)", "COLS",
        repeats=True,
    )] = None
    missing: Annotated[WayWithGaps, Option(
        QUESTION, "--missing", "fill gaps inside the pipeline (default), or drop their rows",
        "fill|drop", choices=("fill", "drop"), noun="way with gaps",
        control=Control(
            "Gaps", "Fill gaps from the training rows, or drop the rows that have them."
        ),
    )] = "fill"
    by: Annotated[tuple[str, ...], Option(
        QUESTION, "--by", "one result for each group", "COLS", repeats=True,
        control=Control(
            "By", "One result for each group of these columns.",
            spell=lambda names: ", ".join(names) or "none",
        ),
    )] = ()
    seed: Annotated[int, Option(
        VALIDATION, "--seed", "which random split (default: 1)", "N", int,
        limits=(0, 2**31), noun="the seed",
    )] = 1

    def __post_init__(self) -> None:
        check_options(self)

    def with_columns(self, change: Callable[[str], str | None]) -> Self:
        """The request with each column under the name that `change` gives, or left out."""
        changes: dict[str, Any] = {}
        for name, option in declared(type(self)):
            if (value := getattr(self, name)) and option.metavar in ("COL", "COLS"):
                changes[name] = (
                    tuple(filter(None, map(change, value))) if option.repeats else change(value)
                )
        return replace(self, **changes)

    @property
    def columns(self) -> list[str]:
        """Every column that the request names."""
        names: list[str] = []
        for name, option in declared(type(self)):
            if (value := getattr(self, name)) and option.metavar in ("COL", "COLS"):
                names += value if option.repeats else [value]
        return list(dict.fromkeys(names))


@dataclass(frozen=True, kw_only=True)
class ClusterRequest(Request):
    """Look for natural groups."""

    action, doing = "cluster", "clustering"

    k: Annotated[int | None, Option(
        METHODS, "-k --k", "how many clusters, or auto for the elbow", "N",
        number_or_auto, lambda k: str(k or "auto"), limits=(1, MOST_CLUSTERS), noun="k",
        control=Control(
            "k", "How many clusters. Auto takes the elbow's suggestion.",
            (None, *range(1, MOST_CLUSTERS + 1)), spell=lambda k: str(k or "auto"),
        ),
    )] = None
    against: Annotated[str | None, Option(
        METHODS, "--against", "a known column to compare clusters with", "COL",
        control=Control("Against", "A known column to compare the clusters with.", (None,)),
    )] = None
    scale: Annotated[bool, Option(
        METHODS, "--no-scale", "leave numbers in their own units", constant=False,
        control=Control("Scale", "Unscaled, the column with the largest numbers decides alone."),
    )] = True


@dataclass(frozen=True, kw_only=True)
class SupervisedRequest(ValidationOptions, Request):
    """What the actions that predict a target share."""

    target: Annotated[str | None, Option(
        QUESTION, "--target", "the column to predict", "COL",
    )] = None
    task: Annotated[Task | None, Option(
        QUESTION, "--task", "override the task that the target suggests", "TASK",
        choices=TASKS, noun="task",
    )] = None
    log_target: Annotated[bool, Option(
        QUESTION, "--log-target", "fit the target's logarithm; results stay in its own units",
        control=Control("Log target", "Fit the logarithm of a skewed amount, such as a price."),
    )] = False
    model: Annotated[str, Option(QUESTION, "--model", ", ".join(MODELS), "NAME")] = "tree"
    params: Annotated[Params, Option(
        QUESTION, "--param", "a scikit-learn setting; may repeat", "NAME=VALUE",
        parse_param, spell_pair, repeats=True,
    )] = ()

    metric: Annotated[str | None, Option(
        QUESTION, "--metric", "the score to judge by: " + ", ".join(METRIC_TASKS), "NAME",
        choices=tuple(METRIC_TASKS), noun="metric",
    )] = None
    positive: Annotated[str | None, Option(
        QUESTION, "--positive", "of two classes, the one sought (default: the rarer)", "CLASS",
    )] = None
    threshold: Annotated[float | None, Option(
        QUESTION, "--threshold", "answer with the positive class from this probability up", "P",
        share, limits=(0, 1), noun="the threshold",
    )] = None
    cost: Annotated[str | None, Option(
        QUESTION, "--cost", "what a miss and a false alarm cost, as in 5:1; sets the threshold",
        "MISS:ALARM",
    )] = None
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        model_named(self.model)
        if self.cost is not None:
            parse_costs(self.cost)
        if not 0 < self.test_size < 1:
            raise SettingError(
                f"the test size must be between 0 and 1, as in 0.3, not {self.test_size:g}"
            )

    @property
    def has_folds(self) -> bool:
        """Whether rows are held out fold by fold, as they always are in a ranking."""
        return bool(self.cv or self.has_groups) or not isinstance(self, TrainRequest)

    @property
    def has_groups(self) -> bool:
        return bool(self.group) or self.group_copies

    @property
    def names_its_split(self) -> bool:
        """Whether it says which rows belong together, which leaves no ties to look for."""
        tested_on_file = self.test_file and isinstance(self, TrainRequest)
        return bool(self.has_groups or self.time or tested_on_file)

    @property
    def undecided(self) -> Self:
        """The same, less the options that only say how probabilities become answers."""
        return replace(self, positive=None, threshold=None, cost=None)

    @property
    def for_any_model(self) -> Self:
        """It is the same for requests that differ only in their model and its settings."""
        return replace(self, model=SupervisedRequest.model, params=())

    def value_of(self, setting: Setting) -> Value:
        return dict(self.params).get(setting.name, setting.default)

    def with_param(self, name: str, value: Value) -> Self:
        return replace(self, params=tuple(sorted((dict(self.params) | {name: value}).items())))

    def for_training(self, **changes: Any) -> "TrainRequest":
        shared = {each.name: getattr(self, each.name) for each in fields(TrainRequest)}
        return TrainRequest(**shared | changes)

    @property
    def model_label(self) -> str:
        """The model and its settings, as in `tree max_depth=2`."""
        return " ".join([self.model, *map(spell_pair, self.params)])

    @property
    def short_label(self) -> str:
        """The model and its settings in the form's words, as in `tree depth 2`."""
        model, params = model_named(self.model), dict(self.params)
        if model is ENSEMBLE:
            return self.model
        labels = {setting.name: setting.label for setting in model.settings}
        others = [name for name in params if name not in labels]
        parts, many = [self.model], len(others) > 1
        for name in (*labels, *([] if many else others)):
            if name in params and not (many and params[name] == AUTO):
                label, value = labels.get(name, name), params[name]
                shown = f"{value:g}" if isinstance(value, float) else str(value)
                parts += [label if len(label) == 1 else label.split()[0].lower(), shown]
        return " ".join([*parts, "…"] if many else parts)


@dataclass(frozen=True, kw_only=True)
class TrainRequest(SupervisedRequest):
    """Fit one model and score it."""

    action, doing = "train", "training"


@dataclass(frozen=True, kw_only=True)
class WinnerRequest(TrainRequest):
    """A ranking's winner, on the very rows that the ranking scored it on."""

    candidates: tuple[str, ...]
    """The features whose gaps decided which rows were used."""
    most_rows: int | None

    @classmethod
    def of(cls, request: TrainRequest, candidates: list[str], most_rows: int) -> "WinnerRequest":
        return cls(**values_of(request), candidates=tuple(candidates), most_rows=most_rows)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*super().columns, *self.candidates]))


def _any_size(size: int | None) -> str:
    return "any" if size is None else str(size)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class SearchRequest(SupervisedRequest):
    """Rank subsets of the features."""

    action, doing = "search", "searching"

    numeric: Annotated[int | None, Option(
        METHODS, "--numeric", "numbers in each subset", "N", int,
        limits=(0, 1000), noun="the number of numeric features",
        control=Control(
            "Numbers", "How many numbers each subset has.", (None, *range(7)), spell=_any_size
        ),
    )] = None
    categorical: Annotated[int | None, Option(
        METHODS, "--categorical", "categories in each subset", "N", int,
        limits=(0, 1000), noun="the number of categorical features",
        control=Control(
            "Categories", "How many categories each subset has.", (None, *range(7)), spell=_any_size
        ),
    )] = None
    rank: Annotated[Literal["score", "aicc"], Option(
        METHODS, "--rank", "rank subsets by score (default) or by AICc", "score|aicc",
        choices=("score", "aicc"), noun="ranking",
        control=Control("Rank by", "AICc suits logistic and linear models."),
    )] = "score"


@dataclass(frozen=True, kw_only=True)
class CompareRequest(SupervisedRequest):
    """Rank many models."""

    action, doing = "compare", "comparing"

    budget: Annotated[float, Option(
        METHODS, "--budget", "time for the leaderboard (default: 60)", "SECONDS", float,
        control=Control(
            "Budget", "Seconds that the leaderboard may take.", (5, 15, 60, 300, 1800),
            typed=True, spell="{:g} s".format,
        ),
    )] = 60.0
    also: Annotated[tuple[tuple[str, Params], ...], Option(
        METHODS, "--also", "another model to rank, as in 'knn n_neighbors=3'; may repeat", "MODEL",
        parse_model, spell_model, repeats=True,
    )] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.budget > 0:
            raise SettingError("the time budget must be more than 0 seconds")






# fmt: on

REQUESTS: dict[str, type[Request]] = {
    each.action: each for each in (TrainRequest, ClusterRequest, SearchRequest, CompareRequest)
}
