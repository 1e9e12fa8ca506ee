import json
import pickle
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from penguin_tui.data.read import from_frame, parse_cells, read_like, read_table, text_of, with_kind
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import KINDS, Column
from penguin_tui.spec.source import Source
from penguin_tui.spec.storing import decoded

day = pd.Timestamp
BIG = "9007199254740993"


def column(cells, separator="\t"):
    return f"key{separator}v\n" + "".join(f"k{separator}{cell}\n" for cell in cells.split("|"))


@pytest.mark.parametrize(
    ("cells", "expected", "noted"),
    [
        ("1,5|2|NA", [1.5, 2, None], "Decimal commas"),
        ("1.234,5|7|1.000", [1234.5, 7, 1000], "Thousands"),
        ("1,234.5|1,000,000", [1234.5, 1e6], "Thousands"),
        ("1 234,5|2\u00a0000", [1234.5, 2000], "Thousands"),
        ("1,234|12", [1234, 12], "--decimal"),
        ("0,125|1,234", [0.125, 1.234], "Decimal commas"),
        ("$1,200.50|-$3|($4)", [1200.5, -3, -4], "'$'"),
        ("3,5 €|4 €", [3.5, 4], "'€'"),
        ("12%|7.5%", [12, 7.5], "'%'"),
        ("4.5 kg|3 kg", [4.5, 3], "'kg'"),
        ("4 kg|3 g", ["4 kg", "3 g"], "not read as numbers"),
        ("−2|+3|1e3", [-2, 3, 1000], ""),
        ("1|None|-|inf|3", [1, None, None, None, 3], "Infinite"),
        ("1|2|oops|4", [1, 2, None, 4], "'oops'"),
        ("1|2|3+|3+", ["1", "2", "3+", "3+"], "'3+'"),
        ("007|12|", ["007", "12", None], "leading zeros"),
        (f"{BIG}|1", [int(BIG), 1], ""),
        (f"{BIG}||1", [BIG, None, "1"], "too many digits"),
        ("Male| male |Male|?|None", ["Male", "Male", "Male", None, "None"], "'male' as 'Male'"),
        ("TRUE|FALSE|", ["TRUE", "FALSE", None], ""),
        ("NA|Rome|N/A", [None, "Rome", None], ""),
        ("1.2.10|1.3.11", ["1.2.10", "1.3.11"], ""),
        ("2024-01-31|2024-02-01 10:30", [day("2024-01-31"), day("2024-02-01 10:30")], ""),
        ("31/01/2024|01/02/2024", [day("2024-01-31"), day("2024-02-01")], "are day first"),
        ("03/01/2024|01/02/2024", [day("2024-03-01"), day("2024-01-02")], "--day-first"),
        ("1/31/24 1:05 PM|2/1/24", [day("2024-01-31 13:05"), day("2024-02-01")], "month first"),
        ("3 Jan 2024|March 4, 2024|?", [day("2024-01-03"), day("2024-03-04"), None], ""),
        ("2024-01-31T10:00:00+02:00", [day("2024-01-31 08:00")], "UTC"),
    ],
)
def test_cells(read, values, cells, expected, noted):
    table = read(column(cells))
    assert values(table, "v") == expected
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("1,234|12", {"decimal": ","}, [1.234, 12]),
        ("03/01/2024", {"day_first": True}, [day("2024-01-03")]),
        ("-999.0|5|", {"gaps": ("-999",)}, [None, 5, None]),
        ("NA|x|Rome", {"gaps": ("x",)}, ["NA", None, "Rome"]),
        ("007|a|b", {"kinds": (("v", "number"),)}, [7, None, None]),
        ("20240131", {"kinds": (("v", "date"),)}, [day("2024-01-31")]),
    ],
)
def test_overrides(read, values, cells, options, expected):
    assert values(read(column(cells), **options), "v") == expected


def test_other_columns_settle_an_ambiguous_one(read, values):
    table = read("a;b;c;d\n1,5;1.234;31/01/2024;01/02/2024\n2,5;999;30/01/2024;03/02/2024\n")
    assert values(table, "b") == [1234, 999]
    assert values(table, "d")[0] == day("2024-02-01")


@pytest.mark.parametrize(("last", "expected"), [("oops", None), ("007", "007"), (" 5 ", 5)])
def test_a_surprise_far_down_a_column_of_distinct_values(read, values, last, expected):
    table = read(column("|".join([*map(str, range(10, 9000, 3)), last])))
    assert values(table, "v")[-1] == expected


