"""The Model pane's fields, made from the request's options and the model's entry."""

from dataclasses import replace
from functools import partial
from typing import Any

from penguin_tui import words
from penguin_tui.data.requests import starting_settings
from penguin_tui.data.roles import features_of, task_of
from penguin_tui.data.table import Table
from penguin_tui.data.tasks import natural_task
from penguin_tui.results.scores import Validation
from penguin_tui.results.ties import Tie
from penguin_tui.spec.model_entry import Setting, Value
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.options import METHODS, QUESTION, spelled
from penguin_tui.spec.parsing import parse_param
from penguin_tui.spec.requests import (
    ClusterRequest,
    CompareRequest,
    Request,
    SupervisedRequest,
)
from penguin_tui.spec.settings import Settings
from penguin_tui.tui.form.field import Field, column_choices, option_fields, unexplained
from penguin_tui.tui.form.goal import goal_fields
from penguin_tui.tui.form.validation import validation_fields
from penguin_tui.tui.state.target import with_suitable_model, with_target


def main_field(table: Table, request: Request) -> Field | None:
    """The setting that + and - step."""
    if not isinstance(request, SupervisedRequest):
        return option_fields(table, request, METHODS)["k"]
    setting = MODELS[request.model].main_setting(task_of(table, request))
    return _setting_field(request, setting) if setting else None


def _setting_field(request: SupervisedRequest, setting: Setting) -> Field:
    def parse(text: str) -> Value:
        return None if text == "no limit" else parse_param(f"{setting.name}={text}")[1]

    is_number = any(isinstance(step, int | float) for step in setting.steps)

    return Field(
        setting.label,
        request.value_of(setting),
        setting.help,
        partial(request.with_param, setting.name),
        unexplained(setting.steps),
        parse if is_number or setting.name == "class_weight" else None,
        lambda value: "no limit" if value is None and is_number else spelled(value),
    )


def features_field(table: Table, request: Request) -> Field:
    chosen = features_of(table, request)
    allowed = features_of(table, replace(request, features=tuple(table.columns)))
    return Field(
        "Features",
        chosen,
        f"Enter picks them. Now: {words.listing(chosen, 6) or 'none'}.",
        lambda names: replace(request, features=tuple(names)),
        column_choices(table, allowed),
        spell=lambda names: f"{len(names)} of {len(allowed)}",
        several=True,
    )


def fields_of(
    table: Table,
    settings: Settings,
    action: str,
    tie: Tie | None = None,
    ranked: Validation | None = None,
    classes: tuple[str, ...] = (),
) -> list[Field]:
    """`tie` and `ranked` say how the result on screen was split."""
    request = settings.request(action)
    features, methods = features_field(table, request), option_fields(table, request, METHODS)
    middle = [features, *methods.values()]
    if isinstance(request, SupervisedRequest):
        set_target = partial(with_target, table, request)
        middle = [
            Field(
                "Target",
                request.target,
                "The column to predict.",
                set_target,
                column_choices(table),
            ),
            features,
            *([] if isinstance(request, CompareRequest) else _model_fields(table, request)),
            *methods.values(),
            *goal_fields(request, task_of(table, request), classes),
            *validation_fields(table, request, tie, ranked),
        ]
    last = option_fields(table, request, QUESTION)
    if request.missing == "fill" and not any(table.frame[name].hasnans for name in features.value):
        del last["missing"]
    if isinstance(request, SupervisedRequest):
        logged = replace(last.pop("log_target"), is_optional=True)
        middle[1:1] = [logged] if task_of(table, request) == "regression" else []
    return [_task_field(table, settings, action), *middle, *last.values()]


def _task_field(table: Table, settings: Settings, action: str) -> Field:
    request = settings.train
    tasks = {"classify": "predict a class", "regress": "predict a number"}
    if not (request.target and table.is_amount(request.target)):
        del tasks["regress"]
    actions = {
        "cluster": "find groups with k-means",
        "search": "find the best few features",
        "compare": "rank many models, and estimate the ceiling",
    }

    def assign(name: Any) -> Request:
        if name in actions:
            return request_to(table, settings, action, name)
        task: Any = "regression" if name == "regress" else "classification"
        return with_suitable_model(
            table, replace(request, task=task, log_target=request.log_target and name == "regress")
        )

    value = action
    if value == "train":
        value = "regress" if task_of(table, request) == "regression" else "classify"
    choices = tasks | actions
    return Field("Task", value, words.sentence(choices.get(value, "what to do")), assign, choices)


def request_to(table: Table, settings: Settings, before: str, action: str) -> Request:
    """Turning to clusters, the target becomes the known column, and so stays out of them."""
    request, target = settings.request(action), settings.train.target
    turns = isinstance(request, ClusterRequest) and action != before and not request.against
    if turns and target and natural_task(table, target) == "classification":
        return replace(settings.cluster, against=target)
    return request


def _model_fields(table: Table, request: SupervisedRequest) -> list[Field]:
    task, model = task_of(table, request), MODELS[request.model]
    settings = model.settings_for(task)
    others = [pair for pair in request.params if pair[0] not in {s.name for s in settings}]

    def choose_model(name: str) -> Request:
        start = starting_settings(table).train
        return replace(request, model=name, params=start.params if name == start.model else ())

    def set_others(pairs: list[tuple[str, Value]]) -> Request:
        kept = dict(pair for pair in request.params if pair not in others)
        return replace(request, params=tuple(sorted((kept | dict(pairs)).items())))

    models = {name: each.help for name, each in MODELS.items() if task in each.estimators}
    return [
        Field("Model", model.name, model.help, choose_model, models),
        *(_setting_field(request, setting) for setting in settings),
        Field(
            "Other",
            others,
            "Other scikit-learn settings, each as NAME=VALUE.",
            set_others,
            parse=lambda text: [parse_param(pair) for pair in text.split() if pair != "none"],
            spell=lambda pairs: " ".join(f"{name}={value}" for name, value in pairs) or "none",
        ),
    ]
