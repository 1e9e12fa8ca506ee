"""The ceiling, on tables whose best possible score is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from penguin_tui.data.read import from_frame
from penguin_tui.learn.compare.probes import telling_order
from penguin_tui.learn.stats import optimism
from tests.learn.tables import run_table


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def compared(x, y, **options):
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    return run_table(from_frame(frame), "compare", target="y", **options)


def test_a_straight_border_is_near_the_limit():
    y = np.arange(1000) % 2
    ceiling = compared(normal(1000, 2) + y[:, None] * [2, 0], y).to_json()["ceiling"]
    assert ceiling["low"] < norm.cdf(1) < ceiling["high"] < ceiling["low"] + 0.07
    assert ceiling["verdict"] == "near the limit"


def test_a_pattern_among_idle_columns_leaves_room():
    x = normal(600, 40)
    report = compared(x, (x[:, 3] * x[:, 8] > 0) ^ (normal(600, 1, 1)[:, 0] > norm.ppf(0.9)))
    ceiling = report.to_json()["ceiling"]
    assert report.score.value + 0.02 < ceiling["reach"]["score"]
    assert ceiling["low"] < 0.9 < ceiling["high"]
    assert ceiling["verdict"] == "room left"


def test_a_number_gets_its_ceiling_in_r2():
    x = normal(600, 3)
    ceiling = compared(x[:, :2], 1000 * (2 * x[:, 0] + x[:, 2])).to_json()["ceiling"]
    assert 0.7 < ceiling["low"] < 4 / 5 < ceiling["high"] < 0.9


def test_copied_rows_do_not_raise_the_low_end():
    x, y = np.tile(normal(200, 3), (2, 1)), np.tile(np.arange(200) % 2, 2)
    report = compared(x, y, independent=True)
    assert report.score.value > 0.8
    assert report.to_json()["ceiling"]["low"] < 0.6
    assert report.to_json()["ceiling"]["verdict"] == "too many twins"
    assert any("twin" in check for check in report.checks)


def test_a_group_of_like_rows_counts_as_one():
    x = np.repeat(normal(40, 2), 10, axis=0)
    y, groups = x.sum(axis=1) > 0, np.repeat(np.arange(40), 10)
    seen = np.column_stack([x[:, 0] + normal(400, 1, 1)[:, 0] / 100, groups])
    reach = compared(seen, y, group="x1").to_json()["ceiling"]["reach"]
    assert reach["high"] - reach["low"] > 0.2  # 400 independent rows would give under 0.1


def test_winners_luck_is_what_the_best_of_many_guessers_seems_to_know():
    tables = [np.random.default_rng(seed).integers(2, size=(30, 100)) * 1.0 for seed in range(20)]
    best = np.array([losses.mean(axis=1).min() for losses in tables])
    assert best.mean() < 0.42
    assert (best + [optimism(losses, None, 200) for losses in tables]).mean() == pytest.approx(
        0.5, abs=0.02
    )


def test_a_clear_winner_has_no_luck():
    losses = np.random.default_rng(0).random((2, 200)) + np.array([[0], [1]])
    assert optimism(losses, None, 200) == 0


def test_screening_finds_a_pair_that_says_nothing_apart():
    x = normal(500, 30)
    assert set(telling_order(x, (x[:, 7] * x[:, 21] > 0).astype(np.intp))[:2]) == {7, 21}
    assert telling_order(x, x[:, 12] ** 2)[0] == 12


def test_pure_noise_has_no_pattern_and_no_upper_end():
    ceiling = compared(normal(1000, 3), np.arange(1000) % 2).to_json()["ceiling"]
    assert (ceiling["low"], ceiling["high"], ceiling["verdict"]) == (0.5, 1, "no pattern")
