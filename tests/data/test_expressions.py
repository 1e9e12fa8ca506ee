"""The language of derived columns and filters."""

import contextlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import penguin_tui as pt
from penguin_tui.data.editing import derive_step
from penguin_tui.data.expressions.completion import completions, help_at
from penguin_tui.data.expressions.expression import parse_filter, parse_value
from penguin_tui.data.expressions.functions import FUNCTIONS
from penguin_tui.data.expressions.parser import ExpressionError
from penguin_tui.data.steps import Derive, Filter
from penguin_tui.data.subset import Subset
from penguin_tui.errors import SettingError
from penguin_tui.export.script.rows import table_lines
from tests.scripts import executed

TEXT = """\
n,big,x,Wing (mm),dept,Name,on,until,clock,adult
0,4000000000,0.5,10,R and D,"Braund, Mr. Owen",2024-01-31 10:00,2024-02-02,09:30,True
2,5000000001,,12,Sales,"Héloïse, Mme. É",2024-02-29 00:00,2024-02-28,16:45,False
-3,6000000000,2.5,,Sales (EU),,,2024-01-01,,True
7,7000000005,-1.25,0,,"Smith, salt and pepper",2023-12-25 23:59,,23:05,
"""
GAP = None


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    (path := tmp_path_factory.mktemp("expressions") / "t.csv").write_text(TEXT)
    return pt.load(path, kinds={"Name": "text"})


def plain(cells):
    return [GAP if pd.isna(cell) else cell for cell in cells.tolist()]


def derived(table, text):
    """The column that the expression gives, once the script is seen to give the same."""
    subset = Subset.of(table, [Derive("new", text)])
    ours, theirs = plain(subset.table.frame["new"]), plain(scripted(subset, ["new"])["new"])
    assert theirs == (approx(ours) if subset.table.columns["new"].kind == "number" else ours)
    return ours


def kept(table, text):
    subset = Subset.of(table, [Filter(text)])
    assert scripted(subset, ["n"]).index.tolist() == subset.positions.tolist()
    return subset.positions.tolist()


def scripted(subset, names):
    lines = ["import numpy as np, pandas as pd", *table_lines(subset, names, "df")]
    return executed("\n".join(lines))[1]["df"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n + x * 2 - 1", [0, GAP, 1, 3.5]),
        ("-n ** 2 + 2 ^ 3", [8, 4, -1, -41]),
        ("`Wing (mm)` / n", [GAP, 6, GAP, 0]),
        ("wing (mm) % 4", [2, 0, GAP, 0]),
        ("big * big / 1e18", [16, 25.00000001, 36, 49.00000007]),
        ("round(log(n), 2)", [GAP, 0.69, GAP, 1.95]),
        ("sqrt(abs(n) + 1) > 1.9", ["False", "False", "True", "True"]),
        ("max(n, x, 1)", [1, 2, 2.5, 7]),
        ("fill(x, n)", [0.5, 2, 2.5, -1.25]),
        ("fill(dept, 'none')", ["R and D", "Sales", "Sales (EU)", "none"]),
        ("bin(n, 0, 7)", ["2: 0 to 7", "2: 0 to 7", "1: under 0", "3: 7 up"]),
        ("if(x < 1, 'yes', 'no')", ["yes", GAP, "no", "yes"]),
        ("if(dept == sales, n, -n)", [0, 2, 3, GAP]),
        ("(n > 0) + (x > 0)", [1, GAP, 1, 1]),
        ("extract(Name, ', ([A-Za-z]+)')", ["Mr", "Mme", GAP, "salt"]),
        (r"extract(Name, '^\w+')", ["Braund", "Héloïse", GAP, "Smith"]),
        ("length(dept)", [7, 5, 10, GAP]),
        ("upper(dept) + '!'", ["R AND D!", "SALES!", "SALES (EU)!", GAP]),
        ("number(extract(text(big), '[1-9]$'))", [GAP, 1, GAP, 5]),
        ("weekday(on)", ["Wednesday", "Thursday", GAP, "Monday"]),
        ("year(on) * 100 + month(on)", [202401, 202402, GAP, 202312]),
        ("hour(clock) * 60 + minute(clock)", [570, 1005, GAP, 1385]),
        ("floor(days(on, until))", [1, -1, GAP, GAP]),
        ("until - '2024-01-01'", [32, 58, 0, GAP]),
    ],
)
def test_values(table, text, expected):
    assert derived(table, text) == approx(expected)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("dept == sales and (n < 0 or x is missing)", [1]),
        ("dept == R and D", [0]),
        ("dept == R and D or dept == Sales (EU)", [0, 2]),
        ("(dept == Sales (EU)) and n < 0", [2]),
        ("dept in R and D, Sales and n > 0", [1]),
        ("Name contains salt and pepper", [3]),
        ("Name contains mr or Name is missing", [0, 2]),
        ("x > n", [0, 2]),
        ("x != n + 0.5", [2, 3]),
        ("not x > 0", [3]),
        ("not (x > 0 and n > 100)", [0, 1, 2, 3]),
        ("adult and not n == 0", [2]),
        ("on < until", [0]),
        ("on == 2024-01-31 or on < 2024-01-01", [0, 3]),
        ("weekday(on) in Monday, Thursday", [1, 3]),
        ("clock > 12:00 && Wing (mm) / 2 >= 6", [1]),
        ("log(n) is missing", [0, 2]),
    ],
)
def test_filters(table, text, rows):
    assert kept(table, text) == rows


