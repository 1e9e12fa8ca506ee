"""What might tie rows together: a date with drift, an identifier that repeats, or copies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from penguin_tui.data.infer.exclusions import spaced
from penguin_tui.data.infer.periods import periods_of
from penguin_tui.data.table import Table
from penguin_tui.learn import copies, stats
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.keys import comparable_values, copied_columns
from penguin_tui.learn.metrics import Targets
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.ties import TieKind
from penguin_tui.spec.requests import SupervisedRequest

_FEWEST_ROWS = 30
_MOST_OF_A_KIND = 2
_MOST_GAPS = 0.05
_LEAST_SHARE = 0.02
"""Less of the target's variation than this cannot make a score clearly lower."""
_SETTLES_THE_TARGET = 0.9
_FEWEST_MOMENTS, _FEWEST_YEARS, _ROWS_IN_A_MOMENT = 6, 20, 10
_FEWEST_UNITS, _FEWEST_CODES = 5, 15
_NOT_WHEN_OBSERVED = re.compile(r"\b(birth\w*|born|dob|built|expir\w+|founded|due)\b")
_CLOCKS = "t", "time", "timestep", "period"
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|epoch)\b")
_UNIT_NAME = re.compile(
    r"(^|\b)(id|uuid)\b|^(subj|subject|patient|participant|person|individual|respondent|user|"
    r"customer|client|household|student|pupil|speaker|writer|animal|mouse|rat|chick|specimen|"
    r"device|session)(id| no| nr| num| number| code| name)?$"
)
_KIND_NAME = re.compile(r"\b(sub)?(grade|rating|tier|band|level|type|category|stage|size)$")
"""New rows have the same few grades again, however well a grade settles the target."""
_CODE = re.compile(r"[A-Za-z]{1,8}[-_ ]?[0-9]+")


class Candidate(NamedTuple):
    kind: TieKind
    column: str | None
    positions: Ints
    """The rows that have both a target and a value in the column."""
    keys: Floats
    """The time or the unit of each of them."""
    share: float = 0.0
    """How much of the target's variation goes with it."""


def candidates_in(table: Table, positions: Ints, request: SupervisedRequest) -> list[Candidate]:
    """The likeliest few of each kind. It depends on the target, and on no model."""
    positions, y = target_of(table, positions, request)
    if len(positions) < _FEWEST_ROWS:
        return []
    names = [name for name in table.columns if name != request.target]
    found = []
    for find in (_subject, _time):
        some = [one for name in names for one in find(table, name, positions, y)]
        some.sort(key=lambda one: -one.share)
        found += [one for one in some[:_MOST_OF_A_KIND] if one.share >= _LEAST_SHARE]
    return [*found, *_copies(table, copied_columns(table, request), positions, y)]


def target_of(table: Table, positions: Ints, request: SupervisedRequest) -> tuple[Ints, Targets]:
    """The rows that have a target, and its class codes or numbers."""
    name = request.target or ""
    positions = positions[table.frame[name].notna().to_numpy()[positions]]
    if request.task == "regression":
        return positions, table.amounts(name)[positions]
    return positions, table.classes(name).codes[positions].astype(np.intp)


def drift_along(times: Floats, y: Targets) -> float:
    """The share of the target's variation that lies between long stretches, or short ones."""
    earlier = pd.Series(times).rank(method="min").to_numpy(dtype=int) - 1
    lengths = (max(len(y) // 10, 3), _ROWS_IN_A_MOMENT)
    return max(stats.share_explained(y, earlier // length) for length in lengths)


def _time(table: Table, name: str, positions: Ints, y: Targets) -> Iterator[Candidate]:
    times = _times_in(table, name)
    if times is None or (known := ~np.isnan(times := times[positions])).mean() < 1 - _MOST_GAPS:
        return
    times, y = times[known], y[known]
    rows = sample_of(len(y), 5 * copies.SAMPLE)
    if len(pd.unique(times[rows])) >= _FEWEST_MOMENTS:
        yield Candidate("time", name, positions[known], times, drift_along(times[rows], y[rows]))


def _times_in(table: Table, name: str) -> Floats | None:
    """The column as numbers in order of time, if it says when each row was observed."""
    kind, title = table.columns[name].kind, spaced(name)
    if kind == "time" or _NOT_WHEN_OBSERVED.search(title):
        return None
    if kind == "date" or (kind == "number" and _DATE_NAME.search(title)):
        return table.amounts(name)
    if kind == "number":
        if (
            title in _CLOCKS
            and table.frame[name].is_monotonic_increasing
            and table.frame[name].is_unique
        ):
            return table.amounts(name)
        if title not in ("year", "yr", "time"):
            return None
        years = table.amounts(name)
        seen = pd.unique(years[~np.isnan(years)])
        return years if len(seen) >= _FEWEST_YEARS and 1500 < min(seen) < max(seen) < 2200 else None
    some = table.frame[name].head(100).dropna().unique().tolist()
    if not ((periods := periods_of(some)) and periods.has_year):
        return None
    classes = table.classes(name)
    if not (periods := periods_of([label.name for label in classes.labels])):
        return None
    return np.array([*periods.ranks, np.nan])[classes.codes]


def _subject(table: Table, name: str, positions: Ints, y: Targets) -> Iterator[Candidate]:
    column, cells = table.columns[name], table.frame[name]
    named = column.exclusion_reason == "identifier" or bool(_UNIT_NAME.search(spaced(name)))
    if not named and (column.is_amount or len(some := _levels(cells)) < _FEWEST_CODES):
        return
    if not named and _KIND_NAME.search(spaced(name)):
        return
    if not cells.iloc[positions[sample_of(len(positions), copies.SAMPLE)]].duplicated().any():
        return
    units = pd.factorize(cells)[0][positions]
    if (known := units >= 0).mean() < 1 - _MOST_GAPS:
        return
    units, y = units[known], y[known]
    sizes = np.bincount(units)
    if np.count_nonzero(sizes > 1) < _FEWEST_UNITS or sizes[sizes > 1].sum() * 2 < len(units):
        return
    share = stats.share_explained(y, units)
    if named or share >= _SETTLES_THE_TARGET or all(map(_CODE.fullmatch, some)):
        yield Candidate("group", name, positions[known], units * 1.0, share)


def _levels(cells: pd.Series) -> list[str]:
    is_category = isinstance(cells.dtype, pd.CategoricalDtype)
    return cells.cat.categories[:100].tolist() if is_category else []


def _copies(table: Table, names: list[str], positions: Ints, y: Targets) -> Iterator[Candidate]:
    sample = positions[sample_of(len(positions), copies.SAMPLE)]
    if not copies.has_copies(comparable_values(table, name)[sample] for name in names):
        return
    kinds = copies.row_kinds([comparable_values(table, name)[positions] for name in names])
    if copies.are_copies(kinds, y):
        yield Candidate("copies", None, positions, kinds * 1.0)
