"""Groups that lie apart along one column. Scaling makes every other column's noise as loud."""

from typing import NamedTuple

import numpy as np

from penguin_tui.results.figures import Floats

_FEWEST_ROWS, _LEAST_SHARE = 10, 0.02
_SPREADS_APART = 5.5
"""The two halves of an even spread have their means 3.5 of their own deviations apart."""


class Lumps(NamedTuple):
    input: int
    groups: int


def lumps_in(x: Floats, most: int) -> Lumps | None:
    """The input that falls into the most groups, if any does."""
    found = [Lumps(at, _groups(np.sort(column), most)) for at, column in enumerate(x.T)]
    return max((one for one in found if one.groups > 1), key=lambda one: one.groups, default=None)


def _groups(values: Floats, most: int) -> int:
    gaps, groups = np.diff(values), 1
    if np.count_nonzero(gaps) < min(len(values) / 4, 3 * most):  # a few codes have gaps by nature
        return groups
    widest = np.argsort(-gaps)[: most - 1] + 1
    for cuts in range(1, len(widest) + 1):
        parts = np.split(values, np.sort(widest[:cuts]))
        if min(map(len, parts)) < max(_FEWEST_ROWS, _LEAST_SHARE * len(values)):
            break
        means, spreads = np.array([(part.mean(), part.std()) for part in parts]).T
        if (np.diff(means) > _SPREADS_APART * np.maximum(spreads[1:], spreads[:-1])).all():
            groups = len(parts)
    return groups
