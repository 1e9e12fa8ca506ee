"""Where the panes go at each size."""

from textual.geometry import Region

from penguin_tui.tui.state.workspace import MODEL_PANES, TABLE_PANES, PaneName

SMALLEST = (60, 16)
_ALL_FOUR = (110, 30)
"""The room that four panes need, between the status line and the footer."""
_ROOM_FOR_A_STRIP = 17
"""In a narrow window this tall, the form shrinks to one line above the results."""


def arrange(area: Region, focus: PaneName, zoomed: bool) -> dict[PaneName, Region]:
    """The pane in use gets more room."""
    if zoomed:
        return {focus: area}
    width, height = area.size
    form = 26 if width < 100 else 32 if width < 160 else 40
    if width >= _ALL_FOUR[0] and height >= _ALL_FOUR[1]:
        share = height * 9 // 20 if focus in TABLE_PANES else max(height * 3 // 10, 10)
        top, bottom = area.split_horizontal(share)
        summaries = 78 if focus == "summary" else width // 2 + 1
        data, summary = top.split_vertical(-min(max(summaries, width // 2 + 1, 58), 90))
        model, results = bottom.split_vertical(form)
        return {"data": data, "summary": summary, "model": model, "results": results}
    if focus == "results" and width < 100 and height >= _ROOM_FOR_A_STRIP:
        return dict(zip(MODEL_PANES, area.split_horizontal(3), strict=True))
    if focus in MODEL_PANES:
        return dict(zip(MODEL_PANES, area.split_vertical(form), strict=True))
    if width >= _ALL_FOUR[0]:
        return dict(zip(TABLE_PANES, area.split_vertical(width // 2 - 1), strict=True))
    share = height // 2 if focus == "data" else height * 4 // 11
    return dict(zip(TABLE_PANES, area.split_horizontal(share), strict=True))
