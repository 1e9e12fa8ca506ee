"""Snapshots of every screen. After looking at a change, accept it with `--update-screens`."""

import re
from pathlib import Path

import pytest
from rich.style import Style

from penguin_tui.explore.views import PLOTS, SUMMARIES
from penguin_tui.render.look import Look
from penguin_tui.tui.panes import history_page
from tests.driving import workbench
from tests.screens import tables
from tests.screens.snapshot import snapshot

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
            "Effects",
            "Slices",
            "Checks",
        )
    },
    **{
        f"two-classes-{name}": (TWO_CLASSES, name)
        for name in ("Overview", "Threshold", "Curves", "Weights", "Calibration")
    },
    **{f"regression-{name}": (REGRESSION, name) for name in ("Overview", "Residuals")},
    **{
        f"cluster-{name}": (["c"], name)
        for name in ("Overview", "Clusters", "Centres", "Elbow", "Components")
    },
    **{f"compare-{name}": (["b"], name) for name in ("Leaderboard", "Records", "Ceiling")},
}


TABLES = {"wide": tables.wide, "long": tables.long_named, "dense": tables.dense}
"""A screen whose name starts with one of these is of that table."""
SCREENS |= {
    **{f"{table}-start": ([], None) for table in TABLES},
    **{f"{table}-train": (["t"], None) for table in TABLES},
    **{f"long-{name}": (["t"], name) for name in ("Effects", "Mistakes", "Regions")},
    "long-what-if": (["tw"], None),
    "wide-slices": (["tB", "Zoning", "enter"], None),
    "wide-what-if": (["tw"], None),
    "wide-centres": (["c"], "Centres"),
    "dense-histogram": (["P"], None),
    "dense-pairs": (["p"], "Pairs"),
    "dense-regions": (["t"], "Regions"),
    "dense-cost": (["t%", "4:1", "enter"], None),
}
WHOLE = {*(f"{table}-{name}" for table in TABLES for name in ("start", "train"))}
WHOLE |= {"start", "sorted-filtered", "no-rows", "opened-rows", "tour", "train-Overview"}
"""These show the whole screen. The others show the pane or dialog in use, less its tabs."""


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=lambda size: "x".join(map(str, size)))
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(name, size, request, monkeypatch, tmp_path):
    monkeypatch.setattr(history_page, "_clock", lambda moment: "12:00")
    keys, view = SCREENS[name]
    table, data = name.split("-")[0], None
    if table in TABLES:
        TABLES[table]().to_csv(data := tmp_path / f"{table}.csv", index=False)
    async with workbench(data, size=size) as app:
        app.app.look = Look("terminal")
        await app.press(*keys)
        if view:
            await app.open_view(view)
        drawn = snapshot(app.strips if name in WHOLE else app.strips_in_use)
    if name.startswith("compare"):  # times differ from run to run
        drawn = re.sub(r"\d\.\d\d(?= +│$)", "0.00", drawn, flags=re.M)
    path = HERE / f"{size[0]}x{size[1]}" / f"{name.lower()}.txt"
    if request.config.getoption("update_screens"):
        path.write_text(drawn)
    assert drawn == path.read_text()


async def test_a_snapshot_shows_the_cursor(monkeypatch):
    async def drawn():
        async with workbench() as app:
            app.app.look = Look("terminal")
            await app.press("l")
            return snapshot(app.strips)

    visible = await drawn()
    monkeypatch.setattr(Look, "cursor", Style())
    assert await drawn() != visible
