"""An expression on a table's columns: the rows that it keeps, or the column that it makes."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from penguin_tui.data.expressions.conditions import Condition, quote
from penguin_tui.data.expressions.nodes import (
    ColumnValue,
    Computing,
    Node,
    Script,
    Test,
    plain_code,
)
from penguin_tui.data.expressions.operators import as_type
from penguin_tui.data.expressions.parser import ExpressionError, Mention, Parser
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Mask
from penguin_tui.results.values import cell_text

_KEYWORDS = "and", "or", "not", "in", "is", "contains"


@dataclass(frozen=True, eq=False)
class Expression:
    text: str
    root: Node
    mentions: list[Mention]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(mention.name for mention in self.mentions))

    def __str__(self) -> str:
        """A single test in its standard spelling; anything else as it was typed."""
        root, is_bare = self.root, bool(self.mentions) and self.mentions[0].end == len(self.text)
        if isinstance(root, Test) and isinstance(root.subject, ColumnValue) and not is_bare:
            return str(root.condition)
        return self.text

    def renamed(self, names: Mapping[str, str]) -> str:
        text = self.text
        for start, end, name in reversed(self.mentions):
            if name in names:
                text = text[:start] + spelled_name(names[name]) + text[end:]
        return text

    def mask(self, table: Table) -> Mask:
        return self._on(table)[0][0]

    def values(self, table: Table) -> tuple[pd.Series, int]:
        """Its value in each row, and how many are gaps because there could be none."""
        values, impossible = self._on(table)
        return values, int((impossible & values.isna().to_numpy()).sum())

    def _on(self, table: Table) -> tuple[Any, Mask]:
        evaluation = Computing(table, np.zeros(len(table), dtype=bool))
        with np.errstate(all="ignore"):
            return self.root.series(evaluation), evaluation.impossible

    def code(self, table: Table, variable: str) -> tuple[list[str], str]:
        """Lines to come first, and then the pandas for its values or for the rows that it keeps."""
        script = Script(variable, self._may_overflow(table))
        if self.root.type == "condition":
            return script.lines, self.root.code(script)[0].text
        code = self.root.series_code(script)
        return script.lines, plain_code(self.root, code) if isinstance(
            self.root, ColumnValue
        ) else code.text

    def _may_overflow(self, table: Table) -> bool:
        """pandas multiplies whole numbers in 64 bits, and wraps around without a word."""
        sizes = [float(number) for number in re.findall(r"[0-9]{1,9}", self.text)]
        for mention in self.mentions:
            if (cells := table.frame[mention.name]).dtype.kind == "i" and len(cells):
                sizes.append(max(abs(float(cells.min())), float(cells.max())))
        bits = [math.log2(size + 2) for size in sizes]
        return (sum(bits) if "*" in self.text else max(bits, default=0)) >= 52


def parse_value(table: Table, text: str) -> Expression:
    """A condition as a value is the text True or False."""
    parser = Parser(text, table.columns)
    root = parser.whole()
    return Expression(
        text, as_type(root, "text", "") if root.type == "condition" else root, parser.mentions
    )


def parse_filter(table: Table, text: str) -> Expression:
    parser = Parser(text := text.strip(), table.columns)
    root = parser.whole()
    try:
        return Expression(text, as_type(root, "condition", "a filter"), parser.mentions)
    except SettingError as error:
        raise ExpressionError(f"no operator in '{text}': {error}", len(text)) from None


def filter_for_cell(table: Table, column: str, position: int) -> str:
    """The filter that keeps the rows equal to this cell."""
    cells = table.frame[table.column(column).name]
    value = cells.iloc[position]
    if pd.isna(value):
        return str(Condition(column, "is missing"))
    timed = table.columns[column].kind == "date" and (cells.dt.normalize() < cells).any()
    quoted = quote(str(value) if timed else cell_text(value))
    return str(parse_filter(table, f"{quote(column)} == {quoted}"))


def spelled_name(name: str) -> str:
    """A name as it can stand anywhere in an expression."""
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _KEYWORDS
    return name if is_plain else "`" + name.replace("`", "``") + "`"
