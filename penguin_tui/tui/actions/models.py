"""Commands that run models and edit the form."""

from dataclasses import replace
from typing import Any

from penguin_tui.errors import SettingError
from penguin_tui.jobs.runner import Runner
from penguin_tui.results.cluster import ClusterReport
from penguin_tui.spec.requests import ClusterRequest, Request, SupervisedRequest
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.form.field import Field
from penguin_tui.tui.form.fields import main_field, request_to
from penguin_tui.tui.form.validation import TEST_FILE
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.paths import path_completions
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.state.workspace import MODEL_PANES, Workspace
from penguin_tui.tui.what_if import WhatIf

_GROUP = "Models"


def _run_as(workspace: Workspace, runs: Runs, action: str) -> None:
    runs.start(request_to(workspace.table, workspace.settings, workspace.action, action))


@command(_GROUP, "Train a model", "t", hint=Hint("train", 1))
def train(workspace: Workspace, runs: Runs) -> None:
    _run_as(workspace, runs, "train")


@command(_GROUP, "Cluster with k-means", "c", hint=Hint("cluster", 3))
def cluster(workspace: Workspace, runs: Runs) -> None:
    _run_as(workspace, runs, "cluster")


def _one_model(workspace: Workspace) -> Request:
    request = workspace.request
    return request if isinstance(request, ClusterRequest) else workspace.settings.train


def _main_label(workspace: Workspace) -> str:
    if workspace.showing != "model":
        return ""
    field = main_field(workspace.table, _one_model(workspace))
    return "" if field is None else field.label.lower() if field.label[1:] else field.label


def _step_main_setting(workspace: Workspace, overlay: Overlay, runs: Runs, step: int) -> None:
    report = workspace.report
    request = _one_model(workspace)
    if isinstance(request, ClusterRequest) and not request.k:
        request = replace(request, k=report.k if isinstance(report, ClusterReport) else 2)
    field = main_field(workspace.table, request)
    if field is None:
        raise SettingError(f"{workspace.settings.train.model} has no setting to step")
    stepped = field.stepped(step)
    if stepped is None or (isinstance(stepped, ClusterRequest) and stepped.k is None):
        overlay.tell(
            f"{field.label} goes no {'higher' if step > 0 else 'lower'} than {field.text}."
        )
    else:
        runs.start(stepped, live=True)


@command(
    _GROUP, "Raise the main setting (depth, k)", "+", hint=Hint(_main_label, 2, MODEL_PANES, "+/-")
)
def raise_setting(workspace: Workspace, overlay: Overlay, runs: Runs) -> None:
    _step_main_setting(workspace, overlay, runs, 1)


@command(_GROUP, "Lower the main setting", "-")
def lower_setting(workspace: Workspace, overlay: Overlay, runs: Runs) -> None:
    _step_main_setting(workspace, overlay, runs, -1)


def _split_hint(workspace: Workspace) -> str:
    return "split" if workspace.live and isinstance(workspace.request, SupervisedRequest) else ""


def _step_split(workspace: Workspace, runs: Runs, step: int) -> None:
    request = workspace.request
    runs.start(replace(request, seed=max(request.seed + step, 0)), live=True)


@command(
    _GROUP,
    "Next random split",
    "r",
    hint=Hint(_split_hint, 5, MODEL_PANES),
)
def next_split(workspace: Workspace, runs: Runs) -> None:
    _step_split(workspace, runs, 1)


@command(_GROUP, "Previous random split", "R")
def previous_split(workspace: Workspace, runs: Runs) -> None:
    _step_split(workspace, runs, -1)


@command(
    _GROUP, "Search for the best features", "s", hint=Hint("best features", 9, (), in_form=True)
)
def search(workspace: Workspace, runs: Runs) -> None:
    _run_as(workspace, runs, "search")


@command(
    _GROUP,
    "Leaderboard: how well could anyone do?",
    "b",
    hint=Hint("leaderboard", 6, (), in_form=True),
)
def compare(workspace: Workspace, runs: Runs) -> None:
    _run_as(workspace, runs, "compare")


@command(
    _GROUP,
    "What if: alter a row and see the prediction",
    "w",
    hint=Hint("what if", 9, (), in_form=True),
)
def what_if(workspace: Workspace, overlay: Overlay, runner: Runner) -> None:
    overlay.dialog = WhatIf(workspace, runner)


def _edit(workspace: Workspace, overlay: Overlay, field: Field) -> None:
    """Open a list of the field's choices, or a prompt for its value."""

    def assign(value: Any) -> None:
        workspace.choose_in_form(field.set(value))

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
        overlay.dialog = Prompt(field.label, assign_typed, text, paths, field.help)
    else:
        spell = str if field.several else field.spell
        choices = [Choice(spell(value), value, detail) for value, detail in field.choices.items()]
        ticked = field.value if field.several else None
        overlay.dialog = Picker(field.label, choices, assign, field.value, ticked)


@command(
    _GROUP, "List or type the form's setting", "enter", " ", panes=("model",), hint=Hint("edit", 2)
)
def edit_field(workspace: Workspace, panes: Panes, overlay: Overlay) -> None:
    _edit(workspace, overlay, panes.model.field(workspace))
