"""Every function, declared once. Completion, help and the manual come from here.

Each works row by row, so that no row's value can leak into another's.
"""

import re
from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from penguin_tui import words
from penguin_tui.data.expressions.nodes import (
    ATOM,
    Branch,
    Call,
    Constant,
    Node,
    Snippet,
    Type,
    plain,
    plain_code,
)
from penguin_tui.data.expressions.operators import alike, arithmetic, as_type
from penguin_tui.errors import SettingError

_MOST_DIGITS = 15


class Function(NamedTuple):
    parameters: str
    """As help shows them. One in brackets is optional, and `…` stands for any more."""
    help: str
    make: Callable[..., Node]

    @property
    def counts(self) -> range:
        names = self.parameters.split(", ")
        least = sum(name[0] not in "[…" for name in names)
        return range(least, 1000 if "…" in names else len(names) + 1)


def _of_number(name: str, may_fail: bool = False) -> Callable[[Node], Node]:
    return lambda x: Call(
        "number",
        [as_type(x, "number", f"{name}()")],
        getattr(np, name),
        lambda code: Snippet(f"np.{name}({code.text})"),
        may_fail,
    )


def _method(
    type: Type, x: Node, compute: Callable[..., Any], call: str, may_fail: bool = False
) -> Node:
    return Call(type, [x], compute, lambda code: Snippet(code.within(ATOM) + call), may_fail)


def _of_text(
    type: Type, x: Node, compute: Callable[..., Any], call: str, may_fail: bool = False
) -> Node:
    def once_for_each_value(cells: pd.Series) -> pd.Series:
        if not isinstance(cells.dtype, pd.CategoricalDtype):
            return compute(cells)
        answers = compute(pd.Series([*cells.cat.categories, None], dtype="str"))
        answers = answers.astype("category") if type == "text" else answers
        return answers.take(cells.cat.codes).set_axis(cells.index)

    return _method(type, as_type(x, "text", "this function"), once_for_each_value, call, may_fail)


def _fixed(node: Node, type: Type, what: str) -> Any:
    if not isinstance(node, Constant) or node.type != type:
        raise SettingError(f"{what} must be {'in quotes' if type == 'text' else 'a plain number'}")
    return node.content


def _round(x: Node, digits: Node | None = None) -> Node:
    places = (
        int(np.clip(_fixed(digits, "number", "digits"), -_MOST_DIGITS, _MOST_DIGITS))
        if digits
        else 0
    )
    return _method(
        "number", as_type(x, "number", "round()"), lambda v: v.round(places), f".round({places})"
    )


def _extreme(name: str, *nodes: Node) -> Node:
    types = {node.type for node in nodes}
    nodes = tuple(
        as_type(node, "date" if "date" in types else "number", f"{name}()") for node in nodes
    )

    def pair(a: Node, b: Node) -> Node:
        a, b = (b, a) if isinstance(a, Constant) else (a, b)
        if isinstance(b, Constant) and b.type == "date":
            b = _method("date", b, lambda values: values, "")
        return Call(
            a.type,
            [a, b],
            getattr(np, f"f{name}"),
            lambda x, y: Snippet(f"np.f{name}({x.text}, {y.text})"),
        )

    return reduce(pair, nodes)


def _bin(x: Node, *cuts: Node) -> Node:
    edges = [_fixed(cut, "number", "each cut") for cut in cuts]
    if any(low >= high for low, high in pairwise(edges)):
        raise SettingError("the cuts must rise from left to right")
    shown = list(map(words.exact, edges))
    names = [f"under {shown[0]}", *(f"{a} to {b}" for a, b in pairwise(shown)), f"{shown[-1]} up"]
    # Categories sort as text, so each is numbered.
    labels = [f"{at:0{len(str(len(names)))}}: {name}" for at, name in enumerate(names, 1)]
    bounds = f"[-np.inf, {', '.join(shown)}, np.inf]"
    return Call(
        "text",
        [as_type(x, "number", "bin()")],
        lambda values: pd.cut(values, [-np.inf, *edges, np.inf], right=False, labels=labels),
        lambda code: Snippet(
            f"pd.cut({code.text}, {bounds}, right=False, labels={labels!r}).astype('str')"
        ),
    )


def _if(condition: Node, *branches: Node) -> Node:
    then, otherwise = alike(list(branches), "each answer of if()")
    return Branch(as_type(condition, "condition", "if()"), then, otherwise, then.type)


def _fill(*nodes: Node) -> Node:
    x, other = alike(list(nodes), "fill()")
    return Call(
        x.type,
        [x, other],
        lambda a, b: plain(a).fillna(plain(b)),
        lambda a, b: Snippet(f"{plain_code(x, a)}.fillna({plain_code(other, b)})"),
    )


def _extract(text: Node, given: Node) -> Node:
    pattern = _fixed(given, "text", "the pattern")
    try:
        groups = re.compile(pattern).groups  # compiled for the script's sake, and never matched
        if not groups:
            flags = re.match(r"(\(\?[a-z]+\))?", pattern)
            pattern = f"{flags[0]}({pattern[flags.end() :]})" if flags else pattern
        # Arrow's engine takes linear time whatever the pattern. It gives only named groups.
        search = _with_any_letters(pattern)
        whole = f"^(?s:.*?)(?:{search})(?s:.*)$"
        for each in (search, whole):
            pc.match_substring_regex(pa.array([""]), each)
    except (re.error, pa.ArrowInvalid, OverflowError, RecursionError) as error:
        reason = str(error).removeprefix("Invalid regular expression: ")
        raise SettingError(f"the pattern cannot be used: {reason}") from None

    def compute(cells: pd.Series) -> pd.Series:
        texts = pa.array(cells, pa.large_string())
        matching = pc.if_else(pc.match_substring_regex(texts, search), texts, None)
        found = pc.replace_substring_regex(matching, whole, r"\1", max_replacements=1)
        return pd.Series(pd.array(found, dtype="str"), cells.index).replace("", None)

    call = f".str.extract({pattern!r}).iloc[:, 0].replace('', None)"
    return _of_text("text", text, compute, call, may_fail=True)


