"""The files of statistics packages and databases, odd layouts, and samples of large files."""

import gzip
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import penguin_tui as pt
from penguin_tui.data.formats import unpack
from penguin_tui.errors import ReadError

FRAME = pd.DataFrame({"mass": [1.5, 2.5, 4.0, 3.0], "sex": [1.0, 2.0, 2.0, 9.0]})
LABELS = {"sex": {1: "female", 2: "male", 9: "refused"}}


@pytest.fixture
def load(check_recipe):
    def load(path, **options):
        check_recipe(table := pt.load(path, **options))
        return table

    return load


def test_spss_labels_and_declared_missing_values(load, values, tmp_path):
    path = tmp_path / "survey.dat"
    pyreadstat.write_sav(FRAME, path, variable_value_labels=LABELS, missing_ranges={"sex": [9]})
    assert values(load(path), "sex") == ["female", "male", "male", None]


@pytest.mark.parametrize("version", [10, 14])
def test_stata_labels(load, values, tmp_path, version):
    frame = FRAME.astype({"sex": "int32"})
    pyreadstat.write_dta(
        frame, path := tmp_path / "s.dta", variable_value_labels=LABELS, version=version
    )
    assert values(load(path), "sex") == ["female", "male", "male", "refused"]


def test_sas_transport_and_feather(load, tmp_path):
    pyreadstat.write_xport(FRAME, tmp_path / "s.xpt")
    FRAME.to_feather(tmp_path / "s.feather")
    for name in ("s.xpt", "s.feather"):
        assert load(tmp_path / name).frame.equals(FRAME)


def test_arff(read, values):
    text = "% birds\n@RELATION b\n@attribute 'wing span' real\n@attribute k {a, 'b c'}\n@data\n"
    table = read(text + "1.5,a\n% a remark\n?,'b c'\n")
    assert (values(table, "wing span"), values(table, "k")) == ([1.5, None], ["a", "b c"])


@pytest.mark.parametrize(
    ("name", "shape"), [("diabetes.arff", (768, 9)), ("iris.sav", (150, 5)), ("iris.dta", (150, 5))]
)
def test_real_files(real, load, name, shape):
    table = load(real(name))
    assert table.frame.shape == shape and table.frame.iloc[:, -1].dtype == "category"


def test_a_folder_of_parquet_files(load, tmp_path):
    FRAME.assign(site=list("aabb")).to_parquet(tmp_path / "parts", partition_cols=["site"])
    (tmp_path / "parts" / "_SUCCESS").touch()
    assert load(tmp_path / "parts").frame["site"].tolist() == list("aabb")
    assert len(load(tmp_path / "parts", sample=3)) == 3
    result = pt.train(tmp_path / "parts", target="mass", cv=2)
    FRAME.to_parquet(next((tmp_path / "parts").rglob("*.parquet")))
    with pytest.raises(pt.PenguinError, match="has changed"):
        result.script()
    (tmp_path / "parts" / "notes.txt").write_text("mine")
    with pytest.raises(ReadError, match="folder is not one table"):
        pt.load(tmp_path / "parts")


def test_a_database_is_only_read(load, tmp_path):
    (folder := tmp_path / "db").mkdir()
    with closing(sqlite3.connect(path := folder / "my #1.db")) as database:
        database.execute("PRAGMA journal_mode = WAL")
        FRAME[:1].to_sql("about", database, index=False)
        pd.concat([FRAME] * 5).to_sql('the "{birds}"', database, index=False)
    before = path.read_bytes()
    assert len(table := load(path)) == 20 and "--table can choose 'about'" in table.notes[0]
    assert (len(load(path, sheet="about")), len(load(path, sample=7))) == (1, 7)
    assert path.read_bytes() == before and list(folder.iterdir()) == [path]


@pytest.mark.parametrize("start", [b"RDX3\nX\n\0\0\0\3", b"X\n\0\0\0\3\0\4"])
def test_r_s_files_are_named_with_the_way_out(read, start):
    with pytest.raises(ReadError, match=r"R's.*write\.csv"):
        read(gzip.compress(start + bytes(50)))


def test_aligned_columns_with_quoted_names(read, values):
    lines = (f'{18 + at}.0   8   307.0      130.0\t"ford torino {at}"\n' for at in range(9))
    table = read("".join(lines))
    assert table.frame.shape == (9, 5) and values(table, "column_5")[0] == "ford torino 0"


def test_a_long_block_of_comments_and_one_among_the_rows(read):
    table = read("# a note, with; marks\n" * 150 + "a\tb\n1\t2\n# gauge moved\n3\t4\n")
    assert table.frame.to_dict("list") == {"a": [1, 3], "b": [2, 4]}


def test_names_under_the_names_of_their_groups(read):
    table = read(",spring,,autumn,\nplot,low,high,low,high\na,1,2,3,5\nb,2,4,1,7\n")
    assert list(table.columns) == ["plot", "spring low", "spring high", "autumn low", "autumn high"]


def test_the_first_odd_quote_may_be_far_down(read, values):
    table = read("k\tv\n" + "a\tplain\n" * 20_000 + 'b\t"open\nc\tshut\n')
    assert values(table, "v")[-2:] == ['"open', "shut"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sample_of_a_large_sorted_file_spans_it(read, monkeypatch, pack):
    monkeypatch.setattr(unpack, "STREAMED_BYTES", 2**20)
    monkeypatch.setattr(unpack, "MOST_BYTES", 2**21)
    rows = (f'{at},"{"ab"[at // 100_000]}\n, again"\n' for at in range(200_000))
    table = read(pack("".join(["A title\n\nn,kind\n", *rows]).encode()), sample=1000)
    assert len(table) == 1000 and table.columns["n"].exclusion_reason == "row number"
    assert np.abs(table.frame["kind"].value_counts().to_numpy() - 500).max() < 50
