"""One table of an SQLite database, which is opened read-only."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.frames import raw_from_frame
from penguin_tui.data.formats.raw import RawTable, choose_among
from penguin_tui.data.formats.sampling import sampled_positions
from penguin_tui.data.origin import Drawn, Layout, as_template
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

SQLITE = b"SQLite format 3\0"
_TABLES = (
    "SELECT name, type FROM sqlite_master "
    "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)


def read_database(path: Path, source: Source) -> RawTable:
    # Even a read-only connection would leave files beside a database that keeps a write-ahead log.
    in_use = any(Path(f"{path}-{ending}").exists() for ending in ("wal", "journal"))
    address = f"{path.resolve().as_uri()}?mode=ro{'' if in_use else '&immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            types = dict(database.execute(_TABLES).fetchall())
            # A view may take any time to run, so it is read only when it is named.
            names = [name for name in types if types[name] == "table" or source.sheet]
            if not names:
                raise ReadError("the database has no table")
            name, notes = choose_among("table", names, source.sheet, partial(_size, database))
            query = f"SELECT * FROM {_quoted(name)}"
            frame, drawn = _rows(database, query, source.sample)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise ReadError(f"the database cannot be read ({error})") from error
    connection = f"sqlite3.connect({address!r}, uri=True)"
    code = "import sqlite3", "{df} = " + as_template(f"pd.read_sql_query({query!r}, {connection})")
    layout = Layout("code", sheets=tuple(types), sheet=name, code=code, drawn=drawn)
    raw = raw_from_frame(frame, layout)
    return replace(raw, notes=(*notes, *raw.notes))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _size(database: sqlite3.Connection, name: str) -> int:
    return _count(database, f"SELECT * FROM {_quoted(name)}")


def _count(database: sqlite3.Connection, query: str) -> int:
    return database.execute(f"SELECT count(*) FROM ({query})").fetchone()[0]


def _rows(
    database: sqlite3.Connection, query: str, sample: int | None
) -> tuple[pd.DataFrame, Drawn | None]:
    rows = _count(database, query)
    if not sample or sample >= rows:
        if rows > unpack.MOST_ROWS:
            raise unpack.too_large(f"{unpack.MOST_ROWS:,} rows")
        return pd.read_sql_query(query, database), None
    positions, cursor = sampled_positions(rows, sample), database.execute(query)
    wanted = set(positions.tolist())
    kept = [row for number, row in enumerate(cursor) if number in wanted]
    return pd.DataFrame(kept, columns=[one[0] for one in cursor.description]), Drawn(
        rows, positions
    )
