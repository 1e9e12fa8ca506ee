"""Dates, text and categories of many values, as every model gets them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

import penguin_tui as pt
from penguin_tui.learn.features.texts import WORD
from tests.scripts import assert_reproduced


def saved_as_scored(result, path):
    result.save(model := path.with_suffix(".skops"), overwrite=True)
    scored = result.rows()["prediction"].dropna()
    predicted = pt.predict(model, path)["prediction"][scored.index]
    if "labels" in result.data:
        return predicted.astype(str).tolist() == scored.tolist()
    return predicted.tolist() == pytest.approx(scored.tolist())


def written(frame, folder):
    frame.to_csv(path := folder / "t.csv", index=False)
    return path


CYCLES = {
    "weekday": lambda when: when.day_of_week >= 5,
    "hour": lambda when: (when.hour >= 8) & (when.hour < 18),
    "month": lambda when: when.month.isin([6, 7, 8]),
    "day of the month": lambda when: when.day <= 10,
}


@pytest.mark.parametrize("model", ["tree", "additive", "boosting"])
@pytest.mark.parametrize("cycle", CYCLES)
def test_a_date_gives_its_cycles(cycle, model, tmp_path):
    random = np.random.default_rng(0)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(26_000, size=900), "h")
    frame = pd.DataFrame({"when": when, "y": CYCLES[cycle](when) + random.normal(0, 0.05, 900)})
    params = {"tree": {"max_depth": 3}, "boosting": {"max_iter": 30}}.get(model, {})
    result = pt.train(path := written(frame, tmp_path), target="y", model=model, params=params)
    assert result.data["score"]["test"] > 0.85
    assert result.data["features"] == ["when"]
    assert_reproduced(result)
    assert saved_as_scored(result, path)


def test_a_date_alone_keeps_its_cycles_when_it_orders_the_rows():
    when = pd.date_range("2020-01-01", periods=200)
    frame = pd.DataFrame({"when": when, "y": (when.day_of_week == 6) * 9.5 + when.day / 99})
    result = pt.train(frame, target="y", time="when")
    assert result.data["score"]["test"] > 0.99
    assert "when (weekday) is Sunday" in result.text("rules")


def messages(rows=400):
    random = np.random.default_rng(0)
    is_spam, usual = random.random(rows) < 0.3, [f"word{n}" for n in range(150)]
    signs = np.where(is_spam, random.choice(["prize", "winner", "cash"], rows), "lunch")
    texts = [" ".join([*random.choice(usual, 7), sign]) for sign in signs]
    return pd.DataFrame({"body": texts, "label": np.where(is_spam, "spam", "ham")})


def test_text_alone_starts_with_plain_tf_idf_and_shows_its_words(tmp_path):
    frame = messages()
    result = pt.train(path := written(frame, tmp_path), target="label")
    x, new, y, actual = train_test_split(
        frame["body"], frame["label"], test_size=0.3, random_state=1, stratify=frame["label"]
    )
    count = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=WORD)
    plain = make_pipeline(count, LogisticRegression(C=10)).fit(x, y).predict_proba(new)
    assert result.data["model"] == "logistic"
    assert result.data["score"]["log_loss"] == pytest.approx(log_loss(actual, plain), rel=1e-3)
    assert set(result.frames("words")[0]["word"][:4]) == {"prize", "winner", "cash", "lunch"}
    assert result.frames("importance")[0]["feature"].tolist() == ["body"]
    assert_reproduced(result)
    assert saved_as_scored(result, path)


def test_a_tree_asks_for_words():
    assert 'body has "lunch"' in pt.train(messages(), target="label", model="tree").text("rules")


def test_text_with_no_spaces_is_read_by_its_characters():
    random = np.random.default_rng(0)
    good, letters = random.random(200) < 0.5, list("这个东西我们今天买了一些送到家里")
    texts = ["".join(random.choice(letters, 9)) + ("好" if one else "差") for one in good]
    frame = pd.DataFrame({"a": texts, "y": good})
    assert pt.train(frame, target="y").data["score"]["test"] > 0.95


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("passenger", "Smith{0}, Mr. John Henry", "name"),
        ("name", "ford torino wagon {0}", "name"),
        ("title", "View of the River Thames {0}", ""),
        ("code", "AB-{0}", "identifier"),
        ("note", "the parcel {0} came late again", ""),
        ("subject", "WIN A FREE PRIZE NOW CALL {0} TODAY PLEASE", ""),
    ],
)
def test_names_and_identifiers_are_no_text(name, cell, reason):
    frame = pd.DataFrame({name: [cell.format(n) for n in range(100)]})
    assert pt.load(frame).columns[name].exclusion_reason == reason


@pytest.mark.parametrize("model", ["tree", "logistic", "boosting"])
def test_many_values_are_learned_and_never_leak(model, tmp_path):
    random = np.random.default_rng(0)
    towns = random.integers(500, size=4000)
    frame = pd.DataFrame({"town": [f"by {n}" for n in towns], "real": towns % 2})
    frame["noise"] = random.integers(2, size=4000)
    options = {"features": "town", "model": model, "independent": True}
    options["params"] = {"tree": {"max_depth": 3}, "boosting": {"max_iter": 20}}.get(model, {})
    result = pt.train(path := written(frame, tmp_path), target="real", **options)
    assert result.data["score"]["test"] > 0.97
    assert_reproduced(result)
    assert saved_as_scored(result, path)
    score = pt.train(frame, target="noise", **options).data["score"]
    assert max(score["train"], score["test"]) < 0.6  # a leak would teach it the training rows


def test_boosting_stops_by_itself_without_the_test_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=400)})
    frame["y"] = frame["x"] + random.normal(size=400)
    result = pt.train(frame, target="y", model="boosting", params={"max_iter": "auto"})
    tested = result.rows()["prediction"].dropna()
    frame.loc[tested.index, "y"] = random.normal(size=len(tested))
    again = pt.train(frame, target="y", model="boosting", params={"max_iter": "auto"})
    assert again.rows()["prediction"].dropna().equals(tested)
    assert result.data["score"]["train"] < 0.75  # two thousand rounds would memorise
