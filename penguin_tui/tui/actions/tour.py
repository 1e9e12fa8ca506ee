"""Commands that start, step and leave the tour."""

from functools import partial
from typing import cast

from penguin_tui.spec.requests import TrainRequest
from penguin_tui.spec.settings import Settings
from penguin_tui.tui.commands import Hint, Shell, command
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.workspace import Workspace
from penguin_tui.tui.tour.lessons import Guide, Tour

_GROUP = "Tour"


def _touring(guide: Guide) -> bool:
    return guide.tour is not None


@command(
    _GROUP,
    "Start the tour",
    "L",
    hint=Hint(lambda workspace: "" if workspace.live else "tour", 3),
    when=lambda guide: not guide.tour,
)
def start_tour(workspace: Workspace, guide: Guide, shell: Shell) -> None:
    guide.tour = Tour(workspace)
    shell.call(partial(_go, 0))


def _go(
    step: int,
    workspace: Workspace,
    panes: Panes,
    shaping: Shaping,
    runs: Runs,
    guide: Guide,
    shell: Shell,
) -> None:
    tour = cast(Tour, guide.tour)
    if tour.index + step >= len(tour.lessons):
        shell.call(leave_tour)
        return
    tour.index = max(tour.index + step, 0)
    lesson = tour.lessons[tour.index]
    workspace.opened.clear()
    workspace.zoomed, workspace.focus = False, lesson.focus
    if not lesson.live:
        runs.forget()
    workspace.showing = "model" if lesson.live else "plots"
    panes.results.open_view(workspace, "")
    panes.summary.open_view(workspace, "")

    def begin() -> None:
        workspace.settings = Settings().with_request(lesson.request())
        workspace.action = TrainRequest.action
        if lesson.live:
            runs.start(workspace.request, live=True)

    shaping.set_steps((*tour.before.steps, *lesson.filters), begin, undoable=False)


command(_GROUP, "Next step of the tour", ".", hint=Hint("next step", 0), when=_touring)(
    partial(_go, 1)
)
command(_GROUP, "Previous step", ",", hint=Hint("previous", 1), when=_touring)(partial(_go, -1))


@command(_GROUP, "Leave the tour", "L", hint=Hint("leave tour", 0), when=_touring)
def leave_tour(workspace: Workspace, overlay: Overlay, shaping: Shaping, guide: Guide) -> None:
    before = cast(Tour, guide.tour).before

    def restore() -> None:
        workspace.settings, workspace.arrangement = before.settings, before.arrangement
        workspace.action, guide.tour = TrainRequest.action, None
        overlay.tell("Your own settings are back. L starts the tour again, and ? lists every key.")

    shaping.set_steps(before.steps, restore, undoable=False)
