"""Fit contenders on the same folds, on every core, until a deadline."""

import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

import numpy as np

from penguin_tui.errors import FitError
from penguin_tui.jobs.parallel import ordered_map
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.costs import expected_seconds
from penguin_tui.learn.compare.probes import telling_order
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.fit import Fit, Fold, HeldOut, fit_fold, fold_of, over_rounds
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.splitters import Split
from penguin_tui.results.compare import Failure
from penguin_tui.results.figures import Floats
from penguin_tui.results.report import OnProgress, Progress

OUT_OF_TIME = "the time budget ran out"
_KEPT_CELLS = 30_000_000
_WORTH_WORKERS = 0.3


@dataclass(frozen=True, eq=False)
class Entry:
    """A contender's score over all rounds, as training gives it, and its first round's answers."""

    contender: Contender
    score: float
    losses: Floats
    forecast: Floats
    seconds: float


class _OutOfTime(Exception):
    pass


class SharedFolds:
    """A plan's folds, each encoded once. `halved` trains on half of each one's training rows."""

    def __init__(self, plan: Plan, halved: bool = False) -> None:
        self.plan, self._halved = plan, halved
        self._kept: dict[tuple[Any, ...], Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_kept": {}}  # quicker to make again than to send

    def score_all(
        self, contenders: list[Contender], deadline: float, on_progress: OnProgress, what: str
    ) -> Generator[Entry | Failure, None, None]:
        """Each contender's outcome, in order. It stops between two fits."""
        done, plan = 0, self.plan

        def pulse(_: Progress) -> None:
            on_progress(Progress(what, done, len(contenders)))
            if time.monotonic() > deadline:
                raise _OutOfTime

        numbers = range(len(plan.first))
        jobs = [
            (one, seed, number)
            for one in contenders
            for seed in one.seeds(plan)
            for number in numbers
        ]
        heavy = sum(expected_seconds(one, plan) for one in contenders) > _WORTH_WORKERS
        try:
            with closing(ordered_map(self._fit, jobs, what, pulse, heavy)) as fits:
                for one in contenders:
                    rounds = [list(islice(fits, len(numbers))) for _ in one.seeds(plan)]
                    done += 1
                    yield _outcome(one, rounds)
        except _OutOfTime:
            yield from (Failure(one.name, OUT_OF_TIME) for one in contenders[done:])

    def _fit(self, job: tuple[Contender, int, int]) -> Fit | FitError:
        contender, seed, number = job
        fold = self._fold(seed, number, contender.learner.model.scaled)
        if contender.width:
            if ("order", number) not in self._kept:
                self._kept["order", number] = telling_order(fold.x_train, fold.y_train)
            fold = fold.with_inputs(self._kept["order", number][: contender.width])
        if contender.most_rows:
            rows = sample_of(len(fold.y_train), contender.most_rows // (2 if self._halved else 1))
            fold = fold._replace(x_train=fold.x_train[rows], y_train=fold.y_train[rows])
        classes = len(self.plan.data.labels) if seed == self.plan.seeds[0] else 0
        try:
            return fit_fold(contender.learner, fold, classes=classes)[0]
        except FitError as error:
            return error

    def _fold(self, seed: int, number: int, scaled: bool) -> Fold:
        key = seed, number, scaled
        if key in self._kept:
            return self._kept[key]
        if ("splits", seed) not in self._kept:
            self._kept["splits", seed] = self.plan.splits(seed)
        train, test = self._kept["splits", seed][number]
        if self._halved:
            train = train[sample_of(len(train), (len(train) + 1) // 2, seed=number)]
        fold = fold_of(self.plan.data, Split(train, test), scaled)
        if len(self._kept) * fold.x_train.size < _KEPT_CELLS:
            self._kept[key] = fold
        return fold


def _outcome(contender: Contender, rounds: list[list[Fit | FitError]]) -> Entry | Failure:
    if errors := [fit for fits in rounds for fit in fits if isinstance(fit, FitError)]:
        return Failure(contender.name, errors[0].reason)
    held_out = [HeldOut(cast(list[Fit], fits)) for fits in rounds]
    first = held_out[0]
    if not np.isfinite(first.forecast).all():
        return Failure(contender.name, "it gave no finite prediction")
    score = over_rounds([one.round for one in held_out]).scores.test
    seconds = sum(fit.seconds for one in held_out for fit in one.fits)
    return Entry(contender, score, first.losses, first.forecast, seconds)
