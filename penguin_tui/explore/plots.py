"""The plots that come before a model."""

from dataclasses import replace

import numpy as np

from penguin_tui.data.classes import with_gaps
from penguin_tui.data.profile import log_bins, round_bins
from penguin_tui.explore.relations import cross_view
from penguin_tui.explore.scatter import ranked_pairs, scatter_of
from penguin_tui.explore.summary import bin_names, values_view
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.figures import (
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
from penguin_tui.results.tails import takes_log
from penguin_tui.words import LARGEST

MOST_COLOURS = 30
_MOST_STRIPS = 30
_MOST_PAIRS = 100
_BINS = 23
_MOST_SPLIT = 8


def _colour(viewpoint: Viewpoint) -> Classes | Ramp | None:
    subset, name = viewpoint.subset, viewpoint.colour
    if name is None:
        return None
    if subset.has_classes(name):
        return subset.classes(name, MOST_COLOURS)
    return Ramp(name, subset.amounts(name))


def plottable(viewpoint: Viewpoint) -> list[str]:
    """The amounts that go on axes. Those with few values count only where others are short."""
    subset = viewpoint.subset
    names = [name for name in subset.names("number", "date", "time") if name != viewpoint.colour]
    varied = [name for name in names if not subset.has_classes(name)]
    return varied if len(varied) > 1 else names


def _scatter(viewpoint: Viewpoint) -> Scatter | None:
    subset = viewpoint.subset
    names = plottable(viewpoint)
    names = names if len(names) > 1 else subset.names("number", "date", "time")
    title = f"by {viewpoint.colour}" if viewpoint.colour else ""
    scatter = scatter_of(subset.table, subset.positions, names, _colour(viewpoint), title)
    if not viewpoint.axes or not all(map(subset.table.is_amount, viewpoint.axes)):
        return scatter and replace(scatter, log=viewpoint.log_axes)
    x, y = viewpoint.axes
    chosen = {name: subset.amounts(name) for name in (x, y)}
    dates = {name for name in chosen if subset.table.columns[name].kind == "date"}
    scatter = scatter or Scatter(title, {}, x, y, _colour(viewpoint))
    return replace(
        scatter,
        columns={**scatter.columns, **chosen},
        x=x,
        y=y,
        dates=scatter.dates | dates,
        log=viewpoint.log_axes,
    )


def scatter_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    scatter = _scatter(viewpoint)
    return (scatter,) if scatter else histogram_view(viewpoint)


def margins_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    scatter = _scatter(viewpoint)
    return (replace(scatter, margins=True),) if scatter else histogram_view(viewpoint)


def pairs_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    scatter = _scatter(viewpoint)
    return (PairPlot("", scatter),) if scatter else histogram_view(viewpoint)


def ranking_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    scatter = _scatter(viewpoint)
    if scatter is None or len(scatter.columns) < 2:
        return (Prose(("A ranking of pairs needs two columns of numbers.",)),)
    pairs = ranked_pairs(scatter.columns, scatter.colour)[:_MOST_PAIRS]
    title = f"Pairs that explain {viewpoint.colour}" if viewpoint.colour else "Correlated pairs"
    links = tuple(Axes(x, y) for x, y, _ in pairs)
    return (Grid(title, ("x", "y", "explained"), tuple(pairs), {"explained": ".0%"}, links),)


def histogram_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    """The cursor's column: a histogram of an amount, or bars for a category."""
    subset, name = viewpoint.subset, viewpoint.column
    if subset.has_classes(name) or not subset.profiles[name].present:
        by = viewpoint.colour
        is_split = by not in (None, name) and subset.profiles[name].distinct <= _MOST_SPLIT
        crossed = (
            cross_view(replace(viewpoint, by=()))
            if is_split and by and subset.has_classes(by)
            else ()
        )
        return (*values_view(viewpoint), *crossed)
    values, dates = subset.amounts(name), subset.table.columns[name].kind == "date"
    log = not dates and takes_log(values, viewpoint.log_axes)
    edges, bins = (log_bins if log else round_bins)(values, _BINS)
    colour, size, known = _colour(viewpoint), len(edges) - 1, bins >= 0
    classes = with_gaps(colour) if isinstance(colour, Classes) else None
    labels, codes = (classes.labels, classes.codes[known]) if classes else ((), 0)
    counts = np.bincount(bins[known] + codes * size, minlength=max(len(labels), 1) * size)
    links = tuple(
        Rows(f"{name} {text}", subset.positions, bins, index)
        for index, text in enumerate(bin_names(edges, dates))
    )
    title = f"by {viewpoint.colour}" if labels else ""
    return (
        Histogram(
            title, name, edges, counts.reshape(-1, size), labels, links=links, dates=dates, log=log
        ),
    )


def boxes_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    subset = viewpoint.subset
    amounts = filter(subset.table.is_amount, [viewpoint.column, *plottable(viewpoint)])
    amount = next((name for name in amounts if name not in viewpoint.by[:1]), None)
    category = viewpoint.category([amount or ""])
    if amount is None or category is None:
        return (Prose(("Boxes need a column of numbers and a column with classes.",)),)
    groups = with_gaps(subset.classes(category, _MOST_STRIPS))
    values = subset.amounts(amount)
    boxes = np.array([_box(values[groups.codes == code]) for code in range(len(groups.labels))])
    title = f"coloured by {viewpoint.colour}" if viewpoint.colour not in (None, category) else ""
    dates = subset.table.columns[amount].kind == "date"
    return (
        Strips(title, amount, values, groups, boxes, _colour(viewpoint), dates, viewpoint.log_axes),
    )


def _box(values: Floats) -> list[float]:
    """Quartiles, and whiskers to the last values within 1.5 box widths of them."""
    values = np.clip(values[np.isfinite(values)], -LARGEST, LARGEST)
    if not len(values):
        return [np.nan] * 5
    lower, median, upper = np.percentile(values, [25, 50, 75])
    reach = 1.5 * (upper - lower)
    inside = values[(values >= lower - reach) & (values <= upper + reach)]
    return [inside.min(initial=lower), lower, median, upper, inside.max(initial=upper)]
