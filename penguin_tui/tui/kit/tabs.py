"""A row of tabs, as close together as they must be to fit."""

from collections.abc import Sequence

from penguin_tui.render.lines import Line, span
from penguin_tui.render.look import Look


def tab_line(tabs: Sequence[str], current: str, room: int, look: Look, active: bool) -> Line:
    """A tab may start with its key, which is the first thing to give way."""
    at = tabs.index(current)
    if sum(len(tab) + 2 for tab in tabs) > room:
        tabs = [tab.lstrip("0123456789 ") for tab in tabs]
    is_roomy = sum(len(tab) + 2 for tab in tabs) <= room
    first, last = 0, len(tabs)
    if sum(len(tab) + 1 for tab in tabs) + 1 > room:  # a run that holds the current one
        while last - first > 1 and sum(len(tab) + 1 for tab in tabs[first:last]) + 3 > room:
            first, last = (first, last - 1) if last > at + 2 or first == at else (first + 1, last)
    line = [span("‹" if first else "", look.quiet), span("" if is_roomy else " ")]
    for index in range(first, last):
        style = (
            look.quiet if index != at else look.cursor if active else look.heading + look.underline
        )
        edge = span(" ", style if active and is_roomy else None)
        line += [edge, span(tabs[index], style), edge][not is_roomy :]
    return [*line, span("›" if last < len(tabs) else "", look.quiet)]
