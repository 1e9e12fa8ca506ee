"""Figures as frozen numbers, and the rows behind them. Nothing here draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from penguin_tui import words
from penguin_tui.spec.requests import Request

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Other = TypeVar("Other")


@dataclass(frozen=True)
class Label:
    """A class. Its slot fixes its colour and glyph, whichever rows are in view."""

    name: str
    slot: int


@dataclass(frozen=True, eq=False)
class Classes:
    """The class of each of some rows, as an index into `labels`; -1 is a gap."""

    title: str
    labels: tuple[Label, ...]
    codes: Ints

    def take(self, rows: Ints | Mask) -> Self:
        """The classes of these rows, less the labels that none of them has."""
        codes = self.codes[rows]
        present = np.bincount(codes.astype(np.intp) + 1, minlength=len(self.labels) + 1)[1:] > 0
        if present.all():
            return replace(self, codes=codes)
        renumbered = np.append(np.cumsum(present) - 1, -1).astype(np.int32)
        labels = tuple(self.labels[index] for index in np.flatnonzero(present))
        return replace(self, labels=labels, codes=renumbered[codes])


def commonest(codes: Ints, size: int, most: int) -> tuple[Ints, Ints, Label]:
    """Of `size` values, those that stay when the rarest are pooled so as to leave `most`.

    They come with each value's new code, then -1 for a gap; and with the label of the pool.
    """
    kept = np.argsort(-np.bincount(codes + 1, minlength=size + 1)[1:], kind="stable")[: most - 1]
    renumbered = np.append(np.full(size, most - 1), -1)
    renumbered[kept] = np.arange(most - 1)
    return kept, renumbered, Label(f"{size - len(kept):,} others", -1)


@dataclass(frozen=True, eq=False)
class Rows:
    """A link to rows of the table. With `parts`, only those of `positions` in one part."""

    title: str
    positions: Ints
    parts: Ints | None = None
    """Shared by all links of a figure, so that none costs anything until it is opened."""
    part: int = 0
    where: str = ""
    """A filter that selects such rows, where there is one."""

    def select(self) -> Ints:
        return self.positions if self.parts is None else self.positions[self.parts == self.part]


@dataclass(frozen=True)
class Axes:
    """A link to the scatter plot of two columns."""

    x: str
    y: str


Link = Rows | Axes | Request | None
"""What Enter does on a figure's part: open rows, plot a pair, or adopt a request."""


@dataclass(frozen=True)
class Bar:
    """A grid cell drawn as a bar, from 0 to 1; in a column with negatives, from -1."""

    share: float


@dataclass(frozen=True)
class Spark:
    """A grid cell drawn as a small histogram; `top` is full height, by default the largest."""

    counts: tuple[float, ...]
    top: float | None = None
    cut: float | None = None
    """The share of its width at which a rule crosses it."""


COMPACT = "compact"
"""A grid's format for numbers in few cells."""

Cell = str | int | float | Label | Bar | Spark | None


@dataclass(frozen=True)
class Prose:
    sentences: tuple[str, ...]
    tone: Literal["plain", "lead", "quiet", "notes", "warning"] = "plain"


@dataclass(frozen=True, eq=False)
class Grid:
    """A table. Where room is short, text shortens and then the last columns give way."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    formats: Mapping[str, str] = field(default_factory=dict)
    """Format specs by column name, such as `.1%`. Other numbers get a few significant digits."""
    links: tuple[Link, ...] = ()
    strong: frozenset[int] = frozenset()
    """Rows that stand out."""
    wraps: bool = True
    """Whether columns that do not fit may go on in a block below."""
    folded: int | None = None
    """A column of long text. Where the table would cut it, it takes a line under each row."""
    start: int = 0
    """The row where the cursor starts."""

    @property
    def is_sketch(self) -> bool:
        """Whether it is only names and bars, which can shrink and have no numbers to export."""
        return not any(self.header) and all(isinstance(row[-1], Bar) for row in self.rows)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numbers by two sets of labels. `corner` names both, as in `true \\ predicted`."""

    title: str
    corner: str
    rows: tuple[Label | str, ...]
    columns: tuple[Label | str, ...]
    values: Floats | Ints
    unit: Literal["count", "share", "correlation"] = "count"
    diagonal: bool = False
    """Whether the diagonal is right and every other cell is a mistake."""
    links: tuple[Link, ...] = ()
    """One for each cell, row by row."""


@dataclass(frozen=True, eq=False)
class Regions:
    """The predicted class over an even grid, as `slots[y, x]`, both ascending."""

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    slots: Ints
    logs: tuple[bool, bool] = False, False
    """For each axis, whether the grid is even on a log scale."""

    def edges(self, side: int) -> Floats:
        spaced = np.geomspace if self.logs[side] else np.linspace
        return spaced(*(self.x_range, self.y_range)[side], self.slots.shape[1 - side] + 1)


