"""Scores pool the held-out rows, and intervals and ties respect the unit of independence."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import penguin_tui as pt
from penguin_tui.results.scores import R2
from tests.benchmarks.intervals import DESIGNS, MODELS, coverage, grouped
from tests.traps import trap


@pytest.mark.parametrize(
    "options", [{"cv": 2}, {"cv": 100}, {"cv": 342}, {"repeats": 100, "test_size": 0.01}]
)
def test_r2_does_not_depend_on_the_number_of_folds(options):
    found = pt.train(target="body_mass_g", model="linear", **options).data
    assert found["score"]["test"] == approx(0.75, abs=0.04)
    assert "overfits" not in " ".join(found["checks"])


def test_r2_is_pooled_over_groups():
    found = pt.train(trap("sites.csv"), target="y", model="linear", group="site").data
    assert found["score"]["test"] == approx(0.985, abs=0.001)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("design", DESIGNS)
def test_the_interval_holds_the_truth(design, model):
    assert coverage(design, model, simulations=40)[0] >= 0.85


def test_two_equally_good_features_tie_among_groups():
    random, declared_worse = np.random.default_rng(0), 0
    for _ in range(40):
        a, b, key = grouped(100, random, 600)
        frame = pd.DataFrame({"a": a, "b": b, "key": key, "y": a + b})
        found = pt.search(frame, target="y", model="linear", group="key", numeric=1).data
        declared_worse += not found["ranking"][1]["tied"]
    assert declared_worse <= 4


def test_a_narrow_range_shows_its_width():
    assert R2.range_text(0.99871, 0.99932) == "0.9987 to 0.9993"
