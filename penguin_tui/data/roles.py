"""Which column plays which part: the target, its task and the features."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any, TypeVar

from penguin_tui import words
from penguin_tui.data.infer.exclusions import spaced
from penguin_tui.data.table import Table
from penguin_tui.data.tasks import MOST_CLASSES_AMONG_NUMBERS, is_doubtful, natural_task
from penguin_tui.errors import SettingError
from penguin_tui.spec.model_entry import Task
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import (
    ClusterRequest,
    CompareRequest,
    Request,
    SupervisedRequest,
    TrainRequest,
)

AnyRequest = TypeVar("AnyRequest", bound=Request)
_TARGET_NAMES = re.compile(
    r"\b(target|label|class|outcome|species|survived|diagnosis|churn|quality|price)\b"
    r"|^(y|default|fraud|spam|response)$",
    re.I,
)
_WHEN_OR_WHERE = re.compile(r"\b(timestamp|date|year|month|lat|latitude|lon|long|longitude)$")
_TOTAL_NAMES = re.compile(r"^(cnt|count|total|sales|revenue|salary|amount)$")


def suggested_target(table: Table) -> str | None:
    """A column named like a target, or a total; or else the last with few classes, or the last."""
    usable = [name for name, column in table.columns.items() if not column.exclusion_reason]
    usable = [name for name in usable if table.columns[name].kind in ("number", "category")]
    named = [name for name in usable if _TARGET_NAMES.search(name.replace("_", " "))]
    categories = [
        name
        for name in reversed(usable)
        if not table.is_amount(name)
        and len(table.frame[name].cat.categories) <= MOST_CLASSES_AMONG_NUMBERS
        and table.frame[name].count() * 2 > len(table)
    ]
    numbers = [name for name in reversed(usable) if table.is_amount(name)]
    numbers.sort(key=lambda name: bool(_WHEN_OR_WHERE.search(spaced(name))))
    is_last = categories[:1] == usable[-1:]
    totals = [] if is_last else [name for name in numbers if _TOTAL_NAMES.search(spaced(name))]
    return next(iter(named + totals[:1] + categories + numbers + usable), None)


def task_of(table: Table, request: SupervisedRequest) -> Task:
    """The task asked for, or the one that the target and the model leave."""
    if request.target is None:
        return request.task or "classification"
    natural = natural_task(table, request.target)
    if request.log_target and table.is_amount(request.target):
        natural = "regression"
    if natural == "classification" and table.is_amount(request.target):
        only_regresses = "classification" not in MODELS[request.model].estimators
        natural = "regression" if only_regresses else natural
    return request.task or natural


def features_of(table: Table, request: Request) -> tuple[str, ...]:
    """The features in use. A column with another part to play is never one."""
    taken, unless_chosen = set[str | None](request.by), set[str | None]()
    if isinstance(request, SupervisedRequest):
        taken |= {request.target, request.group}
        unless_chosen = {request.time, *table.kin_of(request.target)}
    elif isinstance(request, ClusterRequest):
        unless_chosen = {request.against}
    if request.features is not None:
        chosen = [table.column(name).name for name in dict.fromkeys(request.features)]
    else:
        chosen = [name for name, column in table.columns.items() if not column.exclusion_reason]
        others = [name for name in chosen if name not in unless_chosen | taken]
        # With nothing else to learn from, the date that orders the rows still has its cycles.
        chosen = others or [name for name in chosen if name == getattr(request, "time", None)]
    return tuple(name for name in chosen if name not in taken)


def check_columns(table: Table, request: Request) -> None:
    for name in request.columns:
        table.column(name)


def resolve(table: Table, request: AnyRequest) -> tuple[AnyRequest, list[str]]:
    """The request with its task and features filled in and checked, and notes on the choices."""
    check_columns(table, request)
    notes = exclusion_notes(table, request.columns) if request.features is None else []
    filled: dict[str, Any] = {"features": features_of(table, request)}
    if isinstance(request, SupervisedRequest):
        filled["task"] = _checked_task(table, request, notes)
        if kin := [
            name
            for name in table.columns
            if name in table.kin_of(request.target) - set(filled["features"])
        ]:
            notes.append(f"Left out of the features (made with the target): {words.listing(kin)}.")
    if not filled["features"]:
        why = "".join(f" {note}" for note in notes)
        raise SettingError(f"no column is left to learn from; choose some with --features.{why}")
    if isinstance(request, SupervisedRequest):
        if request.test_file and not isinstance(request, TrainRequest):
            notes.append("The test file is never read in choosing; train the winner to test it.")
        if request.has_folds and request.test_size != TrainRequest.test_size:
            notes.append("The test size has no effect, since folds test every row.")
    return replace(request, **filled), notes


def exclusion_notes(table: Table, in_use: Collection[str | None] = ()) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, column in table.columns.items():
        if column.exclusion_reason and name not in in_use:
            by_reason.setdefault(column.exclusion_reason, []).append(name)
    return [
        f"Left out of the features ({reason}): {words.listing(names, 12)}."
        for reason, names in by_reason.items()
    ]


def _checked_task(table: Table, request: SupervisedRequest, notes: list[str]) -> Task:
    target = request.target
    if target is None:
        guess = suggested_target(table)
        example = f", as in --target '{guess}'" if guess else ""
        raise SettingError(f"say which column to predict with --target{example}")
    if target in request.by:
        raise SettingError(f"'{target}' cannot be both the target and a --by column")
    if table.column(target).kind == "date":
        raise SettingError(f"'{target}' is a date; the target must be a number or a category")
    task = task_of(table, request)
    if task == "regression" and table.columns[target].kind == "time":
        notes.append(f"{target} is predicted in hours.")
    if request.log_target and task != "regression":
        raise SettingError(f"'{target}' is taken as classes, which have no logarithm")
    if task == "regression" and not table.is_amount(target):
        raise SettingError(f"'{target}' is not a number, so it cannot be a regression's target")
    if task not in MODELS[request.model].estimators and not isinstance(request, CompareRequest):
        others = ", ".join(name for name, model in MODELS.items() if task in model.estimators)
        raise SettingError(
            f"predicting '{target}' is {task}, which {request.model} cannot do; use {others}"
        )
    if request.task is None and is_doubtful(table, target, task):
        taken, other = (
            ("classes", "regression") if task != "regression" else ("amounts", "classification")
        )
        notes.append(f"The values of {target} are taken as {taken}; the task can be {other}.")
    return task


def naming_column(table: Table) -> str | None:
    """The column that says best which row is which."""
    reasons = {name: column.exclusion_reason for name, column in table.columns.items()}
    named = (
        name for reason in ("name", "identifier") for name in reasons if reasons[name] == reason
    )
    return next(named, None)
