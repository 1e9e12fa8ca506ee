"""The rows that a run may draw on: those that pass the filters, in the table and a test file."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.new_files import columns_like, through_steps
from penguin_tui.data.read import notes_on, read_like
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Classes, Ints, Label
from penguin_tui.spec.requests import Request, TrainRequest
from penguin_tui.spec.source import Source


@dataclass(frozen=True, eq=False)
class RunRows:
    subset: Subset
    """The user's table after its steps, which links and outcomes refer to."""
    table: Table
    """The user's table, with a test file's rows after its own."""
    positions: Ints
    total: int
    """The rows to account for, before the filters."""
    share: float = 1.0
    """Its part of the time budget: less than all when it is one of several groups."""

    test: Subset | None = None
    """The test file after the same steps."""
    notes: tuple[str, ...] = ()

    @cached_property
    def identity(self) -> object:
        """It is the same for the same rows of one table, with the same account of the others."""
        is_whole = len(self.positions) == len(self.table)
        return self.total, is_whole or hashlib.sha1(self.positions.tobytes()).digest()

    def part(self, positions: Ints, share: float = 1.0) -> Self:
        """The rows of one group."""
        return replace(self, positions=positions, total=len(positions), share=share)

    def classes(self, name: str) -> Classes:
        """A column's classes, in the slots that they have in the user's table."""
        classes = self.table.classes(name)
        if self.table is self.subset.table:
            return classes
        slots = {label.name: label.slot for label in self.subset.table.classes(name).labels}
        labels = (Label(one.name, slots.setdefault(one.name, len(slots))) for one in classes.labels)
        return replace(classes, labels=tuple(labels))


def read_test_file(subset: Subset, path: str, names: list[str]) -> Subset:
    """Another file, read with the table's options and taken through the same steps."""
    source = replace(subset.table.source or Source(), path=path, raw=False, kinds=(), sample=None)
    if not re.search(r"(?i)\.(xls[xmb]?|ods|db|sqlite3?)$", path):
        source = replace(source, sheet=None)
    taken, needed = subset.steps_for(names)
    steps = [step for step, _ in taken]
    test = read_like(source, columns_like(subset.as_read.columns.values(), steps))
    test = replace(test, notes=notes_on(test, needed))
    return through_steps(test, steps, needed, "a test file needs the target and every feature")


def rows_for(subset: Subset, request: Request) -> RunRows:
    table, positions = subset.table, subset.positions
    if not len(positions):
        cause = "no row passes the filters; loosen them" if len(table) else "the table has no rows"
        raise SettingError(cause)
    if not isinstance(request, TrainRequest) or request.test_file is None:
        return RunRows(subset, table, positions, len(table))
    test = read_test_file(subset, request.test_file, names := request.columns)
    joined = _joined(table, test.table, names)
    notes = [
        *test.table.notes,
        *_unseen_values(table, test.table, request.features or ()),
    ]
    return RunRows(
        subset,
        joined,
        np.concatenate([positions, test.positions + len(table)]),
        len(joined),
        test=test,
        notes=tuple(f"Test file: {note}" for note in notes),
    )


def _unseen_values(table: Table, test: Table, features: tuple[str, ...]) -> Iterator[str]:
    for name in features:
        if not table.is_amount(name):
            cells = test.frame[name].dropna()
            if len(new := cells[~cells.isin(table.frame[name].unique())]):
                values = words.listing([f"'{excerpt(value)}'" for value in new.unique()], 3)
                rows = words.count(len(new), "row")
                yield f"{name} has values that training lacks in {rows}: {values}."


def _joined(first: Table, second: Table, names: list[str]) -> Table:
    frame = {}
    for name in names:
        parts = [first.frame[name], second.frame[name]]
        if first.columns[name].kind == "category":
            parts = [part.astype("category") for part in parts]  # few derived values may be text
            parts = [part.cat.set_categories(part.cat.categories.astype("str")) for part in parts]
            frame[name] = pd.Series(union_categoricals(parts, sort_categories=True))
        else:
            frame[name] = pd.concat(
                [part.astype("str") if part.dtype == "category" else part for part in parts],
                ignore_index=True,
            )
    return Table(first.name, pd.DataFrame(frame), {name: first.columns[name] for name in names})
