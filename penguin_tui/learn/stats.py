"""Every statement of uncertainty: intervals, ties, the luck of a winner, and calibration.

`units` gives each row's unit of independence, counted from 0. With None, each row is its own.
"""

import math

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Targets
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.scores import Interval

Z = 1.959963984540054  # a two-sided 95% interval
Units = Ints | None


def standard_error(values: Floats, units: Units) -> float:
    """The standard error of the mean of a value for each row."""
    deviations = values - values.mean()
    if units is not None:
        deviations = np.bincount(np.unique(units, return_inverse=True)[1], deviations)
    count = len(deviations)
    return math.sqrt((deviations**2).sum() * count / max(count - 1, 1)) / len(values)


def is_worse(losses: Floats, than: Floats, units: Units) -> bool:
    """Whether the first losses exceed the second, row for row, by more than luck could."""
    gaps = losses - than
    return bool(gaps.mean() > Z * standard_error(gaps, units))


def interval(value: float, y: Targets, errors: Floats) -> Interval:
    """A 95% interval around a score that rests on these rows, which have these losses."""
    if metrics.is_classes(y):
        return wilson(value, len(y))
    # 1 - R² is a ratio of two means; the delta method gives the error of its logarithm.
    spreads = (y - y.mean()) ** 2
    if not errors.any() or not spreads.any():
        return value, value
    factor = math.exp(Z * standard_error(errors / errors.mean() - spreads / spreads.mean(), None))
    return 1 - (1 - value) * factor, 1 - (1 - value) / factor


def wilson(share: float, rows: float) -> Interval:
    pull = Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = Z * math.sqrt(share * (1 - share) / rows + pull / (4 * rows)) / (1 + pull)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def optimism(losses: Floats, units: Units, resamples: int) -> float:
    """How far the winner's mean loss is too low for its having been picked.

    `losses` has a line for each candidate. Each resample of the units picks its own winner, which
    is scored on the units left out, against the overall winner so that their luck cancels.
    """
    sizes: Ints = np.ones(losses.shape[1], dtype=int)
    if units is not None:
        units = np.unique(units, return_inverse=True)[1]
        losses, sizes = np.array([np.bincount(units, line) for line in losses]), np.bincount(units)
    random, winner = np.random.default_rng(0), losses[losses.sum(axis=1).argmin()]
    regret = rows = 0.0
    for _ in range(resamples):
        in_bag = np.bincount(random.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        regret += (losses[(losses @ in_bag).argmin()] - winner)[in_bag == 0].sum()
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
