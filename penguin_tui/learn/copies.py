"""Telling rows that were copied from rows that match by chance."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from penguin_tui.learn.features.base import Values
from penguin_tui.results.figures import Ints

SAMPLE = 20_000
_OVER_CHANCE = 4
_FEWEST_PAIRS = 3
_FEWEST_PATTERNS, _MOST_REPEATS = 20, 20
_FEWEST_COPIES, _AGREEMENT = 0.02, 0.8


def row_kinds(columns: Sequence[Values]) -> Ints:
    """A number for each row that only equal rows share, in the order of first appearance."""
    keys: Ints = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        if int(keys.max()) * len(distinct) >= 2**62:  # renumbering is slow, so it waits until now
            keys = pd.factorize(keys)[0]
        keys = keys * len(distinct) + codes
    return pd.factorize(keys)[0]


def has_copies(columns: Iterable[Values]) -> bool:
    """Whether far more rows match than coarse or related columns would explain."""
    read, kinds = [], None
    for column in columns:
        read.append(column)
        kinds = row_kinds([column] if kinds is None else [kinds, column])
        if _pairs(kinds) < _FEWEST_PAIRS:  # most tables end here, at their first column
            return False
    if kinds is None:
        return False
    ranks = [pd.factorize(column, sort=True, use_na_sentinel=False)[0] for column in read]
    every_pair = len(kinds) * (len(kinds) - 1) / 2
    independent = every_pair * np.prod([_pairs(one) / every_pair for one in ranks])
    return bool(_pairs(kinds) >= _OVER_CHANCE * max(independent, _near_misses(ranks)))


def _pairs(kinds: Ints) -> float:
    counts = np.bincount(kinds)
    return float(counts @ (counts - 1)) / 2


def _near_misses(ranks: list[Ints]) -> float:
    """The matches to expect, judging by the rows that differ by one step in one column.

    Where rows crowd together, they come as near as that about as often as they meet.
    """
    factors = np.random.default_rng(0).integers(2**62, size=len(ranks))
    hashes = pd.Series(sum(one * factor for one, factor in zip(ranks, factors, strict=True)))
    counts, expected = hashes.value_counts(), [0.0]
    for one, factor in zip(ranks, factors, strict=True):
        sizes = np.bincount(one)
        if len(sizes) > 2:
            near = (
                counts.reindex(counts.index + factor, fill_value=0).to_numpy() @ counts.to_numpy()
            )
            expected.append(near * (sizes @ sizes / 2) / (sizes[1:] @ sizes[:-1]))
    return max(expected)


def are_copies(kinds: Ints, y: Values) -> bool:
    """Whether matching rows are many and share their target, which mere lookalikes do not."""
    distinct, rows = kinds.max() + 1, len(y)
    # A table of a few patterns, each met many times, is what new rows will be like too.
    if distinct < max(_FEWEST_PATTERNS, rows / _MOST_REPEATS):
        return False
    if (spare := rows - distinct) < _FEWEST_COPIES * rows:
        return False
    is_matched = np.bincount(kinds)[kinds] > 1
    agreeing = is_matched.sum() - 1 - row_kinds([kinds[is_matched], y[is_matched]]).max()
    return bool(agreeing >= _AGREEMENT * spare)
