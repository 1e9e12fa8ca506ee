"""Commands that start, step and leave the tour."""

from __future__ import annotations

from typing import TYPE_CHECKING

from penguin_tui.tui.actions.running import change, run
from penguin_tui.tui.commands import Hint, command
from penguin_tui.tui.tour import Tour

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Tour"


def _touring(app: Workbench) -> bool:
    return app.tour is not None


@command(
    _GROUP,
    "Start the tour",
    "L",
    hint=Hint(lambda app: "tour" * (not app.workspace.live), 3),
    when=lambda app: not app.tour,
)
def start_tour(app: Workbench) -> None:
    app.tour = Tour(app.workspace)
    _go(app, 0)


@command(_GROUP, "Next step of the tour", ".", hint=Hint("next step", 0), when=_touring)
def next_step(app: Workbench) -> None:
    _go(app, 1)


@command(_GROUP, "Previous step", ",", hint=Hint("previous", 1), when=_touring)
def previous_step(app: Workbench) -> None:
    _go(app, -1)


@command(_GROUP, "Leave the tour", "L", hint=Hint("leave tour", 0), when=_touring)
def leave_tour(app: Workbench) -> None:
    assert app.tour is not None
    experiment, app.workspace.arrangement = app.tour.before
    app.tour = None
    change(app, experiment)
    app.tell("Your own settings are back. L starts the tour again, and ? lists every key.")


def _go(app: Workbench, step: int) -> None:
    tour, workspace = app.tour, app.workspace
    assert tour is not None
    if tour.index + step >= len(tour.steps):
        leave_tour(app)
        return
    tour.index = max(tour.index + step, 0)
    scene = tour.steps[tour.index]
    workspace.drills.clear()
    workspace.zoomed, workspace.focus = False, scene.focus
    if not scene.live:
        app.runner.cancel("run")
        workspace.live, workspace.report, workspace.progress, workspace.error = (
            False,
            None,
            None,
            "",
        )
    workspace.showing = "model" if scene.live else "plots"
    app.results.open_view(workspace, "")
    app.summary.open_view(workspace, "")
    experiment = scene.experiment()
    if scene.live:
        run(app, experiment, live=True)
    else:
        change(app, experiment)
    app.tell("")
