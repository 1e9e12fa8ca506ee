"""Tests of something against values, such as `> 4000` and `in Biscoe, Dream`."""

import difflib
import operator
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from penguin_tui.data.cells import GAPS, among, fold
from penguin_tui.data.infer.times import parse_times
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Mask
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Column

ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
NEGATIONS = {"!=": "==", "not in": "in", "not contains": "contains", "is not missing": "is missing"}
_OPERATORS = ("==", "!=", *ORDERINGS, "in", "not in", "contains", "not contains")
OPERATORS_OF_GAPS = ("is missing", "is not missing")
OPERATOR = re.compile(
    r"\s*(==|!=|<=|>=|=|<|>|(?<![^\s\"'`])"
    r"(?:is\s+(?:not\s+)?missing(?![^\s),&|])|(?:not\s+)?(?:in|contains)(?![^\s\"'`(\[])))\s*",
    re.I,
)
QUOTED = re.compile(r"\s*([\"'`])((?:(?!\1).|\1\1)*)\1\s*", re.S)
DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    values: tuple[str, ...] = ()
    literal: bool = False
    """Whether the values need quotes, to say that they are values though the column lacks them."""

    def __str__(self) -> str:
        listed = self.operator in ("in", "not in")
        values = ", ".join(
            quote(value) if self.literal else spell_value(value, listed) for value in self.values
        )
        return f"{spell_subject(self.column)} {self.operator} {values}".rstrip()

    def mask(self, cells: pd.Series, column: Column) -> Mask:
        """Which rows pass. A gap passes only `is missing`."""
        if self.operator in OPERATORS_OF_GAPS:
            return cells.isna().to_numpy() == (self.operator == "is missing")
        if isinstance(cells.dtype, pd.CategoricalDtype):
            passing = self._passing(pd.Series(cells.cat.categories, dtype=str), column)
            return np.append(passing, False)[cells.cat.codes.to_numpy()]
        return self._passing(cells, column) & cells.notna().to_numpy()

    def code(self, cells: str, column: Column) -> str:
        """The pandas expression that gives the same mask."""
        test, negated = NEGATIONS.get(self.operator, self.operator), self.operator in NEGATIONS
        if test == "is missing":
            return f"{cells}.notna()" if negated else f"{cells}.isna()"
        subject, operands = cells, self.operands(column)
        if column.kind == "date":
            subject += ".dt.normalize()" if self.by_day else ""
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
            return [category_of(column, value) or value for value in self.values]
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
        return all(DAY.fullmatch(value) for value in self.values)


def condition_on(column: Column, test: str, typed: str) -> Condition:
    """A value that the column lacks is legal, unless it looks like a slip and has no quotes."""
    name = column.name
    if test not in operators_of(column):
        raise SettingError(
            f"'{test}' does not apply to '{name}', whose kind is {column.kind}; "
            f"use {', '.join(operators_of(column))}"
        )
    if test in OPERATORS_OF_GAPS:
        return Condition(name, test)
    if not typed:
        raise SettingError(f"a value must follow '{name} {test}'; for gaps use '{name} is missing'")
    items = list_items(column, typed) if test in ("in", "not in") else [typed]
    parsed = Condition(name, test, tuple(map(unquote, items)))
    for item, value in zip(items, parsed.values, strict=True):
        if QUOTED.fullmatch(item):
            is_plain = column.is_amount or category_of(column, value)
            parsed = replace(parsed, literal=parsed.literal or not is_plain)
        elif slip := _slip(column, test, value):
            raise SettingError(slip)
    parsed.operands(column)
    return parsed


def operators_of(column: Column) -> list[str]:
    barred = ("contains", "not contains") if column.is_amount else ORDERINGS
    return [test for test in (*_OPERATORS, *OPERATORS_OF_GAPS) if test not in barred]


def unquote(text: str) -> str:
    quoted = QUOTED.fullmatch(text)
    return quoted[2].replace(quoted[1] * 2, quoted[1]) if quoted else text.strip()


def category_of(column: Column, value: str) -> str | None:
    """The column's own spelling of a value."""
    if value in column.categories:
        return value
    key = fold(pa.array([value]))[0].as_py()
    same = np.flatnonzero(among(fold(pa.array(column.categories, pa.string())), (key,)))
    return column.categories[same[0]] if len(same) == 1 else None


def _slip(column: Column, test: str, value: str) -> str:
    """What was probably meant instead of this value, as a message; empty if it seems meant."""
    if category_of(column, value):
        return ""
    if "contains" in test:
        return ""
    if "," in value and any(category_of(column, part.strip()) for part in value.split(",")):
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


def list_items(column: Column, text: str) -> list[str]:
    if category_of(column, text):
        return [text]
    if text[0] + text[-1] in ("()", "[]") and not category_of(column, text.split(",")[0].strip()):
        text = text[1:-1]
    items = re.finditer(rf"(?:{QUOTED.pattern}|[^,]+)(?=,|\Z)", text, re.S)
    values = [item[0] for item in items if item[0].strip()]
    if not values:
        raise SettingError("'in' needs values, as in 'island in Biscoe, Dream'")
    return values


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def spell_subject(name: str) -> str:
    plain = name == name.strip() and not re.search(r"[\"'`!]|\b(not|is)$", name, re.I)
    return name if plain and not OPERATOR.search(name) else quote(name)


def spell_value(value: str, listed: bool) -> str:
    plain = value and value == value.strip() and value[0] not in "\"'`" and value.isprintable()
    clear = not (listed and "," in value) and not OPERATOR.search(value)
    clear = clear and not re.search(r"(?i)(^|\s)(and|or|&&?|\|\|?)(\s|$)", value)
    return value if plain and clear else quote(value)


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
        if pd.isna(moment) or not DAY.match(text):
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
