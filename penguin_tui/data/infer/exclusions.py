"""Whether a column can serve as a feature, and whether its strings are categories or text."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from penguin_tui.results.figures import Ints

FEW_VALUES = 20
MOST_CATEGORIES = 10_000
_ENOUGH_ROWS = 8
"""In fewer rows, distinct or consecutive values may be chance."""

_IDENTIFIER = re.compile(r"\b(id|uuid|guid)$|^(id|uuid)\b|^(user|row|customer|patient|order)id$")
_NUMBERING = re.compile(r"\b(number|no|nr|num|key|code)$|^(index|idx|#|row|rownames|serial)$")
_UNNAMED = re.compile(r"column 1|unnamed 0|index|idx|row|rownames|no|nr|#")
_COUNTER = re.compile(
    r"\b(record|rec|obs|observation|case|seq|sequence|entry|line|instant|item|sample|subject|"
    r"patient|person|student|participant|row|rank|order|unnamed)s?\b|id$|^(n|i|t|x|x1|s n|sl|sr)$"
)
_YEAR = re.compile(r"\b(year|yr|age)\b")
_MOST_DELETED = 0.1
_REMARKS = re.compile(r"\b(comment|note|remark|description|review|text|message)s?\b")
_NAMES = re.compile(r"(name|address|author|artist|owner|player|company|street|email|url|path)s?$")
_TITLES = re.compile(r"(title|headline|heading|caption)s?$")
_LONGEST_NAME = 6
_FEWEST_TEXTS = 60
_REPEATS_OF_A_CATEGORY = 4
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]"  # slow to compile, and seldom needed


def is_text(name: str, sample: list[str], distinct: int, present: int) -> bool:
    """Strings that seldom repeat, and sentences, are text. The rest are categories."""
    if distinct > MOST_CATEGORIES or distinct > max(FEW_VALUES, present / 2):
        return True
    length = _mean_words(sample)
    remarks = length >= 3 and bool(_REMARKS.search(spaced(name)))
    return remarks or (length >= 8 and distinct > FEW_VALUES)


def reason_for_strings(
    name: str, sample: list[str], distinct: int, present: int, text: bool
) -> str:
    if distinct <= 1:
        return "constant" if distinct else "empty"
    if _named_as_identifier(name, distinct, present):
        return "identifier"
    if not (text or distinct == present >= _ENOUGH_ROWS):
        return ""
    if not has_words(sample):
        return "" if present >= _REPEATS_OF_A_CATEGORY * distinct else "identifier"
    if _are_names(name, sample):
        return "name"
    return "" if text and present >= _FEWEST_TEXTS else "too little text"


def has_words(sample: list[str]) -> bool:
    return _mean_words(sample) >= 2.5 or is_unspaced(sample)


def is_unspaced(sample: list[str]) -> bool:
    """Whether these are sentences in a script such as Chinese, with no spaces between words."""
    found = (re.findall(_UNSPACED, text[:200]) for text in sample if not text.isascii())
    return sum(map(len, found)) >= 6 * max(len(sample), 1)


def _are_names(name: str, sample: list[str]) -> bool:
    """A name or an address is a few words, under such a header or each with a capital."""
    if is_unspaced(sample) or _mean_words(sample) > _LONGEST_NAME:
        return False
    if _NAMES.search(title := spaced(name)):
        return True
    starts = re.findall(r"\b[^\W\d_](?=[^\W\d_])", " ".join(sample))
    is_prose = _REMARKS.search(title) or _TITLES.search(title)
    return sum(map(str.isupper, starts)) >= 0.8 * len(starts) and not is_prose


def reason_for_amounts(name: str, values: NDArray[Any], positions: Ints | None) -> str:
    """`positions` are the rows' places in the file, where they are a sample of it."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if pd.isna(low) or low == high:
        return "empty" if pd.isna(low) else "constant"
    if values.dtype.kind in "Mm" or low % 1 or high % 1:
        return ""
    words, rows = spaced(name), len(values)
    unnamed, is_year = bool(_UNNAMED.fullmatch(words)), bool(_YEAR.search(words))
    if (
        (rows >= _ENOUGH_ROWS or unnamed)
        and not is_year
        and _is_running(values, positions, float(high) - float(low))
    ):
        return "row number"
    if low < 0:
        return ""
    shuffled = high - low == rows - 1 >= FEW_VALUES and not is_year
    long_digits = low >= 10**15 and values.dtype.kind == "i"
    named = _IDENTIFIER.search(words) or _NUMBERING.search(words)
    if not (named or unnamed or shuffled or long_digits):
        return ""
    present = values[~np.isnan(values)]
    if (np.floor(present) < present).any():
        return ""
    distinct = len(pd.unique(present))
    # `Sample Number` counts up and `Invoice Number` has a fixed length; `cell number` is an amount.
    serial = high - low < 10 * rows or len(f"{low:.0f}") == len(f"{high:.0f}") > 4
    if re.search(r"\b(number|num)$", words) and not (serial or long_digits):
        return ""
    if _named_as_identifier(name, distinct, len(present)) or (long_digits and distinct == rows):
        return "identifier"
    dense = unnamed and high < rows * 10 and rows >= _ENOUGH_ROWS
    return "row number" if distinct == rows and (shuffled or dense) else ""


def _is_running(values: NDArray[Any], positions: Ints | None, span: float) -> bool:
    """Whether it counts the rows up or down from any start, though a few were since deleted."""
    length = len(values) - 1 if positions is None else positions[-1] - positions[0]
    if not length <= span <= length * (1 + _MOST_DELETED):
        return False
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    return bool(
        (steps >= (1 if positions is None else np.diff(positions))).all() and not (steps % 1).any()
    )


def is_named_as_numbering(name: str) -> bool:
    words = spaced(name)
    patterns = (_IDENTIFIER.search, _NUMBERING.search, _UNNAMED.fullmatch, _COUNTER.search)
    return any(matches(words) for matches in patterns)


def _named_as_identifier(name: str, distinct: int, present: int) -> bool:
    words = spaced(name)
    if _IDENTIFIER.search(words):
        return distinct > FEW_VALUES or distinct == present
    return bool(_NUMBERING.search(words)) and distinct > max(FEW_VALUES, present / 4)


def spaced(name: str) -> str:
    """`PassengerId` and `passenger_id` as `passenger id`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()


def _mean_words(sample: list[str]) -> float:
    return sum(text.count(" ") + 1 for text in sample) / max(len(sample), 1)
