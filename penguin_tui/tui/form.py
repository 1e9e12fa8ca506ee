"""The Model pane's fields, generated from the experiment and the model registry."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from penguin_tui import words
from penguin_tui.options import parse_param, share
from penguin_tui.registry import MODELS, Setting, Value
from penguin_tui.spec import MOST_CLUSTERS, Action, Experiment
from penguin_tui.table.roles import features_of, natural_task, starting_experiment, task_of
from penguin_tui.table.table import Table

TEST_FILE = "Test file"
_NO_SCHEME: dict[str, Any] = {
    "cv": None, "repeats": None, "group": None, "time": None, "test_file": None, "shuffle": True,
}  # fmt: skip


@dataclass(frozen=True)
class Field:
    label: str
    value: Any
    help: str
    set: Callable[[Any], Experiment]
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Values to step through, each with a few words for the list."""
    parse: Callable[[str], Any] | None = None
    """For a value that can be typed."""
    spell: Callable[[Any], str] = lambda value: "none" if value is None else str(value)
    several: bool = False
    """Whether the value is any number of the choices."""

    @property
    def text(self) -> str:
        return self.spell(self.value)

    def stepped(self, step: int) -> Experiment | None:
        values = [] if self.several else list(self.choices)
        if self.value not in values and isinstance(self.value, int | float) and values:
            after = sum(isinstance(value, int | float) and value < self.value for value in values)
            values.insert(after, self.value)
        index = values.index(self.value) + step if self.value in values else 0
        return self.set(values[index]) if 0 <= index < len(values) else None


def _plain(values: Iterable[Any]) -> dict[Any, str]:
    return dict.fromkeys(values, "")


def _columns(table: Table, names: Iterable[str] | None = None) -> dict[Any, str]:
    columns = [table.columns[name] for name in (table.columns if names is None else names)]
    return {column.name: ", ".join(filter(None, [column.kind, column.unfit])) for column in columns}


def _yes_no(value: object) -> str:
    return "yes" if value else "no"


def _simple(experiment: Experiment, name: str, label: str, help: str, **how: Any) -> Field:
    def assign(value: Any) -> Experiment:
        return replace(experiment, **{name: value})

    return Field(label, getattr(experiment, name), help, assign, **how)


def with_target(table: Table, experiment: Experiment, target: str) -> Experiment:
    by = tuple(name for name in experiment.by if name != target)
    return _with_suitable_model(table, replace(experiment, target=target, task=None, by=by))


def _with_suitable_model(table: Table, experiment: Experiment) -> Experiment:
    """The same experiment, less a model or settings that its task cannot use."""
    task = experiment.task or natural_task(table, experiment.target or next(iter(table.columns)))
    model = MODELS[experiment.model]
    if task not in model.estimators:
        return replace(
            experiment, model="linear" if task == "regression" else "logistic", params=()
        )
    unusable = {setting.name for setting in model.settings if task not in setting.tasks}
    return replace(experiment, params=tuple(p for p in experiment.params if p[0] not in unusable))


def main_field(table: Table, experiment: Experiment) -> Field | None:
    """The setting that + and - step."""
    if experiment.action == "cluster":
        return _simple(
            experiment, "k", "k", "How many clusters. Auto takes the elbow's suggestion.",
            choices=_plain([None, *range(1, MOST_CLUSTERS + 1)]), spell=lambda k: str(k or "auto"),
        )  # fmt: skip
    setting = MODELS[experiment.model].main_setting(task_of(table, experiment))
    return _setting_field(experiment, setting) if setting else None


def _setting_field(experiment: Experiment, setting: Setting) -> Field:
    def parse(text: str) -> Value:
        return parse_param(f"{setting.name}={text}")[1]

    return Field(
        setting.label,
        experiment.value_of(setting),
        setting.help,
        partial(experiment.with_param, setting.name),
        _plain(setting.steps),
        parse if any(isinstance(step, int | float) for step in setting.steps) else None,
    )


