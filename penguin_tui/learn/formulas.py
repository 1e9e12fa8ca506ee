"""Whether a numeric target was computed from a few features, as a total or a price is."""

import numpy as np

from penguin_tui import words
from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.results.figures import Floats

_SAMPLE, _FEWEST_ROWS, _ROWS_FOR_A_COLUMN, _MOST_COLUMNS = 500, 12, 4, 60
_MOST_TERMS = 6
_MOST_GAPS = 0.2
_EXACT = 1e-4
"""The share of the variance that may be left, which allows for rounding."""
_CLOSE = 1e-3


def formula_of(data: Dataset) -> str | None:
    """A phrase such as `the sum of casual and registered`."""
    places = [at for at, one in enumerate(data.features) if isinstance(one, NumberFeature)]
    if data.labels or len(places) < 2:
        return None
    rows = sample_of(len(data), _SAMPLE)
    x, y = np.array([data.columns[at][rows] for at in places]).T, data.y[rows]
    logs = [np.log(np.abs(np.where(one == 0, np.nan, one))) for one in (x, y)]
    for (inputs, target), plain, other in (
        ((x, y), "the sum of", "a sum or difference of"),
        (logs, "the product of", "a product or ratio of"),
    ):
        if terms := _terms(inputs, target):
            names = words.listing([data.names[places[at]] for at in sorted(terms)], _MOST_TERMS)
            return f"{plain if np.allclose(list(terms.values()), 1, atol=0.01) else other} {names}"
    return None


def _terms(x: Floats, y: Floats) -> dict[int, float] | None:
    """The few columns of which y is a linear function, each with its weight."""
    x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    columns = np.flatnonzero(np.isnan(x).sum(axis=0) <= _MOST_GAPS * len(y))
    whole = ~np.isnan(x[:, columns]).any(axis=1)
    x, y = x[whole], y[whole]
    if len(np.unique(y)) < _FEWEST_ROWS:
        return None
    x, y, spreads = x - x.mean(axis=0), y - y.mean(), x.std(axis=0)
    columns = columns[spreads[columns] > 0]
    x = x / np.where(spreads > 0, spreads, 1)
    kinship = np.abs(y @ x[:, columns]) / (len(y) * y.std())
    if len(columns) < 2 or 1 - kinship.max() ** 2 <= _CLOSE:  # one column is no formula
        return None
    kept = list(columns[np.argsort(-kinship)][: min(len(y) // _ROWS_FOR_A_COLUMN, _MOST_COLUMNS)])

    def weights_of(some: list[int]) -> Floats | None:
        weights = np.linalg.lstsq(x[:, some], y)[0]
        return weights if (y - x[:, some] @ weights).var() <= _EXACT * y.var() else None

    if (weights := weights_of(kept)) is None:
        return None
    for column in [kept[at] for at in np.argsort(np.abs(weights))]:
        others = [other for other in kept if other != column]
        if (fewer := weights_of(others)) is not None:
            kept, weights = others, fewer
    return (
        dict(zip(kept, weights / spreads[kept], strict=True)) if len(kept) <= _MOST_TERMS else None
    )
