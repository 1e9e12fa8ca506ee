"""History, the stored workspace, and exports from the screen."""

import json
import shlex
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from penguin_tui.spec.source import Source
from penguin_tui.tui.state import history
from penguin_tui.tui.state.store import store_path
from tests.driving import workbench

ROOT = Path(__file__).parents[2]


@pytest.fixture
def birds(tmp_path):
    return Path(shutil.copy(ROOT / "data" / "penguins.csv", tmp_path / "birds.csv"))


def stored_path(path=None):
    return store_path(Source(path and str(path)))


def stored_runs():
    lines = stored_path().with_suffix(".runs").read_text().split("\n")[1:]
    runs = [json.loads(line, parse_constant=pytest.fail) for line in lines]
    return list({run["time"]: run for run in runs}.values())


async def test_rapid_changes_are_kept_but_folded(monkeypatch):
    monkeypatch.setattr(history, "_PASSING_SECONDS", 600)
    async with workbench() as app:
        await app.press("t++++H")
        assert len(app.workspace.history.runs) == 5
        assert [run.request.model_label for run in app.workspace.history.listed(False)] == [
            "tree max_depth=6",
            "tree max_depth=2",
        ]
        assert "the best of them flatters" in app.results


async def test_runs_are_compared_and_restored():
    async with workbench() as app:
        await app.press("t+H", "down")
        assert "max_depth 2 3" in app.results
        assert "98 of 103 right" in await app.press("enter")
        assert dict(app.workspace.request.params) == {"max_depth": 2}


async def test_runs_without_one_score_are_kept_as_strict_json():
    async with workbench(by=("island",), k=1) as app:
        await app.press("t")
        await app.set_field("By", "enter", "ctrl+a", "enter", "c")
    runs = stored_runs()
    assert [run["score"]["value"] is None for run in runs] == [True, False, True]


async def test_a_restored_run_gets_its_kinds_back():
    async with workbench(features=("year", "body_mass_g"), model="logistic") as app:
        await app.press("t")
        before = app.workspace.report.to_json()["score"]
        await app.press("1", "end", "Kcat", "enter", "H", "down")
        assert "kinds default year=category" in app.results
        await app.press("enter")
        assert app.workspace.report.to_json()["score"] == before


async def test_the_workspace_comes_back(birds):
    async with workbench(birds) as app:
        await app.press("=", "end", "Kcat", "enter", "]", "t+")
        before = app.workspace
    assert stat.S_IMODE(stored_path(birds).stat().st_mode) == 0o600
    assert stat.S_IMODE(stored_path(birds).parent.stat().st_mode) == 0o700
    async with workbench(birds) as app:
        after = app.workspace
        assert (after.settings, after.arrangement) == (before.settings, before.arrangement)
        assert after.subset.steps == before.subset.steps
        assert after.table.columns["year"].kind == "category"
    async with workbench(birds, fresh=True) as app:
        assert (tuple(app.workspace.filters), app.workspace.history.runs) == ((), [])


async def test_fresh_loses_no_stored_run():
    async with workbench() as app:
        await app.press("t")
    async with workbench(fresh=True) as app:
        await app.press("c")
    async with workbench() as app:
        assert len(app.workspace.history.runs) == 2


async def test_changed_data_makes_scores_stale(birds):
    async with workbench(birds) as app:
        await app.press("t")
    birds.write_text(birds.read_text().replace("39.1", "39.2"))
    async with workbench(birds) as app:
        assert "stale" in await app.press("H")


async def test_settings_that_no_longer_fit_give_way_and_history_stays(birds):
    async with workbench(birds) as app:
        await app.press("t")
    birds.write_text(birds.read_text().replace("species", "bird"))
    async with workbench(birds) as app:
        assert "no longer fit" in app.screen
        assert "No column 'species'" in await app.press("H", "enter")


