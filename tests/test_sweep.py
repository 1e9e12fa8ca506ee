"""Every model, task, view and export, on unlike tables, drawn at both sizes."""

import json

import pandas as pd
import pytest

import penguin_tui as pt
from penguin_tui.render.lines import block_width, plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.spec.models import MODELS
from tests.near import near
from tests.scripts import assert_reproduced
from tests.unlike import QUICK, TARGETS, UNLIKE, write_unlike

RESULTS_PANES = ((50, 20), (84, 22))
"""Inside the border of Results, at 80x24 and at 120x40."""


def check_views(result):
    for view in result.report.views:
        assert view.figures, view.name
        page = Page(result.report.sentences(), view.figures, result.report.checks)
        for width, height in RESULTS_PANES:
            lines = Painter(Look(), cursor=0).page(page, width, height)
            assert block_width(lines) <= width
            assert not {"nan", "inf", "None"} & set(plain(lines).split()), plain(lines)
        assert all(len(frame) for frame in result.frames(view.name))
    json.dumps(result.data, allow_nan=False)


def check_exports(result, source, column, folder):
    for suffix in (".html", ".md", ".csv", ".parquet", ".skops"):
        result.save(folder / f"out{suffix}", overwrite=True)
    assert all(name in (folder / "out.md").read_text() for name in result.views)
    assert_reproduced(result)
    scored = pd.read_csv(folder / "out.csv")[column].dropna()
    assert pd.read_parquet(folder / "out.parquet")[column].count() == len(scored)
    predicted = pt.predict(folder / "out.skops", source)["prediction"][scored.index]
    assert predicted.tolist() == near(scored.tolist())


def sweep_model(model, table, folder):
    source, features = write_unlike(table, folder)
    for task in MODELS[model].estimators:
        for target in TARGETS[task]:
            options = {"model": model, "params": QUICK.get(model, {}), "views": "all"}
            result = pt.train(source, target=target, features=features, **options)
            check_views(result)
            check_exports(result, source, "prediction", folder)


@pytest.fixture(autouse=True)
def few_splits(monkeypatch):
    monkeypatch.setattr("penguin_tui.learn.train.curves._MORE_SPLITS", 4)


@pytest.mark.parametrize("table", UNLIKE)
@pytest.mark.parametrize("model", MODELS)
def test_a_model(model, table, tmp_path):
    sweep_model(model, table, tmp_path)


@pytest.mark.parametrize("table", UNLIKE)
def test_clusters(table, tmp_path):
    source, features = write_unlike(table, tmp_path)
    result = pt.cluster(source, features=features, against="kind")
    check_views(result)
    check_exports(result, source, "cluster", tmp_path)


@pytest.mark.parametrize("table", UNLIKE)
@pytest.mark.parametrize("target", ["flag", "amount"])
@pytest.mark.parametrize("rank", [pt.search, pt.compare])
def test_rankings(rank, target, table, tmp_path):
    source, features = write_unlike(table, tmp_path)
    result = rank(source, target=target, features=features, cv=2)
    check_views(result)
    result.save(tmp_path / "winner.skops")
    assert pt.predict(tmp_path / "winner.skops", source)["prediction"].notna().all()


def test_weights_in_the_tens_of_thousands(command):
    status, out, _ = command(
        "train", "--target", "body_mass_g", "--model", "linear", "--view", "weights"
    )
    assert status == 0
    assert "flipper_length_mm" in out
