"""Lines of plain pandas that read a table's file to the same values, for exported scripts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.io.parsers.readers import STR_NA_VALUES

from penguin_tui.errors import WriteError
from penguin_tui.table.cells import Cells, as_text
from penguin_tui.table.columns import own_kind
from penguin_tui.table.filters import NEGATIONS, Filter, parse_filter
from penguin_tui.table.grid import Layout
from penguin_tui.table.numbers import DECIMAL_COMMA, PLAIN
from penguin_tui.table.read import SAMPLE_SEED, origin_of
from penguin_tui.table.table import Table, cell_text
from penguin_tui.table.unpack import path_of

_WIDTH = 96
_MOST_LISTED = 12


def pandas_lines(
    table: Table, names: Sequence[str], where: Sequence[str], variable: str = "df"
) -> list[str]:
    """Reads the table's rows into `variable`, with the named columns as the table has them."""
    origin, path = origin_of(table), _path(table)
    layout = origin.layout
    filters = [parse_filter(table, text) for text in where]
    needed = dict.fromkeys([*names, *(rule.column for rule in filters)])
    plans = [_plan(table, table.column(name).name) for name in needed]
    for name in needed if layout.reader == "read_json" else ():
        cells = origin.readings[name].cells
        if isinstance(cells, pd.Series) and cells.hasnans and infer_dtype(cells) == "integer":
            raise WriteError(f"pandas would round the long numbers in '{name}'; use a CSV file")
    options = dict(layout.options)
    lines = []
    if layout.reader in ("read_csv", "read_excel"):
        options |= _row_options(layout, plans) | _value_options(layout, plans, table)
    elif layout.reader == "read_json" and layout.rows:
        options["nrows"] = layout.rows
    elif layout.rows:
        lines.append(f"{variable} = {variable}.head({layout.rows})")
    if layout.reset_index:
        lines.append(f"{variable} = {variable}.reset_index()")
    if "header" not in options and not _finds_names(layout, plans):
        lines.append(f"{variable}.columns = {list(table.columns)!r}")
    if origin.positions is not None:
        sample = f"sample({len(table)}, random_state={SAMPLE_SEED})"
        lines.append(f"{variable} = {variable}.{sample}.sort_index(ignore_index=True)")
    for plan in plans:
        lines += _conversion(table, plan, f"{variable}[{plan.name!r}]")
    for rule in filters:
        lines.append(f"{variable} = {variable}[{_condition(table, rule, variable)}]")
    return [*_call(f"{variable} = pd.{layout.reader}", path, options), *lines]


@dataclass
class _Plan:
    """What a column needs, given what its cells are and what became of them."""

    name: str
    gaps: list[str]
    """The spellings that are to be made gaps."""
    kept: pd.Series
    """The spellings that have a value."""
    spelled: bool
    """Whether the column arrives as strings, and so may need converting."""


def _path(table: Table) -> str:
    source = table.source
    if source is None or source.path == "-" or not path_of(source).is_file():
        raise WriteError("a script needs a file to read; save the table as a file and open that")
    if not origin_of(table).layout.reader:
        raise WriteError("pandas cannot read this file while it is packed; unpack it and open that")
    return str(path_of(source).resolve())


def _plan(table: Table, name: str) -> _Plan:
    cells, missing = origin_of(table).readings[name].cells, table.frame[name].isna()
    if not isinstance(cells, Cells) and own_kind(cells) == table.columns[name].kind:
        return _Plan(name, [], pd.Series([], dtype=str), spelled=False)
    texts = _texts(cells)
    gaps = sorted(texts[missing].dropna().unique())
    return _Plan(name, gaps, texts[~missing].drop_duplicates(), spelled=True)


def _texts(cells: Cells | pd.Series) -> pd.Series:
    return cells.spread_texts(cells.texts) if isinstance(cells, Cells) else as_text(cells)


def _finds_names(layout: Layout, plans: list[_Plan]) -> bool:
    return all(
        layout.labels[layout.places[plan.name]] == plan.name and layout.labels.count(plan.name) == 1
        for plan in plans
    )


