"""The bytes of a source, unpacked and within the limits."""

import hashlib
import io
import os
import sys
import zipfile
import zlib
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import IO

import pyarrow as pa

from penguin_tui import words
from penguin_tui.data.origin import Stamp
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

MOST_BYTES = 4 * 10**9
MOST_ROWS = 50_000_000
MOST_COLUMNS = 10_000
SAMPLED_BYTES = 200 * 10**6
"""How much of a file past the limits a sample is drawn from."""

_CHUNK = 2**18
_ZIP = b"PK\x03\x04"
_PACKINGS = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    _ZIP: "zip",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
}


@dataclass(frozen=True)
class Payload:
    data: bytes
    compression: str | None = None
    """As pandas names it."""
    partial: bool = False
    """Whether this is only the start of the file."""


def path_of(source: Source) -> Path:
    if source.path is not None:
        return Path(source.path).expanduser()
    name = "penguins_raw.csv" if source.raw else "penguins.csv"
    return Path(str(files("penguin_tui_data") / name))


def stamp_of(source: Source) -> Stamp | None:
    """Standard input has one too, since it may be a file that is redirected."""
    try:
        found = os.stat(0 if source.path == "-" else path_of(source))
    except (OSError, ValueError):
        return None
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns)


def file_digest(path: str | Path, salt: str = "") -> str:
    """A digest of a file's content, or an empty string for what is no readable file."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    except OSError:
        return ""
    digest.update(salt.encode())
    return digest.hexdigest()[:16]


def unpack(source: Source, first: int | None = None) -> Payload:
    """All of the source, or about its `first` bytes. A pipe is read once."""
    try:
        if source.path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise ReadError("nothing is piped in; pipe a table in, or name a file")
            return _unpack_pipe(sys.stdin.buffer, source)
        with path_of(source).open("rb") as file:
            regular = path_of(source).is_file()
            return _unpack(file, source, first) if regular else _unpack_pipe(file, source)
    except FileNotFoundError:
        raise ReadError(f"no such file{_nearest(path_of(source))}") from None
    except IsADirectoryError:
        raise ReadError("this is a folder; name a file in it") from None
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or locked ({error})"
        raise ReadError(cause.lower()) from error


def too_large(what: str) -> ReadError:
    return ReadError(f"more than the limit of {what}; read part of it with --sample N")


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise ReadError(
            f"{columns:,} columns are more than the limit of {MOST_COLUMNS:,}; "
            "cut the file to fewer columns, or check --sep"
        )


def _nearest(path: Path) -> str:
    from difflib import get_close_matches

    close = get_close_matches(path.name, [other.name for other in path.parent.glob("*")], n=1)
    return f"; did you mean '{path.with_name(close[0])}'?" if close else ""


def _unpack_pipe(pipe: IO[bytes], source: Source) -> Payload:
    held = _drain(pipe, source, None)
    return held if held.partial else _unpack(io.BytesIO(held.data), source, None)


def _unpack(file: IO[bytes], source: Source, first: int | None) -> Payload:
    start = file.read(10)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    packing = next((name for magic, name in _PACKINGS.items() if start.startswith(magic)), None)
    if packing == "zip":
        archive = zipfile.ZipFile(file)
        if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            member = _only_member(archive)
            return _take(archive.open(member), member.file_size, source, first, packing)
        file.seek(0)  # a workbook, which its own reader unpacks
    elif packing == "zstd":
        return _drain(pa.CompressedInputStream(file, packing), source, first, packing, file, size)
    elif packing:
        module = import_module("lzma" if packing == "xz" else packing)
        try:
            return _drain(module.open(file), source, first, packing, file, size)
        except getattr(module, "LZMAError", zlib.error) as error:
            raise OSError(error) from error
    return _take(file, size, source, first, None)


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not Path(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        names = words.listing([member.filename for member in members]) or "no file"
        raise ReadError(f"the archive holds {names}; unpack it and open one table")
    return members[0]


def _take(
    file: IO[bytes], size: int, source: Source, first: int | None, packing: str | None
) -> Payload:
    if first is None and size > MOST_BYTES:
        first = _sampled_bytes(source)
    data = file.read(first or -1)
    return Payload(data, packing, len(data) < size and first is not None)


def _drain(
    stream: IO[bytes],
    source: Source,
    first: int | None,
    packing: str | None = None,
    packed: IO[bytes] | None = None,
    packed_size: int = 0,
) -> Payload:
    """Reads a stream of unknown length, and foresees its end from how well it has packed so far."""
    held = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        size = held.tell() + held.write(chunk)
        foreseen = size * packed_size / packed.tell() if packed and size > SAMPLED_BYTES else size
        if first is None and foreseen > MOST_BYTES:
            first = _sampled_bytes(source)
        if first is not None and size > first:
            held.truncate(first)
            return Payload(held.getvalue(), packing, partial=True)
    return Payload(held.getvalue(), packing)


def _sampled_bytes(source: Source) -> int:
    if source.sample is None:
        raise too_large(f"{MOST_BYTES / 10**9:g} GB unpacked")
    return SAMPLED_BYTES
