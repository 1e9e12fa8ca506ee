"""The calendar order of periods written as text, such as `Q1 2021`, `Mar-23` or `week 10`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = "<month>"
_PARTS_OF_A_YEAR = {_MONTH, "q", "qtr", "quarter", "h", "m", "month", "w", "wk", "week"}
_DAYS_IN_A_MONTH, _MOST_SHORT_YEARS = 31, 10


class Periods(NamedTuple):
    ranks: list[int]
    """Each text's place in time. Two spellings of one period share theirs."""
    has_year: bool


def periods_of(texts: Sequence[str]) -> Periods | None:
    """None, unless the texts differ only in numbers or months whose order is evident."""
    parsed = []
    for text in texts:
        parsed.append(_parsed(text))
        if parsed[-1][0] != parsed[0][0] or not parsed[0][1]:
            return None
    if not parsed:
        return None
    tags, columns = parsed[0][0][:-1], list(zip(*(one[1] for one in parsed), strict=True))
    years = [at for at, one in enumerate(columns) if min(one) >= 1000 and max(one) <= 2200]
    first = years[0] if years else _leading(tags, columns)
    if first is None or (first and len(columns) > 2):
        return None
    keys = [(numbers[first], *numbers) for _, numbers in parsed]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    is_dated = bool(years) and set(tags) <= {*_PARTS_OF_A_YEAR, "", "fy"}
    return Periods([ranks[key] for key in keys], is_dated or bool(first))


def _parsed(text: str) -> tuple[list[str], list[int]]:
    """The numbers in a text; and the word before each, then the word after the last."""
    tags, numbers = [""], []
    for token in re.findall(r"[0-9]{1,18}|[^\W\d_]+|:", text.casefold()):
        months = [at for at, name in enumerate(_MONTHS) if name.startswith(token)]
        if token.isdecimal():
            numbers.append(int(token))
            tags.append("")
        elif len(token) >= 3 and months:
            numbers.append(months[0] + 1)
            tags[-1:] = [_MONTH, ""]
        elif token not in ("st", "nd", "rd", "th"):
            tags[-1] += token
    return tags, numbers


def _leading(tags: list[str], columns: list[tuple[int, ...]]) -> int | None:
    """Which number counts most, where none is plainly a year."""
    if len(tags) == 1 or set(tags[1:]) <= {":", "day", "d"}:
        return 0
    parts = [tag in _PARTS_OF_A_YEAR for tag in tags]
    if len(tags) != 2 or sum(parts) != 1:
        return None
    years = set(columns[year := parts.index(False)])
    is_run = max(years) - min(years) == len(years) - 1 < _MOST_SHORT_YEARS and min(years) >= 10
    may_be_days = _MONTH in tags and max(years) <= _DAYS_IN_A_MONTH and not is_run
    return None if may_be_days or max(years) - min(years) > 50 else year  # 99 and 00 wrap around
