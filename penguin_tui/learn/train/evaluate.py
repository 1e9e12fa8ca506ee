"""Fit a learner on every split of a plan, and keep what the views need."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset, Targets, digest, prepare_for
from penguin_tui.learn.encode import Encoder
from penguin_tui.learn.fit import (
    Fit,
    HeldOut,
    Round,
    cross_validate,
    fit_fold,
    fold_of,
    over_rounds,
)
from penguin_tui.learn.learner import Estimator, Learner, learner_for
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan, plan_for, scheme_of
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Ints, Mask
from penguin_tui.results.report import OnProgress
from penguin_tui.results.scores import Interval
from penguin_tui.spec.requests import TrainRequest

_KEPT_MODELS = 5


class FittedModel(NamedTuple):
    split: Split
    encoder: Encoder
    estimator: Estimator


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
        return self.held_out.predicted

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
    def interval(self) -> Interval:
        return self.plan.interval(self.mean.scores.test, self.held_out.losses)

    @cached_property
    def confusion(self) -> Ints:
        size = len(self.data.labels)
        return metrics.cross_table(self.actual, self.predicted, (size, size))

    @cached_property
    def positive(self) -> int | None:
        """Of two classes, the one sought: the rarer, or the second of two that are level."""
        if len(self.data.labels) != 2:
            return None
        first, second = np.bincount(self.data.y)
        return int(second <= first)

    @cached_property
    def thresholds(self) -> metrics.Thresholds | None:
        """The curves of a target with two classes, when both were tested."""
        probabilities, margins = self.held_out.probabilities, self.held_out.margins
        leaning, sought = margins if probabilities is None else probabilities, self.positive
        if sought is None or leaning is None or not np.ptp(self.actual):
            return None
        if probabilities is None:
            leaning = leaning - leaning[:, ::-1]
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
    fits, models = zip(
        *map_all(work, splits, "Training", on_progress, plan.data.is_big), strict=True
    )
    held_out = HeldOut(fits)
    rounds = [held_out.round, *score_rounds(plan, learner, plan.seeds[1:], on_progress)]
    return Evaluation(plan, learner, held_out, rounds, [model for model in models if model])


def score_rounds(
    plan: Plan, learner: Learner, seeds: range, on_progress: OnProgress
) -> list[Round]:
    work = partial(_score_round, plan, learner)
    return map_all(work, seeds, "Repeating", on_progress, plan.data.is_big)


def _score_round(plan: Plan, learner: Learner, seed: int) -> Round:
    folds = (fold_of(plan.data, split, learner.model.scaled) for split in plan.splits(seed))
    return cross_validate(learner, folds, score_train=True).round


def _fit_split(
    data: Dataset, learner: Learner, numbered: tuple[int, Split]
) -> tuple[Fit, FittedModel | None]:
    number, split = numbered
    fold = fold_of(data, split, learner.model.scaled)
    fit, estimator = fit_fold(learner, fold, score_train=True, classes=len(data.labels))
    kept = number < (1 if data.is_big else _KEPT_MODELS)
    return fit, FittedModel(split, fold.encoder, estimator) if kept else None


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