def _with_any_letters(pattern: str) -> str:
    """In Python `\\w` takes in é, and in Arrow it does not."""

    def widened(found: re.Match[str]) -> str:
        if found[0].startswith("["):
            return re.sub(r"\\.", lambda one: r"\pL\pN_" if one[0] == r"\w" else one[0], found[0])
        return {r"\w": r"[\pL\pN_]", r"\W": r"[^\pL\pN_]"}.get(found[0], found[0])

    return re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", widened, pattern)


def _case(name: str, text: Node) -> Node:
    return _of_text("text", text, lambda cells: getattr(cells.str, name)(), f".str.{name}()")


def _length(text: Node) -> Node:
    return _of_text("number", text, lambda cells: cells.str.len().astype(float), ".str.len()")


def _number(x: Node) -> Node:
    if x.type != "text":
        return as_type(x, "number", "number()")
    call = ".astype('str').pipe(pd.to_numeric, errors='coerce')"
    return _of_text(
        "number", x, lambda v: pd.to_numeric(v, errors="coerce").astype(float), call, True
    )


def _text(x: Node) -> Node:
    if x.type == "date":
        return _method(
            "text", x, lambda v: v.dt.strftime("%Y-%m-%d").astype("str"), ".dt.strftime('%Y-%m-%d')"
        )
    if x.type not in ("number", "time"):
        return as_type(x, "text", "text()")
    return _method(
        "text",
        as_type(x, "number", "text()"),
        lambda values: (values + 0.0).astype("str").str.removesuffix(".0"),
        ".add(0.0).astype('str').str.removesuffix('.0')",
    )


def _part(name: str, date: Node) -> Node:
    if date.type == "time" and name in ("hour", "minute"):
        hours = as_type(date, "number", "")
        return (
            _of_number("floor")(hours)
            if name == "hour"
            else _method(
                "number",
                date,
                lambda v: v.dt.seconds // 60 % 60.0,
                ".dt.seconds.floordiv(60).mod(60)",
            )
        )
    date = as_type(date, "date", f"{name}()")
    return _method(
        "number", date, lambda v: getattr(v.dt, name).astype(float), f".dt.{name}.astype(float)"
    )


def _weekday(date: Node) -> Node:
    date = as_type(date, "date", "weekday()")
    return _method(
        "text", date, lambda values: values.dt.day_name().astype("str"), ".dt.day_name()"
    )


def _days(start: Node, end: Node) -> Node:
    return arithmetic("-", as_type(end, "date", "days()"), as_type(start, "date", "days()"))


FUNCTIONS = {
    "if": Function(
        "condition, then, otherwise", "one of two values; a gap if the condition has one", _if
    ),
    "fill": Function("x, other", "x, or the other value where x is a gap", _fill),
    "bin": Function(
        "x, cut, …", "the range that x lies in; a cut belongs to the range above it", _bin
    ),
    "log": Function("x", "the natural logarithm", _of_number("log", may_fail=True)),
    "log10": Function("x", "the logarithm to base 10", _of_number("log10", may_fail=True)),
    "exp": Function("x", "e to the power of x", _of_number("exp", may_fail=True)),
    "sqrt": Function("x", "the square root", _of_number("sqrt", may_fail=True)),
    "abs": Function("x", "x without its sign", _of_number("abs")),
    "round": Function("x, [digits]", "x rounded; a half goes to the even digit", _round),
    "floor": Function("x", "x rounded down", _of_number("floor")),
    "min": Function("a, b, …", "the least in the row, gaps aside", partial(_extreme, "min")),
    "max": Function("a, b, …", "the greatest in the row, gaps aside", partial(_extreme, "max")),
    "extract": Function(
        "text, 'pattern'", "what the pattern's first (group) matches, or else all of it", _extract
    ),
    "length": Function("text", "the number of characters", _length),
    "lower": Function("text", "the text in lower case", partial(_case, "lower")),
    "upper": Function("text", "the text in upper case", partial(_case, "upper")),
    "number": Function("x", "text read as a number", _number),
    "text": Function("x", "a number or a date as a category", _text),
    "year": Function("date", "the year", partial(_part, "year")),
    "month": Function("date", "the month, from 1 to 12", partial(_part, "month")),
    "day": Function("date", "the day of the month", partial(_part, "day")),
    "dayofyear": Function("date", "the day of the year", partial(_part, "day_of_year")),
    "weekday": Function("date", "the day's name, such as Monday", _weekday),
    "hour": Function("date", "the hour of a date or a time", partial(_part, "hour")),
    "minute": Function("date", "the minute of a date or a time", partial(_part, "minute")),
    "days": Function("from, to", "the days between two dates", _days),
}
OTHER_NAMES = {"ln": "log", "len": "length", "fillna": "fill", "coalesce": "fill", "ifelse": "if"}
"""What people type from other tools."""


def signature_of(name: str) -> str:
    return f"{name}({FUNCTIONS[name].parameters})"
