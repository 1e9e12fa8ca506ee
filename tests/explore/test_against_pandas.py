"""Sorting, bins, groups and correlations agree with pandas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from penguin_tui.data.profile import round_bins
from penguin_tui.data.subset import Subset
from penguin_tui.explore import plots, relations
from penguin_tui.explore.viewpoint import Viewpoint

COLUMNS = ["species", "sex", "year", "bill_length_mm", "body_mass_g"]


def everything(table):
    return Subset(table, np.arange(len(table)))


@given(
    keys=st.lists(
        st.tuples(st.sampled_from(COLUMNS), st.booleans()),
        min_size=1,
        max_size=3,
        unique_by=lambda key: key[0],
    ),
    stride=st.integers(1, 400),
)
def test_sorting_is_stable_with_gaps_last(penguins, keys, stride):
    positions = np.arange(3, 344, stride)
    expected = penguins.frame.iloc[positions]
    for name, descending in reversed(keys):
        expected = expected.sort_values(name, ascending=not descending, kind="stable")
    assert Subset(penguins, positions).sorted_by(keys).tolist() == expected.index.tolist()


@given(st.lists(st.integers(-(10**6), 10**6), min_size=1), st.sampled_from([1, 10, 1000]))
def test_each_value_lies_in_its_bin(whole, divisor):
    values = np.array(whole) / divisor
    edges, bins = round_bins(np.append(values, np.nan), 20)
    edges = edges.round(9)
    assert bins[-1] == -1
    assert len(edges) <= 23
    assert ((edges[bins[:-1]] <= values) & (values < edges[bins[:-1] + 1])).all()


def test_cross_table_and_its_links(penguins):
    (matrix,) = relations.cross_view(Viewpoint(everything(penguins), "island", by=("sex",)))
    expected = pd.crosstab(
        penguins.frame["sex"].astype(object).fillna("~"), penguins.frame["island"]
    )
    assert matrix.values.tolist() == expected.to_numpy().tolist()
    assert [len(link.select()) for link in matrix.links] == matrix.values.ravel().tolist()


def test_correlations(penguins):
    (matrix,) = relations.correlation_view(Viewpoint(everything(penguins), "island"))
    assert matrix.values == pytest.approx(penguins.frame.corr(numeric_only=True).to_numpy())


def test_boxes_hold_the_quartiles(penguins):
    (strips,) = plots.boxes_view(Viewpoint(everything(penguins), "body_mass_g", "species"))
    expected = penguins.frame.groupby("species")["body_mass_g"].quantile([0.25, 0.5, 0.75])
    assert strips.boxes[:, 1:4].ravel() == pytest.approx(expected.to_numpy())


def test_a_class_keeps_its_slot_under_a_filter(penguins):
    gentoos = Subset(penguins, np.flatnonzero(penguins.frame["species"] == "Gentoo"))
    (scatter,) = plots.scatter_view(Viewpoint(gentoos, "species", "species"))
    assert [(label.name, label.slot) for label in scatter.colour.labels] == [("Gentoo", 2)]
