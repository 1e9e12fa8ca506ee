"""Bad settings and odd tables give a result or a short message."""

import json

import numpy as np
import pandas as pd
import pytest

from penguin_tui.data.read import from_frame
from penguin_tui.errors import SettingError
from penguin_tui.learn.dataset import prepare_for
from penguin_tui.results.figures import Matrix
from penguin_tui.spec.models import MODELS
from tests.learn.tables import figure, mixed, noise, prepared, run_on

FRAME = mixed(60)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"params": (("max_dept", 2),)}, "did you mean 'max_depth'"),
        ({"params": (("max_depth", -1),)}, "max_depth must be an int .* not -1"),
        ({"model": "knn", "params": (("n_neighbors", 99),)}, "more than the training rows"),
        ({"model": "lda", "params": (("shrinkage", 0.5),)}, "lda cannot be fitted"),
        ({"cv": 61}, "too few for 61 folds"),
        ({"test_size": 0.99}, "too few for a test size"),
        ({"time": "b", "group": "colour"}, "not both"),
        ({"time": "b", "repeats": 3}, "not both"),
        ({"shuffle": False, "repeats": 3}, "not both"),
        ({"group": "colour", "cv": 4}, "3 groups, too few for 4 folds"),
        ({"where": ("kind == low",)}, "one class"),
        ({"where": ("b > 1000",)}, "no row passes"),
        ({"target": "b", "task": "classification"}, "too many; use regression"),
        ({"action": "cluster", "features": ("colour",), "k": 5}, "3 distinct rows"),
        ({"action": "search", "numeric": 9}, "exceeds the 3 numeric candidates"),
        ({"action": "search", "rank": "aicc"}, "needs a likelihood"),
    ],
)
def test_impossible_settings(options, message):
    with pytest.raises(SettingError, match=message):
        run_on(FRAME, **{"target": "kind"} | options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"amount": 2.5}, "2.5 in every"), ({"b": FRAME.b * 1e300}, "too large")],
)
def test_impossible_values(changes, message):
    with pytest.raises(SettingError, match=message):
        run_on(FRAME.assign(**changes), target="amount", task="regression")


def test_a_test_file_without_the_target(tmp_path):
    FRAME.drop(columns="kind").to_csv(path := tmp_path / "test.csv", index=False)
    with pytest.raises(SettingError, match="kind"):
        run_on(FRAME, target="kind", test_file=str(path))


def test_every_row_is_accounted_for():
    frame = FRAME.copy()
    frame.loc[:2, "kind"], frame.loc[3:4, ["a", "colour"]] = None, np.nan
    options = {"target": "kind", "features": ("a", "colour"), "where": ("b < 80",)}
    for missing in ("fill", "drop"):
        rows = run_on(frame, missing=missing, **options).to_json()["rows"]
        assert rows["train"] + rows["test"] + sum(rows["left_out"].values()) == 60
    assert rows["used"] == len(frame[frame.b < 80].dropna())


@pytest.mark.parametrize(
    "model", [name for name in MODELS if name not in ("linear", "forest", "boosting")]
)
def test_text_and_nearly_empty_features_in_every_view(model, recwarn):
    frame = FRAME.assign(
        text=[f"row {at}" for at in range(60)], none=np.nan, once=np.nan, rare=None
    )
    frame.loc[0, ["once", "rare"]] = [1.0, "seen"]
    features = ("a", "text", "none", "once", "rare", "b")
    report = run_on(frame, target="kind", features=features, model=model, cv=2, views=("all",))
    assert all(view.figures and view.help for view in report.views)
    assert json.loads(json.dumps(report.to_json()))["features"] == [
        "a",
        "text",
        "once",
        "rare",
        "b",
    ]
    assert not recwarn


def test_many_classes_are_merged_in_the_figure_but_not_the_data():
    frame = noise(600, 2, 0).assign(y=[f"c{at % 150}" for at in range(600)])
    report = run_on(frame, target="y")
    matrix = figure(report, "Overview", Matrix)
    assert (matrix.values.shape, matrix.values.sum()) == ((30, 30), 180)
    assert len(report.to_json()["confusion"]) == 150


def test_a_many_valued_category_is_capped_where_there_is_no_target():
    frame = noise(3000, 1, 0).assign(town=pd.Categorical([f"t{at % 1000}" for at in range(3000)]))
    report = run_on(frame, action="cluster", features=("town",), k=2)
    assert len(report.to_json()["center_columns"]) == 200
    assert "beyond the 199 commonest" in report.notes[0]


def test_quadratic_work_states_its_sample():
    frame = noise(52_000, 1, 0)
    report = run_on(frame, target="y", model="knn")
    assert report.to_json()["rows"]["left_out"] == {"unsampled": 2000}
    assert "sample of 50,000" in report.notes[0]
    report = run_on(frame, action="cluster", features=("x0",), k=2)
    assert sum(report.to_json()["sizes"]) == 52_000
    assert report.to_json()["elbow"][1]["inertia"] == pytest.approx(
        report.to_json()["inertia"], rel=0.05
    )
    assert len([note for note in report.notes if "sample" in note]) == 2


def test_a_wide_table_gets_a_smaller_sample():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2100, 2500))).add_prefix("v")
    frame["label"] = ["a", "b"] * 1050
    assert len(prepare_for(*prepared(from_frame(frame), target="label", model="svm"))) == 2000
