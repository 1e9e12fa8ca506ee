"""A result as frozen numbers: sentences, figures, and the rows behind them. Nothing here draws."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from penguin_tui.spec import Experiment

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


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


@dataclass(frozen=True, eq=False)
class Rows:
    """A link to rows of the table. With `parts`, only those of `positions` in one part."""

    title: str
    positions: Ints
    parts: Ints | None = None
    """Shared by all links of a figure, so that none costs anything until it is opened."""
    part: int = 0

    def select(self) -> Ints:
        return self.positions if self.parts is None else self.positions[self.parts == self.part]


@dataclass(frozen=True)
class Axes:
    """A link to the scatter plot of two columns."""

    x: str
    y: str


Link = Rows | Axes | Experiment | None
"""What Enter does on a figure's part: open rows, plot a pair, or adopt an experiment."""


@dataclass(frozen=True)
class Bar:
    """A grid cell drawn as a bar, from 0 to 1; in a column with negatives, from -1."""

    share: float


@dataclass(frozen=True)
class Spark:
    """A grid cell drawn as a small histogram; `top` is full height, by default the largest."""

    counts: tuple[float, ...]
    top: float | None = None


Cell = str | int | float | Label | Bar | Spark | None


@dataclass(frozen=True)
class Prose:
    sentences: tuple[str, ...]
    tone: Literal["plain", "quiet", "warning"] = "plain"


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
    style: Literal["line", "points", "both", "steps", "guide"] = "both"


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


Plot = Scatter | Facets | PairPlot | Curves | Histogram | Strips
Figure = Prose | Grid | Matrix | Plot


@dataclass(frozen=True)
class View:
    """One page of a report. The cursor moves in its first figure that has links."""

    name: str
    figures: tuple[Figure, ...] | None
    """None for a costly view that `Experiment.views` did not ask for."""
    help: str = ""
    """How to read it."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """New columns for rows of the table: predictions and probabilities, or clusters."""

    positions: Ints
    columns: Mapping[str, Classes | Floats]
    test_table: Any = None
    """The test file's table, where the positions are its rows and not the user's table's."""


@dataclass(frozen=True)
class Score:
    """A run in one number, for the history."""

    metric: str
    value: float | None
    text: str
    """As in `98 of 103` or `R² 0.73`."""
    test_set: str = ""
    """A digest of the target and the rows that were scored."""


@dataclass(frozen=True, eq=False)
class Report:
    headline: str
    views: tuple[View, ...]
    checks: tuple[str, ...] = ()
    """Reasons to doubt the result."""
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """What `--json` prints, less `notes` and `checks`."""
    experiment: Experiment | None = None
    """As it ran, with its task and features filled in."""
    score: Score | None = None
    outcomes: Outcomes | None = None

    @property
    def adoptable(self) -> Experiment | None:
        """The one model that this result stands for: itself, or the winner of a ranking."""
        if self.experiment is None or self.experiment.action in ("train", "cluster"):
            return self.experiment
        grids = [figure for figure in self.views[0].figures or () if isinstance(figure, Grid)]
        links = (link for grid in grids for link in grid.links)
        return next((link for link in links if isinstance(link, Experiment)), None)

    def view(self, name: str) -> View | None:
        return next((view for view in self.views if view.name.lower() == name.lower()), None)


@dataclass(frozen=True)
class Progress:
    """How far a run has come. `partial` is a report of what has finished so far."""

    what: str
    done: int = 0
    total: int = 0
    partial: Report | None = None

    def __str__(self) -> str:
        return f"{self.what} {self.done:,}/{self.total:,}" if self.total else self.what


OnProgress = Callable[[Progress], None]
