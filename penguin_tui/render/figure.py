"""Any one figure, drawn for a size; and the parts of it that a cursor can be on."""

from collections.abc import Sequence

from penguin_tui.render.charts import draw_curves, draw_strips
from penguin_tui.render.effects import draw_effects
from penguin_tui.render.grid import draw_grid
from penguin_tui.render.histogram import draw_histogram
from penguin_tui.render.lines import Line, wrap
from penguin_tui.render.look import Look
from penguin_tui.render.matrix import draw_matrix
from penguin_tui.render.scatter import draw_facets, draw_pairs, draw_scatter, scatter_axes
from penguin_tui.results.figures import (
    Axes,
    Curves,
    Effects,
    Facets,
    Figure,
    Grid,
    Histogram,
    Link,
    Matrix,
    PairPlot,
    Prose,
    Scatter,
    Strips,
)
from penguin_tui.results.tails import takes_log

_PRINTED_PLOT = 20


def links_of(figure: Figure | None) -> Sequence[Link]:
    if isinstance(figure, PairPlot):
        return [Axes(x, y) for y in figure.scatter.columns for x in figure.scatter.columns]
    if isinstance(figure, Effects):
        return [] if figure.is_filler else [panel.link for panel in figure.panels]
    return figure.links if isinstance(figure, Grid | Matrix | Histogram) else ()


def links_across(figure: Figure | None) -> int:
    """How many of a figure's links stand in one row."""
    match figure:
        case Matrix():
            return len(figure.columns)
        case PairPlot():
            return len(figure.scatter.columns)
        case Histogram():
            return len(figure.links)
    return 1


def first_link(figure: Figure | None) -> int:
    """Where the cursor starts."""
    if isinstance(figure, Histogram):
        return int(figure.counts.sum(axis=0).argmax())
    if isinstance(figure, Matrix):
        return next((at for at, link in enumerate(figure.links) if link), 0)
    return figure.start if isinstance(figure, Grid) else 0


def is_on_log_scale(figure: Figure) -> bool:
    match figure:
        case Scatter():
            return any(axis.log for axis in scatter_axes([figure]))
        case PairPlot():
            return any(
                takes_log(one, figure.scatter.log) for one in figure.scatter.columns.values()
            )
        case Strips():
            return takes_log(figure.values, figure.log)
    return isinstance(figure, Histogram) and figure.log


def draw_figure(
    figure: Figure, width: int, height: int | None, look: Look, cursor: int | None
) -> list[Line]:
    tall = height or _PRINTED_PLOT
    match figure:
        case Prose():
            styles = {
                "lead": look.strong,
                "quiet": look.quiet,
                "notes": look.quiet,
                "warning": look.warning,
            }
            style, bullet = styles.get(figure.tone), "· " if figure.tone == "notes" else ""
            return [line for text in figure.sentences for line in wrap(text, width, style, bullet)]
        case Grid():
            return draw_grid(figure, width, height, look, cursor, look.cursor)
        case Matrix():
            return draw_matrix(figure, width, height, look, cursor, look.cursor)
        case Effects():
            return draw_effects(figure, width, height, look, cursor)
        case Scatter():
            return draw_scatter(figure, width, tall, look)
        case Facets():
            return draw_facets(figure, width, tall, look)
        case PairPlot():
            return draw_pairs(figure, width, tall, look, cursor)
        case Curves():
            return draw_curves(figure, width, tall, look)
        case Histogram():
            return draw_histogram(figure, width, tall, look, cursor)
        case Strips():
            return draw_strips(figure, width, tall, look)
