"""What the scores of trees of several depths show, and a question on which depth does harm."""

from dataclasses import replace
from typing import NamedTuple

from penguin_tui.data.roles import features_of
from penguin_tui.data.table import Table
from penguin_tui.data.tasks import natural_task
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.requests import TrainRequest

_BEYOND_LUCK = 0.75
"""A fall must pass this share of the way down the better score's interval."""


class Fall(NamedTuple):
    best: int
    depth: int
    is_real: bool


def fall_in(reports: dict[int, TrainReport]) -> Fall | None:
    """The deepest tree, if it trains better than a shallower one and yet tests worse."""
    if not reports:
        return None
    best, depth = max(sorted(reports), key=lambda at: reports[at].scores.test), max(reports)
    before, after = reports[best].scores, reports[depth].scores
    if not (best and after.test < before.test and after.train > before.train):
        return None
    luck = _BEYOND_LUCK * (before.test - reports[best].interval[0])
    return Fall(best, depth, before.test - after.test > luck)


def noisy_question(table: Table, base: TrainRequest) -> TrainRequest:
    """A measurement to predict from the other features. No tree gets one exactly right."""
    features = features_of(table, base)
    numbers = [
        name
        for name in (*features, base.target or "")
        if table.columns[name].kind == "number" and natural_task(table, name) == "regression"
    ]
    if not numbers or numbers[-1] == base.target or len(features) < 2:
        return base
    return replace(
        base, target=numbers[-1], features=tuple(one for one in features if one != numbers[-1])
    )
