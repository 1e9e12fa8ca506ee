"""Each check fires when it applies, and no other does."""

import numpy as np
import pandas as pd
import pytest

from tests.learn.tables import mixed, noise, run_on

FRAME = mixed(400).drop(columns="amount")


def checks(frame, target="kind", model="logistic", **options):
    return run_on(frame, target=target, model=model, **options).checks


def test_a_sound_model_has_none():
    assert checks(FRAME) == ()
    assert checks(FRAME.sort_values("kind"), cv=5) == ()
    assert checks(mixed(400).drop(columns="kind"), "amount", "linear") == ()


def test_no_better_than_the_baseline():
    (check,) = checks(noise(200, 2, 0), "y")
    assert "no better than the baseline" in check
    assert checks(noise(200, 2, 0), "y", "baseline") == ()


def test_gap_between_train_and_test():
    (check,) = checks(FRAME, model="tree")
    simpler = run_on(FRAME, target="kind", params=(("min_samples_leaf", 10),)).score.value
    assert check.startswith("The model overfits: train 100.0%")
    assert check.endswith(f"With min_samples_leaf=10 it scores about {simpler:.1%}.")


@pytest.mark.parametrize(
    "leak",
    [
        FRAME.kind + " copy",
        FRAME.kind.map({"low": 7, "mid": 1, "high": 4}) + np.linspace(0, 1, 400),
    ],
)
def test_a_feature_that_gives_the_class_away(leak):
    (check,) = checks(FRAME.assign(leak=leak))
    assert check.startswith("leak alone gives the target away")


def test_a_feature_that_gives_a_number_away():
    frame = mixed(400).drop(columns="kind")
    (check,) = checks(frame.assign(leak=np.exp(frame.amount / 5)), "amount", "linear")
    assert check.startswith("leak alone")


def test_twins_and_the_score_without_them():
    report = run_on(
        pd.concat([FRAME, FRAME[:200]]), target="kind", model="forest", independent=True
    )
    frame = pd.concat([FRAME, FRAME[:200]], ignore_index=True)
    tested, prediction = report.outcomes.positions, report.outcomes.columns["prediction"]
    alone = ~frame.b[tested].isin(frame.b.drop(tested)).to_numpy()
    right = (
        np.array([label.name for label in prediction.labels])[prediction.codes]
        == frame.kind[tested]
    )
    assert report.checks == (
        f"{(~alone).sum()} test rows have a twin in the training rows; "
        f"on the other {alone.sum()} the score is {right[alone].mean():.1%}.",
    )


def test_coarse_features_do_not_make_twins():
    assert checks(FRAME.assign(a=FRAME.a.round(), b=FRAME.b // 30)) == ()


@pytest.mark.parametrize("cv", [None, 5])
def test_a_rare_class_is_named(cv):
    frame = FRAME.copy()
    frame.loc[0, "kind"] = "thrush"
    (check,) = checks(frame, cv=cv)
    assert check.startswith('"thrush" (1 row) is too rare')


def test_unbalanced_target():
    frame = mixed(1500)
    (check,) = checks(frame.assign(kind=frame.amount > 5), features=("a", "b", "colour"))
    assert "unbalanced" in check


@pytest.mark.parametrize(("model", "steps"), [("logistic", 3), ("svm", 60)])
def test_a_fit_that_did_not_converge_warns_only_by_its_check(model, steps, recwarn):
    (check,) = checks(FRAME, model=model, params=(("max_iter", steps),))
    assert "did not converge" in check
    assert not recwarn


def test_one_unscaled_feature_decides_the_clusters():
    frame = FRAME[["a", "b"]]
    assert run_on(frame, action="cluster", k=3).checks == ()
    (check,) = run_on(frame, action="cluster", k=3, scale=False).checks
    assert check.startswith("Unscaled, b ")
