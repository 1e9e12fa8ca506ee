"""From text to nodes. The parser knows the columns, so names and values seldom need quotes."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from penguin_tui.data.expressions import operators
from penguin_tui.data.expressions.conditions import (
    DAY,
    OPERATOR,
    OPERATORS_OF_GAPS,
    QUOTED,
    category_of,
    condition_on,
    list_items,
    unquote,
)
from penguin_tui.data.expressions.functions import FUNCTIONS, OTHER_NAMES, signature_of
from penguin_tui.data.expressions.nodes import ColumnValue, Constant, Logic, Node, Test
from penguin_tui.data.infer.times import looks_like_time
from penguin_tui.errors import SettingError, unknown
from penguin_tui.spec.columns import Column

MOST_CHARACTERS, MOST_DEPTH, MOST_TERMS = 10_000, 24, 150
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_WORDS = {"or": r"or\b|\|\|?", "and": r"and\b|&&?"}
_JOINT = re.compile(r"(?i)\s+(?:and|or|&&?|\|\|?)(?:\s+|(?=\()|$)")


class ExpressionError(SettingError):
    """A mistake, and where in the text it is."""

    def __init__(self, message: str, at: int = 0) -> None:
        super().__init__(message)
        self.at = at


class Mention(NamedTuple):
    start: int
    end: int
    name: str


class Parser:
    def __init__(self, text: str, columns: Mapping[str, Column]) -> None:
        self.text, self.columns, self.at = text, columns, 0
        self.mentions: list[Mention] = []
        self._brackets: list[bool] = []
        """For each open bracket, whether it is a function's."""
        self._depth = self._terms = 0

    def whole(self) -> Node:
        if len(self.text) > MOST_CHARACTERS:
            raise ExpressionError(f"an expression has at most {MOST_CHARACTERS:,} characters")
        node = self._either()
        if rest := self.text[self._skip() :]:
            raise ExpressionError(
                f"'{rest[:20]}' cannot follow here; an operator may be missing", self.at
            )
        return node

    def _skip(self) -> int:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.at

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern, re.I).match(self.text, self._skip())
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    @contextmanager
    def _blamed_on(self, at: int) -> Iterator[None]:
        try:
            yield
        except SettingError as error:
            raise (
                error if isinstance(error, ExpressionError) else ExpressionError(str(error), at)
            ) from None

    def _nested(self, parse: Callable[[], Node]) -> Node:
        self._depth += 1
        try:
            if self._depth > MOST_DEPTH:
                raise ExpressionError(
                    f"this is nested over {MOST_DEPTH} deep; use a column for a part", self.at
                )
            return parse()
        finally:
            self._depth -= 1

    def _count_term(self) -> None:
        self._terms += 1
        if self._terms > MOST_TERMS:
            raise ExpressionError(
                f"this has over {MOST_TERMS} terms; use a column for a part", self.at
            )

    def _either(self) -> Node:
        return self._joined("or", lambda: self._joined("and", self._condition))

    def _joined(self, word: str, parse: Callable[[], Node]) -> Node:
        parts = [(self._skip(), parse())]
        while self._take(_WORDS[word]):
            parts.append((self._skip(), parse()))
        return (
            parts[0][1]
            if len(parts) == 1
            else Logic(word, [self._as_condition(*one, word) for one in parts])
        )

    def _as_condition(self, at: int, node: Node, word: str) -> Node:
        with self._blamed_on(at):
            return operators.as_type(node, "condition", f"'{word}'")

    def _condition(self) -> Node:
        start = self._skip()
        # A name may hold anything, even operators, so a name before an operator is tried first.
        tested = [one for one in self._names_here("\"'`") if OPERATOR.match(self.text, one.end)]
        if tested:
            left: Node = self._column(tested[0])
        elif not self._names_here("") and self._take(r"not\b"):
            return Logic(
                "not", [self._as_condition(self._skip(), self._nested(self._condition), "not")]
            )
        else:
            left = self._sum()
        if not (found := OPERATOR.match(self.text, len(self.text[: self.at].rstrip()))):
            return left
        title, self.at = self.text[start : found.start()], found.end()
        test = " ".join(found[1].lower().split())
        with self._blamed_on(self.at):
            return self._against(left, title, "==" if test == "=" else test)

    def _against(self, left: Node, title: str, test: str) -> Node:
        left = operators.as_type(left, "text", "") if left.type == "condition" else left
        assert left.type != "condition"
        column = left.column if isinstance(left, ColumnValue) else Column(title, left.type)
        if test in OPERATORS_OF_GAPS:
            return Test(left, column, condition_on(column, test, ""))
        end = self._end_of_value(column, test)
        typed = self.text[self.at : end].strip()
        if (
            not test[0].isalpha()
            and not self._is_value(column, typed)
            and (right := self._other_side(column))
        ):
            return operators.comparison(test, left, right)
        condition, self.at = condition_on(column, test, typed), end
        return Test(left, column, condition)

    def _is_value(self, column: Column, typed: str) -> bool:
        if not typed or QUOTED.fullmatch(typed):
            return not (typed.startswith("`") and unquote(typed) in self.columns)
        if column.kind == "number":
            return bool(_NUMBER.fullmatch(typed.lstrip("+-")))
        if column.is_amount:
            return bool(DAY.match(typed)) or looks_like_time(typed)
        return bool(category_of(column, typed))

    def _other_side(self, column: Column) -> Node | None:
        """An expression to compare with. Words that make none are a value."""
        start, mentioned, brackets = self.at, len(self.mentions), len(self._brackets)
        try:
            right = self._nested(self._sum)
        except ExpressionError:
            if self._terms > MOST_TERMS or (
                column.is_amount and re.search(r"[-+*/(`]", self.text[start : self.at + 1])
            ):
                raise
        else:
            at_end = self.at >= len(self.text.rstrip()) or re.match(
                r"(?i)\s*([,)&|]|and\b|or\b)", self.text[self.at :]
            )
            if at_end and (column.is_amount or len(self.mentions) > mentioned):
                return right
        self.at = start
        del self.mentions[mentioned:], self._brackets[brackets:]
        return None

    def _end_of_value(self, column: Column, test: str) -> int:
        """A category may hold `and` or a bracket, so the longest one that is known wins."""
        ends, is_list = list(self._possible_ends(test)), test in ("in", "not in")
        for end in reversed(ends[:8]) if column.categories and len(ends) > 1 else ():
            if typed := self.text[self.at : end].strip():
                items = list_items(column, typed) if is_list and typed.strip("()[], ") else [typed]
                if all(category_of(column, unquote(item)) for item in items):
                    return end
        return next(end for end in ends if self._leads_on(end) or column.is_amount)

    def _possible_ends(self, test: str) -> Iterator[int]:
        at, depth, in_call = self.at, 0, self._brackets[-1:] == [True]
        while at < len(self.text):
            mark, begins = self.text[at], at == self.at or self.text[at - 1] in " ,(["
            if begins and mark in "\"'`" and (quoted := QUOTED.match(self.text, at)):
                at += len(quoted[0].rstrip())
                continue
            closes = (mark == ")" and self._brackets) or (mark == "," and in_call)
            if depth <= 0 and (closes or _JOINT.match(self.text, at)):
                yield at
            depth += (mark in "([") - (mark in ")]")
            at += 1
        yield len(self.text)

    def _leads_on(self, end: int) -> bool:
        """After `and` comes a condition; in `contains salt and pepper` the value goes on."""
        if not (joint := _JOINT.match(self.text, end)) or self.text[end - 1] in "\"'`":
            return True
        rest = self.text[joint.end() :]
        return not rest or bool(
            OPERATOR.search(rest)
            or re.match(r"(?i)not\b|\(", rest)
            or self._names_here("`", joint.end())
        )

    def _sum(self) -> Node:
        return self._chain(r"[+-]", lambda: self._chain(r"\*(?!\*)|[/%]", self._signed))

    def _chain(self, symbols: str, parse: Callable[[], Node]) -> Node:
        node, before = parse(), self.at
        while symbol := self._take(symbols):
            with self._blamed_on(self.at - 1):
                node, before = operators.arithmetic(symbol, node, parse()), self.at
        self.at = max(before, len(self.text[: self.at].rstrip()))
        return node

    def _signed(self) -> Node:
        with self._blamed_on(self._skip()):
            if not self._names_here("") and (sign := self._take(r"[-+]")):
                node = self._nested(self._signed)
                return operators.negated(node) if sign == "-" else node
            node = self._term()
            if symbol := self._take(r"\*\*|\^"):
                return operators.arithmetic(symbol, node, self._nested(self._signed))
            return node

    def _term(self) -> Node:
        start, names = self._skip(), self._names_here("`")
        call = re.compile(r"(\w+)\s*\(").match(self.text, start)
        number = _NUMBER.match(self.text, start)
        longest = max(
            call.end() if call and self._function(call[1]) else 0, number.end() if number else 0
        )
        if names and names[0].end > longest:
            return self._column(names[0])
        self._count_term()
        if call and not number:
            self.at = call.end()
            return self._call(call[1])
        if number:
            self.at = number.end()
            if not math.isfinite(float(number[0])):
                raise SettingError("this number is too large")
            return Constant(float(number[0]), "number")
        if self._take(r"\("):
            return self._bracketed(False)[0]
        quoted = QUOTED.match(self.text, start)
        if quoted and quoted[1] != "`":
            self.at = start + len(quoted[0].rstrip())
            return Constant(unquote(quoted[0]), "text")
        raise self._no_term(unquote(quoted[0]) if quoted else self.text[start:])

    def _no_term(self, rest: str) -> SettingError:
        if rest[:1] in ("'", '"', "`"):
            return SettingError("this quote is never closed")
        name = (
            rest
            if self.text[self.at :][:1] == "`"
            else re.split(r"\s*[-+*/%^(),<>=!]|\s+(?:is|in|not|contains|and|or)\b", rest)[0]
        )
        if not name:
            return SettingError("a column, a number or a function must come here")
        return unknown("column", name.strip(), self.columns)

    def _function(self, name: str) -> str | None:
        name = OTHER_NAMES.get(name.lower(), name.lower())
        return name if name in FUNCTIONS else None

    def _call(self, typed: str) -> Node:
        if (name := self._function(typed)) is None:
            raise unknown("function", typed, FUNCTIONS)
        arguments = self._bracketed(True)
        if len(arguments) not in FUNCTIONS[name].counts:
            raise SettingError(f"write it as {signature_of(name)}")
        return FUNCTIONS[name].make(*arguments)

    def _bracketed(self, of_function: bool) -> list[Node]:
        self._brackets.append(of_function)
        nodes = [self._nested(self._either)]
        while of_function and self._take(","):
            nodes.append(self._nested(self._either))
        if not self._take(r"\)"):
            raise ExpressionError("a ')' must come here", self.at)
        self._brackets.pop()
        return nodes

    def _column(self, mention: Mention) -> Node:
        self._count_term()
        self.mentions.append(mention)
        self.at = mention.end
        return ColumnValue(self.columns[mention.name])

    def _names_here(self, quotes: str, start: int | None = None) -> list[Mention]:
        """The columns whose names start here: the longest first, and then the one in this case."""
        text, start = self.text, self._skip() if start is None else start
        quoted = QUOTED.match(text, start) if text[start : start + 1] in tuple(quotes) else None
        if quoted:
            typed, end = unquote(quoted[0]), start + len(quoted[0].rstrip())
            found = [
                (name != typed, Mention(start, end, name))
                for name in self.columns
                if name.lower() == typed.lower()
            ]
        else:
            found = [
                (not text.startswith(name, start), Mention(start, end, name))
                for name in self.columns
                if text[start : (end := start + len(name))].lower() == name.lower()
                and not re.fullmatch(r"\w\w", text[end - 1 : end + 1])
            ]
        return [one for _, one in sorted(found, key=lambda pair: (-pair[1].end, pair[0]))]
