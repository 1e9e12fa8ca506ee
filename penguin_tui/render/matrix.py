"""Numbers by two sets of labels, shaded by size: confusions, cross-tables, correlations."""

import math
from collections.abc import Sequence

import numpy as np
from rich.style import Style

from penguin_tui.render.grid import paged, with_remark
from penguin_tui.render.lines import Line, clip, left, right, shorten, span, width_of, window
from penguin_tui.render.look import GAP, Look
from penguin_tui.results.figures import Label, Matrix, name_of

_WIDEST_NAME, _NEVER_PAGED = 24, 7


def draw_matrix(
    matrix: Matrix, width: int, height: int | None, look: Look, cursor: int | None, at: Style
) -> list[Line]:
    at_row, at_column = divmod(cursor or 0, max(len(matrix.columns), 1))
    lines = [[span(clip(matrix.title, width), look.strong)]] if matrix.title else []
    room = height and max(height - len(lines) - 1, _NEVER_PAGED)
    rows, footer = paged(len(matrix.rows), room, at_row, look)
    glyphs = 2 if any(isinstance(label, Label) for label in matrix.rows) else 0
    side, cells = _widths(matrix, width, glyphs, at_column)
    heads = shorten(_names([matrix.columns[column] for column in cells]), max(cells.values()))
    lines.append([span(left(matrix.corner, side), look.quiet)])
    for (column, cell), head in zip(cells.items(), heads, strict=True):
        label = matrix.columns[column]
        style = look.mark(label.slot)[1] if isinstance(label, Label) else look.quiet
        lines[-1].append(span(" " + right(head, cell), style))
    largest = float(np.nanmax(np.abs(matrix.values), initial=0)) or 1.0
    names = shorten(_names(matrix.rows[rows.start : rows.stop]), side - glyphs)
    for row, name in zip(rows, names, strict=True):
        label = matrix.rows[row]
        glyph, colour = look.mark(label.slot) if isinstance(label, Label) else ("", None)
        line = [span(left(glyph, glyphs), colour), span(left(name, side - glyphs))]
        for column, cell in cells.items():
            value = matrix.values[row, column]
            chosen = cursor is not None and (row, column) == (at_row, at_column)
            shade = at if chosen else _shade(matrix, value / largest, row == column, look)
            line += [span(" "), span(right(value_text(matrix, value), cell), shade)]
        lines.append(line)
    if len(cells) < len(matrix.columns):
        place = f"columns {min(cells) + 1:,}–{max(cells) + 1:,}/{len(matrix.columns):,}"
        footer = with_remark(footer, place, look)
    return lines + footer


def _widths(matrix: Matrix, width: int, glyphs: int, at_column: int) -> tuple[int, dict[int, int]]:
    """The width of the row names, and of each column that is shown. Names shorten first."""
    least = max(4, len(value_text(matrix, float(np.nanmax(matrix.values, initial=0)))))
    least += matrix.unit == "correlation"
    side = max(width_of(matrix.corner), *(width_of(name) + glyphs for name in _names(matrix.rows)))
    natural = [max(width_of(name), least) for name in _names(matrix.columns)]
    for most in range(max(_WIDEST_NAME, least), least - 1, -1):
        cells = [min(size, most) for size in natural]
        narrowed = min(side, max(most + glyphs, min(16, width // 3 + 1)))
        if narrowed + sum(cells) + len(cells) <= width:
            return min(side, width - sum(cells) - len(cells), 40), dict(enumerate(cells))
    cell = max(least, min(max(natural), 7))
    shown = window(len(natural), (width - narrowed) // (cell + 1), at_column)
    return narrowed, dict.fromkeys(shown, cell)


def _names(labels: Sequence[Label | str]) -> list[str]:
    return list(map(name_of, labels))


def value_text(matrix: Matrix, value: float) -> str:
    if not math.isfinite(value) or (value == 0 and matrix.unit != "correlation"):
        return GAP
    return format(value, {"count": ",.0f", "share": ".0%", "correlation": "z.2f"}[matrix.unit])


def _shade(matrix: Matrix, share: float, on_diagonal: bool, look: Look) -> Style:
    if not math.isfinite(share) or share == 0:
        return look.quiet
    if matrix.diagonal and not on_diagonal:
        return look.warning
    colour = look.colour(int(share < 0)) if matrix.unit == "correlation" else "#8b7cf0"
    return look.tint(colour, round(0.06 + 0.5 * abs(share), 2))
