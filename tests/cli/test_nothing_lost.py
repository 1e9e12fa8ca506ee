"""What the commands write is whole, is what they said, and never replaces what they read."""

import io
import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import penguin_tui as pt
from penguin_tui.data.guard import with_guard, without_guard
from penguin_tui.export.files import draft_of
from tests.pseudo_terminal import PENGUIN_TUI
from tests.scripts import assert_reproduced, executed
from tests.traps import trap

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PENGUINS, "birds.csv")


def shell(line, before=""):
    line = f"{before} {shlex.join(PENGUIN_TUI)} {line}"
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "options", [{"numeric": 1, "categorical": 0}, {"missing": "drop", "numeric": 1}]
)
def test_a_search_s_script_gives_the_search_s_figure(options):
    result = pt.search("birds.csv", target="species", **options)
    assert executed(result.script())[1]["score"] == pytest.approx(result.report.score.value)


def test_so_does_that_of_a_ranking_on_a_sample():
    pd.concat([pd.read_csv("birds.csv")] * 4).to_csv("many.csv", index=False)
    result = pt.compare("many.csv", target="species", budget=1, independent=True)
    assert "unsampled" in result.data["rows"]["left_out"]
    assert executed(result.script())[1]["score"] == pytest.approx(result.report.score.value)


def test_a_report_s_command_repeats_the_leaderboard(json_of):
    first = json_of("compare", "--model", "knn", "--param", "n_neighbors=3", "--report", "r.md")
    line = next(one for one in Path("r.md").read_text().splitlines() if "To repeat it" in one)
    again = json_of(*shlex.split(line.split("penguin-tui")[1].replace("\\", "")))
    assert "knn n_neighbors=3" in [one["model"] for one in again["leaderboard"]]
    assert again["headline"] == first["headline"]


def test_no_script_is_written_for_a_source_that_has_changed():
    result = pt.train("birds.csv", target="species")
    Path("birds.csv").write_text(PENGUINS.read_text().replace("39.1", "59.1"))
    with pytest.raises(pt.PenguinError, match=r"birds\.csv has changed"):
        result.script()


def test_a_redirected_source_is_never_overwritten():
    done = shell("train - --target species --export birds.csv --force < birds.csv")
    assert (done.returncode, "source file" in done.stderr) == (2, True)
    assert Path("birds.csv").read_bytes() == PENGUINS.read_bytes()


@pytest.mark.parametrize("line", ["predict m.skops birds.csv", "train --view all"])
def test_output_that_is_cut_short_is_an_error(line):
    pt.train().save("m.skops")
    done = shell(f"{line} > out.txt", before="ulimit -f 2; PYTHONUNBUFFERED=1")
    assert (done.returncode, "File too large" in done.stderr) == (1, True)


@pytest.mark.parametrize("rest", ["--view bogus --json", ">&-"])
def test_a_mistake_in_the_output_comes_before_any_file(rest):
    done = shell(f"train --script s.py {rest}")
    assert done.returncode == 2 and "fault" not in done.stderr
    assert not Path("s.py").exists()


def test_a_signal_while_writing_leaves_no_draft(command, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: os.kill(os.getpid(), 15) or time.sleep(5))
    assert command("train", "--script", "s.py")[0] == 143
    assert os.listdir() == ["birds.csv"]


def test_the_draft_of_a_killed_process_is_swept_up(command):
    (old := draft_of(Path("lost.csv"))).touch()
    os.utime(old, (0, 0))
    (recent := draft_of(Path("busy.csv"))).touch()
    command("train", "--script", "s.py")
    assert (old.exists(), recent.exists()) == (False, True)


@given(st.text("'=+-@ \t1a.", max_size=6))
def test_a_guard_comes_off_exactly(cell):
    assert without_guard(with_guard(cell)) == cell


def test_guarded_cells_are_noted_and_read_back_as_they_were(command):
    source = trap("signed-labels.csv")
    pt.train(source, target="result", features="temp,note", model="tree").save("m.skops")
    _, out, err = command("predict", "m.skops", source)
    assert "'=1+1" in out and "leading apostrophe" in err and "Parquet" in err
    Path("out.csv").write_text(out)
    original = pt.load(source).frame
    assert pt.load("out.csv").frame[original.columns].equals(original)
    _, again, err = command("predict", "m.skops", "out.csv")
    assert "never saw" not in err and "''" not in again
    twice = pd.read_csv(io.StringIO(again))
    assert twice["prediction_"].equals(twice["prediction"])
    assert_reproduced(pt.train("out.csv", target="result", features="temp,note"))


def test_an_empty_row_of_a_workbook_gets_a_row_out():
    pt.train().save("m.skops")
    assert pt.predict("m.skops", trap("empty-row.xlsx"))["bill_depth_mm"].tolist() == [
        "18",
        "",
        "15",
        "18",
    ]


def test_predict_notes_only_what_concerns_the_features(command):
    pt.train().save("m.skops")
    frame = pd.read_csv("birds.csv").dropna()
    frame.loc[:9, "island"] = "TORGERSEN"
    frame.to_csv("new.csv", index=False)
    assert pt.load("new.csv").notes
    assert command("predict", "m.skops", "new.csv")[2] == ""


def test_reading_options_reach_the_test_file(json_of):
    frame = pd.read_csv("birds.csv").replace({"Adelie": "Адели", "Gentoo": "Генту"})
    for name, rows in (("train.csv", frame[::2]), ("test.csv", frame[1::2])):
        rows.to_csv(name, index=False, encoding="koi8-r", na_rep="gone")
    options = "--target", "species", "--encoding", "koi8-r", "--gap", "gone"
    found = json_of("train", "train.csv", "--test-file", "test.csv", *options)
    assert found["labels"] == ["Chinstrap", "Адели", "Генту"]
    assert "gone" not in " ".join(found["notes"])