def test_unfit_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "n": np.arange(1, 61),
            "mass": random.normal(size=60),
            "area": random.permutation(9000)[:60],
            "paid": random.permutation(9000)[:60],
            "CustomerID": random.permutation(9000)[:60],
            "store_id": np.arange(60) % 3,
            "token": [f"a{n}" for n in range(60)],
            "said": [f"it was day {n} then" for n in range(60)],
            "same": 1.0,
            "nothing": np.nan,
        }
    )
    reasons = {
        name: own.exclusion_reason
        for name, own in from_frame(frame).columns.items()
        if own.exclusion_reason
    }
    assert reasons == {
        "n": "row number",
        "CustomerID": "identifier",
        "token": "identifier",
        "same": "constant",
        "nothing": "empty",
    }


@pytest.mark.parametrize("kind", ["category", "text"])
def test_changing_a_kind_equals_the_option_and_loses_nothing(read, check_recipe, kind):
    table = read(column("1.50|2|oops|007.5|NA"))
    changed = with_kind(pickle.loads(pickle.dumps(table)), "v", kind)
    reread = read_table(changed.source)
    pd.testing.assert_frame_equal(changed.frame, reread.frame)
    assert (changed.columns, changed.notes) == (reread.columns, reread.notes)
    assert changed.frame["v"][2] == "oops"
    check_recipe(changed)
    pd.testing.assert_frame_equal(with_kind(changed, "v", "number").frame, table.frame)


def test_an_impossible_kind(penguins):
    for kind in set(KINDS) - {"category", "text", "typed"}:
        with pytest.raises(SettingError, match="Adelie"):
            with_kind(penguins, "species", kind)


def test_a_new_file_is_read_as_in_training(read, values, tmp_path, check_recipe):
    old = read("zip,iso,sex,on,kg\n007,NA,Male,31/01/2024,1.5\n120,BW,Female,01/02/2024,2\n")
    stored = json.dumps([asdict(own) for own in old.columns.values()])
    columns = {own["name"]: decoded(Column, own) for own in json.loads(stored)}
    assert columns == old.columns
    (tmp_path / "new.csv").write_text("kg;zip;iso;sex;on\n2,50;120;NA; MALE;03/04/2024\n")
    new = read_like(Source(str(tmp_path / "new.csv")), columns)
    assert new.frame.iloc[0].tolist() == [2.5, "120", "NA", "Male", day("2024-04-03")]
    assert text_of(new).iloc[0].tolist() == ["2,50", "120", "NA", " MALE", "03/04/2024"]
    check_recipe(new, ["sex == male"])


def test_typed_in_values(penguins):
    mass = penguins.columns["body_mass_g"]
    assert parse_cells(mass, ["4,200", ""]).fillna(-1).tolist() == [4200, -1]
    assert parse_cells(penguins.columns["sex"], ["MALE"]).tolist() == ["male"]
    assert parse_cells(replace(mass, decimal=","), ["4,200"]).tolist() == [4.2]
    with pytest.raises(SettingError, match="heavy"):
        parse_cells(mass, ["heavy"])


def test_any_frame(values):
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], "Int64"),
            "flag": pd.array([True, None], "boolean"),
            "grade": pd.Categorical([2, 1]),
            "when": pd.to_datetime(["2024-01-31 10:00", None]).tz_localize("Europe/Paris"),
            "mixed": [[1], "a"],
            "ratio": [np.inf, 0.5],
        }
    ).set_axis(pd.Index(["p", "q"], name="plot"))
    frame = pd.concat([frame, frame[["ratio"]]], axis=1)
    before = frame.copy()
    table = from_frame(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert {name: values(table, name) for name in table.columns} == {
        "plot": ["p", "q"],
        "0": [1, None],
        "flag": ["True", None],
        "grade": ["2", "1"],
        "when": [day("2024-01-31 09:00"), None],
        "mixed": ["[1]", "a"],
        "ratio": [None, 0.5],
        "ratio_2": [None, 0.5],
    }


def test_a_spreadsheet_s_day_numbers_are_pointed_out(read):
    assert "day numbers" in read("Date,kg\n45292,1\n45293,2\n").notes[0]
    assert not read("Pay,kg\n45292,1\n45293,2\n").notes
