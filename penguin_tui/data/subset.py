"""A table after the user's steps: its columns as they are now, and the rows that are left."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from penguin_tui.data.profile import profile
from penguin_tui.data.steps import Filter, Step, Steps
from penguin_tui.data.table import Table
from penguin_tui.data.tasks import natural_task
from penguin_tui.results.figures import Classes, Floats, Ints, Label, commonest
from penguin_tui.results.summary import Profile
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Kind


@dataclass(frozen=True, eq=False)
class Subset:
    """Rows by ascending position. What is costly to work out about them is kept."""

    table: Table
    positions: Ints
    earlier: "Subset | None" = None
    """The subset before the last step, which is `step`."""
    step: Step | None = None
    _class_names: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def of(table: Table, steps: Iterable[Step] = ()) -> "Subset":
        return Subset(table, np.arange(len(table))).with_steps(steps)

    def with_steps(self, steps: Iterable[Step]) -> "Subset":
        """The table after these steps in place of its own. Those in common are not taken again."""
        subset, *later = self.stages
        for step in steps:
            if later and later[0].step == step:
                subset = later.pop(0)
            else:
                subset, later = subset._after(step), []
        return subset

    def _after(self, step: Step) -> "Subset":
        mask = step.passing(self.table)
        positions = self.positions if mask is None else self.positions[mask[self.rows]]
        return Subset(step.apply(self.table), positions, self, step)

    @property
    def stages(self) -> "list[Subset]":
        """The table as it was read, and then after each step."""
        return [*self.earlier.stages, self] if self.earlier is not None else [self]

    @property
    def steps(self) -> Steps:
        return tuple(stage.step for stage in self.stages if stage.step)

    @property
    def taken(self) -> list[tuple[Step, Table]]:
        """Each step, with the table that it was taken on."""
        return list(zip(self.steps, (stage.table for stage in self.stages), strict=False))

    @property
    def as_read(self) -> Table:
        """The table as it comes from its file: with its kinds, and before all other steps."""
        return next((table for step, table in self.taken if step.on_new_files), self.table)

    def steps_for(
        self, names: Collection[str], filters: bool = True
    ) -> tuple[list[tuple[Step, Table]], list[str]]:
        """The steps that these columns and rows need, and the file's columns that those need."""
        wanted, needed = set(names), list[tuple[Step, Table]]()
        for step, table in reversed(self.taken):
            if (
                step.on_new_files
                and (filters or not isinstance(step, Filter))
                and (before := step.needs(table, wanted)) is not None
            ):
                wanted = before
                needed.insert(0, (step, table))
        return needed, [name for name in self.as_read.columns if name in wanted]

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
        kept, renumbered, others = commonest(codes, len(distinct), most)
        labels = [Label(cell_text(value), slot) for slot, value in enumerate(distinct[kept])]
        return Classes(name, (*labels, others), renumbered[codes])

    def class_names(self, name: str) -> tuple[str, ...]:
        """A column's classes among the rows; of more than three, only a few."""
        if name not in self._class_names:
            self._class_names[name] = tuple(one.name for one in self.classes(name, 3).labels)
        return self._class_names[name]

    def has_classes(self, name: str) -> bool:
        """Whether a column sorts rows into classes, as categories and a few whole numbers do."""
        return natural_task(self.table, name) == "classification"

    def names(self, *kinds: Kind) -> list[str]:
        """Usable columns of these kinds, or all of them where fewer than two are usable."""
        columns = [column for column in self.table.columns.values() if column.kind in kinds]
        usable = [column for column in columns if not column.exclusion_reason]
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
