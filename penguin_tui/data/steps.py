"""The steps that a user takes on a table. Each applies itself, gives its code and stores itself.

The screen, the script, the saved model and the workspace all hold the same list of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

from penguin_tui.data.derived import with_derived
from penguin_tui.data.expressions.expression import parse_filter, parse_value, spelled_name
from penguin_tui.data.read import with_kind
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Mask
from penguin_tui.spec.columns import KindChoice
from penguin_tui.spec.storing import decoded


@dataclass(frozen=True)
class Step(ABC):
    name: ClassVar[str]
    """Its name in stored files, which must never change."""
    on_new_files: ClassVar[bool] = True
    """Whether it is taken again on a test file, and on a file to predict."""

    def apply(self, table: Table) -> Table:
        return table

    def passing(self, table: Table) -> Mask | None:
        """Which rows it keeps, or None for all. A file to predict keeps all its rows."""
        return None

    def needs(self, table: Table, wanted: Collection[str]) -> set[str] | None:
        """The columns that must be there before it, for these to be there after. None skips it."""
        return {*wanted, *self.reads(table)}

    def renamed(self, table: Table, names: Mapping[str, str]) -> "Step":
        """The same step, for when these columns of the table have other names."""
        return self

    @abstractmethod
    def reads(self, table: Table) -> list[str]:
        """The columns that it needs."""

    @abstractmethod
    def code(self, table: Table, variable: str) -> list[str]:
        """Lines of pandas that take the same step on the frame in `variable`."""

    @abstractmethod
    def options(self) -> list[tuple[str, Any]]:
        """The options that ask for this step, each as its field's name and one value."""

    def to_json(self) -> dict[str, Any]:
        return {"step": self.name, **asdict(self)}


@dataclass(frozen=True)
class SetKind(Step):
    """Read a column again as another kind. These come before all other steps."""

    name = "kind"
    on_new_files = False  # their columns are read as the table's are, and so as this kind
    column: str
    kind: KindChoice

    def apply(self, table: Table) -> Table:
        return with_kind(table, self.column, self.kind)

    def reads(self, table: Table) -> list[str]:
        return []

    def code(self, table: Table, variable: str) -> list[str]:
        """The lines that read the file already read the column as this kind."""
        return []

    def options(self) -> list[tuple[str, Any]]:
        return [("kinds", (self.column, self.kind))]


@dataclass(frozen=True)
class Rename(Step):
    """Give the file's columns other names, all at once. It follows the kinds, and there is one."""

    name = "rename"
    pairs: tuple[tuple[str, str], ...]

    def apply(self, table: Table) -> Table:
        names = {table.column(old).name: new for old, new in self.pairs}
        columns = {
            names.get(name, name): replace(one, name=names.get(name, name))
            for name, one in table.columns.items()
        }
        if len(columns) < len(table.columns) or "" in columns:
            raise SettingError("every column needs a name of its own")
        frame, file_names = (
            table.frame.rename(columns=names),
            {new: old for old, new in names.items()},
        )
        now = dict(zip(table.columns, columns, strict=True))
        notes = table.origin.all_notes(now) if table.origin else table.notes
        return replace(table, frame=frame, columns=columns, notes=notes, file_names=file_names)

    def needs(self, table: Table, wanted: Collection[str]) -> set[str]:
        back = {new: old for old, new in self.pairs}
        return {back.get(name, name) for name in wanted}

    def reads(self, table: Table) -> list[str]:
        return []

    def code(self, table: Table, variable: str) -> list[str]:
        pairs = [f"    {old!r}: {new!r}," for old, new in self.pairs]
        return [f"{variable} = {variable}.rename(columns={{", *pairs, "})"]

    def options(self) -> list[tuple[str, Any]]:
        return [("rename", pair) for pair in self.pairs]


@dataclass(frozen=True)
class Derive(Step):
    name = "derive"
    column: str
    text: str

    def apply(self, table: Table) -> Table:
        if self.column in table.columns:
            raise SettingError(f"there is a column '{self.column}' already; pick another name")
        return with_derived(table, self.column, parse_value(table, self.text))

    def needs(self, table: Table, wanted: Collection[str]) -> set[str] | None:
        return {*wanted, *self.reads(table)} - {self.column} if self.column in wanted else None

    def renamed(self, table: Table, names: Mapping[str, str]) -> Step:
        return Derive(
            names.get(self.column, self.column), parse_value(table, self.text).renamed(names)
        )

    def reads(self, table: Table) -> list[str]:
        return parse_value(table, self.text).columns

    def code(self, table: Table, variable: str) -> list[str]:
        before, values = parse_value(table, self.text).code(table, variable)
        return [*before, f"{variable}[{self.column!r}] = {values}"]

    def options(self) -> list[tuple[str, Any]]:
        return [("derive", str(self))]

    def __str__(self) -> str:
        return f"{spelled_name(self.column)} = {self.text}"


@dataclass(frozen=True)
class Filter(Step):
    name = "filter"
    text: str

    def passing(self, table: Table) -> Mask:
        return parse_filter(table, self.text).mask(table)

    def reads(self, table: Table) -> list[str]:
        return parse_filter(table, self.text).columns

    def code(self, table: Table, variable: str) -> list[str]:
        before, condition = parse_filter(table, self.text).code(table, variable)
        return [*before, f"{variable} = {variable}[{condition}]"]

    def renamed(self, table: Table, names: Mapping[str, str]) -> Step:
        return Filter(parse_filter(table, self.text).renamed(names))

    def options(self) -> list[tuple[str, Any]]:
        return [("where", self.text)]


Steps = tuple[Step, ...]
STEPS: dict[str, type[Step]] = {each.name: each for each in (SetKind, Rename, Derive, Filter)}


def step_from_json(stored: Mapping[str, Any]) -> Step:
    return decoded(STEPS[stored["step"]], stored)


def with_kinds(steps: Steps, kinds: Iterable[tuple[str, KindChoice]]) -> Steps:
    """The same steps, with these kinds in place of any earlier ones for their columns."""
    chosen = {step.column: step.kind for step in steps if isinstance(step, SetKind)} | dict(kinds)
    others = (step for step in steps if not isinstance(step, SetKind))
    return *(SetKind(*pair) for pair in chosen.items()), *others


def filters_in(steps: Steps) -> list[str]:
    return [step.text for step in steps if isinstance(step, Filter)]


def step_lines(steps: Steps) -> list[tuple[Step, str, str]]:
    """A line for each thing that the steps do: its step, a word for it, and its text."""
    words = {"kinds": "kind", "rename": "name", "derive": "column", "where": "filter"}
    return [
        (step, words.get(option, option), " → ".join(value) if isinstance(value, tuple) else value)
        for step in steps
        for option, value in step.options()
    ]
