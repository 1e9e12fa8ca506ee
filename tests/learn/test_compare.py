"""The leaderboard: its numbers against plain scikit-learn, its options, and its budget."""

import json
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, r2_score, root_mean_squared_error
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from penguin_tui.data.read import from_frame, read_table
from penguin_tui.data.subset import Subset
from penguin_tui.errors import Cancelled
from penguin_tui.jobs.parallel import workers
from penguin_tui.learn.compare import folds, schedule
from penguin_tui.learn.run import run
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import CompareRequest
from penguin_tui.spec.source import Source
from tests.learn.tables import run_table

SIZES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
OWN = ("tree", (("max_depth", 1),))
SEXES = CompareRequest(target="sex", features=SIZES, also=(OWN, ("knn", (("n_neighbors", 999),))))
FOLDS = StratifiedKFold(5, shuffle=True, random_state=1)


@pytest.fixture(scope="module")
def sent():
    return []


@pytest.fixture(scope="module")
def sexes(penguins, sent):
    return run(Subset.of(penguins), SEXES, None, sent.append)


def entries(report):
    return {entry["model"]: entry for entry in report.to_json()["leaderboard"]}


def arrays(table, features, target):
    frame = table.frame.dropna(subset=[*features, target])
    return frame[list(features)].to_numpy(float), frame[target].to_numpy()


def sloped(rows):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 2))
    y = np.where(x[:, 0] + rng.normal(size=rows) > 0, "yes", "no")
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y})


def test_scores_are_plain_scikit_learns(penguins, sexes):
    x, y = arrays(penguins, SIZES, "sex")
    plain = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "lda": LinearDiscriminantAnalysis(),
    }
    for name, model in plain.items():
        entry = entries(sexes)[name]
        assert entry["accuracy"] == pytest.approx(cross_val_score(model, x, y, cv=FOLDS).mean())
        forecast = cross_val_predict(model, x, y, cv=FOLDS, method="predict_proba")
        assert entry["log_loss"] == pytest.approx(log_loss(y, forecast))


def test_regression_scores_and_ensemble_are_plain_scikit_learns(penguins):
    report = run_table(penguins, "compare", target="body_mass_g", features=SIZES[:3])
    x, y = arrays(penguins, SIZES[:3], "body_mass_g")
    cuts, linear = KFold(5, shuffle=True, random_state=1), entries(report)["linear"]
    predicted = cross_val_predict(LinearRegression(), x, y, cv=cuts)
    assert linear["r2"] == pytest.approx(r2_score(y, predicted))
    assert linear["rmse"] == pytest.approx(root_mean_squared_error(y, predicted))
    assert len(entries(report)) >= 10
    assert all(one["r2"] > 0.7 for one in entries(report).values() if one["name"] == "svm")
    ensemble = report.to_json()["ensemble"]
    assert ensemble["rmse"] < np.mean([entries(report)[one]["rmse"] for one in ensemble["members"]])


def test_the_board_is_ranked_and_marks_ties(sexes):
    board, grid = sexes.to_json()["leaderboard"], sexes.views[0].figures[0]
    scores = [-round(entry["log_loss"], 9) for entry in board]
    assert len(board) >= 10
    assert scores == sorted(scores, reverse=True)
    assert grid.strong == {at for at, row in enumerate(grid.rows) if row[0].startswith("*")}
    assert {0, 1} <= grid.strong
    assert not entries(sexes)["baseline"]["tied"]
    assert not entries(sexes)["tree max_depth=1"]["tied"]
    assert sexes.score.value == sexes.to_json()["honest_score"] <= board[0]["accuracy"]
    json.dumps(sexes.to_json(), allow_nan=False)


def test_adopting_any_row_reproduces_its_score(penguins, sexes):
    grid = sexes.views[0].figures[0]
    for row, link in zip(grid.rows, grid.links, strict=True):
        trained = run(Subset.of(penguins), link).score
        assert trained.value == pytest.approx(row[2]), row[0]
        assert trained.test_set == sexes.score.test_set


