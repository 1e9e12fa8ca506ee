"""Grids and matrices as HTML tables."""

import math

import numpy as np

from penguin_tui.export.page.picture import ACCENT, QUIET, WARNING, colour_of, escaped
from penguin_tui.render.grid import numbers_in
from penguin_tui.render.matrix import value_text
from penguin_tui.results.figures import Bar, Cell, Grid, Label, Matrix, Spark

_MOST_ROWS = 25
_BAR, _SPARK = 140, 8
"""In pixels: a full bar, and one bin of a small histogram."""


def grid_html(grid: Grid) -> str:
    rows, columns = grid.rows[:_MOST_ROWS], []
    for at, name in enumerate(grid.header):
        cells = [row[at] for row in rows]
        texts = numbers_in(cells, grid.formats.get(name, ""))
        is_signed = any(isinstance(cell, Bar) and cell.share < 0 for cell in cells)
        align = ' class="n"' if texts else ""
        body = [
            texts.get(row, "").strip() or _cell(cell, is_signed) for row, cell in enumerate(cells)
        ]
        columns.append(
            [f"<th{align}>{escaped(name)}</th>", *(f"<td{align}>{one}</td>" for one in body)]
        )
    head, *lines = ("".join(cells) for cells in zip(*columns, strict=True))
    lines = [
        f"<tr{' class=strong' if at in grid.strong else ''}>{line}</tr>"
        for at, line in enumerate(lines)
    ]
    if len(rows) < len(grid.rows):
        lines.append(
            f'<tr><td class="quiet" colspan="9">and {len(grid.rows) - len(rows):,} more</td></tr>'
        )
    return _table(grid.title, [f"<tr>{head}</tr>" if any(grid.header) else "", *lines])


def _table(title: str, lines: list[str]) -> str:
    caption = title and f"<figcaption>{escaped(title)}</figcaption>"
    return f"<figure>{caption}<table>{''.join(lines)}</table></figure>"


def _cell(cell: Cell, is_signed: bool = False) -> str:
    match cell:
        case Label():
            return f'<span style="color:{colour_of(cell.slot)}">●</span> {escaped(cell.name)}'
        case str():
            return escaped(cell)
        case Bar() if math.isfinite(cell.share):
            origin = _BAR / 2 if is_signed else 0
            length = abs(cell.share) * (_BAR - origin)
            start, colour = (origin - length, colour_of(1)) if cell.share < 0 else (origin, ACCENT)
            return _svg(_BAR, 12, _rect(start, 0, length, 12, colour))
        case Spark():
            heights = 28 * np.array(cell.counts) / (cell.top or max(cell.counts, default=0) or 1)
            bars = [
                _rect(at * _SPARK, 28 - one, _SPARK - 1, one, ACCENT)
                for at, one in enumerate(heights)
            ]
            if cell.cut is not None:
                bars.append(_rect(cell.cut * len(heights) * _SPARK - 1, 0, 1.5, 28, QUIET))
            return _svg(len(heights) * _SPARK, 28, "".join(bars))
    return ""


def _svg(width: int, height: int, content: str) -> str:
    return f'<svg width="{width}" height="{height}" aria-hidden="true">{content}</svg>'


def _rect(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'
    )


def matrix_html(matrix: Matrix) -> str:
    largest = float(np.nanmax(np.abs(matrix.values), initial=0)) or 1.0
    heads = "".join(f'<th class="n">{_cell(one)}</th>' for one in matrix.columns)
    lines = [f"<tr><th>{escaped(matrix.corner)}</th>{heads}</tr>"]
    for row, (name, values) in enumerate(zip(matrix.rows, matrix.values, strict=True)):
        cells = []
        for column, value in enumerate(values):
            colour = WARNING if value < 0 or (matrix.diagonal and row != column) else ACCENT
            alpha = round(110 * abs(np.nan_to_num(value)) / largest)
            shade = f"background:{colour}{alpha:02x}"
            cells.append(f'<td class="n" style="{shade}">{value_text(matrix, value)}</td>')
        lines.append(f"<tr><td>{_cell(name)}</td>{''.join(cells)}</tr>")
    return _table(matrix.title, lines)
