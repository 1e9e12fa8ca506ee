"""What holds rows together in a split: their group, their time, or their being copies."""

import numpy as np

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.infer.periods import periods_of
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.learn.copies import row_kinds
from penguin_tui.learn.features.base import Values
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.requests import SupervisedRequest


def keys_for(
    run_rows: RunRows, request: SupervisedRequest, positions: Ints
) -> tuple[Floats | None, str]:
    """Each row's key, and an expression that gives the same in a script."""
    table, name = run_rows.table, request.group or request.time
    if request.group_copies:
        names = copied_columns(table, request)
        kinds = row_kinds([comparable_values(table, one)[positions] for one in names])
        return kinds * 1.0, f"df.groupby({names!r}, dropna=False, sort=False).ngroup()"
    if name is None:
        return None, ""
    if table.is_amount(name):
        return table.amounts(name)[positions], f"df[{name!r}]"
    classes = run_rows.classes(name).take(positions)
    if request.group:
        return classes.codes * 1.0, f"df[{name!r}]"
    names = [label.name for label in classes.labels]
    if (periods := periods_of(names)) is None:
        some = words.listing([f"'{excerpt(one)}'" for one in names], 3)
        raise SettingError(
            f"'{name}' has no evident order in time ({some}); --time needs dates, numbers, "
            "or periods such as Q1 2024, Jan 2024 or week 3"
        )
    order = dict(sorted(zip(names, periods.ranks, strict=True), key=lambda pair: pair[1]))
    return np.array(periods.ranks)[classes.codes] * 1.0, f"df[{name!r}].astype(str).map({order!r})"


def copied_columns(table: Table, request: SupervisedRequest) -> list[str]:
    """The columns on which copies agree. A row copied under a new identifier is still a copy."""
    usable = [name for name, column in table.columns.items() if not column.exclusion_reason]
    return [name for name in usable if name != request.target] or list(request.features or ())


def comparable_values(table: Table, name: str) -> Values:
    """A column as numbers that are equal where its cells are."""
    return table.amounts(name) if table.is_amount(name) else table.classes(name).codes
