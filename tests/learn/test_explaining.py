"""Intervals, effects, reasons, weights and slices, on tables whose truth is known."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import penguin_tui as pt
from penguin_tui.learn import why
from penguin_tui.learn.saved.making import predictor_for
from penguin_tui.learn.train import mistakes
from tests.benchmarks.answers import coverage, noisy, reports_a_slice, uneven
from tests.learn.tables import noise


def straight(rows=600):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(y=3 * frame.a - frame.b + random.normal(size=rows))


def trained_part(frame, **options):
    return train_test_split(frame, test_size=0.3, random_state=1, **options)[0]


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_intervals_cover_nine_in_ten_wherever_the_noise_is(model):
    overall, thirds, widths = coverage(uneven(4000, 0), uneven(6000, 1), "y", model)
    assert 0.87 <= overall <= 0.93 and min(thirds) >= 0.8
    assert widths[2] > 2 * widths[0]


def test_reasons_are_exact_for_a_linear_model(tmp_path):
    frame, names = straight(), list("abc")
    result, trained = pt.train(frame, target="y", model="linear"), trained_part(frame)
    model = LinearRegression().fit(trained[names], trained.y)
    exact = (frame[names] - trained[names].mean()) * model.coef_
    predictor = predictor_for(result.subset, result.report.one_model())
    inputs = predictor.inputs(result.subset.table)
    assert predictor.moves(inputs, predictor.answer(inputs).predicted)[0] == pytest.approx(
        exact.to_numpy()
    )
    result.save(saved := tmp_path / "model.skops")
    reasons = pt.predict(saved, frame, why=True)["why"]
    assert [text.split()[0] for text in reasons] == exact.abs().idxmax(axis=1).tolist()


@pytest.mark.parametrize("model", ["forest", "svm", "ensemble"])
def test_reasons_add_up_for_any_model(model):
    result = pt.train(target="sex", model=model, features=["species", "body_mass_g", "island"])
    predictor = predictor_for(result.subset, result.report.one_model())
    inputs = predictor.inputs(result.subset.table).head(8)
    said = predictor.answer(inputs)
    moves, average = predictor.moves(inputs, said.predicted)
    assert average + moves.sum(axis=1) == pytest.approx(said.probabilities[:, predictor.positive])


def test_effects_are_partial_dependence():
    frame = straight().assign(y=lambda rows: np.where(rows.y > 1, "high", "low"))
    trained = trained_part(frame, stratify=frame.y)
    x = trained[list("abc")]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x, trained.y)
    effects = pt.train(frame, target="y", model="logistic", views="effects").data["effects"]
    assert [one["feature"] for one in effects] == list("abc")
    for one in effects:
        name, values = one["feature"], one["values"]
        plain = partial_dependence(
            model, x, [name], custom_values={name: values}, response_method="predict_proba"
        )
        assert one["effect"] == pytest.approx(1 - plain["average"][0])
        assert x[name].min() <= values[0] < values[-1] <= x[name].max()


def test_a_weight_has_its_margin_and_a_rare_value_ranks_low():
    frame = straight(3000).assign(place="usual")
    frame.loc[:11, "place"] = "rare"
    frame.loc[:11, "y"] += 4
    weights = pt.train(frame, target="y", model="linear").frames("weights")[0]
    assert weights.feature[:2].tolist() == ["a", "b"]
    margins = weights.set_index("feature")["±"]
    assert margins["a"] == pytest.approx(1.96 / np.sqrt(2100), rel=0.05)
    assert margins["place = rare"] > 5 * margins["a"]


def test_a_slice_scores_the_one_model_and_its_filter_selects_it():
    result = pt.train(target="sex", model="logistic", cv=5, slice="island")
    rows = result.rows().dropna(subset="prediction")
    for one, (_, part) in zip(result.data["slices"], rows.groupby("island"), strict=True):
        right = part.sex.astype(str) == part.prediction.astype(str)
        assert (one["rows"], one["score"]) == pytest.approx((len(part), right.mean()))
        assert one["recall"] == pytest.approx(right[part.sex == "female"].mean())
        assert pt.summary(where=[one["where"], "sex is not missing"]).data["rows"] == len(part)


def test_even_errors_seldom_make_a_slice():
    assert sum(bool(reports_a_slice(noisy(1500, seed))) for seed in range(30)) <= 3


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_slice_is_found(seed):
    where = reports_a_slice(noisy(4000, seed, planted=True))[0]["where"]
    assert "shop == north" in where and re.search(r"b > 0\.[6-9]", where)


def test_a_mistake_is_named_with_what_misled():
    frame = straight().assign(name=[f"Ann {n}ton Lee" for n in range(600)])
    tested = pt.train(frame, target="y", model="linear").rows().dropna(subset="prediction").index
    frame.loc[tested[0], ["b", "y"]] = -30, 0
    worst = pt.train(frame, target="y", model="linear").frames("mistakes")[0].iloc[0]
    assert (worst["name"], worst["why"][:5]) == (frame.name[tested[0]], "b -30")


def test_differences_are_welchs(penguins):
    found = pt.summary(by="species", column="body_mass_g").data["differences"]
    masses = penguins.frame.dropna(subset="body_mass_g").groupby("species").body_mass_g
    for one in found:
        test = stats.ttest_ind(*map(masses.get_group, (one["a"], one["b"])), equal_var=False)
        assert one["interval"] == pytest.approx(list(test.confidence_interval()))
    assert [round(end) for end in found[0]["interval"]] == [-150, 86]
    assert [one["beyond_chance"] for one in found] == [False, True, True]


def test_many_comparisons_seldom_find_a_difference_in_noise():
    def finds_one(seed):
        frame = pd.DataFrame(
            {"x": np.random.default_rng(seed).normal(size=300), "g": list("abcdefghij") * 30}
        )
        return any(
            one["beyond_chance"]
            for one in pt.summary(frame, by="g", column="x").data["differences"]
        )

    assert sum(map(finds_one, range(20))) <= 2


def test_outliers_alone_and_in_combination():
    random = np.random.default_rng(0)
    height = random.normal(170, 10, 500)
    frame = pd.DataFrame({"height": height, "weight": height - 100 + random.normal(0, 2, 500)})
    frame["age"] = random.uniform(20, 60, 500)
    frame.loc[10, "age"] = 400
    frame.loc[20, ["height", "weight"]] = 185, 55
    first, second, *_ = pt.summary(frame, view="outliers").data["outliers"]
    reasons = {one["row"]: one["reason"] for one in (first, second)}
    assert "age" in reasons[11] and "height" in reasons[21] and "weight" in reasons[21]


def test_a_cluster_is_described_by_what_sets_it_apart():
    frame = straight(300).drop(columns="y").assign(salt=np.random.default_rng(1).normal(10, 1, 300))
    frame.loc[:27, "salt"] *= 6
    small = pt.cluster(frame, k=2).data["descriptions"][-1]
    assert small.startswith("28 ") and "times the salt" in small


def test_of_very_many_features_the_few_that_matter_are_found():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 300))).add_prefix("x")
    frame["y"] = 3 * frame.x7 - 2 * frame.x150 + frame.x299
    result = pt.train(frame, target="y", model="linear", views="effects")
    assert result.frames("importance")[0].feature[:3].tolist() == ["x7", "x150", "x299"]
    assert [one["feature"] for one in result.data["effects"][:3]] == ["x7", "x150", "x299"]


def test_reasons_for_a_wide_row_are_the_same_in_small_batches(tmp_path, monkeypatch):
    frame = noise(200, 30, 0)
    pt.train(frame, target="y", model="logistic").save(model := tmp_path / "wide.skops")
    whole, sizes, mixed = pt.predict(model, frame[:3], why=True), [], why.mixed
    monkeypatch.setattr(why, "_CELLS_AT_ONCE", 3100)
    monkeypatch.setattr(why, "mixed", lambda *given: sizes.append(len(given[1])) or mixed(*given))
    assert pt.predict(model, frame[:3], why=True).equals(whole)
    assert max(sizes) == 100


def test_a_very_wide_table_gives_reasons_for_its_worst_mistakes_and_says_so(monkeypatch):
    monkeypatch.setattr(mistakes, "_MOST_CELLS", 2 * 12 * 31 * 31)
    result = pt.train(noise(200, 30, 0), target="y", model="logistic")
    reasons = result.frames("mistakes")[0]["why"]
    assert reasons.notna().tolist()[:3] == [True, True, False]
    assert f"too long for {len(reasons) - 2} rows" in result.text("mistakes")


def test_a_weak_flag_is_named_by_its_value():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=3000), "sent": random.integers(2, size=3000)})
    frame["y"] = np.where(frame.x + (frame.sent == 0) * random.normal(0, 9, 3000) > 0, "a", "b")
    assert "Weakest where sent = 0" in pt.train(frame, target="y").text("slices")


def test_the_effects_on_a_huge_amount_leave_room_for_their_curves():
    frame = pd.DataFrame({"x": np.random.default_rng(0).random(200).round(2)})
    lead = pt.train(frame.assign(y=frame.x * 9e8), target="y", model="linear").text("effects")
    assert re.search(r"from [\d.]+M at [\d.]+ to \d+M at", lead)
