from pathlib import Path

import pytest

from penguin_tui.data.read import read_table
from penguin_tui.data.recipe import reading_lines
from penguin_tui.spec.source import Source

INPUTS = Path(__file__).parents[1] / "inputs"
OURS = [
    ("all-empty-column.csv", 4, 3, 4, "mass_g", 50.0),
    ("bom.csv", 4, 3, 0, "weight_g", 140.0),
    ("cp1252.csv", 4, 3, 0, "prix_€", 4.0),
    ("decimal-comma.csv", 4, 3, 1, "hoehe_cm", 41.0),
    ("id-leak.csv", 12, 3, 0, "width_mm", 6.0),
    ("infinite-values.csv", 5, 3, 2, "ratio", 3.0),
    ("leading-zeros.csv", 4, 3, 0, "trees", 25.0),
    ("na-as-value.csv", 5, 3, 1, "stations", 13.0),
    ("none-as-value.csv", 8, 3, 0, "leaf_cm", 5.0),
    ("single-row-class.csv", 11, 3, 0, "mass_g", 24.0),
    ("square-brackets.csv", 4, 4, 0, "mass [g]", 12.5),
    ("title-rows.csv", 5, 3, 0, "yield_kg", 4.0),
    ("trailing-empty.csv", 4, 3, 0, "honey_kg", 12.5),
    ("trailing-empty.xlsx", 4, 3, 0, "honey_kg", 12.5),
]
PUBLIC = [
    ("Auto.csv", 397, 9, 5, "horsepower", 104.469388),
    ("Heart.csv", 303, 15, 6, "Ca", 0.672241),
    ("Raisin_Dataset.xlsx", 900, 8, 0, "Area", 87804.127778),
    ("Sleep_health_and_lifestyle_dataset.csv", 374, 13, 0, "Sleep Duration", 7.132086),
    ("iris.data", 150, 5, 0, "column_1", 5.843333),
    ("iris.parquet", 150, 5, 0, "sepal length (cm)", 5.843333),
    ("penguins_size_semicolon.csv", 344, 8, 19, "culmen_length_mm", 43.92193),
    ("titanic.csv", 891, 12, 866, "Age", 29.699118),
    ("winequality-red.csv", 1599, 12, 0, "alcohol", 10.422983),
]


@pytest.mark.parametrize("case", OURS + PUBLIC, ids=lambda case: case[0])
def test_sample_is_read_rightly(case, real, check_recipe):
    name, rows, columns, gaps, number, mean = case
    table = read_table(Source(str(INPUTS / name) if case in OURS else real(name)))
    assert table.frame.shape == (rows, columns)
    assert table.frame.isna().sum().sum() == gaps
    assert table.frame[number].mean() == pytest.approx(mean, abs=1e-6)
    check_recipe(table)


@pytest.mark.parametrize(
    ("name", "column", "row", "value"),
    [
        ("bom.csv", "variety", 0, "russet"),
        ("cp1252.csv", "pâtisserie", 1, "cœur sablé"),
        ("leading-zeros.csv", "district_code", 0, "00417"),
        ("na-as-value.csv", "iso2", 0, "NA"),
        ("none-as-value.csv", "blight", 0, "None"),
        ("square-brackets.csv", "tag", 1, "[/old]"),
    ],
)
def test_cell_is_as_its_owner_means_it(name, column, row, value):
    assert read_table(Source(str(INPUTS / name))).frame[column][row] == value


def exclusion_reason(path):
    return {
        name for name, column in read_table(Source(path)).columns.items() if column.exclusion_reason
    }


@pytest.mark.parametrize("name", [case[0] for case in OURS])
def test_small_tables_keep_their_features(name):
    expected = {"id-leak.csv": {"id"}, "all-empty-column.csv": {"notes"}}
    assert exclusion_reason(str(INPUTS / name)) == expected.get(name, set())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Auto.csv", {"name"}),
        ("Heart.csv", {"column_1"}),
        ("Raisin_Dataset.xlsx", set()),
        ("titanic.csv", {"PassengerId", "Name", "Ticket", "Cabin"}),
        ("penguins-train.csv", {"Sample Number", "Individual ID", "Region", "Stage", "Comments"}),
    ],
)
def test_unfit_columns_of_public_tables(name, expected, real):
    assert exclusion_reason(real(name)) == expected


def test_bundled_tables(penguins, check_recipe):
    raw = read_table(Source(raw=True))
    assert (len(raw), raw.frame["Sex"].isna().sum()) == (344, 11)
    assert raw.columns["Date Egg"].kind == "date"
    assert (penguins.name, penguins.notes) == ("penguins", ())
    assert len(reading_lines(penguins, list(penguins.columns), [])) == 1
    check_recipe(raw, ["Date Egg >= 2008-11-09", "Comments not contains BLOOD", "sex != female"])
