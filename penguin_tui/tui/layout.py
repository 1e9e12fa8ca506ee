"""Where the panes go at each size."""

from textual.geometry import Region

from penguin_tui.tui.state.workspace import PaneName

SMALLEST = (60, 16)
_ALL_FOUR = (110, 30)
"""The room that four panes need, between the status line and the footer."""


def arrange(area: Region, focus: PaneName, zoomed: bool) -> dict[PaneName, Region]:
    if zoomed:
        return {focus: area}
    width, height = area.size
    form = 26 if width < 100 else 32 if width < 160 else 40
    if width >= _ALL_FOUR[0] and height >= _ALL_FOUR[1]:
        top, bottom = area.split_horizontal(max(12, height * 2 // 5 - 1))
        data, summary = top.split_vertical(-min(max(width // 2 + 1, 58), 90))
        model, results = bottom.split_vertical(form)
        return {"data": data, "summary": summary, "model": model, "results": results}
    if focus in ("model", "results"):
        return dict(zip(("model", "results"), area.split_vertical(form), strict=True))
    if width >= _ALL_FOUR[0]:
        return dict(zip(("data", "summary"), area.split_vertical(width // 2 - 1), strict=True))
    share = height // 2 if focus == "data" else height * 4 // 11
    return dict(zip(("data", "summary"), area.split_horizontal(share), strict=True))
