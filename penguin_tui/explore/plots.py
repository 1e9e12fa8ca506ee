"""The plots that come before a model."""

from dataclasses import replace

import numpy as np

from penguin_tui.explore.profile import round_bins
from penguin_tui.explore.relations import cross_view
from penguin_tui.explore.scatter import ranked_pairs, scatter_of
from penguin_tui.explore.subset import Selection, with_gaps
from penguin_tui.explore.summary import bin_names, values_view
from penguin_tui.report import (
    Axes,
    Classes,
    Figure,
    Floats,
    Grid,
    Histogram,
    PairPlot,
    Prose,
    Ramp,
    Rows,
    Scatter,
    Strips,
)
from penguin_tui.words import LARGEST

MOST_COLOURS = 30
_MOST_STRIPS = 30
_MOST_PAIRS = 100
_BINS = 23
_MOST_SPLIT = 8


def _colour(selection: Selection) -> Classes | Ramp | None:
    subset, name = selection.subset, selection.colour
    if name is None:
        return None
    if subset.has_classes(name):
        return subset.classes(name, MOST_COLOURS)
    return Ramp(name, subset.amounts(name))


def plottable(selection: Selection) -> list[str]:
    """The amounts that go on axes. Those with few values count only where others are short."""
    subset = selection.subset
    names = [name for name in subset.names("number", "date") if name != selection.colour]
    varied = [name for name in names if not subset.has_classes(name)]
    return varied if len(varied) > 1 else names


def _scatter(selection: Selection) -> Scatter | None:
    subset = selection.subset
    names = plottable(selection)
    names = names if len(names) > 1 else subset.names("number", "date")
    title = f"by {selection.colour}" if selection.colour else ""
    scatter = scatter_of(subset.table, subset.positions, names, _colour(selection), title)
    if not selection.axes or not all(map(subset.table.is_amount, selection.axes)):
        return scatter
    x, y = selection.axes
    chosen = {name: subset.amounts(name) for name in (x, y)}
    dates = {name for name in chosen if subset.table.columns[name].kind == "date"}
    scatter = scatter or Scatter(title, {}, x, y, _colour(selection))
    return replace(
        scatter, columns={**scatter.columns, **chosen}, x=x, y=y, dates=scatter.dates | dates
    )


def scatter_view(selection: Selection) -> tuple[Figure, ...]:
    scatter = _scatter(selection)
    return (scatter,) if scatter else histogram_view(selection)


def margins_view(selection: Selection) -> tuple[Figure, ...]:
    scatter = _scatter(selection)
    return (replace(scatter, margins=True),) if scatter else histogram_view(selection)


def pairs_view(selection: Selection) -> tuple[Figure, ...]:
    scatter = _scatter(selection)
    return (PairPlot("", scatter),) if scatter else histogram_view(selection)


def ranking_view(selection: Selection) -> tuple[Figure, ...]:
    scatter = _scatter(selection)
    if scatter is None or len(scatter.columns) < 2:
        return (Prose(("A ranking of pairs needs two columns of numbers.",)),)
    pairs = ranked_pairs(scatter.columns, scatter.colour)[:_MOST_PAIRS]
    title = f"Pairs that explain {selection.colour}" if selection.colour else "Correlated pairs"
    links = tuple(Axes(x, y) for x, y, _ in pairs)
    return (Grid(title, ("x", "y", "explained"), tuple(pairs), {"explained": ".0%"}, links),)


def histogram_view(selection: Selection) -> tuple[Figure, ...]:
    """The cursor's column: a histogram of an amount, or bars for a category."""
    subset, name = selection.subset, selection.column
    if subset.has_classes(name) or not subset.profiles[name].present:
        by = selection.colour
        is_split = by not in (None, name) and subset.profiles[name].distinct <= _MOST_SPLIT
        crossed = (
            cross_view(replace(selection, by=()))
            if is_split and by and subset.has_classes(by)
            else ()
        )
        return (*values_view(selection), *crossed)
    edges, bins = round_bins(subset.amounts(name), _BINS)
    colour, size, known = _colour(selection), len(edges) - 1, bins >= 0
    classes = with_gaps(colour) if isinstance(colour, Classes) else None
    labels, codes = (classes.labels, classes.codes[known]) if classes else ((), 0)
    counts = np.bincount(bins[known] + codes * size, minlength=max(len(labels), 1) * size)
    dates = subset.table.columns[name].kind == "date"
    links = tuple(
        Rows(f"{name} {text}", subset.positions, bins, index)
        for index, text in enumerate(bin_names(edges, dates))
    )
    title = f"by {selection.colour}" if labels else ""
    return (
        Histogram(title, name, edges, counts.reshape(-1, size), labels, links=links, dates=dates),
    )


def boxes_view(selection: Selection) -> tuple[Figure, ...]:
    subset = selection.subset
    amounts = [selection.column] * subset.table.is_amount(selection.column) + plottable(selection)
    amount = next((name for name in amounts if name not in selection.by[:1]), None)
    category = selection.category([amount or ""])
    if amount is None or category is None:
        return (Prose(("Boxes need a column of numbers and a column with classes.",)),)
    groups = with_gaps(subset.classes(category, _MOST_STRIPS))
    values = subset.amounts(amount)
    boxes = np.array([_box(values[groups.codes == code]) for code in range(len(groups.labels))])
    title = f"coloured by {selection.colour}" * (selection.colour not in (None, category))
    dates = subset.table.columns[amount].kind == "date"
    return (Strips(title, amount, values, groups, boxes, _colour(selection), dates),)


def _box(values: Floats) -> list[float]:
    """Quartiles, and whiskers to the last values within 1.5 box widths of them."""
    values = np.clip(values[np.isfinite(values)], -LARGEST, LARGEST)
    if not len(values):
        return [np.nan] * 5
    lower, median, upper = np.percentile(values, [25, 50, 75])
    reach = 1.5 * (upper - lower)
    inside = values[(values >= lower - reach) & (values <= upper + reach)]
    return [inside.min(initial=lower), lower, median, upper, inside.max(initial=upper)]
