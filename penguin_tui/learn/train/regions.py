"""What the model would answer everywhere on two numbers, with the other features held still."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.figures import costly_view
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.overview import rows_scatter
from penguin_tui.results.figures import Classes, Facets, Figure, Floats, Prose, Regions, Scatter
from penguin_tui.results.report import OnProgress, Progress, View
from penguin_tui.results.tails import takes_log
from penguin_tui.spec.display import Display

_GRID = (96, 48)
_MOST_PANELS = 6
_MARGIN = 0.04


def regions(
    table: Table, display: Display, evaluation: Evaluation, on_progress: OnProgress
) -> View | None:
    data = evaluation.data
    if not data.labels or sum(isinstance(feature, NumberFeature) for feature in data.features) < 2:
        return None
    return costly_view(
        display,
        "Regions",
        partial(_figures, table, display, evaluation, on_progress),
        "The background is the model's answer at each place. Points keep their own values of the "
        "other features, so one can be right while it lies in another class's region.",
    )


def _figures(
    table: Table, display: Display, evaluation: Evaluation, on_progress: OnProgress
) -> list[Figure]:
    data = evaluation.data
    wrong = evaluation.wrong_in_data
    title = f"Regions{evaluation.which_model}"
    scatter, rows = rows_scatter(table, evaluation, title)
    assert scatter is not None
    scatter, sentences = replace(scatter, wrong=wrong[rows]), []
    numbers = [feature.name for feature in data.features if isinstance(feature, NumberFeature)]
    if len(display.axes) == 2 == len(set(display.axes) & set(numbers)):
        x, y = display.axes
        asked = {name: data.columns[data.names.index(name)][rows] for name in (x, y)}
        scatter = replace(scatter, columns={**scatter.columns, **asked}, x=x, y=y)
    elif display.axes:
        sentences.append("The axes must be two of the numeric features, so these were chosen.")

    trained = data.values(evaluation.models[0].split.train)
    held = [one.typical(values) for one, values in zip(data.features, trained, strict=True)]
    facet = _facet(data)
    still = [
        f"{one.name} at {one.text(value)}"
        for at, (one, value) in enumerate(zip(data.features, held, strict=True))
        if at != facet and one.name not in (scatter.x, scatter.y)
    ]
    if still:
        sentences.append(f"Held at the median or commonest value: {words.listing(still, 6)}.")
    notes = [Prose(tuple(sentences), "quiet")] if sentences else []
    on_progress(Progress("Drawing regions"))
    if facet is None:
        return [replace(scatter, regions=_answers(evaluation, scatter, held)), *notes]

    feature, panels = data.features[facet], []
    codes = np.nan_to_num(data.columns[facet][rows], nan=held[facet])
    assert isinstance(scatter.colour, Classes) and isinstance(feature, CategoryFeature)
    for code, level in enumerate(feature.levels):
        on_progress(Progress("Drawing regions", code, len(feature.levels)))
        held[facet], here = code, codes == code
        panel = replace(
            scatter,
            title=level.name,
            columns={name: values[here] for name, values in scatter.columns.items()},
            colour=replace(scatter.colour, codes=scatter.colour.codes[here]),
            wrong=wrong[rows][here],
            regions=_answers(evaluation, scatter, held),
        )
        panels.append(panel)
    return [Facets(f"{scatter.title} by {feature.name}", tuple(panels)), *notes]


def _facet(data: Dataset) -> int | None:
    """Of the categories with few enough values for a panel each, the most telling."""

    def right_alone(at: int) -> int:
        codes = np.nan_to_num(data.columns[at], nan=_MOST_PANELS).astype(int)
        table = metrics.cross_table(codes, data.y, (_MOST_PANELS + 1, len(data.labels)))
        return int(table.max(axis=1).sum())

    few = [
        at
        for at, feature in enumerate(data.features)
        if isinstance(feature, CategoryFeature) and 2 <= len(feature.levels) <= _MOST_PANELS
    ]
    return max(few, key=right_alone, default=None)


def _answers(evaluation: Evaluation, scatter: Scatter, held: list[Any]) -> Regions:
    data, model = evaluation.data, evaluation.models[0]
    columns = [data.names.index(name) for name in (scatter.x, scatter.y)]
    x_log, y_log = (
        name not in scatter.dates
        and np.nanmin(data.columns[at]) > 0
        and takes_log(data.columns[at], None)
        for name, at in zip((scatter.x, scatter.y), columns, strict=True)
    )
    ranges = _range(data.columns[columns[0]], x_log), _range(data.columns[columns[1]], y_log)
    grid = Regions(*ranges, np.zeros(_GRID[::-1], np.int32), (x_log, y_log))
    centres = [(edges[1:] + edges[:-1]) / 2 for edges in map(grid.edges, (0, 1))]
    places = [
        np.full(math.prod(_GRID), *pair)
        for pair in zip(held, (one.dtype for one in data.columns), strict=True)
    ]
    for column, values in zip(columns, np.meshgrid(*centres), strict=True):
        places[column] = values.ravel()
    codes = data.goal.decided(model.answers(model.encode(places))).predicted
    slots = np.array([label.slot for label in data.labels], dtype=np.int32)[codes]
    return replace(grid, slots=slots.reshape(_GRID[::-1]))


def _range(values: Floats, log: bool) -> tuple[float, float]:
    low, high = np.nan_to_num([np.nanmin(values), np.nanmax(values)]).tolist()
    if log:
        return low / (high / low) ** _MARGIN, high * (high / low) ** _MARGIN
    margin = _MARGIN * (high - low or abs(high) or 1)
    return low - margin, high + margin
