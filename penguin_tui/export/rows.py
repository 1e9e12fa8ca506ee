"""Rows as CSV or Parquet, with any predictions or clusters beside them."""

import csv
import io
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Ints
from penguin_tui.results.report import Outcomes

ROW_SUFFIXES = (".csv", ".parquet")
_FORMULA = re.compile(r"[\t\r]|\s*[=@+-]")
_HARMLESS = re.compile(r"\s*[+-]*([$€£]?[\d.,\s]*([eE][+-]?\d+)?[%$€£]?|inf|Inf)")


def rows_frame(table: Table, positions: Ints, outcomes: Outcomes | None) -> pd.DataFrame:
    """These rows; after a run on a test file, that file's scored rows."""
    if outcomes and outcomes.test_table is not None:
        table, positions = outcomes.test_table, outcomes.positions
    added = outcome_frame(outcomes, table.columns).reindex(positions)
    return pd.concat([table.frame.iloc[positions], added], axis=1)


def rows_bytes(frame: pd.DataFrame, suffix: str = ".csv") -> bytes:
    if suffix.lower() == ".parquet":
        return frame.to_parquet(index=False)
    header = io.StringIO()
    csv.writer(header).writerow(map(_as_text, frame.columns))
    columns = [_for_csv(frame.iloc[:, index]) for index in range(frame.shape[1])]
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
    pa.csv.write_csv(pa.table(columns, [str(n) for n in range(len(columns))]), body, options)
    return header.getvalue()[:-2].encode(errors="replace") + b"\n" + body.getvalue()


def _for_csv(cells: pd.Series) -> pa.Array:
    if cells.dtype.kind in "iuf":
        return pa.array(cells)
    codes, distinct = pd.factorize(cells)
    texts = pa.array(map(_as_text, distinct.astype(str).tolist()), pa.large_string())
    return texts.take(pa.array(codes, mask=codes < 0))


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    return "'" + cell if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
