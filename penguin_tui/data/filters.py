"""Filters such as `body_mass_g > 4000`. They are parsed, never evaluated as code."""

import difflib
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from penguin_tui.data.cells import GAPS, among, fold
from penguin_tui.data.infer.times import parse_times
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError, unknown
from penguin_tui.results.figures import Mask
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Column

ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
NEGATIONS = {"!=": "==", "not in": "in", "not contains": "contains", "is not missing": "is missing"}
_OPERATORS = ("==", "!=", *ORDERINGS, "in", "not in", "contains", "not contains")
_OPERATORS_OF_GAPS = ("is missing", "is not missing")
_OPERATOR = re.compile(
    r"\s*(==|!=|<=|>=|=|<|>|(?<![^\s\"'`])"
    r"(?:is\s+(?:not\s+)?missing|(?:not\s+)?(?:in|contains))(?![^\s\"'`(\[]))\s*",
    re.I,
)
_QUOTED = re.compile(r"\s*([\"'`])((?:(?!\1).|\1\1)*)\1\s*", re.S)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_COMPLETIONS = 50


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    values: tuple[str, ...] = ()
    literal: bool = False
    """Whether the values need quotes, to say that they are meant though the column lacks them."""

    def __str__(self) -> str:
        listed = self.operator in ("in", "not in")
        values = ", ".join(
            _quote(value) if self.literal else _spell_value(value, listed) for value in self.values
        )
        return f"{_spell_name(self.column)} {self.operator} {values}".rstrip()

    def mask(self, table: Table) -> Mask:
        """Which rows pass. A gap passes only `is missing`."""
        column = table.column(self.column)
        cells = table.frame[self.column]
        if self.operator in _OPERATORS_OF_GAPS:
            return cells.isna().to_numpy() == (self.operator == "is missing")
        if column.kind == "category":
            passing = self._passing(pd.Series(cells.cat.categories, dtype=str), column)
            return np.append(passing, False)[cells.cat.codes.to_numpy()]
        return self._passing(cells, column) & cells.notna().to_numpy()

    def code(self, table: Table, variable: str) -> str:
        """The pandas expression that gives the same mask."""
        column, cells = table.columns[self.column], f"{variable}[{self.column!r}]"
        test, negated = NEGATIONS.get(self.operator, self.operator), self.operator in NEGATIONS
        if test == "is missing":
            return f"{cells}.notna()" if negated else f"{cells}.isna()"
        subject, operands = cells, self.operands(column)
        if column.kind == "date":
            values = table.frame[self.column]
            if self.by_day and (values.dt.normalize() < values).any():
                subject += ".dt.normalize()"
            shown = [f"pd.Timestamp({cell_text(operand)!r})" for operand in operands]
        elif column.kind == "time":
            shown = [f"pd.Timedelta({cell_text(operand)!r})" for operand in operands]
        else:
            shown = list(map(repr, operands))
        if test == "contains":
            passing = f"{cells}.str.contains({shown[0]}, case=False, regex=False)"
        elif test in ("==", "in") and (len(shown) != 1 or negated):
            passing = f"{subject}.isin([{', '.join(shown)}])"
        else:
            passing = f"{subject} {'==' if test == 'in' else test} {shown[0]}"
        return f"{cells}.notna() & ~{passing}" if negated else passing

    def operands(self, column: Column) -> list[Any]:
        """The values as the column holds them: numbers, timestamps or strings."""
        if column.kind == "category" and "contains" not in self.operator:
            return [_category(column, value) or value for value in self.values]
        return [_operand(column, value) for value in self.values]

    def _passing(self, cells: pd.Series, column: Column) -> Mask:
        test, operands = NEGATIONS.get(self.operator, self.operator), self.operands(column)
        if column.kind == "date" and self.by_day:
            cells = cells.dt.normalize()
        if test == "contains":
            passing = cells.str.contains(operands[0], case=False, regex=False)
        elif test in ORDERINGS:
            passing = ORDERINGS[test](cells, operands[0])
        else:
            passing = cells == operands[0] if len(operands) == 1 else cells.isin(operands)
        return passing.to_numpy(dtype=bool) != (self.operator in NEGATIONS)

    @property
    def by_day(self) -> bool:
        """A date with no time of day stands for that whole day."""
        return all(_DAY.fullmatch(value) for value in self.values)


