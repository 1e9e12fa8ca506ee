"""Saved models, what they predict, and what-if."""

import io
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import penguin_tui as pt
from penguin_tui.data.requests import starting_settings
from penguin_tui.data.subset import Subset
from penguin_tui.errors import PenguinError, ReadError
from penguin_tui.learn.saved import making, model_file, predictor
from penguin_tui.learn.saved.predict import predict_rows
from penguin_tui.learn.saved.trust import trusted_types
from penguin_tui.learn.saved.what_if import what_if
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import TrainRequest
from penguin_tui.spec.source import Source
from tests.awkward import write_awkward
from tests.unlike import QUICK

ROOT = Path(__file__).parents[2]
PENGUINS = ROOT / "data" / "penguins.csv"
FORMAT_1 = ROOT / "tests" / "fixtures" / "model-1.skops"
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
MIXED = "bill_length_mm,bill_depth_mm,flipper_length_mm,island,sex"
SHARES = ["p(Adelie)", "p(Chinstrap)", "p(Gentoo)"]

pytestmark = pytest.mark.filterwarnings("error", "ignore::penguin_tui.PenguinWarning")


@pytest.fixture
def saved(tmp_path):
    def save(result):
        result.save(tmp_path / "model.skops", overwrite=True)
        return str(tmp_path / "model.skops")

    return save


@pytest.fixture
def predicted(tmp_path):
    def run(model, text):
        (tmp_path / "new.csv").write_text(text)
        return predict_rows(str(model), Source(str(tmp_path / "new.csv")))

    return run


@pytest.fixture
def altered(tmp_path):
    """The stored model, changed and written again."""

    def write(change):
        pt.train().save(tmp_path / "own.skops", overwrite=True)
        stored = skops.io.load(tmp_path / "own.skops", trusted=sorted(trusted_types()))
        change(stored)
        skops.io.dump(stored, tmp_path / "altered.skops")
        return str(tmp_path / "altered.skops")

    return write


@pytest.mark.parametrize(
    ("model", "target"),
    [
        (name, target)
        for name, one in MODELS.items()
        for task in one.estimators
        for target in {"classification": ["species", "sex"], "regression": ["body_mass_g"]}[task]
    ],
)
def test_the_saved_model_is_the_one_that_was_scored(penguins, saved, model, target):
    params = QUICK.get(model, {})
    result = pt.train(penguins, target=target, features=MIXED, model=model, params=params)
    scored = result.rows().dropna(subset="prediction")
    rows = pt.predict(saved(result), PENGUINS)
    assert len(rows) == 344
    for name in scored.filter(regex=r"^prediction|^p\("):
        assert rows.loc[scored.index, name].tolist() == pytest.approx(scored[name].tolist())
    if target != "body_mass_g":
        assert rows.filter(like="p(").sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "params"),
    [
        ("knn", {"p": 1, "algorithm": "ball_tree"}),
        ("boosting", {"max_iter": 5, "early_stopping": True, "loss": "absolute_error"}),
        ("tree", {"max_depth": 0}),
    ],
)
def test_other_settings_can_be_saved(penguins, saved, model, params):
    result = pt.train(penguins, target="body_mass_g", model=model, params=params)
    scored = result.rows()["prediction"].dropna()
    found = pt.predict(saved(result), PENGUINS)["prediction"]
    assert found[scored.index].tolist() == pytest.approx(scored.tolist())


@pytest.mark.parametrize("options", [{"cv": 5}, {"repeats": 3}])
def test_after_several_splits_it_is_fitted_on_all_rows(penguins, saved, options):
    rows = pd.read_csv(PENGUINS).dropna(subset=MEASUREMENTS)
    plain = DecisionTreeClassifier(max_depth=2, random_state=0)
    plain.fit(rows[MEASUREMENTS], rows["species"])
    found = pt.predict(saved(pt.train(penguins, **options)), rows)
    assert found[SHARES].to_numpy() == pytest.approx(plain.predict_proba(rows[MEASUREMENTS]))


def test_a_test_file_is_not_trained_on(penguins, saved, tmp_path):
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    penguins.frame.dropna().query("year < 2009").to_csv(train, index=False)
    penguins.frame.dropna().query("year == 2009").to_csv(test, index=False)
    result = pt.train(train, target="sex", test_file=test, model="tree")
    rows = pt.predict(saved(result), test)
    assert (rows["prediction"] == rows["sex"]).mean() == result.data["score"]["test"] < 1


@pytest.mark.parametrize("options", [{}, {"k": 5, "features": MIXED, "against": None}, {"k": 1}])
def test_clusters_keep_their_numbers(penguins, saved, options):
    result = pt.cluster(penguins, **options)
    shown = result.rows()["cluster"].dropna().astype(int)
    assert pt.predict(saved(result), PENGUINS)["prediction"][shown.index].equals(shown)


