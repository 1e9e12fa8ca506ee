"""Every statement of uncertainty: intervals, ties, the luck of a winner, and calibration.

`units` gives each row's unit of independence, counted from 0. With None, each row is its own.
"""

import math

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import fdtrc, log_softmax, stdtr, stdtrit

from penguin_tui.learn import metrics
from penguin_tui.learn.metrics import Targets
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.scores import ACCURACY, RMSE, Interval, Metric

Z = 1.959963984540054  # a two-sided 95% interval
Units = Ints | None
_FEW_UNITS = 0.65
_MOST_STRETCH = 1.5
_ROWS_OF_THE_STUDY = 90
_WIDEST = 30
_MOST_RESAMPLED = 2000
_ROWS_FOR_A_RARE_ONE = 2
_CLASSES_TOLD = 10
_RARE_LUCK = 0.001


def standard_error(values: Floats, units: Units) -> float:
    """The standard error of the mean of a value for each row."""
    return _jackknife(_sums_without(values, units) / _sums_without(np.ones(len(values)), units))


def _sums_without(values: Floats, units: Units) -> Floats:
    """The sum of the values with each unit left out in turn, or with none if there is one."""
    if units is not None:
        values = np.bincount(pd.factorize(units)[0], values).astype(float)
    return values.sum() - values if len(values) > 1 else values


def _jackknife(estimates: Floats) -> float:
    """A standard error, from the estimates that each leave one unit out."""
    return math.sqrt((len(estimates) - 1) * estimates.var())


def critical(units: Units) -> float:
    """How many standard errors a 95% interval reaches. A few units tell less of their spread."""
    return Z if units is None else float(stdtrit(max(len(np.unique(units)) - 1, 1), 0.975))


def is_worse(losses: Floats, than: Floats, units: Units) -> bool:
    """Whether the first losses exceed the second, row for row, by more than luck could."""
    gaps = losses - than
    return bool(gaps.mean() > critical(units) * standard_error(gaps, units))


def chance_of_gap(values: Floats, some: Ints, others: Ints, units: Units) -> float:
    """How often luck alone would put the means of two sets of rows so far apart."""
    pulls = np.zeros(len(values))
    for rows, sign in ((some, 1), (others, -1)):
        pulls[rows] = sign * (values[rows] - values[rows].mean()) * len(values) / len(rows)
    gap, error = abs(values[some].mean() - values[others].mean()), standard_error(pulls, units)
    free = min(len(some), len(others)) if units is None else len(np.unique(units))
    return float(2 * stdtr(max(free - 1, 1), -gap / error)) if error else float(not gap)


def interval(metric: Metric, value: float, y: Targets, errors: Floats, units: Units) -> Interval:
    """A 95% interval around a score that rests on these rows, which have these losses."""
    z = critical(units)
    if units is not None:  # a few units seldom include a truly bad one
        z *= 1 + _FEW_UNITS / math.sqrt(len(np.unique(units)))
    if metric == ACCURACY:
        return wilson(value, effective_rows(errors, units), z)
    if metrics.is_classes(y) and not metric.is_loss:
        return wilson(value, _rows_like_a_share(value, y, errors, units), z)
    spreads = (y - y.mean()) ** 2
    if not errors.any() or not (metric.is_loss or spreads.any()):
        return value, value
    # A mean loss, and 1 - R², which is a ratio of two sums, vary evenly in their logarithm.
    if metric.is_loss:
        reach = z * standard_error(errors / errors.mean(), units)
    elif units is None:
        reach = z * standard_error(errors / errors.mean() - spreads / spreads.mean(), None)
    else:
        reach = z * _jackknife(_log_ratios(y - y.mean(), errors, units))
    stretch = _stretch(errors)
    worse, better = (
        math.exp(min(reach * (1 + stretch), _WIDEST)),
        math.exp(-reach * (1 + stretch / 3)),
    )
    if metric.is_loss:
        power = 0.5 if metric == RMSE else 1
        return value * better**power, value * worse**power
    return 1 - (1 - value) * worse, 1 - (1 - value) * better


def _rows_like_a_share(value: float, y: Targets, errors: Floats, units: Units) -> float:
    """How many rows a plain share would need to be as sure as this score from 0 to 1.

    The rarest class's few rows may all be easy by luck, so they set a limit.
    """
    error, counts = standard_error(errors, units), np.bincount(y)
    rarest = int(counts[counts > 0].min())
    rows = value * (1 - value) / error**2 if error > 1e-12 else rarest
    return max(min(rows, _ROWS_FOR_A_RARE_ONE * rarest * len(counts[counts > 0])), 1)


