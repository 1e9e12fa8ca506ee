"""Scatter plots: alone, with margins, in facets, and in a grid of pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penguin_tui import words
from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.canvas import FRAME_LINES, Canvas, Frame, Key, legend, tick_line
from penguin_tui.render.lines import (
    Line,
    beside,
    block_width,
    centred,
    clip,
    fit,
    right,
    shorten,
    span,
    width_of,
    window,
)
from penguin_tui.render.look import LEVELS, MIXED, WIDTHS, WRONG, Look, Mark, eighths
from penguin_tui.render.points import Points, colour_keys, mistake_keys, takes_dots, tally
from penguin_tui.results.figures import Classes, Facets, Ints, PairPlot, Ramp, Regions, Scatter

_MOST_MARGINS = 4
_PAIR_CELL = (16, 4)
"""The smallest panel of a pair plot."""
_PANEL = (22, 9)


def draw_scatter(scatter: Scatter, width: int, height: int, look: Look) -> list[Line]:
    x, y = scatter_axes([scatter])
    dots = _takes_dots(scatter, height - FRAME_LINES - 1, look)
    below = legend(_keys(scatter, look, dots) + _mistake_keys(scatter, look), width, look)
    return _panel(scatter, x, y, width, height - len(below), look, dots) + below


def draw_facets(facets: Facets, width: int, height: int, look: Look) -> list[Line]:
    """The largest panels, as many as can be read."""
    sizes = {panel: len(panel.columns[panel.x]) for panel in facets.panels}
    largest = sorted(sizes, key=lambda panel: -sizes[panel])
    across = min(len(largest), max(1, (width + 1) // (_PANEL[0] + 1)))
    down = min(-(-len(largest) // across), max((height - 3) // _PANEL[1], 1))
    panels = [panel for panel in facets.panels if panel in largest[: across * down]]
    across = -(-len(panels) // down)
    dots = _takes_dots(largest[0], (height - 3) // down - FRAME_LINES + 1, look)
    keys = [key for one in panels for key in (*_keys(one, look, dots), *_mistake_keys(one, look))]
    keys = sorted(
        {key[1]: key for key in keys}.values(), key=lambda key: key[0][0] in (MIXED, WRONG)
    )
    below = legend(keys, width, look)
    if rest := [panel.title for panel in largest[len(panels) :]]:
        below.append([span(clip(f"No room for {words.listing(rest)}.", width), look.quiet)])
    panel_width = (width + 1) // across - 1
    panel_height = max((height - len(below) - 2) // down, 7) + 1
    x, y = scatter_axes(panels)
    # The axes' titles stand once, for all panels.
    drawn = [
        _panel(one, x, replace(y, title=""), panel_width, panel_height, look, dots)[:-1]
        for one in panels
    ]
    lines = [
        [
            span(clip(y.caption, width), look.quiet),
            span(clip("  " + facets.title, width - width_of(y.caption)), look.strong),
        ]
    ]
    for start in range(0, len(drawn), across):
        row = drawn[start : start + across]
        lines += beside(row, [panel_width] * len(row), gap=1)
    return [*lines, [span(centred(x.caption, width), look.quiet)], *below]


def scatter_axes(scatters: Sequence[Scatter]) -> tuple[Axis, Axis]:
    return _axis(scatters, "x"), _axis(scatters, "y")


def _takes_dots(scatter: Scatter, rows: int, look: Look) -> bool:
    return takes_dots(len(scatter.columns[scatter.x]), scatter.colour, rows, look)


def _mistake_keys(scatter: Scatter, look: Look) -> list[Key]:
    if scatter.wrong is None or not scatter.wrong.any():
        return []
    return mistake_keys(scatter.wrong, scatter.regions is None, look)


def _axis(scatters: Sequence[Scatter], side: str) -> Axis:
    first = scatters[0]
    name = getattr(first, side)
    if first.regions:
        low, high = getattr(first.regions, f"{side}_range")
        return Axis(low, high, name, name in first.dates, log=first.regions.logs[side == "y"])
    names = (first.x, first.y) if first.guide == "diagonal" else (name,)
    values = np.concatenate([scatter.columns[each] for scatter in scatters for each in names])
    return axis_over(values, name, dates=name in first.dates, log=first.log)


def _keys(scatter: Scatter, look: Look, dots: bool) -> list[Key]:
    keys = colour_keys(scatter.colour, look, dots)
    if scatter.regions and isinstance(scatter.colour, Classes) and not look.has_tints:
        textures: dict[Mark, str] = {
            look.mark(one.slot): look.texture(one.slot)[0] for one in scatter.colour.labels
        }
        keys = [((mark[0] + textures.get(mark, ""), mark[1]), name) for mark, name in keys]
    if scatter.centres:
        keys.append((("#", look.cursor), "centre"))
    return keys


def _panel(
    scatter: Scatter, x: Axis, y: Axis, width: int, height: int, look: Look, dots: bool
) -> list[Line]:
    margins = _margin_count(scatter.colour) if scatter.margins else 0
    frame = Frame(width - 2 * margins, height - margins, x, y, look)
    canvas = frame.canvas
    if scatter.regions:
        _paint(canvas, scatter.regions, look)
    if scatter.guide:
        ends = np.array([x.low, x.high])
        canvas.line(ends, ends if scatter.guide == "diagonal" else ends * 0, look.quiet)
    points = Points(
        canvas, scatter.columns[scatter.x], scatter.columns[scatter.y], scatter.colour, look
    )
    points.draw(dots)
    if scatter.wrong is not None:
        points.mark_mistakes(scatter.wrong, scatter.regions is None)
    if scatter.centres and {scatter.x, scatter.y} <= set(scatter.centres):
        centres = zip(scatter.centres[scatter.x], scatter.centres[scatter.y], strict=True)
        for index, centre in enumerate(centres):
            canvas.put_at(*centre, ("#", look.mark(index)[1] + look.cursor.without_color))
    lines = frame.lines(scatter.title)
    if margins:
        _add_margins(lines, frame, points, scatter.colour, look)
    return lines


def _paint(canvas: Canvas, regions: Regions, look: Look) -> None:
    rows, columns = (
        ((np.arange(cells) + 0.5) / cells * steps).astype(int)
        for cells, steps in zip((canvas.height, canvas.width), regions.slots.shape, strict=True)
    )
    textures = {slot: look.texture(slot) for slot in np.unique(regions.slots).tolist()}
    canvas.cells = [
        [textures[slot] for slot in row] for row in regions.slots[rows][:, columns].tolist()
    ]


def _margin_count(colour: Classes | Ramp | None) -> int:
    classes = len(colour.labels) if isinstance(colour, Classes) else 0
    return classes if 0 < classes <= _MOST_MARGINS else 1


def _profiles(
    bins: Ints, size: int, points: Points, colour: Classes | Ramp | None, look: Look
) -> list[tuple[Mark, Ints]]:
    """Each class's distribution along an axis, in eighths of a cell."""
    marks: list[Mark] = [(" ", look.accent)]
    counts: Ints = np.bincount(bins, minlength=size)[:, None]
    if isinstance(colour, Classes) and len(colour.labels) == _margin_count(colour):
        marks = [look.mark(label.slot) for label in colour.labels]
        counts = tally(bins, colour.codes[points.kept], size, len(marks))
    # Rounded measurements would otherwise draw a comb.
    smooth = [np.convolve(column, (1, 2, 1))[1:-1] if size > 30 else column for column in counts.T]
    return [
        (mark, np.array([eighths(share, 1) for share in column / max(column.max(), 1)]))
        for mark, column in zip(marks, smooth, strict=True)
    ]


