"""Open a table: from a file, from a DataFrame, or as another table was read."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from penguin_tui import words
from penguin_tui.data.cells import (
    GAPS,
    GAPS_AMONG_AMOUNTS,
    Cells,
    Hints,
    as_text,
    for_each_column,
    some_texts,
)
from penguin_tui.data.formats.detect import read_raw
from penguin_tui.data.formats.frames import raw_from_frame
from penguin_tui.data.formats.raw import RawTable
from penguin_tui.data.formats.sampling import sampled_positions
from penguin_tui.data.formats.unpack import path_of, stamp_of
from penguin_tui.data.guard import unguarded
from penguin_tui.data.infer.columns import read_column
from penguin_tui.data.infer.dates import proven_day_first
from penguin_tui.data.infer.numbers import proven_decimal
from penguin_tui.data.infer.typed import ReadColumn
from penguin_tui.data.loading import enter_stage
from penguin_tui.data.origin import Drawn, Layout, Origin, Reading
from penguin_tui.data.table import Table, name_among
from penguin_tui.errors import PenguinError, ReadError, SettingError
from penguin_tui.results.figures import Ints
from penguin_tui.spec.columns import Column, KindChoice, kind_named
from penguin_tui.spec.source import Source

_PREVIEW_BYTES_A_ROW = 1000


def read_table(source: Source) -> Table:
    return read_like(source, {})


def read_like(source: Source, columns: Mapping[str, Column]) -> Table:
    """Reads each column that matches by name as it was read before, in any layout."""
    stamp, raw = stamp_of(source), _open(source)
    pa.default_memory_pool().release_unused()  # or Arrow keeps the parser's memory for itself
    table = _build(_name_of(source), raw, source, columns)
    pa.default_memory_pool().release_unused()
    return replace(table, origin=replace(origin_of(table), stamp=stamp))


def preview(source: Source, rows: int) -> Table | None:
    """The first rows of a regular file, quickly, or None. Kinds may change once all are read."""
    try:
        raw = read_raw(replace(source, sample=None), first=max(rows, 100) * _PREVIEW_BYTES_A_ROW)
        first = np.arange(min(rows, _length(raw)))
        raw = RawTable(_rows_at(raw, first), raw.layout)
        return _build(_name_of(source), raw, replace(source, sample=None), {})
    except PenguinError:
        return None


def from_frame(
    frame: pd.DataFrame,
    name: str = "table",
    like: Mapping[str, Column] | None = None,
) -> Table:
    table = _build(name, raw_from_frame(frame, Layout("")), Source(), like or {})
    return replace(table, source=None, origin=replace(origin_of(table), index=frame.index))


def with_kind(table: Table, name: str, kind: KindChoice) -> Table:
    """The table as it would be read with this kind among its source's `kinds`."""
    name = table.column(name).name
    kind_named(kind)
    origin = origin_of(table)
    read = read_column(
        name, origin.readings[name].cells, origin.hints, kind, None, origin.positions
    )
    frame = table.frame.copy(deep=False)
    frame[name] = read.values
    origin = replace(origin, readings={**origin.readings, name: read.reading})
    source = table.source and replace(
        table.source, kinds=tuple((dict(table.source.kinds) | {name: kind}).items())
    )
    columns = {**table.columns, name: read.column}
    return Table(table.name, frame, columns, origin.all_notes(), source, origin)


