"""Named columns of cells, cut out of whatever a format's reader found."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from penguin_tui import words
from penguin_tui.data.cells import Cells, Hints, Texts, among, excerpt, for_each_column, some_texts
from penguin_tui.data.formats.header import unique_names
from penguin_tui.data.guard import without_guard
from penguin_tui.data.infer.numbers import parse_numbers
from penguin_tui.data.origin import Layout
from penguin_tui.errors import ReadError, unknown
from penguin_tui.results.figures import Ints, Mask

_MOST_FOOTERS = 10
_TOTAL = r"(?i)((grand|overall) )?(totals?|totale|sum|summe|gesamt):?"
_FOOTNOTE = r"(?i)#\s|```|\*|\(\d+ rows?|(sources?|notes?)\s?:|generated |exported |©"


@dataclass(frozen=True, eq=False)
class RawTable:
    cells: dict[str, Cells | pd.Series]
    layout: Layout
    notes: tuple[str, ...] = ()


def cut_out(
    columns: list[Texts],
    labels: list[str],
    layout: Layout,
    line_of: Callable[[int], int],
    spared: Sequence[int] = (),
) -> RawTable:
    """Leaves out empty rows and columns, repeated headers, footnotes and totals, with notes.

    `columns` is emptied as it goes, to keep the peak of memory low. `spared` rows stay though
    they are empty, unless no row follows them.
    """
    total = len(columns[0])
    # One pass over the first column leaves few rows to look at.
    suspects = np.flatnonzero(among(pc.utf8_trim_whitespace(columns[0]), ("", labels[0].strip())))
    empty = _rows_of(columns, suspects, [""] * len(columns))
    if len(columns) == 1:  # an empty line among the values is a gap
        empty = empty[empty == np.arange(total - len(empty), total)]
    repeated = _rows_of(columns, suspects, labels) if sum(map(bool, labels)) > 1 else empty[:0]
    kept = np.ones(total, dtype=bool)
    kept[empty] = kept[repeated] = False
    notes = []
    if len(repeated):
        notes.append(
            f"The header is repeated on line {line_of(repeated[0])}; repeats are left out."
        )
    notes += _drop_footers(columns, kept, line_of)
    if not kept.any():
        raise ReadError("there are names but no rows; if the one line is data, use --no-header")
    end = total - int(kept[::-1].argmax())
    kept[empty[np.isin(empty, spared) & (empty < end)]] = True
    if dropped := np.count_nonzero(~kept[empty]):
        notes.insert(0, f"Left out {words.count(int(dropped), 'empty row')}.")
    skipped = np.flatnonzero(~kept[:end])

    def take_out(place: int) -> Cells:
        texts, columns[place] = columns[place][:end], None
        return Cells.of(texts.filter(kept[:end]) if len(skipped) else texts)

    found = {
        place: cells
        for place, cells in enumerate(for_each_column(take_out, range(len(labels)), end))
        if labels[place].strip() or not among(pc.utf8_trim_whitespace(cells.texts), ("",)).all()
    }
    if unused := len(labels) - len(found):
        notes.append(f"Left out {words.count(unused, 'empty column')} with no name.")
    if not found:
        raise ReadError("the table is empty")
    names, naming = unique_names(list(map(without_guard, labels)), list(found))
    layout = replace(
        layout,
        places=dict(zip(names, found, strict=True)),
        skipped=tuple((skipped + layout.body).tolist()),
        rows=end - len(skipped) if end < total or layout.rows else None,
    )
    return RawTable(dict(zip(names, found.values(), strict=True)), layout, (*notes, *naming))


def _rows_of(columns: list[Texts], rows: Ints, cells: list[str]) -> Ints:
    """Those of the rows that consist of these cells, outer spaces aside."""
    for texts, cell in zip(columns, cells, strict=True):
        if not len(rows):
            break
        rows = rows[among(pc.utf8_trim_whitespace(texts.take(rows)), (cell.strip(),))]
    return rows


def _drop_footers(columns: list[Texts], kept: Mask, line_of: Callable[[int], int]) -> list[str]:
    last = np.flatnonzero(kept)[-_MOST_FOOTERS - 1 :].tolist()
    notes = []
    while len(last) > 1:
        row = last.pop()
        cells = [texts[row].as_py().strip() for texts in columns]
        place = next((place for place, cell in enumerate(cells) if cell), 0)
        label, alone = cells[place], len(cells) > 1 and not any(cells[place + 1 :])
        apart = len(cells) > 2 and place == 0 and " " in label and not kept[row - 1]
        if (alone and (apart or re.match(_FOOTNOTE, label))) or label == "```":
            what = "a footnote"
        elif not re.fullmatch(_TOTAL, label) or among(columns[place], (label,)).sum() > 1:
            break
        elif any(_adds_up(texts[: row + 1].filter(kept[: row + 1])) for texts in columns):
            what = "a row of totals"
        else:
            notes.append(f"Line {line_of(row)} ('{label}') is kept, though it may hold totals.")
            break
        kept[row] = False
        notes.append(f"Line {line_of(row)} ('{excerpt(label)}') is {what} and is left out.")
    return notes[::-1]


def _adds_up(texts: Texts) -> bool:
    texts = pc.utf8_trim_whitespace(texts)
    values = parse_numbers(texts, some_texts(texts), Hints()).values
    return bool(values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], rtol=0.005))


def choose_among(
    what: str, names: Sequence[str], wanted: str | None, size_of: Callable[[str], float]
) -> tuple[str, list[str]]:
    """By name or number; or else the first that is not dwarfed by another, as notes would be."""
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        known = numbered | {name.lower(): name for name in names}
        if wanted.lower() not in known:
            raise unknown(what, wanted, names)
        return known[wanted.lower()], []
    if len(names) == 1:
        return names[0], []
    sizes = list(map(size_of, names))
    chosen = next(name for name, size in zip(names, sizes, strict=True) if size * 5 >= max(sizes))
    others = words.listing([f"'{name}'" for name in names if name != chosen])
    return chosen, [f"Read {what} '{chosen}'; --{what} can choose {others}."]