def features_field(table: Table, experiment: Experiment) -> Field:
    chosen = features_of(table, experiment)
    allowed = features_of(table, replace(experiment, features=tuple(table.columns)))
    return Field(
        "Features",
        chosen,
        f"Enter picks them. Now: {words.listing(chosen, 6) or 'none'}.",
        lambda names: replace(experiment, features=tuple(names)),
        _columns(table, allowed),
        spell=lambda names: f"{len(names)} of {len(allowed)}",
        several=True,
    )


def fields_of(table: Table, experiment: Experiment) -> list[Field]:
    simple = partial(_simple, experiment)
    fields = [_task_field(table, experiment)]
    if experiment.action == "cluster":
        fields += [
            features_field(table, experiment),
            *filter(None, [main_field(table, experiment)]),
            simple(
                "against", "Against", "A known column to compare the clusters with.",
                choices={None: ""} | _columns(table),
            ),
            simple(
                "scale", "Scale", "Unscaled, the column with the largest numbers decides alone.",
                choices=_plain([False, True]), spell=_yes_no,
            ),
        ]  # fmt: skip
    else:
        set_target = partial(with_target, table, experiment)
        fields += [
            Field(
                "Target", experiment.target, "The column to predict.", set_target, _columns(table)
            ),
            features_field(table, experiment),
            *_action_fields(table, experiment),
            *_validation_fields(table, experiment),
        ]
    taken = None if experiment.action == "cluster" else experiment.target
    groupable = [name for name in table.columns if name != taken]
    return [
        *fields,
        simple(
            "missing", "Gaps", "Fill gaps from the training rows, or drop the rows that have them.",
            choices=_plain(["fill", "drop"]),
        ),
        simple(
            "by", "By", "One result for each group of these columns.", several=True,
            choices=_columns(table, groupable),
            spell=lambda names: ", ".join(names) or "none",
        ),
    ]  # fmt: skip


def _task_field(table: Table, experiment: Experiment) -> Field:
    tasks = {"classify": "predict a class", "regress": "predict a number"}
    if not (experiment.target and table.is_amount(experiment.target)):
        del tasks["regress"]
    actions = {
        "cluster": "find groups with k-means",
        "search": "find the best few features",
        "compare": "rank many models, and estimate the ceiling",
    }

    def assign(name: Any) -> Experiment:
        if name in actions:
            return with_action(table, experiment, name)
        task: Any = "regression" if name == "regress" else "classification"
        return _with_suitable_model(table, replace(experiment, action="train", task=task))

    value: str = experiment.action
    if value == "train":
        value = "regress" if task_of(table, experiment) == "regression" else "classify"
    choices = tasks | actions
    return Field("Task", value, words.sentence(choices.get(value, "what to do")), assign, choices)


def with_action(table: Table, experiment: Experiment, action: Action) -> Experiment:
    """Turning to clusters, the target becomes the known column, and so stays out of them."""
    target = experiment.target
    turns = action == "cluster" != experiment.action and not experiment.against
    if turns and target and natural_task(table, target) == "classification":
        return replace(experiment, action=action, against=target)
    return replace(experiment, action=action)


def _action_fields(table: Table, experiment: Experiment) -> list[Field]:
    simple = partial(_simple, experiment)
    if experiment.action == "compare":
        budgets = _plain([5, 15, 60, 300, 1800])
        help = "Seconds that the leaderboard may take."
        return [
            simple("budget", "Budget", help, choices=budgets, parse=float, spell="{:g} s".format)
        ]
    task, model = task_of(table, experiment), MODELS[experiment.model]
    settings = model.settings_for(task)
    others = [pair for pair in experiment.params if pair[0] not in {s.name for s in settings}]

    def choose_model(name: str) -> Experiment:
        start = starting_experiment(table)
        return replace(experiment, model=name, params=start.params if name == start.model else ())

    def set_others(pairs: list[tuple[str, Value]]) -> Experiment:
        kept = dict(pair for pair in experiment.params if pair not in others)
        return replace(experiment, params=tuple(sorted((kept | dict(pairs)).items())))

    models = {name: each.help for name, each in MODELS.items() if task in each.estimators}
    fields = [
        Field("Model", model.name, model.help, choose_model, models),
        *(_setting_field(experiment, setting) for setting in settings),
        Field(
            "Other", others, "Other scikit-learn settings, each as NAME=VALUE.", set_others,
            parse=lambda text: [parse_param(pair) for pair in text.split() if pair != "none"],
            spell=lambda pairs: " ".join(f"{name}={value}" for name, value in pairs) or "none",
        ),
    ]  # fmt: skip
    if experiment.action == "search":
        sizes: dict[str, Any] = {
            "choices": _plain([None, *range(7)]),
            "spell": lambda size: "any" if size is None else str(size),
        }
        fields += [
            simple("numeric", "Numbers", "How many numbers each subset has.", **sizes),
            simple("categorical", "Categories", "How many categories each subset has.", **sizes),
            simple(
                "rank", "Rank by", "AICc suits logistic and linear models.",
                choices=_plain(["score", "aicc"]),
            ),
        ]  # fmt: skip
    return fields


