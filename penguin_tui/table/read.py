"""Open a table."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from penguin_tui.errors import ReadError
from penguin_tui.spec import Kind, Source
from penguin_tui.table.table import Column, Table


def read_table(source: Source) -> Table:
    return replace(from_frame(_read(source), _name(source), source.kinds), source=source)


def preview(source: Source, rows: int) -> Table | None:
    return replace(from_frame(_read(source, nrows=rows), _name(source)), source=source)


def read_like(source: Source, columns: Mapping[str, Column]) -> Table:
    table = read_table(source)
    for name in table.columns.keys() & columns.keys():
        table = with_kind(table, name, columns[name].kind)
    return table


def read_text(source: Source) -> pd.DataFrame:
    return _read(source, dtype=str, na_filter=False)


def parse_cells(column: Column, texts: list[str]) -> pd.Series:
    return _convert(pd.Series([text or None for text in texts]), column.kind)


def column_to_json(column: Column) -> dict[str, Any]:
    return asdict(column)


def column_from_json(stored: Mapping[str, Any]) -> Column:
    return Column(**stored)


def from_frame(
    frame: pd.DataFrame, name: str = "table", kinds: Iterable[tuple[str, Kind]] = ()
) -> Table:
    values, columns = {}, {}
    for label, cells in frame.reset_index(drop=True).items():
        title, distinct = str(label), cells.nunique()
        kind: Kind = "number" if cells.dtype.kind in "iuf" else "category"
        kind = dict(kinds).get(title, kind)
        unfit = {0: "empty", 1: "constant"}.get(distinct, "")
        if kind == "category" and distinct > max(20, len(cells) / 2):
            kind, unfit = "text", "identifier"
        values[title], columns[title] = _convert(cells, kind), Column(title, kind, unfit)
    return Table(name, pd.DataFrame(values), columns)


def with_kind(table: Table, name: str, kind: Kind) -> Table:
    frame = table.frame.assign(**{name: _convert(table.frame[name], kind)})
    columns = {**table.columns, name: replace(table.column(name), kind=kind)}
    return replace(table, frame=frame, columns=columns)


def _convert(cells: pd.Series, kind: Kind) -> pd.Series:
    if kind == "number":
        return pd.to_numeric(cells.astype(object), errors="coerce")
    if kind == "date":
        return pd.to_datetime(cells.astype(str), errors="coerce")
    return cells.astype(str).astype("category" if kind == "category" else str)


def _name(source: Source) -> str:
    return Path(source.path).name if source.path else "penguins"


def _read(source: Source, **options: Any) -> pd.DataFrame:
    bundled = files("penguin_tui_data") / ("penguins_raw.csv" if source.raw else "penguins.csv")
    path = sys.stdin.buffer if source.path == "-" else source.path or str(bundled)
    try:
        return pd.read_csv(path, **options)
    except (OSError, ValueError) as error:
        raise ReadError(f"cannot read {source.path}: {error}") from error
