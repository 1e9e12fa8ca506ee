"""Which way and how far each feature moves the answer: its partial dependence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.encode import Encoder
from penguin_tui.learn.features.base import Feature
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.dates import CYCLES, DateFeature, cycle_column, cycle_values
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.figures import view
from penguin_tui.learn.fitted import mixed
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.screening import worth_a_look
from penguin_tui.results.figures import Effect, Effects, Floats, Ints, Label, Prose, Rows
from penguin_tui.results.report import OnProgress, Progress, View

_POINTS, _MOST_LEVELS = 13, 12
_MOST_ROWS, _FEWEST_ROWS, _PREDICTIONS = 500, 40, 50_000
_SAMPLE = 20_000
_SHOWN_CYCLES = {
    "weekday": ("weekday",),
    "month": ("month", "day of the year"),
    "hour": ("hour", "time of day"),
}
"""Each with the cycles that move along with it."""
_HELP = (
    "The mean answer when every row is given that value and keeps its others. All panels share one "
    "scale, and span the values that rows have. It is what the model does, and no proof of cause."
)


class _Dial(NamedTuple):
    """Something to turn: a feature, or one cycle of a date."""

    name: str
    place: int
    parts: tuple[str, ...]
    grid: Floats
    names: tuple[str, ...]
    weights: Floats
    amounts: Floats | None


def effects_of(evaluation: Evaluation, on_progress: OnProgress) -> Effects:
    key = "effects", evaluation.data.goal.positive
    return evaluation.kept.once(key, lambda: _effects(evaluation, on_progress))


def _effects(evaluation: Evaluation, on_progress: OnProgress) -> Effects:
    data, model, positive = evaluation.data, evaluation.models[0], evaluation.data.goal.positive
    trained = model.split.train[sample_of(len(model.split.train), _SAMPLE)]
    dials = [
        dial
        for place in worth_a_look(evaluation).tolist()
        for dial in _dials(data.features[place], place, data.columns[place][trained])
    ]
    most = np.clip(
        _PREDICTIONS // max(sum(len(one.grid) for one in dials), 1), _FEWEST_ROWS, _MOST_ROWS
    )
    rows = trained[sample_of(len(trained), most)]
    own, panels = model.encode(data.values(rows)), []
    # One made-up row for each value of each dial, so that they are all encoded at once.
    starts = np.cumsum([0, *(len(one.grid) for one in dials)])
    columns = list(data.values(np.full(starts[-1] + 1, rows[0])))
    for dial, start in zip(dials, starts, strict=False):
        columns[dial.place][start : start + len(dial.grid)] = dial.grid
    grids = model.encode(columns)
    for done, (dial, start) in enumerate(zip(dials, starts, strict=False)):
        on_progress(Progress("Effects", done, len(dials)))

        def is_turned(encoder: Encoder, parts: tuple[str, ...] = dial.parts) -> Ints:
            return np.array([name in parts for name in encoder.part_names], dtype=int)

        points, size = start + np.arange(len(dial.grid)), len(rows)
        at = np.tile(np.arange(size), len(points))
        turned = mixed(own, at, grids, np.repeat(points, size), np.array([False, True]), is_turned)
        answers = model.chances(turned).reshape(len(points), size, -1).mean(axis=1)
        answers = answers if positive is None else answers[:, [positive]]
        spread = np.average((answers - np.average(answers, 0, dial.weights)) ** 2, 0, dial.weights)
        is_plain = type(data.features[dial.place]) is NumberFeature
        values = tuple(dial.grid.tolist()) if is_plain else dial.names
        link = Rows(f"behind the effect of {dial.name}", data.positions[rows])
        panels.append(
            Effect(
                dial.name,
                values,
                dial.names,
                dial.amounts,
                answers,
                float(np.sqrt(spread.max())),
                link,
            )
        )
    codes = range(len(data.labels)) if positive is None else [positive]
    labels = tuple(Label(data.class_name(code), data.labels[code].slot) for code in codes)
    subject = (
        f"Chance of {labels[0].name}" if len(labels) == 1 else "Chances" if labels else data.target
    )
    title = f"{subject}, over {len(rows):,} training rows{evaluation.which_model}"
    return Effects(title, tuple(sorted(panels, key=lambda one: -one.strength)), labels)


def _dials(feature: Feature, place: int, values: Floats) -> Iterator[_Dial]:
    name = feature.name
    if isinstance(feature, CategoryFeature):
        counts = pd.Series(values).value_counts(dropna=False).head(_MOST_LEVELS).sort_index()
        grid = counts.index.to_numpy(float)
        yield _Dial(
            name, place, (name,), grid, tuple(map(feature.text, grid)), counts.to_numpy(), None
        )
    if not isinstance(feature, NumberFeature) or not len(known := values[~np.isnan(values)]):
        return
    grid = _grid(known)
    nearest = np.bincount(np.searchsorted((grid[1:] + grid[:-1]) / 2, known), minlength=len(grid))
    texts = tuple(map(words.number if type(feature) is NumberFeature else feature.text, grid))
    yield _Dial(name, place, (name,), grid, texts, nearest * 1.0, grid)
    for cycle in feature.cycles if isinstance(feature, DateFeature) else ():
        if cycle in _SHOWN_CYCLES:
            groups = pd.Series(known).groupby(cycle_values(cycle, known))
            names = tuple(CYCLES[cycle].levels[int(level)] for level in groups.groups)
            parts = tuple(cycle_column(name, one) for one in _SHOWN_CYCLES[cycle])
            steps = None if cycle == "weekday" else np.array(list(groups.groups), float)
            yield _Dial(
                parts[0],
                place,
                parts,
                groups.first().to_numpy(),
                names,
                groups.size().to_numpy(),
                steps,
            )


def _grid(values: Floats) -> Floats:
    """Values that rows have, in even shares. One that most rows share must not hide the rest."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= _POINTS:
        return distinct
    counts = np.minimum(counts, max((len(values) - counts.max()) // _POINTS, 1))
    ranks = np.linspace(0.02, 0.98, _POINTS) * counts.sum()
    return np.unique(distinct[np.searchsorted(np.cumsum(counts), ranks)])


def effects_view(effects: Effects | None) -> View:
    if effects is None:
        return View("Effects", None, _HELP)
    if not (effects.panels and effects.panels[0].strength):
        return view(
            "Effects", [Prose(("No number or category moves this model's answer.",), "lead")], _HELP
        )
    first = effects.panels[0]
    column = int(np.ptp(first.answers, axis=0).argmax())
    line = first.answers[:, column]
    moved = f"the chance of {effects.labels[column].name}" if effects.labels else "the answer"
    low, high = (
        f"{effects.text(line[at])} at {first.names[at]}" for at in (line.argmin(), line.argmax())
    )
    lead = f"{first.feature} moves {moved} most: from {low} to {high}".removesuffix(".") + "."
    return view("Effects", [Prose((lead,), "lead"), effects], _HELP)