def parse_condition(table: Table, text: str) -> Condition:
    """A value that the column lacks is legal, unless it looks like a slip and has no quotes."""
    name, test, rest = _split(table, text.strip())
    column = table.columns[name]
    if test not in _operators_of(column):
        raise SettingError(
            f"'{test}' does not apply to '{name}', whose kind is {column.kind}; "
            f"use {', '.join(_operators_of(column))}"
        )
    if test in _OPERATORS_OF_GAPS:
        if rest:
            raise SettingError(f"nothing can follow '{test}'; give each condition its own filter")
        return Condition(name, test)
    if not rest:
        raise SettingError(f"a value must follow '{name} {test}'; for gaps use '{name} is missing'")
    typed = _list_items(column, rest) if test in ("in", "not in") else [rest]
    parsed = Condition(name, test, tuple(map(_unquote, typed)))
    for item, value in zip(typed, parsed.values, strict=True):
        if slip := _slip(column, test, value):
            if not _QUOTED.fullmatch(item):
                raise SettingError(slip)
            parsed = replace(parsed, literal=True)
    parsed.operands(column)
    return parsed


def filter_for_cell(table: Table, column: str, position: int) -> str:
    """The filter that keeps the rows equal to this cell."""
    cells = table.frame[table.column(column).name]
    value = cells.iloc[position]
    if pd.isna(value):
        return str(Condition(column, "is missing"))
    timed = table.columns[column].kind == "date" and (cells.dt.normalize() < cells).any()
    quoted = _quote(str(value) if timed else cell_text(value))
    return str(parse_condition(table, f"{_quote(column)} == {quoted}"))


def completions(table: Table, text: str) -> list[str]:
    """Whole lines that continue `text`: column names, then operators, then values."""
    typed = text.lstrip().lower()
    lines = (line for line in _continuations(table, text.lstrip()) if line.lower() != typed)
    return list(islice(dict.fromkeys(lines), _MOST_COMPLETIONS))


def _continuations(table: Table, text: str) -> Iterator[str]:
    typed = text.lower()
    for name, column in table.columns.items():
        for spelled in dict.fromkeys((_spell_name(name), name)):
            if typed.startswith(spelled.lower()):
                begun = typed[len(spelled) :].lstrip()
                tests = (test for test in _operators_of(column) if test.startswith(begun))
                for test in tests:
                    yield f"{spelled} {test}" + ("" if test in _OPERATORS_OF_GAPS else " ")
            elif spelled.lower().startswith(typed):
                yield f"{_spell_name(name)} "
    try:
        name, test, rest = _split(table, text)
    except SettingError:
        return
    if table.columns[name].kind == "category" and test in ("==", "!=", "in", "not in"):
        listed = test in ("in", "not in")
        begun = rest.rpartition(",")[2].lstrip() if listed else rest
        before = text.removesuffix(begun)
        before += "" if begun or before.endswith(" ") else " "
        values = table.frame[name].cat.categories
        fitting = values[values.str.lower().str.startswith(begun.lstrip("\"'`").lower())]
        yield from (before + _spell_value(value, listed) for value in fitting)


def _operators_of(column: Column) -> list[str]:
    barred = ("contains", "not contains") if column.is_amount else ORDERINGS
    return [test for test in (*_OPERATORS, *_OPERATORS_OF_GAPS) if test not in barred]


def _split(table: Table, text: str) -> tuple[str, str, str]:
    """The column, the operator and the rest. A name may hold operators: the longest name wins."""
    quoted = _QUOTED.match(text)
    if quoted and (found := _OPERATOR.match(text, quoted.end())):
        splits = [(_unquote(quoted[0]), found)]
    else:
        splits = [(text[: found.start()], found) for found in _OPERATOR.finditer(text)]
    if not splits:
        raise SettingError(
            f"no operator in '{text}'; write a column, an operator and a value, as in "
            "'mass > 4000', 'island in Biscoe, Dream' or 'sex is missing'"
        )
    for spell in (str, str.lower):
        names = {spell(name): name for name in table.columns}
        for typed, found in reversed(splits):
            if name := names.get(spell(typed)):
                test = " ".join(found[1].lower().split())
                return name, "==" if test == "=" else test, text[found.end() :]
    raise unknown("column", splits[0][0], table.columns)


