"""The statistics of one column."""

import math

import numpy as np
import pandas as pd

from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.summary import Profile
from penguin_tui.spec.columns import Column
from penguin_tui.words import LARGEST, round_step

_SHAPE_BINS = 24
_TOP_VALUES = 6


def profile(column: Column, cells: pd.Series) -> Profile:
    if column.kind in ("category", "text"):
        counts = cells.value_counts()
        counts = counts[counts > 0]
        present = int(counts.sum())
        top = tuple((str(value), int(n)) for value, n in counts.head(_TOP_VALUES).items())
        return Profile(column, present, len(cells) - present, len(counts), top=top)
    values = cells.to_numpy()
    values = np.sort(values[~pd.isna(values)])  # one sort gives distinct, range, median and shape
    size = len(values)
    if not size:
        return Profile(column, 0, len(cells), 0)
    distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
    amounts = values.astype(np.float64, copy=False)
    steps = np.linspace(0, 1, min(_SHAPE_BINS, distinct * 2 - 1) + 1)[1:-1]
    cuts = np.searchsorted(amounts, amounts[0] * (1 - steps) + amounts[-1] * steps)
    shape = tuple(np.diff([0, *cuts, size]).tolist())
    if column.kind != "number":
        low, median, high = pd.Series(values[[0, size // 2, -1]])
        mean = std = math.nan
    else:
        low, high = values[0].item(), values[-1].item()
        median = float(amounts[(size - 1) // 2] / 2 + amounts[size // 2] / 2)
        with np.errstate(over="ignore", invalid="ignore"):
            mean, std = float(amounts.mean()), float(amounts.std(ddof=1)) if size > 1 else math.nan
        mean, std = (float(low), std * 0) if distinct == 1 else (mean, std)  # no rounding dust
    return Profile(column, size, len(cells) - size, distinct, mean, std, low, median, high, shape)


def round_bins(values: Floats, most: int) -> tuple[Floats, Ints]:
    """Round edges, and each value's bin; a bin holds its lower edge, and a gap is -1."""
    known = np.isfinite(values)
    finite = np.clip(values[known], -LARGEST, LARGEST)
    low, high = finite.min(), finite.max()
    span = max(high - low, abs(low) * 1e-9) if high > low else max(abs(low), 1)
    step = round_step(span, most, whole=not (finite % 1).any())
    # The nudge keeps 0.3 out of the bin that ends at 0.30000000000000004.
    steps = np.floor(finite / step + 1e-9)
    bins = np.full(len(values), -1, dtype=np.intp)
    bins[known] = steps - steps.min()
    return (np.arange(bins.max() + 2) + steps.min()) * step, bins


def log_bins(values: Floats, most: int) -> tuple[Floats, Ints]:
    """The same on a log scale, for values that are never negative. Zeros get a bin of their own."""
    finite = np.minimum(values[np.isfinite(values)], LARGEST)
    low, high = max(finite[finite > 0].min(), finite.max() * 1e-12), finite.max()
    step = max(math.log10(high / low) / (most - 2), 0.02)
    powers = np.arange(math.floor(math.log10(low) / step) - 1, math.log10(high) / step + 3) * step
    edges = np.array([float(f"{edge:.2g}") for edge in 10**powers])
    if not (finite % 1).any():  # or some bins could hold no whole number
        edges = np.ceil(edges)
    edges = np.unique(edges)
    edges = edges[
        max(np.searchsorted(edges, low, "right") - 1, 0) : np.searchsorted(edges, high, "right") + 1
    ]
    edges = np.append(0, edges) if finite.min() < edges[0] else edges
    bins = np.minimum(np.searchsorted(edges, values, "right") - 1, len(edges) - 2)
    return edges, np.where(np.isfinite(values), bins, -1)
