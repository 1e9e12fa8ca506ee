"""An option is declared once, as an annotation on the field that it sets.

The command line, the Python API, the form, the workspace and the manual all follow from that.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache, partial
from typing import Any, get_type_hints

from penguin_tui.errors import SettingError, unknown

QUESTION, VALIDATION, METHODS = "The question", "Validation", "Clusters, search and leaderboard"
OUTPUT, READING, MACHINES = "Output", "Reading the file", "Machines"
GROUPS = (QUESTION, VALIDATION, METHODS, OUTPUT, READING, MACHINES)


annotated_hints: Callable[[type], dict[str, Any]] = cache(
    partial(get_type_hints, include_extras=True)
)


def spelled(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


@dataclass(frozen=True)
class Control:
    """An option's line in the form."""

    label: str
    help: str
    steps: tuple[Any, ...] = ()
    """The values that left and right step through. An option for columns offers the table's."""
    typed: bool = False
    """Whether Enter opens a prompt, in place of a list."""
    spell: Callable[[Any], str] = spelled
    shown: Callable[[Any], object] = lambda request: True


@dataclass(frozen=True)
class Option:
    group: str
    flags: str
    """The spellings, separated by spaces. The first is the usual one."""
    help: str
    metavar: str = ""
    """A switch has none, and sets `constant`. COL, COLS, NAMES and FILE also say how to read it."""
    parse: Callable[[str], Any] = str
    spell: Callable[[Any], str] = str
    """The inverse of `parse`."""
    repeats: bool = False
    constant: Any = True
    choices: tuple[str, ...] | None = None
    limits: tuple[int, int] | None = None
    noun: str = ""
    """What to call the value when it is not among its choices or within its limits."""
    only: tuple[str, ...] | None = None
    """The commands that take it, where that is not all of those that use its class."""
    control: Control | None = None

    @property
    def flag(self) -> str:
        return self.flags.split()[0]

    def check(self, value: Any) -> None:
        if value is None:
            return
        if self.choices and value not in self.choices:
            raise unknown(self.noun, str(value), self.choices)
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            low, high = self.limits
            raise SettingError(f"{self.noun} must be from {low} to {high:,}, not {value}")

    def normalised(self, value: Any) -> Any:
        """A value from Python as its field holds it: frozen, and with a path made absolute."""
        if value is None:
            return None
        if self.metavar == "FILE":
            return os.path.abspath(os.path.expanduser(value))
        if not self.repeats:
            return str(value) if self.metavar and self.parse is str else value
        if isinstance(value, Mapping):  # of derived columns, each as its name and its expression
            pairs = [(a, repr(b) if isinstance(b, dict) else b) for a, b in value.items()]
            return tuple(f"`{a}` = {b}" for a, b in pairs) if self.parse is str else tuple(pairs)
        items = [value] if isinstance(value, str) else value
        if self.metavar == "NAMES":
            return tuple(name for item in items for name in item.split(","))
        return tuple(item if isinstance(item, tuple) else self.parse(str(item)) for item in items)


def spell_pair(pair: tuple[str, Any]) -> str:
    return f"{pair[0]}={pair[1]}"


def declared(holder: type) -> tuple[tuple[str, Option], ...]:
    """A class's options, each with the name of its field."""
    return tuple(
        (name, option)
        for name, hint in annotated_hints(holder).items()
        for option in getattr(hint, "__metadata__", ())
    )


def taken(holder: type, values: dict[str, Any]) -> dict[str, Any]:
    """Remove the values that are options of this class, and return them normalised."""
    return {
        name: option.normalised(values.pop(name))
        for name, option in declared(holder)
        if name in values
    }


def check_options(instance: object) -> None:
    for name, option in declared(type(instance)):
        option.check(getattr(instance, name))


def values_of(instance: Any) -> dict[str, Any]:
    return {each.name: getattr(instance, each.name) for each in fields(instance)}


def changed_values(given: object, usual: object) -> dict[str, Any]:
    defaults = values_of(usual)
    return {name: value for name, value in values_of(given).items() if value != defaults[name]}
