"""A table as it was read: typed columns, and notes on what was inferred."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.origin import Origin
from penguin_tui.errors import unknown
from penguin_tui.results.figures import Classes, Floats, Label
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Column
from penguin_tui.spec.model_entry import Task
from penguin_tui.spec.source import Source


def name_among(names: Collection[str], name: str) -> str:
    """A column's own name, for one that may be in another letter case."""
    if name in names:
        return name
    alike = [own for own in names if own.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown("column", name, names)
    return alike[0]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`frame` has a RangeIndex and unique string names, and is never changed.

    A number is int64 or float64, a category is a Categorical of sorted strings, a date is a
    naive datetime64, a time is a timedelta64, and text is `str`.
    """

    name: str
    frame: pd.DataFrame
    columns: Mapping[str, Column]
    notes: tuple[str, ...] = ()
    source: Source | None = None
    """A table made from a DataFrame has none."""
    origin: Origin | None = field(default=None, repr=False)
    file_names: Mapping[str, str] = field(default_factory=dict)
    """For each renamed column, its name in the file."""
    sources: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each derived column, all that it was made from, however indirectly."""
    _classes: dict[str, Classes] = field(default_factory=dict, init=False, repr=False)

    tasks: dict[str, Task] = field(default_factory=dict, init=False, repr=False)
    """What `tasks.natural_task` has found so far."""

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return "\n".join([f"{self.name}:", repr(self.frame), *self.notes])

    @property
    def size_sentence(self) -> str:
        rows, columns = words.count(len(self), "row"), words.count(len(self.columns), "column")
        return f"{self.name} has {rows} and {columns}."

    def head(self, rows: int) -> "Table":
        return replace(self, frame=self.frame.head(rows))

    @property
    def names_now(self) -> dict[str, str]:
        """The present name of each of the file's columns, by its name in the file."""
        own = (name for name in self.columns if name not in self.sources)
        return {self.file_names.get(name, name): name for name in own}

    def kin_of(self, name: str | None) -> set[str]:
        """The other columns that were made from this one, that it was made from, or from those."""
        own = {name, *self.sources.get(name or "", ())}
        made = {other for other, sources in self.sources.items() if own & sources}
        return {other for other in own | made if other and other != name}

    def column(self, name: str) -> Column:
        return self.columns[name_among(self.columns, name)]

    def is_amount(self, name: str) -> bool:
        return self.column(name).is_amount

    def amounts(self, name: str) -> Floats:
        """A number as floats, a date as days since 1970, or a time as hours. Gaps are NaN."""
        values, kind = self.frame[name], self.column(name).kind
        if kind == "date":
            values = (values - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=1)
        elif kind == "time":
            values = values / pd.Timedelta(hours=1)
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
