"""The Python API."""

import inspect

import pandas as pd
import pytest

import penguin_tui as pt


def test_a_result_prints_and_gives_frames():
    result = pt.train(params={"max_depth": 3})
    assert "96 of 103" in str(result)
    matrix, points = result.frames()
    assert matrix.to_numpy().trace() == 96
    assert list(matrix.index) == ["Adelie", "Chinstrap", "Gentoo"]
    assert points["wrong"].sum() == 7


@pytest.mark.parametrize("run", [pt.train, pt.cluster, pt.search, pt.summary, pt.plot])
def test_every_view_prints_and_has_frames(run):
    result = run()
    for view in result.views:
        assert result.text(view).strip()
        assert all(len(frame) for frame in result.frames(view))


def test_a_data_frame_is_used_and_left_alone(penguins):
    frame = penguins.frame.drop(columns=["island", "sex", "year"])
    before = frame.copy()
    result = pt.train(frame, target="species", params={"max_depth": 2})
    assert result.data["score"]["test"] == 98 / 103
    assert result.rows()["prediction"].count() == 103
    pd.testing.assert_frame_equal(frame, before)


def test_a_saved_model_predicts_a_data_frame(penguins, tmp_path):
    pt.train().save(tmp_path / "tree.skops")
    predicted = pt.predict(tmp_path / "tree.skops", penguins.frame.dropna())
    assert (predicted["prediction"].astype(str) == predicted["species"].astype(str)).mean() > 0.95


def test_mistakes_raise_one_family_of_errors():
    with pytest.raises(pt.PenguinError, match="did you mean 'target'"):
        pt.train(targt="sex")
    with pytest.raises(pt.PenguinError, match="no model"):
        pt.summary().script()


def test_a_call_s_signature_lists_its_options():
    assert inspect.signature(pt.train).parameters["test_size"].default == 0.3
    assert "k" in inspect.signature(pt.cluster).parameters
    assert "k" not in inspect.signature(pt.train).parameters


def test_reading_options_are_not_ignored_on_a_data_frame(penguins):
    with pytest.raises(pt.PenguinError, match="gaps"):
        pt.load(penguins.frame, gaps=["-999"])
    assert pt.load(penguins, kinds={"year": "category"}).columns["year"].kind == "category"
