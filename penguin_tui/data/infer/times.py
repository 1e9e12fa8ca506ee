"""Clock times and durations, such as `16:48`, `4:48 pm`, `1:02:03.5` and `2 days 03:00:00`."""

import re
from typing import Any, NamedTuple

import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from penguin_tui.data.cells import Texts, matches, without
from penguin_tui.data.origin import Rewrite

_SIXTY = r"[0-5]\d"
_CLOCK = rf"(?:-?\d+ days?,? \+?|-)?\d{{1,4}}:{_SIXTY}:{_SIXTY}(?:\.\d+)?"
_UNITS = r"(?:\d+(?:\.\d+)? ?(?:days?|hours?|hr?|min(?:utes?)?|m|sec(?:onds?)?|s) ?)"
_READABLE = rf"{_CLOCK}|{_UNITS}+|\d+ days?|P(?:\d+D)?T(?:[\d.]+[HMS])+"
_HALF = r" ?[AaPp]\.?[Mm]\.?"
_TYPED = re.compile(
    rf"{_CLOCK}|\d{{1,3}}:{_SIXTY}(?:\.\d+)?|\d\d?:{_SIXTY}(?::{_SIXTY})?{_HALF}|{_UNITS}{{2,}}"
    rf"|[0-2]\d\.{_SIXTY}\.{_SIXTY}|P(?:\d+D)?T(?:[\d.]+[HMS])+"
)
_AS_HOURS: Rewrite = rf"^(\d+:{_SIXTY})({_HALF})?$", r"\1:00\2"
_AS_MINUTES: Rewrite = rf"^(\d+):({_SIXTY}(?:\.\d+)?)$", r"\1min \2s"
_OTHERS: tuple[Rewrite, ...] = (
    (r"^(\d\d)\.(\d\d)\.(\d\d)$", r"\1:\2:\3"),
    (rf"^12(:[\d:]+{_HALF})$", r"0\1"),
    (r"^([\d:]+) ?[Aa]\.?[Mm]\.?$", r"\1"),
    (r"^(\d+):(\d+):(\d+) ?[Pp]\.?[Mm]\.?$", r"12h \1h \2min \3s"),
)


class Times(NamedTuple):
    values: NDArray[Any]
    """One for each text; NaT for a gap or a word."""
    rewrites: tuple[Rewrite, ...]
    """They make the texts what `pandas.to_timedelta` reads."""


def looks_like_time(text: str) -> bool:
    return bool(_TYPED.fullmatch(text))


def are_ratios(sample: list[str]) -> bool:
    """Dilutions such as 1:10, 1:20 and 1:40 all start with 1."""
    return all(re.fullmatch(r"1:\d+", text) for text in sample) and len(sample) <= 8


def parse_times(texts: Texts, sample: list[str]) -> Times:
    rewrites = []
    for rewrite in (_AS_MINUTES if _counts_minutes(sample) else _AS_HOURS, *_OTHERS):
        if pc.any(pc.match_substring_regex(texts, rewrite[0])).as_py():
            texts = pc.replace_substring_regex(texts, *rewrite)
            rewrites.append(rewrite)
    cells = pd.Series(pd.array(without(texts, ~matches(texts, _READABLE)), dtype="str"))
    values = pd.to_timedelta(cells, errors="coerce").to_numpy(dtype="timedelta64[us]")
    return Times(values, tuple(rewrites))


def _counts_minutes(sample: list[str]) -> bool:
    """Whether `59:30` is minutes and seconds, as it is beside `1:02:03` or `3:25.4`."""
    short = [text for text in sample if re.fullmatch(r"\d+:\d\d(\.\d+)?", text)]
    hours = [int(text.split(":")[0]) for text in sample if re.fullmatch(r"\d+:\d\d:[\d.]+", text)]
    longest = max((int(text.split(":")[0]) for text in short), default=0)
    return any("." in text for text in short) or (bool(hours) and longest > max(23, *hours))
