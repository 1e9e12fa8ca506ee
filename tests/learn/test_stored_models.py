"""Saved models outlive upgrades. CI runs this under each scikit-learn that we allow."""

import json
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import skops.io

import penguin_tui as pt
from penguin_tui.learn.saved.versions import TESTED
from penguin_tui.spec.models import MODELS

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tests" / "fixtures" / "models"
PREDICTED = json.loads((FOLDER / "predictions.json").read_text())
ROWS = pd.read_csv(ROOT / "data" / "penguins.csv")[3::34]


@pytest.mark.parametrize("name", PREDICTED)
def test_a_stored_model_predicts_as_it_did(name):
    found = (
        pt.predict(FOLDER / f"{name}.skops", ROWS, why="why" in PREDICTED[name])
        .iloc[:, ROWS.shape[1] :]
        .to_dict("list")
    )
    assert found == {column: pytest.approx(values) for column, values in PREDICTED[name].items()}


def test_every_model_and_task_has_a_fixture():
    targets = {"classification": "species", "regression": "body_mass_g"}
    wanted = {f"{name}-{targets[task]}" for name, one in MODELS.items() for task in one.estimators}
    assert wanted <= set(PREDICTED)


def test_the_allowed_releases_are_the_tested_ones():
    first, beyond = re.search(
        r'"scikit-learn>=1.(\d+),<1.(\d+)"', (ROOT / "pyproject.toml").read_text()
    ).groups()
    assert tuple(f"1.{minor}" for minor in range(int(first), int(beyond))) == TESTED


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"scikit-learn": "1.14.2"}, "saved with scikit-learn 1.14.2"),
        ({"format": 7}, "newer format 7"),
        ({"penguin-tui": "9.0.0"}, "untrusted types .* penguin-tui 9.0.0 saved it"),
    ],
)
def test_the_true_reason_is_given_before_anything_is_built(changes, reason, tmp_path, monkeypatch):
    with (
        zipfile.ZipFile(FOLDER / "tree-species.skops") as old,
        zipfile.ZipFile(path := tmp_path / "later.skops", "w") as new,
    ):
        schema = json.loads(old.read("schema.json").replace(b"OneHotEncoder", b"LaterEncoder"))
        nodes = schema["content"] | schema["content"]["versions"]["content"]
        for name, value in changes.items():
            nodes[name]["content"] = json.dumps(value)
        new.writestr("schema.json", json.dumps(schema))
    monkeypatch.setattr(skops.io, "load", pytest.fail)
    with pytest.raises(pt.PenguinError, match=reason):
        pt.predict(path, ROWS)
