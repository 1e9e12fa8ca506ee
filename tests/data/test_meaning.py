"""No guess erases a distinction that the file makes. Each table's script is checked too."""

import pandas as pd
import pytest
from pytest import approx

import penguin_tui as pt
from penguin_tui.data.read import from_frame, with_kind
from penguin_tui.data.roles import suggested_target
from penguin_tui.spec.source import Source
from tests.driving import workbench
from tests.scripts import assert_reproduced
from tests.traps import trap

FILLER = [f"{20 + at * 1.5:g}" for at in range(30)]


@pytest.fixture
def column(read):
    """Reads these cells as one column, beside another with decimal points."""

    def column(cells, name="v", **options):
        lines = (f'{at}.5,"{cell}"\n' for at, cell in enumerate(cells))
        return read("".join([f"other,{name}\n", *lines]), **options)

    return column


@pytest.fixture
def load(check_recipe):
    def load(path):
        check_recipe(table := pt.load(path))
        return table

    return load


@pytest.mark.parametrize(
    ("cells", "distinct"),
    [
        ("AA Aa aa", 3),
        ("RRYY RrYy rryy RRyy", 4),
        ("mW MW kW", 3),
        ("A a", 2),
        ("a b c d e f A B C D E F", 12),
        ("m² m2", 2),
        ("m M f F", 2),
        ("yes Yes YES no", 2),
        ("McDonald mcdonald Smith", 2),
        ("3E2 30E1 4E1", 3),
        ("1,2 1 2 2,3 3", 5),
        ("(1) (2) (3)", 3),
        ("1:10 1:20 1:40", 3),
        ("1 2 3 >3", 4),
        ("2 4 more", 3),
        (" ".join([*map(str, range(1, 23)), "X", "Y"]), 24),
    ],
)
def test_categories(column, cells, distinct):
    table = column(cells.split() * 4)
    assert (table.columns["v"].kind, table.frame["v"].nunique()) == ("category", distinct)


@pytest.mark.parametrize("cells", ["5 kg|500 g|2 kg|30 g", "900|1.2 k|450|3 k", "$5|€5|$7|€9"])
def test_unlike_units_are_kept_as_typed(column, cells):
    table = column(cells.split("|") * 3)
    assert table.frame["v"].tolist() == cells.split("|") * 3
    assert "kept as typed" in " ".join(table.notes)


def test_labels_that_look_like_numbers(column):
    assert column(["1.1", "1.2", "1.10"], "version").frame["version"].nunique() == 3
    assert column([*FILLER[::2], "207a"], "subject").frame["subject"].count() == 16


@pytest.mark.parametrize(
    ("extra", "gaps"),
    [
        ("-999 -999", 2), ("-9.99 -9.99", 2), ("9999 9999", 2), ("-200 -200", 2), ("-9999", 1),
        ("999 998 997", 3), ("99 99", 0), ("1000 1000", 0), ("9999", 0), ("-9 -9 -7.5", 0),
    ],
)  # fmt: skip
def test_codes_for_no_value(column, extra, gaps):
    assert column([*FILLER, *extra.split()]).frame["v"].isna().sum() == gaps


def test_a_price_of_999_is_a_price(column):
    assert column(["9", "19", "49", "999"] * 3).frame["v"].max() == 999


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("<10", 5), ("< 10", 5), (">90", 90), ("≥90", 90), ("ND", 10), ("trace", 10),
        ("<LOD", 10), ("31.5 p", 31.5), ("31.5*", 31.5), ("31.5 (e)", 31.5),
    ],
)  # fmt: skip
def test_limits_and_flags(column, cell, value):
    assert column([*FILLER, cell, cell]).frame["v"].iat[-1] == value


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        ("09:30|16:48:30", [570, 1008.5]),
        ("12:15 AM|12:15 pm|4:00 PM", [15, 735, 960]),
        ("59:30|1:02:00", [59.5, 62]),
        ("3:25.5|4:00.0", [3.425, 4]),
        ("1h 30m|2h 5m", [90, 125]),
        ("1 days 02:00:00|0 days 00:10:00", [1560, 10]),
    ],
)
def test_times(column, cells, minutes):
    assert column(cells.split("|")).amounts("v") * 60 == approx(minutes)


@pytest.mark.parametrize(
    ("name", "column", "gaps", "mean"),
    [
        ("sentinel.csv", "age", 15, 41.593),
        ("below-limit.csv", "lead", 0, 1.899),
        ("years-and-flags.tsv", "2023", 9, 74.097),
        ("comment-lines.txt", "level_m", 0, 411.892),
        ("hidden-sheet.xlsx", "x", 0, 99.766),
    ],
)
def test_means(load, name, column, gaps, mean):
    cells = load(trap(name)).frame[column]
    assert (cells.isna().sum(), cells.mean()) == (gaps, approx(mean, abs=0.001))


