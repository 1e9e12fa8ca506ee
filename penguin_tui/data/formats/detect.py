"""Which format a file has, by its first bytes, and the formats whose values have types."""

import io
import json
import re
import zipfile
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from penguin_tui import words
from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.delimited import decode, read_delimited, whole_lines
from penguin_tui.data.formats.header import HEAD_ROWS, find_top, unique_names
from penguin_tui.data.formats.raw import RawTable, cut_out
from penguin_tui.data.origin import Layout
from penguin_tui.errors import ReadError, unknown
from penguin_tui.spec.source import Source

MOST_CELLS = 500_000_000
MOST_SHEET_CELLS = 100_000_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = rb'\s*(\[\s*(\{\s*["}]|\]\s*$|\[)|\{\s*("[^\n]*"\s*:|\}))'
_SUFFIXES = {"gzip": ".gz", "bz2": ".bz2", "xz": ".xz", "zstd": ".zst", "zip": ".zip"}


def read_raw(source: Source, first: int | None = None) -> RawTable:
    """The source's cells, or those in about its `first` bytes."""
    payload = unpack.unpack(source, first)
    data, packing, partial = payload.data, payload.compression, payload.partial
    del payload
    if not data:
        raise ReadError("the file is empty")
    workbook = data.startswith(_WORKBOOKS)
    if source.sheet is not None and not workbook:
        raise ReadError("--sheet applies only to a workbook, and this is not one")
    if data[257:262] == b"ustar":
        raise ReadError("this is a tar archive; unpack it and open one table")
    if workbook or data.startswith(b"PAR1\x15"):
        if partial:
            raise _not_in_part()
        raw = _read_workbook(data, source) if workbook else _read_parquet(data, source)
        return replace(raw, layout=replace(raw.layout, reader="")) if packing else raw
    if len(data) > unpack.MOST_ROWS and data.count(b"\n") > unpack.MOST_ROWS + HEAD_ROWS:
        if source.sample is None:
            raise unpack.too_large(f"{unpack.MOST_ROWS:,} rows")
        data, partial = data[: min(unpack.SAMPLED_BYTES, unpack.MOST_ROWS)], True
    given = "utf-8" if source.path is None else source.encoding
    data, encoding = decode(whole_lines(data) if partial else data, given)
    if re.match(_JSON, data[:4096]) and source.separator is None:
        raw = _read_json(data, partial=partial)
    elif re.match(rb"(?i)\s*(<\?xml|<!doctype|<html|%PDF-)", data[:100]):
        raise ReadError("this is a web page or a document, not a table; save it as CSV")
    else:
        raw = read_delimited(data, source, partial=partial)
    options, notes = dict(raw.layout.options), raw.notes
    if encoding != "utf-8":
        options["encoding"] = encoding
        notes = notes if given else (f"Read as {encoding} text.", *notes)
    suffix = unpack.path_of(source).suffix.lower()
    if suffix != _SUFFIXES.get(packing or "") and (packing or suffix in _SUFFIXES.values()):
        options["compression"] = packing
    if partial:
        notes = (*notes, "The file is past the limits, so only its start was read.")
    return RawTable(raw.cells, replace(raw.layout, options=options), notes)


def raw_from_frame(frame: pd.DataFrame, layout: Layout) -> RawTable:
    """A frame's columns, after its index if that says more than the order of the rows."""
    unpack.check_width(frame.shape[1])
    if frame.empty:
        raise ReadError(f"the table has no {'rows' if frame.shape[1] else 'columns'}")
    labels = [
        " ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame
    ]
    columns = [values.reset_index(drop=True) for _, values in frame.items()]
    index = frame.index
    if any(name is not None for name in index.names) or index.dtype.kind not in "iu":
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        labels = ["index" if level.name is None else str(level.name) for level in levels] + labels
        columns = [pd.Series(level) for level in levels] + columns
        layout = replace(layout, reset_index=True)
    names, notes = unique_names(labels, range(len(labels)))
    places = {name: place for place, name in enumerate(names)}
    layout = replace(layout, labels=tuple(labels), places=places)
    # Whole numbers with gaps would be inferred as floats, and large ones rounded.
    typed = (
        values
        if pd.api.types.infer_dtype(values) == "integer" and values.hasnans
        else values.infer_objects()
        for values in columns
    )
    return RawTable(dict(zip(names, typed, strict=True)), layout, tuple(notes))


def _not_in_part() -> ReadError:
    return ReadError("too large, and this format cannot be read in part; export it as CSV")