def _row_options(layout: Layout, plans: list[_Plan]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    header = layout.header if any(layout.labels) and _finds_names(layout, plans) else None
    if header is None:
        names = {place: name for name, place in layout.places.items()}
        options["header"] = None
        options["names"] = [names.get(place, place) for place in range(len(layout.labels))]
    skipped = [*(row for row in range(layout.body) if row != header), *layout.skipped]
    if skipped == list(range(len(skipped))):
        options |= {"skiprows": len(skipped)} if skipped else {}
    elif len(skipped) > _MOST_LISTED and len(set(np.diff(skipped))) == 1:
        options["skiprows"] = range(skipped[0], skipped[-1] + 1, skipped[1] - skipped[0])
    else:
        options["skiprows"] = skipped
    return options | ({"nrows": layout.rows} if layout.rows else {})


def _value_options(layout: Layout, plans: list[_Plan], table: Table) -> dict[str, Any]:
    """Has the reader do all that it can, and takes that work off the plans."""
    origin, options = origin_of(table), dict[str, Any]()
    numbers = [plan for plan in plans if table.columns[plan.name].kind == "number"]
    steps = {plan.name: origin.readings[plan.name].steps for plan in plans}
    commas = layout.reader == "read_csv" and (DECIMAL_COMMA,) in steps.values()
    commas = commas and not any(plan.kept.str.contains(r"\.").any() for plan in numbers)
    readable = rf" *{PLAIN} *".replace(r"\.", "," if commas else r"\.")
    listed = {plan.name: plan.gaps for plan in plans if len(plan.gaps) <= _MOST_LISTED}
    strings = []
    for plan in plans:
        fits = plan.kept.str.fullmatch(readable)
        if any(plan is number for number in numbers):
            # Rows outside a sample may hold words that no list of gaps foresees.
            whole = plan.name in listed and origin.positions is None
            plain = steps[plan.name] == ((DECIMAL_COMMA,) if commas else ()) or not steps[plan.name]
            small = not (table.frame[plan.name].abs() >= 2**63).any()
            plan.spelled = not (whole and plain and small and fits.all())
            guessable = plan.spelled
        else:
            words = plan.kept.str.fullmatch(r"(?i) *(true|false|[+-]?inf(inity)?|nan) *")
            guessable = fits.any() or words.any() or plan.kept.empty
            guessable = guessable or layout.reader == "read_excel"
        strings += [plan.name] if guessable else []
        plan.gaps = [] if plan.name in listed else plan.gaps
    if commas:
        options["decimal"] = ","
    if strings:
        options["dtype"] = dict.fromkeys(strings, str)
    kept = pd.concat([plan.kept for plan in plans]) if plans else pd.Series([], dtype=str)
    implied = set() if kept.isin(STR_NA_VALUES).any() else STR_NA_VALUES
    if not implied:
        options["keep_default_na"] = False
    own = {name: [gap for gap in gaps if gap not in implied] for name, gaps in listed.items()}
    own = {name: gaps for name, gaps in own.items() if gaps}
    if shared := sorted({gap for gaps in own.values() for gap in gaps}):
        clashing = kept.isin(shared).any() or any(re.fullmatch(PLAIN, gap) for gap in shared)
        options["na_values"] = own if clashing else shared
    return options


def _conversion(table: Table, plan: _Plan, target: str) -> list[str]:
    reading, values = origin_of(table).readings[plan.name], table.frame[plan.name]
    cells, kind, source = reading.cells, table.columns[plan.name].kind, target
    lines = []
    if not isinstance(cells, Cells):
        if not plan.spelled:
            return _typed_conversion(cells, values, target)
        if cells.dtype.kind == "b":
            source += ".map({True: 'True', False: 'False'})"
        elif cells.dtype != "str":
            source += ".astype(str)" + ".str.removesuffix('.0')" * (cells.dtype.kind in "fiu")
    elif not plan.spelled:
        return []
    if plan.gaps and (kind in ("category", "text") or len(plan.gaps) <= _MOST_LISTED):
        source += f".replace({plan.gaps!r}, None)"
    trimmed = plan.kept.str.strip()
    source += ".str.strip()" * bool((trimmed != plan.kept).any())
    if kind == "number":
        for pattern, replacement in reading.steps:
            regex = ", regex=True" * bool(re.search(r"[\[\\]", pattern))
            source += f".str.replace({pattern!r}, {replacement!r}{regex})"
        source = f"pd.to_numeric({source}, errors='coerce')"
        if len(plan.gaps) > _MOST_LISTED:
            source += ".replace([float('inf'), float('-inf')], float('nan'))"
    elif kind == "date":
        if len(reading.formats) > 1 and source != target:
            lines, source = [f"{target} = {source}"], target
        zoned = any("UTC" in note for note in reading.notes)
        first, *others = (
            f"pd.to_datetime({source}, format={shape!r}, errors='coerce'"
            + (", utc=True).dt.tz_localize(None)" if zoned else ")")
            for shape in reading.formats or ("ISO8601",)
        )
        source = first + "".join(f".fillna({other})" for other in others)
    elif kind == "category":
        pairs = zip(trimmed, values[trimmed.index], strict=True)
        if respelled := {old: new for old, new in pairs if old != new}:
            source += f".replace({respelled!r})"
    return [*lines, f"{target} = {source}"] if source != target else []


def _typed_conversion(cells: pd.Series, values: pd.Series, target: str) -> list[str]:
    source = target
    if cells.dtype.kind == "M":
        source += ".dt.tz_convert(None)" * bool(getattr(cells.dtype, "tz", None))
    else:
        source += ".astype(float)" * (values.dtype.kind == "f" and cells.dtype != np.float64)
        if lost := cells[values.isna()].dropna().unique().tolist():
            listed = ", ".join(f"float('{value}')" for value in lost)
            source += f".replace([{listed}], float('nan'))"
    return [f"{target} = {source}"] if source != target else []


def _condition(table: Table, rule: Filter, variable: str) -> str:
    column, cells = table.columns[rule.column], f"{variable}[{rule.column!r}]"
    test, negated = NEGATIONS.get(rule.operator, rule.operator), rule.operator in NEGATIONS
    if test == "is missing":
        return f"{cells}.notna()" if negated else f"{cells}.isna()"
    subject, operands = cells, rule.operands(column)
    if column.kind == "date":
        values = table.frame[rule.column]
        subject += ".dt.normalize()" * bool(rule.by_day and (values.dt.normalize() < values).any())
        shown = [f"pd.Timestamp({cell_text(operand)!r})" for operand in operands]
    else:
        shown = list(map(repr, operands))
    if test == "contains":
        passing = f"{cells}.str.contains({shown[0]}, case=False, regex=False)"
    elif test in ("==", "in") and (len(shown) != 1 or negated):
        passing = f"{subject}.isin([{', '.join(shown)}])"
    else:
        passing = f"{subject} {'==' if test == 'in' else test} {shown[0]}"
    return f"{cells}.notna() & ~{passing}" if negated else passing


def _call(function: str, path: str, options: Mapping[str, Any]) -> list[str]:
    arguments = [repr(path), *(f"{key}={_literal(value)}" for key, value in options.items())]
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _WIDTH or not options:
        return [line]
    return [f"{function}(", *(f"    {argument}," for argument in arguments), ")"]


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(item)}" for key, item in value.items()) + "}"
    return "str" if value is str else repr(value)
