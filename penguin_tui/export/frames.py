"""A report's numbers for other programs: figures as DataFrames, and the whole as JSON."""

import math
from typing import Any

import numpy as np
import pandas as pd

from penguin_tui.data.table import Table
from penguin_tui.results.figures import (
    Bar,
    Classes,
    Curves,
    Effects,
    Facets,
    Figure,
    Grid,
    Histogram,
    Matrix,
    PairPlot,
    Ramp,
    Scatter,
    Spark,
    Strips,
    name_of,
)
from penguin_tui.results.report import Report


def frame_of(figure: Figure) -> pd.DataFrame | None:
    """The numbers that a figure draws. Prose has none."""
    match figure:
        case Grid() if not figure.is_sketch:
            rows = [list(map(name_of, row)) for row in figure.rows]
            frame = pd.DataFrame(rows, columns=list(figure.header))
            drawn = [
                any(isinstance(cell, Bar | Spark) for cell in cells) for _, cells in frame.items()
            ]
            return frame.loc[:, [not is_drawn for is_drawn in drawn]]
        case Matrix():
            index = pd.Index(map(name_of, figure.rows), name=figure.corner)
            return pd.DataFrame(figure.values, index, list(map(name_of, figure.columns)))
        case Scatter():
            marks = {} if figure.wrong is None else {"wrong": figure.wrong}
            return pd.DataFrame({**_colours(figure.colour), **figure.columns, **marks})
        case PairPlot():
            return frame_of(figure.scatter)
        case Facets():
            return pd.concat({panel.title: frame_of(panel) for panel in figure.panels})
        case Curves():
            names = (figure.x_title or "x", figure.y_title or "y")
            parts = []
            for series in figure.series:
                xs = [figure.x_labels[round(x)] for x in series.x] if figure.x_labels else series.x
                parts.append(
                    pd.DataFrame({"series": series.name, names[0]: xs, names[1]: series.y})
                )
            return pd.concat(parts, ignore_index=True)
        case Histogram():
            names_of_rows = [label.name for label in figure.labels] or ["count"]
            counts = dict(zip(names_of_rows, figure.counts, strict=True))
            return pd.DataFrame(counts, pd.IntervalIndex.from_breaks(figure.edges, "left"))
        case Effects() if not figure.is_filler:
            columns = [label.name for label in figure.labels] or ["effect"]
            panels = {
                one.feature: pd.DataFrame(one.answers, one.values, columns) for one in figure.panels
            }
            return pd.concat(panels, names=["feature", "value"]).reset_index()
        case Strips():
            parts_of_box = ["low", "lower quartile", "median", "upper quartile", "high"]
            return pd.DataFrame(
                figure.boxes, list(map(name_of, figure.groups.labels)), parts_of_box
            )
    return None


def _colours(colour: Classes | Ramp | None) -> dict[str, Any]:
    if isinstance(colour, Classes):
        return {colour.title: np.array([*map(name_of, colour.labels), None])[colour.codes]}
    return {colour.title: colour.values} if colour else {}


def json_of(table: Table, report: Report) -> dict[str, Any]:
    """Plain values only, with None for anything that JSON cannot spell."""
    notes = [*report.checks, *table.notes, *report.notes]
    headline: dict[str, Any] = {"headline": report.headline, "checks": report.checks}
    if report.tie:
        headline["tie"] = report.tie.to_json()
    return _plain({**report.to_json(), **headline, "notes": notes})


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