def effective_rows(errors: Floats, units: Units) -> float:
    """How many independent rows would tell as much of the share of mistakes."""
    error = 0.0 if units is None else standard_error(errors, units)
    return min(len(errors), errors.var() / error**2) if error > 1e-12 else len(errors)


def _log_ratios(centred: Floats, errors: Floats, units: Ints) -> Floats:
    """The logarithm of 1 - R², with each unit left out in turn."""
    rows, sums, squares, lost = (
        _sums_without(values, units)
        for values in (np.ones(len(errors)), centred, centred**2, errors)
    )
    spreads = np.maximum(squares - sums**2 / rows, 1e-9 * (centred**2).sum())
    return np.log(np.maximum(lost, 1e-9 * errors.sum()) / spreads)


def _stretch(errors: Floats) -> float:
    """The share by which heavy-tailed errors lengthen an interval's low side.

    A sample seldom holds its share of the largest errors, and then flatters. The constants come
    from the study in tests/benchmarks/intervals.py.
    """
    rows, relative = len(errors), errors / errors.mean()
    excess = (relative**2).mean() - 3 - 1.5 * math.sqrt(24 / rows)
    return min(math.sqrt(max(2 * excess, 0)), _MOST_STRETCH) * (_ROWS_OF_THE_STUDY / rows) ** 0.25


def wilson(share: float, rows: float, z: float = Z) -> Interval:
    pull = z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = z * math.sqrt(share * (1 - share) / rows + pull / (4 * rows)) / (1 + pull)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def share_explained(y: Targets, units: Ints) -> float:
    """The share of the target's variation that lies between the units; 0 if luck explains it."""
    units = pd.factorize(units)[0]
    sizes, rows = np.bincount(units), len(y)
    if not 1 < len(sizes) < rows:
        return 0.0
    if metrics.is_classes(y):
        columns = [(y == code) * 1.0 for code in np.argsort(-np.bincount(y))[:_CLASSES_TOLD]]
    else:
        columns = [y]
    centred = [column - column.mean() for column in columns]
    total = sum(float(one @ one) for one in centred)
    between = sum(float((np.bincount(units, one) ** 2 / sizes).sum()) for one in centred)
    if not total:
        return 0.0
    free, left, depth = len(sizes) - 1, rows - len(sizes), max(len(columns) - 1, 1)
    noise = max(total - between, 1e-12 * total) / left
    by_luck = fdtrc(free * depth, left * depth, between / free / noise)
    return (between - free * noise) / (total + noise) if by_luck < _RARE_LUCK else 0.0


def optimism(losses: Floats, units: Units, resamples: int, quoted: Floats | None = None) -> float:
    """How far the winner's mean loss is too low for its having been picked.

    `losses` has a line for each candidate. Each resample of the units picks its own winner, which
    is scored on the units left out, against the overall winner so that their luck cancels.
    `quoted` are the losses to score it by, where they are not those that picked it.
    """
    sizes: Ints = np.ones(losses.shape[1], dtype=int)
    quoted = losses if quoted is None else quoted
    if units is None and losses.shape[1] > _MOST_RESAMPLED:  # random groups of rows do as well
        units = np.random.default_rng(0).permutation(losses.shape[1]) % _MOST_RESAMPLED
    if units is not None:
        units = np.unique(units, return_inverse=True)[1]
        losses, quoted = (
            np.array([np.bincount(units, line) for line in one], float) for one in (losses, quoted)
        )
        sizes = np.bincount(units)
    random, winner = np.random.default_rng(0), quoted[losses.sum(axis=1).argmin()]
    regret = rows = 0.0
    for _ in range(resamples):
        in_bag = np.bincount(random.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        regret += (quoted[(losses @ in_bag).argmin()] - winner)[in_bag == 0].sum()
        rows += sizes[in_bag == 0].sum()
    return max(0.0, float(regret / rows)) if rows else 0.0


def sharpness(margins: Floats, y: Ints) -> float:
    """The factor that makes `softmax(factor * margins)` probabilities, from held-out margins.

    This is temperature scaling. Unlike a sigmoid, it keeps the order of the classes.
    """
    # Platt's softened targets: a few rows with no mistake are no proof of certainty.
    wanted = np.eye(margins.shape[1])[y] + 1 / len(y)

    def loss(log_factor: float) -> float:
        return -float((wanted * log_softmax(margins * np.exp(log_factor), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-6, 6), method="bounded").x))
