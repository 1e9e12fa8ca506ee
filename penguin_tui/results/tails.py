"""Which amounts are drawn on a log scale."""

import numpy as np

from penguin_tui.results.figures import Floats

_SAMPLE = 20_000
_SQUEEZED = 0.2
_FEWEST_VALUES = 10


def takes_log(values: Floats, wanted: bool | None) -> bool:
    """Unless the user has said, those whose long tail would squeeze nine in ten rows together."""
    if wanted is False or not len(finite := values[np.isfinite(values)]) or finite.min() < 0:
        return False
    some = finite[:: len(finite) // _SAMPLE + 1]
    if len(np.unique(some[some > 0])) < (2 if wanted else _FEWEST_VALUES):
        return False
    low, most, high = finite.min(), np.quantile(some, 0.9), finite.max()
    return bool(wanted or (most - low < _SQUEEZED * (high - low) and high > 10 * low))
