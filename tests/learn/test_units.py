"""Units and encodings do not matter."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import penguin_tui as pt
from penguin_tui.spec.models import MODELS
from tests.scripts import assert_reproduced
from tests.traps import trap
from tests.unlike import QUICK

SETTINGS = QUICK | {"tree": {"max_depth": 4}}
EVERY_MODEL = [(name, task) for name, one in MODELS.items() for task in one.estimators]
FACTORS = st.integers(-15, 15).map(lambda power: 3.7 * 10.0**power)
SHIFTS = st.sampled_from([0, -50, 1e4, 1e9])


def table(task):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 400))
    y = 2 * a + b + noise / 2
    return pd.DataFrame({"a": a, "b": b, "y": y if task == "regression" else y > 0})


def trained(frame, model):
    return pt.train(frame, target="y", model=model, params=SETTINGS.get(model, {}))


@pytest.mark.parametrize(("model", "task"), EVERY_MODEL)
@settings(max_examples=8)
@given(FACTORS, SHIFTS, FACTORS, SHIFTS)
def test_multiplying_or_shifting_changes_no_score(model, task, factor, shift, y_factor, y_shift):
    frame = table(task)
    moved = frame.assign(a=(frame.a + shift) * factor)
    if task == "regression":
        moved["y"] = (frame.y + y_shift) * y_factor
    # Rounding picks among splits that are exactly as good, and a forest has many of those.
    within = 0.01 if (model, task) == ("forest", "regression") else 1e-4
    expected = trained(frame, model).report.score.value
    assert trained(moved, model).report.score.value == approx(expected, abs=within)


@pytest.mark.parametrize("model", ["tree", "linear", "svm", "boosting"])
def test_scripts_and_saved_models_keep_the_units(model, tmp_path):
    frame = table("regression")
    frame = frame.assign(a=frame.a * 1e-10, b=frame.b.mask(frame.b > 1.5), y=frame.y * 1e-9)
    frame.to_csv(path := tmp_path / "tiny.csv", index=False)
    assert_reproduced(result := trained(path, model))
    result.save(tmp_path / "m.skops")
    held_out = result.rows()["prediction"].dropna()
    saved = pt.predict(tmp_path / "m.skops", frame)["prediction"][held_out.index]
    assert (saved * 1e9).tolist() == approx((held_out * 1e9).tolist())


def test_rules_and_weights_stay_in_the_user_s_units():
    frame = table("regression")
    tiny = frame.assign(a=frame.a * 1e-10, y=frame.y * 1e-9)
    plain, rules = (trained(one, "tree").frames("rules")[0] for one in (frame, tiny))
    assert (rules["then"] * 1e9).tolist() == approx(plain["then"].tolist(), nan_ok=True)
    threshold, expected = (float(one["if"][0].split()[-1]) for one in (rules, plain))
    assert threshold * 1e10 == approx(expected, rel=1e-4)
    weights = trained(tiny, "linear").frames("weights")[0]
    assert weights["per unit"][0] == approx(20, rel=0.05)


@pytest.mark.parametrize(
    ("name", "options", "lowest"),
    [
        ("tiny-feature.csv", {"target": "y", "features": "conc_M"}, 0.938),
        ("tiny-target.csv", {"target": "kd_M"}, 0.9),
        ("one-minute.csv", {"target": "y", "independent": True}, 1),
        ("unequal-units.csv", {"target": "y", "model": "bayes"}, 0.88),
        ("category-gap.csv", {"target": "price"}, 0.96),
        (None, {"target": "body_mass_g", "model": "svm"}, 0.78),
    ],
)
def test_awkward_units(name, options, lowest):
    assert_reproduced(result := pt.train(name and trap(name), **options))
    assert result.report.score.value >= lowest


@pytest.mark.parametrize("model", ["tree", "logistic"])
def test_a_model_sees_that_a_number_was_missing(model):
    frame = table("classification")
    frame["a"] = frame.b.round().mask(frame.y)
    assert trained(frame, model).report.score.value == 1


def test_whole_number_codes_are_classes_by_name_or_by_the_data():
    frame = pd.read_csv(trap("integer-classes.csv"))
    for name in ("class", "y"):
        found = pt.train(frame.rename(columns={"class": name}), target=name).data
        assert len(found["labels"]) == 15
        assert f"The values of {name} are taken as classes" in " ".join(found["notes"])
    found = pt.train(frame.assign(y=(frame.a / 2).round()), target="y").data
    assert found["task"] == "regression"
    assert "The values of y are taken as amounts" in " ".join(found["notes"])
