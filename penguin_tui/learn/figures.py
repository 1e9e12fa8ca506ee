"""Pieces that the reports of several actions share."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from penguin_tui.data.table import Table
from penguin_tui.explore.scatter import scatter_of
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.results.figures import (
    Classes,
    Figure,
    Ints,
    Label,
    Matrix,
    Rows,
    Scatter,
    commonest,
    name_of,
)
from penguin_tui.results.report import View
from penguin_tui.spec.display import Display

MOST_POINTS = 20_000
MOST_MATRIX_LABELS = 30
_POINTS_OF_A_RARE_CLASS = 100


def view(name: str, figures: Iterable[Figure | None], help: str, keys: str = "") -> View:
    return View(name, tuple(figure for figure in figures if figure is not None), help, keys)


def costly_view(
    display: Display,
    name: str,
    figures: Callable[[], Iterable[Figure | None]],
    help: str,
    keys: str = "",
) -> View:
    """A view that is computed only when it is asked for."""
    return (
        view(name, figures(), help, keys) if display.wants(name) else View(name, None, help, keys)
    )


def or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def sampled_title(title: str, shown: int, rows: int) -> str:
    return title if shown == rows else f"{title}, {shown:,} of {rows:,}"


def class_scatter(
    table: Table, data: Dataset, colour: Classes, title: str, among: Ints
) -> tuple[Scatter | None, Ints]:
    """These rows by class, and which were drawn. A sample keeps rare classes whole."""
    rows = among[sample_of(len(among), MOST_POINTS)]
    if len(rows) < len(among):
        codes = colour.codes[among]
        rows = np.union1d(rows, among[np.bincount(codes)[codes] <= _POINTS_OF_A_RARE_CLASS])
    title = sampled_title(title, len(rows), len(among))
    return scatter_of(table, data.positions[rows], data.names, colour.take(rows), title), rows


def count_matrix(
    title: str,
    rows: Classes,
    columns: Classes,
    positions: Ints,
    link_title: str,
    diagonal: bool = False,
) -> Matrix:
    """Rows counted by two classes, with each cell linked to its rows.

    `link_title` has a place for each class's name. Of many classes, the rarest are merged.
    """
    corner = f"{rows.title} \\ {columns.title}"
    row_labels, row_codes = _commonest(rows, rows)
    column_labels, column_codes = _commonest(columns, rows if diagonal else columns)
    counts = metrics.cross_table(row_codes, column_codes, (len(row_labels), len(column_labels)))
    links: list[Rows | None] = []
    cells = (row_codes * len(column_labels) + column_codes).astype(np.int16)
    for cell, (row, column) in enumerate(np.ndindex(counts.shape)):
        names = (name_of(row_labels[row]), name_of(column_labels[column]))
        link = Rows(link_title.format(*names), positions, cells, cell)
        links.append(link if counts[row, column] else None)
    return Matrix(title, corner, row_labels, column_labels, counts, "count", diagonal, tuple(links))


def _commonest(classes: Classes, counted: Classes) -> tuple[tuple[Label | str, ...], Ints]:
    size = len(classes.labels)
    if size <= MOST_MATRIX_LABELS:
        return classes.labels, classes.codes.astype(np.intp)
    kept, renumbered, others = commonest(counted.codes, size, MOST_MATRIX_LABELS)
    return (*(classes.labels[at] for at in kept), others), renumbered[classes.codes]


def label_values(table: Table, name: str, labels: Iterable[Label]) -> list[str | int | float]:
    """Classes as JSON has them: numbers where the column is a number."""
    if table.columns[name].kind != "number":
        return [label.name for label in labels]
    return [int(one.name) if one.name.lstrip("-").isdigit() else float(one.name) for one in labels]
