"""A table as it was read: typed columns, and notes on what was inferred."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import unknown
from penguin_tui.registry import Task
from penguin_tui.report import Classes, Floats, Label
from penguin_tui.spec import Kind, Source

if TYPE_CHECKING:
    from penguin_tui.table.read import Origin


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    unfit: str = ""
    """Why it is no default feature: identifier, row number, constant, free text or empty."""
    gaps: tuple[str, ...] | None = None
    """Its gap markers, where they are not the usual ones. With the rest, for reading new files."""
    categories: tuple[str, ...] = field(default=(), repr=False)
    decimal: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has a RangeIndex and unique string names, and is never changed.

    A number is int64 or float64, a category is a Categorical of sorted strings, a date is a
    naive datetime64, and text is `str`.
    """

    name: str
    frame: pd.DataFrame
    columns: Mapping[str, Column]
    notes: tuple[str, ...] = ()
    source: Source | None = None
    """None for a table made from a DataFrame."""
    origin: "Origin | None" = field(default=None, repr=False)
    _classes: dict[str, Classes] = field(default_factory=dict, init=False, repr=False)

    tasks: dict[str, Task] = field(default_factory=dict, init=False, repr=False)
    """What `roles.natural_task` has found so far."""

    def __len__(self) -> int:
        return len(self.frame)

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise unknown("column", name, self.columns)
        return self.columns[name]

    def is_amount(self, name: str) -> bool:
        """Whether the column lies on an axis: a number or a date."""
        return self.column(name).kind in ("number", "date")

    def amounts(self, name: str) -> Floats:
        """A number as floats, or a date as days since 1970. Gaps are NaN."""
        values = self.frame[name]
        if self.column(name).kind == "date":
            values = (values - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=1)
        return values.to_numpy(dtype=np.float64, na_value=np.nan)

    def classes(self, name: str) -> Classes:
        """Any column's distinct values as classes, in sorted order."""
        if name not in self._classes:
            values = self.frame[self.column(name).name]
            if self.columns[name].kind == "category":
                codes, distinct = values.cat.codes.to_numpy(), values.cat.categories
            else:
                codes, distinct = pd.factorize(values, sort=True)
            labels = (Label(cell_text(value), slot) for slot, value in enumerate(distinct.tolist()))
            self._classes[name] = Classes(name, tuple(labels), codes.astype(np.int32))
        return self._classes[name]


def cell_text(value: object) -> str:
    """A value in full, as a filter would spell it. A gap is empty."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return words.exact(value)
    return str(value).removesuffix(" 00:00:00")


def date_text(days: float) -> str:
    """Days since 1970, as `Table.amounts` counts them, spelled as a date."""
    return cell_text(pd.Timestamp(round(days * 86_400), unit="s"))
