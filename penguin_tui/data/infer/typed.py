"""Columns whose format gives them a type of their own, and so need no parsing."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from penguin_tui.data.cells import Hints
from penguin_tui.data.infer.numbers import PLAIN
from penguin_tui.data.origin import Reading
from penguin_tui.spec.columns import Column, Kind

INFINITE = "Infinite values in {} are gaps."
_KINDS: dict[str, Kind] = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "time"}


@dataclass(frozen=True, eq=False)
class ReadColumn:
    column: Column
    values: Any
    reading: Reading


def own_kind(values: pd.Series) -> Kind | None:
    """The kind of a typed column that needs no parsing."""
    if values.dtype.kind in "iu" and (values.hasnans or values.dtype.kind == "u"):
        exact = 2**53 if values.hasnans else 2**63
        if ((values >= exact) | (values <= -(2**53))).any():
            return None
    return _KINDS.get(values.dtype.kind)


def read_typed(name: str, cells: pd.Series, kind: Kind, hints: Hints) -> ReadColumn:
    notes: tuple[str, ...] = ()
    if kind == "date":
        values = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy(copy=True)
        notes = ("Times in {} are in UTC.",) if getattr(cells.dtype, "tz", None) else ()
    elif kind == "time":
        values = cells.to_numpy(dtype="timedelta64[us]", copy=True)
    elif cells.dtype.kind == "f" or cells.hasnans:
        values = (
            _as_written(cells)
            if is_narrow_float(cells)
            else cells.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
        )
        notes = (INFINITE,) if np.isinf(values).any() else ()
    else:
        values = cells.to_numpy(dtype=np.int64, copy=True)
    values = with_gap_numbers(values, hints) if kind == "number" else values
    return ReadColumn(Column(name, kind, gaps=hints.gaps), values, Reading(cells, notes))


def is_narrow_float(cells: pd.Series) -> bool:
    return cells.dtype.kind == "f" and getattr(cells.dtype, "itemsize", 8) < 8


def _as_written(cells: pd.Series) -> NDArray[Any]:
    """Widened as it is, a 32-bit 0.1 would be 0.10000000149, which no filter finds."""
    if cells.dtype == np.float16:  # Arrow spells these out in full
        return cells.to_numpy().astype(str).astype(np.float64)
    return np.array(pa.array(cells).cast(pa.string()).cast(pa.float64()))


def with_gap_numbers(values: NDArray[Any], hints: Hints) -> NDArray[Any]:
    """Infinite values are gaps, and a marker such as -999 is one however it is spelled."""
    gaps = np.isinf(values)
    for marker in hints.gaps or ():
        if re.fullmatch(PLAIN, marker):
            gaps |= values == float(marker)
    return np.where(gaps, np.nan, values) if gaps.any() else values
