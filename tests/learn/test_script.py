"""An exported script gives the result of the run that it came from."""

import ast
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import penguin_tui as pt
from penguin_tui.data.subset import Subset
from penguin_tui.export.script.program import script_for
from penguin_tui.learn.cluster import elbow
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import TrainRequest
from tests.awkward import write_awkward
from tests.scripts import assert_reproduced, executed
from tests.unlike import QUICK

INPUTS = Path(__file__).parents[1] / "inputs"
MIXED = "bill_length_mm,bill_depth_mm,flipper_length_mm,island,sex"
TARGETS = {"classification": "species", "regression": "body_mass_g"}
SCHEMES = {
    "holdout": {"seed": 7, "test_size": 0.25},
    "unshuffled": {"shuffle": False},
    "folds": {"cv": 4},
    "unshuffled folds": {"cv": 3, "shuffle": False},
    "repeats": {"repeats": 3},
    "repeated folds": {"cv": 3, "repeats": 2},
    "groups": {"group": "year"},
    "repeated groups": {"group": "flipper_length_mm", "cv": 3, "repeats": 2},
    "time": {"time": "year"},
    "time folds": {"time": "flipper_length_mm", "cv": 3},
    "dropped gaps": {"missing": "drop"},
    "filters": {"where": ["island != Torgersen", "bill_length_mm > 36"]},
}


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("scheme", ["holdout", "folds"])
@pytest.mark.parametrize(
    ("model", "task"), [(name, task) for name, one in MODELS.items() for task in one.estimators]
)
def test_every_model(penguins, model, task, scheme):
    options = {"target": TARGETS[task], "features": MIXED, "params": QUICK.get(model, {})}
    assert_reproduced(pt.train(penguins, model=model, **options, **SCHEMES[scheme]))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("target", TARGETS.values())
def test_every_way_of_validating(penguins, target, scheme):
    assert_reproduced(pt.train(penguins, target=target, features=MIXED, **SCHEMES[scheme]))


@pytest.mark.parametrize(
    ("model", "params"),
    [("tree", {"max_depth": 0}), ("logistic", {"C": float("inf"), "class_weight": "balanced"})],
)
def test_unusual_settings(penguins, model, params):
    assert_reproduced(pt.train(penguins, target="sex", model=model, params=params))


@pytest.mark.parametrize("model", ["tree", "knn", "clusters"])
@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("Auto.csv", "mpg"),
        ("Heart.csv", "AHD"),
        ("Raisin_Dataset.xlsx", "Class"),
        ("Sleep_health_and_lifestyle_dataset.csv", "Sleep Disorder"),
        ("iris.data", -1),
        ("iris.parquet", "target"),
        ("penguins_size_semicolon.csv", "species"),
        ("titanic.csv", "Survived"),
        ("winequality-red.csv", "quality"),
    ],
)
def test_public_tables(real, monkeypatch, name, target, model):
    table = pt.load(real(name))
    target = target if isinstance(target, str) else list(table.columns)[target]
    if model == "clusters":
        monkeypatch.setattr(elbow, "STARTS", 2)
        assert_reproduced(pt.cluster(table, against=target))
    else:
        assert_reproduced(pt.train(table, target=target, model=model))


@pytest.mark.parametrize("options", [{}, {"repeats": 3}, {"cv": 3}, {"cv": 8}, {"test_size": 0.05}])
def test_a_class_of_one_row(options):
    assert_reproduced(pt.train(INPUTS / "single-row-class.csv", target="bird", **options))


@pytest.mark.parametrize("options", [{}, {"time": "Date Egg"}, {"group": "Individual ID"}])
def test_dates_and_text_as_features(options):
    features = ["Date Egg", "Comments", "Delta 15 N (o/oo)", "Clutch Completion"]
    table = pt.load(raw=True, kinds={"Comments": "text"})
    assert_reproduced(pt.train(table, features=features, model="logistic", **options))