def _read_parquet(data: bytes, source: Source) -> RawTable:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        unpack.check_width(width)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        excess = max(rows / unpack.MOST_ROWS, rows * width / MOST_CELLS, size / unpack.MOST_BYTES)
        if excess <= 1:
            return raw_from_frame(frame_from_arrow(file.read()), Layout("read_parquet"))
        if source.sample is None:
            raise unpack.too_large(f"{unpack.MOST_ROWS:,} rows or {MOST_CELLS:,} cells")
        start = next(file.iter_batches(max(int(rows / excess / 20), 1)))
    except (pa.ArrowException, OSError) as error:
        raise ReadError("the Parquet file is damaged or cut short; export it again") from error
    raw = raw_from_frame(frame_from_arrow(start), Layout("read_parquet", rows=len(start)))
    return replace(raw, notes=("The file is past the limits, so only its start was read.",))


def frame_from_arrow(table: pa.Table | pa.RecordBatch) -> pd.DataFrame:
    # By default, integers with gaps would be rounded to floats.
    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def _read_json(data: bytes, *, partial: bool) -> RawTable:
    lines = data.lstrip()[:1] == b"{"
    if partial and not lines:
        raise _not_in_part()
    records: list[Any] = []
    for number, text in enumerate(data.splitlines() if lines else [data]):
        try:
            if text.strip():
                records += [json.loads(text)] if lines else json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ReadError(
                f"line {number + getattr(error, 'lineno', 1)} is not a JSON record; "
                "write an array of objects, or one object a line"
            ) from error
    if not all(isinstance(record, dict) for record in records) or (
        lines and len(records) == 1 and any(isinstance(v, dict | list) for v in records[0].values())
    ):
        raise ReadError("this JSON is no table; write an array of objects, or one object a line")
    unpack.check_width(len(set().union(*records)))
    frame = pd.DataFrame(records, dtype=object)
    for name, values in frame.items():
        sort = pd.api.types.infer_dtype(values)
        if sort in ("floating", "mixed-integer-float") or (
            sort == "integer" and values.dropna().abs().max() < 2**53
        ):
            frame[name] = pd.to_numeric(values)
    options = {"lines": True} if lines else {}
    options |= {
        "dtype": False,
        "convert_axes": False,
        "precise_float": True,
    }
    return raw_from_frame(frame, Layout("read_json", options, rows=len(frame) if partial else None))


def _read_workbook(data: bytes, source: Source) -> RawTable:
    from python_calamine import CalamineError

    try:
        _check_workbook_size(data)
        with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
            sheet, notes = _choose_sheet(book, source.sheet)
            sheets = tuple(map(str, book.sheet_names))
            frame = pd.read_excel(book, sheet, header=None, dtype=str, na_filter=False).fillna("")
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ReadError(
            f"this is no workbook that can be read ({error}); save it as CSV"
        ) from error
    unpack.check_width(frame.shape[1])
    rows = frame.head(HEAD_ROWS + (source.header or 0)).to_numpy().tolist()
    top = find_top(rows, range(1, len(rows) + 1), source.header)
    header = [""] * frame.shape[1] if top.header is None else rows[top.header]
    labels = [label.removesuffix(" 00:00:00") for label in header]
    # pandas would keep a numeric label as a number, which no name matches.
    found = tuple(label if label[:1].isalpha() else "" for label in labels)
    options = {"sheet_name": sheet, "engine": "calamine"}
    layout = Layout("read_excel", options, found, {}, top.header, top.body, sheets=sheets)
    columns = [pa.array(values.iloc[top.body :], pa.large_string()) for _, values in frame.items()]
    spared = range(len(frame) if source.rows_of_gaps else 0)
    raw = cut_out(columns, labels, layout, lambda row: top.body + row + 1, spared)
    return replace(raw, notes=(*notes, *top.notes, *raw.notes))


def _check_workbook_size(data: bytes) -> None:
    if not data.startswith(_WORKBOOKS[0]):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > unpack.MOST_BYTES:
        raise _not_in_part()
    # One stray cell far from the table makes the reader fill all the space between.
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', archive.open(name).read(4096))
        if corner:
            width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MOST_SHEET_CELLS:
                raise _not_in_part()


def _choose_sheet(book: pd.ExcelFile, wanted: str | None) -> tuple[str, list[str]]:
    """By name or number; or else the first that is not dwarfed by another, as notes would be."""
    names = [str(name) for name in book.sheet_names]
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        known = numbered | {name.lower(): name for name in names}
        if wanted.lower() not in known:
            raise unknown("sheet", wanted, names)
        return known[wanted.lower()], []
    if len(names) == 1:
        return names[0], []
    sheets = map(book.book.get_sheet_by_name, names)
    sizes = [max(sheet.height - 1, 0) * max(sheet.width - 1, 0.1) for sheet in sheets]
    chosen = next(name for name, size in zip(names, sizes, strict=True) if size * 5 >= max(sizes))
    others = words.listing([f"'{name}'" for name in names if name != chosen])
    return chosen, [f"Read sheet '{chosen}'; --sheet can choose {others}."]
