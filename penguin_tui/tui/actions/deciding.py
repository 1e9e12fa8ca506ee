"""Commands that turn a model into an answer: the five questions, the threshold and the slices."""

from dataclasses import replace
from functools import partial
from typing import cast

from penguin_tui.data.editing import filter_step
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Rows
from penguin_tui.results.report import QUESTIONS
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.requests import THRESHOLDS, TrainRequest
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.form.field import column_choices
from penguin_tui.tui.form.goal import cost_field
from penguin_tui.tui.kit.dialogs import Choice, Picker, Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.panes.results import FIRST_QUESTION_KEY
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.workspace import MODEL_PANES, TABLE_PANES, Workspace

_GROUP = "Questions"
_FOLLOW_THE_THRESHOLD = ("Overview", "Threshold", "Curves")


def _show(workspace: Workspace, panes: Panes, runs: Runs, request: TrainRequest, view: str) -> None:
    """Bring a view of this model before the user, training it if need be."""
    workspace.showing, workspace.focus = "model", "results"
    if not workspace.live or request != workspace.request:
        runs.start(request, live=workspace.live)
    panes.results.open_view(workspace, view)


def _ask(question: str, workspace: Workspace, panes: Panes, runs: Runs) -> None:
    results, view = panes.results, panes.results.model_view(workspace)
    names = results.views_under(workspace, question)
    if view and view.name in names and workspace.focus == "results":
        results.open_view(workspace, names[(names.index(view.name) + 1) % len(names)])
    else:
        _show(workspace, panes, runs, workspace.model_in_hand, question)


for _number, (_name, _question) in enumerate(QUESTIONS.items(), FIRST_QUESTION_KEY):
    command(_GROUP, f"{_question} Again for its next view", str(_number))(partial(_ask, _name))


def _of_two_classes(workspace: Workspace) -> TrainRequest:
    if len(workspace.class_names) != 2:
        raise SettingError("a threshold needs a target with two classes")
    return workspace.model_in_hand


def _has_threshold(workspace: Workspace) -> bool:
    report = workspace.report if workspace.showing == "model" else None
    return isinstance(report, TrainReport) and bool(report.view("Threshold"))


def _step_threshold(
    step: int, workspace: Workspace, panes: Panes, overlay: Overlay, runs: Runs
) -> None:
    request, report = _of_two_classes(workspace), workspace.report
    now = request.threshold
    if now is None and isinstance(report, TrainReport) and report.classes:
        now = report.classes.threshold
    now = 0.5 if now is None else now
    if not (beyond := [one for one in THRESHOLDS[::step] if (one - now) * step > 1e-9]):
        overlay.tell(f"The threshold goes no {'higher' if step > 0 else 'lower'} by key.")
        return
    view = panes.results.model_view(workspace)
    runs.move_threshold(replace(request, threshold=beyond[0]))
    if not (view and view.name in _FOLLOW_THE_THRESHOLD):
        panes.results.open_view(workspace, "Threshold")


_THRESHOLD_HINT = Hint(
    lambda workspace: "threshold" if _has_threshold(workspace) else "", 2, MODEL_PANES, "</>"
)
command(_GROUP, "Lower the threshold", "<", hint=_THRESHOLD_HINT)(partial(_step_threshold, -1))
command(_GROUP, "Raise the threshold", ">")(partial(_step_threshold, 1))


@command(
    _GROUP,
    "Set the threshold from what mistakes cost",
    "%",
    hint=Hint(lambda workspace: "cost" if _has_threshold(workspace) else "", 5, MODEL_PANES),
)
def set_cost(workspace: Workspace, panes: Panes, overlay: Overlay, runs: Runs) -> None:
    field = cost_field(_of_two_classes(workspace))

    def submit(text: str) -> None:
        assert field.parse is not None
        _show(workspace, panes, runs, cast(TrainRequest, field.set(field.parse(text))), "Threshold")

    overlay.dialog = Prompt(
        "Cost of a miss : a false alarm", submit, field.value or "", help=field.help
    )


def _slice_hint(workspace: Workspace, panes: Panes) -> str:
    view = panes.results.model_view(workspace)
    return "slice by" if view and view.name == "Slices" else ""


@command(
    _GROUP, "Slice the model's score by a column", "B", hint=Hint(_slice_hint, 1, ("results",))
)
def slice_by(workspace: Workspace, panes: Panes, overlay: Overlay, runs: Runs) -> None:
    def pick(name: str | None) -> None:
        workspace.arrange(slice=name)
        _show(workspace, panes, runs, workspace.model_in_hand, "Slices")
        runs.compute_view()

    choices = [Choice(name, name, kind) for name, kind in column_choices(workspace.table).items()]
    at = workspace.cursor_column if workspace.focus in TABLE_PANES else workspace.arrangement.slice
    overlay.dialog = Picker(
        "Score this one model within each value of", [Choice("none", None), *choices], pick, at
    )


def _filter_at_cursor(workspace: Workspace, panes: Panes) -> str:
    link = panes.results.link(workspace)
    return link.where if isinstance(link, Rows) else ""


@command(
    _GROUP,
    "Make the slice a filter",
    "=",
    panes=("results",),
    hint=Hint("filter", 1),
    when=_filter_at_cursor,
)
def keep_slice(workspace: Workspace, panes: Panes, overlay: Overlay, shaping: Shaping) -> None:
    step = filter_step(workspace.table, _filter_at_cursor(workspace, panes))
    shaping.set_steps(dict.fromkeys([*workspace.subset.steps, step]))
    overlay.tell("The model is now trained on this slice alone. u takes the filter back.")
