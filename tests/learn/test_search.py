import math

import numpy as np
import pytest
from pytest import approx

from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.errors import Cancelled
from penguin_tui.learn.run import run
from penguin_tui.results.figures import Grid
from tests.learn.tables import figure, mixed, noise, run_on, run_penguins


def test_an_adopted_subset_scores_what_the_ranking_says(penguins):
    features = ("island", "bill_length_mm", "sex", "body_mass_g")
    options = {"features": features, "missing": "drop", "where": ("sex is not missing",)}
    report = run_penguins(penguins, action="search", model="knn", **options)
    grid, ranking = figure(report, "Ranking", Grid), report.to_json()["ranking"]
    assert len(ranking) == 15
    for link, entry in list(zip(grid.links, ranking, strict=True))[:4]:
        assert run(Subset.of(penguins, [Filter("sex is not missing")]), link).to_json()["score"][
            "test"
        ] == approx(entry["score"])
    assert 0 in grid.strong
    assert 14 not in grid.strong


def test_the_ranking_fills_in_live_and_can_be_cancelled(penguins):
    def stop_at_first_ranking(progress):
        if progress.partial:
            assert "so far" in progress.partial.headline
            assert figure(progress.partial, "Ranking", Grid).links[0].action == "train"
            raise Cancelled

    with pytest.raises(Cancelled):
        run_penguins(penguins, stop_at_first_ranking, action="search")


def test_forward_selection_says_so_and_finds_the_signal():
    frame = noise(120, 30, 0)
    frame["y"] = frame.x3 + frame.x17 - frame.x22 + 0.3 * frame.pop("x0")
    report = run_on(frame, action="search", target="y", model="linear", numeric=3, cv=2)
    assert report.to_json()["ranking"][0]["features"] == ["x3", "x17", "x22"]
    assert {len(entry["features"]) for entry in report.to_json()["ranking"]} == {3}
    assert report.to_json()["honest_score"] > 0.9
    assert any("forward selection" in note for note in report.notes)


def test_the_test_file_is_never_opened(penguins):
    report = run_penguins(penguins, action="search", numeric=1, test_file="absent.csv")
    assert figure(report, "Ranking", Grid).links[0].test_file == "absent.csv"


def test_aicc_of_a_linear_model():
    frame = mixed().dropna().drop(columns="kind")
    ranking = run_on(
        frame, action="search", target="amount", model="linear", rank="aicc"
    ).to_json()["ranking"]
    rows, free = len(frame), 6  # intercept, a, b, two colours and the variance
    x = np.column_stack(
        [np.ones(rows), frame.a, frame.b, frame.colour == "red", frame.colour == "blue"]
    )
    variance = np.linalg.lstsq(x, frame.amount)[1][0] / rows
    aic = rows * (math.log(2 * math.pi * variance) + 1) + 2 * free
    assert ranking[0]["features"] == ["a", "colour", "b"]
    assert ranking[0]["aicc"] == approx(aic + 2 * free * (free + 1) / (rows - free - 1))
    assert sum(entry["weight"] for entry in ranking) == approx(1)


def test_aicc_of_a_logistic_model():
    frame = mixed().dropna()[["colour", "kind"]]
    data = run_on(frame, action="search", target="kind", model="logistic", rank="aicc").to_json()
    counts = frame.value_counts().unstack().to_numpy()  # one category fits its shares exactly
    deviance = -2 * (counts * np.log(counts / counts.sum(axis=1, keepdims=True))).sum()
    assert data["ranking"][0]["aicc"] == approx(deviance + 12 + 84 / (len(frame) - 7))
