"""Snapshots of every screen. After looking at a change, accept it with `--update-screens`."""

import re
from pathlib import Path

import pytest

from penguin_tui.explore.views import PLOTS, SUMMARIES
from penguin_tui.tui import history
from tests.driving import workbench

HERE = Path(__file__).parent
REGRESSION = [":body", "enter", "T", "t"]
TWO_CLASSES = [":sex", "enter", "T3", "down", "down", "down", "enter", "log", "enter", "4t"]
FLIPPER = [":flip", "enter"]

# name: (keys, the view to go to afterwards)
SCREENS = {
    "start": ([], None),
    "sorted-filtered": (["=", *FLIPPER, "]"], None),
    "no-rows": (["f", "year > 3000", "enter"], None),
    "filter-prompt": (["f", "bill"], None),
    "row": (["enter"], None),
    "help": (["?"], None),
    "palette": (["ctrl+p", "sort"], None),
    "form": (["3", "down", "down", "down"], None),
    "features": (["3", "down", "down", "enter"], None),
    "export": (["te"], None),
    "what-if": (["tw"], None),
    "tour": (["L...", "+"], None),
    "history": (["t+cH", "down"], None),
    "opened-rows": (["t", "down", "enter"], None),
    "error": (["f", "species == Adelie", "enter", "t"], None),
    "search": (["s"], None),
    "by-group": ([*TWO_CLASSES, "3G", "enter", " ", "enter", "4"], None),
    **{f"summary-{name}": ([*FLIPPER, "2"], name) for name in SUMMARIES},
    **{f"plot-{name}": ([*FLIPPER, "p"], name) for name in PLOTS},
    "plot-bars": (["P"], None),
    "plot-ramp": ([":body", "enter", "C", *FLIPPER, "4"], "Boxes"),
    **{
        f"train-{name}": (["t"], name)
        for name in (
            "Overview",
            "Rules",
            "Scores",
            "Mistakes",
            "Regions",
            "Importance",
            "Splits",
            "Tuning",
            "Growth",
        )
    },
    **{f"two-classes-{name}": (TWO_CLASSES, name) for name in ("Curves", "Weights")},
    **{f"regression-{name}": (REGRESSION, name) for name in ("Overview", "Residuals")},
    **{
        f"cluster-{name}": (["c"], name) for name in ("Overview", "Clusters", "Elbow", "Components")
    },
    **{f"compare-{name}": (["b"], name) for name in ("Leaderboard", "Records", "Ceiling")},
}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=lambda size: "x".join(map(str, size)))
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(name, size, request, monkeypatch):
    monkeypatch.setattr(history, "_clock", lambda moment: "12:00")
    keys, view = SCREENS[name]
    async with workbench(size=size) as app:
        screen = await app.press(*keys)
        screen = await app.open_view(view) if view else screen
    if name.startswith("compare"):  # times differ from run to run
        screen = re.sub(r"\d\.\d\d(?= +│$)", "0.00", screen, flags=re.M)
    snapshot = HERE / f"{size[0]}x{size[1]}" / f"{name.lower()}.txt"
    if request.config.getoption("update_screens"):
        snapshot.parent.mkdir(exist_ok=True)
        snapshot.write_text(screen + "\n")
    assert screen + "\n" == snapshot.read_text()
