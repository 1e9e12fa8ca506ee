"""Where a table comes from, and the user's overrides for reading it."""

import os
from dataclasses import dataclass
from typing import Annotated

from penguin_tui.spec.columns import KINDS, KindChoice
from penguin_tui.spec.options import READING, Option, spell_pair
from penguin_tui.spec.parsing import number, parse_kind

_LARGE_BYTES = 5_000_000
_WHOLE_TABLES = ("open", "tour", "summary", "plot", "train", "cluster", "search", "compare")


@dataclass(frozen=True)
class Source:
    """An override that is None is worked out from the file."""

    path: str | None = None
    """None is the bundled penguins, and `-` is standard input."""
    raw: Annotated[
        bool, Option(READING, "--raw", "use the bundled raw field file", only=_WHOLE_TABLES)
    ] = False
    separator: Annotated[
        str | None,
        Option(READING, "--sep --separator", "the separator, such as ';' or tab", "CHAR"),
    ] = None
    encoding: Annotated[
        str | None, Option(READING, "--encoding", "the text encoding, such as cp1252", "NAME")
    ] = None
    header: Annotated[
        int | None,
        Option(READING, "--header", "the header's line, counted from 1", "N", int),
        Option(READING, "--no-header", "the file has no header", constant=0),
    ] = None
    gaps: Annotated[
        tuple[str, ...] | None,
        Option(
            READING, "--gap", "a gap marker, in place of the usual ones; may repeat", "MARK",
            repeats=True,
        ),
    ] = None  # fmt: skip
    sheet: Annotated[
        str | None,
        Option(
            READING, "--sheet --table", "a sheet, or a database's table, by name or number", "SHEET"
        ),
    ] = None
    decimal: Annotated[
        str | None, Option(READING, "--decimal", "the decimal mark", ".|,", choices=(".", ","))
    ] = None
    day_first: Annotated[
        bool | None,
        Option(READING, "--day-first", "01/02/2024 is 1 February"),
        Option(READING, "--month-first", "01/02/2024 is 2 January", constant=False),
    ] = None
    kinds: Annotated[
        tuple[tuple[str, KindChoice], ...],
        Option(
            READING, "--kind", f"a column's kind: {', '.join(KINDS)}", "COL=KIND",
            parse_kind, spell_pair, repeats=True, only=_WHOLE_TABLES,
        ),
    ] = ()  # fmt: skip
    sample: Annotated[
        int | None,
        Option(
            READING, "--sample", "read a random sample of N rows", "N", number, only=_WHOLE_TABLES
        ),
    ] = None
    rows_of_gaps: bool = False
    """Whether to keep a line of bare separators among the rows, as predictions must."""

    @property
    def is_large(self) -> bool:
        """Whether it is a file that takes a noticeable time to read."""
        path = self.path or ""
        return os.path.isfile(path) and os.path.getsize(path) > _LARGE_BYTES
