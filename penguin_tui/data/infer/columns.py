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
    FLAGGED_GAP,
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
from penguin_tui.data.infer.categories import categories_of
from penguin_tui.data.infer.codes import Codes, codes_in
from penguin_tui.data.infer.dates import looks_like_date, parse_dates
from penguin_tui.data.infer.numbers import (
    looks_like_reading,
    parse_numbers,
)
from penguin_tui.data.infer.times import are_ratios, looks_like_time, parse_times
from penguin_tui.data.infer.typed import (
    INFINITE,
    ReadColumn,
    own_kind,
    read_typed,
    with_gap_numbers,
)
from penguin_tui.data.origin import Reading
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Ints, Mask
from penguin_tui.spec.columns import Column, Kind, KindChoice

_MOST_STRAYS, _HEAD, _MOST_CLASSES = 0.1, 5000, 30
_LOOKS = {"number": looks_like_reading, "date": looks_like_date, "time": looks_like_time}
_NO_ANSWER = re.compile(
    r"(?i)\W*|n\W?[adrs]\W?|nil|null|err.*|unk.*|miss.*|refus.*|declin.*|pending|tb[acd]|dk"
    r"|(not?|don.?t|prefer not) .*|invalid|blank|empty|void|absent|x{2,}|#.*"
)
_NAMES_THINGS = re.compile(r"\b(id|code|zip|postcode|subject|family|station|plot|room|flat)$")
"""In such a column, `207a` is one more label and no slip."""
_SECTION = re.compile(r"(?i)version|section|chapter|clause|icd|(?<![a-z])(item|code)(?![a-z])")
_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?")
_UNGUARD = r"^[']", ""


def read_column(
    name: str,
    cells: Cells | pd.Series,
    hints: Hints,
    choice: KindChoice | None = None,
    like: Column | None = None,
    positions: Ints | None = None,
) -> ReadColumn:
    """Reads the cells as chosen, or as the column `like` was read, or as what they seem to be."""
    typed, kind = (
        choice == "typed" or bool(like and like.typed),
        None if choice == "typed" else choice,
    )
    if like:
        hints = replace(
            hints,
            gaps=like.gaps if hints.gaps is None else hints.gaps,
            trained_decimal=like.decimal,
            floor=like.floor,
            likely_day_first=hints.likely_day_first if like.day_first is None else like.day_first,
        )
        kind = kind or like.kind
    hints = replace(hints, is_number=kind == "number", gaps=() if typed else hints.gaps)
    if isinstance(cells, Cells):
        plain = unguarded(cells.texts)
        read = _Reader(name, replace(cells, texts=plain), hints, kind, like, typed).read()
        rewrites = (
            read.reading.rewrites if plain is cells.texts else (_UNGUARD, *read.reading.rewrites)
        )
        read = replace(read, reading=replace(read.reading, cells=cells, rewrites=rewrites))
    elif (own := own_kind(cells)) and kind in (None, own):
        read = read_typed(name, cells, own, hints)
    else:
        classes = cells.dtype.kind == "b" or isinstance(cells.dtype, pd.CategoricalDtype)
        texts = Cells.of(pa.array(as_text(cells), pa.large_string()))
        read = _Reader(name, texts, hints, kind, like, typed, strings=classes).read()
        read = replace(read, reading=replace(read.reading, cells=cells))
    if read.column.kind == "number" and hints.gaps is None:
        read = _without_codes(read, hints, like)
    read = replace(read, column=replace(read.column, typed=typed))
    if read.column.is_amount:
        reason = exclusions.reason_for_amounts(name, read.values, positions)
        read = replace(read, column=replace(read.column, exclusion_reason=reason))
    return read


def _without_codes(read: ReadColumn, hints: Hints, like: Column | None) -> ReadColumn:
    """New rows have the codes that training had, however few they are."""
    codes, notes = Codes(like.codes) if like else codes_in(read.values, hints.codes)
    values = np.where(np.isin(read.values, codes), np.nan, read.values) if codes else read.values
    reading = replace(read.reading, notes=(*read.reading.notes, *notes))
    return ReadColumn(replace(read.column, codes=codes), values, reading)