@pytest.mark.parametrize(
    "options",
    [
        {"cv": 3, "shuffle": False, "missing": "drop"},
        {"cv": 2, "repeats": 2, "seed": 7, "where": ("island == Dream",)},
        {"group": "island"},
        {"time": "year"},
    ],
)
def test_the_way_of_validating_is_trainings(penguins, options):
    report = run_table(penguins, "compare", target="sex", features=SIZES, **options)
    alone = run_table(
        penguins,
        "train",
        target="sex",
        features=SIZES,
        model="lda",
        **{"cv": report.best_request.cv} | options,
    )
    assert entries(report)["lda"]["accuracy"] == pytest.approx(alone.score.value)
    assert report.score.test_set == alone.score.test_set


def test_own_attempts_join_and_a_failure_is_listed(sexes):
    assert [name for name, entry in entries(sexes).items() if entry["own"]] == ["tree max_depth=1"]
    curves = sexes.view("Records").figures[0]
    yours = next(series for series in curves.series if series.name == "yours")
    assert yours.y.tolist() == [entries(sexes)["tree max_depth=1"]["log_loss"]]
    (failure,) = sexes.to_json()["failed"]
    assert failure["model"] == "knn neighbours 999"
    assert "n_neighbors" in failure["reason"]
    assert failure["reason"] in sexes.views[0].figures[-1].sentences[0]


def test_the_board_fills_as_it_goes(sexes, sent):
    sizes = [len(one.partial.to_json()["leaderboard"]) for one in sent if one.partial]
    assert sizes == sorted(sizes)
    assert (sizes[0], sizes[-1]) == (1, len(sexes.to_json()["leaderboard"]))
    assert len(set(sizes)) > 2


def test_a_run_can_be_cancelled(penguins):
    def stop(progress):
        if progress.partial and len(progress.partial.ranking) > 1:
            raise Cancelled

    with pytest.raises(Cancelled), workers(own_process=True):
        run(Subset.of(penguins), SEXES, None, stop)


def test_workers_do_not_change_the_result(penguins, sexes):
    with workers(jobs=2, own_process=True):
        forked = run(Subset.of(penguins), SEXES)

    def untimed(report):
        board = [entry | {"seconds": 0} for entry in report.to_json()["leaderboard"]]
        return {**report.to_json(), "leaderboard": board}

    assert untimed(forked) == untimed(sexes)


def test_groups_each_get_a_ceiling(penguins):
    report = run_table(penguins, "compare", target="sex", features=SIZES, by=("species",))
    published = {"Adelie": 0.9033, "Chinstrap": 0.8667, "Gentoo": 0.9250}
    for group in report.to_json()["groups"]:
        ceiling = group["ceiling"]
        assert 0.75 < ceiling["low"] < ceiling["high"] <= 1
        assert ceiling["high"] > published.pop(group["key"][0])
    assert not published


def test_a_small_budget_samples_and_drops_the_slow():
    slow = ("forest", (("n_estimators", 100_000),))
    report = run_table(from_frame(sloped(60_000)), "compare", target="y", budget=4, also=(slow,))
    assert report.to_json()["rows"]["used"] <= 30_000
    assert any("sample" in note for note in report.notes)
    reasons = {one["model"]: one["reason"] for one in report.to_json()["failed"]}
    assert reasons["forest trees 100000"].startswith("too slow")


def test_the_deadline_keeps_what_finished_and_claims_no_upper_end(penguins, monkeypatch):
    late = [0]
    clock = SimpleNamespace(
        monotonic=lambda: time.monotonic() + late[0], perf_counter=time.perf_counter
    )
    monkeypatch.setattr(folds, "time", clock)
    monkeypatch.setattr(schedule, "time", clock)

    def delay(progress):
        if progress.what == "Comparing" and progress.done >= 2:
            late[0] = 1000
            time.sleep(0.05)  # longer than the pause between two looks at the clock

    report = run(Subset.of(penguins), replace(SEXES, also=()), None, delay)
    assert 3 <= len(report.to_json()["leaderboard"]) < 15
    assert {one["reason"] for one in report.to_json()["failed"]} == {folds.OUT_OF_TIME}
    assert report.to_json()["ceiling"]["high"] == 1
    assert report.to_json()["ceiling"]["verdict"] == "too little time"


@pytest.mark.parametrize("y", [list("aab"), list("aaaaaaabbbbbc"), [1.5, 2.5, 0.1, 7.2]])
def test_tiny_tables_claim_no_limit(y):
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=len(y)), "y": y})
    report = run_table(from_frame(frame), "compare", target="y", features=("x",))
    assert report.to_json()["ceiling"]["verdict"] in ("too few rows", "no pattern")
    json.dumps(report.to_json(), allow_nan=False)


