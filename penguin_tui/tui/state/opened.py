"""The rows behind a part of a figure, as a table of their own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Ints
from penguin_tui.results.report import Outcomes, Report
from penguin_tui.spec.columns import Column
from penguin_tui.spec.requests import ClusterRequest


class Predictions(NamedTuple):
    path: str
    rows: pd.DataFrame


@dataclass(frozen=True)
class OpenedRows:
    title: str
    subset: Subset
    origins: Ints
    """Each row's place in its file."""
    report: Report | None
    """The result that they came from, with which they close."""
    back: Callable[[], None]
    predictions: Predictions | None = None
    """What to write, where the rows are a new file's."""


def with_outcomes(
    table: Table, positions: Ints, report: Report | None, outcomes: Outcomes | None
) -> Table:
    """These rows, led by the column that the report is about and by its outcomes."""
    added = outcome_frame(outcomes, table.columns).reindex(positions)
    frame = table.frame.iloc[positions].join(added).reset_index(drop=True)
    request = report.request if report else None
    truth = getattr(request, "against" if isinstance(request, ClusterRequest) else "target", None)
    columns = {truth: table.columns[truth]} if truth else {}
    for name, cells in added.items():
        values = () if cells.dtype.kind == "f" else tuple(cells.cat.categories)
        columns[name] = Column(name, "category" if values else "number", categories=values)
    return Table(table.name, frame, {**columns, **table.columns})
