"""One line of the form: a value, and the ways to change it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from penguin_tui.data.table import Table
from penguin_tui.spec.options import Control, Option, declared, spelled
from penguin_tui.spec.requests import Request, SupervisedRequest


@dataclass(frozen=True)
class Field:
    label: str
    value: Any
    help: str
    set: Callable[[Any], Request]
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Values to step through, each with a few words for the list."""
    parse: Callable[[str], Any] | None = None
    """For a value that can be typed."""
    spell: Callable[[Any], str] = spelled
    several: bool = False
    """Whether the value is any number of the choices."""
    is_optional: bool = False
    """Whether it is not worth a line while it has no value."""

    @property
    def text(self) -> str:
        return self.spell(self.value)

    @property
    def is_idle(self) -> bool:
        return self.text == "none" or (self.is_optional and not self.value)

    def stepped(self, step: int) -> Request | None:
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
    return {
        column.name: ", ".join(filter(None, [column.kind, column.exclusion_reason]))
        for column in columns
    }


def option_field(table: Table, request: Request, name: str, option: Option) -> Field:
    """The line of the form that an option's declaration describes."""
    control, several = cast(Control, option.control), option.metavar == "COLS"
    choices = unexplained(
        control.steps or option.choices or (() if option.metavar else (False, True))
    )
    if option.metavar in ("COL", "COLS"):
        taken = request.target if several and isinstance(request, SupervisedRequest) else None
        choices |= column_choices(table, (column for column in table.columns if column != taken))
    return Field(
        control.label,
        getattr(request, name),
        control.help,
        lambda value: replace(request, **{name: value}),
        choices,
        option.parse if control.typed else None,
        control.spell,
        several,
    )


def option_fields(table: Table, request: Request, group: str) -> dict[str, Field]:
    """The lines for one group of the request's options, by the names of their fields."""
    return {
        name: option_field(table, request, name, option)
        for name, option in declared(type(request))
        if option.group == group and option.control and option.control.shown(request)
    }
