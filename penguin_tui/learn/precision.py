"""Keeping a column's units from mattering.

Trees round their inputs to 32 bits, take values within 1e-7 as equal, and stop where the target
varies by less than 1e-8. Columns that this would blur are moved first. All others stay as they are.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import StandardScaler

from penguin_tui.results.figures import Floats

_SAMPLE = 2000
_SMALLEST_STEP = 2e-7
_FLOAT32_STEP = 2.0**-22
_FLOAT64_NOISE = 2.0**-49
_MOST_BLURRED = 0.02
_SOUND_SPREADS = 1e-2, 1e12
_MOST_SPREADS_FROM_ZERO = 1e3


class Ruler(NamedTuple):
    """A column is measured as `(value - origin) / unit`."""

    origin: float = 0.0
    unit: float = 1.0


def ruler_for(values: Floats) -> Ruler:
    """A ruler whose zero and unit are the column's two closest values, if it needs one."""
    distinct = np.unique(values[:: max(len(values) // _SAMPLE, 1)])
    distinct = distinct[~np.isnan(distinct)]
    steps, sizes = np.diff(distinct), np.abs(distinct[1:])
    real = steps > _FLOAT64_NOISE * sizes  # 0.1 + 0.2 is no other value than 0.3
    starts, steps, sizes = distinct[:-1][real], steps[real], sizes[real]
    blurred = steps <= np.maximum(_SMALLEST_STEP, _FLOAT32_STEP * sizes)
    if not len(steps) or blurred.mean() <= _MOST_BLURRED:
        return Ruler()
    unit = max(steps.min(), np.ptp(distinct) * 1e-25)  # the largest must still fit in 32 bits
    return Ruler(float(starts[steps.argmin()]), float(unit))


def remeasuring(rulers: Sequence[Ruler]) -> FrozenEstimator:
    """A transformer that applies the rulers. It keeps the rows that made it, for scripts."""
    origins, units = np.array(rulers).T
    rows = [(origins - units).tolist(), (origins + units).tolist()]
    scaler = StandardScaler().fit(rows)
    scaler.rows_ = rows
    return FrozenEstimator(scaler)


def target_needs_scaling(y: Floats) -> bool:
    spread, (least, most) = y.std(), _SOUND_SPREADS
    far = abs(y.mean()) > _MOST_SPREADS_FROM_ZERO * spread
    return bool(spread) and bool(far or not least <= spread <= most)
