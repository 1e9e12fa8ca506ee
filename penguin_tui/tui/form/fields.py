"""The Model pane's fields, generated from the experiment and the model registry."""

from dataclasses import replace
from functools import partial
from typing import Any

from penguin_tui import words
from penguin_tui.options import parse_param
from penguin_tui.registry import MODELS, Setting, Value
from penguin_tui.spec import MOST_CLUSTERS, Action, Experiment
from penguin_tui.table.roles import features_of, natural_task, starting_experiment, task_of
from penguin_tui.table.table import Table
from penguin_tui.tui.form.field import Field, column_choices, direct_field, unexplained, yes_no
from penguin_tui.tui.form.validation import validation_fields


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
        return direct_field(
            experiment,
            "k",
            "k",
            "How many clusters. Auto takes the elbow's suggestion.",
            choices=unexplained([None, *range(1, MOST_CLUSTERS + 1)]),
            spell=lambda k: str(k or "auto"),
        )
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
        unexplained(setting.steps),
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
        column_choices(table, allowed),
        spell=lambda names: f"{len(names)} of {len(allowed)}",
        several=True,
    )


def fields_of(table: Table, experiment: Experiment) -> list[Field]:
    simple = partial(direct_field, experiment)
    fields = [_task_field(table, experiment)]
    if experiment.action == "cluster":
        fields += [
            features_field(table, experiment),
            *filter(None, [main_field(table, experiment)]),
            simple(
                "against",
                "Against",
                "A known column to compare the clusters with.",
                choices={None: ""} | column_choices(table),
            ),
            simple(
                "scale",
                "Scale",
                "Unscaled, the column with the largest numbers decides alone.",
                choices=unexplained([False, True]),
                spell=yes_no,
            ),
        ]
    else:
        set_target = partial(with_target, table, experiment)
        fields += [
            Field(
                "Target",
                experiment.target,
                "The column to predict.",
                set_target,
                column_choices(table),
            ),
            features_field(table, experiment),
            *_action_fields(table, experiment),
            *validation_fields(table, experiment),
        ]
    taken = None if experiment.action == "cluster" else experiment.target
    groupable = [name for name in table.columns if name != taken]
    return [
        *fields,
        simple(
            "missing",
            "Gaps",
            "Fill gaps from the training rows, or drop the rows that have them.",
            choices=unexplained(["fill", "drop"]),
        ),
        simple(
            "by",
            "By",
            "One result for each group of these columns.",
            several=True,
            choices=column_choices(table, groupable),
            spell=lambda names: ", ".join(names) or "none",
        ),
    ]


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
    simple = partial(direct_field, experiment)
    if experiment.action == "compare":
        budgets = unexplained([5, 15, 60, 300, 1800])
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
            "Other",
            others,
            "Other scikit-learn settings, each as NAME=VALUE.",
            set_others,
            parse=lambda text: [parse_param(pair) for pair in text.split() if pair != "none"],
            spell=lambda pairs: " ".join(f"{name}={value}" for name, value in pairs) or "none",
        ),
    ]
    if experiment.action == "search":
        sizes: dict[str, Any] = {
            "choices": unexplained([None, *range(7)]),
            "spell": lambda size: "any" if size is None else str(size),
        }
        fields += [
            simple("numeric", "Numbers", "How many numbers each subset has.", **sizes),
            simple("categorical", "Categories", "How many categories each subset has.", **sizes),
            simple(
                "rank",
                "Rank by",
                "AICc suits logistic and linear models.",
                choices=unexplained(["score", "aicc"]),
            ),
        ]
    return fields