def _validation_fields(table: Table, experiment: Experiment) -> list[Field]:
    simple = partial(_simple, experiment)
    columns = sorted(table.columns.values(), key=lambda column: column.name == experiment.target)
    group = min(
        columns, key=lambda column: (column.unfit != "identifier", column.kind != "category")
    )
    time = min(
        columns,
        key=lambda column: (
            column.kind != "date",
            not re.search("(?i)year|time", column.name),
            column.kind != "number",
        ),
    )
    usual = "holdout" if experiment.action == "train" else "5 folds"
    schemes: dict[str, tuple[str, dict[str, Any]]] = {
        usual: ("the usual way for this task", {}),
        "folds": ("every row is tested once", {"cv": 10}),
        "repeats": ("many random splits", {"repeats": 20}),
        "groups": ("folds that keep a group together", {"group": group.name, "cv": 5}),
        "in time": ("test on the latest rows", {"time": time.name}),
    }
    marks = {
        "test_file": "test file",
        "group": "groups",
        "time": "in time",
        "cv": "folds",
        "repeats": "repeats",
    }
    scheme = next((name for key, name in marks.items() if getattr(experiment, key)), usual)
    fields = [
        Field(
            "Validate", scheme, "How rows are kept back for scoring.",
            lambda name: replace(experiment, **(_NO_SCHEME | schemes[name][1])),
            {name: meaning for name, (meaning, _) in schemes.items()},
        )
    ]  # fmt: skip
    if experiment.group:
        help = "Rows that share this column's value stay in one fold."
        fields.append(simple("group", "Group", help, choices=_columns(table)))
    if experiment.time:
        fields.append(
            simple("time", "Order", "The column that orders the rows.", choices=_columns(table))
        )
    if experiment.cv:
        fields.append(
            simple("cv", "Folds", "How many folds.", choices=_plain([2, 3, 5, 10, 20]), parse=int)
        )
    elif scheme not in ("test file", "5 folds"):
        fields.append(
            simple(
                "test_size", "Test", "The share of rows that the model never sees.",
                choices=_plain([0.1, 0.2, 0.25, 0.3, 0.4, 0.5]), parse=share, spell="{:.0%}".format,
            )
        )  # fmt: skip
    if scheme == "folds":
        help = "Files are often sorted, so folds in file order can mislead."
        fields.append(
            simple("shuffle", "Shuffle", help, choices=_plain([False, True]), spell=_yes_no)
        )
    if experiment.repeats:
        choices = _plain([5, 10, 20, 50, 100, 200])
        fields.append(simple("repeats", "Repeats", "How many splits.", choices=choices, parse=int))
    seeds = _plain(range(max(experiment.seed - 1, 0), experiment.seed + 2))
    fields.append(
        simple("seed", "Split", "Which random split. r takes the next.", choices=seeds, parse=int)
    )
    if experiment.action == "train":
        fields.append(
            Field(
                TEST_FILE, experiment.test_file, "Score on another file's rows.",
                lambda path: replace(experiment, **(_NO_SCHEME | {"test_file": path})),
                parse=lambda text: os.path.abspath(os.path.expanduser(text)) if text else None,
                spell=lambda path: Path(path).name if path else "none",
            )
        )  # fmt: skip
    return fields
