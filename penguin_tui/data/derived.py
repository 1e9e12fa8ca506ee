"""An expression's values as a column of the table."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.expressions.expression import Expression
from penguin_tui.data.infer import exclusions
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import Column, Kind

MOST_CHARACTERS = 100_000
_EXACT_IN_A_FLOAT = 2**53


def with_derived(table: Table, name: str, expression: Expression) -> Table:
    values, impossible = expression.values(table)
    column, values = (
        _strings(name, values) if expression.root.type == "text" else _amounts(name, values)
    )
    notes = table.notes
    if impossible:
        rows = words.count(impossible, "row")
        notes += (f"{name} is a gap in {rows} with no possible value, such as log(0) or no match.",)
    frame = table.frame.copy(deep=False)
    frame[name] = values
    sources = {one for used in expression.columns for one in (used, *table.sources.get(used, ()))}
    return replace(
        table,
        frame=frame,
        columns={**table.columns, name: column},
        notes=notes,
        sources={**table.sources, name: frozenset(sources)},
    )


def _amounts(name: str, values: pd.Series) -> tuple[Column, pd.Series]:
    if values.dtype.kind == "f":
        values = values.mask(np.isinf(values))
        whole = all((part == np.floor(part)).all() for part in (values[:100], values))
        if whole and values.abs().max() < _EXACT_IN_A_FLOAT:
            values = values.astype(np.int64)
    low, high = values.min(), values.max()
    reason = "empty" if pd.isna(low) else "constant" if low == high else ""
    kind = {"M": "date", "m": "time"}.get(values.dtype.kind, "number")
    return Column(name, cast(Kind, kind), reason), values


def _strings(name: str, values: pd.Series) -> tuple[Column, pd.Series]:
    codes, found = pd.factorize(values)
    distinct = pd.Index(found, dtype="str")
    if len(distinct) and distinct.str.len().max() > MOST_CHARACTERS:
        raise SettingError(f"{name} would hold texts of over {MOST_CHARACTERS:,} characters")
    sample, counts = distinct[:50].tolist(), (len(distinct), int((codes >= 0).sum()))
    is_text = exclusions.is_text(name, sample, *counts)
    reason = exclusions.reason_for_strings(name, sample, *counts, is_text)
    if is_text:
        return Column(name, "text", reason), values.astype("str")
    cells = pd.Categorical.from_codes(codes, distinct).reorder_categories(distinct.sort_values())
    return Column(name, "category", reason, categories=tuple(cells.categories)), pd.Series(
        cells, values.index
    )
