"""One column's cells in, its kind and its values out."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from penguin_tui import words
from penguin_tui.data.cells import (
    GAPS,
    GAPS_AMONG_AMOUNTS,
    PLAIN_GAPS,
    Cells,
    Hints,
    Texts,
    among,
    as_mask,
    as_text,
    chosen_texts,
    encode,
    excerpt,
    matches,
    some_texts,
    without,
)
from penguin_tui.data.guard import unguarded
from penguin_tui.data.infer import exclusions
from penguin_tui.data.infer.categories import merge_spellings
from penguin_tui.data.infer.dates import looks_like_date, parse_dates
from penguin_tui.data.infer.numbers import PLAIN, looks_like_number, parse_numbers
from penguin_tui.data.origin import Reading
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Ints, Mask
from penguin_tui.spec.columns import Column, Kind

_MOST_STRAYS = 0.1
_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?")
_UNGUARD = r"^[']", ""
_INFINITE = "Infinite values in {} are gaps."


@dataclass(frozen=True, eq=False)
class ReadColumn:
    column: Column
    values: Any
    reading: Reading


def read_column(
    name: str,
    cells: Cells | pd.Series,
    hints: Hints,
    kind: Kind | None = None,
    like: Column | None = None,
    positions: Ints | None = None,
) -> ReadColumn:
    """Reads the cells as `kind`, or as the column `like` was read, or as what they seem to be."""
    if like:
        hints = replace(
            hints,
            gaps=like.gaps if hints.gaps is None else hints.gaps,
            trained_decimal=like.decimal,
            likely_day_first=hints.likely_day_first if like.day_first is None else like.day_first,
        )
        kind = kind or like.kind
    if isinstance(cells, Cells):
        plain = unguarded(cells.texts)
        read = _Reader(name, replace(cells, texts=plain), hints, kind, like).read()
        rewrites = (
            read.reading.rewrites if plain is cells.texts else (_UNGUARD, *read.reading.rewrites)
        )
        read = replace(read, reading=replace(read.reading, cells=cells, rewrites=rewrites))
    elif (own := own_kind(cells)) and kind in (None, own):
        read = _read_typed(name, cells, own, hints)
    else:
        classes = cells.dtype.kind == "b" or isinstance(cells.dtype, pd.CategoricalDtype)
        texts = Cells.of(pa.array(as_text(cells), pa.large_string()))
        read = _Reader(name, texts, hints, kind, like, strings=classes).read()
        read = replace(read, reading=replace(read.reading, cells=cells))
    if read.column.is_amount:
        reason = exclusions.reason_for_amounts(name, read.values, positions)
        read = replace(read, column=replace(read.column, exclusion_reason=reason))
    return read


def own_kind(values: pd.Series) -> Kind | None:
    """The kind of a typed column that needs no parsing."""
    if values.dtype.kind in "iu" and (values.hasnans or values.dtype.kind == "u"):
        exact = 2**53 if values.hasnans else 2**63
        if ((values >= exact) | (values <= -(2**53))).any():
            return None
    return "number" if values.dtype.kind in "iuf" else "date" if values.dtype.kind == "M" else None


def _read_typed(name: str, cells: pd.Series, kind: Kind, hints: Hints) -> ReadColumn:
    notes: tuple[str, ...] = ()
    if kind == "date":
        values = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy(copy=True)
        notes = ("Times in {} are in UTC.",) if getattr(cells.dtype, "tz", None) else ()
    elif cells.dtype.kind == "f" or cells.hasnans:
        values = cells.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
        notes = (_INFINITE,) if np.isinf(values).any() else ()
    else:
        values = cells.to_numpy(dtype=np.int64, copy=True)
    values = _with_gaps(values, hints) if kind == "number" else values
    return ReadColumn(Column(name, kind, gaps=hints.gaps), values, Reading(cells, notes))


def _with_gaps(values: NDArray[Any], hints: Hints) -> NDArray[Any]:
    """Infinite values are gaps, and a marker such as -999 is one however it is spelled."""
    gaps = np.isinf(values)
    for marker in hints.gaps or ():
        if re.fullmatch(PLAIN, marker):
            gaps |= values == float(marker)
    return np.where(gaps, np.nan, values) if gaps.any() else values


@dataclass
class _Reader:
    name: str
    cells: Cells
    hints: Hints
    kind: Kind | None
    like: Column | None
    strings: bool = False
    """Whether the format says that these are not amounts."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.trimmed = pc.utf8_trim_whitespace(self.cells.texts)
        self.markers = GAPS if self.hints.gaps is None else self.hints.gaps

    def read(self) -> ReadColumn:
        if not self.strings or self.kind:
            markers = (*self.markers, *(GAPS_AMONG_AMOUNTS if self.hints.gaps is None else ()))
            gaps = among(self.trimmed, ("", *markers))
            texts = without(self.trimmed, gaps)
            sample = some_texts(texts)
            if read := self._numbers(texts, sample) or self._dates(texts, sample):
                notes = (*self._gap_notes(gaps), *read.reading.notes)
                return replace(read, reading=replace(read.reading, notes=notes))
        return self._strings()

    def _worth_trying(self, kind: Kind, sample: list[str]) -> bool:
        if self.kind:
            return self.kind == kind
        looks_like = looks_like_number if kind == "number" else looks_like_date
        few = [text for text in sample[:: len(sample) // 16 + 1] if not text.isalpha()]
        return sum(map(looks_like, few)) > len(few) // 4

    def _numbers(self, texts: Texts, sample: list[str]) -> ReadColumn | None:
        if not self._worth_trying("number", sample):
            return None
        numbers = parse_numbers(texts, sample, self.hints)
        notes = self._judge("number", texts, numbers.values)
        if notes is None:
            return None
        if numbers.code and not self.kind:
            self.notes.append(f"The digits in {{}} are kept as codes ({numbers.code}).")
            return None
        notes += [_INFINITE] if np.isinf(numbers.values).any() else []
        if re.search(r"(?i)\bdate\b|_date|date_", self.name) and all(
            map(_SERIAL.fullmatch, sample)
        ):
            notes.append("{} may hold a spreadsheet's day numbers; they are read as numbers.")
        column = Column(self.name, "number", gaps=self.hints.gaps, decimal=numbers.decimal)
        values = self.cells.spread(_with_gaps(numbers.values, self.hints))
        return ReadColumn(
            column, values, Reading(self.cells, (*numbers.notes, *notes), numbers.rewrites)
        )

    def _dates(self, texts: Texts, sample: list[str]) -> ReadColumn | None:
        if not self._worth_trying("date", sample):
            return None
        dates = parse_dates(texts, sample, self.hints, forced=self.kind == "date")
        notes = self._judge("date", texts, dates.values)
        if notes is None:
            return None
        column = Column(self.name, "date", gaps=self.hints.gaps, day_first=dates.day_first)
        reading = Reading(
            self.cells, (*dates.notes, *notes), formats=dates.formats, zoned=dates.zoned
        )
        return ReadColumn(column, self.cells.spread(dates.values), reading)

    def _judge(self, kind: Kind, texts: Texts, values: NDArray[Any]) -> list[str] | None:
        """Notes on the cells that are not of this kind, or None if they are too many."""
        read = ~np.isnan(values)
        stray = ~read & as_mask(texts.is_valid())
        if not stray.any():
            return []
        strays, good = self.cells.count(stray), self.cells.count(read)
        examples = chosen_texts(texts, stray, 3)
        shown = ", ".join(f"'{excerpt(text)}'" for text in examples)
        if not good and self.kind and not self.like:
            raise SettingError(f"'{self.name}' cannot be a {kind}: it holds values such as {shown}")
        some = f"{words.count(strays, 'cell')} with no {kind} ({shown})"
        if self.kind or _few_strays(strays, good, examples, values[read]):
            return [f"{{}} has {some}, read as {'a gap' if strays == 1 else 'gaps'}."]
        if good >= strays:
            self.notes.append(f"{{}} has {some}, so it is not read as {kind}s.")
        return None

    def _strings(self) -> ReadColumn:
        own_gaps = self.hints.gaps
        gaps = among(self.trimmed, ("", *self.markers))
        if own_gaps is None and not self.like and self._has_code_na(gaps):
            own_gaps = tuple(marker for marker in GAPS if marker != "NA")
            gaps = among(self.trimmed, ("", *own_gaps))
            self.notes.append("'NA' is a value among the two-letter codes of {}.")
        self.notes += self._gap_notes(gaps)
        texts = without(self.trimmed, gaps)
        spellings, codes = encode(texts)
        sample = some_texts(spellings)
        distinct = len(spellings) - spellings.null_count
        present = self.cells.count(as_mask(texts.is_valid()))
        text = not distinct or exclusions.is_text(self.name, sample, distinct, present)
        column = Column(self.name, self.kind or ("text" if text else "category"), gaps=own_gaps)
        if column.kind == "text":
            values = self.cells.spread_texts(texts).array
        else:
            known = self.like.categories if self.like else ()
            values, merged = merge_spellings(spellings, codes, self.cells, known)
            distinct = len(values.categories)
            column = replace(
                column, categories=tuple(sorted({*values.categories.tolist(), *known}))
            )
            if merged:
                shown = [f"'{excerpt(old)}' as '{excerpt(new)}'" for old, new in merged.items()]
                self.notes.append(f"Spellings are merged in {{}}: {words.listing(shown, 3)}.")
        reason = exclusions.reason_for_strings(
            self.name, sample, distinct, present, column.kind == "text"
        )
        if self.kind == "category" and distinct > 1 and not self.like:
            reason = ""  # the user has said what it is
        return ReadColumn(
            replace(column, exclusion_reason=reason), values, Reading(self.cells, tuple(self.notes))
        )

    def _has_code_na(self, gaps: Mask) -> bool:
        if "NA" not in chosen_texts(self.trimmed, gaps):
            return False
        others = without(self.trimmed, gaps).drop_null()
        return len(others) > 0 and bool(matches(others, "[A-Z][A-Z]").all())

    def _gap_notes(self, gaps: Mask) -> list[str]:
        seen = chosen_texts(self.trimmed, gaps) if self.hints.gaps is None else []
        return [f"In {{}}, '{mark}' is a gap." for mark in seen if mark not in ("", *PLAIN_GAPS)]


def _few_strays(strays: int, good: int, examples: list[str], values: NDArray[Any]) -> bool:
    varied = len(pd.unique(values[:10_000])) > 10
    with_digits = any(character.isdigit() for text in examples for character in text)
    if with_digits and strays > 1 and not varied:
        return False  # 1, 2, 3+ are classes
    one_word = len(examples) == 1 and not with_digits and varied
    return strays <= max(
        1 if good >= 3 else 0, _MOST_STRAYS * (good + strays), good if one_word else 0
    )
