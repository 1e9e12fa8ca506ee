"""Many points reduced to cells, so that no class hides another and no outlier is lost."""

from functools import cache

import numpy as np
from rich.style import Style

from penguin_tui import words
from penguin_tui.render.axis import Axis
from penguin_tui.render.canvas import Canvas, Key, class_keys
from penguin_tui.render.look import MIXED, RAMP_GLYPHS, WRONG, WRONG_SHARES, Look, Mark
from penguin_tui.results.crowding import MANY_POINTS, are_few
from penguin_tui.results.figures import Classes, Floats, Ints, Mask, Ramp

_OWNS_CELL = 0.95
"""The share of a cell that a class needs to stand there alone, rare classes counting for more."""
_FEW_POINTS, _FEW_NUMBERS, _LOW_PLOT = 40, 120, 8
_DOTS = np.array([[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]])
"""A braille cell's bits, by column and then by row from the bottom."""
_RARE = 0.005
_FADES, _FULL_CELL = (0.6, 0.8, 1.0), 16


class Points:
    """Which points go in which cell of a canvas."""

    def __init__(
        self, canvas: Canvas, xs: Floats, ys: Floats, colour: Classes | Ramp | None, look: Look
    ) -> None:
        xs, ys = spread_out(xs, canvas.x, 0), spread_out(ys, canvas.y, 1)
        self.canvas, self.colour, self.look = canvas, colour, look
        finite = np.isfinite(xs) & np.isfinite(ys)
        self.kept: Mask | slice = slice(None) if finite.all() else finite
        self._across = canvas.x.cells(xs[self.kept], 2 * canvas.width).astype(np.int32)
        self._up = canvas.y.cells(ys[self.kept], 4 * canvas.height).astype(np.int32)
        self.columns, self.rows = self._across >> 1, self._up >> 2
        self.cells = self.rows * canvas.width + self.columns
        self.counts = np.bincount(self.cells, minlength=canvas.width * canvas.height)

    def draw(self, dots: bool) -> None:
        marks: dict[int, Mark] = dict.fromkeys(
            np.flatnonzero(self.counts).tolist(), ("●", self.look.accent)
        )
        if isinstance(self.colour, Classes):
            marks |= self._class_marks(self.colour, dots)
        elif isinstance(self.colour, Ramp):
            marks |= self._ramp_marks(self.colour)
        for cell, mark in (self._dotted(marks) if dots else marks).items():
            self._put(cell, mark)

    def mark_mistakes(self, wrong: Mask, may_shade: bool) -> None:
        mistakes = np.bincount(self.cells[wrong[self.kept]], minlength=len(self.counts))
        shares = mistakes / np.maximum(self.counts, 2)  # one row alone says little of its place
        marks = [mark for mark, _ in mistake_keys(wrong, may_shade, self.look) if mark[0]]
        if len(marks) == 1:
            for cell in np.flatnonzero(shares > (0 if are_few(wrong) else 0.5)).tolist():
                self._put(cell, marks[0])
            return
        levels = np.searchsorted(WRONG_SHARES, shares, side="right") - 1
        for cell in np.flatnonzero(levels >= 0).tolist():
            glyph, style = self.canvas.cells[cell // self.canvas.width][cell % self.canvas.width]
            self._put(cell, (glyph, (style or Style()) + marks[levels[cell]][1]))

    def _put(self, cell: int, mark: Mark) -> None:
        self.canvas.put(cell % self.canvas.width, cell // self.canvas.width, mark)

    def _dotted(self, marks: dict[int, Mark]) -> dict[int, Mark]:
        """A dot for each place that has a point. Where cells fill up, the emptier ones fade."""
        places = self.cells * 8 + (self._across & 1) * 4 + (self._up & 3)
        lit = np.bincount(places, minlength=8 * len(self.counts)).reshape(-1, 8) > 0
        glyphs, most = 0x2800 + lit @ _DOTS.ravel(), self.counts.max(initial=0)
        levels, faded = np.full(len(self.counts), -1), cache(self.look.faded)
        under = self.canvas.cells[0][0][1]
        if most > _FULL_CELL and not (under and under.bgcolor):  # on a tint they would be lost
            levels = (np.log1p(self.counts) / np.log1p(most + 1) * len(_FADES)).astype(int)
        return {
            cell: (chr(glyphs[cell]), faded(style, _FADES[levels[cell]]))
            for cell, (_, style) in marks.items()
        }

    def _class_marks(self, classes: Classes, dots: bool) -> dict[int, Mark]:
        marks = [self.look.mark(label.slot) for label in classes.labels]
        counts = tally(self.cells, classes.codes[self.kept], len(self.counts), len(marks))
        found = dict.fromkeys(np.flatnonzero(self.counts).tolist(), self.look.mark(-1))
        if not len(occupied := np.flatnonzero(counts.any(axis=1))):
            return dict(found)
        weights = counts[occupied] / np.maximum(counts.sum(axis=0), 1)
        alone = weights.max(axis=1) >= _OWNS_CELL * weights.sum(axis=1)
        leaders = (_drawn_by_lot(counts[occupied]) if dots else weights.argmax(axis=1)).tolist()
        return found | {
            cell: marks[leader] if is_alone else (MIXED, marks[leader][1])
            for cell, leader, is_alone in zip(occupied.tolist(), leaders, alone, strict=True)
        }

    def _ramp_marks(self, ramp: Ramp) -> dict[int, Mark]:
        values = ramp.values[self.kept]
        known = np.isfinite(values)
        totals = np.bincount(
            self.cells[known], ramp_levels(ramp)[self.kept][known], minlength=len(self.counts)
        )
        counts = np.bincount(self.cells[known], minlength=len(self.counts))
        levels = np.round(totals / np.maximum(counts, 1)).astype(int)
        return {
            cell: self.look.ramp(levels[cell]) if counts[cell] else ("?", self.look.quiet)
            for cell in np.flatnonzero(self.counts).tolist()
        }


def _drawn_by_lot(counts: Ints) -> Ints:
    """A class for each cell, so that an area's colours are in its rows' shares. A rare one wins."""
    is_rare = counts.sum(axis=0) < _RARE * counts.sum()
    counts = np.where(counts[:, is_rare].any(axis=1, keepdims=True), counts * is_rare, counts)
    lots = np.random.default_rng(0).random(len(counts)) * counts.sum(axis=1)
    return (counts.cumsum(axis=1) <= lots[:, None]).sum(axis=1)


def spread_out(values: Floats, axis: Axis, seed: int) -> Floats:
    """Many rows on a few whole numbers would hide each other, so each moves a little."""
    if len(values) <= MANY_POINTS or not axis.whole or axis.high - axis.low > _FEW_NUMBERS:
        return values
    return values + np.resize(np.random.default_rng(seed).uniform(-0.4, 0.4, 10_007), len(values))


def mistake_keys(wrong: Mask, may_shade: bool, look: Look) -> list[Key]:
    """Each mistake among a few points is marked. Among many, the share of a cell that is wrong."""
    if not are_few(wrong) and may_shade and look.has_tints:
        shades = [((" ", look.blush(at)), f"{low:.0%}+") for at, low in enumerate(WRONG_SHARES)]
        return [(("", None), "wrong"), *shades]
    return [((WRONG, look.warning + look.strong), "wrong" if are_few(wrong) else "mostly wrong")]


def takes_dots(points: int, colour: Classes | Ramp | None, rows: int, look: Look) -> bool:
    """Glyphs tell classes apart better, so they stay until a plot is crowded or low."""
    has_room = isinstance(colour, Classes) and rows >= _LOW_PLOT
    return look.takes_dots(points > (MANY_POINTS if has_room else _FEW_POINTS))


def _ramp_starts(ramp: Ramp) -> dict[float, int]:
    """The least value of each colour. They hold about as many rows each."""
    known = ramp.values[np.isfinite(ramp.values)]
    if not len(known):
        return {}
    shares = np.arange(len(RAMP_GLYPHS)) / len(RAMP_GLYPHS)
    starts = np.quantile(known[:: len(known) // 20_000 + 1], shares, method="lower")
    starts[0] = known.min()
    return {start: level for level, start in reversed(list(enumerate(starts.tolist())))}


def ramp_levels(ramp: Ramp) -> Ints:
    """Each row's colour, or -1 for a gap."""
    starts, levels = np.array(sorted(_ramp_starts(ramp).items()) or [(0, 0)]).T
    found = levels.astype(int)[np.searchsorted(starts, ramp.values, "right") - 1]
    return np.where(np.isfinite(ramp.values), found, -1)


def tally(bins: Ints, codes: Ints, bin_count: int, class_count: int) -> Ints:
    """Counts by bin and class, less the gaps."""
    size = class_count + 1
    counts = np.bincount(bins * size + (codes + 1), minlength=bin_count * size)
    return counts.reshape(bin_count, size)[:, 1:]


def colour_keys(colour: Classes | Ramp | None, look: Look, dots: bool) -> list[Key]:
    if isinstance(colour, Classes):
        keys = class_keys(colour.labels, colour.title, look)
        if (colour.codes < 0).any():
            keys.append((look.mark(-1), "missing"))
        return [*keys, ((MIXED, None), "mixed")] if len(colour.labels) > 1 and not dots else keys
    if isinstance(colour, Ramp):
        steps = [
            (("●" if dots else look.ramp(level)[0], look.ramp(level)[1]), f"{words.compact(low)}+")
            for low, level in sorted(_ramp_starts(colour).items())
        ]
        return [(("", None), colour.title), *steps]
    return []
