"""Shaping the table by keys."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.driving import workbench
from tests.scripts import executed

RATIO = "a", "ratio = bill_length_mm / bill_depth_mm", "enter"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_the_titanic_job(real):
    shutil.copy(real("titanic.csv"), "titanic.csv")
    pd.read_csv("titanic.csv").drop(columns="Survived")[:50].to_csv("new.csv", index=False)
    async with workbench("titanic.csv", size=(80, 24)) as app:
        await app.press("a", "family = SibSp + Parch + 1", "enter")
        await app.press("a", "title = extract(Name, ', ([A-Za-z]+)')", "enter", "t")
        score = app.workspace.report.score
        assert {"family", "title"} <= set(app.workspace.report.features)
        await app.press("S", "s.py", "enter", "e", "save", "enter", "m.skops", "enter")
        assert "Predicted 50 rows" in await app.press("O", "new.csv", "enter")
        await app.press("W", "out.csv", "enter")
    assert score.text in executed(Path("s.py").read_text())[0]
    assert pd.read_csv("out.csv")["prediction"].count() == 50
    async with workbench("titanic.csv", size=(80, 24)) as app:
        assert score.text in await app.press("t")


async def test_the_prompt_previews_helps_and_marks_a_mistake():
    async with workbench(size=(80, 24)) as app:
        await app.press("a", "kg = round(body", "tab")
        assert "round(x, [digits])" in app.text_of("dialog")
        await app.press(" / 1000, 1)")
        assert "2 gaps in 344 rows: 3.8, 3.8, 3.2, gap" in app.text_of("dialog")
        lines = (await app.press(" + wing", "enter")).splitlines()
        typed = next(at for at, line in enumerate(lines) if "+ wing" in line)
        assert lines[typed + 1].index("^") == lines[typed].index("wing")


async def test_a_derived_column_is_like_any_other():
    async with workbench() as app:
        await app.press(*RATIO, "]", "t")
        workspace = app.workspace
        assert "ratio" in workspace.report.features
        assert (
            workspace.table.frame["ratio"][workspace.order[0]]
            == workspace.table.frame["ratio"].max()
        )
        await app.press("1T")
        assert workspace.report.features == ["flipper_length_mm", "body_mass_g"]


async def test_a_new_name_carries_through_everything_and_is_undone():
    async with workbench() as app:
        await app.press("ll]", *RATIO, "f", "bill_length_mm > 35 and ratio < 3.5", "enter", "t")
        before, workspace = app.workspace.report.score.text, app.workspace
        await app.press("1", "home", "llA", "bill (mm)", "enter")
        assert workspace.filters == ["`bill (mm)` > 35 and ratio < 3.5"]
        assert workspace.arrangement.sort == (("bill (mm)", True),)
        assert workspace.report.score.text == before and "bill (mm)" in workspace.report.features
        assert len(workspace.history.runs) == 1
    async with workbench() as app:
        assert [run.request.features[0] for run in app.workspace.history.runs] == ["bill (mm)"]
        await app.press("llA", "beak", "enter", "u")
        assert app.workspace.request.features[0] == "bill (mm)"


async def test_any_step_can_be_edited_or_removed_and_undone():
    async with workbench() as app:
        workspace = app.workspace
        await app.press("A", "kind", "enter", *RATIO, "f", "ratio > 2", "enter", "F")
        assert "name species → kind column ratio = bill_length_mm" in app.text_of("dialog")
        assert "'ratio > 2' uses ratio" in await app.press("down", "enter", "down", "enter")
        await app.press("F", "down", "enter", "enter", "ctrl+u", "r = bill_length_mm / 20", "enter")
        assert workspace.filters == ["r > 2"] and workspace.request.features[-1] == "r"
        await app.press("F", "enter", "down", "enter")
        assert workspace.target == "species"
        await app.press("uu")
        assert (workspace.target, workspace.filters) == ("kind", ["ratio > 2"])
        await app.press("uuu")
        assert not workspace.subset.steps and len(workspace.request.features) == 4


async def test_all_columns_are_named_at_once():
    Path("t.csv").write_text("".join(f"{at % 7},{at % 5},{'ab'[at % 2]}\n" for at in range(40)))
    async with workbench("t.csv") as app:
        await app.press("ctrl+p", "name all", "enter", "x, y, label", "enter")
        assert (list(app.workspace.table.columns), app.workspace.target) == (
            ["x", "y", "label"],
            "label",
        )


async def test_a_filter_on_the_run_opens_rows_and_leaves_the_model_alone():
    async with workbench() as app:
        screen = await app.press("tf", "wrong and probability > 0.5", "enter")
        assert len(app.workspace.shown) == 5 and "98 of 103" in screen
        assert not app.workspace.filters and len(app.workspace.history.runs) == 1


async def test_typed_weights_go_with_a_target_that_is_removed():
    options = {"derive": ["big = body_mass_g > 4000"], "target": "big"}
    async with workbench(params=["class_weight=1:5"], **options) as app:
        await app.press("u", "t")
        assert app.workspace.target == "species"
        assert app.workspace.current_report and not app.workspace.error
