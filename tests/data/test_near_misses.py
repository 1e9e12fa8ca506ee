"""Files that sit close to a rule's edge, with the reading that their owner means."""

import json

import pandas as pd
import pytest

import penguin_tui as pt
from penguin_tui.data.expressions.expression import parse_filter
from penguin_tui.data.read import read_like
from penguin_tui.data.recipe import reading_lines
from penguin_tui.errors import ReadError, SettingError, WriteError
from penguin_tui.spec.source import Source


def test_a_broken_first_row_is_not_taken_for_the_header(read):
    with pytest.raises(ReadError, match="line 2"):
        read("name,score\nSmith, John,5\nAl,3\nBo,4\nCy,2\n")


@pytest.mark.parametrize("first", ["<0.1,<0.5", "n.d.,n.d.", "missing,missing"])
def test_a_first_row_without_readings_is_no_row_of_units(read, first):
    assert len(read(f"ppm,ppb\n{first}\n" + "".join(f"{n}.1,{n}.2\n" for n in range(30)))) == 31


@pytest.mark.parametrize("names", ["0 h,24 h,48 h,72 h", "400,450,500,550", "2019,2020,2021,2022"])
def test_numbers_can_be_names(read, names):
    table = read(f"sample,{names}\na,0.2,0.7,0.1,0.3\nb,1.2,1.7,1.1,1.3\nc,2.5,2.7,2.1,9\n")
    assert list(table.columns) == ["sample", *names.split(",")]


def test_a_number_in_a_name_can_be_an_amount(read):
    rows = "".join(f"{n * n * 7 + 50},{100_000 + n * 913}\n" for n in range(40))
    table = read("cell_number,Invoice Number\n" + rows)
    assert [column.exclusion_reason for column in table.columns.values()] == ["", "identifier"]


def test_large_json_integers_with_a_gap_stay_exact(tmp_path):
    records = [
        {"tweet": None if n == 2 else 1_500_000_000_000_000_001 + n, "v": n} for n in range(5)
    ]
    (tmp_path / "t.json").write_text(json.dumps(records))
    table = pt.load(tmp_path / "t.json")
    assert str(table.frame["tweet"][4]) == "1500000000000000005"
    with pytest.raises(WriteError, match="round"):
        reading_lines(table, ["tweet"], [])


def test_bytes_are_shown_as_hex(tmp_path):
    pd.DataFrame({"blob": [b"\xff\x00", b"\x01"], "v": [1, 2]}).to_parquet(tmp_path / "t.parquet")
    assert pt.load(tmp_path / "t.parquet").frame["blob"].tolist() == ["ff00", "01"]


def test_a_guessed_century_is_said(read):
    assert any("2068" in note for note in read("born,x\n15/03/66,1\n25/12/75,3\n").notes)


@pytest.mark.parametrize(
    ("trained", "new", "value"),
    [
        ("x,y\n1.5,a\n", "x;y\n1,035;a\n", 1.035),
        ("x;y\n1,5;a\n", "x,y\n1.234,a\n", 1.234),
        ("x;y\n1.200,5;a\n", "x;y\n1.234;a\n", 1234),
        ('x,y\n"1,5",a\n', 'x,y\n"1,234",a\n', 1.234),
    ],
)
def test_training_s_decimal_mark_holds_only_in_a_like_file(read, tmp_path, trained, new, value):
    (tmp_path / "new.csv").write_text(new)
    assert (
        read_like(Source(str(tmp_path / "new.csv")), read(trained).columns).frame["x"][0] == value
    )


def test_a_list_after_a_comparison_is_a_slip(penguins):
    with pytest.raises(SettingError, match="not in"):
        parse_filter(penguins, "island != Biscoe, Dream")
