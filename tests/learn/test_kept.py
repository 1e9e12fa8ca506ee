"""A changed setting repeats no work that it does not touch, and gives what a fresh run would."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import penguin_tui as pt
from penguin_tui.data.read import from_frame
from penguin_tui.data.subset import Subset
from penguin_tui.jobs import parallel
from penguin_tui.learn import kept_folds, provisional, run, why
from penguin_tui.spec.display import Display
from tests.learn.tables import mixed, noise, request_of, run_on, run_table
from tests.learn.test_features import messages
from tests.traps import trap


def drifting_messages():
    frame = messages(600).assign(sent=pd.date_range("2020-01-01", periods=600))
    frame.loc[np.arange(600) // 40 % 3 == 0, "label"] = "spam"
    return frame


@pytest.mark.parametrize("change", [{"params": (("max_depth", 9),)}, {"model": "logistic"}])
def test_words_are_counted_once_for_the_run_and_the_trials_of_its_split(change, monkeypatch):
    table, counted, count = from_frame(drifting_messages()), [], TfidfVectorizer.fit_transform
    monkeypatch.setattr(
        TfidfVectorizer, "fit_transform", lambda *given: counted.append(1) or count(*given)
    )
    assert run_table(table, target="label").tie.kind == "time"
    assert counted
    counted.clear()
    again = run_table(table, target="label", **change)
    assert not counted
    assert again.to_json() == run_on(drifting_messages(), target="label", **change).to_json()


@pytest.mark.parametrize("towns", [3, 300])
def test_sorting_a_long_tables_rows_changes_no_model(towns, monkeypatch):
    frame = mixed(2000)
    frame["town"] = [f"town {n}" for n in np.random.default_rng(0).integers(towns, size=2000)]
    runs = [
        {"model": "tree"},
        {"model": "forest", "params": (("n_estimators", 5),)},
        {"model": "tree", "params": (("class_weight", "balanced"),)},
        {"model": "tree", "params": (("max_depth", 4),)},
    ]
    unsorted = [run_on(frame, target="kind", **options).to_json() for options in runs]
    monkeypatch.setattr(kept_folds, "_ROWS_WORTH_SORTING", 100)
    table = from_frame(frame)
    assert [run_table(table, target="kind", **options).to_json() for options in runs] == unsorted


@pytest.mark.parametrize(
    ("feature", "said"), [("body", ["Provisional, from 1,000 of 6,000 rows."]), ("size", [])]
)
def test_text_gets_a_provisional_result_from_fewer_rows(feature, said):
    frame, sent = messages(6000).assign(size=np.arange(6000) % 97), []
    request = request_of(target="label", features=(feature,))
    run.run(Subset.of(from_frame(frame)), request, Display(provisional=True), sent.append)
    assert [one.partial.provisional for one in sent if one.partial] == said


def test_tied_rows_show_their_score_before_the_random_split_is_fitted(monkeypatch):
    monkeypatch.setattr(provisional, "_MANY_ROWS", 100)
    subset, sent = Subset.of(pt.load(trap("repeat-visits.csv"))), []
    whole = run.run(subset, request_of(target="outcome"), Display(provisional=True), sent.append)
    _, early = (one.partial for one in sent if one.partial)
    assert early.provisional == "Provisional, until the split is checked."
    assert early.scores == whole.scores and whole.tie.exact and not early.finished


def test_reasons_are_the_same_without_the_features_that_a_tree_ignores(tmp_path, monkeypatch):
    frame = noise(300, 12, 0)
    pt.train(frame, target="y").save(model := tmp_path / "tree.skops")
    quick = pt.predict(model, frame, why=True)["why"]
    monkeypatch.setattr(why, "features_read", lambda _, features: np.ones(features, dtype=bool))
    assert quick.tolist() == pt.predict(model, frame, why=True)["why"].tolist()
    assert quick.nunique() > 3


def test_a_view_that_is_asked_for_later_keeps_to_the_cores_allowed(monkeypatch):
    result, allowed = pt.train(jobs=1), []
    monkeypatch.setattr(parallel, "_pool", lambda workers, *_: allowed.append(workers.cores()))
    result.text("splits")
    assert set(allowed) == {1}
