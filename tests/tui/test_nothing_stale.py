"""An export is of the finished result for the settings on screen, and no stored run is lost."""

import json
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest

from penguin_tui.jobs.runner import Runner
from penguin_tui.spec.source import Source
from penguin_tui.tui.state.store import store_path
from tests.driving import workbench
from tests.scripts import executed

ROOT = Path(__file__).parents[2]
BURSTS = [
    ["t"], ["+"], ["+"], ["-"], ["r"], ["s"], ["f", "year > 2007", "enter"],
    ["f", "island != Dream", "enter"],
]  # fmt: skip


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "data" / "penguins.csv", "birds.csv")


def stored(name):
    path = store_path(Source())
    path.parent.mkdir(parents=True)
    for fixture in (ROOT / "tests" / "fixtures").glob(f"{name}.*"):
        shutil.copy(fixture, path.with_suffix(fixture.suffix))
    return path


async def exported(app):
    await app.settle()
    while app.app.exports.pending:
        await app.settle()


async def test_after_any_burst_of_keys_the_script_gives_the_screen_s_figure():
    rng = random.Random(0)
    async with workbench(runner=Runner(jobs=1)) as app:
        for number in range(12):
            keys = [key for burst in rng.choices(BURSTS, k=rng.randint(1, 5)) for key in burst]
            app.send(*keys, "S", f"{number}.py", "enter")
            await exported(app)
            score = executed(Path(f"{number}.py").read_text())[1]["score"]
            assert score == pytest.approx(app.workspace.current_report.score.value), keys


async def test_rows_wait_for_their_predictions():
    async with workbench(runner=Runner(jobs=1)) as app:
        app.send("te", "rows", "enter", "out.csv", "enter")
        await app.caught_up()
        assert "out.csv" in app.screen and not Path("out.csv").exists()
        await exported(app)
    assert pd.read_csv("out.csv")["prediction"].count() == 103


async def test_no_script_comes_of_a_failed_run():
    async with workbench() as app:
        screen = await app.press("tf", "species == Adelie", "enter", "S", "s.py", "enter")
    assert "Did not write s.py" in screen and not Path("s.py").exists()


async def test_no_script_comes_of_an_edited_source():
    async with workbench("birds.csv", target="species") as app:
        await app.press("t")
        pd.read_csv("birds.csv")[::2].to_csv("birds.csv", index=False)
        assert "birds.csv has changed" in await app.press("S", "s.py", "enter")
    assert not Path("s.py").exists()


async def test_opened_mistakes_close_with_their_model():
    async with workbench() as app:
        await app.press("t", "down", "enter")
        assert app.workspace.opened
        await app.press("+")
        assert not app.workspace.opened


async def test_a_stored_test_file_does_not_depend_on_the_folder(tmp_path, monkeypatch):
    birds = pd.read_csv("birds.csv")
    birds[::2].to_csv("te.csv", index=False)
    async with workbench(tmp_path / "birds.csv", target="species", test_file="te.csv") as app:
        await app.press("t")
        score = app.workspace.report.score.text
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    birds[:20].to_csv("te.csv", index=False)
    async with workbench(tmp_path / "birds.csv") as app:
        assert "stale" not in await app.press("H")
        assert score in await app.press("t")
    birds[::3].to_csv(tmp_path / "te.csv", index=False)
    async with workbench(tmp_path / "birds.csv") as app:
        assert "stale" in await app.press("H")


@pytest.mark.parametrize("name", ["workspace-1-every-action", "workspace-2"])
async def test_every_kind_of_run_outlives_opening_and_saving(name):
    stored(name)
    for extra in (0, 1):
        async with workbench() as app:
            runs = list(app.workspace.history.runs)
            assert len(runs) == 8 + extra and not app.app.overlay.is_warning
            assert {run.request.action for run in runs} == {"train", "cluster", "search", "compare"}
            await app.press("c")


async def test_what_is_not_understood_is_kept():
    path = stored("workspace-2")
    content = json.loads(path.read_text())
    content["settings"] |= {"model": "ridge", "later": 1}
    path.write_text(json.dumps(content | {"notebook": "mine"}))
    log = path.with_suffix(".runs")
    strange = log.read_text().splitlines()[-1].replace('"action": "', '"action": "later ')
    log.write_text(f"{log.read_text()}\n{strange}")
    async with workbench() as app:
        assert len(app.workspace.history.runs) == 8 and app.workspace.filters
        await app.press("c")
    saved = json.loads(path.read_text())
    assert (saved["notebook"], saved["settings"]["later"]) == ("mine", 1)
    assert saved["settings"]["model"] == "ridge" and strange in log.read_text()


async def test_saving_only_adds_to_a_long_history():
    log = stored("workspace-2").with_suffix(".runs")
    run = json.loads(log.read_text().splitlines()[-1])
    before = "".join(f"\n{json.dumps(run | {'time': at})}" for at in range(500))
    log.write_text(before)
    inode = log.stat().st_ino
    async with workbench() as app:
        app.send("c")
        await app.caught_up()
    assert log.stat().st_ino == inode and log.read_text().startswith(before)
    assert log.read_text().count("\n") == 501
