"""What surrounds the panes: the status line, their titles, and the footer."""

from collections.abc import Sequence
from pathlib import Path

from penguin_tui import words
from penguin_tui.render.lines import Line, block_width, clip, span, width_of
from penguin_tui.render.look import Look
from penguin_tui.tui.kit.tabs import tab_line
from penguin_tui.tui.state.workspace import Workspace


def status_line(
    workspace: Workspace, exporting: Sequence[Path], doing: str, width: int, look: Look
) -> Line:
    """`doing` names any work in hand other than a run."""
    if exporting:
        doing = f"writing {exporting[0].name}"
    table, where = workspace.table, workspace.filters
    rows = words.count(len(table), "row")
    if workspace.loading:
        rows = "first rows only"
    elif where:
        rows = f"{len(workspace.subset):,} of {rows}"
    state = clip(doing, width // 3) + "…" if doing else "ready"
    if workspace.progress:
        running = clip(f"{workspace.progress}…", width // 3) + " esc cancels"
        state = f"{state} {running}" if exporting else running
    name = clip(table.name, width // 3)
    notes = f" · {words.count(len(table.notes), 'note')} (i)" if table.notes else ""
    room = width - width_of(f" {name} · {rows} · {notes}  {state} ")
    filters = " & ".join(where) or "no filter"
    if len(where) > 1 and width_of(filters) > room:
        filters = f"{len(where)} filters (F): {filters}"
    line = [
        span(f" {name}", look.strong),
        span(f" · {rows} · ", look.quiet),
        span(clip(filters, room), look.accent if where else look.quiet),
        span(notes if room > 0 else "", look.quiet),
    ]
    gap = " " * max(width - block_width([line]) - width_of(state) - 1, 1)
    return [*line, span(gap + state, look.quiet if state == "ready" else look.accent)]


def pane_title(
    name: str,
    subtitle: str,
    tabs: Sequence[str],
    current: str,
    width: int,
    look: Look,
    active: bool,
) -> Line:
    title = [span(f" {name} ", look.heading if active else look.strong)]
    room = width - 5 - width_of(name) - 2
    if subtitle:
        title.append(span(f"· {clip(subtitle, room - 3)} ", look.accent))
    if not tabs:
        return title
    edge = span("─", look.accent if active else look.rule)
    return [*title, edge, *tab_line(tabs, current, room + 1, look, active)]


def footer(hints: Sequence[tuple[str, str, int]], width: int, look: Look) -> Line:
    """Keys with their words, less those of the highest ranks that do not fit."""
    shown = list(hints)
    while sum(len(key + word) + 3 for key, word, _ in shown) > width:
        shown.remove(max(reversed(shown), key=lambda hint: hint[2]))
    return [
        part
        for key, word, _ in shown
        for part in (span(f" {key}", look.heading), span(f" {word} ", look.quiet))
    ]
