"""Fit a learner on every split of a plan, and keep what the views need."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset, digest, prepare_for
from penguin_tui.learn.fit import Fit, Fold, HeldOut, Round, cross_validate, fit_fold, over_rounds
from penguin_tui.learn.fitted import FittedModel, FittedPart
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan, plan_for, scheme_of
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Ints, Mask
from penguin_tui.results.report import OnProgress
from penguin_tui.results.scores import Interval
from penguin_tui.results.train import Scores
from penguin_tui.spec.requests import TrainRequest

_KEPT_MODELS = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`rounds` has the scores of every round. All else is of the first."""

    plan: Plan
    learner: Learner
    held_out: HeldOut
    rounds: list[Round]
    models: list[FittedModel]
    """The models of the first few splits."""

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

    @cached_property
    def interval(self) -> Interval:
        return self.plan.interval(self.mean.scores.test, self.held_out.losses)

    @cached_property
    def confusion(self) -> Ints:
        size = len(self.data.labels)
        return metrics.cross_table(self.actual, self.predicted, (size, size))

    @cached_property
    def thresholds(self) -> metrics.Thresholds | None:
        """The curves of a target with two classes, when both were tested."""
        leaning, sought = self.held_out.answers.leaning, self.data.goal.positive
        if sought is None or leaning is None or not np.ptp(self.actual):
            return None
        return metrics.thresholds(self.actual == sought, leaning[:, sought])

    @property
    def linked(self) -> Ints:
        """The tested rows' places. A test file's come after those of the user's table."""
        return self.data.positions[self.plan.tested]

    @property
    def which_model(self) -> str:
        """The end of a title, where the model on show is one of several."""
        if self.plan.validation.is_single:
            return ""
        return ", first fold" if self.plan.folds else ", first split"


def evaluate(plan: Plan, learner: Learner, on_progress: OnProgress) -> Evaluation:
    work, splits = partial(_fit_split, plan.data, learner), list(enumerate(plan.first))
    fits, kept = zip(*map_all(work, splits, "Training", on_progress, plan.data.is_big), strict=True)
    held_out = HeldOut(fits, plan.data.goal)
    rounds = [held_out.round, *score_rounds(plan, learner, plan.seeds[1:], on_progress)]
    models = [
        FittedModel(learner, split, parts, len(plan.data.labels))
        for split, parts in zip(plan.first, kept, strict=True)
        if parts
    ]
    return Evaluation(plan, learner, held_out, rounds, models)


def score_rounds(
    plan: Plan, learner: Learner, seeds: range, on_progress: OnProgress
) -> list[Round]:
    work = partial(_score_round, plan, learner)
    return map_all(work, seeds, "Repeating", on_progress, plan.data.is_big)


def _score_round(plan: Plan, learner: Learner, seed: int) -> Round:
    folds = (Fold(plan.data, split) for split in plan.splits(seed))
    return cross_validate(learner, folds, score_train=True).round


def _fit_split(
    data: Dataset, learner: Learner, numbered: tuple[int, Split]
) -> tuple[Fit, tuple[FittedPart, ...]]:
    number, split = numbered
    fit, model = fit_fold(learner, Fold(data, split), score_train=True, chances=True)
    kept = number < (1 if data.is_big else _KEPT_MODELS)
    return fit, model.parts if kept else ()


def evaluation_of(
    run_rows: RunRows, request: TrainRequest, on_progress: OnProgress, reuse: bool = False
) -> Evaluation:
    """The fitted models. With `reuse`, those of the last run serve if it was the same."""
    scheme_of(request)
    learner = learner_for(request)
    data = prepare_for(run_rows, request)
    # A test file may have changed since the last run; the table cannot have.
    outside = map(pd.util.hash_array, (*data.values(data.outside), data.y[data.outside]))
    return remembered(
        run_rows.subset.table,
        "evaluation",
        (request, digest(data.positions, *outside), data.labels),
        lambda: evaluate(plan_for(data, request), learner, on_progress),
        reuse,
    )