def _unquote(text: str) -> str:
    quoted = _QUOTED.fullmatch(text)
    return quoted[2].replace(quoted[1] * 2, quoted[1]) if quoted else text.strip()


def _category(column: Column, value: str) -> str | None:
    """The column's own spelling of a value."""
    if value in column.categories:
        return value
    key = fold(pa.array([value]))[0].as_py()
    same = np.flatnonzero(among(fold(pa.array(column.categories, pa.string())), (key,)))
    return column.categories[same[0]] if len(same) else None


def _slip(column: Column, test: str, value: str) -> str:
    """What was probably meant instead of this value, as a message; empty if it seems meant."""
    if _category(column, value):
        return ""
    for joint in re.finditer(r"\s(and|or|&&?|\|\|?)\s", value, re.I):
        if _OPERATOR.search(value, joint.end()):
            return "give each condition its own filter; for either of two values use 'in'"
    if "contains" in test:
        return ""
    if "," in value and any(_category(column, part.strip()) for part in value.split(",")):
        return "for several values use 'in' or 'not in'; for one with a comma, put it in quotes"
    if value in GAPS and column.kind != "text":
        return f"gaps have no value; use '{column.name} is missing' or 'is not missing'"
    # A value that differs in its digits is another value, not a slip of the finger.
    digits = re.findall(r"\d", value)
    known = {own.lower(): own for own in column.categories if re.findall(r"\d", own) == digits}
    close = difflib.get_close_matches(value.lower(), known, n=1, cutoff=0.75)
    close = close or [own for own in known if len(value) > 2 and own.startswith(value.lower())]
    if not close:
        return ""
    return (
        f"no value '{value}' in {column.name}; did you mean '{known[close[0]]}'? "
        "If not, put it in quotes"
    )


def _list_items(column: Column, text: str) -> list[str]:
    if _category(column, text):
        return [text]
    if text[0] + text[-1] in ("()", "[]") and not _category(column, text.split(",")[0].strip()):
        text = text[1:-1]
    items = re.finditer(rf"(?:{_QUOTED.pattern}|[^,]+)(?=,|\Z)", text, re.S)
    values = [item[0] for item in items if item[0].strip()]
    if not values:
        raise SettingError("'in' needs values, as in 'island in Biscoe, Dream'")
    return values


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _spell_name(name: str) -> str:
    plain = name == name.strip() and not re.search(r"[\"'`!]|\b(not|is)$", name, re.I)
    return name if plain and not _OPERATOR.search(name) else _quote(name)


def _spell_value(value: str, listed: bool) -> str:
    plain = value and value == value.strip() and value[0] not in "\"'`" and value.isprintable()
    clear = not (listed and "," in value) and not _OPERATOR.search(value)
    return value if plain and clear else _quote(value)


def _operand(column: Column, text: str) -> Any:
    if column.kind == "number":
        if re.fullmatch(r"[+-]?\d{1,18}", text):
            return int(text)
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text, re.I):
            return float(text)
        raise SettingError(
            f"'{column.name}' holds numbers and '{text}' is not one; write it as in 4000 or 2.5"
        )
    if column.kind == "date":
        moment = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if pd.isna(moment) or not _DAY.match(text):
            raise SettingError(
                f"'{column.name}' holds dates and '{text}' is not one; "
                "write it as in 2024-01-31 or 2024-01-31 14:30"
            )
        return moment.tz_localize(None)
    if column.kind == "time":
        if pd.isna(length := pd.Series(parse_times(pa.array([text]), [text]).values).iat[0]):
            raise SettingError(
                f"'{column.name}' holds times and '{text}' is not one; write it as in 14:30"
            )
        return length
    return text
