import gzip
import io
import os
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penguin_tui.data.formats import unpack
from penguin_tui.data.read import preview, read_table
from penguin_tui.data.recipe import reading_lines
from penguin_tui.errors import PenguinError, ReadError, WriteError
from penguin_tui.spec.source import Source


def is_no_code(number):
    """Nines, and round negatives, may rightly be read as no value."""
    return not (set(str(number)) <= set("-9.0") and number) and (number >= 0 or number % 100)


WORDS = ["oak", "crème brûlée", "a, b", "x;y", 'say "hi"', "two\nlines", "None", "p|q"]
CELLS = {
    "amount": st.integers(-(10**7), 10**7).map(lambda cents: cents / 100).filter(is_no_code),
    "count": st.integers(-999, 10**6).filter(is_no_code),
    "word": st.sampled_from(WORDS),
    "code": st.integers(1, 999).map("{:05}".format),
    "day": st.dates(pd.Timestamp(1990, 1, 1).date(), pd.Timestamp(2040, 1, 1).date()).map(
        pd.Timestamp
    ),
}
LONG = "name,size\n" + "".join(f"n{row % 7},{row}\n" for row in range(40_000))


@st.composite
def frames(draw):
    rows = draw(st.integers(2, 8))
    columns = {"size": draw(st.lists(CELLS["amount"], min_size=rows, max_size=rows))}
    for name in draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, unique=True)):
        cells = st.lists(CELLS[name] | st.none(), min_size=rows, max_size=rows)
        columns[name] = draw(cells)
    return pd.DataFrame(columns)


def write_text(frame, folder, draw):
    def pick(*options):
        return draw(st.sampled_from(options))

    separator = pick(",", ";", "\t", "|")
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal=pick(".", ","),
        na_rep=pick("", "NA", "N/A", "null", "?", "#N/A"),
        quoting=pick(0, 1),
        lineterminator=pick("\n", "\r\n"),
        date_format=pick("%Y-%m-%d", "%d %b %Y", "%Y/%m/%d"),
    )
    text = pick("", "Survey\n\n") + text + pick("", "\n", separator * (frame.shape[1] - 1) + "\n")
    data = text.encode(pick("utf-8", "utf-8-sig", "utf-16"))
    packed = pick(False, True)
    path = folder / ("table.csv.gz" if packed else "table.csv")
    path.write_bytes(gzip.compress(data) if packed else data)
    return path


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=1, startcol=1),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "json": lambda frame, path: frame.to_json(path, orient="records", date_format="iso"),
    "jsonl": lambda frame, path: frame.to_json(
        path, orient="records", date_format="iso", lines=True
    ),
    "csv.zip": lambda frame, path: frame.to_csv(path, index=False),
    "csv.xz": lambda frame, path: frame.to_csv(path, index=False),
    "csv.bz2": lambda frame, path: frame.to_csv(path, index=False),
}


@settings(max_examples=120)
@given(frame=frames(), data=st.data())
def test_a_table_written_in_any_way_reads_back(frame, data, values, check_recipe):
    with tempfile.TemporaryDirectory() as folder:
        if data.draw(st.booleans()):
            path = write_text(frame, Path(folder), data.draw)
        else:
            suffix = data.draw(st.sampled_from(list(WRITERS)))
            WRITERS[suffix](frame, path := Path(folder) / f"table.{suffix}")
        table = read_table(Source(str(path)))
        assert list(table.columns) == list(frame)
        for name, cells in frame.items():
            assert values(table, name) == [None if pd.isna(cell) else cell for cell in cells]
        check_recipe(table)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("word", ["é", "µg", "“q”"])
def test_short_files_in_each_encoding(read, values, encoding, word):
    assert values(read(f"key,v\nk,{word}\n".encode(encoding)), "v") == [word]


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-16-le"}])
def test_utf_16_without_its_mark(read, values, options):
    assert values(read("key,v\nk,€\n".encode("utf-16-le"), **options), "v") == ["€"]


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_sheets(read, engine):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine=engine) as writer:
        pd.DataFrame({"About": ["Read me"]}).to_excel(writer, sheet_name="Notes", index=False)
        pd.DataFrame({"a": [1, 5], 2020: [True, False]}).to_excel(
            writer, sheet_name="Data", index=False
        )
    assert list(read(book.getvalue(), "book").columns) == ["a", "2020"]
    assert list(read(book.getvalue(), "book", sheet="notes").columns) == ["About"]
    with pytest.raises(PenguinError, match="did you mean 'Data'"):
        read(book.getvalue(), "book", sheet="Dta")


def test_json_values(read, values):
    table = read('{"a": 1, "b": true, "c": "x"}\n\n{"a": "NA", "b": null, "d": [1]}\n', "t.jsonl")
    assert [values(table, name) for name in "abcd"] == [
        [1, None],
        ["True", None],
        ["x", None],
        [None, "[1]"],
    ]
    with pytest.raises(ReadError, match="line 2"):
        read('{"a": 1}\n{"a": \n', "t.jsonl")


def test_parquet_index_and_types(read, values):
    frame = pd.DataFrame({"x": [1.5, float("inf")], "n": [1, None]}, pd.Index(["p", "q"], name="k"))
    table = read(frame.astype("float32").to_parquet(), "t.parquet", kinds=(("n", "category"),))
    assert [values(table, name) for name in "kxn"] == [["p", "q"], [1.5, None], ["1", None]]


def test_pipes(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"a,b\n1,2\n"))))
    out, into = os.pipe()
    os.write(into, b"a,b\n1,2\n")
    os.close(into)
    for path in ("-", f"/dev/fd/{out}"):
        table = read_table(Source(path))
        assert table.frame.to_dict("list") == {"a": [1], "b": [2]}
        with pytest.raises(WriteError, match="save the table"):
            reading_lines(table, ["a"], [])
    os.close(out)


def test_paths_that_are_no_table(tmp_path, read):
    with pytest.raises(ReadError, match="folder"):
        read_table(Source(str(tmp_path)))
    with pytest.raises(ReadError, match="damaged"):
        read(gzip.compress(LONG.encode())[:500], "birds.gz")
    with pytest.raises(ReadError, match="did you mean"):
        read_table(Source(str(tmp_path / "bird.gz")))


def test_a_sample_spans_the_file(read):
    table = read(LONG, sample=100)
    assert len(table) == 100
    assert table.frame["size"].is_monotonic_increasing
    assert table.frame["size"].max() > 35_000
    assert table.columns["size"].exclusion_reason == "row number"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("limit", "most"), [("MOST_BYTES", 100_000), ("MOST_ROWS", 30_000)])
def test_past_the_limits(read, monkeypatch, pack, limit, most):
    monkeypatch.setattr(unpack, limit, most)
    monkeypatch.setattr(unpack, "STREAMED_BYTES", 50_000)
    with pytest.raises(ReadError, match="--sample"):
        read(pack(LONG.encode()))
    table = read(pack(LONG.encode()), sample=10)
    assert len(table) == 10
    assert table.frame["size"].max() > 20_000
    assert "A random sample of 10 of 40,000 rows." in table.notes


def test_too_many_columns(read):
    with pytest.raises(ReadError, match="10,001 columns"):
        read(("1," * 10_000 + "1\n") * 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_preview(read, encoding):
    table = read(LONG.replace("n3", '"n\n3"').encode(encoding))
    pd.testing.assert_frame_equal(preview(table.source, 50).frame, table.frame.head(50))
