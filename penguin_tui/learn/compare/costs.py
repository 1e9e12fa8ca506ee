"""What a model should cost, and so which models and how many rows a time budget affords."""

import math

from penguin_tui.learn.compare.contenders import Contender, target_unit
from penguin_tui.learn.compare.probes import probes_for
from penguin_tui.learn.pipeline import most_levels
from penguin_tui.learn.prepare import Dataset
from penguin_tui.learn.splits import Plan

_SAMPLES = (500_000, 200_000, 100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000)
_DISPENSABLE = ("svm", "knn", "forest")
"""On a large table these drop out rather than shrink the sample."""
_ESSENTIAL_SHARE = 0.35
_PLANNED_SHARE = 0.55
"""Of the budget. The rest is for the halved refits, and for machines slower than the formula."""


def expected_seconds(contender: Contender, plan: Plan, rows: int | None = None) -> float:
    """A rough time for all its fits on one core.

    It is a formula and not a measurement, so that the order of the models, the sample and what
    is left out are the same on every machine.
    """
    data, folds, params = plan.data, plan.folds or 1, contender.learner.params
    rows = rows or len(data)
    tested, trained = rows / folds, min(rows - rows / folds, contender.most_rows or rows)
    inputs = min(input_count(data), contender.width or math.inf)
    classes, cells = len(data.labels), trained * inputs
    outputs = classes if classes > 2 else 1
    depth = min(params.get("max_depth") or math.inf, math.log2(trained + 1))
    tree = 7e-9 * cells * math.log2(trained + 1) * depth * (1 + classes / 20)
    match contender.learner.model.name:
        case "baseline":
            fit = 0.0
        case "tree":
            fit = tree
        case "forest":
            tried = 0.6 / math.sqrt(inputs) if classes else 0.6
            fit = params.get("n_estimators", 100) * (6e-4 + tree * tried)
        case "boosting":
            leaves = min(2**depth, 31, 1 + trained / 20)
            each = 2e-4 + leaves * (2e-5 + 2e-6 * inputs) + 3e-8 * trained + 5e-9 * cells
            fit = params.get("max_iter", 100) * outputs * each
        case "svm":
            hardness = max(1, params.get("C", 1) / (1 if classes else target_unit(data))) ** 0.3
            fit = 2e-3 + 7e-10 * trained * (trained + tested) * (inputs + 20) * hardness
        case "knn":
            fit = 1e-3 + 1e-10 * trained * tested * min(inputs**2, inputs + 40) + 2e-5 * tested
        case "logistic":
            fit = 2e-3 + 3e-8 * cells * outputs * params.get("degree", 1) ** 2
        case _:
            fit = 1e-8 * cells * (1 + inputs / 30)
    return folds * len(contender.seeds(plan)) * (1e-3 + fit)


def input_count(data: Dataset) -> int:
    """About how many columns an estimator sees."""
    most = most_levels(data)
    return sum(min(len(one.levels), most) if one.levels else 1 for one in data.features)


def _with_probes(contenders: list[Contender], plan: Plan, rows: int | None = None) -> float:
    probes = probes_for(plan.data, input_count(plan.data))
    return sum(expected_seconds(one, plan, rows) for one in (*contenders, *probes))


def affordable_rows(contenders: list[Contender], plan: Plan, budget: float) -> int:
    essential = [
        one for one in contenders if not one.own and one.learner.model.name not in _DISPENSABLE
    ]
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
