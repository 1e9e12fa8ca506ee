"""The most unusual rows, each with its reason: a value that is odd alone, or only beside others.

Every way of being odd is scored in robust standard deviations, and a row takes its highest.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from penguin_tui import words
from penguin_tui.data.roles import naming_column
from penguin_tui.data.subset import Subset
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.figures import Cell, Classes, Figure, Floats, Grid, Ints, Prose, Rows
from penguin_tui.results.summary import Outlier
from penguin_tui.results.values import cell_text

_MOST_LISTED, _LEAST_SCORE = 30, 2.5
_MOST_NUMBERS, _MOST_CATEGORIES, _MOST_LEVELS = 60, 12, 12
_SAMPLE, _ROWS_FOR_A_COLUMN = 20_000, 5
_NEIGHBOURS, _REFERENCE, _MOST_MEASURED, _MOST_DIMENSIONS = 4, 1000, 50_000, 15
_EXPECTED_TOGETHER, _RARELY = 20, 0.02


class Oddness(NamedTuple):
    scores: Floats
    reason: Callable[[int], str]


def outliers_in(subset: Subset) -> list[Outlier]:
    usable = [name for name, column in subset.table.columns.items() if not column.exclusion_reason]
    amounts = [name for name in usable if subset.table.is_amount(name)][:_MOST_NUMBERS]
    named = [name for name in usable if subset.table.columns[name].kind == "category"]
    categories = [subset.classes(name, _MOST_LEVELS) for name in named[:_MOST_CATEGORIES]]
    numbers = _Numbers(subset, amounts)
    best, ways = np.zeros(len(subset)), list[Callable[[int], str]]()
    found = np.zeros(len(subset), dtype=int)
    with np.errstate(all="ignore"):
        for scores, reason in (*numbers.oddnesses(categories), *_rare_pairs(categories)):
            # A later way must be clearly the stronger, since the earlier ones are plainer.
            found[scores > 1.3 * best] = len(ways)
            best = np.fmax(best, scores)
            ways.append(reason)
    order = np.argsort(-best, kind="stable")[:_MOST_LISTED]
    return [
        Outlier(int(subset.positions[at]), ways[found[at]](at))
        for at in order
        if best[at] >= _LEAST_SCORE
    ]


def _in_deviations(values: Floats) -> Floats:
    """Each side has its own spread, so a long tail is not odd merely for being one."""
    some = values[:: len(values) // _SAMPLE + 1]
    if not np.isfinite(some).any():
        return values * 0
    low, middle, high = np.nanquantile(some, [0.05, 0.5, 0.95])
    usual = (high - low) / 3.29 or np.nanstd(values) or 1
    down, up = (max(reach / 1.645, usual / 2) for reach in (middle - low, high - middle))
    return (values - middle) / np.where(values < middle, down, up)


def _straightened(values: Floats) -> Floats:
    """An amount that spans orders of magnitude is judged by its logarithm."""
    some = values[:: len(values) // _SAMPLE + 1]
    positive = some[some > 0]
    if not len(positive) or (some < 0).any():
        return values
    middle, high = np.quantile(positive, [0.5, 0.95])
    is_skewed = high > 4 * middle or len(positive) < len(some) / 2
    return np.arcsinh(values / middle * 2) if is_skewed else values


class _Numbers:
    def __init__(self, subset: Subset, names: list[str]) -> None:
        self.subset = subset
        self.names = [name for name in names if subset.profiles[name].distinct > 2]
        with np.errstate(all="ignore"):
            self.columns = [_straightened(subset.amounts(name)) for name in self.names]

    def _cell(self, place: int, row: int) -> str:
        value = self.subset.cells(self.names[place]).iat[row]
        return words.number(value, 6) if isinstance(value, float) else cell_text(value)

    def oddnesses(self, categories: list[Classes]) -> Iterator[Oddness]:
        if not self.names:
            return
        yield from map(self._alone, range(len(self.names)))
        z = np.array(
            [(one - np.nanmean(one)) / np.nanstd(one) for one in self.columns], np.float32
        ).T
        yield from self._given_others(z, categories)
        if 1 < len(self.names) <= _MOST_DIMENSIONS and 10 * _NEIGHBOURS <= len(z) <= _MOST_MEASURED:
            yield self._isolated(z)

    def _alone(self, place: int) -> Oddness:
        name, deviations = self.names[place], _in_deviations(self.columns[place])
        scores, far = np.abs(deviations), np.abs(deviations) > _LEAST_SCORE
        _, alike, counts = np.unique(deviations[far], return_inverse=True, return_counts=True)
        scores[far] /= (
            np.maximum(counts[alike] / 3, 1) ** 0.25
        )  # a value that many share is a habit

        def reason(row: int) -> str:
            median = self.subset.profiles[name].median
            usual = words.number(median) if isinstance(median, float) else cell_text(median)
            side = "above" if deviations[row] > 0 else "below"
            return f"{name} is {self._cell(place, row)}, far {side} its median of {usual}"

        return Oddness(scores, reason)

    def _given_others(self, z: Floats, categories: list[Classes]) -> Iterator[Oddness]:
        """Each number against a straight fit on all other columns, made without the odd rows."""
        flags = [(one, code) for one in categories for code in range(len(one.labels))]
        if not 1 < (width := z.shape[1] + len(flags)) <= len(z) / _ROWS_FOR_A_COLUMN:
            return
        x = np.column_stack([np.nan_to_num(z), *(one.codes == code for one, code in flags)]).astype(
            np.float32
        )
        is_whole = ~np.isnan(z).any(axis=1)
        some = kept = x[is_whole][:: len(x) // _SAMPLE + 1].astype(float)
        for _ in range(2):
            if len(kept) <= width:
                return
            centre = kept.mean(axis=0)
            precision = np.linalg.inv(np.cov(kept.T) + 1e-6 * np.eye(width))
            weights = (precision / np.diag(precision))[:, : z.shape[1]]
            left = (some - centre) @ weights
            kept = some[(np.abs(left) < 4 * left.std(axis=0)).all(axis=1)]
        errors = (x - centre.astype(np.float32)) @ weights.astype(np.float32)
        # A row that is odd in one column is off in all that go with it, so the oddest is named.
        sizes = np.array(
            [np.abs(_in_deviations(np.where(is_whole, one, np.nan))) for one in errors.T]
        )
        sizes *= (left.std(axis=0) > 0.01)[:, None]  # what is left of a formula is rounding
        sizes = np.nan_to_num(sizes)

        def reason(row: int) -> str:
            place = int(sizes[:, row].argmax())
            pulls = weights[:, place] * (x[row] - centre) * np.sign(errors[row, place])
            pulls[place], pulls[z.shape[1] :][x[row, z.shape[1] :] == 0] = -math.inf, -math.inf
            given = "its other values"
            if pulls[other := int(pulls.argmax())] > 0 and other < z.shape[1]:
                given = f"{self.names[other]} {self._cell(other, row)}"
            elif pulls[other] > 0:
                classes, code = flags[other - z.shape[1]]
                given = f"{classes.title} {classes.labels[code].name}"
            side = "high" if errors[row, place] > 0 else "low"
            return f"{self.names[place]} {self._cell(place, row)} is {side} for {given}"

        yield Oddness(sizes.max(axis=0), reason)

    def _isolated(self, z: Floats) -> Oddness:
        """Rows far from their nearest neighbours, which finds gaps that no straight fit shows."""
        x = np.nan_to_num(z)
        others = x[:: len(x) // _REFERENCE + 1]
        nearest, distances = np.empty(len(x), dtype=int), np.empty(len(x))
        for rows in np.array_split(np.arange(len(x)), len(x) // 2000 + 1):
            squares = (
                (others**2).sum(axis=1)
                - 2 * x[rows] @ others.T
                + (x[rows] ** 2).sum(axis=1)[:, None]
            )
            nearest[rows] = np.argpartition(squares, _NEIGHBOURS, axis=1)[:, _NEIGHBOURS]
            distances[rows] = np.sqrt(np.maximum(squares[np.arange(len(rows)), nearest[rows]], 0))
        scores = _in_deviations(np.log(distances + np.median(distances) / 2 + 0.05))

        def reason(row: int) -> str:
            places = np.sort(np.argsort(-np.abs(x[row] - others[nearest[row]]))[:2])
            first, second = (f"{self.names[at]} {self._cell(at, row)}" for at in places)
            return f"no other row is near {first} with {second}"

        return Oddness(np.where(np.isnan(z).any(axis=1), 0, scores), reason)


def _rare_pairs(categories: list[Classes]) -> Iterator[Oddness]:
    """Two common values that hardly ever come together."""
    for first, second in combinations(categories, 2):
        shape = len(first.labels) + 1, len(second.labels) + 1
        cells = (first.codes + 1) * shape[1] + second.codes + 1
        counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        is_rare = (expected >= _EXPECTED_TOGETHER) & (counts <= _RARELY * expected)
        is_rare[0] = is_rare[:, 0] = False  # gaps
        if (is_rare & (counts > 0)).any():
            scores = np.where(is_rare, np.log(expected / np.maximum(counts, 1)), 0).ravel()

            def reason(
                row: int, pair: tuple[Classes, ...] = (first, second), cells: Ints = cells
            ) -> str:
                a, b = (f"{one.title} {one.labels[one.codes[row]].name}" for one in pair)
                together = words.count(int((cells == cells[row]).sum()), "row")
                return f"{a} comes with {b} in only {together}"

            yield Oddness(scores[cells], reason)


def outlier_figures(subset: Subset, found: list[Outlier]) -> tuple[Figure, ...]:
    if not found:
        return (Prose(("No row stands out from the rest.",), "lead"),)
    table, naming = subset.table, naming_column(subset.table)
    rows: list[tuple[Cell, ...]] = [
        (at + 1, *([cell_text(table.frame[naming].iat[at])] if naming else []), reason)
        for at, reason in found
    ]
    links = tuple(Rows(f"row {at + 1:,}", np.array([at])) for at, _ in found)
    header = ("row", *([naming] if naming else []), "reason")
    lead = f"Row {found[0].position + 1:,} is the most unusual: {found[0].reason}."
    return Prose((lead,), "lead"), Grid(
        "", header, tuple(rows), links=links, wraps=False, folded=-1
    )


def outliers_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    return outlier_figures(viewpoint.subset, outliers_in(viewpoint.subset))
