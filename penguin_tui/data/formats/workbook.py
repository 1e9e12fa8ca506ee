"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.header import HEAD_ROWS, find_top
from penguin_tui.data.formats.raw import RawTable, choose_among, cut_out
from penguin_tui.data.origin import Layout
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_SHEET_CELLS = 100_000_000
Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as a row and a column."""


def read_workbook(data: bytes, source: Source) -> RawTable:
    from python_calamine import CalamineError

    try:
        _check_workbook_size(data)
        with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
            sheet, sheets, notes = _choose_sheet(book, source.sheet)
            frame = pd.read_excel(book, sheet, header=None, dtype=str, na_filter=False).fillna("")
            spans = _merged_ranges(book, sheet) if (frame == "").any(axis=None) else []
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ReadError(
            f"this is no workbook that can be read ({error}); save it as CSV"
        ) from error
    unpack.check_width(frame.shape[1])
    rows = frame.head(HEAD_ROWS + (source.header or 0)).to_numpy().tolist()
    top = find_top(rows, range(1, len(rows) + 1), source.header)
    header = [""] * frame.shape[1] if top.header is None else rows[top.header]
    labels = [label.removesuffix(" 00:00:00") for label in top.names or header]
    # pandas would keep a numeric label as a number, which no name matches.
    found = tuple(label if label[:1].isalpha() else "" for label in header)
    spans = [span for span in spans if top.body <= span[0][0] < min(span[1][0], len(frame))]
    for (first, place), (last, _) in spans:
        frame.iloc[first : last + 1, place] = frame.iat[first, place]
    notes += ["Merged cells are filled downwards."] if spans else []
    options, merged = {"sheet_name": sheet, "engine": "calamine"}, {span[0][1] for span in spans}
    layout = Layout(
        "read_excel",
        options,
        found,
        {},
        top.header,
        top.body,
        sheets=sheets,
        sheet=sheet,
        merged=tuple(merged),
    )
    columns = [pa.array(values.iloc[top.body :], pa.large_string()) for _, values in frame.items()]
    spared = range(len(frame) if source.rows_of_gaps else 0)
    raw = cut_out(columns, labels, layout, lambda row: top.body + row + 1, spared)
    return replace(raw, notes=(*notes, *top.notes, *raw.notes))


def _merged_ranges(book: pd.ExcelFile, sheet: str) -> list[Span]:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.book.get_sheet_by_name(sheet, load_merged_cells=True).merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        return []


def _choose_sheet(book: pd.ExcelFile, wanted: str | None) -> tuple[str, tuple[str, ...], list[str]]:
    """The sheet, those on offer, and a note. A hidden sheet is read only when it is named."""
    from python_calamine import SheetVisibleEnum

    names = tuple(map(str, book.sheet_names))
    hidden = [
        one.name for one in book.book.sheets_metadata if one.visible != SheetVisibleEnum.Visible
    ]
    shown = tuple(name for name in names if name not in hidden) or names

    def size_of(name: str) -> float:
        sheet = book.book.get_sheet_by_name(name, load_merged_cells=False)
        return max(sheet.height - 1, 0) * max(sheet.width - 1, 0.1)

    chosen, notes = choose_among("sheet", shown if wanted is None else names, wanted, size_of)
    return chosen, shown, notes


def _check_workbook_size(data: bytes) -> None:
    if not data.startswith(WORKBOOKS[0]):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > unpack.MOST_BYTES:
        raise unpack.not_in_part()
    # One stray cell far from the table makes the reader fill all the space between.
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', archive.open(name).read(4096))
        if corner:
            width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MOST_SHEET_CELLS:
                raise unpack.not_in_part()
