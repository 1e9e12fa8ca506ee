"""Which format a source has, by its first bytes, and so which reader it gets."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.database import SQLITE, read_database
from penguin_tui.data.formats.delimited import body_start, decode, read_delimited, whole_lines
from penguin_tui.data.formats.frames import read_json
from penguin_tui.data.formats.header import HEAD_ROWS
from penguin_tui.data.formats.raw import RawTable
from penguin_tui.data.formats.sampling import drawn_from
from penguin_tui.data.formats.statistical import ARFF, is_statistical, read_arff, read_statistical
from penguin_tui.data.formats.workbook import WORKBOOKS, read_workbook
from penguin_tui.data.origin import Drawn
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

_HEAD = 2**20
_PARQUET, _FEATHER = b"PAR1\x15", b"ARROW1"
_JSON = rb'\s*(\[\s*(\{\s*["}]|\]\s*$|\[)|\{\s*("[^\n]*"\s*:|\}))'
_SUFFIXES = {"gzip": ".gz", "bz2": ".bz2", "xz": ".xz", "zstd": ".zst", "zip": ".zip"}
_UNREAD = {
    rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]": "a file of R's; in R, save it with write.csv()",
    rb"MATLAB \d": "a MATLAB file; in MATLAB, save the table with writetable()",
    rb"\x89HDF|CDF[\x01\x02]": "HDF5 or NetCDF; save the table as Parquet with pandas or xarray",
    rb"\x80[\x02-\x05][\x95c]": "a pickle, which could run any code; save it as Parquet",
    rb"\x93NUMPY": "a NumPy array; save it with numpy.savetxt()",
    rb"ORC[\0-\x1f]|Obj\x01": "ORC or Avro; export it as Parquet",
    rb"(?s).{8}DUCK\x40": "a DuckDB database; export a table with COPY name TO 'name.parquet'",
    rb"\0\x01\0\0Standard (Jet|ACE)": "an Access database; export a table as CSV",
    rb"(?s).{257}ustar": "a tar archive; unpack it and open one table",
    rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml|<!doctype|<html|%PDF-)": (
        "a web page or a document, not a table; save it as CSV"
    ),
    rb"(?!\0{12}\xc2\xea)\0{8}": "a binary file, and no table",
}


def read_raw(source: Source, first: int | None = None) -> RawTable:
    """The source's cells, or those in about its `first` bytes of text."""
    path = unpack.path_of(source) if unpack.is_on_disk(source) else None
    if path and path.is_dir() and first is None and any(path.rglob("*.parquet")):
        return _read_columnar(path, _PARQUET, source)
    with unpack.opened(source) as stream:
        start = stream.file.read(first or _HEAD)
        _check_start(start, source)
        partial = first is not None and bool(stream.file.read(1))
        if raw := _read_binary(
            start, stream, None if stream.compression else path, source, partial
        ):
            return (
                replace(raw, layout=replace(raw.layout, reader="")) if stream.compression else raw
            )
        if source.sample and first is None:
            start += stream.file.read(unpack.STREAMED_BYTES)
        if source.sample and len(start) > unpack.STREAMED_BYTES and _has_a_row_a_line(start):
            raw = _read_drawn(start, stream, source, source.sample)
        else:
            raw = _read_text(start if first else stream.all_after(start), source, partial)
    return _with_compression(raw, stream.compression, source)


def _check_start(start: bytes, source: Source) -> None:
    if not start:
        raise ReadError("the file is empty")
    for pattern, what in _UNREAD.items():
        if re.match(pattern, start[:300]):
            raise ReadError(f"this is {what}")
    if source.sheet is not None and not start.startswith((*WORKBOOKS, SQLITE)):
        raise ReadError("--sheet applies only to a workbook or a database, and this is neither")


