"""The ensemble is a model like any other, and its members are chosen away from the test rows."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import penguin_tui as pt
from penguin_tui.spec.blends import Member, blend_params, members_in
from penguin_tui.spec.parsing import parse_model, spell_model
from tests.learn.tables import mixed
from tests.scripts import assert_reproduced


@pytest.mark.parametrize("target", ["kind", "amount"])
def test_it_scores_scripts_saves_and_predicts_alike(target, tmp_path):
    mixed().to_csv(path := tmp_path / "t.csv", index=False)
    result = pt.train(path, target=target, features="a,b,colour", model="ensemble")
    assert len(result.frames("members")[0]) > 1
    assert_reproduced(result)
    result.save(tmp_path / "m.skops")
    scored = result.rows()["prediction"].dropna()
    predicted = pt.predict(tmp_path / "m.skops", path)["prediction"][scored.index]
    assert predicted.tolist() == pytest.approx(scored.tolist())


def test_the_test_rows_have_no_say_in_its_members():
    frame, options = mixed(), {"target": "amount", "features": "a,b", "model": "ensemble"}
    before = pt.train(frame, **options)
    frame.loc[before.rows()["prediction"].notna(), "amount"] *= -3
    after = pt.train(frame, **options)
    assert after.data["params"] == before.data["params"]
    assert after.data["score"]["test"] != before.data["score"]["test"]


_VALUES = st.one_of(st.integers(0, 99), st.floats(1e-9, 1e22), st.sampled_from([None, "auto"]))
_PARAMS = st.dictionaries(st.sampled_from(["C", "max_iter", "l2"]), _VALUES)
_MEMBERS = st.builds(
    Member,
    st.integers(1, 99),
    st.sampled_from(["tree", "boosting"]),
    _PARAMS.map(lambda params: tuple(sorted(params.items()))),
)


@settings(derandomize=True, max_examples=100)
@given(st.lists(_MEMBERS, min_size=1, max_size=4))
def test_members_survive_their_spelling(members):
    _, params = parse_model(spell_model(("ensemble", blend_params(members))))
    assert members_in(params) == tuple(members)


@pytest.mark.parametrize("text", ["2*", "0*tree", "tree+ensemble", "tree(", "1.5*tree", "oak"])
def test_a_bad_member_is_named(text):
    with pytest.raises(pt.PenguinError, match=r"whole weights|no model"):
        pt.train(model="ensemble", params={"members": text})
