"""Predictions and clusters as columns that can stand beside a table's own."""

from collections.abc import Iterable

import pandas as pd

from penguin_tui.results.figures import Classes
from penguin_tui.results.report import Outcomes


def outcome_frame(outcomes: Outcomes | None, taken: Iterable[str]) -> pd.DataFrame:
    """Outcomes indexed by position, named apart from the table's own columns."""
    if outcomes is None:
        return pd.DataFrame()
    taken, columns = set(taken), {}
    for name, values in outcomes.columns.items():
        while name in taken:
            name += "_"
        if isinstance(values, Classes):
            columns[name] = pd.Categorical.from_codes(values.codes, [c.name for c in values.labels])
        else:
            columns[name] = values
    return pd.DataFrame(columns, index=outcomes.positions)
