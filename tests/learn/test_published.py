"""Figures from published analyses of the penguins."""

import numpy as np
import pytest
from pytest import approx

from penguin_tui.data.read import read_table
from penguin_tui.results.figures import Facets, Grid
from penguin_tui.spec.source import Source
from tests.learn.tables import figure, run_penguins, run_table

CULMEN = ("Culmen Length (mm)", "Culmen Depth (mm)")
OTHERS = ("Flipper Length (mm)", "Body Mass (g)", "Delta 15 N (o/oo)", "Delta 13 C (o/oo)")


@pytest.mark.parametrize(
    ("depth", "right", "train"), [(0, 45, 0.444), (1, 81, 0.791), (2, 98, 0.967), (3, 96, 0.975)]
)
def test_tree_against_baseline(penguins, depth, right, train):
    report = run_penguins(penguins, params=(("max_depth", depth),))
    assert report.headline.startswith(f"{right} of 103 right")
    assert 'Always "Adelie" gets 45, 43.7%' in report.headline
    assert report.to_json()["score"]["train"] == approx(train, abs=5e-4)


def test_tree_of_depth_two(penguins):
    report = run_penguins(penguins, views=("rules",))
    assert "95.1% (89 to 98)" in report.headline
    assert report.to_json()["confusion"] == [[44, 1, 0], [3, 18, 0], [0, 1, 36]]
    rows = report.to_json()["rows"]
    assert [rows[key] for key in ("total", "used", "train", "test")] == [344, 342, 239, 103]
    questions = [row[0].strip() for row in figure(report, "Rules", Grid).rows]
    assert [question for question in questions if "≤" in question] == [
        "flipper_length_mm ≤ 207",
        "bill_length_mm ≤ 43.35",
        "bill_depth_mm ≤ 17.65",
    ]
    assert report.checks == ()


def test_hundred_splits(penguins):
    data = run_penguins(penguins, seed=0, repeats=100).to_json()
    found = data["score"]["test"], min(data["scores"]), max(data["scores"])
    assert found == approx((0.94932, 0.88350, 0.99029), abs=1e-5)


def test_k_means(penguins):
    data = run_penguins(penguins, action="cluster", where=("sex is not missing",)).to_json()
    assert (data["rows"], data["suggested_k"]) == (333, 3)
    assert (data["inertia"], data["against"]["ari"]) == approx((370.766, 0.7994), abs=5e-4)
    assert data["against"]["table"] == [[124, 22, 0], [5, 63, 0], [0, 0, 119]]
    inertia = [step["inertia"] for step in data["elbow"][:5]]
    assert inertia == approx([1332.0, 552.7, 370.8, 293.9, 228.5], abs=0.05)
    assert [step["silhouette"] for step in data["elbow"][1:3]] == approx([0.531, 0.446], abs=5e-4)
    unfiltered = run_penguins(penguins, action="cluster").to_json()
    assert (unfiltered["rows"], unfiltered["inertia"]) == approx((342, 379.393), abs=5e-4)


def test_exhaustive_search(real):
    candidates = ("Clutch Completion", "Sex", "Island", *CULMEN, *OTHERS)
    table = read_table(Source(real("penguins-train.csv")))
    options = {"model": "logistic", "missing": "drop", "cv": 10, "shuffle": False}
    data = run_table(
        table, "search", target="Species", features=candidates, numeric=2, categorical=1, **options
    ).to_json()
    first, second = data["ranking"][:2]
    assert (data["rows"], len(data["ranking"])) == (256, 45)
    assert (first["features"], second["features"]) == (["Island", *CULMEN], ["Sex", *CULMEN])
    assert (first["score"], second["score"]) == approx((0.992154, 0.988308), abs=1e-6)
    assert 0.97 < data["honest_score"] < first["score"]


def test_winner_on_the_test_file(real):
    report = run_table(
        read_table(Source(real("penguins-train.csv"))),
        target="Species",
        features=("Island", *CULMEN),
        model="logistic",
        test_file=real("penguins-test.csv"),
        where=("Sex is not missing", "Delta 15 N (o/oo) is not missing"),
        views=("regions",),
    )
    assert (report.to_json()["rows"]["train"], report.to_json()["rows"]["test"]) == (256, 68)
    assert report.to_json()["score"]["train"] == approx(0.996094, abs=1e-6)
    assert report.to_json()["confusion"] == np.diag([31, 11, 26]).tolist()
    panels = figure(report, "Regions", Facets).panels
    assert [panel.title for panel in panels] == ["Biscoe", "Dream", "Torgersen"]


def test_sexes_by_species(penguins):
    options = {"target": "sex", "by": ("species",), "model": "logistic", "cv": 10, "shuffle": False}
    groups = run_penguins(penguins, **options).to_json()["groups"]
    assert [group["key"] for group in groups] == [["Adelie"], ["Chinstrap"], ["Gentoo"]]
    assert [group["rows"]["used"] for group in groups] == [146, 68, 119]
    assert [group["score"]["test"] for group in groups] == approx([0.9033, 0.8667, 0.925], abs=5e-5)


def test_regression(penguins):
    score = run_penguins(penguins, target="body_mass_g", model="linear").to_json()["score"]
    assert (score["test"], score["baseline"]) == approx((0.728431, -0.012300), abs=1e-6)
    assert (score["mae"], score["rmse"]) == approx((332.561, 413.275), abs=1e-3)
