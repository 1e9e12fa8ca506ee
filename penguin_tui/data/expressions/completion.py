"""Help while an expression is being typed: what could come next, and the function at hand."""

import re
from collections.abc import Iterator
from itertools import islice

from penguin_tui.data.expressions.conditions import (
    OPERATOR,
    OPERATORS_OF_GAPS,
    QUOTED,
    operators_of,
    spell_subject,
    spell_value,
)
from penguin_tui.data.expressions.expression import spelled_name
from penguin_tui.data.expressions.functions import FUNCTIONS, signature_of
from penguin_tui.data.table import Table
from penguin_tui.spec.columns import Column

_MOST_COMPLETIONS = 50
_CLAUSE_STARTS = re.compile(r"(?i)\A\s*|(?:\s(?:and|or)\s|\bnot\s|\()\s*")
_TERM_STARTS = re.compile(r"(?i)\A\s*|(?:[-+*/%^(,<>=]|\s(?:and|or)\s|\bnot\s)\s*")


def completions(table: Table, text: str, is_filter: bool = True) -> list[str]:
    """Whole lines that continue `text`: columns and functions, then operators, then values."""
    lines = (
        line for line in _continuations(table, text, is_filter) if line.lower() != text.lower()
    )
    return list(islice(dict.fromkeys(lines), _MOST_COMPLETIONS))


def _continuations(table: Table, text: str, is_filter: bool) -> Iterator[str]:
    clauses = [found.end() for found in _CLAUSE_STARTS.finditer(text)][-3:]
    tests = [
        text[:start] + line
        for start in clauses
        for column in table.columns.values()
        for line in islice(_tests(column, text[start:], is_filter), _MOST_COMPLETIONS)
    ]
    yield from tests
    for start in [found.end() for found in _TERM_STARTS.finditer(text)][-3:]:
        begun, is_subject = text[start:].lower(), is_filter and start in clauses
        if not begun and not is_subject and text.rstrip()[-1:] in ("<", ">", "="):
            continue  # a value is likelier than a name
        for name in table.columns:
            if name.lower().startswith(begun.lstrip("`")):
                yield text[:start] + (
                    f"{spell_subject(name)} " if is_subject else spelled_name(name)
                )
        if not tests:
            yield from (f"{text[:start]}{name}(" for name in FUNCTIONS if name.startswith(begun))


def _tests(column: Column, text: str, offers_operators: bool) -> Iterator[str]:
    """Operators and values, for a clause that starts with this column's name."""
    spellings = spell_subject(column.name), spelled_name(column.name), column.name
    spelled = next((one for one in spellings if text.lower().startswith(one.lower())), None)
    if spelled is None:
        return
    begun = text[len(spelled) :].lstrip().lower()
    for test in operators_of(column) if offers_operators else ():
        if test.startswith(begun):
            yield f"{spelled} {test}" + ("" if test in OPERATORS_OF_GAPS else " ")
    found = OPERATOR.match(text, len(spelled))
    if found and (test := " ".join(found[1].lower().split())) in ("=", "==", "!=", "in", "not in"):
        listed, rest = test.endswith("in"), text[found.end() :]
        begun = rest.rpartition(",")[2].lstrip() if listed else rest
        before = text.removesuffix(begun)
        before += "" if begun or before.endswith(" ") else " "
        start = begun.lstrip("\"'`").lower()
        fitting = (value for value in column.categories if value.lower().startswith(start))
        yield from (before + spell_value(value, listed) for value in fitting)


def help_at(text: str) -> str:
    """A line on the innermost function that is open at the end of the text."""
    open_calls: list[str] = []
    for found in re.finditer(r"(\w*)\s*\(|\)", QUOTED.sub("", text)):
        open_calls = open_calls[:-1] if found[0] == ")" else [*open_calls, found[1].lower()]
    name = next((name for name in reversed(open_calls) if name in FUNCTIONS), None)
    return f"{signature_of(name)}: {FUNCTIONS[name].help}" if name else ""
