"""The doubt that a nearly perfect score raises, and the columns that produce it."""

from collections.abc import Iterator

import numpy as np

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.checks import giveaways
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.fit import fold_of
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.splitters import Split

_NEARLY_PERFECT = 0.01
"""The share of the baseline's error that is left."""
_FEWEST_ERRORS = 10
_SAMPLE = 1000
_MOST_NAMED, _MOST_OF_IT = 4, 0.9


def leaks(plan: Plan, learner: Learner, score: float, baseline: float) -> Iterator[str]:
    """Features that give the target away; or else, those behind a nearly perfect score."""
    data, room = plan.data, 1 - max(baseline, 0)
    found = list(giveaways(data))
    yield from found
    if found or 1 - score > _NEARLY_PERFECT * room or room * len(plan.tested) < _FEWEST_ERRORS:
        return
    if names := _mainstays(plan, learner):
        yield (
            f"The score is nearly perfect, and rests on {words.listing(names)}; check that "
            f"{'it is' if len(names) == 1 else 'they are'} known before {data.target} is."
        )
    else:
        yield f"The score is nearly perfect; check that no feature is made from {data.target}."


def _mainstays(plan: Plan, learner: Learner) -> list[str]:
    """The few features whose shuffling costs nearly all that shuffling any does."""
    data, random = plan.data, np.random.default_rng(0)
    split = Split(*(rows[sample_of(len(rows), _SAMPLE)] for rows in plan.first[-1]))
    if not np.ptp(data.y[split.train]):
        return []
    fold = fold_of(data, split, learner.model.scaled)
    estimator = learner.fit(fold.x_train, fold.y_train)

    def loss(inputs: list[int]) -> float:
        x = fold.x_test.copy()
        x[:, inputs] = random.permutation(x[:, inputs])
        return float(metrics.losses(fold.y_test, learner.predict(estimator, x)).mean())

    costs = np.array([loss(list(inputs)) for inputs in fold.encoder.inputs_by_feature])
    costs = np.maximum(costs - loss([]), 0)
    order = np.argsort(-costs, kind="stable")
    needed = 1 + np.count_nonzero(np.cumsum(costs[order]) < _MOST_OF_IT * costs.sum())
    few = costs.any() and needed <= _MOST_NAMED
    return [data.names[at] for at in order[:needed]] if few else []
