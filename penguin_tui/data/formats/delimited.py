"""Delimited text. Arrow splits it into strings, and refuses any row of the wrong width."""

import codecs
import csv
import io
import re
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from penguin_tui import words
from penguin_tui.data.cells import Texts, excerpt
from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.dialect import (
    NO_SEPARATOR,
    SEPARATORS,
    Dialect,
    comment_lines,
    find_dialect,
    with_quoting,
)
from penguin_tui.data.formats.header import HEAD_ROWS, Row, Top, find_top
from penguin_tui.data.formats.raw import RawTable, cut_out
from penguin_tui.data.loading import enter_stage
from penguin_tui.data.origin import SEPARATED, Layout
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

_BLOCK = 2**20


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had. ASCII is UTF-8 already."""
    if encoding is None and not data.isascii():
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        encoding = chardet.detect(data, max_bytes=len(data), encoding_era=era)["encoding"]
    try:
        encoding = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
        if encoding != "utf-8" or not data.isascii():
            data = data.decode(encoding).encode()
    except LookupError:
        raise ReadError(f"no encoding '{encoding}'; try utf-8, utf-16 or cp1252") from None
    except UnicodeError as error:
        raise ReadError(f"this is binary, or not {encoding} text; give its --encoding") from error
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\0", b""), encoding


def whole_lines(data: bytes) -> bytes:
    """The start of a file, cut where a row ends."""
    end = data.rfind(b"\n") if b"\n" in data else data.rfind(b"\r")
    cut, quotes = end, data.count(b'"', 0, end)
    for _ in range(1000):
        if quotes % 2 == 0 or (earlier := data.rfind(b"\n", 0, cut)) < 0:
            break
        cut, quotes = earlier, quotes - data.count(b'"', earlier, cut)
    end = (end if quotes % 2 else cut) + 1
    return data[: end + (end % 2 and data[end : end + 1] == b"\0")]  # UTF-16 has two bytes a unit


def read_delimited(data: bytes, source: Source, *, partial: bool) -> RawTable:
    """`data` is UTF-8."""
    dialect = find_dialect(data, source.separator, source.header)
    try:
        return _read(data, dialect, source, partial)
    except ReadError:  # the first odd quote may lie far down the file
        if (other := with_quoting(dialect, data)) == dialect:
            raise
        return _read(data, other, source, partial)


def body_start(data: bytes, source: Source) -> tuple[int, bool]:
    """How many lines lie above the rows, and whether quotes may hold line breaks."""
    dialect = find_dialect(data, source.separator, source.header)
    head, top = _top_of(data, dialect, source)
    return head[min(top.body, len(head) - 1)][0] - 1, dialect.quoting == "doubled"


def _top_of(data: bytes, dialect: Dialect, source: Source) -> tuple[list[tuple[int, Row]], Top]:
    """The first rows, each with its line, and where the table starts among them."""
    above = source.header or comment_lines(data)
    head = list(islice(dialect.numbered_rows(data), HEAD_ROWS + above))
    lines, rows = [line for line, _ in head], [row for _, row in head]
    unpack.check_width(max(map(len, rows), default=0))
    return head, find_top(rows, lines, source.header)


def _read(data: bytes, dialect: Dialect, source: Source, partial: bool) -> RawTable:
    head, top = _top_of(data, dialect, source)
    lines, rows = [line for line, _ in head], [row for _, row in head]
    notes = [*top.notes, *dialect.notes]
    if source.separator is None and dialect.separator not in (",", NO_SEPARATOR):
        notes.insert(0, f"{SEPARATED} {SEPARATORS.get(dialect.separator, dialect.separator)}.")
    body = [(line, row) for line, row in head[top.body :] if "".join(row).strip()]
    if not body and len(head) < HEAD_ROWS:
        raise ReadError("there are names but no rows; if the one line is data, use --no-header")
    header = None if top.header is None else rows[top.header]
    labels = _labels(top.names or header, [row for _, row in body], dialect, notes)
    first = lines[top.body] if top.body < len(lines) else lines[-1] + 1
    columns, ragged = _split(data, dialect, first, len(labels), notes)
    if re.fullmatch(",+", labels[-1]):  # a spreadsheet that split on commas padded every line
        labels, columns[-1] = [*labels[:-1], ""], pc.utf8_rtrim(columns[-1], ",")

    def line_of(row: int) -> int:
        return next(islice(dialect.numbered_rows(data), top.body + row, None))[0]

    options = dialect.for_pandas()
    if len(labels) == 1:
        options["skip_blank_lines"] = False
    if ragged:
        options["usecols"] = range(len(labels))
    found = tuple(labels) if labels == header else ("",) * len(labels)
    cut_short = partial or len(labels) == 1
    layout = Layout("read_csv", options, found, {}, top.header, top.body, rows=cut_short or None)
    spared = _rows_of_gaps(data, dialect, top.body) if source.rows_of_gaps else []
    raw = cut_out(columns, labels, layout, line_of, spared)
    return replace(raw, notes=(*notes, *raw.notes))


def _rows_of_gaps(data: bytes, dialect: Dialect, body: int) -> list[int]:
    """Rows of bare separators that have values below them. A blank line is not one."""
    if not re.search(rb'[\r\n]["%s]+[\r\n]' % re.escape(dialect.separator.encode()), data):
        return []
    bare, last = [], 0
    for number, (_, row) in enumerate(islice(dialect.numbered_rows(data), body, None)):
        if any(row):
            last = number
        elif len(row) > 1:
            bare.append(number)
    return [number for number in bare if number < last]


def _labels(header: Row | None, body: list[Row], dialect: Dialect, notes: list[str]) -> Row:
    """A label for each field of a row, blank where the header has none."""
    widths = [len(row) for row in body]
    if header is None:
        return [""] * max(sorted(set(widths), reverse=True), key=widths.count, default=1)
    if dialect.separator == " " and header[0] in ("#", "%") and len(header) - 1 in widths:
        return header[1:]
    if re.match(r"#(?! of )( |[^\W\d_])", header[0]):
        header = [header[0][1:].lstrip(), *header[1:]]
    if set(widths) == {len(header) + 1}:
        if not any(row[-1].strip() for row in body):
            return [*header, ""]
        if len({row[0] for row in body}) == len(body):
            notes.append("The header is one name short, so the first column is taken as row names.")
            return ["", *header]
    return header


def _split(
    data: bytes, dialect: Dialect, first: int, width: int, notes: list[str]
) -> tuple[list[Texts], bool]:
    """The columns from line `first` on, and whether any row had to be brought to their width."""
    start = 0
    for line_end in islice(re.finditer(rb"\r\n?|\n", data), first - 1):
        start = line_end.end()
    end = len(data)
    while end > start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    ragged = False
    try:
        if dialect.padded and _has_padding(data, dialect):
            raise pa.ArrowInvalid("Arrow cannot skip spaces")
        table = _parse(pa.py_buffer(data)[start:end], dialect, width)
    except pa.ArrowInvalid:
        _check_quotes(data, dialect, first, notes)
        even, ragged = _even_rows(data[start:end], dialect, first, width, notes)
        table = _parse(
            pa.py_buffer(even),
            replace(dialect, quoting="doubled"),
            width,
            block=min(len(even) + 1, 2**30),
        )
    else:
        if b'"' in data and data.count(b"\n" if b"\n" in data else b"\r", start, end) >= len(table):
            _check_quotes(data, dialect, first, notes)
    pa.default_memory_pool().release_unused()
    return table.columns, ragged


def _has_padding(data: bytes, dialect: Dialect) -> bool:
    blanks = (b"  ", b"\t", b"\n ", b" \n", b" \r")
    return dialect.separator != " " or data[:1] == b" " or any(blank in data for blank in blanks)


def _parse(data: pa.Buffer, dialect: Dialect, width: int, block: int = _BLOCK) -> pa.Table:
    names = list(map(str, range(width)))
    reader = pa.BufferReader(data)
    enter_stage(lambda: f"loading {1 if reader.closed else reader.tell() / max(data.size, 1):.0%}")
    return pa.csv.read_csv(
        reader,
        pa.csv.ReadOptions(
            column_names=names, block_size=max(block, width * 2**15), use_threads=len(data) > block
        ),
        pa.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=False if dialect.quoting == "text" else '"',
            escape_char="\\" if dialect.quoting == "backslash" else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )


def _even_rows(
    body: bytes, dialect: Dialect, first: int, width: int, notes: list[str]
) -> tuple[bytes, bool]:
    """The rows written again, all of one width. A short row gets gaps; a long one is an error."""
    out = io.StringIO()
    write = csv.writer(out, delimiter=dialect.separator).writerow
    short, ragged, comments = [], False, 0
    for line, row in dialect.numbered_rows(body):
        if len(row) != width:
            ragged = True
            if row and re.match(r"#( |#|$)", row[0]):
                row, comments = [], comments + 1
            if "".join(row[width:]).strip():
                raise ReadError(
                    f"line {line + first - 1} has {len(row)} fields where the table has {width} "
                    f"('{excerpt(dialect.separator.join(row), 40)}'); "
                    "quote a value that holds the separator, or check --sep and --header"
                )
            if len(row) < width and "".join(row).strip() and row != ["```"]:
                short.append(str(line + first - 1))
            row = (row + [""] * width)[:width]
        write(row)
    if comments:
        notes.append(f"{words.count(comments, 'comment line')} among the rows became empty.")
    if short:
        subject = (
            f"Line {short[0]} has" if len(short) == 1 else f"Lines {words.listing(short)} have"
        )
        notes.append(f"{subject} fewer than {width} fields; the last columns get gaps there.")
    return out.getvalue().encode(), ragged


def _check_quotes(data: bytes, dialect: Dialect, first: int, notes: list[str]) -> None:
    """A stray quote swallows the lines after it, so rows of several lines are checked strictly."""
    if b'"' not in data:
        return
    reader, spanning = dialect.rows(data, strict=True), []
    while True:
        line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                break
        except csv.Error as error:
            if reader.line_num > line or "end of data" in str(error):
                raise ReadError(
                    f"a quote that opens on line {line} is never properly closed; "
                    "close it or remove it"
                ) from None
        if reader.line_num > line >= first:
            spanning.append(line)
    if spanning:
        rows = words.count(len(spanning), "row")
        notes.append(f"Line breaks inside quotes in {rows}, first on line {spanning[0]}.")
