"""Lines of plain pandas that read a table's file to the same values, for exported scripts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from penguin_tui.data.cells import Cells, as_text
from penguin_tui.data.formats.sampling import drawn_code, sampled_code
from penguin_tui.data.formats.unpack import is_on_disk, path_of, stamp_of
from penguin_tui.data.infer.numbers import DECIMAL_COMMA, PLAIN
from penguin_tui.data.infer.typed import is_narrow_float, own_kind
from penguin_tui.data.origin import Layout, Rewrite
from penguin_tui.data.read import origin_of
from penguin_tui.data.table import Table
from penguin_tui.errors import WriteError

_WIDTH = 96
_MOST_LISTED = 12
_PANDAS_GAPS = frozenset(
    [
        "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
        "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
    ]
)  # fmt: skip
"""What `read_csv` takes for a gap by default, as its manual lists them."""


def reading_lines(table: Table, names: Iterable[str], variable: str = "df") -> list[str]:
    """Reads the table's rows into `variable`, with the named columns as the table has them."""
    origin, path = origin_of(table), _path(table)
    layout = origin.layout
    needed = dict.fromkeys(names)
    plans = [_plan(table, table.column(name).name) for name in needed]
    for name in needed if layout.reader == "read_json" else ():
        cells = origin.readings[name].cells
        if isinstance(cells, pd.Series) and cells.hasnans and infer_dtype(cells) == "integer":
            raise WriteError(f"pandas would round the long numbers in '{name}'; use a CSV file")
    options = dict(layout.options)
    lines = []
    if layout.reader == "read_csv" and layout.drawn and layout.drawn.size:
        options["skip_blank_lines"] = False  # they had their chance to be drawn too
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
    merged = [name for name in needed if layout.places[name] in layout.merged]
    lines += [f"{variable}[{name!r}] = {variable}[{name!r}].ffill()" for name in merged]
    lines += _sampling_lines(layout, variable)
    for name in merged:
        if gaps := np.flatnonzero(table.frame[name].isna()).tolist():
            lines.append(f"{variable}.loc[{gaps}, {name!r}] = None  # these are not merged cells")
    for plan in plans:
        lines += _conversion(table, plan, f"{variable}[{plan.name!r}]")
    opening = [line.format(df=variable, path=repr(path)) for line in layout.code]
    return [*(opening or _call(f"{variable} = pd.{layout.reader}", path, options)), *lines]


def _sampling_lines(layout: Layout, variable: str) -> list[str]:
    if (drawn := layout.drawn) is None:
        return []
    if not drawn.size:
        return [sampled_code(variable, drawn.rows, len(drawn.positions))]
    rows = f"np.setdiff1d({drawn_code(drawn.rows, drawn.size)}, {list(drawn.dropped)})"
    return [f"{variable} = {variable}.iloc[{rows}].reset_index(drop=True)"]


@dataclass
class _ColumnPlan:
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
    if source is None or not is_on_disk(source):
        raise WriteError("a script needs a file to read; save the table as a file and open that")
    if stamp_of(source) != origin_of(table).stamp:
        raise WriteError(
            f"{table.name} has changed since it was read, so a script would give another result; "
            "open it again"
        )
    if not origin_of(table).layout.reader:
        raise WriteError("pandas cannot read this file while it is packed; unpack it and open that")
    return str(path_of(source).resolve())


def _plan(table: Table, name: str) -> _ColumnPlan:
    cells, missing = origin_of(table).readings[name].cells, table.frame[name].isna()
    if not isinstance(cells, Cells) and own_kind(cells) == table.columns[name].kind:
        return _ColumnPlan(name, [], pd.Series([], dtype=str), spelled=False)
    texts = _texts(cells)
    gaps = sorted(texts[missing].dropna().unique())
    return _ColumnPlan(name, gaps, texts[~missing].drop_duplicates(), spelled=True)


def _texts(cells: Cells | pd.Series) -> pd.Series:
    return cells.spread_texts(cells.texts) if isinstance(cells, Cells) else as_text(cells)


def _finds_names(layout: Layout, plans: list[_ColumnPlan]) -> bool:
    return all(
        layout.labels[layout.places[plan.name]] == plan.name and layout.labels.count(plan.name) == 1
        for plan in plans
    )


def _row_options(layout: Layout, plans: list[_ColumnPlan]) -> dict[str, Any]:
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


