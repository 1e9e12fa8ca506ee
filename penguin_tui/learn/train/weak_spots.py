"""Searching for the filters under which a model is worst, allowing for the search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from penguin_tui.data.expressions.conditions import Condition, quote, spell_value
from penguin_tui.data.expressions.expression import spelled_name
from penguin_tui.data.table import Table
from penguin_tui.results.figures import Floats, Ints, Mask
from penguin_tui.results.values import amount_text, cell_text

_MOST_CONDITIONS, _MOST_LEVELS = 600, 20
_SHARES = (0.5, 0.2, 0.8, 0.1, 0.9, 0.3, 0.7, 0.05, 0.95, 0.4, 0.6)
"""Where a number is cut. A wide table gets only the first few."""
_FIRST_CONDITIONS = 30
_SHUFFLES, _ALLOWED = 59, 1
"""A slice must beat all but one of so many searches of shuffled rows, as 1 in 30 does by luck."""
_MOST_SLICES = 5
_FEWEST_ROWS, _LEAST_SHARE, _MOST_SHARE = 10, 0.01, 0.6
_WORTH_A_CONDITION = 3.0
_FEWEST_BAD = 5


class Clause(NamedTuple):
    column: str
    operator: str
    value: str = ""

    def __str__(self) -> str:
        is_bare = self.operator != "==" or self.value.isalnum()
        value = (
            spell_value(self.value, False)
            if self.value and is_bare
            else self.value and quote(self.value)
        )
        return f"{spelled_name(self.column)} {self.operator} {value}".rstrip()

    @property
    def shown(self) -> str:
        sign = {"==": "=", "<=": "≤"}.get(self.operator, self.operator)
        return f"{self.column} {sign} {self.value}".rstrip()

    def mask(self, table: Table, positions: Ints) -> Mask:
        condition = Condition(self.column, self.operator, (self.value,) if self.value else ())
        return condition.mask(table.frame[self.column].iloc[positions], table.columns[self.column])


def cuts_of(table: Table, name: str, positions: Ints, shares: tuple[float, ...]) -> list[str]:
    """Round values of an amount, as a filter spells them, that lie near these quantiles."""
    values, kind = table.amounts(name)[positions], table.columns[name].kind
    if not len(values := values[np.isfinite(values)]):
        return []
    cuts = np.quantile(values, shares, method="lower")
    spread = np.ptp(np.quantile(values, [0.1, 0.9])) or np.ptp(values)
    if spread and len(np.unique(values[:1000])) > _MOST_LEVELS:
        cuts = np.round(cuts, 1 - int(np.floor(np.log10(spread))))
    cuts = np.floor(cuts) if kind == "date" else cuts
    return [amount_text(cut, kind) for cut in np.unique(cuts) if values.min() <= cut < values.max()]


def _clauses(table: Table, names: list[str], positions: Ints) -> Iterator[Clause]:
    each = max(_MOST_CONDITIONS // max(len(names), 1), 2)
    for name in names[: _MOST_CONDITIONS // 2]:
        cells = table.frame[name].iloc[positions]
        if cells.hasnans:
            yield Clause(name, "is missing")
        if table.is_amount(name) and not _is_flag(cells):
            for cut in cuts_of(table, name, positions, _SHARES[: each // 2]):
                yield from (Clause(name, "<=", cut), Clause(name, ">", cut))
        else:
            counts = cells.value_counts().head(min(each, _MOST_LEVELS))
            levels = counts.index[counts >= _FEWEST_ROWS].tolist()
            yield from (Clause(name, "==", cell_text(level)) for level in levels)


def _is_flag(cells: pd.Series) -> bool:
    return cells.dtype.kind in "if" and bool((cells.isna() | (cells == 0) | (cells == 1)).all())


def weak_spots(
    table: Table, names: list[str], positions: Ints, bad: Mask, independence: float
) -> list[tuple[Clause, ...]]:
    """Filters of one or two clauses whose rows are bad more often than any search finds by luck.

    `independence` is the share of the rows that tell something of their own.
    """
    if not _FEWEST_BAD <= bad.sum() < len(bad) or not (
        clauses := list(_clauses(table, names, positions))
    ):
        return []
    rows = Table(table.name, table.frame[names].iloc[positions], table.columns)
    passing = np.array([one.mask(rows, np.arange(len(bad))) for one in clauses], np.float32).T
    passing, random = np.ascontiguousarray(passing), np.random.default_rng(0)
    sizes, fewest = passing.T @ passing, max(_FEWEST_ROWS, _LEAST_SHARE * len(bad))
    by_luck = sorted(
        _worst(passing, sizes, random.permutation(bad), fewest)[0] for _ in range(_SHUFFLES)
    )
    found = list[tuple[Clause, ...]]()
    while len(found) < _MOST_SLICES and _FEWEST_BAD <= bad.sum() < len(bad):
        surprise, pair = _worst(passing, sizes, bad, fewest)
        if surprise * independence <= by_luck[-1 - _ALLOWED]:
            break
        found.append(tuple(clauses[at] for at in dict.fromkeys(pair)))
        inside = passing[:, pair].all(axis=1)  # the next must be weak for a reason of its own
        sizes = sizes - passing[inside].T @ passing[inside]
        passing, bad = passing[~inside], bad[~inside]
    return found


def _worst(passing: Floats, sizes: Floats, bad: Mask, fewest: float) -> tuple[float, list[int]]:
    """The most surprising pair of clauses, and how much so. One alone is paired with itself."""
    rows, total, in_bad = len(bad), int(bad.sum()), passing[bad]

    def surprise(size: Floats, wrong: Floats) -> Floats:
        """The log likelihood ratio of two rates, inside and outside, to one."""
        usual, size, wrong = total / rows, size.astype(float), wrong.astype(float)
        sides = (wrong, size), (total - wrong, rows - size)
        ratio = sum(rel_entr(a, n * usual) + rel_entr(n - a, n * (1 - usual)) for a, n in sides)
        return np.where(
            (wrong > size * usual) & (size >= fewest) & (size <= _MOST_SHARE * rows), ratio, 0
        )

    wrong = in_bad.sum(axis=0)
    alone = surprise(np.diag(sizes), wrong)
    first = np.argsort(-alone, kind="stable")[:_FIRST_CONDITIONS]
    pairs = surprise(sizes[first], in_bad[:, first].T @ in_bad) - _WORTH_A_CONDITION
    if pairs.max() <= alone.max():
        return float(alone.max()), [int(first[0])] * 2
    one, other = np.unravel_index(pairs.argmax(), pairs.shape)
    return float(pairs.max()), [int(first[one]), int(other)]