def test_an_svm_s_probabilities_are_calibrated(penguins, saved):
    model = saved(pt.train(penguins, target="sex", model="svm", features="body_mass_g"))
    rows = pt.predict(model, penguins.frame.dropna())
    assert ((rows["p(male)"] > 0.5) == (rows["prediction"] == "male")).all()
    sureness = rows[["p(female)", "p(male)"]].max(axis=1).mean()
    assert sureness == pytest.approx(
        (rows["prediction"] == rows["sex"].astype(str)).mean(), abs=0.06
    )


def test_an_svm_with_a_class_of_one_row(saved):
    path = ROOT / "tests" / "inputs" / "single-row-class.csv"
    shares = pt.predict(saved(pt.train(path, target="bird", model="svm")), path).filter(like="p(")
    assert "p(thrush)" in shares
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)


def test_classes_that_are_numbers_stay_numbers(penguins, saved):
    rows = pt.predict(saved(pt.train(penguins, target="year")), penguins.frame)
    assert set(rows["prediction"]) <= {2007, 2008, 2009}
    assert list(rows)[-3:] == ["p(2007)", "p(2008)", "p(2009)"]


def test_a_format_1_model_opens():
    rows, _ = predict_rows(str(FORMAT_1), Source())
    assert rows["prediction"].value_counts().to_dict() == {
        "Adelie": 153,
        "Gentoo": 125,
        "Chinstrap": 66,
    }
    assert rows.loc[0, SHARES].tolist() == pytest.approx([1.0, 0.0, 0.0], abs=1e-6)


def test_cells_come_out_as_they_stand(predicted):
    text = "prediction,island,bill_length_mm,code\nx, biscoe ,50.10,007\ny,Mars,?,008\nz,,,009\n"
    rows, notes = predicted(FORMAT_1, text)
    assert rows.iloc[:, :4].to_csv(index=False, lineterminator="\n") == text
    assert list(rows)[4:] == ["prediction_", *SHARES]
    assert rows["prediction_"][0] == "Gentoo"
    assert rows["prediction_"].notna().all()
    assert "island has values that the model never saw in 1 row: 'Mars'." in notes
    assert any("Every feature is missing in 1 row" in note for note in notes)


def test_a_row_of_gaps_keeps_its_place(predicted):
    rows, _ = predicted(FORMAT_1, "island,bill_length_mm\n,\nBiscoe,50\n\n,\nDream,50\n,\n")
    assert rows["island"].tolist() == ["", "Biscoe", "", "Dream"]


@pytest.mark.parametrize(
    "text", ["bill_length_mm,island\n50,Dream\n", "island;bill_length_mm\nDream;50,5\n"]
)
def test_one_row(predicted, text):
    assert predicted(FORMAT_1, text)[0]["prediction"].tolist() == ["Chinstrap"]


def test_a_column_is_read_as_in_training(saved, predicted, tmp_path):
    days = pd.date_range("2020-01-01", periods=300)
    frame = pd.DataFrame({"day": days.strftime("%d/%m/%Y"), "code": ["1", "2", "3+"] * 100})
    frame["y"] = np.where(days.month > 5, "late", "early") + frame["code"]
    frame.to_csv(tmp_path / "days.csv", index=False)
    model = saved(pt.train(tmp_path / "days.csv", target="y", features="day,code", model="tree"))
    rows, _ = predicted(model, "code,day\n1,01/09/2020\n2,09/01/2020\n")
    assert rows["prediction"].tolist() == ["late1", "early2"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hostile", {"target": "=1+1"}),
        ("degenerate", {"target": "class", "features": "constant,empty,day,text,sparse"}),
        ("many-categories", {"target": "other", "features": "code,x"}),
    ],
)
def test_awkward_tables(saved, tmp_path, name, options):
    result = pt.train(path := write_awkward(name, tmp_path), **options)
    scored = result.rows()["prediction"].dropna()
    assert pt.predict(saved(result), path)["prediction"][scored.index].tolist() == scored.tolist()


def test_a_data_frame_keeps_its_values_and_index(monkeypatch):
    monkeypatch.setattr(predictor, "_ROWS_AT_ONCE", 2)
    frame = pd.DataFrame(
        {"island": ["Dream", "Biscoe", None], "bill_length_mm": [50, 1e300, 35], 7: [[1], [], [2]]},
        index=["b", "b", "a"],
    )
    rows = pt.predict(FORMAT_1, frame)
    pd.testing.assert_frame_equal(rows.iloc[:, :3], frame)
    assert rows["prediction"].tolist() == ["Chinstrap", "Gentoo", "Adelie"]


