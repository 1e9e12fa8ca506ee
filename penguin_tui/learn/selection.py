"""The rows that a run may draw on: those that pass the filters, in the table and a test file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.report import Classes, Ints, Label
from penguin_tui.spec import Experiment, Source
from penguin_tui.table.cells import excerpt
from penguin_tui.table.filters import matching_rows
from penguin_tui.table.read import read_like
from penguin_tui.table.table import Table


@dataclass(frozen=True, eq=False)
class Selection:
    source: Table
    """The user's table, which links and outcomes refer to."""
    table: Table
    """The source, with a test file's rows after its own."""
    positions: Ints
    total: int
    """The rows to account for, before the filters."""
    share: float = 1.0
    """Its part of the time budget: less than all when it is one of several groups."""

    test: Table | None = None
    """The test file as it was read."""
    notes: tuple[str, ...] = ()

    def classes(self, name: str) -> Classes:
        """A column's classes, in the slots that they have in the source."""
        classes = self.table.classes(name)
        if self.table is self.source:
            return classes
        slots = {label.name: label.slot for label in self.source.classes(name).labels}
        labels = (Label(one.name, slots.setdefault(one.name, len(slots))) for one in classes.labels)
        return replace(classes, labels=tuple(labels))


def select(table: Table, experiment: Experiment) -> Selection:
    positions = np.asarray(matching_rows(table, experiment.where))
    if not len(positions):
        cause = "no row passes the filters; loosen them" if len(table) else "the table has no rows"
        raise SettingError(cause)
    if experiment.test_file is None or experiment.action != "train":
        return Selection(table, table, positions, len(table))
    names = [*(experiment.features or ()), experiment.target or "", *experiment.by]
    test = read_like(Source(experiment.test_file), table.columns)
    if lacking := [f"'{name}'" for name in names if name not in test.columns]:
        raise SettingError(
            f"the test file has no column {words.listing(lacking)}; "
            "it needs the target and every feature"
        )
    joined = _joined(table, test, names)
    tested = np.asarray(matching_rows(test, experiment.where)) + len(table)
    notes = [*test.notes, *_unseen_values(table, test, experiment.features or ())]
    return Selection(
        table,
        joined,
        np.concatenate([positions, tested]),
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
            parts = [part.cat.set_categories(part.cat.categories.astype("str")) for part in parts]
            frame[name] = pd.Series(union_categoricals(parts, sort_categories=True))
        else:
            frame[name] = pd.concat(parts, ignore_index=True)
    return Table(first.name, pd.DataFrame(frame), {name: first.columns[name] for name in names})
