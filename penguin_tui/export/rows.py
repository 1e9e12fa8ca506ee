"""Rows as CSV or Parquet, with any predictions or clusters beside them."""

import re

import pandas as pd

from penguin_tui.report import Ints, Outcomes
from penguin_tui.table.outcomes import outcome_frame
from penguin_tui.table.table import Table

ROW_SUFFIXES = (".csv", ".parquet")
_FORMULA = re.compile(r"[\t\r]|\s*[=@+-]")
_HARMLESS = re.compile(r"\s*[+-]*([$€£]?[\d.,\s]*([eE][+-]?\d+)?[%$€£]?|inf|Inf)")


def rows_frame(table: Table, positions: Ints, outcomes: Outcomes | None) -> pd.DataFrame:
    added = outcome_frame(outcomes, table.columns).reindex(positions)
    return pd.concat([table.frame.iloc[positions], added], axis=1)


def rows_bytes(frame: pd.DataFrame, suffix: str = ".csv") -> bytes:
    if suffix.lower() == ".parquet":
        return frame.to_parquet(index=False)
    guarded = pd.DataFrame(
        {index: _guarded(frame.iloc[:, index]) for index in range(frame.shape[1])}
    )
    header = [_as_text(name) for name in frame.columns]
    return guarded.to_csv(index=False, header=header, lineterminator="\n").encode(errors="replace")


def _guarded(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind != "O":
        return cells
    risky = {text: safe for text in cells.dropna().unique() if (safe := _as_text(text)) is not text}
    return cells.astype(object).map(lambda text: risky.get(text, text)) if risky else cells


def _as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return "'" + cell
    return cell
