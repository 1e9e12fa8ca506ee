"""The steps that a user takes on a table. Each applies itself, gives its code and stores itself.

The screen, the script, the saved model and the workspace all hold the same list of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from penguin_tui.data.filters import parse_condition
from penguin_tui.data.read import with_kind
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Mask
from penguin_tui.spec.columns import KindChoice
from penguin_tui.spec.requests import StepOptions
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

    @abstractmethod
    def reads(self, table: Table) -> list[str]:
        """The columns that it needs."""

    @abstractmethod
    def code(self, table: Table, variable: str) -> list[str]:
        """Lines of pandas that take the same step on the frame in `variable`."""

    @abstractmethod
    def option(self) -> tuple[str, Any]:
        """The option that asks for this step, as its field's name and one value."""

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

    def option(self) -> tuple[str, Any]:
        return "kinds", (self.column, self.kind)


@dataclass(frozen=True)
class Filter(Step):
    name = "filter"
    text: str

    def passing(self, table: Table) -> Mask:
        return parse_condition(table, self.text).mask(table)

    def reads(self, table: Table) -> list[str]:
        return [parse_condition(table, self.text).column]

    def code(self, table: Table, variable: str) -> list[str]:
        condition = parse_condition(table, self.text).code(table, variable)
        return [f"{variable} = {variable}[{condition}]"]

    def option(self) -> tuple[str, Any]:
        return "where", self.text


Steps = tuple[Step, ...]
STEPS: dict[str, type[Step]] = {each.name: each for each in (SetKind, Filter)}


def step_from_json(stored: Mapping[str, Any]) -> Step:
    return decoded(STEPS[stored["step"]], stored)


def steps_for(options: StepOptions) -> Steps:
    return tuple(map(Filter, options.where))


def with_kinds(steps: Steps, kinds: Iterable[tuple[str, KindChoice]]) -> Steps:
    """The same steps, with these kinds in place of any earlier ones for their columns."""
    chosen = {step.column: step.kind for step in steps if isinstance(step, SetKind)} | dict(kinds)
    others = (step for step in steps if not isinstance(step, SetKind))
    return *(SetKind(*pair) for pair in chosen.items()), *others


def filters_in(steps: Steps) -> list[str]:
    return [step.text for step in steps if isinstance(step, Filter)]
