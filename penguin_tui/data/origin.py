"""How a table was read: enough to read a column again, or to write the pandas that does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from penguin_tui import words
from penguin_tui.data.cells import Cells, Hints
from penguin_tui.results.figures import Ints

SEPARATED = "Separated by"
"""How the one note starts that tells of nothing changed or left out."""
Rewrite = tuple[str, str]
"""A pattern and its replacement, valid both in Arrow and in an exported script."""


class Stamp(NamedTuple):
    """Which file this is, and what changes when it is written."""

    device: int
    inode: int
    size: int
    modified: int


class Drawn(NamedTuple):
    """A sample that was drawn while the file went by."""

    rows: int
    """How many rows the file has."""
    positions: Ints
    """The places of the table's rows among them."""
    size: int = 0
    """How many were drawn, before empty ones and the like were left out."""
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    """How pandas finds the same rows and columns in the file."""

    reader: str
    """A function of pandas, as in `read_csv`; `code` where that is given; empty if none can."""
    options: Mapping[str, Any] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    """The names as pandas would find them; blank where it would find none."""
    places: Mapping[str, int] = field(default_factory=dict)
    header: int | None = None
    """This and the next two count the file's rows from 0, empty ones too."""
    body: int = 0
    skipped: tuple[int, ...] = ()
    rows: int | None = None
    """How many rows to take, where something else follows them."""
    reset_index: bool = False
    sheets: tuple[str, ...] = ()
    """All of a workbook's sheets, or of a database's tables."""
    sheet: str = ""
    code: tuple[str, ...] = ()
    """Lines that read the file where no one call of pandas does, with `{df}` and `{path}`."""
    merged: tuple[int, ...] = ()
    """The places of the columns whose merged cells were filled downwards."""
    drawn: Drawn | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    """How one column was read."""

    cells: Cells | pd.Series
    """They are a Series where the format has types of its own."""
    notes: tuple[str, ...] = ()
    """`{}` stands for the column's name, so that columns can share a note."""
    rewrites: tuple[Rewrite, ...] = ()
    formats: tuple[str, ...] = ()
    zoned: bool = False
    """Whether its times named a zone, and were turned into UTC."""


@dataclass(frozen=True, eq=False)
class Origin:
    layout: Layout
    readings: Mapping[str, Reading]
    hints: Hints
    notes: tuple[str, ...]
    """The notes on the file as a whole."""
    positions: Ints | None
    """The rows' places in the file, where they are a sample of it."""
    stamp: Stamp | None = None
    """The file as it was when it was read."""
    index: pd.Index | None = None
    """The index of the DataFrame that the table was made from."""

    def all_notes(self, names: Mapping[str, str] | None = None) -> tuple[str, ...]:
        """With those on columns: every one, or those that `names` gives a name to go by."""
        named: dict[str, list[str]] = {}
        for name, reading in self.readings.items():
            for note in reading.notes if names is None or name in names else ():
                named.setdefault(note, []).append(names[name] if names else name)
        shared = (note.replace("{}", words.listing(own), 1) for note, own in named.items())
        return (*self.notes, *shared)


def as_template(text: str) -> str:
    """Text that stays as it is in a layout's `code`."""
    return text.replace("{", "{{").replace("}", "}}")
