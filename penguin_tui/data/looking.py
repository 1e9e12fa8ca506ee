"""Filters on a run's own columns. They pick rows to look at, and never those that train."""

import re

import numpy as np
import pandas as pd

from penguin_tui.data.expressions.conditions import QUOTED
from penguin_tui.data.expressions.expression import parse_filter
from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Ints
from penguin_tui.results.report import Report
from penguin_tui.spec.columns import Column

_SUBJECT = re.compile(
    r"(?i)(?:^|\(|\b(?:and|or|not)\s)[\s-]*(prediction|probability|right|wrong|residual|cluster|p\(.+?\))(?!\w)"
    r"|[-+*/<>=]\s*(prediction|residual)(?!\w)"
)


def is_about_a_run(table: Table, text: str) -> bool:
    """Whether a filter names a run's column, where the table has no such column or value."""
    bare = QUOTED.sub(lambda found: found[2] if found[1] == "`" else " 0 ", text.strip())
    for found in _SUBJECT.finditer(bare):
        word = (found[1] or found[2]).lower()
        known = (
            one.lower()
            for column in table.columns.values()
            for one in (column.name, *column.categories[:1000])
        )
        if not any(one == word or (word in one and one in bare.lower()) for one in known):
            return True
    return False


def with_run_columns(table: Table, report: Report, positions: Ints) -> Table:
    """These rows of the table that was scored, with all that the run said of them."""
    added = outcome_frame(report.outcomes, ()).reindex(positions).reset_index(drop=True)
    frame = table.frame.iloc[positions].reset_index(drop=True)
    target = getattr(report.request, "target", None)
    if target and added["prediction"].dtype == "category":
        predicted, truth = added["prediction"].astype("str"), frame[target].astype("str")
        if table.columns[target].kind == "number":
            predicted = added["prediction"] = pd.to_numeric(predicted)
            truth = frame[target]
        for name, same in (("right", predicted == truth), ("wrong", predicted != truth)):
            added[name] = pd.Categorical(
                same.astype("str").where(predicted.notna()), ["False", "True"]
            )
        if shares := [name for name in added if name.startswith("p(")]:
            added["probability"] = added[shares].max(axis=1)
    columns = {
        name: Column(name, "category", categories=tuple(cells.cat.categories))
        if cells.dtype == "category"
        else Column(name, "number")
        for name, cells in added.items()
        if name not in table.columns
    }
    return Table(table.name, frame.join(added[list(columns)]), {**table.columns, **columns})


def scored_rows(table: Table, report: Report | None) -> tuple[Table, Ints]:
    """The table whose rows the run has columns for, which may be the test file, and those rows."""
    if report is None or report.outcomes is None:
        raise SettingError("this filter is about a run's columns; train or cluster first")
    outcomes = report.outcomes
    return table if outcomes.test_table is None else outcomes.test_table, outcomes.positions


def looked_at(table: Table, report: Report | None, filters: tuple[str, ...]) -> Ints:
    """The places of the scored rows that pass."""
    table, positions = scored_rows(table, report)
    assert report is not None
    rows = with_run_columns(table, report, positions)
    return positions[np.all([parse_filter(rows, text).mask(rows) for text in filters], axis=0)]
