"""Metrics that are no mean over rows, each with every row's influence on it.

An influence has a mean of 0, and varies as much as its metric would on a single row. So these
metrics get their intervals and comparisons just as a mean of losses does.
"""

import math

import numpy as np

from penguin_tui.results.figures import Floats, Ints, Mask

Influenced = tuple[float, Floats]


def undefined(rows: int) -> Influenced:
    return math.nan, np.zeros(rows)


def _ratio(above: Floats, below: Floats) -> Influenced:
    if not below.any():
        return undefined(len(below))
    value = float(above.sum() / below.sum())
    return value, (above - value * below) / below.mean()


def recall(sought: Mask, said: Mask) -> Influenced:
    return _ratio((sought & said) * 1.0, sought * 1.0)


def f1(sought: Mask, said: Mask) -> Influenced:
    return _ratio((sought & said) * 2.0, sought * 1.0 + said)


def _counts(sought: Mask, leaning: Floats) -> tuple[Ints, Floats, Floats]:
    """Each row's step among the distinct leanings, and the rows sought and not sought at each."""
    distinct, steps = np.unique(leaning, return_inverse=True)
    hits = np.bincount(steps, sought, len(distinct)).astype(float)
    return steps, hits, (np.bincount(steps) - hits).astype(float)


def roc_auc(sought: Mask, leaning: Floats) -> Influenced:
    """The influences are DeLong's placement values."""
    if sought.all() or not sought.any():
        return undefined(len(sought))
    steps, hits, others = _counts(sought, leaning)
    beats = (np.cumsum(others) - others / 2) / others.sum()
    is_beaten = 1 - (np.cumsum(hits) - hits / 2) / hits.sum()
    value, share = float(hits @ beats / hits.sum()), sought.mean()
    placed = np.where(sought, beats[steps], is_beaten[steps])
    return value, (placed - value) / np.where(sought, share, 1 - share)


def average_precision(sought: Mask, leaning: Floats) -> Influenced:
    if not sought.any():
        return undefined(len(sought))
    steps, hits, others = _counts(sought, leaning)
    flagged = np.cumsum((hits + others)[::-1])[::-1]
    precision = np.cumsum(hits[::-1])[::-1] / flagged
    value = float(hits @ precision / hits.sum())
    # A row counts in the precision at every step up to its own.
    as_hit = precision - value + np.cumsum(hits * (1 - precision) / flagged)
    as_other = -np.cumsum(hits * precision / flagged)
    return value, np.where(sought, as_hit[steps], as_other[steps]) / sought.mean()
