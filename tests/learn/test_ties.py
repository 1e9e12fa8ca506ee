"""The headline is what new rows would give, whatever ties the rows together."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import penguin_tui as pt
from penguin_tui.data.infer.periods import periods_of
from penguin_tui.learn.copies import row_kinds
from penguin_tui.learn.ties import choice
from tests.driving import workbench
from tests.scripts import assert_reproduced
from tests.traps import trap

TIED = [
    ("random-walk.csv", "up_in_20_days", "time", "date"),
    ("repeat-visits.csv", "outcome", "group", "patient_id"),
    ("tripled-noise.csv", "y", "copies", None),
]


@pytest.mark.parametrize("options", [{}, {"cv": 4}, {"repeats": 2}])
@pytest.mark.parametrize(("name", "target", "kind", "column"), TIED)
def test_tied_noise_scores_as_noise(name, target, kind, column, options):
    options = options | {"model": "tree"}
    result = pt.train(trap(name), target=target, **options)
    found, random = result.data, pt.train(trap(name), target=target, independent=True, **options)
    claimed = random.data["score"]["test"]
    assert found["tie"] == {"kind": kind, "column": column, "random_score": claimed}
    assert found["checks"][0].endswith(f"would claim {claimed:.1%}.")
    assert any("no better than the baseline" in check for check in found["checks"])
    assert found["score"]["interval"][0] < 0.55 and found["score"]["test"] < claimed - 0.1
    assert "tie" not in random.data
    assert_reproduced(result)


@pytest.mark.parametrize("rank", [pt.search, pt.compare])
@pytest.mark.parametrize(("name", "target", "kind", "column"), TIED)
def test_rankings_take_the_stricter_split(name, target, kind, column, rank):
    result = rank(trap(name), target=target)
    assert (result.report.tie.kind, result.report.tie.column) == (kind, column)
    assert result.report.score.value < 0.63
    assert result.report.best_request.names_its_split


def test_ties_are_found_in_a_table_too_large_to_try_whole(monkeypatch):
    monkeypatch.setattr(choice, "_MOST_ROWS", 200)
    for name, target, kind, _ in TIED:
        assert pt.train(trap(name), target=target, model="tree").report.tie.kind == kind


def test_a_repeating_identifier_that_does_not_matter_changes_nothing():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    frame = pd.DataFrame(
        {"patient_id": np.arange(600) // 6, "x": x, "y": x + random.normal(size=600)}
    )
    frame["date"] = pd.date_range("2020-01-01", periods=600)
    assert pt.train(frame, target="y").data == pt.train(frame, target="y", independent=True).data


@pytest.mark.parametrize(("name", "tie"), [("sub_grade", None), ("rater", "group")])
def test_a_grade_is_no_subject_though_it_settles_the_target(name, tie):
    random = np.random.default_rng(0)
    steps = random.integers(35, size=1000)
    codes = [f"{'ABCDEFG'[step // 5]}{step % 5 + 1}" for step in steps]
    frame = pd.DataFrame({name: codes, "x": random.random(1000), "rate": steps * 0.7 + 5})
    found = pt.train(frame, target="rate", model="linear").data
    assert found.get("tie", {}).get("kind") == tie


def test_rows_that_match_by_chance_are_no_copies(real):
    options = {"target": "Survived", "model": "forest"}
    found = pt.train(real("titanic.csv"), **options).data
    assert found == pt.train(real("titanic.csv"), **options, independent=True).data


def test_independent_rows_cannot_also_be_grouped():
    with pytest.raises(pt.PenguinError, match="--independent or --group"):
        pt.train(group="island", independent=True)


async def test_the_form_shows_the_split_that_was_used_and_overrides_it():
    async with workbench(trap("repeat-visits.csv"), size=(120, 40), target="outcome") as app:
        await app.press("t")
        form = app.text_of("model")
        assert "Validate groups" in form and "Group patient_id" in form
        fields = app.app.panes.model.fields(app.workspace)
        ignoring = next(one for one in fields if one.label == "Ties").set(True)
        assert ignoring.independent and not ignoring.group


def test_quarters_are_tested_in_calendar_order():
    result = pt.train(trap("quarters.csv"), target="sales", time="quarter")
    rows = result.rows()
    years = rows["quarter"].astype(str).str[-4:]
    assert set(years[rows["prediction"].notna()]) == {years.max()}
    assert_reproduced(result)


@given(
    st.sampled_from(["%b %Y", "%B %Y", "%m/%Y", "%Y-%m", "%YM%m", "%b-%y"]),
    st.integers(2010, 2025),
    st.permutations(range(30)),
)
def test_months_in_any_spelling(spelling, year, order):
    months = pd.date_range(f"{year}-01-01", periods=30, freq="MS").strftime(spelling)
    assert periods_of([months[at] for at in order]).ranks == list(order)


@pytest.mark.parametrize(
    "texts",
    [
        ["Q4 2021", "q1 2022", "Q2 2022"],
        ["2021Q4", "2022-Q1", "2022 Q2"],
        ["Q4 21", "Q1 22", "Q2 22"],
        ["9/2023", "10/2023", "1/2024"],
        ["February", "April", "Dec"],
        ["week 2", "week 10", "Week 11"],
        ["2023-W09", "2023-W10", "2024-W01"],
    ],
)
def test_periods_in_order(texts):
    assert periods_of(texts).ranks == [0, 1, 2]


def test_a_column_with_no_evident_order_is_refused():
    assert periods_of(["Jan 5", "Feb 17", "Mar 2"]) is None
    with pytest.raises(pt.PenguinError, match="'island' has no evident order"):
        pt.train(time="island")


@given(st.integers(0, 1000), st.integers(1, 40))
def test_rows_share_a_kind_just_where_they_are_equal(seed, width):
    random = np.random.default_rng(seed)
    rows = random.choice([*range(30), np.nan], (60, width))[random.integers(60, size=100)]
    groups = pd.DataFrame(rows).groupby(list(range(width)), dropna=False, sort=False)
    assert row_kinds(list(rows.T)).tolist() == groups.ngroup().tolist()
