"""Changing the list of steps: from options, from what is typed, and when a name changes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from penguin_tui import words
from penguin_tui.data.expressions.conditions import unquote
from penguin_tui.data.expressions.expression import parse_filter, parse_value
from penguin_tui.data.expressions.parser import ExpressionError
from penguin_tui.data.steps import Derive, Filter, Rename, SetKind, Step, Steps, with_kinds
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table, name_among
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import KindChoice, kind_named
from penguin_tui.spec.table_options import StepOptions

_DEFINITION = re.compile(
    r"""\s*(`(?:[^`]|``)+`|"[^"]+"|'[^']+'|[^=<>!`'"]*[^=<>!`'"\s])\s*=(?!=)\s*"""
)


def split_definition(text: str) -> tuple[str, int]:
    """The name in `NAME = EXPRESSION`, and where the expression starts."""
    if not (found := _DEFINITION.match(text)):
        raise ExpressionError(
            "write a name, = and an expression, as in 'kg = mass / 1000'", len(text)
        )
    return unquote(found[1]), found.end()


def derive_step(table: Table, text: str) -> Derive:
    name, start = split_definition(text)
    if name in table.columns:
        raise ExpressionError(f"there is a column '{name}' already; pick another name")
    try:
        parse_value(table, text[start:])
    except ExpressionError as error:
        raise ExpressionError(str(error), start + error.at) from None
    return Derive(name, text[start:].strip())


def filter_step(table: Table, text: str) -> Filter:
    return Filter(str(parse_filter(table, text)))


def with_names(subset: Subset, steps: Steps, names: Mapping[str, str]) -> Steps:
    """The steps, with these columns renamed in all of them. Only `subset`'s file matters."""
    kinds = [step for step in steps if isinstance(step, SetKind)]
    table = subset.stages[0].table if not kinds else subset.with_steps(kinds).table
    table, pairs = table.head(0), {name: name for name in table.columns}
    later: list[Step] = []
    for step in steps[len(kinds) :]:
        if isinstance(step, Rename):
            pairs |= step.pairs
        else:
            later.append(step.renamed(table, names))
        table = step.apply(table)
    pairs = {old: names.get(now, now) for old, now in pairs.items()}
    changed = tuple((old, new) for old, new in pairs.items() if old != new)
    return *kinds, *([Rename(changed)] if changed else []), *later


def with_kind_of(subset: Subset, name: str, kind: KindChoice) -> Steps:
    """The steps, with a column as another kind. A derived one has its expression wrapped."""
    table = subset.table
    if name not in table.sources:
        return with_kinds(subset.steps, [(table.file_names.get(name, name), kind)])
    if kind not in ("number", "category", "text"):
        raise SettingError(f"'{name}' is derived, so it can only be made a number or a category")
    function = "number" if kind == "number" else "text"
    return tuple(
        replace(step, text=f"{function}({step.text})")
        if isinstance(step, Derive) and step.column == name
        else step
        for step in subset.steps
    )


def shaped(
    subset: Subset, options: StepOptions, kinds: Iterable[tuple[str, KindChoice]] = ()
) -> Subset:
    """The subset with the options' steps: kinds, names, derived columns, and then filters.

    A kind goes by a column's name in the file, its new name, or the name of a derived column.
    """
    waiting = {name: kind_named(kind) for name, kind in kinds}
    in_file = [(name, waiting.pop(name)) for name in subset.as_read.columns if name in waiting]
    subset = subset.with_steps(with_kinds(subset.steps, in_file))
    if names := _new_names(subset.table, options):
        subset = subset.with_steps(with_names(subset, subset.steps, names))
    renamed = [name for name in subset.table.file_names if name in waiting]
    subset = _with_kinds_of(subset, {name: waiting.pop(name) for name in renamed})
    for text in options.derive:
        subset, name = _with_definition(subset, text), split_definition(text)[0]
        subset = _with_kinds_of(subset, {name: waiting.pop(name)} if name in waiting else {})
    subset = _with_kinds_of(subset, waiting)  # those in another letter case, or unknown
    filters = [filter_step(subset.table, text) for text in options.where]
    return subset.with_steps([*subset.steps, *filters])


def _with_kinds_of(subset: Subset, kinds: Mapping[str, KindChoice]) -> Subset:
    for name, kind in kinds.items():
        subset = subset.with_steps(with_kind_of(subset, subset.table.column(name).name, kind))
    return subset


def _new_names(table: Table, options: StepOptions) -> dict[str, str]:
    """Columns go by their names in the file first, so that the same options work on a workspace."""
    in_file = table.names_now
    names = {}
    if options.names:
        if len(options.names) != len(in_file):
            given = words.count(len(options.names), "name")
            raise SettingError(f"--names has {given} for {words.count(len(in_file), 'column')}")
        names = dict(zip(in_file.values(), map(str.strip, options.names), strict=True))
    known = (
        {name: name for name in table.columns} | {new: now for now, new in names.items()} | in_file
    )
    return names | {known[name_among(known, old)]: new for old, new in options.rename}


def _with_definition(subset: Subset, text: str) -> Subset:
    """A column that an earlier step derives gets the new expression there."""
    name, steps = split_definition(text)[0], list(subset.steps)
    for at, (step, table) in enumerate(subset.taken):
        if isinstance(step, Derive) and step.column == name:
            steps[at] = derive_step(table, text)
            return subset.with_steps(steps)
    return subset.with_steps([*steps, derive_step(subset.table, text)])


def names_between(before: Table, after: Table) -> dict[str, str]:
    """The file's columns that go by other names in the second table."""
    now = after.names_now
    pairs = ((name, now.get(in_file, name)) for in_file, name in before.names_now.items())
    return {old: new for old, new in pairs if old != new}