@dataclass(frozen=True, eq=False)
class Scatter:
    """Points with two or more coordinates, of which any pair can be drawn. NaN is skipped."""

    title: str
    columns: Mapping[str, Floats]
    x: str
    y: str
    colour: "Classes | Ramp | None" = None
    wrong: Mask | None = None
    centres: Mapping[str, Floats] | None = None
    regions: Regions | None = None
    guide: Literal["diagonal", "zero"] | None = None
    margins: bool = False
    dates: frozenset[str] = frozenset()
    """Columns that count days since 1970."""
    log: bool | None = None
    """Whether its axes are logarithmic. With None, those of a long tail are."""


@dataclass(frozen=True, eq=False)
class Ramp:
    """A number for each row, shown as a colour."""

    title: str
    values: Floats


@dataclass(frozen=True)
class Facets:
    """Scatter plots side by side on the same axes, with one legend."""

    title: str
    panels: tuple[Scatter, ...]


@dataclass(frozen=True)
class PairPlot:
    """Every pair of a scatter's columns."""

    title: str
    scatter: Scatter


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Floats
    y: Floats
    style: Literal["line", "points", "both", "steps", "guide", "marker"] = "both"

    @property
    def path(self) -> tuple[Floats, Floats]:
        if self.style == "steps":
            return np.repeat(self.x, 2)[1:], np.repeat(self.y, 2)[:-1]
        return self.x, self.y


@dataclass(frozen=True, eq=False)
class Curves:
    title: str
    x_title: str
    y_title: str
    series: tuple[Series, ...]
    mark: tuple[str, float] | None = None
    """A named x to point out."""
    x_labels: tuple[str, ...] = ()
    """Names for x = 0, 1, 2 and so on, where x is a step and not an amount."""


@dataclass(frozen=True, eq=False)
class Histogram:
    """Even bins, with `counts[class, bin]` stacked by class. No labels means one plain row."""

    title: str
    x_title: str
    edges: Floats
    counts: Ints
    labels: tuple[Label, ...] = ()
    marks: tuple[tuple[str, float], ...] = ()
    """Named values to point out; the axis stretches to take them in."""
    links: tuple[Link, ...] = ()
    dates: bool = False
    log: bool = False
    """Whether the bins are even on a log scale. The first may then hold just the zeros."""


@dataclass(frozen=True, eq=False)
class Strips:
    """A number by a category: every point, and a box for each group."""

    title: str
    x_title: str
    values: Floats
    groups: Classes
    boxes: Floats
    """For each group: low whisker, lower quartile, median, upper quartile, high whisker."""
    colour: Classes | Ramp | None = None
    dates: bool = False
    log: bool | None = None


@dataclass(frozen=True, eq=False)
class Effect:
    """The mean answer at each of some values of a feature."""

    feature: str
    values: tuple[str | float, ...]
    """They are as JSON has them."""
    names: tuple[str, ...]
    """The values as they are shown."""
    amounts: Floats | None
    """The values on their axis. Categories have none."""
    answers: Floats
    """A line for each value, and a column for each class that is shown, or one for a number."""
    strength: float
    """The standard deviation of the answer over the rows, as this feature alone moves it."""
    link: Link = None

    @property
    def shape(self) -> str:
        """An arrow for a number that moves the answer one way, and an arch or a cup for a turn."""
        if self.amounts is None or self.answers.shape[1] > 1 or not (span := np.ptp(self.answers)):
            return ""
        line = self.answers[:, 0]
        if min(line.max() - line[0], line.max() - line[-1]) > span / 4:
            return "∩"
        if min(line[0] - line.min(), line[-1] - line.min()) > span / 4:
            return "∪"
        return "↑" if line[-1] > line[0] else "↓"


@dataclass(frozen=True, eq=False)
class Effects:
    """Small curves and bars on one scale."""

    title: str
    panels: tuple[Effect, ...]
    labels: tuple[Label, ...]
    """The classes of the panels' columns. A number has none."""
    is_filler: bool = False
    """Whether it only fills room that would be empty."""

    @cached_property
    def answers(self) -> Floats:
        return np.concatenate([panel.answers.ravel() for panel in self.panels])

    def text(self, answer: float) -> str:
        if self.labels:
            return f"{answer:.0%}"
        is_long = abs(answer) >= 1e5 and np.ptp(self.answers) > 0.1 * abs(answer)
        return words.compact(answer) if is_long else words.number(answer, 3)


Plot = Effects | Scatter | Facets | PairPlot | Curves | Histogram | Strips
Figure = Prose | Grid | Matrix | Plot


def name_of(cell: Label | Other) -> str | Other:
    """A label's name, and anything else as it is."""
    return cell.name if isinstance(cell, Label) else cell


def is_filler(figure: Figure) -> bool:
    return isinstance(figure, Effects) and figure.is_filler
