"""A contender with what it said of the held-out rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.fit import Fit, HeldOut, over_rounds
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Floats
from penguin_tui.results.scores import Interval


class Judged(NamedTuple):
    score: float
    """It is over all rounds, as training gives it."""
    losses: Floats
    interval: Interval


@dataclass(frozen=True, eq=False)
class Entry:
    contender: Contender
    plan: Plan
    rounds: list[list[Fit]]
    """For classes, every fit has probabilities."""
    blends: bool = False
    """Whether it can be a member of an ensemble."""
    _judged: dict[Goal, Judged] = field(default_factory=dict, init=False)

    def judged(self, goal: Goal) -> Judged:
        if goal not in self._judged:
            rounds = [HeldOut(fits, goal) for fits in self.rounds]
            score, losses = over_rounds([one.round for one in rounds]).scores.test, rounds[0].losses
            self._judged[goal] = Judged(
                score, losses, self.plan.interval(score, losses, goal.metric)
            )
        return self._judged[goal]

    @property
    def score(self) -> float:
        """The accuracy of its likeliest classes, or R², which is what the ceiling bounds."""
        return self.judged(likeliest(self.plan)).score

    @property
    def losses(self) -> Floats:
        return self.judged(likeliest(self.plan)).losses

    @cached_property
    def forecast(self) -> Floats:
        return np.concatenate([fit.answers.forecast for fit in self.rounds[0]])

    @property
    def seconds(self) -> float:
        return sum(fit.seconds for fits in self.rounds for fit in fits)


def likeliest(plan: Plan) -> Goal:
    return replace(plan.data.goal.plain, threshold=None)
