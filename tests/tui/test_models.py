"""Models by keys alone, against the published figures."""

import pytest

from tests.driving import workbench


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_first_minute(size):
    async with workbench(size=size) as app:
        assert "344 rows" in app.screen
        screen = await app.press("t")
        assert "98 of 103" in screen
        assert '"Adelie" gets 45' in app.results
        assert "true \\ predicted" in screen
        assert "× wrong" in screen
        assert "96 of 103" in await app.press("+")
        assert "81 of 103" in await app.press("--")
        assert "45 of 103" in await app.press("-")
        assert "goes no lower" in await app.press("-")
        assert "k = 3" in await app.press("c")


async def test_a_change_in_the_form_retrains_only_after_the_first_run():
    async with workbench() as app:
        await app.set_field("Depth", "right")
        assert not app.app.runner.jobs
        assert "96 of 103" in await app.press("t")
        assert "98 of 103" in await app.press("left")


async def test_sorting_does_not_change_the_split():
    async with workbench() as app:
        assert "98 of 103" in await app.press("ll]t")


async def test_resizing_redraws_and_never_refits():
    async with workbench() as app:
        await app.press("t")
        await app.pilot.resize_terminal(80, 24)
        await app.pilot.pause(0.05)
        assert "98 of 103" in await app.press()
        assert len(app.screen.splitlines()) == 24
        assert len(app.app.runner.jobs) == 1


async def test_an_impossible_setting_leaves_the_screen_usable():
    async with workbench() as app:
        await app.press("t")
        await app.set_field("Other", "enter", "max_dept=3", "enter")
        assert "did you mean 'max_depth'" in app.results
        assert "98 of 103" in await app.press("enter", "none", "enter")
        assert "between 0 and 1" in await app.set_field("Test", "enter", "7", "enter")
        assert "of 171" in await app.press("ctrl+u", "50%", "enter")


async def test_another_file_gets_a_suggested_target(real):
    async with workbench(real("penguins-train.csv")) as app:
        assert app.workspace.request.target == "Species"
        assert " of 83 right" in await app.press("t")
        await app.press("c")
        assert "Species" not in app.workspace.report.request.features
        assert "elbow" in app.results


async def test_a_matrix_cell_opens_its_rows_with_predictions():
    async with workbench() as app:
        await app.press("t", "down", "enter")
        rows = app.workspace.shown.table.frame
        assert len(rows) == 3
        assert set(rows["species"]) == {"Chinstrap"}
        assert set(rows["prediction"]) == {"Adelie"}
        assert "prediction" in app.text_of("data")
        await app.press("escape")
        assert (app.workspace.focus, len(app.workspace.shown)) == ("results", 344)


async def test_a_tree_node_and_a_cluster_open_their_rows():
    async with workbench() as app:
        await app.press("tv", "enter")
        assert app.workspace.shown.table.frame["flipper_length_mm"].max() <= 207
        await app.press("escape", "cv", "enter")
        assert app.workspace.shown.table.frame["cluster"].nunique() == 1


async def test_repeated_splits():
    async with workbench() as app:
        await app.set_field("Validate", "enter", "repeats", "enter")
        await app.set_field("Repeats", "enter", "100", "enter", "R")
        assert app.workspace.report.to_json()["score"]["test"] == pytest.approx(0.94932, abs=1e-5)
        assert "94.9%" in app.results


async def test_k_means_on_filtered_rows():
    async with workbench() as app:
        await app.press("f", "sex is not missing", "enter", "c")
        assert app.workspace.report.to_json()["inertia"] == pytest.approx(370.766, abs=1e-3)
        await app.press("+")
        assert app.workspace.report.to_json()["inertia"] == pytest.approx(293.9, abs=0.1)


async def test_regression():
    async with workbench() as app:
        await app.press(":body", "enter", "T")
        await app.set_field("Model", "enter", "linear", "enter", "t")
        assert app.workspace.report.to_json()["score"]["test"] == pytest.approx(0.728431, abs=1e-6)


async def test_the_sexes_within_each_species():
    async with workbench() as app:
        await app.set_field("Target", "enter", "sex", "enter")
        await app.set_field("Model", "enter", "log", "enter")
        await app.set_field("Validate", "right")
        await app.set_field("Shuffle", "left")
        await app.set_field("By", "enter", "spec", "enter", "t")
        for score in ("90.3%", "86.7%", "92.5%"):
            assert score in app.results


async def test_feature_search_then_a_test_file(real):
    async with workbench(real("penguins-train.csv")) as app:
        names = [
            "culmen l",
            "culmen d",
            "flip",
            "body",
            "delta 15",
            "delta 13",
            "clutch",
            "sex",
            "island",
        ]
        await app.set_field("Task", "enter", "search", "enter")
        await app.set_field("Features", "enter", "ctrl+a")
        labels = [choice.label.lower() for choice in app.app.overlay.dialog.choices]
        for label in labels:
            await app.press(*[" "] * label.startswith(tuple(names)), "down")
        await app.press("enter")
        await app.set_field("Model", "enter", "log", "enter")
        await app.set_field("Numbers", "enter", "2", "enter")
        await app.set_field("Categories", "enter", "1", "enter")
        await app.set_field("Validate", "right")
        await app.set_field("Shuffle", "left")
        await app.set_field("Gaps", "right", "s")
        assert app.workspace.report.to_json()["ranking"][0]["score"] == pytest.approx(
            0.992154, abs=1e-6
        )
        assert "flatters" in await app.press("4", "enter")
        assert set(app.workspace.request.features) == {
            "Island",
            "Culmen Length (mm)",
            "Culmen Depth (mm)",
        }
        await app.press(
            "f", "Sex is not missing", "enter", "f", "Delta 15 N (o/oo) is not missing", "enter"
        )
        assert "68 of 68" in await app.set_field(
            "Test file", "enter", real("penguins-test.csv"), "enter"
        )
        await app.press("4", "enter")
        rows = app.workspace.shown.table.frame
        assert (len(rows), rows["prediction"].tolist()) == (31, rows["Species"].tolist())
        await app.press("escape")
        regions = await app.open_view("Regions")
        assert all(island in regions for island in ("Biscoe", "Dream", "Torgersen"))


async def test_a_leaderboard_row_is_adopted_and_own_runs_join():
    async with workbench() as app:
        await app.press("t")
        await app.set_field("Leaf size", "enter", "7", "enter", "4b")
        assert ("tree", (("max_depth", 2), ("min_samples_leaf", 7))) in app.app.runner.jobs[
            -1
        ].arguments[0].also
        best = app.workspace.report.to_json()["leaderboard"][0]
        await app.press("enter")
        assert app.workspace.request.action == "train"
        assert app.workspace.report.to_json()["score"]["test"] == pytest.approx(
            best["accuracy"], abs=1e-3
        )


async def test_what_if_follows_typed_values():
    async with workbench() as app:
        await app.press("w")
        assert "Adelie" in app.text_of("dialog").split("flipper")[0]
        await app.press("down", "14", "down", "230")
        assert app.app.overlay.dialog.figures[0].sentences[0].count("Gentoo") == 1
        await app.press("x")
        assert "230x" in app.text_of("dialog")
        assert "not a number" in app.text_of("dialog")
