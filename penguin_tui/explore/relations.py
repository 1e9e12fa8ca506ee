"""Summaries of columns together: groups, cross-tables, correlations and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from penguin_tui import words
from penguin_tui.data.classes import MISSING, partition, with_gaps
from penguin_tui.data.profile import profile
from penguin_tui.data.subset import Subset
from penguin_tui.explore.differences import differences, mean_interval, verdict
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.figures import (
    Axes,
    Cell,
    Figure,
    Grid,
    Ints,
    Label,
    Matrix,
    Prose,
    Rows,
    Spark,
    name_of,
)
from penguin_tui.results.summary import Profile

MOST_GROUPS = 2000
_MOST_MEANS = 12
_MOST_CROSSED = (500, 60)
_MOST_CORRELATED = 100
_GAP_STRETCHES = 40


@dataclass(frozen=True, eq=False)
class Group:
    key: tuple[Label, ...]
    positions: Ints

    def profile(self, subset: Subset, name: str) -> Profile:
        table = subset.table
        return profile(table.columns[name], table.frame[name].iloc[self.positions])


def groups_of(subset: Subset, by: Sequence[str]) -> list[Group]:
    """The rows of each combination that occurs, in sorted order. Gaps form groups too."""
    columns = [with_gaps(subset.classes(name, MOST_GROUPS + 1)) for name in by]
    return [
        Group(tuple(c.labels[c.codes[rows[0]]] for c in columns), subset.positions[rows])
        for rows in partition(columns, MOST_GROUPS)
    ]


def group_grid(
    by: Sequence[str],
    groups: Sequence[Group],
    title: str,
    header: Sequence[str],
    cells: Sequence[Sequence[Cell]],
) -> Grid:
    rows = tuple(
        (*(label.name for label in group.key), *more)
        for group, more in zip(groups, cells, strict=True)
    )
    links = tuple(
        Rows(
            ", ".join(f"{n} {label.name}" for n, label in zip(by, g.key, strict=True)), g.positions
        )
        for g in groups
    )
    return Grid(title, (*by, *header), rows, links=links)


def statistics_grid(
    by: Sequence[str], groups: Sequence[Group], profiles: Sequence[Profile]
) -> Grid:
    """One number's statistics in each group."""
    cells = [
        (p.present, p.mean, p.std, ends and words.span(*ends), p.low, p.median, p.high)
        for p, ends in zip(profiles, map(mean_interval, profiles), strict=True)
    ]
    header = ("n", "mean", "sd", "95% of mean", "min", "median", "max")
    return group_grid(by, groups, profiles[0].column.name, header, cells)


def compared_groups(
    by: Sequence[str], groups: Sequence[Group], profiles: Sequence[Profile]
) -> tuple[Figure, ...]:
    names = [", ".join(map(words.class_in, by, map(name_of, group.key))) for group in groups]
    found = sorted(differences(profiles), key=lambda one: (one.p, -abs(one.difference)))
    rows = tuple(
        (
            f"{names[one.a]} − {names[one.b]}",
            one.difference,
            words.span(*one.interval),
            "real" if one.is_clear else "chance?",
        )
        for one in found
    )
    clear = frozenset(at for at, one in enumerate(found) if one.is_clear)
    lead = Prose((verdict(profiles[0].column.name, names, found),), "lead")
    pairs = Grid("", ("pair", "difference", "95%", ""), rows, strong=clear, folded=0)
    return (
        lead,
        replace(statistics_grid(by, groups, profiles), title=""),
        *([pairs] if len(found) > 1 else []),
    )


def groups_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    """The cursor's number in each group; on any other column, the means of the numbers."""
    subset = viewpoint.subset
    measured = subset.table.columns[viewpoint.column].kind == "number"
    likeliest = viewpoint.category([viewpoint.column] if measured else [])
    by = viewpoint.by or ((likeliest,) if likeliest else ())
    if not by:
        return (Prose(("No column has classes to group by.",)),)
    groups = groups_of(subset, by)
    if measured and viewpoint.column not in by:
        return compared_groups(by, groups, [g.profile(subset, viewpoint.column) for g in groups])
    names = [name for name in subset.names("number") if name not in by][:_MOST_MEANS]
    cells = [(len(g.positions), *(g.profile(subset, name).mean for name in names)) for g in groups]
    return (group_grid(by, groups, "Means" if names else "", ("rows", *names), cells),)


def cross_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    subset = viewpoint.subset
    down = viewpoint.category()
    across = viewpoint.category([down or ""])
    if down is None or across is None:
        return (Prose(("A cross-table needs two columns with classes.",)),)
    rows, columns = (
        with_gaps(subset.classes(name, most))
        for name, most in zip((down, across), _MOST_CROSSED, strict=True)
    )
    shape = len(rows.labels), len(columns.labels)
    parts = rows.codes * shape[1] + columns.codes
    titles = (f"{down} {a.name}, {across} {b.name}" for a in rows.labels for b in columns.labels)
    matrix = Matrix(
        f"{down} \\ {across}",
        "",
        tuple(label if down == viewpoint.colour else label.name for label in rows.labels),
        tuple(label.name for label in columns.labels),
        np.bincount(parts, minlength=shape[0] * shape[1]).reshape(shape),
        links=tuple(Rows(title, subset.positions, parts, n) for n, title in enumerate(titles)),
    )
    return (matrix,)


def correlation_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    subset = viewpoint.subset
    numbers = subset.names("number")
    if len(numbers) < 2:
        return (Prose(("Correlations need two columns of numbers.",)),)
    names = tuple(numbers[:_MOST_CORRELATED])
    values = subset.table.frame[list(names)].iloc[subset.rows].corr().to_numpy()
    links = tuple(Axes(x, y) for y in names for x in names)
    title = (
        f"The first {len(names)} of {len(numbers):,} numbers" if len(numbers) > len(names) else ""
    )
    return (Matrix(title, "Pearson r", names, names, values, "correlation", links=links),)


def gaps_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    """Each column's gaps, and where in the file they lie."""
    subset = viewpoint.subset
    size = len(subset)
    stretches = np.arange(size) * min(size, _GAP_STRETCHES) // size
    rows: list[tuple[Cell, ...]] = []
    links = []
    incomplete = np.zeros(size, dtype=bool)
    for name, column in subset.profiles.items():
        if column.missing:
            gaps = subset.cells(name).isna().to_numpy()
            incomplete |= gaps
            shares = np.bincount(stretches, gaps) / np.bincount(stretches)
            rows.append((name, column.missing, column.missing / size, Spark(tuple(shares), 1)))
            links.append(Rows(f"{name} {MISSING.name}", subset.positions, gaps.view(np.int8), 1))
    if not rows:
        return (Prose((f"No gaps in {words.count(size, 'row')}.",)),)
    header = ("column", "gaps", "share", "first row to last")
    return (
        Prose((f"{incomplete.sum():,} of {words.count(size, 'row')} have a gap.",)),
        Grid("", header, tuple(rows), {"share": ".1%"}, tuple(links)),
    )
