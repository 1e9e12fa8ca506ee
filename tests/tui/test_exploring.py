"""The Data and Summary panes, and plots, by keys."""

import numpy as np
import pandas as pd
import pytest

from penguin_tui.data.steps import SetKind
from penguin_tui.explore.views import PLOTS, SUMMARIES
from penguin_tui.tui.commands import COMMANDS
from penguin_tui.tui.state.workspace import PANES
from tests.awkward import AWKWARD, write_awkward
from tests.driving import workbench


def shown(app, name):
    return app.workspace.shown.table.frame[name].iloc[app.workspace.order]


async def test_sorting_by_two_columns_matches_pandas(penguins):
    async with workbench() as app:
        await app.press(":sex", "enter", "]", ":body", "enter", "{")
        expected = penguins.frame.sort_values(
            ["sex", "body_mass_g"], ascending=[False, True], kind="stable"
        )
        assert app.workspace.order.tolist() == expected.index.tolist()
        await app.press("\\")
        assert app.workspace.order.tolist() == list(range(344))


async def test_filters_stack_show_and_go():
    async with workbench() as app:
        assert "152 of 344 rows · species == Adelie" in await app.press("=")
        assert "44 of 344 rows" in await app.press("f", "isl", "tab", "== B", "tab", "enter")
        assert "168 of 344 rows · island == Biscoe" in await app.press(
            "F", "enter", "down", "enter"
        )
        assert "44 of 344 rows" in await app.press("u")
        assert "344 rows · no filter" in await app.press("uu")


async def test_a_bad_filter_stays_open_to_be_mended():
    async with workbench() as app:
        assert "did you mean 'species'" in await app.press("f", "specis == Gentoo", "enter")
        assert "124 of 344" in await app.press("home", *["right"] * 5, "e", "enter")


async def test_a_filter_that_matches_nothing():
    async with workbench() as app:
        await app.press("f", "body_mass_g > 99999", "enter")
        for pane in ("data", "summary", "results"):
            assert "No row matches" in app.text_of(pane)
        await app.press("t")
        assert "no row" in app.results.lower()
        assert "98 of 103" in await app.press("u")


async def test_search_goes_on_back_and_around():
    async with workbench() as app:
        await app.press("/chin", "enter")
        assert app.workspace.row == 276
        await app.press("n")
        assert app.workspace.row == 277
        await app.press("NN")
        assert app.workspace.row == 343
        await app.press("/6300", "enter")
        assert (app.workspace.row, app.workspace.cursor_column) == (169, "body_mass_g")
        assert "No cell contains 'zebra'" in await app.press("/zebra", "enter")


async def test_going_to_a_row_and_seeing_it_in_full():
    async with workbench() as app:
        await app.press(":200", "enter", "enter")
        assert "Row 200" in app.text_of("dialog")
        assert "body_mass_g 5400" in app.text_of("dialog")


async def test_frozen_and_hidden_columns():
    async with workbench(size=(80, 24)) as app:
        await app.press("l|", "end")
        assert "island" in app.text_of("data")
        assert "year" in app.text_of("data")
        await app.press("d")
        assert "year" not in app.text_of("data")
        await app.press("D", "end")
        assert "year" in app.text_of("data")


async def test_one_key_gives_a_column_its_part():
    async with workbench() as app:
        await app.press("l ")
        assert "island" in app.workspace.request.features
        await app.press("C")
        assert "Torgersen" in app.results
        await app.press("1T", "t")
        assert app.workspace.report.to_json()["labels"] == ["Biscoe", "Dream", "Torgersen"]
        assert "island" not in app.workspace.report.to_json()["features"]


async def test_a_kind_changes_by_key():
    async with workbench() as app:
        await app.press("end", "K", "cat", "enter")
        assert app.workspace.table.columns["year"].kind == "category"
        assert app.workspace.subset.steps == (SetKind("year", "category"),)


