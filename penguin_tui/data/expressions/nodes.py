"""A parsed expression. Each node has its type, its value on a table, and its pandas code."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from penguin_tui.data.expressions.conditions import OPERATORS_OF_GAPS, Condition
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Mask
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Column

Type = Literal["number", "text", "date", "time", "condition"]
COMPARISON, OR, AND, SUM, PRODUCT, SIGN, ATOM = range(7)
"""How tightly a piece of code binds, loosest first. In pandas, `&` binds tighter than `==`."""
FINITE = ("def finite(values):", "    return values.replace([np.inf, -np.inf], np.nan)")


@dataclass
class Computing:
    table: Table
    impossible: Mask
    """The rows where a function had values to work on, and yet no answer."""


class Snippet(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


@dataclass
class Script:
    """The lines that must come before an expression's own."""

    variable: str
    as_floats: bool = False
    """Whether whole numbers could overflow."""
    lines: list[str] = field(default_factory=list)

    def named(self, node: "Node") -> str:
        """Snippet for a value that is used twice, and so must not be written out twice."""
        code = node.series_code(self)
        if isinstance(node, ColumnValue):
            return code.text
        name = f"part{sum(line.startswith('part') for line in self.lines) + 1}"
        self.lines.append(f"{name} = {code.text}")
        return name


class Node(ABC):
    type: Type

    @abstractmethod
    def value(self, on: Computing) -> Any:
        """A Series or a constant; for a condition, the rows where it holds and where it fails."""

    @abstractmethod
    def code(self, script: Script) -> Any:
        """A `Snippet`; for a condition, one for where it holds and one for where it fails."""

    def series(self, on: Computing) -> pd.Series:
        return self.value(on)

    def series_code(self, script: Script) -> Snippet:
        return self.code(script)


@dataclass
class Constant(Node):
    content: Any
    type: Type

    def value(self, on: Computing) -> Any:
        return self.content

    def code(self, script: Script) -> Snippet:
        if self.type == "date":
            return Snippet(f"pd.Timestamp({cell_text(self.content)!r})")
        if self.type == "text":
            return Snippet(repr(self.content))
        whole = self.content.is_integer() and abs(self.content) < 1e9 and not script.as_floats
        return Snippet(
            repr(int(self.content) if whole else self.content),
            SIGN if np.signbit(self.content) else ATOM,
        )

    def series(self, on: Computing) -> pd.Series:
        return pd.Series(self.content, on.table.frame.index)

    def series_code(self, script: Script) -> Snippet:
        return Snippet(f"pd.Series({self.code(script).text}, {script.variable}.index)")


@dataclass
class ColumnValue(Node):
    column: Column
    type: Type = field(init=False)

    def __post_init__(self) -> None:
        self.type = "text" if self.column.kind == "category" else self.column.kind

    def value(self, on: Computing) -> pd.Series:
        cells = on.table.frame[self.column.name]
        return cells.astype(float) if self.type == "number" else cells

    def code(self, script: Script) -> Snippet:
        widened = ".astype(float)" if self.type == "number" and script.as_floats else ""
        return Snippet(f"{script.variable}[{self.column.name!r}]{widened}")


@dataclass
class Call(Node):
    """A function or an operator. Its first argument is a Series, unless another can stand in."""

    type: Type
    arguments: list[Node]
    compute: Callable[..., Any]
    write: Callable[..., Snippet]
    """It takes each argument's `Snippet`."""
    may_fail: bool = False
    any_series: bool = False

    @property
    def _needs_series(self) -> bool:
        return not self.any_series or all(isinstance(one, Constant) for one in self.arguments)

    def value(self, on: Computing) -> pd.Series:
        first, *others = self.arguments
        values = [first.series(on) if self._needs_series else first.value(on)]
        values += [other.value(on) for other in others]
        result = self.compute(*values)
        if self.may_fail:
            result = result.mask(np.isinf(result)) if self.type == "number" else result
            failed = result.isna().to_numpy()
            for value in values if failed.any() else ():
                failed = failed & np.asarray(pd.notna(value))
            on.impossible |= failed
        return result

    def code(self, script: Script) -> Snippet:
        first, *others = self.arguments
        codes = [first.series_code(script) if self._needs_series else first.code(script)]
        code = self.write(*codes, *(other.code(script) for other in others))
        if not (self.may_fail and self.type == "number"):
            return code
        if FINITE[0] not in script.lines:
            script.lines[:0] = ["np.seterr(all='ignore')  # an impossible value is a gap", *FINITE]
        return Snippet(f"finite({code.text})")


