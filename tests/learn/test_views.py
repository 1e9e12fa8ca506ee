"""Figures agree with the rows that they link to, and costly ones wait to be asked for."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from penguin_tui.data.read import from_frame
from penguin_tui.results.figures import Curves, Facets, Grid, Histogram, Matrix, Prose, Scatter
from tests.learn.tables import figure, mixed, noise, run_on, run_penguins, run_table

QUICK = ["Overview", "Checks"]


def test_a_matrix_cell_opens_its_rows(penguins):
    report = run_penguins(penguins, views=("mistakes",))
    rows = figure(report, "Overview", Matrix).links[3].select()
    assert list(penguins.frame.species[rows]) == ["Chinstrap"] * 3
    at, prediction = np.isin(report.outcomes.positions, rows), report.outcomes.columns["prediction"]
    assert {prediction.labels[code].name for code in prediction.codes[at]} == {"Adelie"}
    assert (report.outcomes.columns["p(Adelie)"][at] > 0.9).all()
    assert figure(report, "Overview", Scatter).wrong.sum() == 5
    mistakes = figure(report, "Mistakes", Grid)
    assert [row[0] - 1 for row in mistakes.rows] == [link.select()[0] for link in mistakes.links]


def test_a_tree_node_opens_the_rows_that_its_questions_describe(penguins):
    grid, frame = figure(run_penguins(penguins, views=("rules",)), "Rules", Grid), penguins.frame
    described = frame.index[(frame.flipper_length_mm <= 207) & (frame.bill_length_mm > 43.35)]
    assert list(grid.links[2].select()) == list(described)
    assert [len(link.select()) for link in grid.links] == [row[2] + row[4] for row in grid.rows]


def test_rules_speak_of_categories_and_dates():
    days = pd.date_range("2021-03-01", periods=60, freq="2D")
    frame = pd.DataFrame({"day": days, "shop": ["north", "south"] * 30})
    frame["y"] = np.where((frame.day > "2021-05-01") & (frame.shop == "north"), "busy", "calm")
    grid = figure(
        run_on(frame, target="y", features=("day", "shop"), views=("rules",)), "Rules", Grid
    )
    text = " ".join(row[0] for row in grid.rows)
    assert "shop is " in text
    assert "day > 2021-0" in text


def test_a_deep_tree_is_cut_short():
    report = run_on(noise(3000, 3, 0), target="y", views=("rules",))
    assert len(figure(report, "Rules", Grid).rows) <= 64
    assert "levels" in report.view("Rules").figures[-1].sentences[0]


def test_growth_and_tuning_say_what_their_curves_show():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((1500, 2)), columns=["a", "b"])
    frame["board"] = np.where((frame.a * 6 // 1 + frame.b * 6 // 1) % 2, "black", "white")
    frame["half"] = np.where(frame.a > 0.5, "right", "left")

    def lead(target, view, **options):
        options = {"features": ("a", "b"), "model": "knn", "views": (view,)} | options
        return figure(run_on(frame, target=target, **options), view, Prose).sentences[0]

    assert lead("board", "Growth").startswith("More rows may well help: 525 give")
    assert lead("half", "Growth", model="tree").startswith("More rows promise little")
    stump = {"model": "tree", "params": (("max_depth", 1),)}
    assert lead("half", "Tuning", **stump).startswith("Depth 1 tests as well as any")
    assert " tests best: " in lead("board", "Tuning", **stump)


def test_costly_views_wait_and_do_not_refit(penguins):
    assert [view.name for view in run_penguins(penguins).views if view.figures] == QUICK
    steps = []
    report = run_penguins(penguins, steps.append, views=("IMPORTANCE",))
    assert {step.what for step in steps} == {"Shuffling"}
    falls = {row[0]: row[1] for row in figure(report, "Importance", Grid).rows}
    assert falls["body_mass_g"] == 0 < falls["flipper_length_mm"]
    assert "96 of" in run_penguins(penguins, views=("splits",), params=(("max_depth", 3),)).headline


def test_tuning_and_growth_pass_through_the_run_itself(penguins):
    report = run_penguins(penguins, views=("all",))
    tuning = figure(report, "Tuning", Curves)
    assert tuning.x_labels[:4] == ("0", "1", "2", "3")
    assert list(tuning.series[0].y[:4] * 103) == pytest.approx([45, 81, 98, 96])
    growth = figure(report, "Growth", Curves).series[0]
    assert (growth.x[-1], growth.y[-1]) == pytest.approx((239, 98 / 103))
    assert figure(report, "Splits", Histogram).counts.sum() == 50


def test_regions_follow_the_tree(penguins):
    axes = ("flipper_length_mm", "bill_length_mm")
    report = run_penguins(penguins, views=("regions",), axes=axes)
    scatter = figure(report, "Regions", Scatter)
    slots = scatter.regions.slots
    assert (scatter.x, scatter.y) == axes
    assert (slots[0, 0], slots[-1, 0], slots[0, -1]) == (0, 1, 2)
    assert "bill_depth_mm at 17" in figure(report, "Regions", Prose).sentences[0]
    report = run_penguins(penguins, views=("regions",), features=(*axes, "island"), model="lda")
    panels = figure(report, "Regions", Facets).panels
    assert [len(panel.wrong) for panel in panels] == [168, 124, 52]
    assert not np.array_equal(panels[0].regions.slots, panels[1].regions.slots)


def test_a_class_keeps_its_slot_under_a_filter(penguins):
    report = run_penguins(penguins, where=("species != Chinstrap",))
    assert [label.slot for label in figure(report, "Overview", Matrix).rows] == [0, 2]
    assert "68 filtered out" in figure(report, "Overview", Prose).sentences[0]


def test_clusters_open_their_rows_and_stepping_k_keeps_the_elbow(penguins):
    run_penguins(penguins, action="cluster")
    steps = []
    report = run_penguins(penguins, steps.append, action="cluster", k=4)
    assert "Elbow" not in {step.what for step in steps}
    grid = figure(report, "Clusters", Grid)
    centres = next(row for row in figure(report, "Centres", Grid).rows if row[0] == "body_mass_g")
    for row, link, centre in zip(grid.rows, grid.links, centres[1:], strict=True):
        masses = penguins.frame.body_mass_g[link.select()]
        assert (row[1], centre) == pytest.approx((len(masses), masses.mean()))


@pytest.mark.parametrize("blobs", [2, 4, 7])
def test_the_elbow_finds_clear_clusters(blobs):
    x, _ = make_blobs(210, 5, centers=blobs, cluster_std=0.5, random_state=0)
    assert run_on(pd.DataFrame(x).add_prefix("x"), action="cluster").to_json()["k"] == blobs


def test_a_group_that_cannot_be_fitted_is_listed(penguins):
    report = run_penguins(penguins, by=("island",))
    *fitted, failed = report.to_json()["groups"]
    assert failed["key"] == ["Torgersen"]
    assert "one class" in failed["error"]
    assert len(report.outcomes.positions) == sum(group["rows"]["test"] for group in fitted)
    assert len(figure(report, "Overview", Grid).links[2].select()) == 52


@pytest.mark.parametrize("action", ["cluster", "search"])
def test_a_group_gives_what_its_filter_gives(penguins, action):
    options = {"action": action, "numeric": 1}
    group = run_penguins(penguins, by=("year",), **options).to_json()["groups"][1]
    alone = run_penguins(penguins, where=("year == 2008",), **options).to_json()
    assert group["key"] == [2008]
    assert all(group.get(key) == alone.get(key) for key in ("rows", "inertia", "ranking"))


def test_kept_results_do_not_keep_the_table_alive():
    table = from_frame(mixed())
    run_table(table, target="kind")
    run_table(table, "cluster")
    reference = weakref.ref(table)
    del table
    gc.collect()
    assert reference() is None
