"""Where a table starts among the first rows of a file or a sheet, and its names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile
from statistics import median_high

from penguin_tui import words
from penguin_tui.data.cells import GAPS, GAPS_AMONG_AMOUNTS, excerpt
from penguin_tui.data.infer.dates import looks_like_date
from penguin_tui.data.infer.numbers import looks_like_number
from penguin_tui.data.infer.times import looks_like_time
from penguin_tui.errors import ReadError

HEAD_ROWS = 100
_MOST_HEADER_ROWS = 4
_JUDGED_ROWS = 8
_JUDGED_COLUMNS = 60

_UNIT = re.compile(r"\d ?[^\W\d]+$")
_NO_READING = re.compile(
    r"(?i)[<>≤≥~]|(n\.?[dat]\.?|b\.?d\.?l\.?|lo[dq]|trace|missing|unknown|pending|tbd)$"
)
"""What a row of data says where it has no number, and a row of units never does."""

Row = list[str]


@dataclass(frozen=True)
class Top:
    """Indexes among the first rows."""

    header: int | None
    body: int
    notes: tuple[str, ...]
    names: Row | None = None
    """The names, where they are put together from two rows."""


def sort_of(cell: str) -> str:
    if not cell or cell in GAPS or cell in GAPS_AMONG_AMOUNTS or cell.lstrip("-").lower() == "inf":
        return "gap"
    if not any(map(str.isdigit, cell[:12])):
        return "word"
    if looks_like_time(cell):
        return "date"
    return "number" if looks_like_number(cell) else "date" if looks_like_date(cell) else "word"


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of fields. In a tie, later rows win, since titles come first."""
    return Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]


def find_top(rows: Sequence[Row], lines: Sequence[int], header: int | None) -> Top:
    """`lines` are the rows' line numbers, and `header` is the user's choice among them."""
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise ReadError("the table is empty")
    if header == 0:
        return Top(None, filled[0], ())
    if header is not None:
        if header not in lines or not any(rows[lines.index(header)]):
            raise ReadError(f"line {header} holds no names; give --header another line")
        return Top(lines.index(header), lines.index(header) + 1, ())
    head = _Head(rows, filled)
    start, notes = head.start(), []
    if start > filled[0]:
        title = excerpt(" ".join(filter(None, rows[filled[0]])))
        notes.append(f"The table starts on line {lines[start]}; '{title}' above it is left out.")
    if not head.is_header(start):
        notes.append(f"No header; if line {lines[start]} is one, use --header {lines[start]}.")
        return Top(None, start, tuple(notes))
    body = start + 1
    while body < min(filled[-1], start + _MOST_HEADER_ROWS) and (what := head.extra_header(body)):
        notes.append(f"Line {lines[body]} is taken as {what} and left out.")
        body += 1
    names = _under_groups(rows[start - 1], rows[start]) if start else None
    if names:
        notes[0] = f"The names are put together from lines {lines[start - 1]} and {lines[start]}."
    return Top(start, body, tuple(notes), names)


def _under_groups(groups: Row, names: Row) -> Row | None:
    """Names that repeat, or are blank, each after the name of the group that spans it."""
    if len(groups) != len(names) or _fill(groups) < 2 or len(set(names) - {""}) == len(names):
        return None
    spans: Iterable[str] = accumulate(groups, lambda last, group: group or last)
    joined = [f"{span} {name}".strip() for span, name in zip(spans, names, strict=True)]
    return joined if len(set(joined)) == len(joined) else None


def unique_names(labels: Sequence[str], places: Sequence[int]) -> tuple[list[str], list[str]]:
    """Names for the columns at these places, and notes on those that had to be made up."""
    wanted = [" ".join(labels[place].split()) for place in places]
    taken, seen = set(wanted), set()
    names, blank, repeated = list[str](), list[str](), list[str]()
    for place, label in zip(places, wanted, strict=True):
        name = label
        if not label or label in seen:
            name, number = label or f"column_{place + 1}", 1
            stem = name
            while name in taken:
                number += 1
                name = f"{stem}_{number}"
            (repeated if label else blank).append(name)
        seen.add(label)
        taken.add(name)
        names.append(name)
    notes = [f"Repeated names became {words.listing(repeated)}."] if repeated else []
    if blank and any(wanted):
        notes.append(f"Blank names became {words.listing(blank)}.")
    return names, notes


