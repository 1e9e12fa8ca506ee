"""The whole screen as placed lines: panes, status, tour, footer and dialog."""

from typing import Protocol

from textual.geometry import Region, Size

from penguin_tui.faults import explained
from penguin_tui.jobs.runner import Runner
from penguin_tui.render.lines import Line, clip, fit, restyle, span, wrap
from penguin_tui.tui import chrome, layout
from penguin_tui.tui.commands import Shell, grouped
from penguin_tui.tui.exports import Exports
from penguin_tui.tui.kit.background import Background
from penguin_tui.tui.kit.dialogs import Dialog
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.surface import boxed
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.state.workspace import PANES, PaneName
from penguin_tui.tui.tour.lessons import TOUR_LINES, Guide

SURFACES = ("status", *PANES, "tour", "footer", "dialog")
Placed = tuple[Region, list[Line]]


class Scene(Shell, Protocol):
    """The parts of the screen that are drawn."""

    panes: Panes
    overlay: Overlay
    guide: Guide
    exports: Exports
    background: Background
    runner: Runner


def _pane_places(scene: Scene, size: Size) -> dict[PaneName, Region]:
    if size.width < layout.SMALLEST[0] or size.height < layout.SMALLEST[1]:
        return {}
    area = Region(0, 1, size.width, size.height - 2 - (TOUR_LINES if scene.guide.tour else 0))
    places = layout.arrange(area, scene.workspace.focus, scene.workspace.zoomed)
    if scene.overlay.notice != scene.overlay.opening:
        return places
    free = area.grow((0, 0, -len(_notice(scene, size.width)), 0))
    return {name: place.intersection(free) for name, place in places.items()}


def _notice(scene: Scene, width: int) -> list[Line]:
    overlay, look = scene.overlay, scene.look
    told = wrap(overlay.notice, width - 1, look.warning if overlay.is_warning else look.accent, " ")
    return [restyle(fit(line, width), look.selected) for line in told[:3] if overlay.notice]


def start_work(scene: Scene, size: Size) -> None:
    """Start the slow work that the visible panes need."""
    for name, place in _pane_places(scene, size).items():
        scene.panes[name].prepare(scene.workspace, place.width - 4, place.height - 2, scene.look)


def compose(scene: Scene, size: Size) -> dict[str, Placed]:
    """Draw what is known. This starts no work and writes nothing."""
    width, height = size
    workspace, look = scene.workspace, scene.look
    if not (places := _pane_places(scene, size)):
        needed = "x".join(map(str, layout.SMALLEST))
        notice = f"The window is too small: {width}x{height}. It needs {needed}. q quits."
        return {"status": (size.region, wrap(notice, width))} if width and height else {}
    placed: dict[str, Placed] = {name: (at, _pane(scene, name, at)) for name, at in places.items()}
    if tour := scene.guide.tour:
        below = Region(0, height - 1 - TOUR_LINES, width, TOUR_LINES)
        placed["tour"] = below, tour.draw(workspace, width, look)
    doing = next((slot.doing for slot in scene.background.at_work), "")
    doing = doing or ("working" if scene.runner.busy else "")
    status = chrome.status_line(workspace, scene.exports.pending, doing, width, look)
    placed["status"] = Region(0, 0, width, 1), [status]
    hints = (
        [(*hint, 0) for hint in scene.overlay.dialog.hints]
        if scene.overlay.dialog
        else _hints(scene)
    )
    foot = [*_notice(scene, width), chrome.footer(hints, width, look)]
    placed["footer"] = Region(0, height - len(foot), width, len(foot)), foot
    if scene.overlay.dialog:
        placed["dialog"] = _dialog(scene, scene.overlay.dialog, Region(0, 1, width, height - 2))
    return placed


def _pane(scene: Scene, name: PaneName, place: Region) -> list[Line]:
    workspace, pane, look = scene.workspace, scene.panes[name], scene.look
    width, height = place.size
    active = workspace.focus == name and scene.overlay.dialog is None
    try:
        lines = pane.draw(workspace, width - 4, height - 2, look)
    except Exception as error:  # one figure's fault must not take the other panes with it
        lines = wrap(explained(error), width - 4, look.warning)
    if name == "model" and not active and len(lines) + 3 < height - 2:
        lines = [*lines, [], *_ideas(scene)]
    label = f"{PANES.index(name) + 1} {name.title()}"
    title = chrome.pane_title(
        label, pane.subtitle(workspace), *pane.tabs(workspace), width, look, active
    )
    return boxed(lines, width, height, look, title, pane.foot, active)


def _ideas(scene: Scene) -> list[Line]:
    """The form's spare room names the commands that a narrow footer has none for."""
    ideas = [
        (command.key_names[0], hint.word)
        for group in grouped().values()
        for command in group
        if (hint := command.hint) and hint.in_form and isinstance(hint.word, str)
    ]
    return [
        [span(key, scene.look.accent), span(f" {word}", scene.look.quiet)] for key, word in ideas
    ]


def _dialog(scene: Scene, dialog: Dialog, area: Region) -> Placed:
    width = min(dialog.widest, area.width)
    lines = dialog.draw(width - 4, area.height - 2, scene.look)
    height = len(lines) + 2
    top = area.bottom - height if dialog.at_foot else area.y + (area.height - height) // 3
    left = 0 if dialog.at_foot else (area.width - width) // 2
    title = [span(f" {clip(dialog.title, width - 6)} ", scene.look.heading)]
    return Region(left, top, width, height), boxed(
        lines, width, height, scene.look, title, dialog.foot, True
    )


def _hints(scene: Scene) -> list[tuple[str, str, int]]:
    hints = []
    for command in (command for group in grouped().values() for command in group):
        if (
            (hint := command.hint)
            and scene.workspace.focus in hint.panes
            and command.applies(scene)
        ):
            word = hint.word if isinstance(hint.word, str) else scene.call(hint.word)
            if word:
                hints.append((hint.keys or command.key_names[0], word, hint.rank))
    return hints