def test_a_missing_column_is_named(predicted):
    with pytest.raises(PenguinError, match="no column 'island'"):
        predicted(FORMAT_1, "bill_length_mm,isle\n50,Dream\n")


def test_groups_are_refused(penguins, saved):
    with pytest.raises(PenguinError, match="--by makes a model for each group"):
        saved(pt.train(penguins, by="sex"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps({"format": 1}), "is a pickle"),
        (b"", "not a model"),
        (b"a,b\n1,2\n", "not a model"),
        (skops.io.dumps(DecisionTreeClassifier()), "did not save it"),
        (skops.io.dumps({"format": 1}), "did not save it"),
        (skops.io.dumps(FunctionTransformer(np.sin)), "untrusted types.*sin"),
        (skops.io.dumps({"format": 1, "pipeline": print}), "untrusted types.*print"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "other.skops").write_bytes(content)
    with pytest.raises(ReadError, match=message):
        pt.predict(tmp_path / "other.skops", PENGUINS)


def test_a_cut_or_absent_file_is_refused(tmp_path):
    with pytest.raises(ReadError, match="no such file"):
        pt.predict(tmp_path / "cut.skops", PENGUINS)
    (tmp_path / "cut.skops").write_bytes(FORMAT_1.read_bytes()[:-200])
    with pytest.raises(ReadError, match="damaged"):
        pt.predict(tmp_path / "cut.skops", PENGUINS)


def test_a_tree_that_points_outside_itself_is_refused(altered):
    def misdirect(stored):
        stored["pipeline"][-1].tree_.children_left[0] = 10**6

    with pytest.raises(ReadError, match="trees are damaged"):
        pt.predict(altered(misdirect), PENGUINS)


def test_a_model_past_the_limit_is_neither_read_nor_written(penguins, saved, monkeypatch):
    monkeypatch.setattr(model_file, "MOST_BYTES", FORMAT_1.stat().st_size)
    with pytest.raises(ReadError, match="unpacks to more than"):
        pt.predict(FORMAT_1, PENGUINS)
    with pytest.raises(PenguinError, match="unpacks to more than"):
        saved(pt.train(penguins))


def test_a_model_holds_no_path(penguins):
    archive = zipfile.ZipFile(io.BytesIO(pt.train(PENGUINS, target="sex").content(".skops", print)))
    assert PENGUINS.name.encode() not in archive.read("schema.json")


def typed(*values):
    return dict(zip(MEASUREMENTS, values, strict=True))


def test_what_if_agrees_with_predict_and_fits_once(saved, monkeypatch):
    table, fits = pt.load(), []
    request = replace(starting_settings(table).train, model="logistic", params=())
    fit = making.predictor_for
    monkeypatch.setattr(
        "penguin_tui.learn.saved.what_if.predictor_for",
        lambda *given: fits.append(1) or fit(*given),
    )
    assert what_if(Subset.of(table), request, typed("39", "18", "", ""))[0].sentences == (
        "species: Adelie",
    )
    answer, grid, _ = what_if(Subset.of(table), request, typed("47", "15", "", "5000"))
    row = pd.DataFrame([typed(47, 15, np.nan, 5000)])
    expected = pt.predict(saved(pt.train(table, model="logistic")), row).iloc[0]
    assert answer.sentences == (f"species: {expected['prediction']}",)
    assert [share for _, share, _ in grid.rows] == pytest.approx(expected[SHARES].tolist())
    assert [label for label, _, _ in grid.rows] == list(table.classes("species").labels)
    assert len(fits) == 1


def test_what_if_doubts_values_unlike_the_training_rows(penguins):
    request = TrainRequest(target="body_mass_g", features=("year", "island"), model="linear")
    answer, _, doubts = what_if(Subset.of(penguins), request, {"year": "2020", "island": "Mars"})
    assert answer.sentences[0].startswith("body_mass_g: ")
    assert doubts.sentences == (
        "year is outside the training range, 2007 to 2009.",
        "No training row has island 'Mars'.",
    )
    assert len(what_if(Subset.of(penguins), request, {"year": "2009", "island": "dream"})) == 2
    with pytest.raises(PenguinError, match="'20x' is not a number"):
        what_if(Subset.of(penguins), request, {"year": "20x", "island": ""})


def test_what_if_shows_only_the_likeliest_classes(penguins):
    request = TrainRequest(target="flipper_length_mm", task="classification", model="lda")
    answer, grid, _ = what_if(Subset.of(penguins), request, {})
    assert len(grid.rows) == 6
    likeliest = max(grid.rows, key=lambda row: row[1])[0]
    assert answer.sentences == (f"flipper_length_mm: {likeliest.name}",)
