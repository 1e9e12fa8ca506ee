"""Reasons for doubt that lie in the rows, whichever model is fitted to them."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset, Targets, sample_of
from penguin_tui.learn.features import NumberFeature
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Ints, Mask

_SAMPLE = 2000
_FEWEST_ROWS_TO_TELL = 10
_TWINS_OVER_CHANCE = 10
_FEWEST_TWINS = 0.01
NOT_CONVERGED = "The fit did not converge; raise max_iter, as in --param max_iter=1000, or lower C."


def giveaways(data: Dataset) -> Iterator[str]:
    """Features along which neighbouring rows nearly always share their target."""
    if len(data) < _FEWEST_ROWS_TO_TELL:
        return
    # Shuffled, or a file sorted by its target would make every tie look telling.
    rows = np.random.default_rng(0).permutation(sample_of(len(data), _SAMPLE))
    y = data.y[rows] if data.labels else np.unique(data.y[rows], return_inverse=True)[1] * 1.0
    found = [
        feature.name
        for feature, values in zip(data.features, data.values(rows), strict=True)
        if _gives_away(
            pd.factorize(values, sort=True, use_na_sentinel=False)[0],
            y,
            isinstance(feature, NumberFeature),
        )
    ]
    if found:
        verb = "alone gives" if len(found) == 1 else "each give"
        yield (
            f"{words.listing(found)} {verb} the target away, which is a leak "
            f"unless it is known before {data.target} is."
        )


def _gives_away(values: Ints, y: Targets, ordered: bool) -> bool:
    order = np.argsort(values, kind="stable")
    values, y = values[order], y[order]
    differences, tied = metrics.losses(y[1:], y[:-1]), values[1:] == values[:-1]
    if metrics.is_classes(y):
        counts = np.bincount(y)
        by_chance, borders, most = 1 - ((counts / len(y)) ** 2).sum(), (counts > 0).sum() - 1, 0.03
    else:
        by_chance, borders, most = 2 * y.var(), 0, 0.01
    if by_chance * len(y) < 4 * max(borders, 1):  # too few rows differ for agreement to surprise
        return False
    allowed = most * by_chance
    if ordered and differences.sum() - borders <= allowed * len(differences):
        return bool(differences[tied].sum() <= allowed * len(differences))
    # Values that repeat must do so for more than one target, or they vouch for nothing.
    repeats = tied.mean() >= 0.75 and np.ptp(y[1:][tied]) > 0
    return bool(repeats and differences[tied].mean() <= allowed)


def twinned(plan: Plan) -> Mask | None:
    """The test rows that repeat a training row, unless they are few or chance explains them."""
    data, splits = plan.data, plan.first
    kinds = _row_kinds(data)
    if kinds.max() + 1 == len(data):
        return None
    twin = np.concatenate(
        [np.bincount(kinds[train], minlength=len(data))[kinds[test]] > 0 for train, test in splits]
    )
    if twin.mean() < _FEWEST_TWINS:
        return None
    # Coarse features make rows alike by chance, and new rows would be just as alike.
    by_chance = len(splits[0].train) * _chance_of_a_match(data)
    return None if twin.mean() < _TWINS_OVER_CHANCE * by_chance else twin


def _row_kinds(data: Dataset) -> Ints:
    """A number for each row that only rows with equal features share."""
    hashes = np.zeros(len(data), dtype=np.uint64)
    for column in data.columns:
        hashes = hashes * np.uint64(1_000_003) ^ pd.util.hash_array(column)
    return pd.factorize(hashes)[0]


def _chance_of_a_match(data: Dataset) -> float:
    """That two unlike rows would agree on every feature, were the features independent."""
    rows = sample_of(len(data), _SAMPLE)
    pairs = len(rows) * (len(rows) - 1)
    counts = (np.bincount(pd.factorize(values)[0] + 1) for values in data.values(rows))
    return math.prod(float((one * (one - 1)).sum()) / pairs for one in counts)