async def test_grouped_flipper_lengths(real):
    async with workbench(real("penguins-train.csv"), size=(80, 24)) as app:
        await app.press(":Island", "enter", "m", ":Species", "enter", "m", ":Flip", "enter", "2")
        for figure in ("188.6 6.571", "216.8 5.934", "190.1", "196.0", "191.2"):
            assert figure in app.text_of("summary")


@pytest.mark.parametrize(
    ("keys", "rows"),
    [
        (["#2", "down"], 124),
        (["m2", "down"], 68),
        (["2vvv", "right"], 56),
        ([":flip", "enter", "Pg", "home", *["right"] * 9], 36),
    ],
    ids=["frequency", "group", "cross-table", "histogram"],
)
async def test_enter_opens_the_rows_and_escape_returns(keys, rows):
    async with workbench() as app:
        before = await app.press(*keys)
        await app.press("enter")
        assert (app.workspace.focus, len(app.workspace.order)) == ("data", rows)
        assert await app.press("escape") == before


async def test_axes_step_and_a_ranked_pair_is_plotted():
    async with workbench() as app:
        await app.press("px")
        assert app.workspace.arrangement.axes == ("bill_depth_mm", "flipper_length_mm")
        await app.press("V", "down", "enter")
        assert app.workspace.arrangement.axes == ("bill_length_mm", "body_mass_g")


async def test_opening_another_file_with_completion(tmp_path, monkeypatch):
    (tmp_path / "garden.csv").write_text("bed,kg\nA,1.5\nB,2\n")
    (tmp_path / "empty.csv").touch()
    monkeypatch.chdir(tmp_path)
    async with workbench() as app:
        assert "no file 'nope'" in await app.press("onope", "enter")
        assert "empty" in await app.press("ctrl+u", "em", "tab", "enter")
        assert "garden.csv · 2 rows" in await app.press("ogar", "tab", "enter")


async def test_a_sheet_is_picked_on_opening(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"a": [1, 2, 3]}).to_excel(book, sheet_name="first", index=False)
        pd.DataFrame({"b": [1, 2]}).to_excel(book, sheet_name="second", index=False)
    async with workbench() as app:
        assert "Which sheet" in await app.press("o", str(tmp_path / "book.xlsx"), "enter")
        assert "2 rows" in await app.press("sec", "enter")


async def test_a_large_file_shows_first_rows_and_keeps_early_keys(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300_000), "kind": rng.choice(["a", "b"], 300_000)})
    frame.to_csv(tmp_path / "large.csv", index=False)
    async with workbench(tmp_path / "large.csv", settle=False) as app:
        assert "300,000 rows" in await app.press("]")
        assert shown(app, "x").iloc[0] == pytest.approx(frame["x"].max())
        await app.press("f", "x < 0", "enter", "l=")
        largest = frame.loc[frame["x"][frame["x"] < 0].idxmax()]
        assert tuple(app.workspace.filters) == ("x < 0", f"kind == {largest['kind']}")


@pytest.mark.parametrize("name", AWKWARD)
async def test_every_view_of_an_awkward_table(name, tmp_path):
    async with workbench(write_awkward(name, tmp_path), size=(80, 24)) as app:
        for _ in range(min(len(app.workspace.columns), 7)):
            for keys, views in (("2", SUMMARIES), ("1C", PLOTS)):
                await app.press(keys)
                for _ in views:
                    screen = await app.press("v")
                    assert all(line.isprintable() for line in screen.split("\n"))
                    assert any(character.isalnum() for character in screen.split("\n", 2)[2])
            await app.press("1l")


def test_no_key_has_two_meanings():
    conditional = {"L"}
    for pane in PANES:
        keys = [key for command in COMMANDS if pane in command.panes for key in command.keys]
        assert {key for key in keys if keys.count(key) > 1} <= conditional


async def test_the_palette_runs_a_command():
    async with workbench() as app:
        assert "98 of 103" in await app.press("ctrl+p", "train", "enter")


async def test_a_small_window_gets_a_notice():
    async with workbench(size=(40, 10)) as app:
        assert "too small" in app.screen
