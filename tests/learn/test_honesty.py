"""Nothing leaks from test rows, and the stated uncertainty is real."""

import pickle

import numpy as np
import pandas as pd
import pytest

from penguin_tui.data.read import from_frame
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.train.evaluate import evaluation_of
from penguin_tui.results.scores import R2
from tests.learn.tables import mixed, noise, prepared, run_on


def evaluate(frame, **options):
    rows, request = prepared(from_frame(frame), features=("a", "colour", "b"), **options)
    return evaluation_of(rows, request, lambda _: None)


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize(("model", "target"), [("logistic", "kind"), ("linear", "amount")])
def test_changing_test_rows_changes_nothing_fitted(model, target, cv):
    frame = mixed()
    before = evaluate(frame, target=target, model=model, cv=cv)
    train, test = before.plan.first[0]
    changed = frame.copy()
    changed.loc[test, ["a", "colour", "b", "amount"]] = [1e6, "amber", np.nan, -5.0]
    after = evaluate(changed, target=target, model=model, cv=cv)
    old, new = before.models[0], after.models[0]
    assert pickle.dumps(old.estimator) == pickle.dumps(new.estimator)
    assert old.encoder.inputs == new.encoder.inputs
    encoded = old.encoder.transform(before.data.values(train))
    assert np.array_equal(encoded, new.encoder.transform(after.data.values(train)))
    assert before.mean.fold_scores[0] != after.mean.fold_scores[0]


def test_a_group_is_never_on_both_sides():
    frame = mixed().assign(g=np.arange(160) // 7)
    splits = evaluate(frame, target="kind", group="g").plan.first
    assert len(splits) == 5
    assert all(not set(frame.g[train]) & set(frame.g[test]) for train, test in splits)


@pytest.mark.parametrize("cv", [None, 4])
def test_test_rows_come_strictly_later(cv):
    days = np.random.default_rng(0).integers(12, size=160)
    frame = mixed().assign(t=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))
    splits = evaluate(frame, target="kind", time="t", cv=cv).plan.first
    assert len(splits) == (cv or 1)
    assert all(days[train].max() < days[test].min() for train, test in splits)


@pytest.mark.parametrize(
    ("columns", "numeric", "method"), [(14, 2, "exhaustive"), (20, None, "forward")]
)
def test_honest_score_on_noise_is_near_chance(columns, numeric, method):
    options = {"action": "search", "target": "y", "params": (("max_depth", 2),), "cv": 3}
    found = [
        run_on(noise(80, columns, seed), numeric=numeric, **options).to_json() for seed in range(8)
    ]
    assert {data["method"] for data in found} == {method}
    assert np.mean([data["ranking"][0]["score"] for data in found]) > 0.6
    assert np.mean([data["honest_score"] for data in found]) == pytest.approx(0.5, abs=0.05)


def test_interval_of_r2_holds_the_truth():
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        signal = random.normal(size=100)
        y = signal + random.normal(size=100)
        low, high = stats.interval(R2, metrics.score(y, signal), y, metrics.losses(y, signal), None)
        held.append(low <= 0.5 <= high)
    assert 0.91 < np.mean(held) < 0.98