@pytest.mark.parametrize(
    ("name", "rows", "column", "distinct"),
    [
        ("genotypes.csv", 120, "genotype", 3),
        ("genotypes.csv", 120, "tray", 2),
        ("comma-lists.csv", 30, "sources", 6),
        ("letter-codes.csv", 90, "bin", 4),
        ("three-header-rows.csv", 24, "Q2", 2),
        ("stray-quotes.tsv", 30, "remark", 5),
        ("backslash-quote.csv", 40, "part", 4),
        ("gbk.csv", 60, "城市", 3),
        ("merged-cells.xlsx", 60, "plot", 3),
    ],
)
def test_values(load, name, rows, column, distinct):
    cells = load(trap(name)).frame[column]
    assert (cells.count(), cells.nunique()) == (rows, distinct)
    assert isinstance(cells.iat[0], str)


def test_the_order_that_gives_a_regular_series_wins(load):
    months = load(trap("month-starts.csv")).frame["month"]
    assert months.tolist() == pd.date_range("2021-01-01", periods=36, freq="MS").tolist()


def test_codes_in_real_tables(real, load):
    air = load(real("AirQualityUCI.csv.gz")).frame
    assert (len(air), air["CO(GT)"].mean(), air["T"].mean()) == approx(
        (9357, 2.153, 18.32), abs=0.005
    )
    adult = pt.load(real("adult.data.gz"))
    assert adult.frame["column_11"].max() == 99999
    assert "may be a cap" in " ".join(adult.notes)


def test_typed_parquet_columns(load):
    assert len(pt.summary(load(trap("types.parquet")), where="f32 = 0.1").subset) == 10
    assert {load(trap("types.parquet")).columns[name].kind for name in ("dur", "tod")} == {"time"}
    assert load(trap("int96.parquet")).frame["fart"].max() == pd.Timestamp("9999-12-31")


def test_a_clock_time_is_a_feature_a_filter_and_a_target(tmp_path):
    path = trap("time-of-day.csv")
    assert_reproduced(result := pt.train(path, target="OCCUPIED", where="clock > 6:00"))
    assert result.report.score.value > 0.99 and "clock ≤ 08:0" in result.text("rules")
    result.save(tmp_path / "m.skops")
    predicted = pt.predict(tmp_path / "m.skops", pd.read_csv(path).rename(columns=str.upper))
    assert (predicted["prediction"] == predicted["OCCUPIED"]).mean() > 0.99
    assert_reproduced(pt.train(path, target="clock"))


def test_new_rows_get_training_s_codes_and_cases(tmp_path):
    pt.train(trap("sentinel.csv"), target="pay", model="linear").save(model := tmp_path / "m.skops")
    coded, gap = pt.predict(model, pd.DataFrame({"age": [9999, None]}))["prediction"]
    assert coded == gap
    pt.train(trap("genotypes.csv"), target="height_cm").save(model, overwrite=True)
    short, tall = pt.predict(model, pd.DataFrame({"genotype": ["tt", "TT"], "tray": "left"}))[
        "prediction"
    ]
    assert short * 2 < tall


def test_typed_undoes_every_inference(check_recipe):
    for name, column, expected in (
        ("sentinel.csv", "age", 9999),
        ("genotypes.csv", "tray", "LEFT"),
        ("below-limit.csv", "lead", "<0.5"),
    ):
        check_recipe(table := with_kind(pt.load(trap(name)), column, "typed"))
        assert expected in table.frame[column].tolist()


async def test_an_inference_shows_beside_its_column_and_a_key_undoes_it():
    async with workbench(Source(trap("sentinel.csv"))) as app:
        assert "9999 is a code for no value" in app.text_of("summary")
        await app.press("U")
        assert app.workspace.table.frame["age"].max() == 9999
        await app.press("U")
        assert app.workspace.table.frame["age"].max() < 100


@pytest.mark.parametrize("last", ["timestamp", "release_year", "Longitude"])
def test_when_and_where_are_the_last_numbers_to_be_suggested_as_the_target(last):
    frame = pd.DataFrame({"length": [9.5, 3.2, 7.1], "stars": [2.5, 4, 3], last: [1.5, 8.5, 4]})
    assert suggested_target(from_frame(frame)) == "stars"
