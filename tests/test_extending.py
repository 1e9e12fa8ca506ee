"""The recipes in docs/architecture.md work as they are written, and its rules hold."""

import ast
import dataclasses
import re
import threading
from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MinMaxScaler

import penguin_tui as pt
from penguin_tui.cli.parser import parse
from penguin_tui.data import steps
from penguin_tui.data.steps import STEPS, Filter
from penguin_tui.data.subset import Subset
from penguin_tui.learn import figures
from penguin_tui.learn.features import FEATURES, numbers
from penguin_tui.learn.run import run
from penguin_tui.learn.train.evaluate import evaluation_of
from penguin_tui.results.figures import Grid
from penguin_tui.spec import models, options, requests
from penguin_tui.spec.columns import Column
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import REQUESTS, TrainRequest
from penguin_tui.spec.settings import Settings
from penguin_tui.spec.storing import decoded
from penguin_tui.tui import composition
from penguin_tui.tui.commands import COMMANDS, parts_needed
from penguin_tui.tui.form.field import option_fields
from penguin_tui.tui.state import stored
from penguin_tui.tui.state.stored import Choices
from penguin_tui.tui.state.workspace import Arrangement
from tests.driving import workbench
from tests.learn.tables import prepared
from tests.scripts import assert_reproduced
from tests.test_sweep import QUICK, few_splits, sweep_model  # noqa: F401
from tests.unlike import UNLIKE

ROOT = Path(__file__).parents[1]
RECIPES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)


def recipe(name):
    """What the example with this name in it defines."""
    (text,) = (text for text in RECIPES if name in text)
    scope = {"Annotated": Annotated, "MinMaxScaler": MinMaxScaler, "Grid": Grid}
    for module in (dataclasses, options, requests, models, steps, numbers, figures):
        scope |= vars(module)
    scope |= {"Column": Column, "__name__": __name__}
    if text.startswith("Model("):
        return eval(text, scope)
    exec(text, scope)
    return scope[name]


@pytest.mark.parametrize("table", UNLIKE)
@pytest.mark.parametrize("name", ["ridge", "extra"])
def test_a_model_is_one_entry(name, table, tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, name, recipe(f'"{name}"'))
    monkeypatch.setitem(QUICK, "extra", {"n_estimators": 4})
    sweep_model(name, table, tmp_path)


async def test_a_new_model_reaches_the_form_what_if_and_the_leaderboard(monkeypatch):
    monkeypatch.setitem(MODELS, "ridge", recipe('"ridge"'))
    async with workbench() as app:
        assert "Alpha" in await app.set_field("Model", "enter", "ridge", "enter", "t")
        assert "species: Adelie" in await app.press("w")
    assert "ridge" in [entry["model"] for entry in pt.compare(cv=2).data["leaderboard"]]


def test_a_step_reaches_the_script_the_saved_model_and_the_workspace(tmp_path, monkeypatch):
    square = recipe("Square")
    monkeypatch.setitem(STEPS, "square", square)
    x = np.random.default_rng(0).normal(size=80)
    pd.DataFrame({"x": x, "y": 3 * x**2}).to_csv(path := tmp_path / "t.csv", index=False)
    subset = Subset.of(pt.load(path), [square("x"), Filter("x squared > 0.1")])
    request = TrainRequest(target="y", features=("x squared",), model="linear")
    result = pt.Result(subset, run(subset, request))
    assert_reproduced(result)
    result.save(tmp_path / "m.skops")
    predicted = pt.predict(tmp_path / "m.skops", pd.DataFrame({"x": [0.0, -2.0]}))
    assert predicted["prediction"].tolist() == pytest.approx([0, 12], abs=1e-9)
    choices = Choices(Settings(), subset.steps, Arrangement())
    assert stored.choices_from_json(stored.choices_to_json(choices)) == (choices, [])


def test_a_kind_of_feature_is_scored_saved_and_scripted_alike(tmp_path, monkeypatch):
    monkeypatch.setitem(FEATURES, "number", recipe("BoundedFeature"))
    sweep_model("knn", "gaps", tmp_path)
    assert "MinMaxScaler(clip=True)" in pt.train().script()


def test_an_option_is_declared_once(penguins, monkeypatch):
    with_starts = recipe("WithStarts")
    monkeypatch.setitem(REQUESTS, "cluster", with_starts)
    assert parse(["cluster", "--starts", "5"]) == ("cluster", {"starts": 5})
    field = option_fields(penguins, with_starts(), options.METHODS)["starts"]
    assert field.stepped(1) == decoded(with_starts, {"starts": 50})
    with pytest.raises(pt.PenguinError, match="the number of starts must be from 1 to 100"):
        with_starts(starts=0)


def test_a_view(penguins):
    evaluation = evaluation_of(*prepared(penguins, target="species", cv=2), lambda _: None)
    assert recipe("sizes")(evaluation).figures[0].rows == ((172, 172), (172, 172))


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text()) for path in (ROOT / "penguin_tui").rglob("*.py"))
    names = Counter(n.name for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


async def test_every_command_asks_for_parts_that_exist():
    async with workbench() as app:
        hints = [each.hint.word for each in COMMANDS if each.hint and callable(each.hint.word)]
        for function in (*hints, *(f for each in COMMANDS for f in (each.run, each.when))):
            assert all(hasattr(app.app, name) for name in parts_needed(function)), function


async def test_drawing_starts_no_thread(monkeypatch):
    async with workbench() as app:
        app.app.background.inline = False
        app.workspace.arrange(sort=(("year", True),), axes=("year", "body_mass_g"))
        app.app.panes.summary.step_view(app.workspace, 1)
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread started"))
            assert "summary" in composition.compose(app.app, app.app.size)
