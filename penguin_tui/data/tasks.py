"""Whether a target's values are classes or amounts."""

import re

import numpy as np
import pandas as pd

from penguin_tui.data.infer.exclusions import spaced
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.model_entry import Task

MOST_CLASSES_AMONG_NUMBERS = 10
_MOST_DOUBTFUL, _MOST_CODES = 30, 200
_ROWS_FOR_A_CLASS = 3
_SAMPLE, _MOST_COLUMNS = 5000, 30
_CLEAR_JUMPS = 6
_CODE_NAME = re.compile(
    r"\b(class|label|category|type|kind|cluster|segment|code|digit|letter|species|genre|topic)"
    r"( id| no| number)?$"
)


def natural_task(table: Table, name: str) -> Task:
    """Categories are classes, and so are whole numbers that are few or that act as codes."""
    if name not in table.tasks:
        are_classes = not table.is_amount(name) or _are_codes(table, name)
        table.tasks[name] = "classification" if are_classes else "regression"
    return table.tasks[name]


def is_doubtful(table: Table, name: str, task: Task) -> bool:
    """Whether the column could as well have been taken the other way."""
    if not table.is_amount(name):
        return False
    count = _repeated_whole_numbers(table.amounts(name))
    return count > 2 and (task == "classification" or count <= _MOST_DOUBTFUL)


def _repeated_whole_numbers(values: Floats) -> int:
    """How many distinct values there are, or 0 if they could not be classes."""
    for part in (values[:1000], values):  # the head settles most columns at no cost
        distinct = pd.unique(part[~np.isnan(part)])
        if len(distinct) > _MOST_CODES or (distinct % 1).any():
            return 0
    repeat = len(distinct) <= 2 or len(distinct) * _ROWS_FOR_A_CLASS <= len(values)
    return len(distinct) if repeat else 0


def _are_codes(table: Table, name: str) -> bool:
    values = table.amounts(name)
    if not (count := _repeated_whole_numbers(values)):
        return False
    if count <= MOST_CLASSES_AMONG_NUMBERS or _CODE_NAME.search(spaced(name)):
        return True
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[:: len(rows) // _SAMPLE + 1]
    codes = np.unique(values[rows], return_inverse=True)[1]
    others = [
        table.amounts(other)[rows]
        for other, column in list(table.columns.items())[:_MOST_COLUMNS]
        if column.kind == "number" and not column.exclusion_reason and other != name
    ]
    return (
        bool(others)
        and np.bincount(codes).min() >= _ROWS_FOR_A_CLASS
        and _jump_about(codes, others)
    )


def _jump_about(codes: Ints, columns: list[Floats]) -> bool:
    """Whether neighbouring values differ in the other columns as much as distant ones do.

    Along an amount the other columns' means move smoothly. This is von Neumann's ratio.
    """
    ranks = pd.DataFrame(np.array(columns).T).rank(pct=True).fillna(0.5)
    groups, sizes = ranks.groupby(codes), np.bincount(codes)
    noise = np.maximum((ranks - groups.transform("mean")).var().to_numpy(), 1e-3)
    means = groups.mean().to_numpy()
    apart = sizes @ (means - ranks.mean().to_numpy()) ** 2 / (len(sizes) - 1) / noise
    steps = np.diff(means, axis=0) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1])[:, None]
    jumps = steps.mean(axis=0) / noise
    return bool(np.count_nonzero(jumps > _CLEAR_JUMPS) > 1 and jumps.sum() > 0.6 * apart.sum())
