"""Scatter plots of a table's columns, on the pair that tells the most."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from penguin_tui.data.table import Table
from penguin_tui.results.figures import Classes, Floats, Ints, Ramp, Scatter

MOST_COLUMNS = 24
_SAMPLE = 2000
_MOST_CLASSES = 20
_FEW_VALUES = 10


def scatter_of(
    table: Table, positions: Ints, names: Sequence[str], colour: Classes | Ramp | None, title: str
) -> Scatter | None:
    """These rows on the best pair of the named amounts, or None with fewer than two amounts.

    `colour` has one entry for each position. Of many columns, the most telling are kept.
    """
    names = [name for name in names if table.is_amount(name)]
    if len(names) < 2 or not len(positions):
        return None
    sample = _sample(len(positions))
    sampled = {name: table.amounts(name)[positions[sample]] for name in names}
    sampled_colour = _take(colour, sample)
    if len(names) > MOST_COLUMNS:
        alone = {name: _separation([sampled[name]], sampled_colour) for name in names}
        kept = set(sorted(names, key=lambda name: -alone[name])[:MOST_COLUMNS])
        sampled = {name: values for name, values in sampled.items() if name in kept}
    # A few whole numbers would draw only a few stripes.
    varied = {name: v for name, v in sampled.items() if len(np.unique(v)) > _FEW_VALUES}
    x, y, _ = ranked_pairs(varied if len(varied) > 1 else sampled, sampled_colour)[0]
    columns = {name: table.amounts(name)[positions] for name in sampled}
    dates = frozenset(name for name in columns if table.columns[name].kind == "date")
    return Scatter(title, columns, x, y, colour, dates=dates)


def ranked_pairs(
    columns: Mapping[str, Floats], colour: Classes | Ramp | None
) -> list[tuple[str, str, float]]:
    """Pairs, best first: by how well they separate the colour, or else by their correlation."""
    sample = _sample(len(next(iter(columns.values()))))
    columns = {name: values[sample] for name, values in columns.items()}
    colour = _take(colour, sample)
    scored = [
        (x, y, _separation([columns[x], columns[y]], colour))
        for x, y in itertools.combinations(columns, 2)
    ]
    return sorted(scored, key=lambda pair: -pair[2])


def _sample(size: int) -> Ints:
    if size <= _SAMPLE:
        return np.arange(size)
    return np.random.default_rng(0).integers(size, size=_SAMPLE)


def _take(colour: Classes | Ramp | None, rows: Ints) -> Classes | Ramp | None:
    if isinstance(colour, Ramp):
        return Ramp(colour.title, colour.values[rows])
    return colour and colour.take(rows)


def _separation(columns: list[Floats], colour: Classes | Ramp | None) -> float:
    """The share of variation that a linear fit explains; for classes, averaged over them."""
    if isinstance(colour, Classes) and len(colour.labels) > 1:
        commonest = np.argsort(-np.bincount(colour.codes + 1)[1:], kind="stable")[:_MOST_CLASSES]
        outcome = np.where(colour.codes[:, None] < 0, np.nan, colour.codes[:, None] == commonest)
    elif isinstance(colour, Ramp):
        outcome = colour.values[:, None]
    else:
        *columns, last = columns
        outcome = last[:, None]
    if not columns:
        return 0.0
    inputs = np.column_stack(columns)
    whole = np.isfinite(inputs).all(axis=1) & np.isfinite(outcome).all(axis=1)
    if whole.sum() < 3:
        return 0.0
    inputs, outcome = _standardised(inputs[whole]), _standardised(outcome[whole])
    fitted = inputs @ np.linalg.pinv(inputs.T @ inputs, hermitian=True) @ (inputs.T @ outcome)
    return float((fitted**2).mean() * whole.mean())


def _standardised(values: Floats) -> Floats:
    largest = np.abs(values).max(axis=0)
    values = values / np.where(largest > 0, largest, 1)  # so that sums cannot overflow
    centred = values - values.mean(axis=0)
    spread = centred.std(axis=0)
    return centred / np.where(spread > 0, spread, 1)


def separation_in(scatter: Scatter) -> float:
    """How much of its colour the pair on a scatter's axes explains."""
    return ranked_pairs(
        {name: scatter.columns[name] for name in (scatter.x, scatter.y)}, scatter.colour
    )[0][2]
