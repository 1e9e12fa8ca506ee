"""Some rows of a table, and the columns that the user is looking at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.explore.profile import Profile, profile
from penguin_tui.report import Classes, Floats, Ints, Label
from penguin_tui.spec import Kind
from penguin_tui.table.roles import natural_task
from penguin_tui.table.table import Table, cell_text

MISSING = Label("missing", -1)


@dataclass(frozen=True, eq=False)
class Subset:
    """Rows by ascending position. What is costly to work out about them is kept."""

    table: Table
    positions: Ints

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def rows(self) -> Ints | slice:
        """An indexer that copies nothing when every row is in."""
        return slice(None) if len(self) == len(self.table) else self.positions

    def cells(self, name: str) -> pd.Series:
        return self.table.frame[name].iloc[self.rows]

    def amounts(self, name: str) -> Floats:
        return self.table.amounts(name)[self.rows]

    def classes(self, name: str, most: int) -> Classes:
        """At most so many classes; the rarer values are pooled as the last."""
        codes, distinct = pd.factorize(self.cells(name))
        if len(distinct) <= most:
            return self.table.classes(name).take(self.positions)
        counts = np.bincount(codes + 1)[1:]
        kept = np.argsort(-counts, kind="stable")[: most - 1]
        renumbered = np.append(np.full(len(counts), most - 1), -1)
        renumbered[kept] = np.arange(most - 1)
        labels = [Label(cell_text(value), slot) for slot, value in enumerate(distinct[kept])]
        others = Label(f"{len(counts) - len(kept):,} others", -1)
        return Classes(name, (*labels, others), renumbered[codes])

    def has_classes(self, name: str) -> bool:
        """Whether a column sorts rows into classes, as categories and a few whole numbers do."""
        return natural_task(self.table, name) == "classification"

    def names(self, *kinds: Kind) -> list[str]:
        """Usable columns of these kinds, or all of them where fewer than two are usable."""
        columns = [column for column in self.table.columns.values() if column.kind in kinds]
        usable = [column for column in columns if not column.unfit]
        return [column.name for column in (usable if len(usable) > 1 else columns)]

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        columns = self.table.columns.values()
        return {column.name: profile(column, self.cells(column.name)) for column in columns}

    def sorted_by(self, keys: Sequence[tuple[str, bool]]) -> Ints:
        """Positions in the order of (column, descending) keys: stable, with gaps last."""
        order = self.positions
        for name, descending in reversed(keys):
            ranks, distinct = pd.factorize(self.table.frame[name], sort=True)
            ranks = ranks[order]
            last = len(distinct)
            ranks = np.where(ranks < 0, last, last - 1 - ranks if descending else ranks)
            # Ranks made unique by position need no stable sort, which is several times slower.
            order = order[np.sort(ranks * len(order) + np.arange(len(order))) % max(len(order), 1)]
        return order


@dataclass(frozen=True)
class Selection:
    subset: Subset
    column: str
    """The cursor's column."""
    colour: str | None = None
    by: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()

    def category(self, unlike: Sequence[str] = ()) -> str | None:
        """The likeliest column to sort rows into classes by."""
        subset = self.subset
        chosen = (*self.by, self.column, *filter(None, [self.colour]))
        for name in (*chosen, *subset.names("category"), *subset.names("number")):
            if name not in unlike and (name in self.by or subset.has_classes(name)):
                return name
        return None


def partition(columns: Sequence[Classes], most: int) -> list[Ints]:
    """The rows of each combination of classes that occurs, in sorted order with gaps last."""
    numbers = np.zeros(len(columns[0].codes), dtype=np.int64)
    for column in columns:
        size = len(column.labels) + 1
        numbers, distinct = pd.factorize(numbers * size + column.codes % size, sort=True)
        if len(distinct) > most:
            names = words.listing([column.title for column in columns])
            raise SettingError(f"{names} would make more than {most:,} groups; use fewer values")
    order = np.argsort(numbers.astype(np.int16), kind="stable")  # a radix sort, in 16 bits
    return [*np.split(order, np.cumsum(np.bincount(numbers)))[:-1]]


def with_gaps(classes: Classes) -> Classes:
    """The same classes, and one more for the gaps if there are any."""
    if not (classes.codes < 0).any():
        return classes
    codes = np.where(classes.codes < 0, len(classes.labels), classes.codes)
    return Classes(classes.title, (*classes.labels, MISSING), codes)
