"""Many points reduced to cells, so that no class hides another and no outlier is lost."""

import numpy as np

from penguin_tui import words
from penguin_tui.render.axis import axis_over
from penguin_tui.render.canvas import Canvas, Key, Mark
from penguin_tui.render.look import MIXED, RAMP_GLYPHS, WRONG, Look
from penguin_tui.results.figures import Classes, Floats, Ints, Mask, Ramp

_OWNS_CELL = 0.95
"""The share of a cell that a class needs to stand there alone, rare classes counting for more."""
_FEW_MARKS = 8
_MOST_MARKED = 0.4
"""Past this share of cells, marks for mistakes would bury the classes."""


class Points:
    """Which points go in which cell of a canvas."""

    def __init__(self, canvas: Canvas, xs: Floats, ys: Floats, look: Look) -> None:
        self.canvas, self.look = canvas, look
        finite = np.isfinite(xs) & np.isfinite(ys)
        self.kept: Mask | slice = slice(None) if finite.all() else finite
        self.columns = canvas.x.cells(xs[self.kept], canvas.width)
        self.rows = canvas.y.cells(ys[self.kept], canvas.height)
        self.cells = self.rows * canvas.width + self.columns
        self.counts = np.bincount(self.cells, minlength=canvas.width * canvas.height)

    def draw(self, colour: Classes | Ramp | None) -> None:
        if isinstance(colour, Classes):
            self._draw_classes(colour)
        elif isinstance(colour, Ramp):
            self._draw_ramp(colour)
        else:
            self._put_all(self.counts > 0, ("●", self.look.accent))

    def mark_mistakes(self, wrong: Mask) -> Key:
        mistakes = np.bincount(self.cells[wrong[self.kept]], minlength=len(self.counts))
        marked, meaning = mistakes > 0, "wrong"
        if marked.sum() > max(_MOST_MARKED * (self.counts > 0).sum(), _FEW_MARKS):
            usual = mistakes.sum() / self.counts.sum()
            marked &= mistakes >= min(2 * usual, (1 + usual) / 2) * self.counts
            meaning = "often wrong"
        mark = (WRONG, self.look.warning + self.look.strong)
        self._put_all(marked, mark)
        return mark, meaning

    def _put(self, cell: int, mark: Mark) -> None:
        self.canvas.put(cell % self.canvas.width, cell // self.canvas.width, mark)

    def _put_all(self, chosen: Mask, mark: Mark) -> None:
        for cell in np.flatnonzero(chosen).tolist():
            self._put(cell, mark)

    def _draw_classes(self, classes: Classes) -> None:
        marks = [self.look.mark(label.slot) for label in classes.labels]
        counts = tally(self.cells, classes.codes[self.kept], len(self.counts), len(marks))
        self._put_all(self.counts > 0, self.look.mark(-1))
        occupied = np.flatnonzero(counts.any(axis=1))
        if not len(occupied):
            return
        weights = counts[occupied] / np.maximum(counts.sum(axis=0), 1)
        alone = weights.max(axis=1) >= _OWNS_CELL * weights.sum(axis=1)
        leaders = weights.argmax(axis=1).tolist()
        for cell, leader, is_alone in zip(occupied.tolist(), leaders, alone.tolist(), strict=True):
            self._put(cell, marks[leader] if is_alone else (MIXED, marks[leader][1]))

    def _draw_ramp(self, ramp: Ramp) -> None:
        values = ramp.values[self.kept]
        known = np.isfinite(values)
        shares = axis_over(ramp.values, pad=0).share(values[known])
        totals = np.bincount(self.cells[known], shares, minlength=len(self.counts))
        counts = np.bincount(self.cells[known], minlength=len(self.counts))
        levels = (totals / np.maximum(counts, 1) * len(RAMP_GLYPHS) * 0.999).astype(int)
        self._put_all(self.counts > 0, ("?", self.look.quiet))
        for level in range(len(RAMP_GLYPHS)):
            self._put_all((counts > 0) & (levels == level), self.look.ramp(level))


def tally(bins: Ints, codes: Ints, bin_count: int, class_count: int) -> Ints:
    """Counts by bin and class, less the gaps."""
    size = class_count + 1
    counts = np.bincount(bins * size + (codes + 1), minlength=bin_count * size)
    return counts.reshape(bin_count, size)[:, 1:]


def colour_keys(colour: Classes | Ramp | None, look: Look) -> list[Key]:
    if isinstance(colour, Classes):
        keys: list[Key] = [(look.mark(label.slot), label.name) for label in colour.labels]
        if keys and all(name.isdigit() for _, name in keys):  # bare numbers do not say of what
            keys.insert(0, (("", None), colour.title))
        if (colour.codes < 0).any():
            keys.append((look.mark(-1), "missing"))
        return [*keys, ((MIXED, None), "mixed")] if len(colour.labels) > 1 else keys
    if isinstance(colour, Ramp):
        axis = axis_over(colour.values, pad=0)
        starts = np.linspace(axis.low, axis.high, len(RAMP_GLYPHS) + 1)[:-1]
        steps = [(look.ramp(level), f"{words.number(low, 3)}+") for level, low in enumerate(starts)]
        return [(("", None), colour.title), *steps]
    return []
