"""What a model should cost, and so which models and how many rows a time budget affords."""

import math

from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.probes import probes_for
from penguin_tui.learn.encode import input_count
from penguin_tui.learn.splits import Plan
from penguin_tui.spec.costs import Workload

_SAMPLES = (500_000, 200_000, 100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000)
_ESSENTIAL_SHARE = 0.35
_PLANNED_SHARE = 0.55
"""These are shares of the budget. The rest is for the halved refits, and for slow machines."""


def expected_seconds(contender: Contender, plan: Plan, rows: int | None = None) -> float:
    """A rough time for all of a contender's fits on one core."""
    data, folds, rows = plan.data, plan.folds or 1, rows or len(plan.data)
    work = Workload(
        trained=min(rows - rows / folds, contender.most_rows or rows),
        tested=rows / folds,
        inputs=min(input_count(data), contender.width or math.inf),
        classes=len(data.labels),
        params=contender.learner.params,
    )
    return folds * len(contender.seeds(plan)) * (1e-3 + contender.learner.model.cost(work))


def _with_probes(contenders: list[Contender], plan: Plan, rows: int | None = None) -> float:
    probes = probes_for(plan.data, input_count(plan.data))
    return sum(expected_seconds(one, plan, rows) for one in (*contenders, *probes))


def affordable_rows(contenders: list[Contender], plan: Plan, budget: float) -> int:
    essential = [one for one in contenders if not one.own and not one.learner.model.dispensable]
    sizes = [min(len(plan.data), size) for size in _SAMPLES]
    fitting = (at for at in sizes if _with_probes(essential, plan, at) <= _ESSENTIAL_SHARE * budget)
    return next(fitting, sizes[-1])


def affordable(contenders: list[Contender], plan: Plan, budget: float) -> list[Contender]:
    """Cheapest first, as many as there is time for; always the baseline."""
    baseline, *others = sorted(contenders, key=lambda one: expected_seconds(one, plan))
    # Where the probes alone would use up the time, a leaderboard is worth more than they are.
    left = max(_PLANNED_SHARE * budget - _with_probes([], plan), _ESSENTIAL_SHARE * budget)
    kept = [baseline]
    for one in others:
        if (left := left - expected_seconds(one, plan)) >= 0:
            kept.append(one)
    return kept