def test_impossible_values_are_counted(table):
    notes = Derive("new", "log(n) + 1 / x").apply(table).notes
    assert notes[-1].startswith("new is a gap in 2 rows")


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("y = n + wign", "wign", "no column 'wign'"),
        ("y = lgo(n)", "lgo(n)", "did you mean 'log'"),
        ("y = 1 + log(dept)", "log(dept)", "needs a number"),
        ("y = (n + 1", "", "'\\)' must come"),
        ("y = n n", "n", "cannot follow"),
        ("y = bin(n)", "bin(n)", r"bin\(x, cut, …\)"),
        ("y = extract(Name, '(a)\\1')", "extract(Name, '(a)\\1')", "pattern cannot be used"),
        ("y = __import__('os')", "__import__('os')", "no function"),
        ("n = 1", "n = 1", "already"),
        ("y = " + "(" * 500 + "n", "(" * 475 + "n", "nested over 24 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_marked_where_it_is(table, text, marked, message):
    with pytest.raises(ExpressionError, match=message) as caught:
        derive_step(table, text)
    assert text[caught.value.at :] == marked


def test_no_pattern_backtracks():
    table = pt.load(pd.DataFrame({"t": ["a" * 5000 + "!", "aa"]}))
    assert plain(Derive("new", "extract(t, '^(a+)+$')").apply(table).frame["new"]) == [GAP, "aa"]


def test_completion_and_help(table):
    assert completions(table, "n + lo", False) == ["n + log(", "n + log10(", "n + lower("]
    assert completions(table, "2 * wi", False) == ["2 * `Wing (mm)`"]
    assert completions(table, "n > 0 and dept == r") == ['n > 0 and dept == "R and D"']
    assert help_at("1 + bin(log(n), ").startswith("bin(x, cut, …)")


def call(template, *parts):
    return st.tuples(*parts).map(lambda texts: template.format(*texts))


def picks(*options):
    return st.sampled_from(options)


DATES = picks("on", "until", "max(on, until)", "fill(on, '2020-02-02')", "min(on, '2024-01-01')")
NUMBERS = st.deferred(
    lambda: (
        picks("n", "big", "x", "`Wing (mm)`", "0", "2", "-1.5", "clock")
        | call("({} {} {})", NUMBERS, picks("+", "-", "*", "/", "%"), NUMBERS)
        | call("{} {} {}", NUMBERS, picks("+", "-", "*", "/"), picks("n", "x", "3"))
        | call("({}) ** {}", NUMBERS, picks("2", "-1", "0.5", "n"))
        | call("{}({})", picks("log", "sqrt", "abs", "floor", "round", "-", "number"), NUMBERS)
        | call("{}({} + 0, {} + 0)", picks("min", "max", "fill"), NUMBERS, NUMBERS)
        | call("if({}, {} + 0, {} + 0)", CONDITIONS, NUMBERS, NUMBERS)
        | call("{}({})", picks("year", "month", "day", "dayofyear", "hour", "minute"), DATES)
        | call("days({}, {})", DATES, DATES)
        | call("{}({})", picks("length", "number"), TEXTS)
    )
)
TEXTS = st.deferred(
    lambda: (
        picks("dept", "Name", "'a b'", "adult")
        | call("{}({})", picks("lower", "upper"), TEXTS)
        | call("({} + {})", TEXTS, TEXTS)
        | call("fill({}, {})", TEXTS, TEXTS)
        | call("extract({}, '{}')", TEXTS, picks("[a-z]+", "(S)|(a)", r", (\w+)", "(?i)s.", "x*"))
        | call("if({}, {}, {})", CONDITIONS, TEXTS, TEXTS)
        | call("bin({}, 0, 2.5)", NUMBERS)
        | call("text(round({}))", picks("n", "x", "-x / 4", "big"))
        | call("{}({})", picks("weekday", "text"), DATES)
    )
)
CONDITIONS = st.deferred(
    lambda: (
        picks("adult", "dept in (Sales, R and D)", "x is missing", "on >= 2024-01-31")
        | call("0 + {} {} {}", NUMBERS, picks("<", ">=", "==", "!="), NUMBERS)
        | call("lower({}) {} lower(dept)", TEXTS, picks("==", "!="))
        | call("upper({}) {}", TEXTS, picks("contains 'a'", "not contains 'S'", "is not missing"))
        | call("({} {} {})", CONDITIONS, picks("and", "or"), CONDITIONS)
        | call("not ({})", CONDITIONS)
    )
)


@settings(max_examples=150)
@given(NUMBERS | TEXTS | CONDITIONS)
def test_the_script_gives_what_we_do(table, text):
    try:
        parse_value(table, text)
    except ExpressionError as error:
        assert "use a column for a part" in str(error)
    else:
        assert len(derived(table, text)) == len(table)


PIECES = [
    *"()`'\",+-*/<>=! .19e",
    "**",
    " and ",
    " or ",
    "not ",
    " in ",
    " is missing",
    " contains ",
]
PIECES += [
    "n",
    "x",
    "dept",
    "on",
    "clock",
    "Sales",
    "2024-01-31",
    *(f"{one}(" for one in FUNCTIONS),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_works_or_is_refused(table, text):
    assert all(line.lower() != text.lower() for line in completions(table, text))
    with contextlib.suppress(SettingError):
        assert len(parse_filter(table, text).mask(table)) == len(table)
    with contextlib.suppress(SettingError):
        assert len(Derive("new", text).apply(table).frame["new"]) == len(table)