def with_own_index(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that are indexed by position, under the index of the DataFrame that they came from."""
    origin = origin_of(table)
    if origin.index is None:
        return rows
    levels = origin.index.nlevels if origin.layout.reset_index else 0  # they were made columns
    return rows.iloc[:, levels:].set_axis(origin.index[rows.index])


def text_of(table: Table) -> pd.DataFrame:
    """The table's rows with their cells as they stand in the file."""
    texts = {
        name: cells.spread_texts(unguarded(cells.texts))
        if isinstance(cells, Cells)
        else as_text(cells)
        for name, reading in origin_of(table).readings.items()
        for cells in [reading.cells]
    }
    return pd.DataFrame(texts).fillna("")


def typed_cells(table: Table, name: str) -> pd.Series:
    """A column as it stands in a file of text, with its gaps as gaps."""
    reading = origin_of(table).readings.get(table.file_names.get(name, name))
    if name in table.sources or not reading or not isinstance(cells := reading.cells, Cells):
        return table.frame[name]
    return cells.spread_texts(cells.texts).where(table.frame[name].notna())


def inferences(table: Table, name: str) -> list[str]:
    """What was inferred in reading one column."""
    reading = origin_of(table).readings.get(table.file_names.get(name, name))
    notes = reading.notes if reading and name not in table.sources else ()
    return [note.replace("{}", name, 1) for note in notes]


def parse_cells(column: Column, texts: list[str]) -> pd.Series:
    """Typed-in values, read as that column would read them. An empty one is a gap."""
    cells = Cells.of(pa.array(texts, pa.string()))
    values = pd.Series(read_column(column.name, cells, Hints(), like=column).values)
    gaps = ("", *GAPS, *GAPS_AMONG_AMOUNTS, *(column.gaps or ()))
    for text, unread in zip(texts, values.isna(), strict=True):
        if unread and text.strip() not in gaps:
            raise SettingError(f"'{text}' is not a {column.kind}, as '{column.name}' must be")
    return values.rename(column.name)


def origin_of(table: Table) -> Origin:
    """A table that was put together by hand has its own values for cells."""
    readings = {name: Reading(table.frame[name]) for name in table.columns if not table.origin}
    return table.origin or Origin(Layout(""), readings, Hints(), table.notes, None)


def _name_of(source: Source) -> str:
    if source.path is None:
        return "penguins"
    return "standard input" if source.path == "-" else path_of(source).name


def _open(source: Source) -> RawTable:
    if source.sample is not None and source.sample < 1:
        raise SettingError(f"--sample must be at least 1, not {source.sample}")
    if source.header is not None and source.header < 0:
        raise SettingError(f"--header counts lines from 1, so it cannot be {source.header}")
    if source.decimal not in (None, ".", ","):
        raise SettingError(f"--decimal must be '.' or ',', not '{source.decimal}'")
    try:
        return read_raw(source)
    except ReadError as error:
        where = _name_of(source) if source.path in (None, "-") else source.path
        raise ReadError(f"cannot read {where}: {error}") from error
    except MemoryError:
        raise ReadError(f"{source.path} does not fit in memory; cut it to fewer rows") from None


def _build(name: str, raw: RawTable, source: Source, like: Mapping[str, Column]) -> Table:
    raw = _named_like(raw, like)
    kinds = {name_among(raw.cells, column): kind_named(kind) for column, kind in source.kinds}
    cells, notes, positions, total = raw.cells, raw.notes, None, _length(raw)
    if drawn := raw.layout.drawn:
        positions = drawn.positions
        notes = (*notes, f"A random sample of {total:,} of {words.count(drawn.rows, 'row')}.")
    elif source.sample and source.sample < total:
        positions = sampled_positions(total, source.sample)
        cells = _rows_at(raw, positions)
        raw = replace(raw, layout=replace(raw.layout, drawn=Drawn(total, positions)))
        notes = (*notes, f"A random sample of {source.sample:,} of {words.count(total, 'row')}.")
    hints = _hints(raw, source)
    known = {title: column for title, column in like.items() if column.exclusion_reason != "empty"}

    begun: set[str] = set()
    enter_stage(lambda: f"loading column {len(begun)}/{len(cells)}")

    def read_one(title: str) -> ReadColumn:
        begun.add(title)
        return read_column(
            title, cells[title], hints, kinds.get(title), known.get(title), positions
        )

    reads = dict(zip(cells, for_each_column(read_one, cells, total), strict=True))
    if codes := {code for read in reads.values() for code in read.column.codes}:
        hints = replace(hints, codes=tuple(codes))
        numbers = [title for title, read in reads.items() if read.column.kind == "number"]
        again = [title for title in numbers if np.isin(reads[title].values, hints.codes).any()]
        reads |= zip(again, for_each_column(read_one, again, total), strict=True)
    frame = pd.DataFrame({title: read.values for title, read in reads.items()}, copy=False)
    readings = {title: read.reading for title, read in reads.items()}
    origin = Origin(raw.layout, readings, hints, notes, positions)
    columns = {title: read.column for title, read in reads.items()}
    return Table(name, frame, columns, origin.all_notes(), source, origin)


def _named_like(raw: RawTable, like: Collection[str]) -> RawTable:
    """Names that differ from training's only in letter case take training's."""
    lacking = {name.casefold(): name for name in like if name not in raw.cells}
    if not lacking:
        return raw
    names = {
        name: name if name in like else lacking.pop(name.casefold(), name) for name in raw.cells
    }
    places = {names[name]: place for name, place in raw.layout.places.items()}
    cells = {names[name]: values for name, values in raw.cells.items()}
    return replace(raw, cells=cells, layout=replace(raw.layout, places=places))


def _length(raw: RawTable) -> int:
    return len(next(iter(raw.cells.values())))


def _rows_at(raw: RawTable, rows: Ints) -> dict[str, Cells | pd.Series]:
    return {
        name: Cells.of(cells.texts.take(rows if cells.codes is None else cells.codes[rows]))
        if isinstance(cells, Cells)
        else cells.iloc[rows].reset_index(drop=True)
        for name, cells in raw.cells.items()
    }


def _hints(raw: RawTable, source: Source) -> Hints:
    samples = [
        [text.strip() for text in some_texts(cells.texts[:24])]
        for cells in list(raw.cells.values())[:60]
        if isinstance(cells, Cells)
    ]
    decimals = Counter(filter(None, map(proven_decimal, samples)))
    likely = decimals.most_common(1)[0][0] if decimals else None
    return Hints(
        gaps=source.gaps and tuple(marker.strip() for marker in source.gaps),
        decimal=source.decimal,
        day_first=source.day_first,
        # A sheet's true numbers come with a point, whatever its text cells have.
        likely_decimal="." if raw.layout.reader == "read_excel" else likely,
        likely_day_first=proven_day_first([text for sample in samples for text in sample]),
        has_points="." in decimals,
        semicolons=raw.layout.options.get("sep") == ";",
    )


def notes_on(table: Table, names: Collection[str]) -> tuple[str, ...]:
    """The notes on the file as a whole, and on these columns."""
    return origin_of(table).all_notes({table.file_names.get(name, name): name for name in names})
