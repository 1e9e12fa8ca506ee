"""A column as it stands in its file, and what counts as a gap."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from penguin_tui.results.figures import Ints, Mask

Texts: TypeAlias = pa.Array | pa.ChunkedArray

PLAIN_GAPS = ("NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "NaT")
"""Markers that need no note."""
GAPS = (*PLAIN_GAPS, ".", "?", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?")
GAPS_AMONG_AMOUNTS = ("None", "none", "NONE", "na", "-", "--", "–", "—", ":", "..", "...", "…")
FLAGGED_GAP = r": [a-z]{1,3}"

_HEAD = 2048
_SAMPLE = 48
_ROWS_WORTH_THREADS = 50_000
_MOST_THREADS = 4
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Cells:
    """Where values repeat, `texts` holds each once, so that each is judged and parsed once."""

    texts: Texts
    codes: Ints | None
    """Each row's index into `texts`; None when there is a text for each row."""

    @classmethod
    def of(cls, texts: Texts) -> Self:
        head = texts[:_HEAD]
        if len(texts) > _HEAD and len(head.unique()) > 0.8 * _HEAD:
            return cls(texts, None)
        distinct, codes = encode(texts)
        return cls(distinct, codes.astype(np.min_scalar_type(len(distinct))))

    def __len__(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    def spread(self, per_text: NDArray[Any]) -> NDArray[Any]:
        return per_text if self.codes is None else per_text.take(self.codes)

    def spread_texts(self, per_text: Texts) -> pd.Series:
        rows = per_text if self.codes is None else per_text.take(self.codes)
        return pd.Series(pd.array(rows, dtype="str"))

    def count(self, chosen: Mask) -> int:
        """How many rows have one of the chosen texts."""
        return int(np.count_nonzero(self.spread(chosen))) if chosen.any() else 0


@dataclass(frozen=True)
class Hints:
    """The user's overrides, and what the rest of the file suggests where a column is ambiguous."""

    gaps: tuple[str, ...] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    likely_decimal: str | None = None
    trained_decimal: str | None = None
    likely_day_first: bool | None = None
    semicolons: bool = False
    has_points: bool = False
    """Whether some column proves that it has decimal points."""
    codes: tuple[float, ...] = ()
    """The numbers that some column proves to mean no value."""
    is_number: bool = False
    """Whether the user, or training, has said that the column is of numbers."""
    floor: float | None = None


def for_each_column(
    work: Callable[[Item], Result], items: Iterable[Item], rows: int
) -> list[Result]:
    """Arrow lets go of the interpreter, so long columns gain from threads."""
    if rows < _ROWS_WORTH_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS)) as threads:
        return list(threads.map(work, items))


def encode(texts: Texts) -> tuple[pa.Array, Ints]:
    """The distinct texts in order of appearance, and each text's index among them."""
    encoded = pc.dictionary_encode(texts, null_encoding="encode")
    if isinstance(encoded, pa.Array):
        return encoded.dictionary, encoded.indices.to_numpy()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    return encoded.chunks[-1].dictionary, codes


def as_mask(flags: Texts) -> Mask:
    return np.asarray(flags.fill_null(False) if flags.null_count else flags)


def among(texts: Texts, options: tuple[str, ...]) -> Mask:
    return as_mask(pc.is_in(texts, pa.array(options, texts.type)))


def matches(texts: Texts, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def without(texts: Texts, dropped: Mask) -> Texts:
    return pc.if_else(dropped, None, texts) if dropped.any() else texts


def chosen_texts(texts: Texts, chosen: Mask, most: int | None = None) -> list[str]:
    return texts.filter(chosen).unique()[:most].to_pylist() if chosen.any() else []


def some_texts(texts: Texts) -> list[str]:
    """A few texts from all along the column, gaps aside."""
    if len(texts) <= _SAMPLE * 4:
        return [text for text in texts.to_pylist() if text]
    present = np.flatnonzero(as_mask(texts.is_valid())) if texts.null_count else range(len(texts))
    return [texts[index].as_py() for index in present[:: len(present) // _SAMPLE + 1]]


def fold(texts: Texts) -> Texts:
    """What spellings of one category share: case, Unicode form and a final `.` or `.0` aside."""
    raised = pc.match_substring_regex(texts, r"\p{No}")  # the wider form would make m² into m2
    forms = (pc.utf8_normalize(texts, form) for form in ("NFD", "NFKD"))
    lower = pc.utf8_lower(pc.if_else(raised, *forms))
    return pc.replace_substring_regex(lower, r"^(-?\d+)\.0$|^(.*\pL)\.$", r"\1\2")


def as_text(values: pd.Series) -> pd.Series:
    """Typed values as a text file would spell them, with gaps left as gaps."""
    if values.dtype == object:
        values = pd.Series([v.hex() if isinstance(v, bytes) else v for v in values], dtype=object)
    texts = values.astype(str)
    return texts.str.removesuffix(".0") if values.dtype.kind == "f" else texts


def excerpt(text: str, most: int = 30) -> str:
    """Enough of a cell or a line for a message, on one line and with no control characters."""
    shown = "".join(character if character.isprintable() else " " for character in text[:most])
    return f"{shown}…" if len(text) > most else shown
