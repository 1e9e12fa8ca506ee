"""The Python API with the frames that people have: indexed, re-typed, or of another library."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import penguin_tui as pt
from tests.traps import trap

INDEXES = {
    "gaps": lambda frame: frame,
    "shuffled": lambda frame: frame.sample(frac=1, random_state=0),
    "named": lambda frame: frame.set_axis(pd.Index([f"b{at}" for at in frame.index], name="bird")),
    "two levels": lambda frame: frame.set_index(["island", frame.index]),
    "repeated": lambda frame: frame.set_axis(frame.index // 2),
}


@pytest.fixture
def birds(penguins):
    return penguins.frame.dropna()


@pytest.mark.parametrize("indexed", INDEXES.values(), ids=INDEXES)
def test_a_frame_keeps_its_index(birds, indexed, tmp_path):
    frame = indexed(birds)
    result = pt.train(frame, target="species", cv=3, where="year > 2007", features="bill_length_mm")
    rows, kept = result.rows(), frame[frame.year > 2007]
    assert rows.index.equals(kept.index)
    assert rows["bill_length_mm"].tolist() == kept["bill_length_mm"].tolist()
    assert list(rows.columns[: frame.shape[1]]) == list(frame.columns)
    assert set(result.frames("mistakes")[0].index) <= set(
        rows.index[rows.prediction.astype(str) != rows.species]
    )
    assert pt.cluster(frame, k=2).rows().index.equals(frame.index)
    result.save(model := tmp_path / "m.skops")
    assert pt.predict(model, frame).index.equals(frame.index)
    assert pt.predict(model, pt.load(frame)).index.equals(frame.index)


def test_codes_that_lost_their_zeros_are_matched_with_a_warning(tmp_path):
    pt.train(trap("padded-codes.csv"), target="y", model="tree").save(model := tmp_path / "m.skops")
    frame = pd.read_csv(trap("padded-codes.csv"))
    with pytest.warns(pt.PenguinWarning, match="'1' as '01'|'2' as '02'") as caught:
        assert (pt.predict(model, frame)["prediction"] == frame["y"]).all()
    assert caught[0].filename == __file__


def test_notes_are_warnings(birds, recwarn):
    pt.train(birds, target="species")
    assert not [one for one in recwarn if one.category is pt.PenguinWarning]
    with pytest.warns(pt.PenguinWarning, match="Left out of the features .constant.: site"):
        pt.train(birds.assign(site="Palmer"), target="species")


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow(birds, convert, tmp_path):
    frame = birds.reset_index(drop=True).astype({"island": str})
    result, expected = (pt.train(one, target="species") for one in (convert(frame), frame))
    assert result.data == expected.data
    result.save(model := tmp_path / "m.skops")
    assert pt.predict(model, convert(frame)).prediction.equals(pt.predict(model, frame).prediction)


@pytest.mark.parametrize("data", [7, [1, 2], {"a": [1]}, np.eye(3), pd.Series([1]), pl.LazyFrame()])
def test_what_is_no_table(data):
    with pytest.raises(pt.PenguinError, match="is no table"):
        pt.train(data, target="a")


def test_a_notebook_shows_the_drawing_with_text_as_text(birds):
    shown = pt.train(birds.assign(species="<b>" + birds.species.astype(str)), target="species")
    html = shown._repr_html_()
    assert "right" in html and "&lt;b&gt;Adelie" in html and "<b>" not in html