def test_a_test_file_is_never_read(penguins):
    assert (
        "never read" in run(Subset.of(penguins), replace(SEXES, test_file="nowhere.csv")).notes[0]
    )


@pytest.mark.parametrize(
    ("name", "target", "lowest", "highest"),
    [("titanic.csv", "Survived", 0.76, 0.92), ("Auto.csv", "mpg", 0.75, 0.98)],
)
def test_real_tables(real, name, target, lowest, highest):
    ceiling = run_table(read_table(Source(real(name))), "compare", target=target).to_json()[
        "ceiling"
    ]
    assert lowest < ceiling["low"] < ceiling["high"] < highest


def test_another_metric_ranks_the_board(penguins):
    data = run_table(penguins, "compare", target="sex", features=SIZES, metric="auc").to_json()
    scores = [round(entry["auc"], 9) for entry in data["leaderboard"]]
    assert (data["metric"], scores) == ("auc", sorted(scores, reverse=True))
    x, y = arrays(penguins, SIZES, "sex")
    plain = cross_val_score(LinearDiscriminantAnalysis(), x, y, cv=FOLDS, scoring="roc_auc").mean()
    lda = next(entry for entry in data["leaderboard"] if entry["model"] == "lda")
    assert lda["auc"] == pytest.approx(plain)


def test_a_rare_class_does_not_hand_the_win_to_the_baseline():
    frame = sloped(2000)
    chance = 1 / (1 + np.exp(3.2 - frame["a"]))
    frame["y"] = np.where(np.random.default_rng(1).random(2000) < chance, "rare", "usual")
    board = run_table(from_frame(frame), "compare", target="y").to_json()["leaderboard"]
    assert board[0]["name"] != "baseline"
    assert not next(entry for entry in board if entry["name"] == "baseline")["tied"]


def test_a_simple_model_that_ties_is_named():
    report = run_table(from_frame(sloped(600)), "compare", target="y")
    best = report.ranking[0]
    assert MODELS[(report.simplest or best).request.model].readable
    assert ("Simpler" in report.headline) == (report.simplest is not None)


def test_the_heat_drops_slow_models_and_says_on_how_many_rows():
    frame = sloped(12_000)
    board = run_table(from_frame(frame), "compare", target="y").to_json()["leaderboard"]
    finals = [entry["final"] for entry in board]
    assert finals == sorted(finals, reverse=True) and not all(finals)
    assert all((entry["rows"] == 12_000) == entry["final"] for entry in board)
    assert all(entry["final"] for entry in board if entry["name"] == "boosting")


def test_a_winner_from_a_sample_says_so_and_an_own_run_keeps_its_score():
    table, own = from_frame(sloped(60_000)), ("tree", (("max_depth", 3),))
    report = run_table(table, "compare", target="y", budget=3, also=(own,))
    assert f"on a sample of {report.rows.used:,} rows" in report.sentences()[0]
    alone = run_table(table, "train", target="y", model="tree", params=own[1])
    assert entries(report)["tree max_depth=3"]["accuracy"] == alone.score.value


def test_the_pick_is_allowed_for_on_noise():
    claimed, honest = [], []
    for seed in range(3):
        x = np.random.default_rng(seed).normal(size=(60, 6))
        frame = pd.DataFrame(x).add_prefix("x").assign(y=list("ab") * 30)
        report = run_table(from_frame(frame), "compare", target="y", metric="accuracy")
        claimed.append(report.to_json()["leaderboard"][0]["accuracy"])
        honest.append(report.score.value)
    assert np.mean(honest) < min(np.mean(claimed) - 0.03, 0.57)


def test_a_larger_budget_tunes_more_and_does_better():
    x = np.random.default_rng(0).normal(size=(300, 3))
    table = from_frame(
        pd.DataFrame(x).add_prefix("x").assign(y=(x[:, 0] > 0) * np.sign(x[:, 1]) + x[:, 2] / 9)
    )
    small, large = (
        run_table(table, "compare", target="y", cv=2, budget=b).to_json() for b in (6, 100)
    )
    assert len(small["leaderboard"]) < len(large["leaderboard"]) < 80
    assert large["leaderboard"][0]["rmse"] < small["leaderboard"][0]["rmse"]