@dataclass
class Branch(Node):
    """`if`. Where the condition is not known, neither is the answer."""

    condition: Node
    then: Node
    otherwise: Node
    type: Type

    def value(self, on: Computing) -> pd.Series:
        holds, fails = self.condition.value(on)
        then, otherwise = (plain(one.series(on)) for one in (self.then, self.otherwise))
        return then.where(holds, otherwise.where(fails))

    def code(self, script: Script) -> Snippet:
        holds, fails = self.condition.code(script)
        then, otherwise = (
            plain_code(one, one.series_code(script)) for one in (self.then, self.otherwise)
        )
        return Snippet(f"{then}.where({holds.text}, {otherwise}.where({fails.text}))")


def plain(values: Any) -> Any:
    """Categories as ordinary strings, which can be mixed with others."""
    return (
        values.astype("str")
        if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype)
        else values
    )


def plain_code(node: Node, code: Snippet) -> str:
    is_category = isinstance(node, ColumnValue) and node.column.kind == "category"
    return code.within(ATOM) + (".astype('str')" if is_category else "")


@dataclass
class Test(Node):
    """Something against values. With a gap it neither holds nor fails, unless it asks for gaps."""

    subject: Node
    column: Column
    """The subject, or a column that stands for it."""
    condition: Condition
    type: Type = "condition"

    def value(self, on: Computing) -> tuple[Mask, Mask]:
        own = isinstance(self.subject, ColumnValue)  # as it is, so that long integers stay exact
        cells = on.table.frame[self.column.name] if own else self.subject.series(on)
        holds = self.condition.mask(cells, self.column)
        if self.condition.operator in OPERATORS_OF_GAPS:
            return holds, ~holds
        return holds, ~holds & cells.notna().to_numpy()

    def code(self, script: Script) -> tuple[Snippet, Snippet]:
        cells = script.named(self.subject).removesuffix(".astype(float)")
        holds = self.condition.code(cells, self.column)
        if self.condition.operator in OPERATORS_OF_GAPS:
            return Snippet(holds), Snippet(f"~{holds}")
        return Snippet(holds, COMPARISON), Snippet(f"{cells}.notna() & ~({holds})", AND)


@dataclass
class Comparison(Node):
    left: Node
    symbol: str
    compare: Callable[[Any, Any], pd.Series]
    right: Node
    type: Type = "condition"

    def value(self, on: Computing) -> tuple[Mask, Mask]:
        left, right = plain(self.left.series(on)), plain(self.right.series(on))
        known, answer = (
            (left.notna() & right.notna()).to_numpy(),
            self.compare(left, right).to_numpy(),
        )
        return known & answer, known & ~answer

    def code(self, script: Script) -> tuple[Snippet, Snippet]:
        left, right = (
            plain_code(one, Snippet(script.named(one))) for one in (self.left, self.right)
        )
        known, answer = f"{left}.notna() & {right}.notna()", f"{left} {self.symbol} {right}"
        holds = (
            Snippet(f"{known} & ({answer})", AND)
            if self.symbol == "!="
            else Snippet(answer, COMPARISON)
        )
        return holds, Snippet(f"{known} & ~({answer})", AND)


@dataclass
class Logic(Node):
    """`and`, `or` or `not`. One part that is known can settle the whole."""

    word: str
    parts: list[Node]
    type: Type = "condition"

    def value(self, on: Computing) -> tuple[Mask, Mask]:
        holds, fails = zip(*(part.value(on) for part in self.parts), strict=True)
        if self.word == "not":
            return fails[0], holds[0]
        ways = (np.logical_and, np.logical_or)[:: 1 if self.word == "and" else -1]
        return ways[0].reduce(holds), ways[1].reduce(fails)

    def code(self, script: Script) -> tuple[Snippet, Snippet]:
        holds, fails = zip(*(part.code(script) for part in self.parts), strict=True)
        if self.word == "not":
            return fails[0], holds[0]

        def joined(codes: tuple[Snippet, ...], every: bool) -> Snippet:
            sign, binding = (" & ", AND) if every else (" | ", OR)
            return Snippet(sign.join(code.within(AND) for code in codes), binding)

        return joined(holds, self.word == "and"), joined(fails, self.word != "and")
