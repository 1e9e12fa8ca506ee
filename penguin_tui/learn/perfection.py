"""The doubt that a nearly perfect score raises, and the columns that produce it."""

from collections.abc import Iterator

import numpy as np

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.checks import giveaways
from penguin_tui.learn.fit import Fold, fit_fold
from penguin_tui.learn.fitted import mixed
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Mask

_NEARLY_PERFECT = 0.01
"""The share of the baseline's error that is left."""
_FEWEST_ERRORS = 10
_SAMPLE = 1000
_MOST_NAMED, _MOST_OF_IT = 4, 0.9


def leaks(plan: Plan, learner: Learner, score: float, baseline: float) -> Iterator[str]:
    """Features that give the target away; or else, those behind a nearly perfect score."""
    data, room = plan.data, 1 - max(baseline, 0)
    found = plan.kept.once("giveaways", lambda: list(giveaways(data)))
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
    split = plan.first[-1].sampled(_SAMPLE, _SAMPLE)
    if not np.ptp(data.y[split.train]):
        return []
    model = fit_fold(learner, Fold(data, split))[1]
    x, rows = model.encode(data.values(split.test)), np.arange(len(split.test))

    def loss(swapped: Mask) -> float:
        shuffled = mixed(x, rows, x, random.permutation(rows), swapped)
        return float(metrics.losses(data.y[split.test], model.answers(shuffled).predicted).mean())

    alone = np.eye(len(data.features), dtype=bool)
    costs = np.array(list(map(loss, alone)))
    costs = np.maximum(costs - loss(np.zeros(len(alone), dtype=bool)), 0)
    order = np.argsort(-costs, kind="stable")
    needed = 1 + np.count_nonzero(np.cumsum(costs[order]) < _MOST_OF_IT * costs.sum())
    few = costs.any() and needed <= _MOST_NAMED
    return [data.names[at] for at in order[:needed]] if few else []
