"""Rows sorted into classes: their gaps, their rarest values and their combinations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.results.figures import Classes, Ints, Label

MISSING = Label("missing", -1)


def partition(columns: Sequence[Classes], most: int) -> list[Ints]:
    """The rows of each combination of classes that occurs, in sorted order with gaps last."""
    numbers = np.zeros(len(columns[0].codes), dtype=np.int64)
    for column in columns:
        size = len(column.labels) + 1
        numbers, distinct = pd.factorize(numbers * size + column.codes % size, sort=True)
        if len(distinct) > most:
            names = words.listing([column.title for column in columns])
            raise SettingError(f"{names} would make more than {most:,} groups; use fewer values")
    order = np.argsort(numbers.astype(np.int16), kind="stable")  # a radix sort, in 16 bits
    return [*np.split(order, np.cumsum(np.bincount(numbers)))[:-1]]


def with_gaps(classes: Classes) -> Classes:
    """The same classes, and one more for the gaps if there are any."""
    if not (classes.codes < 0).any():
        return classes
    codes = np.where(classes.codes < 0, len(classes.labels), classes.codes)
    return Classes(classes.title, (*classes.labels, MISSING), codes)
