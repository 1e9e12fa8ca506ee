"""One line of the form: a value, and the ways to change it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table


@dataclass(frozen=True)
class Field:
    label: str
    value: Any
    help: str
    set: Callable[[Any], Experiment]
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Values to step through, each with a few words for the list."""
    parse: Callable[[str], Any] | None = None
    """For a value that can be typed."""
    spell: Callable[[Any], str] = lambda value: "none" if value is None else str(value)
    several: bool = False
    """Whether the value is any number of the choices."""

    @property
    def text(self) -> str:
        return self.spell(self.value)

    def stepped(self, step: int) -> Experiment | None:
        values = [] if self.several else list(self.choices)
        if self.value not in values and isinstance(self.value, int | float) and values:
            after = sum(isinstance(value, int | float) and value < self.value for value in values)
            values.insert(after, self.value)
        index = values.index(self.value) + step if self.value in values else 0
        return self.set(values[index]) if 0 <= index < len(values) else None


def unexplained(values: Iterable[Any]) -> dict[Any, str]:
    return dict.fromkeys(values, "")


def column_choices(table: Table, names: Iterable[str] | None = None) -> dict[Any, str]:
    columns = [table.columns[name] for name in (table.columns if names is None else names)]
    return {column.name: ", ".join(filter(None, [column.kind, column.unfit])) for column in columns}


def yes_no(value: object) -> str:
    return "yes" if value else "no"


def direct_field(experiment: Experiment, name: str, label: str, help: str, **how: Any) -> Field:
    def assign(value: Any) -> Experiment:
        return replace(experiment, **{name: value})

    return Field(label, getattr(experiment, name), help, assign, **how)
