"""Rows as CSV or Parquet, with any predictions or clusters beside them."""

import csv
import io
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from penguin_tui import words
from penguin_tui.data.guard import with_guard
from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Ints
from penguin_tui.results.report import Outcomes
from penguin_tui.results.values import cell_text

ROW_SUFFIXES = (".csv", ".parquet")


def rows_frame(table: Table, positions: Ints, outcomes: Outcomes | None) -> pd.DataFrame:
    """These rows; after a run on a test file, that file's scored rows."""
    if outcomes and outcomes.test_table is not None:
        table, positions = outcomes.test_table, outcomes.positions
    added = outcome_frame(outcomes, table.columns).reindex(positions)
    return pd.concat([table.frame.iloc[positions], added], axis=1)


def rows_bytes(frame: pd.DataFrame, suffix: str, tell: Callable[[str], object]) -> bytes:
    if suffix.lower() == ".parquet":
        return frame.to_parquet(index=False)
    header = io.StringIO()
    csv.writer(header).writerow(names := list(map(with_guard, frame.columns)))
    columns, counts = zip(
        *(_for_csv(frame.iloc[:, at]) for at in range(frame.shape[1])), strict=True
    )
    if guarded := sum(counts) + int((frame.columns != names).sum()):
        tell(
            f"{words.count(guarded, 'cell')} got a leading apostrophe, lest a spreadsheet run "
            "them; penguin-tui reads them back without it, and Parquet keeps them as they are."
        )
    # Arrow writes ten times as fast as pandas, but quotes either all text or none.
    quotes = any(
        pc.any(pc.match_substring_regex(column, '[",\r\n]')).as_py()
        for column in columns
        if pa.types.is_large_string(column.type)
    )
    body = io.BytesIO()
    options = pa.csv.WriteOptions(
        include_header=False, quoting_style="needed" if quotes else "none"
    )
    pa.csv.write_csv(pa.table(list(columns), [str(n) for n in range(len(columns))]), body, options)
    return header.getvalue()[:-2].encode(errors="replace") + b"\n" + body.getvalue()


def _for_csv(cells: pd.Series) -> tuple[pa.Array, int]:
    """The column, and how many of its cells are guarded."""
    if cells.dtype.kind in "iuf":
        return pa.array(cells), 0
    codes, distinct = pd.factorize(cells)
    plain = (
        list(map(cell_text, distinct)) if cells.dtype.kind == "m" else distinct.astype(str).tolist()
    )
    texts = list(map(with_guard, plain))
    changed = np.array([*(one != text for one, text in zip(plain, texts, strict=True)), False])
    column = pa.array(texts, pa.large_string()).take(pa.array(codes, mask=codes < 0))
    return column, int(changed[codes].sum())
