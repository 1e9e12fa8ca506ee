"""Commands that run models and edit the form."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from penguin_tui.errors import SettingError
from penguin_tui.spec import Action, Experiment
from penguin_tui.tui.actions.running import change, run
from penguin_tui.tui.commands import MODEL_PANES, Hint, command
from penguin_tui.tui.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.form.field import Field
from penguin_tui.tui.form.fields import main_field, with_action
from penguin_tui.tui.form.validation import TEST_FILE
from penguin_tui.tui.paths import path_completions
from penguin_tui.tui.what_if import WhatIf

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Models"


def _run_as(app: Workbench, action: Action) -> None:
    run(app, with_action(app.workspace.table, app.workspace.experiment, action))


@command(_GROUP, "Train a model", "t", hint=Hint("train", 1))
def train(app: Workbench) -> None:
    _run_as(app, "train")


@command(_GROUP, "Cluster with k-means", "c", hint=Hint("cluster", 3))
def cluster(app: Workbench) -> None:
    _run_as(app, "cluster")


def _one_model(experiment: Experiment) -> Experiment:
    return experiment if experiment.action == "cluster" else replace(experiment, action="train")


def _main_label(app: Workbench) -> str:
    workspace = app.workspace
    if workspace.showing != "model":
        return ""
    field = main_field(workspace.table, _one_model(workspace.experiment))
    return "" if field is None else field.label.lower() if field.label[1:] else field.label


def _step_main_setting(app: Workbench, step: int) -> None:
    workspace, report = app.workspace, app.workspace.report
    experiment = _one_model(workspace.experiment)
    if experiment.action == "cluster":
        experiment = replace(experiment, k=experiment.k or (report and report.data.get("k")) or 2)
    field = main_field(workspace.table, experiment)
    if field is None:
        raise SettingError(f"{experiment.model} has no setting to step")
    stepped = field.stepped(step)
    if stepped is None or (stepped.action == "cluster" and stepped.k is None):
        app.tell(f"{field.label} goes no {'higher' if step > 0 else 'lower'} than {field.text}.")
    else:
        run(app, stepped, live=True)


@command(
    _GROUP, "Raise the main setting (depth, k)", "+", hint=Hint(_main_label, 2, MODEL_PANES, "+/-")
)
def raise_setting(app: Workbench) -> None:
    _step_main_setting(app, 1)


@command(_GROUP, "Lower the main setting", "-")
def lower_setting(app: Workbench) -> None:
    _step_main_setting(app, -1)


def _split_hint(app: Workbench) -> str:
    return "split" * (app.workspace.live and app.workspace.experiment.action != "cluster")


def _step_split(app: Workbench, step: int) -> None:
    experiment = app.workspace.experiment
    run(app, replace(experiment, seed=max(experiment.seed + step, 0)), live=True)


@command(
    _GROUP,
    "Next random split",
    "r",
    hint=Hint(_split_hint, 5, MODEL_PANES),
)
def next_split(app: Workbench) -> None:
    _step_split(app, 1)


@command(_GROUP, "Previous random split", "R")
def previous_split(app: Workbench) -> None:
    _step_split(app, -1)


@command(
    _GROUP, "Search for the best features", "s", hint=Hint("best features", 9, (), in_form=True)
)
def search(app: Workbench) -> None:
    _run_as(app, "search")


@command(
    _GROUP,
    "Leaderboard: how well could anyone do?",
    "b",
    hint=Hint("leaderboard", 6, (), in_form=True),
)
def compare(app: Workbench) -> None:
    _run_as(app, "compare")


@command(
    _GROUP,
    "What if: alter a row and see the prediction",
    "w",
    hint=Hint("what if", 9, (), in_form=True),
)
def what_if(app: Workbench) -> None:
    app.dialog = WhatIf(app.workspace, app.runner)


def take_from_form(app: Workbench, experiment: Experiment | None) -> None:
    if experiment:
        change(app, experiment)
        if app.workspace.live:
            app.workspace.showing = "model"


def edit(app: Workbench, field: Field) -> None:
    """Open a list of the field's choices, or a prompt for its value."""

    def assign(value: Any) -> None:
        take_from_form(app, field.set(value))

    def assign_typed(text: str) -> None:
        assert field.parse is not None
        try:
            value = field.parse(text)
        except ValueError:
            raise SettingError(f"'{text}' is not a number that suits {field.label}") from None
        assign(value)

    if field.parse:
        paths = path_completions if field.label == TEST_FILE else None
        text = (field.value or "") if paths else field.text
        app.dialog = Prompt(field.label, assign_typed, text, paths, field.help)
    else:
        spell = str if field.several else field.spell
        choices = [Choice(spell(value), value, detail) for value, detail in field.choices.items()]
        ticked = field.value if field.several else None
        app.dialog = Picker(field.label, choices, assign, field.value, ticked)


@command(
    _GROUP, "List or type the form's setting", "enter", " ", panes=("model",), hint=Hint("edit", 2)
)
def edit_field(app: Workbench) -> None:
    edit(app, app.form.field(app.workspace))
