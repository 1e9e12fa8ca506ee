"""Files that leave the program keep users' text as text, and overwrite nothing unasked."""

import csv
import io
import shlex
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import penguin_tui as pt
from penguin_tui.cli.parser import parse
from penguin_tui.data.requests import request_for, starting_settings
from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.export.command import request_command
from penguin_tui.export.rows import rows_bytes

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"
NASTY = ["<img src=x onerror=alert(1)>", "[a](http://b) ``` <b>", "</pre><script>x</script>"]


def tags_of(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(page)
    return set(found)


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_reports_are_self_contained_and_inert(suffix, tmp_path):
    frame = pd.read_csv(PENGUINS).rename(columns={"species": NASTY[0], "bill_length_mm": NASTY[1]})
    frame[NASTY[0]] = frame[NASTY[0]].replace("Adelie", NASTY[2])
    pt.train(frame, target=NASTY[0], views="all").save(tmp_path / f"r{suffix}")
    text = (tmp_path / f"r{suffix}").read_text()
    page = text if suffix == ".html" else MarkdownIt().render(text)
    assert not tags_of(page) & {"img", "a", "b", "script", "link", "iframe"}
    assert "&lt;img src=x" in page
    for part in ("Checks", "Data", "Settings", "Regions", " of 104"):
        assert part in text


def test_formulas_stay_text_and_numbers_stay_numbers():
    cells = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3", "\t=1", " =1", "-1,5", "+44 20", "-", "A+"]
    rows = list(
        csv.reader(
            io.StringIO(rows_bytes(pd.DataFrame({"=h": cells, "n": -1.5}), ".csv", print).decode())
        )
    )
    assert rows[0] == ["'=h", "n"]
    assert [row[0] for row in rows[1:]] == [f"'{cell}" for cell in cells[:6]] + cells[6:]
    assert {row[1] for row in rows[1:]} == {"-1.5"}


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_exported_rows_follow_the_filter_and_carry_clusters(suffix, command, tmp_path):
    path = tmp_path / f"rows{suffix}"
    assert command("cluster", "--where", "sex is not missing", "--export", path)[0] == 0
    rows = pd.read_csv(path) if suffix == ".csv" else pd.read_parquet(path)
    assert sorted(rows["cluster"].value_counts()) == [85, 119, 129]


@pytest.mark.parametrize("word", ["plain", 'a "b", c', "two\nlines", "bare\rreturn"])
def test_csv_reads_back_the_same(word):
    frame = pd.DataFrame(
        {
            word: [word, None, "é"],
            "number": [0.1 + 0.2, None, 1e300],
            "whole": [2**60 + 1, 0, -1],
            "day": pd.to_datetime(["2024-01-31", None, "1999-12-01"]),
        }
    )
    back = pd.read_csv(io.BytesIO(rows_bytes(frame, ".csv", print)), parse_dates=["day"])
    pd.testing.assert_frame_equal(back, frame)


def test_a_column_named_prediction_is_not_overwritten():
    frame = pd.read_csv(PENGUINS).rename(columns={"island": "prediction"})
    rows = pt.train(frame, target="species").rows()
    assert rows["prediction"].tolist() == frame["prediction"].tolist()
    assert set(rows["prediction_"].dropna()) == set(frame["species"])


def test_nothing_is_overwritten_unasked_and_the_source_never(command, tmp_path):
    source = Path(shutil.copy(PENGUINS, tmp_path / "birds.csv"))
    (tmp_path / "link.csv").symlink_to(source)
    (tmp_path / "r.md").write_text("mine")
    train = ["train", source, "--target", "species"]
    assert "--force" in command(*train, "--report", tmp_path / "r.md")[2]
    assert (tmp_path / "r.md").read_text() == "mine"
    assert command(*train, "--report", tmp_path / "r.md", "--force")[0] == 0
    assert "species" in (tmp_path / "r.md").read_text()
    for name in ("birds.csv", "link.csv"):
        assert "source file" in command(*train, "--export", tmp_path / name, "--force")[2]
    assert source.read_bytes() == PENGUINS.read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"birds.csv", "link.csv", "r.md"}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"params": ()},
        {
            "model": "svm",
            "params": (("C", 0.1), ("class_weight", "balanced")),
            "cv": 5,
            "shuffle": False,
        },
        {
            "target": "sex",
            "where": ("island in Biscoe, Dream", "year > 2007"),
            "by": ("species",),
            "seed": 0,
        },
        {"action": "cluster", "k": None, "against": None, "scale": False, "missing": "drop"},
        {"action": "search", "numeric": 2, "categorical": 0, "features": ("year", "body_mass_g")},
    ],
)
def test_the_equivalent_command_parses_back(changes, penguins):
    changes = dict(changes)
    action, where = changes.pop("action", "train"), changes.pop("where", ())
    request = starting_settings(penguins).with_values(**changes).request(action)
    line = request_command(Subset.of(penguins, map(Filter, where)), request)
    command, options = parse(shlex.split(line)[1:])
    assert options.pop("where", ()) == where
    parsed = request_for(penguins, command, options)
    if changes.get("params") == ():
        parsed = replace(parsed, params=tuple(p for p in parsed.params if p != ("max_depth", None)))
    assert parsed == request