def test_numbers_as_classes(penguins, tmp_path):
    halves = penguins.frame.assign(size=(penguins.frame["body_mass_g"] // 500) * 1.5)
    path = written(halves, tmp_path / "halves.csv")
    assert_reproduced(pt.train(path, target="size", task="classification", features=MIXED))


def test_a_category_that_no_training_row_has(penguins, tmp_path):
    frame = penguins.frame.assign(late=[None] * 340 + ["a", "b"] * 2)
    path = written(frame, tmp_path / "late.csv")
    assert_reproduced(pt.train(path, target="sex", features=f"late,{MIXED}", shuffle=False))


@pytest.mark.parametrize("target", TARGETS.values())
def test_a_test_file_in_another_dialect(penguins, tmp_path, target):
    train = written(penguins.frame.query("year < 2009"), tmp_path / "train.csv")
    later = penguins.frame.query("year == 2009").iloc[:, ::-1]
    later.to_csv(tmp_path / "test.csv", index=False, sep=";", decimal=",")
    options = {"test_file": tmp_path / "test.csv", "where": "bill_length_mm > 36"}
    assert_reproduced(pt.train(train, target=target, features=MIXED, model="knn", **options))


def test_a_table_that_the_model_samples(penguins, monkeypatch):
    monkeypatch.setitem(MODELS, "svm", replace(MODELS["svm"], most_rows=150))
    result = pt.train(penguins, target="sex", model="svm")
    assert result.data["rows"]["used"] == 150
    assert_reproduced(result)


def test_a_table_that_was_read_as_a_sample():
    assert_reproduced(pt.train(pt.load(sample=200), target="sex"))


@pytest.mark.parametrize(
    "options", [{}, {"k": None, "against": "sex"}, {"k": 1}, {"features": MIXED, "scale": False}]
)
def test_clusters(penguins, options):
    assert_reproduced(pt.cluster(penguins, **options))


def test_clusters_that_start_on_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(elbow, "STARTS", 2)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(11_000, 2)), columns=["a", "b"])
    result = pt.cluster(written(frame.round(3), tmp_path / "many.csv"), k=5)
    assert "refined" in result.script()
    assert_reproduced(result)


@pytest.mark.parametrize("by", ["year", "island,sex"])
def test_each_group_gets_its_own_line(penguins, by):
    result = pt.train(penguins, by=by, features="body_mass_g,bill_depth_mm")
    lines = executed(result.script())[0].splitlines()
    assert len(lines) == len(result.data["groups"])
    for group in result.data["groups"]:
        if "error" in group:
            assert any(group["error"] in line for line in lines)
        else:
            name = ", ".join(str(value or "nan") for value in group["key"])
            count = f"{np.trace(group['confusion'])} of {group['rows']['test']}"
            assert any(line.startswith(f"{name}: {count} right") for line in lines)


def test_clusters_by_group_take_each_group_s_k(penguins):
    result = pt.cluster(penguins, by="island", k=None)
    printed = executed(result.script())[0]
    for group in result.data["groups"]:
        assert f"{group['key'][0]}: {group['k']} clusters of {group['rows']} rows" in printed
        assert str(sorted(group["sizes"], reverse=True)) in printed


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hostile", {"target": "=1+1"}),
        ("wide-glyphs", {"target": "種類"}),
        ("degenerate", {"target": "class", "features": "constant,empty,day,text,sparse"}),
        ("many-categories", {"target": "y", "features": "code,x,other"}),
        ("many-columns", {"target": "label"}),
    ],
)
def test_awkward_tables(tmp_path, name, options):
    assert_reproduced(pt.train(write_awkward(name, tmp_path), **options))


def test_names_like_code_stay_text(penguins, tmp_path):
    names = ["'''\"\"\"{1/0}", "']); 1/0 #", "a\n1/0", "\\", "{target}", "df", "'; 1/0; '", "%s"]
    path = written(penguins.frame.set_axis(names, axis=1), tmp_path / "it's {1}.csv")
    table = pt.load(path)
    target, *_, group, time = table.columns
    for options in ({"group": group}, {"time": time}):
        assert_reproduced(pt.train(table, target=target, **options))
    assert_reproduced(pt.cluster(table, against=target, k=2))


def test_the_plain_script_is_short_and_stands_alone(penguins, tmp_path):
    script = script_for(
        Subset.of(penguins), TrainRequest(target="species", params=(("max_depth", 2),))
    )
    assert "of 104 right" in executed(script)[0]
    script = pt.train(penguins).script()
    assert len(script.splitlines()) < 30
    nodes = ast.parse(script).body
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {module.split(".")[0] for module in modules} == {"sklearn"}
    alone = "import sys; sys.modules['penguin_tui'] = None\n" + script
    ran = subprocess.run([sys.executable, "-c", alone], capture_output=True, cwd=tmp_path)
    assert (ran.stdout.decode().strip(), ran.stderr) == ("98 of 103 right, 95.1%", b"")


def test_a_script_needs_a_file(penguins):
    with pytest.raises(pt.PenguinError, match="needs a file"):
        pt.train(penguins.frame, target="species").script()
