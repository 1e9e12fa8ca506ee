"""Delimited text as rows: which separator it has, and its rows with their line numbers."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, cast

from penguin_tui.data.formats.header import Row, sort_of, usual_width
from penguin_tui.errors import ReadError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", " ": "spaces"}
NO_SEPARATOR = "\x1f"
"""Stands in for the separator of a file with one column."""

_SPELLED = {"\\t": "\t", "\\s+": " ", "whitespace": " "}
_SPELLED |= {name: mark for mark, names in SEPARATORS.items() for name in (names, names[:-1])}
_JUDGED_ROWS = 60
_JUDGED_BYTES = 2**16

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False
    """Whether spaces after a separator must be skipped to find the fields."""
    quoting: Literal["doubled", "backslash", "text"] = "doubled"
    """How a quote is written inside quotes; or that quotes are only text."""

    @property
    def _quote_options(self) -> dict[str, Any]:
        """Python and pandas name them alike."""
        ways = {
            "doubled": {},
            "backslash": {"escapechar": "\\"},
            "text": {"quoting": csv.QUOTE_NONE},
        }
        return cast(dict[str, Any], ways[self.quoting])

    @property
    def notes(self) -> list[str]:
        said = {"backslash": "A backslash escapes a quote.", "text": "Quotes are kept as text."}
        return [said[self.quoting]] if self.quoting in said else []

    def for_pandas(self) -> dict[str, Any]:
        options = self._quote_options
        if self.separator != ",":
            options["sep"] = r"\s+" if self.separator == " " else self.separator
        if self.padded and self.separator != " ":
            options["skipinitialspace"] = True
        return options

    def rows(self, data: bytes, *, strict: bool = False) -> "Reader":
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", newline="")
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=self.padded,
            strict=strict,
            **self._quote_options,
        )

    def numbered_rows(self, data: bytes) -> Iterator[tuple[int, Row]]:
        """Each row with the line that it starts on."""
        reader, line = self.rows(data), 1
        for row in reader:
            yield line, row
            line = reader.line_num + 1


def find_dialect(data: bytes, separator: str | None, header: int | None) -> Dialect:
    """The separator that gives rows of one width, and cells free of the other separators."""
    # The last comment line may be the header.
    above = max((header or comment_lines(data)) - 1, 0)
    begins = next(islice(re.finditer(rb"\A|\r\n?|\n", data), above, None), None)
    offset = begins.end() if begins else 0
    start = data[offset : offset + max(_JUDGED_BYTES, (data.find(b"\n", offset) - offset) * 4)]
    if declared := re.match(rb'"?sep=([ -~\t])"?[\r\n]', data):
        separator = separator or declared[1].decode()
    if separator is not None:
        separator = _SPELLED.get(separator, separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ReadError(f"the separator must be one character or 'tab', not '{separator}'")
        return _dialect(separator, start)
    dialects = [_dialect(mark, start) for mark in SEPARATORS if mark.encode() in start]
    scores = {dialect: _score(dialect, start) for dialect in dialects}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else Dialect(NO_SEPARATOR)


def _dialect(separator: str, start: bytes) -> Dialect:
    spaced_quote = re.search(re.escape(separator).encode() + rb' +"(?!")', start)
    whole = start if len(start) < _JUDGED_BYTES else start[: start.rfind(b"\n")]
    return with_quoting(Dialect(separator, separator == " " or bool(spaced_quote)), whole)


def comment_lines(data: bytes) -> int:
    """How many comment lines the text starts with."""
    block = re.match(rb"(?:(?:[ \t]*(?:#|%|//)[^\n]*|\r)?\n)*", data)
    return block[0].rstrip().count(b"\n") + 1 if block and block[0].strip() else 0


def with_quoting(dialect: Dialect, data: bytes) -> Dialect:
    """The usual quoting; or, where that fails, another under which every row is as wide."""
    if b'"' not in data or dialect.separator == " " or _widths(dialect, data) is not None:
        return dialect
    others = [replace(dialect, quoting="backslash")] if b'\\"' in data else []
    # With commas, one quote that never closes is more likely a slip, and is reported.
    if dialect.separator in "\t|" and not data.startswith(b'"'):
        others.append(replace(dialect, quoting="text"))
    return next((one for one in others if len(_widths(one, data) or ()) == 1), dialect)


def _widths(dialect: Dialect, data: bytes) -> set[int] | None:
    """The numbers of fields in rows that have several; None if a quote is out of place."""
    try:
        return {len(row) for row in dialect.rows(data, strict=True)} - {0, 1}
    except csv.Error:
        return None


def _score(dialect: Dialect, start: bytes) -> float:
    rows = list(islice((row for row in dialect.rows(start) if row), _JUDGED_ROWS))
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0
    width = usual_width(split)
    even = [row for row in split if len(row) == width]
    share = len(even) / len(rows)
    if len(split) * 2 <= len(rows) and len(rows[0]) == 1 and len(even) < 2:
        return 0
    cells = [cell.strip() for row in even[-4:] for cell in row[:30]]
    numbers = [sort_of(cell) == "number" for cell in cells]
    under_one_name = len(rows[0]) == 1 and "word" not in map(sort_of, rows[1])
    if dialect.separator == " ":
        quoted = start.lstrip().startswith(b'"') and len(rows[0]) > 1
        named_once = len(rows[0]) == 1 and "number" in map(sort_of, rows[1])
        if share <= 0.5 or not (any(numbers) or quoted) or (named_once and b'" ' not in start):
            return 0
    elif under_one_name and width == 2 and dialect.separator == ",":
        lines = start.splitlines()[1:_JUDGED_ROWS]
        if all(sort_of(line.decode(errors="replace").strip()) != "word" for line in lines):
            return 0  # one column, with decimal commas
    elif len(rows[0]) == 1 and len(rows[-1]) != width and share <= 0.5:
        return 0
    foreign = [
        not number and re.search(r'[\t;|,"]|\d  +[-\d]', cell)
        for cell, number in zip(cells, numbers, strict=True)
    ]
    clean = 1 - sum(map(bool, foreign)) / len(cells)
    return share + clean - (0.45 if dialect.separator == " " else 0)