def _add_margins(
    lines: list[Line], frame: Frame, points: Points, colour: Classes | Ramp | None, look: Look
) -> None:
    canvas = frame.canvas
    for (glyph, style), levels in _profiles(points.rows, canvas.height, points, colour, look):
        lines[0] = [*fit(lines[0], block_width(lines[1:2])), span(f" {glyph}", style)]
        for line, level in zip(lines[1:], levels[::-1], strict=False):
            line.append(span(" " + WIDTHS[level], style))
    lines[1:1] = [
        [span(right(glyph, frame.margin) + " " + "".join(LEVELS[n] for n in levels), style)]
        for (glyph, style), levels in _profiles(points.columns, canvas.width, points, colour, look)
    ]


def draw_pairs(
    plot: PairPlot, width: int, height: int, look: Look, cursor: int | None
) -> list[Line]:
    """As many columns as fit each way; the cursor pages through the rest."""
    scatter, names = plot.scatter, list(plot.scatter.columns)
    dots = _takes_dots(scatter, 0, look)
    below = legend(_keys(scatter, look, dots), width, look)
    margin, room = 6, height - len(below) - 2
    at_row, at_column = divmod(cursor or 0, len(names))
    across = window(len(names), (width - margin) // _PAIR_CELL[0], at_column)
    down = window(len(names), room // _PAIR_CELL[1], at_row)
    cell_width, cell_height = (width - margin) // len(across) - 1, max(room // len(down) - 1, 2)
    axes = {
        index: axis_over(
            scatter.columns[names[index]], dates=names[index] in scatter.dates, log=scatter.log
        )
        for index in {*across, *down}
    }
    titles = shorten(names, cell_width - 2)
    lines: list[Line] = []
    for row in down:
        labels = {int(axes[row].cells(v, cell_height)): text for v, text in axes[row].ticks(2)}
        band = [[span(right(labels.get(n, ""), margin), look.quiet)] for n in range(cell_height)]
        band = [[span(" " * margin)], *reversed(band)]
        for column in across:
            canvas = Canvas(cell_width, cell_height, axes[column], axes[row])
            points = Points(
                canvas,
                scatter.columns[names[column]],
                scatter.columns[names[row]],
                scatter.colour,
                look,
            )
            if row == column:
                _draw_diagonal(canvas, points, look)
            else:
                points.draw(dots)
            chosen = cursor is not None and (row, column) == (at_row, at_column)
            edge = look.heading if chosen else look.rule
            name = f"{titles[row]} " if column == across[0] else ""
            top = [
                span("▸" if chosen else "┌", edge),
                span(name, look.strong),
                span("─" * width, edge),
            ]
            cells = [
                fit(top, cell_width + 1),
                *([span("│", edge), *line] for line in canvas.lines()),
            ]
            band = [whole + part for whole, part in zip(band, cells, strict=True)]
        lines += band
    feet = [
        [
            [span(tick_line(axes[column], cell_width - 1, 1)[1], look.quiet)],
            [span(centred(titles[column], cell_width), look.strong)],
        ]
        for column in across
    ]
    lines += beside([[], *feet], [margin, *[cell_width + 1] * len(feet)], gap=0)
    if min(len(across), len(down)) < len(names):
        lines[-1] = fit([span(f"{len(across)}/{len(names)}", look.quiet)], margin) + lines[-1][2:]
    return lines + below


def _draw_diagonal(canvas: Canvas, points: Points, look: Look) -> None:
    counts = np.bincount(points.columns, minlength=canvas.width)
    for column, share in enumerate(counts / max(counts.max(), 1)):
        canvas.bar(column, share, look.rule)
