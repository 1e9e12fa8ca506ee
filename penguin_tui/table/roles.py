"""Which column plays which part: the starting experiment, the task and the features."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.registry import MODELS, Task
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table

MOST_CLASSES_AMONG_NUMBERS = 10
_TARGET_NAMES = re.compile(
    r"\b(target|label|class|outcome|species|survived|diagnosis|churn|quality|price)\b|^y$", re.I
)
_MEASUREMENTS = re.compile(r"_mm$|_g$|\((mm|g)\)$")


def starting_experiment(table: Table) -> Experiment:
    """What options override piece by piece. Only the bundled tables come with a target."""
    if table.source is None or table.source.path is not None:
        return Experiment(params=(("max_depth", 3),))
    species = "Species" if table.source.raw else "species"
    measurements = tuple(filter(_MEASUREMENTS.search, table.columns))
    return Experiment(
        target=species, features=measurements, params=(("max_depth", 2),), k=3, against=species
    )


def suggested_target(table: Table) -> str | None:
    """A column named like a target, or else the last with few classes, or else the first number."""
    usable = [name for name, column in table.columns.items() if not column.unfit]
    usable = [name for name in usable if table.columns[name].kind in ("number", "category")]
    named = [name for name in usable if _TARGET_NAMES.search(name.replace("_", " "))]
    categories = [
        name
        for name in reversed(usable)
        if not table.is_amount(name)
        and len(table.frame[name].cat.categories) <= MOST_CLASSES_AMONG_NUMBERS
        and table.frame[name].count() * 2 > len(table)
    ]
    return next(iter(named + categories + usable), None)


def natural_task(table: Table, name: str) -> Task:
    """Categories, and a few whole numbers that each repeat, are classes."""
    if name not in table.tasks:
        table.tasks[name] = _judge_task(table, name)
    return table.tasks[name]


def _judge_task(table: Table, name: str) -> Task:
    if not table.is_amount(name):
        return "classification"
    values = table.amounts(name)
    for part in (values[:1000], values):  # the head settles most columns at no cost
        distinct = pd.unique(part[~np.isnan(part)])
        if len(distinct) > MOST_CLASSES_AMONG_NUMBERS or (distinct % 1).any():
            return "regression"
    repeats = len(distinct) <= 2 or len(distinct) * 3 <= len(values)
    return "classification" if repeats else "regression"


def task_of(table: Table, experiment: Experiment) -> Task:
    """The task asked for, or the one that the target and the model leave."""
    if experiment.target is None:
        return experiment.task or "classification"
    natural = natural_task(table, experiment.target)
    if natural == "classification" and table.is_amount(experiment.target):
        only_regresses = "classification" not in MODELS[experiment.model].estimators
        natural = "regression" if only_regresses else natural
    return experiment.task or natural


def features_of(table: Table, experiment: Experiment) -> tuple[str, ...]:
    """The features in use. A column with another part to play is never one."""
    if experiment.action == "cluster":
        taken, unless_chosen = set(experiment.by), {experiment.against}
    else:
        taken = {experiment.target or "", experiment.group or "", *experiment.by}
        unless_chosen = {experiment.time}
    if experiment.features is not None:
        chosen = [table.column(name).name for name in dict.fromkeys(experiment.features)]
    else:
        chosen = [name for name, column in table.columns.items() if not column.unfit]
        chosen = [name for name in chosen if name not in unless_chosen]
    return tuple(name for name in chosen if name not in taken)


def resolve(table: Table, experiment: Experiment) -> tuple[Experiment, list[str]]:
    """The experiment with its task and features filled in and checked, and notes on the choices."""
    features = features_of(table, experiment)
    notes = (
        unfit_notes(table, (experiment.target, experiment.group, experiment.time))
        if experiment.features is None
        else []
    )
    for name in (*experiment.by, *experiment.axes):
        table.column(name)
    if experiment.action == "cluster":
        if experiment.against:
            table.column(experiment.against)
    else:
        experiment = replace(experiment, task=_checked_task(table, experiment, notes))
    if not features:
        why = "".join(f" {note}" for note in notes)
        raise SettingError(f"no column is left to learn from; choose some with --features.{why}")
    if experiment.test_file and experiment.action in ("search", "compare"):
        notes.append("The test file is never read in choosing; train the winner to test it.")
    has_folds = experiment.cv or experiment.group or experiment.action in ("search", "compare")
    if (
        has_folds
        and experiment.action != "cluster"
        and experiment.test_size != Experiment.test_size
    ):
        notes.append("The test size has no effect, since folds test every row.")
    return replace(experiment, features=features), notes


def unfit_notes(table: Table, in_use: Collection[str | None] = ()) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, column in table.columns.items():
        if column.unfit and name not in in_use:
            by_reason.setdefault(column.unfit, []).append(name)
    return [
        f"Left out of the features ({reason}): {words.listing(names, 12)}."
        for reason, names in by_reason.items()
    ]


def _checked_task(table: Table, experiment: Experiment, notes: list[str]) -> Task:
    target = experiment.target
    if target is None:
        guess = suggested_target(table)
        example = f", as in --target '{guess}'" if guess else ""
        raise SettingError(f"say which column to predict with --target{example}")
    for name in filter(None, (experiment.group, experiment.time)):
        table.column(name)
    if target in experiment.by:
        raise SettingError(f"'{target}' cannot be both the target and a --by column")
    if table.column(target).kind == "date":
        raise SettingError(f"'{target}' is a date; the target must be a number or a category")
    task = task_of(table, experiment)
    if task == "regression" and not table.is_amount(target):
        raise SettingError(f"'{target}' is not a number, so it cannot be a regression's target")
    if task not in MODELS[experiment.model].estimators and experiment.action != "compare":
        others = ", ".join(name for name, model in MODELS.items() if task in model.estimators)
        raise SettingError(
            f"predicting '{target}' is {task}, which {experiment.model} cannot do; use {others}"
        )
    guessed = task == "classification" and table.is_amount(target) and experiment.task is None
    if guessed and table.frame[target].nunique() > 2:
        notes.append(f"The values of {target} are taken as classes; the task can be regression.")
    return task
