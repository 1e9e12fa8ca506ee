"""Names and derived columns travel with the script, the test file, the model and the report."""

import shlex

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

import penguin_tui as pt
from penguin_tui.export.command import request_command
from tests.scripts import assert_reproduced

STEPS = {
    "names": "kind,isle,length,depth,flipper,mass,sex,year",
    "derive": ["ratio = length / depth", "shape = bin(ratio, 2.3, 3)", "unused = year + 1"],
    "where": "ratio > 1.8 or isle == Dream",
    "target": "kind",
    "features": "ratio,shape,flipper",
}


@pytest.fixture
def birds(penguins, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    penguins.frame.to_csv("birds.csv", index=False, header=False)
    penguins.frame[::3].to_csv("test.csv", index=False, header=False)
    return "birds.csv"


@pytest.mark.parametrize("options", [{}, {"test_file": "test.csv"}, {"cv": 3, "by": "sex"}])
def test_the_script_and_the_command_take_the_steps(birds, options, json_of):
    result = pt.train(birds, **STEPS, **options)
    if "by" not in options:
        assert_reproduced(result)
    assert "unused" not in result.script()
    line = request_command(result.subset, result.report.request)
    assert json_of(*shlex.split(line)[1:])["headline"] == result.data["headline"]


def test_predict_takes_the_original_columns_or_exported_rows(birds):
    result = pt.train(birds, **STEPS)
    for name in ("m.skops", "rows.csv", "r.md"):
        result.save(name)
    held_out = result.rows()["prediction"].dropna()
    original = (
        pd.read_csv(birds, header=None)
        .add_prefix("x")
        .set_axis([f"column_{at}" for at in range(1, 9)], axis=1)
    )
    for rows in (birds, original[["column_3", "column_4", "column_5"]]):
        assert (
            pt.predict("m.skops", rows)["prediction"][held_out.index].tolist() == held_out.tolist()
        )
    again = pt.predict("m.skops", "rows.csv").query("prediction != ''")
    assert again["prediction_"].tolist() == again["prediction"].tolist()
    with pytest.raises(pt.PenguinError, match="no column 'column_4'"):
        pt.predict("m.skops", original.drop(columns="column_4"))
    assert "Column: ratio = length / depth" in open("r.md").read()  # noqa: SIM115


def test_kinds_go_by_new_names_too(birds, json_of):
    options = "--rename", "column_8=year", "--derive", "n = year - 2000"
    found = json_of("summary", birds, *options, "--kind", "n=category", "--kind", "COLUMN_7=text")
    assert [one["kind"] for one in found["columns"][-3:]] == ["text", "number", "category"]
    assert (
        json_of("summary", birds, *options[:2], "--kind", "year=category")["columns"][-1]["kind"]
        == "category"
    )


@pytest.mark.parametrize("data", [None, "named"])
def test_no_default_feature_is_made_with_the_target(penguins, data):
    data = data and penguins.frame
    derive = [
        "kg = body_mass_g / 1000",
        "heavy = kg > 4",
        "root = sqrt(body_mass_g)",
        "b = bill_depth_mm * 2",
    ]
    for target in ("body_mass_g", "heavy"):
        found = pt.train(data, derive=derive, target=target).data
        assert "b" in found["features"]
        assert not {"body_mass_g", "kg", "heavy", "root"} & set(found["features"])
    chosen = pt.train(data, derive=derive, target="heavy", features="kg")
    assert "made from one another" in chosen.report.checks[0]


@pytest.mark.parametrize("model", ["linear", "tree", "svm"])
@pytest.mark.parametrize("least", [0, 1])
def test_log_target_reports_in_the_target_s_units(model, least, tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    frame = pd.DataFrame({"x": x, "y": np.exp(5 + x + noise / 4).round()})
    frame.loc[:5, "y"] = least
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    assert_reproduced(result := pt.train(path, target="y", model=model, log_target=True))
    result.save(tmp_path / "m.skops")
    held_out = result.rows()["prediction"].dropna()
    saved = pt.predict(tmp_path / "m.skops", frame)["prediction"][held_out.index]
    assert saved.tolist() == approx(held_out.tolist())
    if model == "linear" and least:
        train, test = train_test_split(frame, test_size=0.3, random_state=1)
        plain = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
        expected = plain.fit(train[["x"]], train.y).score(test[["x"]], test.y)
        assert result.report.score.value == approx(expected)


def test_log_target_needs_amounts_of_0_or_more():
    with pytest.raises(pt.PenguinError, match="classes"):
        pt.train(log_target=True)
    with pytest.raises(pt.PenguinError, match="negative"):
        pt.train(derive="d = body_mass_g - 4000", target="d", log_target=True)


@pytest.mark.parametrize("where", ["wrong", "not right", "species != prediction"])
def test_a_filter_on_a_run_s_columns_picks_rows_and_changes_no_score(where):
    result = pt.train(where=where)
    assert result.report.score == pt.train().report.score
    assert len(result.rows()) == 5


def test_other_columns_of_a_run():
    assert len(pt.train(target="body_mass_g", where="abs(residual) > 500").rows()) < 40
    assert set(pt.cluster(where="cluster == 2").rows()["cluster"]) == {"2"}
    assert pt.train(where="probability < 0.97").rows().filter(like="p(").max(axis=1).max() < 0.97
