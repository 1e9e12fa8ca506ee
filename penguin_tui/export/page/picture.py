"""One SVG plot: its axes, and the marks on them."""

import html

import numpy as np

from penguin_tui import words
from penguin_tui.render.axis import Axis
from penguin_tui.render.lines import clip, width_of
from penguin_tui.render.look import Look
from penguin_tui.results.figures import Floats

LOOK = Look("light")
ACCENT, QUIET, RULE, WARNING = "#5b41d6", "#676e78", "#dfe2e6", "#c0271d"
_SHAPES = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m0-4 4 7h-8z",
    "m-3-3h6v6h-6z",
    "m0-4.5 4 4.5-4 4.5-4-4.5z",
    "m0 4 4-7h-8z",
)
_DOT, CROSS = "m-1-1h2.5v2.5h-2.5z", "m-4-4 8 8m0-8-8 8"
_LETTER = 6.6
"""About how wide a letter of a label is."""


def escaped(text: str) -> str:
    return html.escape(words.inert(text))


def colour_of(slot: int) -> str:
    return QUIET if slot < 0 else LOOK.colour(slot) or ACCENT


class Picture:
    def __init__(self, x: Axis, y: Axis, width: int = 640, height: int = 320) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self._side = [(at, clip(text, 24)) for at, text in y.ticks(len(y.names) or height // 55)]
        labels = max((width_of(text) for _, text in self._side), default=0)
        self.left, self.top = round(labels * _LETTER) + 12, 24 if y.caption else 8
        self.right, self.bottom = width - 14, height - (40 if x.caption else 24)
        self.parts: list[str] = []

    def across(self, values: Floats | float) -> Floats:
        return self.left + self.x.share(values) * (self.right - self.left)

    def up(self, values: Floats | float) -> Floats:
        return self.bottom - self.y.share(values) * (self.bottom - self.top)

    def line(self, xs: Floats, ys: Floats, colour: str, dashed: bool = False) -> None:
        known = np.isfinite(xs) & np.isfinite(ys)
        pairs = zip(self.across(xs[known]), self.up(ys[known]), strict=True)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in pairs)
        pen = 'stroke-dasharray="4 4"' if dashed else 'stroke-width="2"'
        self.parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" {pen}/>')

    def upright(self, x: float, colour: str) -> None:
        self.line(np.array([x, x]), np.array([self.y.low, self.y.high]), colour, dashed=True)

    def marks(self, xs: Floats, ys: Floats, colour: str, shape: int | str | None = 0) -> None:
        """With no shape they are dots, which get darker where more points share their place."""
        known = np.isfinite(xs) & np.isfinite(ys)
        across, up = (
            np.round(one / 2).astype(int) for one in (self.across(xs[known]), self.up(ys[known]))
        )
        places, counts = np.unique(across * self.height + up, return_counts=True)
        path = (
            _DOT
            if shape is None
            else shape
            if isinstance(shape, str)
            else _SHAPES[shape % len(_SHAPES)]
        )
        paint = (
            f'fill="none" stroke="{colour}" stroke-width="1.5"'
            if shape == CROSS
            else f'fill="{colour}"'
        )
        for least, most, opacity in (
            (1, 1, 0.5 if shape is None else 0.8),
            (2, 4, 0.75),
            (5, np.inf, 1),
        ):
            if len(some := places[(counts >= least) & (counts <= most)]):
                moves = "".join(
                    f"M{2 * (at // self.height)} {2 * (at % self.height)}{path}" for at in some
                )
                self.parts.append(f'<path d="{moves}" {paint} opacity="{opacity}"/>')

    def box(
        self, xs: tuple[float, float], ys: tuple[float, float], colour: str, opacity: float = 1
    ) -> None:
        (left, right), (bottom, top) = self.across(np.array(xs)), self.up(np.array(ys))
        self.parts.append(
            f'<rect x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" '
            f'height="{bottom - top:.1f}" fill="{colour}" opacity="{opacity}"/>'
        )

    def svg(self, description: str) -> str:
        frame, foot = [], self.bottom
        for value, text in self._side:
            y = float(self.up(value))
            frame += [
                f'<path d="M{self.left} {y:.1f}H{self.right}" stroke="{RULE}"/>',
                _text(self.left - 6, y + 4, text, "end"),
            ]
        ticks = self.x.ticks(self.width // (110 if self.x.dates else 70))
        for value, text in ticks:
            x = float(self.across(value))
            frame += [f'<path d="M{x:.1f} {foot}v4" stroke="{QUIET}"/>', _text(x, foot + 17, text)]
        frame += [
            f'<path d="M{self.left} {foot}H{self.right}" stroke="{QUIET}"/>',
            _text(0, 12, self.y.caption, "start"),
            _text((self.left + self.right) / 2, self.height - 5, self.x.caption),
        ]
        return (
            f'<svg viewBox="0 0 {self.width} {self.height}" width="{self.width}" role="img" '
            f'aria-label="{escaped(description)}">{"".join(frame + self.parts)}</svg>'
        )


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return text and f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escaped(text)}</text>'
