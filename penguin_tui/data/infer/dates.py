"""Dates in their common spellings. Day and month are never guessed without a note."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from penguin_tui.data.cells import Hints, Texts

ISO = "ISO8601"
ZONE = r"\d:\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d(?::?\d\d)?)$"

_MOST_FORMATS = 6
_FEWEST_STEPS, _MOST_UNEVEN = 4, 4.5
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}"
_YEAR = r"(?:1[5-9]|2[0-2])\d\d"
_ISO = rf"{_YEAR}([-/.])\d\d?\1\d\d?(?:[T ]\d\d?:\d\d[\d:.]* ?(?:Z|[+-][\d:]+)?)?|{_YEAR}-\d\d"
_TIME = r"(?P<gap>,? |T)\d\d?:\d\d(?P<seconds>:\d\d)?(?P<part>\.\d+)?(?P<half> ?[AaPp][Mm])?"
_TIME += r"(?P<zone> ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?$"
_NUMERIC = rf"(\d\d?)([-/.])(\d\d?)\2({_YEAR}|\d\d)(?![\d./-])"
_NAMED = (
    rf"\d\d?\.?[- /]?{_MONTH}[- /,]*(?:{_YEAR}|\d\d)|{_MONTH}\.?[- ]\d\d?,?[- ]{_YEAR}"
    rf"|{_MONTH}[- ]{_YEAR}|{_YEAR}([-/.])\d\d?\1\d\d?"
)


@dataclass(frozen=True, eq=False)
class Dates:
    values: NDArray[Any]
    """One for each text; NaT for a gap or a word."""
    formats: tuple[str, ...]
    """For `pandas.to_datetime`, to be tried in turn."""
    day_first: bool | None
    zoned: bool
    notes: tuple[str, ...]


def looks_like_date(text: str) -> bool:
    return _format_of(text, day_first=False) is not None


def proven_day_first(texts: list[str]) -> bool | None:
    """Whether more of these dates can only be day first than can only be month first."""
    dated = (text for text in texts if len(text) >= 6 and text[0].isdigit())
    parts = [found for text in dated if (found := re.match(_NUMERIC, text))]
    lead = sum((int(found[1]) > 12) - (int(found[3]) > 12) for found in parts)
    return lead > 0 if lead else None


def parse_dates(texts: Texts, sample: list[str], hints: Hints, *, forced: bool) -> Dates:
    """`forced` also takes spellings that could be numbers: 2024 and 20240131."""
    cells = pd.Series(pd.array(texts, dtype="str"))
    day_first, notes = _order(cells, sample, hints)
    values = np.full(len(cells), np.datetime64("NaT", "us"))
    formats: list[str] = []
    left = cells.dropna()
    while len(formats) < _MOST_FORMATS:
        shapes = (_format_of(text, bool(day_first), forced) for text in left.iloc[:200])
        shape = next((shape for shape in shapes if shape and shape not in formats), None)
        if shape is None:
            break
        formats.append(shape)
        read = pd.to_datetime(left, format=shape, errors="coerce", utc=True).dropna()
        values[read.index] = read.dt.tz_localize(None).to_numpy()
        left = left.drop(read.index)
    if any("%y" in shape for shape in formats) and (values > np.datetime64("today")).any():
        notes.append("Two-digit years in {} are read as 1969 to 2068, so some lie in the future.")
    if zoned := any(re.search(ZONE, text) for text in sample):
        notes.append("Times in {} are in UTC.")
    return Dates(values, tuple(formats), day_first, zoned, tuple(notes))


def _order(cells: pd.Series, sample: list[str], hints: Hints) -> tuple[bool | None, list[str]]:
    example = next((found for text in sample if (found := re.match(_NUMERIC, text))), None)
    if hints.day_first is not None:
        return hints.day_first, []
    proven = proven_day_first(sample)
    if proven is None and example:
        proven = proven_day_first(cells.dropna().str.slice(0, 11).unique().tolist())
    likely = hints.likely_day_first
    if proven is None and likely is None and example:
        proven = _regular_order(cells)
    if likely is None and example:
        likely = example[2] == "."
    day_first = likely if proven is None else proven
    order, other = ("day", "month") if day_first else ("month", "day")
    if example is None:
        return day_first, []
    if proven is None:
        doubt = "Dates in {} could be day first or month first"
        return day_first, [f"{doubt}; they are read {order} first. If not, use --{other}-first."]
    return day_first, [f"Dates in {{}} are {order} first."]


def _regular_order(cells: pd.Series) -> bool | None:
    """Whether the day is first, if only one order makes a regular series, as of month starts."""
    parts = cells.dropna().drop_duplicates().str.extract(f"^{_NUMERIC}").dropna()
    first, second, years = (parts[at].to_numpy(dtype=int) for at in (0, 2, 3))

    def is_regular(months: NDArray[Any], days: NDArray[Any]) -> bool:
        steps = np.diff(np.unique(years * 365.25 + months * 30.44 + days))
        return len(steps) >= _FEWEST_STEPS and bool(steps.max() <= _MOST_UNEVEN * np.median(steps))

    day_first, month_first = is_regular(second, first), is_regular(first, second)
    return day_first if day_first != month_first else None


def _format_of(text: str, day_first: bool, forced: bool = False) -> str | None:
    if forced and re.fullmatch(rf"{_YEAR}(\d{{4}})?", text):
        return "%Y" if len(text) == 4 else "%Y%m%d"
    if not 6 <= len(text) <= 48 or not re.search(r"\d\d", text):
        return None
    if re.fullmatch(_ISO, text):
        return ISO
    time = re.search(_TIME, text)
    day = _day_format(text[: time.start()] if time else text, day_first)
    return day and day + (_time_format(time) if time else "")


def _day_format(text: str, day_first: bool) -> str | None:
    if found := re.fullmatch(_NUMERIC, text):
        if found[2] == "." and len(found[4]) == 2 and len(text) < 8:
            return None  # 1.2.10 is a version
        order = ["%d", "%m"] if day_first else ["%m", "%d"]
        return found[2].join([*order, "%Y" if len(found[4]) == 4 else "%y"])
    if not re.fullmatch(_NAMED, text):
        return None
    if re.match(r"\d{4}", text):
        return text[4].join(["%Y", "%m", "%d"])
    text = re.sub(r"[A-Za-z]+", lambda month: "%b" if len(month[0]) == 3 else "%B", text)
    text = re.sub(r"\d\d$", "%y", re.sub(r"\d{4}$", "%Y", text))
    return re.sub(r"\d+", "%d", text)


def _time_format(time: re.Match[str]) -> str:
    half, zone = time["half"] or "", time["zone"] or ""
    return "".join(
        [
            time["gap"],
            "%I:%M" if half else "%H:%M",
            ":%S" if time["seconds"] else "",
            ".%f" if time["part"] else "",
            re.sub(r"\S+", "%p", half),
            zone if zone.strip() in ("UTC", "GMT") else re.sub(r"\S+", "%z", zone),
        ]
    )
