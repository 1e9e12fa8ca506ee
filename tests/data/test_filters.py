import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penguin_tui.data.expressions.completion import completions
from penguin_tui.data.expressions.expression import filter_for_cell, parse_filter
from penguin_tui.data.read import from_frame
from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.errors import SettingError

COMPARISONS = {">": "gt", ">=": "ge", "<": "lt", "<=": "le", "==": "eq", "=": "eq", "!=": "ne"}
PIECES = ["a", "B", " ", " in ", "is missing", "not", "==", "<", "!", ",", '"', "'", "(", ")", "é"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


def matching_rows(table, where):
    return Subset.of(table, map(Filter, where)).positions


def check(table, text, expected):
    assert matching_rows(table, [text]).tolist() == np.flatnonzero(expected).tolist()
    standard = str(parse_filter(table, text))
    assert str(parse_filter(table, standard)) == standard
    assert matching_rows(table, [standard]).tolist() == np.flatnonzero(expected).tolist()


@given(test=st.sampled_from(list(COMPARISONS)), tenths=st.integers(300, 620), space=st.booleans())
def test_comparisons_match_pandas(penguins, test, tenths, space):
    cells = penguins.frame["bill_length_mm"]
    text = (" " * space).join(["bill_length_mm", test, str(tenths / 10)])
    check(penguins, text, getattr(cells, COMPARISONS[test])(tenths / 10) & cells.notna())


@given(chosen=st.lists(st.sampled_from(["male", "FEMALE", "other"]), min_size=1), no=st.booleans())
def test_lists_match_pandas(penguins, chosen, no):
    cells = penguins.frame["sex"]
    inside = cells.isin([value.lower() for value in chosen])
    check(penguins, f"sex {'not ' * no}in {', '.join(chosen)}", (inside != no) & cells.notna())


@given(
    name=awkward,
    cells=st.lists(awkward | st.none(), min_size=1, max_size=4)
    | st.lists(st.floats(), min_size=1, max_size=4)
    | st.lists(st.datetimes(pd.Timestamp(1900, 1, 1), pd.Timestamp(2100, 1, 1)), min_size=1),
)
def test_any_cell_of_any_column_gives_its_filter(name, cells):
    table = from_frame(pd.DataFrame({name: cells} | {"B in": 1}))
    title = next(iter(table.columns))
    own = table.frame[title]
    check(table, filter_for_cell(table, title, 0), own.isna() if pd.isna(own[0]) else own == own[0])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("mass in kg > 2", [1]),
        ("mass in kg in 1, 3", [0, 1]),
        ("a > b == x, y", [0]),
        ("A > B in ('x, y', z)", [0, 1]),
        ("a > b contains Y", [0]),
        ("a > b not contains y", [1]),
        ("a > b is missing", [2]),
        ("on == 2024-01-31", [0]),
        ("on > 2024-01-31", [1]),
        ("on < 2024-01-31 10:01", [0]),
    ],
)
def test_forms(read, check_recipe, text, rows):
    table = read('mass in kg,a > b,on\n1,"x, y",2024-01-31 10:00\n3,z,2024-02-01 00:00\n2,,\n')
    assert matching_rows(table, [text]).tolist() == rows
    check_recipe(table, [text])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("specis == Adelie", "did you mean 'species'"),
        ("island != Biscoo", "did you mean 'Biscoe'"),
        ("sex == NA", "sex is missing"),
        ("year > __import__('os')", "no function"),
        ("year > soon", "holds numbers"),
        ("island > 3", "does not apply"),
        ("island", "no operator"),
        ("year ==", "a value must follow"),
    ],
)
def test_mistakes(penguins, text, message):
    with pytest.raises(SettingError, match=message):
        parse_filter(penguins, text)


def test_a_filter_may_match_nothing(penguins):
    for text in ("island == Atlantis", 'island == "Biscoo"', "year > 3000"):
        check(penguins, text, [])


def test_filters_stack(penguins):
    assert len(matching_rows(penguins, [])) == 344
    assert len(matching_rows(penguins, ["island == biscoe", "species == Adelie"])) == 44


def test_completions(penguins):
    assert completions(penguins, "bill") == ["bill_length_mm ", "bill_depth_mm "]
    assert completions(penguins, "sex is") == ["sex is missing", "sex is not missing"]
    assert completions(penguins, "island in Biscoe, d") == ["island in Biscoe, Dream"]
