"""The bytes of a source, unpacked and within the limits."""

import hashlib
import io
import os
import stat
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.resources import files
from itertools import chain
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from penguin_tui import words
from penguin_tui.data.origin import Stamp
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

MOST_BYTES = 4 * 10**9
MOST_ROWS = 50_000_000
MOST_COLUMNS = 10_000

STREAMED_BYTES = 64 * 10**6
"""A sample of more text than this is drawn as the text goes by."""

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
class Stream:
    """A source's bytes, unpacked as they are read."""

    file: IO[bytes]
    compression: str | None
    """As pandas names it."""
    foresee: Callable[[int], float]
    """The size of the whole, as far as it can be told once so much has been read."""
    is_plain_file: bool = False

    def chunks(self) -> Iterator[bytes]:
        return iter(partial(self.file.read, _CHUNK), b"")

    def all_after(self, start: bytes) -> bytes:
        """It refuses as soon as the whole can be seen to pass the limit."""
        if self.is_plain_file and self.foresee(0) <= MOST_BYTES:
            self.file.seek(-len(start), io.SEEK_CUR)
            return self.file.read(int(self.foresee(0)))
        held = io.BytesIO(start)
        held.seek(0, io.SEEK_END)
        for chunk in chain([b""], self.chunks()):
            if self.foresee(held.tell() + held.write(chunk)) > MOST_BYTES:
                raise too_large(f"{MOST_BYTES / 10**9:g} GB unpacked")
        return held.getvalue()


def path_of(source: Source) -> Path:
    if source.path is not None:
        return Path(source.path).expanduser()
    name = "penguins_raw.csv" if source.raw else "penguins.csv"
    return Path(str(files("penguin_tui_data") / name))


def stamp_of(source: Source) -> Stamp | None:
    """Standard input has one too, since it may be a file that is redirected."""
    try:
        found = os.stat(0 if source.path == "-" else path_of(source))
        # A folder's own time says nothing of changes inside its parts.
        inside = path_of(source).rglob("*.parquet") if stat.S_ISDIR(found.st_mode) else ()
        parts = [part.stat() for part in inside] or [found]
    except (OSError, ValueError):
        return None
    return Stamp(
        found.st_dev,
        found.st_ino,
        sum(part.st_size for part in parts),
        max(part.st_mtime_ns for part in parts),
    )


def is_on_disk(source: Source) -> bool:
    """Whether it is a file or a folder that can be read again."""
    return source.path != "-" and (path_of(source).is_file() or path_of(source).is_dir())


def file_digest(path: str | Path, salt: str = "") -> str:
    """A digest of a file's content, or an empty string for what is no readable file."""
    if os.path.isdir(path):
        parts = sorted(Path(path).rglob("*.parquet"))
        return hashlib.sha256("".join([salt, *map(file_digest, parts)]).encode()).hexdigest()[:16]
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    except OSError:
        return ""
    digest.update(salt.encode())
    return digest.hexdigest()[:16]


@contextmanager
def opened(source: Source) -> Iterator[Stream]:
    """A pipe can be read only once."""
    try:
        if source.path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise ReadError("nothing is piped in; pipe a table in, or name a file")
            yield _unpacked(sys.stdin.buffer)
        else:
            with path_of(source).open("rb") as file:
                yield _unpacked(file)
    except FileNotFoundError:
        raise ReadError(f"no such file{_nearest(path_of(source))}") from None
    except IsADirectoryError:
        raise ReadError("this is a folder with no Parquet files; name a file in it") from None
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or locked ({error})"
        raise ReadError(cause.lower()) from error


def _unpacked(file: Any) -> Stream:
    if file.seekable():
        here, size = file.tell(), file.seek(0, io.SEEK_END)
        file.seek(here)
        start = file.read(10)
        file.seek(here)
    else:
        size, start = 0, file.peek(10)
    packing = next((name for magic, name in _PACKINGS.items() if start.startswith(magic)), None)
    if packing == "zip":
        file = file if size else io.BytesIO(Stream(file, None, float).all_after(b""))
        archive = zipfile.ZipFile(file)
        if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            member = _only_member(archive)
            return Stream(archive.open(member), packing, lambda read: member.file_size)
        file.seek(0)  # a workbook, which its own reader unpacks
    elif packing:

        def foresee(read: int) -> float:
            return read * size / file.tell() if size and read > STREAMED_BYTES else read

        if packing == "zstd":
            return Stream(pa.CompressedInputStream(file, packing), packing, foresee)
        return Stream(
            import_module("lzma" if packing == "xz" else packing).open(file), packing, foresee
        )
    return Stream(file, None, lambda read: max(read, size), bool(size))


def not_in_part() -> ReadError:
    return ReadError("too large, and this format cannot be read in part; export it as CSV")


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
