"""Each kind of plot as SVG, from the same figures and on the same axes as the terminal's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, cycle, groupby

import numpy as np

from penguin_tui.export.page.picture import (
    ACCENT,
    CROSS,
    LOOK,
    QUIET,
    WARNING,
    Picture,
    colour_of,
    escaped,
)
from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.charts import curves_axes
from penguin_tui.render.histogram import histogram_axes
from penguin_tui.render.look import GLYPHS, RAMP
from penguin_tui.render.points import colour_keys, ramp_levels, spread_out
from penguin_tui.render.scatter import scatter_axes
from penguin_tui.results.crowding import MANY_POINTS, are_few
from penguin_tui.results.figures import (
    Classes,
    Curves,
    Effect,
    Effects,
    Facets,
    Floats,
    Histogram,
    Label,
    Mask,
    PairPlot,
    Plot,
    Ramp,
    Scatter,
    Strips,
)

_SMALL = 300, 190
_MOST_PAIRED, _MOST_PANELS = 5, 12
Keys = Iterable[tuple[str, str, str]]
"""Each key of a legend, as a glyph, its colour and its name."""


def plot_html(plot: Plot) -> str:
    match plot:
        case Scatter():
            return _figure(plot.title, _scatter(plot, *scatter_axes([plot])), _scatter_keys(plot))
        case Facets():
            axes = scatter_axes(plot.panels)
            panels = (_figure(one.title, _scatter(one, *axes, *_SMALL)) for one in plot.panels)
            return _figure(plot.title, _together(panels), _scatter_keys(plot.panels[0]))
        case PairPlot():
            names = list(plot.scatter.columns)[:_MOST_PAIRED]
            pairs = [replace(plot.scatter, x=x, y=y) for x, y in combinations(names, 2)]
            panels = (_scatter(one, *scatter_axes([one]), *_SMALL) for one in pairs)
            return _figure(plot.title, _together(panels), _scatter_keys(plot.scatter))
        case Curves():
            return _curves(plot)
        case Histogram():
            return _histogram(plot)
        case Strips():
            return _strips(plot)
        case Effects():
            panels = (
                _figure(one.feature, _effect(plot, one)) for one in plot.panels[:_MOST_PANELS]
            )
            return _figure(
                plot.title, _together(panels), _label_keys(plot.labels) if plot.labels[1:] else ()
            )


def _figure(title: str, content: str, keys: Keys = ()) -> str:
    caption = title and f"<figcaption>{escaped(title)}</figcaption>"
    legend = " ".join(
        f'<span><span style="color:{colour}">{glyph}</span> {escaped(name)}</span>'
        for glyph, colour, name in keys
    )
    return f"<figure>{caption}{content}{legend and f'<p class=keys>{legend}</p>'}</figure>"


def _together(panels: Iterable[str]) -> str:
    return f'<div class="row">{"".join(panels)}</div>'


def _label_keys(labels: Sequence[Label]) -> Keys:
    return [(GLYPHS[max(one.slot, 0) % 5], colour_of(one.slot), one.name) for one in labels]


def _colour_keys(colour: Classes | Ramp | None) -> Keys:
    if isinstance(colour, Classes):
        return _label_keys(colour.labels)
    keys = colour_keys(colour, LOOK, dots=True)
    return [
        (glyph, style.color.name if style and style.color else "", name)
        for (glyph, style), name in keys
    ]


def _scatter_keys(scatter: Scatter) -> Keys:
    yield from _colour_keys(scatter.colour)
    if scatter.wrong is not None and scatter.wrong.any():
        yield "×" if are_few(scatter.wrong) else "●", WARNING, "wrong"


def _points(picture: Picture, xs: Floats, ys: Floats, colour: Classes | Ramp | None) -> None:
    is_crowded = len(xs) > MANY_POINTS or picture.width <= _SMALL[0]
    parts: list[tuple[Mask | slice, str, int]] = [(slice(None), ACCENT, 0)]
    if isinstance(colour, Classes):
        slots = [*enumerate(one.slot for one in colour.labels), (-1, -1)]
        parts = [(colour.codes == code, colour_of(slot), max(slot, 0)) for code, slot in slots]
    elif isinstance(colour, Ramp):
        levels = ramp_levels(colour)
        parts = [(levels == level, ink, 0) for level, ink in enumerate(RAMP)]
        parts.append((levels < 0, QUIET, 0))
    for rows, ink, shape in sorted(parts, key=lambda part: -len(xs[part[0]])):  # the rare on top
        picture.marks(xs[rows], ys[rows], ink, None if is_crowded else shape)


def _scatter(scatter: Scatter, x: Axis, y: Axis, *size: int) -> str:
    picture, xs, ys = Picture(x, y, *size), scatter.columns[scatter.x], scatter.columns[scatter.y]
    xs, ys = spread_out(xs, x, 0), spread_out(ys, y, 1)
    if regions := scatter.regions:
        across, up = regions.edges(0), regions.edges(1)
        for row, slots in enumerate(regions.slots.tolist()):
            start = 0
            for slot, run in groupby(slots):
                end = start + len(list(run))
                picture.box(
                    (across[start], across[end]), (up[row], up[row + 1]), colour_of(slot), 0.16
                )
                start = end
    if scatter.guide:
        ends = np.array([x.low, x.high])
        picture.line(ends, ends if scatter.guide == "diagonal" else ends * 0, QUIET, dashed=True)
    _points(picture, xs, ys, scatter.colour)
    if (wrong := scatter.wrong) is not None:
        picture.marks(xs[wrong], ys[wrong], WARNING, CROSS if are_few(wrong) else None)
    if scatter.centres and {scatter.x, scatter.y} <= set(scatter.centres):
        picture.marks(scatter.centres[scatter.x], scatter.centres[scatter.y], "#000", CROSS)
    return picture.svg(f"{scatter.y} against {scatter.x}")


def _curves(curves: Curves) -> str:
    picture, keys = Picture(*curves_axes(curves), 420, 280), []
    drawn = [one for one in curves.series if one.style not in ("guide", "marker")]
    for series in curves.series:
        colour = colour_of(drawn.index(series)) if series in drawn and drawn[1:] else ACCENT
        colour = {"guide": QUIET, "marker": "#000"}.get(series.style, colour)
        if series.style in ("points", "both", "marker"):
            picture.marks(series.x, series.y, colour)
        if series.style not in ("points", "marker"):
            picture.line(*series.path, colour, dashed=series.style == "guide")
        glyph = {"guide": "┄", "points": "●", "marker": "●"}.get(series.style, "━")
        keys += [(glyph, colour, series.name)] if series.name and curves.series[1:] else []
    if curves.mark:
        picture.upright(curves.mark[1], "#000")
        keys.append(("┊", "#000", curves.mark[0]))
    return _figure(curves.title, picture.svg(f"{curves.y_title} by {curves.x_title}"), keys)


def _histogram(histogram: Histogram) -> str:
    picture, keys = Picture(*histogram_axes(histogram)), list(_label_keys(histogram.labels))
    colours = [colour_of(one.slot) for one in histogram.labels] or [ACCENT]
    tops = histogram.counts.cumsum(axis=0)
    for code, at in zip(*np.nonzero(histogram.counts), strict=True):
        top, (low, high) = tops[code, at], histogram.edges[at : at + 2]
        picture.box((low, high), (top - histogram.counts[code, at], top), colours[code], 0.9)
    for (name, value), colour in zip(histogram.marks, cycle([QUIET, "#000"])):
        picture.upright(value, colour)
        keys.append(("┊", colour, name))
    return _figure(histogram.title, picture.svg(f"Counts by {histogram.x_title}"), keys)


def _by_name(names: Sequence[str], title: str = "") -> Axis:
    """The first name is at the top."""
    return Axis(-0.6, len(names) - 0.4, title, names=tuple(reversed(names)))


def _strips(strips: Strips) -> str:
    names, codes = [one.name for one in strips.groups.labels], strips.groups.codes
    x = axis_over(strips.values, strips.x_title, dates=strips.dates, log=strips.log)
    picture = Picture(x, _by_name(names, strips.groups.title), height=70 + 44 * len(names))
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(codes))
    _points(picture, strips.values, len(names) - 1 - codes + jitter, strips.colour)
    for row, box in enumerate(strips.boxes[::-1]):
        if np.isfinite(box).all():
            picture.box((box[1], box[3]), (row - 0.35, row + 0.35), QUIET, 0.25)
            picture.line(box[[0, 4]], np.full(2, row), QUIET, dashed=True)
            picture.line(box[[2, 2]], np.array([row - 0.35, row + 0.35]), "#000")
    svg = picture.svg(f"{strips.x_title} by {strips.groups.title}")
    return _figure(strips.title, svg, _colour_keys(strips.colour))


def _effect(effects: Effects, one: Effect) -> str:
    scale = replace(axis_over(effects.answers), percent=bool(effects.labels))
    colours = (
        [colour_of(label.slot) for label in effects.labels] if effects.labels[1:] else [ACCENT]
    )
    if one.amounts is not None and isinstance(one.values[0], float):
        picture = Picture(axis_over(one.amounts, log=None), scale, *_SMALL)
        for answers, colour in zip(one.answers.T, colours, strict=True):
            picture.line(one.amounts, answers, colour)
    else:
        order = np.arange(len(one.names))
        order = np.argsort(-one.answers[:, 0], kind="stable") if one.amounts is None else order
        picture = Picture(
            scale, _by_name([one.names[at] for at in order]), _SMALL[0], 40 + 17 * len(order)
        )
        for answers, colour in zip(one.answers[order[::-1]].T, colours, strict=True):
            picture.marks(answers, np.arange(len(order)) * 1.0, colour)
    return picture.svg(f"The effect of {one.feature}")
