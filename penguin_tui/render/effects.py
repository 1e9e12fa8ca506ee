"""Small curves and dot plots of what each feature does, all on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from penguin_tui.render.axis import Axis, axis_over
from penguin_tui.render.canvas import Canvas, legend
from penguin_tui.render.lines import (
    Line,
    beside,
    clip,
    left,
    right,
    shorten,
    span,
    width_of,
    window,
)
from penguin_tui.render.look import Look, Mark
from penguin_tui.results.figures import Effect, Effects

LOWEST = 5
_NARROWEST, _ROOMY, _TALLEST, _GAP = 23, 7, 10, 3


def draw_effects(
    effects: Effects, width: int, height: int | None, look: Look, cursor: int | None
) -> list[Line]:
    """The strongest first, as many as fit; the cursor pages through the rest."""
    marks = [look.mark(label.slot) for label in effects.labels]
    below = legend(list(zip(marks, (one.name for one in effects.labels), strict=True)), width, look)
    marks, below = (marks, below) if len(marks) > 1 else ([("●", look.accent)], [])
    count, scale = len(effects.panels), axis_over(effects.answers, pad=0)
    across = min(count, max((width + _GAP) // (_NARROWEST + _GAP + width // 20), 1))
    room = (height or count * LOWEST * 2) - len(below) - 1
    down = min(-(-count // across), max(room // (LOWEST if room < 3 * LOWEST else _ROOMY), 1))
    each, tall = (width + _GAP) // across - _GAP, min(room // down, _TALLEST if height else 8)
    rows = tall - 1 - (tall >= _ROOMY)
    panels = _Panels(effects, scale, marks, each, rows, look)
    shown = window(count, across * down, cursor or 0)
    place = f" · {shown.start + 1}–{shown.stop}/{count}" if len(shown) < count else ""
    lines = [[span(clip(effects.title, width - len(place)) + place, look.quiet)]]
    for start in range(shown.start, shown.stop, across):
        blocks = []
        for at in range(start, min(start + across, shown.stop)):
            one = effects.panels[at]
            is_cut = one.amounts is None and len(one.names) > rows
            ends = f" {rows} of {len(one.names)}" if is_cut else ""
            title = span(
                clip(f"{one.feature} {one.shape}".rstrip(), each),
                look.cursor if at == cursor else look.strong,
            )
            drawn = panels.dot_plot(one) if one.amounts is None else panels.curve(one)
            blocks.append([[title, span(ends, look.quiet)], *drawn])
        lines += (beside(blocks, [each] * len(blocks), _GAP) + [[]] * tall)[:tall]
    return lines + below


@dataclass(frozen=True)
class _Panels:
    """What all the panels of a figure share."""

    effects: Effects
    scale: Axis
    marks: Sequence[Mark]
    width: int
    height: int
    look: Look

    def curve(self, one: Effect) -> list[Line]:
        assert one.amounts is not None
        ends = {
            0: self.effects.text(self.scale.high),
            self.height - 2: self.effects.text(self.scale.low),
        }
        margin = max(map(width_of, ends.values()))
        canvas = Canvas(
            self.width - margin - 1,
            self.height - 1,
            axis_over(one.amounts, pad=0, log=None),
            self.scale,
        )
        for answers, mark in zip(one.answers.T, self.marks, strict=True):
            canvas.line(one.amounts, answers, mark[1] or self.look.accent)
            if len(self.marks) > 1 or len(answers) == 1:
                canvas.put_at(one.amounts[-1], answers[-1], mark)
        lines = [
            [
                span(right(ends.get(row, ""), margin), self.look.quiet),
                span("┤" if row in ends else "│", self.look.rule),
                *cells,
            ]
            for row, cells in enumerate(canvas.lines())
        ]
        first, last = (clip(name, canvas.width // 2) for name in (one.names[0], one.names[-1]))
        between = ("log" if canvas.x.log else "").center(canvas.width - width_of(first + last))
        return [*lines, [span(" " * (margin + 1) + first + between + last, self.look.quiet)]]

    def dot_plot(self, one: Effect) -> list[Line]:
        """Of too many values, the highest and the lowest."""
        order = np.argsort(
            -one.answers[:, np.ptp(one.answers, axis=0).argmax()], kind="stable"
        ).tolist()
        if len(order) > self.height:
            order[(self.height + 1) // 2 : len(order) - self.height // 2] = []
        texts = [
            self.effects.text(one.answers[at, 0]) if len(self.marks) == 1 else "" for at in order
        ]
        numbers = max(map(width_of, texts))
        labels = min(max(width_of(one.names[at]) for at in order), self.width // 2)
        lines = []
        for at, name, text in zip(
            order, shorten([one.names[at] for at in order], labels), texts, strict=True
        ):
            canvas = Canvas(self.width - labels - numbers - 2, 1, self.scale, self.scale)
            canvas.cells = [[("·", self.look.rule)] * canvas.width]
            for answer, mark in zip(one.answers[at], self.marks, strict=True):
                canvas.put_at(answer, answer, mark)
            lines.append(
                [
                    span(left(name, labels) + " "),
                    *canvas.lines()[0],
                    span(" " + right(text, numbers), self.look.quiet),
                ]
            )
        return lines
