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
_REMARKS = re.compile(r"\b(comment|note|remark|description|review|text|message)s?\b")


def is_text(name: str, sample: list[str], distinct: int, present: int) -> bool:
    """Strings that seldom repeat, and sentences, are text. The rest are categories."""
    if distinct > MOST_CATEGORIES or distinct > max(FEW_VALUES, present / 2):
        return True
    length = _mean_words(sample)
    remarks = length >= 3 and bool(_REMARKS.search(_spaced(name)))
    return remarks or (length >= 8 and distinct > FEW_VALUES)


def reason_for_strings(
    name: str, sample: list[str], distinct: int, present: int, text: bool
) -> str:
    if distinct <= 1:
        return "constant" if distinct else "empty"
    if _named_as_identifier(name, distinct, present):
        return "identifier"
    if text or distinct == present >= _ENOUGH_ROWS:
        return "free text" if _mean_words(sample) >= 2.5 else "identifier"
    return ""


def reason_for_amounts(name: str, values: NDArray[Any], positions: Ints | None) -> str:
    """`positions` are the rows' places in the file, where they are a sample of it."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if pd.isna(low) or low == high:
        return "empty" if pd.isna(low) else "constant"
    if values.dtype.kind == "M" or low % 1 or high % 1 or low < 0:
        return ""
    words, rows = _spaced(name), len(values)
    unnamed = bool(_UNNAMED.fullmatch(words))
    places = np.arange(rows) if positions is None else positions
    counting = values[0] - places[0] in (0, 1) and high - low == places[-1] - places[0]
    if counting and (rows >= _ENOUGH_ROWS or unnamed) and np.ptp(values - places) == 0:
        return "row number"
    shuffled = low <= 1 and high - low == rows - 1 >= FEW_VALUES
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


def _named_as_identifier(name: str, distinct: int, present: int) -> bool:
    words = _spaced(name)
    if _IDENTIFIER.search(words):
        return distinct > FEW_VALUES or distinct == present
    return bool(_NUMBERING.search(words)) and distinct > max(FEW_VALUES, present / 4)


def _spaced(name: str) -> str:
    """`PassengerId` and `passenger_id` as `passenger id`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()


def _mean_words(sample: list[str]) -> float:
    return sum(text.count(" ") + 1 for text in sample) / max(len(sample), 1)
