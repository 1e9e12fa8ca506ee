"""Doubts are raised where they are right, and only there."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import make_blobs

import penguin_tui as pt
from tests.scripts import assert_reproduced
from tests.traps import trap


def numbers(rows=300, columns="abcd", seed=0):
    values = np.random.default_rng(seed).uniform(1, 9, size=(rows, len(columns)))
    return pd.DataFrame(values.round(2), columns=list(columns))


def checks(data, **options):
    return " ".join(pt.train(data, **options).report.checks)


@pytest.mark.parametrize("model", ["tree", "linear"])
@pytest.mark.parametrize(
    ("formula", "phrase"),
    [
        ("a + c", "the sum of a and c"),
        ("a * c", "the product of a and c"),
        ("b - d + a", "a sum or difference of a, b and d"),
        ("b / d ** 2", "a product or ratio of b and d"),
    ],
)
def test_a_computed_target_names_its_columns(formula, phrase, model):
    assert f"y is {phrase}," in checks(numbers().eval(f"y = {formula}"), target="y", model=model)


def test_the_bike_count_is_a_sum(real):
    assert "the sum of casual and registered" in checks(real("bike-day.csv"), target="cnt")


def test_a_nearly_perfect_score_names_its_columns():
    frame = numbers(1000).eval("y = (a > 4) & (c > 3)")
    assert "nearly perfect, and rests on" in (said := checks(frame, target="y"))
    assert "a and c;" in said or "c and a;" in said


def test_two_rising_series_are_no_leak():
    frame = numbers(300, "ay").cumsum()
    assert "gives the target away" not in checks(frame, target="y", independent=True)


@pytest.mark.parametrize(
    "record",
    [np.arange(300) + 7001, np.arange(300) - 40, 900 - np.arange(300), np.r_[5:99, 104:310]],
)
def test_a_running_number_is_no_feature(record):
    frame = numbers().assign(record=record, y=np.arange(300) > 150)
    found = pt.train(frame, target="y").data
    assert "record" not in found["features"]
    assert "record" not in " ".join(found["checks"])


def test_a_dose_that_counts_up_is_pointed_out():
    assert checks(trap("dose.csv"), target="y").startswith("dose is left out")
    assert "left out" not in checks(trap("dose.csv"), target="y", features="dose,temp")


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_no_simpler_model_is_advised_unless_it_does_better(model):
    frame = numbers(500, "abcde").eval("y = sin(a * b / 4) * c + e").drop(columns="e")
    score = (result := pt.train(frame, target="y", model=model)).data["score"]
    assert score["train"] - score["test"] > 0.1
    assert "overfits" not in " ".join(result.report.checks)


def test_the_curves_are_of_the_rarer_class():
    found = pt.train(trap("rare-positive.csv"), target="y", model="logistic").data
    assert found["positive"] == "fraud"
    assert found["score"]["average_precision"] == approx(0.394, abs=0.001)


def test_boosting_trains_with_a_class_of_one_row(tmp_path):
    frame = numbers(15_000, "a").eval("y = a > 5").astype({"y": str})
    frame.loc[7, "y"] = "odd"
    frame.to_csv(path := tmp_path / "rows.csv", index=False)
    result = pt.train(path, target="y", model="boosting", params={"max_iter": 3})
    assert '"odd" (1 row)' in " ".join(result.report.checks)
    assert_reproduced(result)


def test_parity_has_no_ceiling():
    found = pt.compare(trap("parity.csv"), target="y").data
    assert "No model here found a pattern" in found["headline"]
    assert found["ceiling"]["high"] == 1


def test_one_bell_has_no_clusters():
    found = pt.cluster(trap("one-bell.csv")).data
    assert not found["structure"] and found["headline"].startswith("No evidence of clusters")


@pytest.mark.parametrize("noise", ["normal", "uniform", "exponential"])
def test_noise_seldom_has_structure(noise):
    draw = getattr(np.random.default_rng(0), noise)
    frames = (pd.DataFrame(draw(size=(150, 1 + run % 4))).add_prefix("x") for run in range(10))
    assert sum(pt.cluster(frame).data["structure"] for frame in frames) <= 1


@pytest.mark.parametrize("k", range(2, 11))
def test_separated_blobs_are_counted(k):
    angles = np.arange(k) * 2 * np.pi / k
    x, _ = make_blobs(40 * k, centers=20 * np.c_[np.cos(angles), np.sin(angles)], random_state=k)
    found = pt.cluster(pd.DataFrame(x, columns=["a", "b"])).data
    assert (found["suggested_k"], found["structure"]) == (k, True)