@dataclass
class _Reader:
    name: str
    cells: Cells
    hints: Hints
    kind: Kind | None
    like: Column | None
    typed: bool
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
            if self.hints.gaps is None and among(self.trimmed[:_HEAD], (":",)).any():
                gaps = gaps | matches(self.trimmed, FLAGGED_GAP)
            texts = without(self.trimmed, gaps)
            sample = some_texts(texts)
            found = (read(texts, sample) for read in (self._numbers, self._dates, self._times))
            if read := next(filter(None, found), None):
                notes = (*self._gap_notes(gaps), *read.reading.notes)
                return replace(read, reading=replace(read.reading, notes=notes))
        return self._strings()

    def _worth_trying(self, kind: Kind, sample: list[str]) -> bool:
        if self.kind:
            return self.kind == kind
        if self.typed and kind != "number":
            return False
        few = [text for text in sample[:: len(sample) // 16 + 1] if not text.isalpha()]
        return sum(map(_LOOKS[kind], few)) > len(few) // 4

    def _numbers(self, texts: Texts, sample: list[str]) -> ReadColumn | None:
        if not self._worth_trying("number", sample):
            return None
        numbers = parse_numbers(texts, sample, self.hints)
        if self.typed and numbers.rewrites:
            return None
        if (code := numbers.code or self._sections(sample)) and not self.kind:
            self.notes.append(f"The digits in {{}} are kept as typed ({code}).")
            return None
        notes = self._judge("number", texts, numbers.values)
        if notes is None:
            return None
        notes += [INFINITE] if np.isinf(numbers.values).any() else []
        if re.search(r"(?i)\bdate\b|_date|date_", self.name) and all(
            map(_SERIAL.fullmatch, sample)
        ):
            notes.append("{} may hold a spreadsheet's day numbers; they are read as numbers.")
        column = Column(
            self.name, "number", gaps=self.hints.gaps, decimal=numbers.decimal, floor=numbers.floor
        )
        values = self.cells.spread(with_gap_numbers(numbers.values, self.hints))
        return ReadColumn(
            column, values, Reading(self.cells, (*numbers.notes, *notes), numbers.rewrites)
        )

    def _sections(self, sample: list[str]) -> str:
        both = [text for text in sample if "." in text and f"{text}0" in sample]
        return f"{both[0]} and {both[0]}0 differ" if both and _SECTION.search(self.name) else ""

    def _times(self, texts: Texts, sample: list[str]) -> ReadColumn | None:
        if not self._worth_trying("time", sample) or (not self.kind and are_ratios(sample)):
            return None
        times = parse_times(texts, sample)
        if (notes := self._judge("time", texts, times.values)) is None:
            return None
        reading = Reading(self.cells, tuple(notes), times.rewrites)
        column = Column(self.name, "time", gaps=self.hints.gaps)
        return ReadColumn(column, self.cells.spread(times.values), reading)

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
        labels = _NAMES_THINGS.search(exclusions.spaced(self.name)) and not all(
            map(_NO_ANSWER.fullmatch, examples)
        )
        if self.kind or (
            not (self.typed or labels) and _few_strays(strays, good, examples, values[read])
        ):
            return [f"{{}} has {some}, read as {'a gap' if strays == 1 else 'gaps'}."]
        if good >= strays and not self.typed:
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
            values, merged, apart = categories_of(spellings, codes, self.cells, known, self.typed)
            distinct = len(values.categories)
            column = replace(
                column, categories=tuple(sorted({*values.categories.tolist(), *known}))
            )
            if merged:
                shown = [f"'{excerpt(old)}' as '{excerpt(new)}'" for old, new in merged.items()]
                self.notes.append(f"Spellings are merged in {{}}: {words.listing(shown, 3)}.")
            if apart:
                shown = [f"'{excerpt(one)}'" for one in apart]
                self.notes.append(
                    f"Letter case seems meant in {{}}: {words.listing(shown, 3)} stay apart."
                )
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
    distinct = pd.unique(values[:10_000])
    varied = len(distinct) > 10
    are_codes = (
        values.dtype.kind in "if" and len(distinct) <= _MOST_CLASSES and not (distinct % 1).any()
    )
    recur = strays > len(examples) and good >= 3 * len(distinct)
    if are_codes and recur and not all(map(_NO_ANSWER.fullmatch, examples)):
        return False  # chromosomes 1 to 22, X and Y; or 2, 4 and more
    with_digits = any(character.isdigit() for text in examples for character in text)
    if with_digits and strays > 1 and not varied:
        return False  # 1, 2, 3+ are classes
    one_word = len(examples) == 1 and not with_digits and varied
    return strays <= max(
        1 if good >= 3 else 0, _MOST_STRAYS * (good + strays), good if one_word else 0
    )
