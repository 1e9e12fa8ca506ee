"""Arithmetic and comparisons, and how one type stands in for another."""

import operator
from collections.abc import Callable
from typing import Any

import pandas as pd

from penguin_tui.data.expressions.conditions import DAY, ORDERINGS, Condition
from penguin_tui.data.expressions.nodes import (
    ATOM,
    PRODUCT,
    SIGN,
    SUM,
    Branch,
    Call,
    ColumnValue,
    Comparison,
    Constant,
    Node,
    Snippet,
    Test,
    Type,
    plain,
    plain_code,
)
from penguin_tui.errors import SettingError

_ARITHMETIC: dict[str, tuple[Callable[[Any, Any], Any], int]] = {
    "+": (operator.add, SUM),
    "-": (operator.sub, SUM),
    "*": (operator.mul, PRODUCT),
    "/": (operator.truediv, PRODUCT),
    "%": (operator.mod, PRODUCT),
}
_COMPARISONS = {"==": operator.eq, "!=": operator.ne, **ORDERINGS}
_NOUNS = {
    "number": "a number",
    "text": "text",
    "date": "a date",
    "time": "a time",
    "condition": "a condition",
}
_BY_CLAIM: tuple[Type, ...] = "date", "number", "text", "time"
_TRUE, _FALSE = ("true", "yes"), ("false", "no")


def as_type(node: Node, wanted: Type, asker: str) -> Node:
    """The node as that type: a condition as 1 or 0, a time as hours, a quoted day as a date."""
    match node.type, wanted:
        case own, _ if own == wanted:
            return node
        case "condition", "number":
            return Branch(node, Constant(1.0, "number"), Constant(0.0, "number"), "number")
        case "condition", "text":
            return Branch(node, Constant("True", "text"), Constant("False", "text"), "text")
        case "time", "number":
            return per(node, "hours")
        case "text", "date" if isinstance(node, Constant) and DAY.match(node.content):
            moment = pd.to_datetime(node.content, format="ISO8601", errors="coerce", utc=True)
            if pd.notna(moment):
                return Constant(moment.tz_localize(None), "date")
        case "text", "condition" if isinstance(node, ColumnValue) and node.column.categories:
            values = node.column.categories
            if all(value.lower() in (*_TRUE, *_FALSE) for value in values):
                true = tuple(value for value in values if value.lower() in _TRUE)
                return Test(node, node.column, Condition(node.column.name, "in", true))
    raise SettingError(
        f"{asker} needs {_NOUNS[wanted]}, and this is {_NOUNS[node.type]}{_hint(node, wanted)}"
    )


def _hint(node: Node, wanted: Type) -> str:
    if wanted == "condition":
        return "; add an operator and a value, as in 'mass > 4000' or 'sex is missing'"
    if isinstance(node, Constant) and node.type == "text":
        return "; a column's name goes in `backticks`"
    return (
        f"; {wanted}() converts it" if wanted in ("number", "text") and node.type != "date" else ""
    )


def alike(nodes: list[Node], asker: str) -> list[Node]:
    """The nodes as one type, which is never a condition."""
    types = {node.type for node in nodes} - {"condition"}
    wanted = next(one for one in _BY_CLAIM if one in (types or {"text"}))
    return [as_type(node, wanted, asker) for node in nodes]


def per(length: Node, unit: str) -> Node:
    """A length of time as a number of days or hours."""
    return Call(
        "number",
        [length],
        lambda values: values / pd.Timedelta(**{unit: 1}),
        lambda code: Snippet(f"{code.within(PRODUCT)} / pd.Timedelta({unit}=1)", PRODUCT),
    )


def _infix(type: Type, symbol: str, left: Node, right: Node, may_fail: bool = False) -> Node:
    compute, binding = _ARITHMETIC[symbol]

    def write(a: Snippet, b: Snippet) -> Snippet:
        return Snippet(f"{a.within(binding)} {symbol} {b.within(binding + 1)}", binding)

    return Call(type, [left, right], compute, write, may_fail, any_series=True)


def arithmetic(symbol: str, left: Node, right: Node) -> Node:
    asker, types = f"'{symbol}'", {left.type, right.type}
    if symbol == "-" and "date" in types:
        left, right = as_type(left, "date", asker), as_type(right, "date", asker)
        return per(_infix("time", "-", left, right), "days")
    if symbol == "+" and types == {"text"}:
        return Call(
            "text",
            [left, right],
            lambda a, b: plain(a) + plain(b),
            lambda a, b: Snippet(f"{plain_code(left, a)} + {plain_code(right, b)}", SUM),
            any_series=True,
        )
    left, right = as_type(left, "number", asker), as_type(right, "number", asker)
    if symbol in ("**", "^"):
        return Call(
            "number",
            [left, right],
            lambda a, b: a**b,
            lambda a, b: Snippet(f"{a.within(ATOM)}.astype(float) ** {b.within(SIGN)}", SIGN),
            may_fail=True,
        )
    is_safe = isinstance(right, Constant) and abs(right.content) >= 1
    return _infix("number", symbol, left, right, may_fail=symbol in "/%" and not is_safe)


def negated(node: Node) -> Node:
    node = as_type(node, "number", "'-'")
    if isinstance(node, Constant):
        return Constant(-node.content, "number")
    return Call("number", [node], operator.neg, lambda code: Snippet(f"-{code.within(SIGN)}", SIGN))


def comparison(symbol: str, left: Node, right: Node) -> Node:
    left, right = alike([left, right], f"'{symbol}'")
    if left.type == "text" and symbol in ORDERINGS:
        raise SettingError(f"'{symbol}' does not apply to text; use == or !=")
    return Comparison(left, symbol, _COMPARISONS[symbol], right)
