"""The commands, as scripts rely on them."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from penguin_tui import __version__
from penguin_tui.spec.commands import SUBCOMMANDS
from tests.awkward import AWKWARD, write_awkward

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"
COMMAND = [sys.executable, "-m", "penguin_tui"]


def test_summary_matches_pandas(json_of):
    found, frame = json_of("summary"), pd.read_csv(PENGUINS)
    assert found["rows"] == 344
    for column in found["columns"]:
        cells = frame[column["name"]]
        assert (column["missing"], column["distinct"]) == (cells.isna().sum(), cells.nunique())
        if column["kind"] == "number":
            for name in ("mean", "std", "min", "median", "max"):
                assert column[name] == pytest.approx(cells.agg(name))


def test_grouped_flipper_lengths(json_of, real):
    groups = json_of("summary", real("penguins-train.csv"), "--by", "Island,Species")["groups"]
    flippers = {
        (group["key"][0], group["key"][1].split()[0]): column
        for group in groups
        for column in group["columns"]
        if column["name"] == "Flipper Length (mm)"
    }
    assert {key: round(column["mean"], 6) for key, column in flippers.items()} == {
        ("Biscoe", "Adelie"): 188.636364,
        ("Biscoe", "Gentoo"): 216.752577,
        ("Dream", "Adelie"): 190.133333,
        ("Dream", "Chinstrap"): 196.0,
        ("Torgersen", "Adelie"): 191.195122,
    }
    assert flippers["Biscoe", "Adelie"]["std"] == pytest.approx(6.570855)


def test_groups_account_for_every_row(json_of):
    groups = json_of("summary", "--by", "sex", "--by", "year")["groups"]
    assert sum(group["rows"] for group in groups) == 344
    assert [None, 2007] in [group["key"] for group in groups]


def test_train_gives_the_published_tree(json_of, command):
    found = json_of("train")
    assert found["rows"] | {"total": 344, "used": 342, "train": 239, "test": 103} == found["rows"]
    assert found["confusion"] == [[44, 1, 0], [3, 18, 0], [0, 1, 36]]
    assert "96 of 103" in command("train", "--param", "max_depth=3")[1]
    assert "flipper_length_mm ≤ 207" in command("train", "--view", "rules")[1]


def test_options_override_the_starting_experiment_piece_by_piece(json_of):
    found = json_of("train", "--target", "body_mass_g", "--model", "linear")
    assert found["features"] == ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    assert found["score"]["test"] == pytest.approx(0.728431, abs=1e-6)
    assert json_of("train", "--model", "tree")["score"]["test"] == 98 / 103
    assert json_of("train", "--raw")["score"]["test"] == 98 / 103


def test_cluster_gives_the_published_clusters(json_of):
    found = json_of("cluster", "-k", 3, "--against", "species", "--where", "sex is not missing")
    assert found["inertia"] == pytest.approx(370.766, abs=1e-3)
    assert found["against"]["ari"] == pytest.approx(0.7994, abs=1e-4)
    assert found["suggested_k"] == 3


def test_a_name_with_a_comma_is_one_column(json_of, tmp_path):
    pd.read_csv(PENGUINS).rename(columns={"body_mass_g": "mass, g"}).to_csv(
        tmp_path / "t.csv", index=False
    )
    found = json_of(
        "train",
        tmp_path / "t.csv",
        "--target",
        "sex",
        "--features",
        "mass, g",
        "--features",
        "island, year",
    )
    assert found["features"] == ["mass, g", "island", "year"]


@pytest.mark.parametrize(
    ("arguments", "plot"),
    [
        ([], "scatter"),
        (["--x", "bill_length_mm", "--y", "body_mass_g", "--color", "sex"], "scatter"),
        (["--x", "body_mass_g"], "histogram"),
        (["--x", "island"], "grid"),
        (["--x", "island", "--y", "body_mass_g", "--color", "bill_depth_mm"], "strips"),
        (["--x", "island", "--y", "sex"], "matrix"),
        (["--view", "pairs", "--color", "species"], "pairplot"),
    ],
)
def test_plot_follows_the_kinds_and_the_width(arguments, plot, json_of, command, monkeypatch):
    assert json_of("plot", *arguments)["plot"] == plot
    monkeypatch.setenv("COLUMNS", "61")
    assert 20 < max(map(len, command("plot", *arguments)[1].splitlines())) <= 61


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--target", "specis"], "no column 'specis'; did you mean 'species'?"),
        (["train", "nowhere.csv"], "nowhere.csv"),
        (["train", PENGUINS], "--target"),
        (["train", "--model", "tre"], "did you mean 'tree'"),
        (["train", "--model", "linear"], "linear cannot"),
        (["train", "--param", "max_depth"], "NAME=VALUE"),
        (["train", "--param", "max_depth=-1"], "max_depth"),
        (["train", "--test-size", "2"], "between 0 and 1"),
        (["train", "--cv", "x"], "--cv"),
        (["train", "--targt", "sex"], "did you mean '--target'"),
        (["train", "--view", "rulez"], "rules"),
        (["trian", "--json"], "did you mean 'train'"),
        (["cluster", "-k", "0"], "k must be"),
        (["summary", "--where", "__import__('os')"], "no function"),
        (["summary", "--by", "nope"], "no column"),
        (["summary", "--kind", "year=colour"], "no kind"),
        (["summary", PENGUINS, "--raw"], "--raw"),
        (["plot", "--where", "year > 3000"], "no row"),
        (["train", "--report", "r.pdf"], ".html or .md"),
        (["train", "--script", "nowhere/s.py"], "no folder"),
        ([], "ssh -t"),
    ],
)
def test_a_mistake_gets_one_short_line(arguments, message, command):
    status, out, err = command(*arguments)
    assert (status, out) == (2, "")
    assert message in err
    assert len(err.splitlines()) == 1


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_print_plain_text(name, command, tmp_path):
    path = write_awkward(name, tmp_path)
    last = pd.read_csv(path).columns[-1]
    for arguments in (
        ["summary"],
        ["summary", "--by", last],
        ["plot", "--color", last],
        ["train", "--target", last, "--view", "all"],
        ["cluster", "--view", "all"],
    ):
        status, out, err = command(arguments[0], path, *arguments[1:])
        assert status in (0, 2), err
        assert (out + err).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "arguments",
    [
        ["summary"],
        ["train", "--view", "all", "--target", "sex", "--model", "logistic"],
        ["train", "--view", "all", "--target", "body_mass_g"],
        ["cluster", "--view", "all"],
        ["search", "--model", "logistic", "--rank", "aicc"],
        ["compare", "--view", "all"],
        *(["plot", "--color", "species", "--view", view] for view in ("margins", "pairs", "boxes")),
    ],
)
def test_ascii_is_ascii(arguments, command):
    status, out, _ = command(*arguments, "--ascii")
    assert status == 0
    assert out.isascii(), {character for character in out if not character.isascii()}


@pytest.mark.parametrize("locale", [{"LANG": "C"}, {"LC_ALL": "POSIX"}, {}])
def test_a_plain_locale_selects_ascii(locale):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG"))
    }
    assert subprocess.check_output([*COMMAND, "summary"], env=inherited | locale).isascii()


def test_help_imports_no_pandas():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert all(name in run.stdout for name in SUBCOMMANDS)
    assert "argparse" in run.stderr
    assert "pandas" not in run.stderr
    assert "numpy" not in run.stderr


def test_version_and_completion(command):
    assert command("--version")[1].strip() == f"penguin-tui {__version__}"
    probe = "COMP_WORDS=(penguin-tui train --tar); COMP_CWORD=2; _shtab_penguin_tui\n"
    probe += 'echo "${COMPREPLY[@]}"'
    script = command("--completion", "bash")[1] + probe
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == ["--target"]


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [*COMMAND, "summary"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_standard_input(json_of, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a;b\n1,5;x\n2,5;y\n")))
    assert json_of("summary", "-")["columns"][0]["mean"] == 2


def test_a_crash_quotes_data_only_in_a_log_that_was_asked_for(command, monkeypatch, tmp_path):
    def crash(*arguments):
        raise ValueError("secret cell")

    monkeypatch.setattr("penguin_tui.api.summary_report", crash)
    status, _, err = command("summary")
    assert status == 1
    assert "ValueError" in err
    assert "secret" not in err
    assert "--log" in err

    monkeypatch.setenv("PENGUIN_TUI_LOG", "")
    log = tmp_path / "faults.log"
    assert f"the details are in {log}" in command("summary", "--log", log)[2]
    assert "Traceback" in log.read_text()
    assert "ValueError: secret cell" in log.read_text()
    assert log.stat().st_mode & 0o777 == 0o600


def test_a_test_file_s_notes_and_predictions_come_out(json_of, tmp_path):
    frame = pd.read_csv(PENGUINS).dropna()
    frame[::2].to_csv(tmp_path / "train.csv", index=False)
    frame[1::2].replace({"island": {"Dream": "Elsewhere"}}).to_csv(
        tmp_path / "test.csv", sep=";", index=False
    )
    options = ["--target", "species", "--test-file", tmp_path / "test.csv"]
    found = json_of("train", tmp_path / "train.csv", *options, "--export", tmp_path / "out.csv")
    assert "Test file: Separated by semicolons." in found["notes"]
    assert any("'Elsewhere'" in note for note in found["notes"])
    rows = pd.read_csv(tmp_path / "out.csv")
    assert rows["body_mass_g"].tolist() == frame["body_mass_g"][1::2].tolist()
    assert (rows["prediction"] == rows["species"]).mean() == pytest.approx(found["score"]["test"])


def test_uneven_folds_give_the_count_s_own_share(json_of):
    found = json_of("train", "--group", "island")
    right = sum(row[at] for at, row in enumerate(found["confusion"]))
    assert f"{right} of 342 right, {right / 342:.1%} (" in found["headline"]
    assert found["score"]["test"] == pytest.approx(right / 342)


def test_search_points_out_twins(json_of, tmp_path):
    pd.concat([pd.read_csv(PENGUINS)] * 2).to_csv(tmp_path / "twice.csv", index=False)
    found = json_of("search", tmp_path / "twice.csv", "--target", "sex", "--numeric", 1)
    assert any("twin" in check for check in found["checks"])


def test_compare_takes_a_named_model_along(json_of):
    found = json_of("compare", "--model", "knn", "--param", "n_neighbors=3")
    assert "knn n_neighbors=3" in [entry["model"] for entry in found["leaderboard"]]