def _value_options(layout: Layout, plans: list[_ColumnPlan], table: Table) -> dict[str, Any]:
    """Has the reader do all that it can, and takes that work off the plans."""
    origin, options = origin_of(table), dict[str, Any]()
    numbers = [plan for plan in plans if table.columns[plan.name].kind == "number"]
    rewrites = {plan.name: origin.readings[plan.name].rewrites for plan in plans}
    commas = layout.reader == "read_csv" and (DECIMAL_COMMA,) in rewrites.values()
    commas = commas and not any(plan.kept.str.contains(r"\.").any() for plan in numbers)
    readable = rf" *{PLAIN} *".replace(r"\.", "," if commas else r"\.")
    listed = {plan.name: plan.gaps for plan in plans if len(plan.gaps) <= _MOST_LISTED}
    strings = []
    for plan in plans:
        fits = plan.kept.str.fullmatch(readable)
        if any(plan is number for number in numbers):
            # Rows outside a sample may hold words that no list of gaps foresees.
            whole = plan.name in listed and origin.positions is None
            plain = (
                rewrites[plan.name] == ((DECIMAL_COMMA,) if commas else ())
                or not rewrites[plan.name]
            )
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
    implied = frozenset() if kept.isin(_PANDAS_GAPS).any() else _PANDAS_GAPS
    if not implied:
        options["keep_default_na"] = False
    own = {name: [gap for gap in gaps if gap not in implied] for name, gaps in listed.items()}
    own = {name: gaps for name, gaps in own.items() if gaps}
    if shared := sorted({gap for gaps in own.values() for gap in gaps}):
        clashing = kept.isin(shared).any() or any(re.fullmatch(PLAIN, gap) for gap in shared)
        options["na_values"] = own if clashing else shared
    return options


def _conversion(table: Table, plan: _ColumnPlan, target: str) -> list[str]:
    reading, values = origin_of(table).readings[plan.name], table.frame[plan.name]
    cells, kind, source = reading.cells, table.columns[plan.name].kind, target
    lines = []
    if not isinstance(cells, Cells):
        if not plan.spelled:
            return _typed_conversion(cells, values, target)
        if cells.dtype.kind == "b":
            source += ".map({True: 'True', False: 'False'})"
        elif cells.dtype != "str":
            source += ".astype(str)"
            if cells.dtype.kind in "fiu":
                source += ".str.removesuffix('.0')"
    elif not plan.spelled:
        return []
    if plan.gaps and (kind in ("category", "text") or len(plan.gaps) <= _MOST_LISTED):
        source += f".replace({plan.gaps!r}, None)"
    trimmed = plan.kept.str.strip()
    if (trimmed != plan.kept).any():
        source += ".str.strip()"
    if kind == "number":
        source = f"pd.to_numeric({source}{_rewriting(reading.rewrites)}, errors='coerce')"
        if codes := table.columns[plan.name].codes:
            source += f".replace({list(codes)}, float('nan'))"
        if len(plan.gaps) > _MOST_LISTED:
            source += ".replace([float('inf'), float('-inf')], float('nan'))"
    elif kind == "time":
        source = f"pd.to_timedelta({source}{_rewriting(reading.rewrites)}, errors='coerce')"
    elif kind == "date":
        if len(reading.formats) > 1 and source != target:
            lines, source = [f"{target} = {source}"], target
        first, *others = (
            f"pd.to_datetime({source}, format={shape!r}, errors='coerce'"
            + (", utc=True).dt.tz_localize(None)" if reading.zoned else ")")
            for shape in reading.formats or ("ISO8601",)
        )
        source = first + "".join(f".fillna({other})" for other in others)
    elif kind == "category":
        pairs = zip(trimmed, values[trimmed.index], strict=True)
        if respelled := {old: new for old, new in pairs if old != new}:
            source += f".replace({respelled!r})"
    return [*lines, f"{target} = {source}"] if source != target else []


def _rewriting(rewrites: Iterable[Rewrite]) -> str:
    calls = []
    for pattern, replacement in rewrites:
        regex = ", regex=True" if re.search(r"[\[\\^]", pattern) else ""
        calls.append(f".str.replace({pattern!r}, {replacement!r}{regex})")
    return "".join(calls)


def _typed_conversion(cells: pd.Series, values: pd.Series, target: str) -> list[str]:
    source = target
    if cells.dtype.kind == "M":
        if getattr(cells.dtype, "tz", None):
            source += ".dt.tz_convert(None)"
    elif cells.dtype.kind != "m":
        if values.dtype.kind == "f" and cells.dtype != np.float64:
            source += ".astype(str).astype(float)" if is_narrow_float(cells) else ".astype(float)"
        if lost := cells[values.isna()].dropna().unique().tolist():
            listed = ", ".join(f"float('{value}')" for value in lost)
            source += f".replace([{listed}], float('nan'))"
    return [f"{target} = {source}"] if source != target else []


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
