"""A column's kind, and all that it takes to read the same column from another file."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from penguin_tui.errors import unknown

Kind = Literal["number", "category", "date", "time", "text"]
"""A time is a clock time or a duration."""
KindChoice = Literal[Kind, "typed"]
"""What a user may ask a column to be. With `typed`, nothing is inferred."""
KINDS: tuple[KindChoice, ...] = get_args(KindChoice)


def kind_named(name: str) -> KindChoice:
    for kind in KINDS:
        if kind == name:
            return kind
    raise unknown("kind", name, KINDS)


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    exclusion_reason: str = ""
    """Why it is no default feature: such as identifier, name, row number, constant or empty."""
    gaps: tuple[str, ...] | None = None
    """Its gap markers, where they are not the usual ones."""
    categories: tuple[str, ...] = field(default=(), repr=False)
    decimal: str | None = None
    day_first: bool | None = None
    codes: tuple[float, ...] = ()
    """The numbers that stand for no value."""
    floor: float | None = None
    """The number that words such as `trace` stand for."""
    typed: bool = False

    @property
    def is_amount(self) -> bool:
        """Whether the column lies on an axis, as a number, a date or a time does."""
        return self.kind in ("number", "date", "time")
