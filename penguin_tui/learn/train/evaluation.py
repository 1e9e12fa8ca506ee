"""A learner's fits on every split of a plan, with what the views need of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from penguin_tui.data.table import Table
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.fit import Fit, HeldOut, Round, over_rounds
from penguin_tui.learn.fitted import FittedModel
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.memory import Memo
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Floats, Ints, Mask
from penguin_tui.results.scores import ACCURACY, ROC_AUC, Interval
from penguin_tui.results.train import Scores

_LEAST_GAIN, _LOPSIDED = 0.02, 0.75


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`rounds` has the scores of every round. All else is of the first."""

    plan: Plan
    learner: Learner
    fits: Sequence[Fit]
    later_rounds: list[Round]
    models: list[FittedModel]
    """The models of the first few splits."""
    kept: Memo = field(default_factory=Memo)
    """Whatever has been worked out from these fits."""

    def with_goal(self, goal: Goal) -> Self:
        """The same fits, judged otherwise. Later rounds keep their scores."""
        return self if goal == self.data.goal else replace(self, plan=self.plan.with_goal(goal))

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(self.fits, self.data.goal)

    @property
    def rounds(self) -> list[Round]:
        return [self.held_out.round, *self.later_rounds]

    @property
    def data(self) -> Dataset:
        return self.plan.data

    @property
    def actual(self) -> Targets:
        return self.held_out.actual

    @property
    def predicted(self) -> Targets:
        return self.held_out.answers.predicted

    @cached_property
    def wrong(self) -> Mask:
        return self.actual != self.predicted

    @cached_property
    def wrong_in_data(self) -> Mask:
        """Which rows of the dataset were tested and got wrong."""
        wrong = np.zeros(len(self.data), dtype=bool)
        wrong[self.plan.tested] = self.wrong
        return wrong

    @cached_property
    def mean(self) -> Round:
        return over_rounds(self.rounds)

    @cached_property
    def plain(self) -> Scores:
        """In accuracy or R². Under another metric, they are the first round's."""
        is_plain = self.held_out.plain is self.held_out
        return self.mean.scores if is_plain else self.held_out.plain.round.scores

    @property
    def telling_goal(self) -> Goal:
        """AUC in place of accuracy, where a threshold gives that up or one class is nearly all."""
        goal, (score, _, baseline) = self.data.goal, self.plain
        if goal.metric != ACCURACY or self.thresholds is None:
            return goal
        is_blind = goal.threshold is not None or baseline >= max(score - _LEAST_GAIN, _LOPSIDED)
        return replace(goal, metric=ROC_AUC, threshold=None, costs=None) if is_blind else goal

    @cached_property
    def interval(self) -> Interval:
        return self.plan.interval(self.mean.scores.test, self.held_out.losses)

    @cached_property
    def confusion(self) -> Ints:
        size = len(self.data.labels)
        return metrics.cross_table(self.actual, self.predicted, (size, size))

    @cached_property
    def chances(self) -> Floats | None:
        """Of two classes, each tested row's probability of the positive one."""
        probabilities, positive = self.held_out.answers.probabilities, self.data.goal.positive
        return None if probabilities is None or positive is None else probabilities[:, positive]

    @property
    def thresholds(self) -> metrics.Thresholds | None:
        """The curves of a target with two classes, when both were tested."""
        leaning, sought = self.held_out.answers.leaning, self.data.goal.positive
        if sought is None or leaning is None or not np.ptp(self.actual):
            return None
        curves = partial(metrics.thresholds, self.actual == sought, leaning[:, sought])
        return self.kept.once(("curves", sought), curves)

    @property
    def linked(self) -> Ints:
        """The tested rows' places. A test file's come after those of the user's table."""
        return self.data.positions[self.plan.tested]

    def tested_in(self, run_rows: RunRows) -> tuple[Table, Ints]:
        """The table that the tested rows are from, with every column, and their places in it."""
        if run_rows.test is None:
            return run_rows.subset.table, self.linked
        return run_rows.test.table, self.linked - self.data.own_rows

    @property
    def which_model(self) -> str:
        """The end of a title, where the model on show is one of several."""
        if self.plan.validation.is_single:
            return ""
        return ", first fold" if self.plan.folds else ", first split"