async def test_two_instances_lose_no_runs():
    async with workbench() as first, workbench() as second:
        await first.press("t")
        await second.press("c")
        await first.press("rt")
    async with workbench() as app:
        assert len(app.workspace.history.runs) == 3


@pytest.mark.parametrize("damage", ["{not json", "[]", '{"version": 1, "experiment": 7}', ""])
async def test_a_damaged_workspace_is_set_aside(damage):
    path = stored_path()
    path.parent.mkdir(parents=True)
    path.write_text(damage)
    async with workbench() as app:
        assert "set aside" in app.app.overlay.notice
        await app.press("t")
    assert [aside.read_text() for aside in path.parent.glob("*.damaged-*")] == [damage]
    assert len(stored_runs()) == 1


async def test_a_newer_workspace_is_left_alone():
    path = stored_path()
    path.parent.mkdir(parents=True)
    path.write_text('{"version": 99}')
    async with workbench() as app:
        assert "newer" in app.screen
        assert "98 of 103" in await app.press("t")
    assert path.read_text() == '{"version": 99}'


async def test_an_unwritable_home_gives_a_notice(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    async with workbench() as app:
        await app.press("t")
        app.app.store.flush()
        screen = await app.press()
        assert "cannot be saved" in screen
        assert "98 of 103" in screen


async def test_a_version_1_workspace_opens_whole():
    path = stored_path()
    path.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "fixtures" / "workspace-1.json", path)
    async with workbench() as app:
        workspace = app.workspace
        assert tuple(workspace.filters) == ("sex is not missing",)
        assert workspace.request.model_label == "tree max_depth=3"
        assert workspace.arrangement.sort == (("year", True),)
        assert workspace.table.columns["year"].kind == "category"
        assert [run.score.text for run in workspace.history.runs][:2] == ["98 of 103", "96 of 103"]
        assert "stale" not in await app.press("H")


async def test_commands_ignore_the_workspace(json_of):
    async with workbench() as app:
        await app.press("t+")
    assert json_of("train")["confusion"] == [[44, 1, 0], [3, 18, 0], [0, 1, 36]]


async def test_the_script_key_writes_what_reproduces_the_run(tmp_path):
    script = tmp_path / "run.py"
    async with workbench() as app:
        assert "Wrote" in await app.press("t+S", str(script), "enter")
    assert "96 of 103" in subprocess.check_output([sys.executable, script], text=True)


async def test_exports_ask_before_overwriting_and_never_touch_the_source(birds, tmp_path):
    original, out = birds.read_bytes(), tmp_path / "out.csv"
    out.write_text("mine")
    async with workbench(birds) as app:
        await app.press("te", "rows", "enter", str(birds), "enter")
        assert "source file" in app.text_of("dialog")
        assert "Overwrite it?" in await app.press("ctrl+u", str(out), "enter")
        await app.press("enter")
        assert out.read_text() == "mine"
        await app.press("e", "rows", "enter", str(out), "enter", "down", "enter")
    assert birds.read_bytes() == original
    rows = pd.read_csv(out)
    assert (len(rows), rows["prediction"].count()) == (344, 104)


async def test_a_report_and_a_model_are_written(tmp_path, command):
    async with workbench() as app:
        await app.press("te", "report", "enter", str(tmp_path / "r.md"), "enter")
        await app.press("e", "model", "enter", str(tmp_path / "m.skops"), "enter")
    assert "98 of 103" in (tmp_path / "r.md").read_text()
    _, out, _ = command("predict", tmp_path / "m.skops", ROOT / "data" / "penguins.csv")
    assert len(out.splitlines()) == 345


async def test_the_copied_command_gives_the_same_result(json_of):
    async with workbench() as app:
        await app.press("lY")
        assert app.app.clipboard == "Torgersen"
        await app.press("f", "island in Biscoe, Dream", "enter", "t+r3Y")
        line, expected = app.app.clipboard, app.workspace.report.to_json()
    assert json_of(*shlex.split(line)[1:])["confusion"] == expected["confusion"]