class _Head:
    def __init__(self, rows: list[Row], filled: list[int]) -> None:
        self.rows, self.filled = rows, filled
        later = [rows[index] for index in filled[len(filled) // 2 :]][-_JUDGED_ROWS:]
        self.width = usual_width(later)
        self.usual_fill = median_high(map(_fill, later))
        self.amounts: dict[int, str] = {}
        """The columns that hold numbers or dates, and which."""
        for place in range(min(self.width, _JUDGED_COLUMNS)):
            sorts = [sort_of(row[place]) for row in later if place < len(row)]
            sorts = [sort for sort in sorts if sort != "gap"]
            for sort in ("number", "date"):
                if sorts and sorts.count(sort) * 2 >= len(sorts):
                    self.amounts[place] = sort

    def start(self) -> int:
        """The header or the first row: past titles, comments and a row of group names."""
        # Of a block of comments, only the last line can be the header, however wide the others are.
        comments = list(takewhile(lambda index: self.rows[index][0][:1] in ("#", "%"), self.filled))
        rest = self.filled[max(len(comments) - 1, 0) if comments != self.filled else 0 :]
        wide = [index for index in rest if self._is_wide(index)] or rest
        start = wide[0]
        for index in wide:
            row, best = self.rows[index], self.rows[start]
            fitting, misfits = self._fits(row)
            if fitting and _fill(row) >= self.usual_fill:
                break
            set_apart = index - 1 not in self.filled or best[0].startswith("#")
            better = _fill(row) + set_apart > _fill(best) or _fill(best) > self.width
            if misfits and not fitting and better and _fill(row) <= self.width:
                start = index
        return start

    def is_header(self, index: int) -> bool:
        row = self.rows[index]
        below = [self.rows[later] for later in self.filled if later > index]
        if len(row) == self.width - 1 and below and all(len(other) > len(row) for other in below):
            return True
        fitting, misfits = self._fits(row)
        if misfits or not below:
            return bool(misfits) or not fitting
        recurring = sum(
            bool(cell) and any(other[place : place + 1] == [cell] for other in below)
            for place, cell in enumerate(row[:_JUDGED_COLUMNS])
            if place not in self.amounts
        )
        if not fitting:
            repeated = row in below and len(set(row)) == len(row) > 1 and not self._mostly(row)
            return repeated or recurring * 2 <= min(_fill(row), _JUDGED_COLUMNS) - len(self.amounts)
        corner = not row[0] and all(row[1:]) and all(other[0] for other in below)
        series = _series_in(row)
        labels = bool(series) and series not in map(_series_in, below[:3])
        return not recurring and (
            labels or self._adds_units(row, below) or (corner and 0 not in self.amounts)
        )

    def _adds_units(self, row: Row, below: list[Row]) -> bool:
        """Whether the row has `24 h` over a column of bare numbers."""
        return any(
            _UNIT.search(row[at])
            and not any(_UNIT.search("".join(other[at : at + 1])) for other in below)
            for at, sort in self.amounts.items()
            if sort == "number" and at < len(row)
        )

    def extra_header(self, index: int) -> str:
        """What a row below the header is, if it is no data."""
        row = self.rows[index]
        if self._is_units(row):
            return "units"
        is_survey = any('{"ImportId"' in "".join(one[:1]) for one in self.rows[index : index + 2])
        below = self.rows[index + 1 :]
        recurs = any(
            cell and [cell] == one[at : at + 1] for one in below for at, cell in enumerate(row)
        )
        wordy = self._fits(row) == (0, len(self.amounts)) and len(self.amounts) > 1
        described = wordy and not recurs and not any(map(_NO_READING.match, row))
        return "more of the header" if is_survey or described else ""

    def _is_units(self, row: Row) -> bool:
        fitting, misfits = self._fits(row)
        others = [cell for place, cell in enumerate(row) if place not in self.amounts]
        marked = misfits or set(row) - {""} == {"-"}
        if any(map(_NO_READING.match, row)):
            return False
        return bool(marked) and not fitting and all(cell[:1] in "-([" for cell in others)

    def _mostly(self, row: Row) -> bool:
        """Whether this row's cells also turn up in rows that differ from it, as values do."""
        others = (other for other in self.rows if other != row)
        return any(a == b for other in others for a, b in zip(other, row, strict=False))

    def _is_wide(self, index: int) -> bool:
        row = self.rows[index]
        if row[0].startswith(("#", "%", "//", "```", "sep=")) and len(row) < max(self.width, 2):
            return row[0].startswith("#") and self.width == 1 and " " not in row[0]
        if _fill(row) * 2 > self.usual_fill:
            return True
        if len(row) == self.width and (self._fits(row)[0] or (not row[0] and row[-1])):
            return True
        # A lone name over two columns is a title only if names follow it.
        following = next((self.rows[later] for later in self.filled if later > index), row)
        return self.width == 2 and bool(self._fits(following)[0])

    def _fits(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells are, and are not, the amount that their column holds."""
        sorts = [(sort_of(row[at]), sort) for at, sort in self.amounts.items() if at < len(row)]
        fitting = sum(own == sort for own, sort in sorts)
        return fitting, sum(own != "gap" for own, _ in sorts) - fitting


def _fill(row: Row) -> int:
    return len(row) - row.count("")


def _series_in(row: Row) -> str:
    """How the row's numbers read as labels, if they do: as years, or as a regular rise."""
    numbers = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {round(later - earlier, 6) for earlier, later in pairwise(numbers)}
    falls = max(steps, default=0) < 0
    if not numbers or (min(steps, default=1) <= 0 and not falls):
        return ""
    named = len(numbers) < len(row)
    years = all(re.fullmatch(r"(19|20)\d\d\.0", str(number)) for number in numbers)
    if years and (named or len(numbers) > 1):
        return "years"
    if falls:
        return ""
    even = (steps == {1} and numbers[0] == 0) or (
        len(steps) == 1 and named and len(numbers) > 2 + (steps != {1})
    )
    return "rise" if even or len(numbers) >= 10 else ""
