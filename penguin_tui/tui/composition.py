"""The whole screen as placed lines: panes, status, tour, footer and dialog."""

from typing import TYPE_CHECKING

from textual.geometry import Region, Size

from penguin_tui import words
from penguin_tui.errors import describe_crash
from penguin_tui.render.lines import Line, clip, fit, restyle, span, wrap
from penguin_tui.tui import chrome, layout
from penguin_tui.tui.commands import PANES, grouped
from penguin_tui.tui.dialogs import Dialog
from penguin_tui.tui.surface import boxed
from penguin_tui.tui.tour import TOUR_LINES
from penguin_tui.tui.workspace import PaneName

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

SURFACES = ("status", *PANES, "tour", "footer", "dialog")
Placed = tuple[Region, list[Line]]


def compose(app: "Workbench", size: Size) -> dict[str, Placed]:
    width, height = size
    workspace, look = app.workspace, app.look
    if width < layout.SMALLEST[0] or height < layout.SMALLEST[1]:
        needed = "x".join(map(str, layout.SMALLEST))
        notice = f"The window is too small: {width}x{height}. It needs {needed}. q quits."
        return {"status": (size.region, wrap(notice, width))} if width and height else {}
    area = Region(0, 1, width, height - 2)
    placed: dict[str, Placed] = {}
    if app.tour:
        area, below = area.split_horizontal(-TOUR_LINES)
        placed["tour"] = below, app.tour.draw(workspace, width, look)
    for name, place in layout.arrange(area, workspace.focus, workspace.zoomed).items():
        placed[name] = place, _pane(app, name, place)
    placed["status"] = Region(0, 0, width, 1), [chrome.status_line(workspace, width, look)]
    hints = [(*hint, 0) for hint in app.dialog.hints] if app.dialog else _hints(app)
    foot = [chrome.footer(hints, width, look)]
    if app.notice:
        style = look.warning if app.notice_is_warning else look.accent
        told = wrap(app.notice, width - 1, style, " ")[:3]
        foot = [restyle(fit(line, width), look.selected) for line in told] + foot
    placed["footer"] = Region(0, height - len(foot), width, len(foot)), foot
    if app.dialog:
        placed["dialog"] = _dialog(app, app.dialog, Region(0, 1, width, height - 2))
    return placed


def _pane(app: "Workbench", name: PaneName, place: Region) -> list[Line]:
    workspace, pane, look = app.workspace, app.panes[name], app.look
    width, height = place.size
    active = workspace.focus == name and app.dialog is None
    try:
        lines = pane.draw(workspace, width - 4, height - 2, look)
    except Exception as error:  # one figure's fault must not take the other panes with it
        lines = wrap(words.sentence(describe_crash(error)), width - 4, look.warning)
    if name == "model" and not active and len(lines) + 2 < height - 2:
        lines = [*lines, [], *_ideas(app)]
    label = f"{PANES.index(name) + 1} {name.title()}"
    title = chrome.pane_title(
        label, pane.subtitle(workspace), *pane.tabs(workspace), width, look, active
    )
    return boxed(lines, width, height, look, title, pane.foot, active)


def _ideas(app: "Workbench") -> list[Line]:
    """The form's spare room names the commands that a narrow footer has none for."""
    ideas = [
        (command.key_names[0], hint.word)
        for group in grouped().values()
        for command in group
        if (hint := command.hint) and hint.in_form and isinstance(hint.word, str)
    ]
    return [[span(key, app.look.accent), span(f" {word}", app.look.quiet)] for key, word in ideas]


def _dialog(app: "Workbench", dialog: Dialog, area: Region) -> Placed:
    width = min(dialog.widest, area.width)
    lines = dialog.draw(width - 4, area.height - 2, app.look)
    height = len(lines) + 2
    top = area.bottom - height if dialog.at_foot else area.y + (area.height - height) // 3
    left = 0 if dialog.at_foot else (area.width - width) // 2
    title = [span(f" {clip(dialog.title, width - 6)} ", app.look.heading)]
    return Region(left, top, width, height), boxed(
        lines, width, height, app.look, title, dialog.foot, True
    )


def _hints(app: "Workbench") -> list[tuple[str, str, int]]:
    hints = []
    for command in (command for group in grouped().values() for command in group):
        if (hint := command.hint) and app.workspace.focus in hint.panes and command.applies(app):
            word = hint.word if isinstance(hint.word, str) else hint.word(app)
            hints += [(hint.keys or command.key_names[0], word, hint.rank)] * bool(word)
    return hints
