"""What a model should cost, and so which models and how many rows a time budget affords."""

import math

from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.encode import input_count
from penguin_tui.learn.splits import Plan
from penguin_tui.spec.costs import Workload

_FEWEST_ROWS, _FEW_ROWS_A_SECOND = 1000, 150
_ESSENTIAL_SHARE = 0.5
"""The share of the budget for the models that always reach the final."""


def expected_seconds(contender: Contender, plan: Plan, share: float = 1.0) -> float:
    """A rough time for all of a contender's fits on one core, on this share of the rows."""
    data, splits, learner = plan.data, plan.first, contender.learner
    trained, tested = (
        share * sum(map(len, side)) / len(splits) for side in zip(*splits, strict=True)
    )
    work = Workload(
        trained=max(min(trained, contender.most_rows or math.inf), 2),
        tested=tested,
        inputs=min(input_count(data, learner.model.style), contender.width or math.inf),
        classes=len(data.labels),
        params=learner.params,
    )
    return len(splits) * len(contender.seeds(plan)) * (1e-3 + learner.model.cost(work))


def affordable_rows(contenders: list[Contender], plan: Plan, budget: float) -> int:
    """As many rows as leave time for the contenders that need them most."""
    growing = [one for one in contenders if one.grows]
    rows = whole = len(plan.data)
    while rows > _FEWEST_ROWS:
        each = [expected_seconds(one, plan, rows / whole) for one in growing]
        # Of few rows, each is worth more than a second contender is.
        seconds = min(each, default=0) if rows <= _FEW_ROWS_A_SECOND * budget else sum(each)
        if seconds <= _ESSENTIAL_SHARE * budget:
            break
        rows = max(int(float(f"{0.8 * rows:.2g}")), _FEWEST_ROWS)
    return rows


class Allowance:
    """The budget, as the formulas spend it. So the same models run on any machine."""

    def __init__(self, plan: Plan, seconds: float) -> None:
        self.plan, self.left = plan, seconds

    def grant(self, contender: Contender) -> bool:
        seconds = expected_seconds(contender, self.plan)
        if granted := seconds <= self.left:
            self.left -= seconds
        return granted