def _read_binary(
    start: bytes, stream: unpack.Stream, path: Path | None, source: Source, partial: bool
) -> RawTable | None:
    if not (start.startswith((*WORKBOOKS, SQLITE, _PARQUET, _FEATHER)) or is_statistical(start)):
        return None
    if partial:
        raise unpack.not_in_part()
    if start.startswith((_PARQUET, _FEATHER)):
        return _read_columnar(path or stream.all_after(start), start, source)
    if start.startswith(SQLITE):
        if path is None:
            raise ReadError("a database must be a plain file; save or unpack it, and open that")
        return read_database(path, source)
    read = read_workbook if start.startswith(WORKBOOKS) else read_statistical
    return read(stream.all_after(start), source)


def _read_columnar(place: Path | bytes, start: bytes, source: Source) -> RawTable:
    from penguin_tui.data.formats.columnar import (
        read_columnar,  # Arrow's datasets are slow to import
    )

    return read_columnar(place, start.startswith(_PARQUET), source)


def _read_text(data: bytes, source: Source, partial: bool) -> RawTable:
    if (
        len(data) > unpack.MOST_ROWS
        and data.count(b"\n") > unpack.MOST_ROWS + HEAD_ROWS
        and not source.sample
    ):
        raise unpack.too_large(f"{unpack.MOST_ROWS:,} rows")
    given = "utf-8" if source.path is None else source.encoding
    data, encoding = decode(whole_lines(data) if partial else data, given)
    if ARFF.match(data):
        raw = read_arff(data, encoding)
    elif re.match(_JSON, data[:4096]) and source.separator is None:
        raw = read_json(data, partial=partial)
    else:
        raw = read_delimited(data, source, partial=partial)
    if encoding == "utf-8":
        return raw
    note = () if given else (f"Read as {encoding} text; if it looks wrong, use --encoding.",)
    layout = replace(raw.layout, options={**raw.layout.options, "encoding": encoding})
    return RawTable(raw.cells, layout, (*note, *raw.notes))


def _has_a_row_a_line(start: bytes) -> bool:
    """A JSON array has not, and in UTF-16 a line does not end on the byte that others do."""
    is_array = re.match(_JSON, start[:4096]) and start.lstrip()[:1] == b"["
    return not (is_array or b"\0" in start[:1000])


def _read_drawn(start: bytes, stream: unpack.Stream, source: Source, size: int) -> RawTable:
    """The lines above the rows, and a sample of the rows, read as if they were the whole file."""
    head, line_end = whole_lines(start[:_HEAD]), b"\n" if b"\n" in start[:_HEAD] else b"\r"
    above, quotes = 0, False
    if arff := ARFF.match(head) and re.search(rb"(?im)^@data\s*$", head):
        above = head.count(b"\n", 0, arff.end()) + 1
    elif not re.match(_JSON, head[:4096]):
        above, quotes = body_start(decode(head, source.encoding)[0], source)
    top = b"".join(head.splitlines(keepends=True)[:above])
    pieces = (start[at : at + _HEAD] for at in range(len(top), len(start), _HEAD))
    lines, positions, rows = drawn_from(chain(pieces, stream.chunks()), size, line_end, quotes)
    raw = _read_text(top + b"".join(lines), source, partial=False)
    skipped = [
        row - raw.layout.body for row in raw.layout.skipped if row - raw.layout.body < len(lines)
    ]
    kept = np.delete(positions, skipped)[: len(next(iter(raw.cells.values())))]
    drawn = Drawn(rows, kept, size, tuple(np.setdiff1d(positions, kept).tolist()))
    return replace(raw, layout=replace(raw.layout, drawn=drawn, skipped=(), rows=None))


def _with_compression(raw: RawTable, packing: str | None, source: Source) -> RawTable:
    """pandas goes by the name's ending, so a script must be told where that misleads."""
    suffix, layout = unpack.path_of(source).suffix.lower(), raw.layout
    if layout.code and packing:
        return replace(raw, layout=replace(layout, reader=""))
    if suffix != _SUFFIXES.get(packing or "") and (packing or suffix in _SUFFIXES.values()):
        return replace(
            raw, layout=replace(layout, options={**layout.options, "compression": packing})
        )
    return raw
