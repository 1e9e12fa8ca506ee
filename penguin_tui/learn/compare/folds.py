"""Fit contenders on the same folds, on every core, until a deadline."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np
from scipy.special import softmax

from penguin_tui.errors import FitError, SettingError
from penguin_tui.jobs.parallel import map_all, ordered_map
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.costs import expected_seconds
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.compare.probes import telling_order
from penguin_tui.learn.encode import input_count
from penguin_tui.learn.fit import Encoded, Fit, Fold, fit_fold
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.metrics import Answers
from penguin_tui.learn.splits import Plan
from penguin_tui.results.compare import Failure
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.report import OnProgress, Progress

OUT_OF_TIME = "the time budget ran out"
_KEPT_CELLS = 60_000_000
_WORTH_WORKERS = 0.3


class _OutOfTime(Exception):
    pass


class SharedFolds:
    """A plan's folds, each encoded once for all contenders, as far as memory allows."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._folds: dict[tuple[int, int, int | None], Fold] = {}
        self._kept: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_folds": {}, "_kept": {}}  # quicker to make again than to send

    def score_all(
        self, contenders: Sequence[Contender], deadline: float, on_progress: OnProgress, what: str
    ) -> Generator[Entry | Failure, None, None]:
        """Each contender's outcome, in order. It stops between two fits."""
        done, plan = 0, self.plan

        def pulse(_: Progress) -> None:
            on_progress(Progress(what, done, len(contenders)))
            if time.monotonic() > deadline:
                raise _OutOfTime

        numbers = range(len(plan.first))
        jobs = [(one, seed, at) for one in contenders for seed in one.seeds(plan) for at in numbers]
        heavy = sum(expected_seconds(one, plan) for one in contenders) > _WORTH_WORKERS
        try:
            if heavy:
                self._encode([one.learner for one in contenders if not one.most_rows], pulse)
            with closing(ordered_map(self._fit, jobs, what, pulse, heavy)) as fits:
                for one in contenders:
                    rounds = [list(islice(fits, len(numbers))) for _ in one.seeds(plan)]
                    done += 1
                    yield _outcome(one, plan, rounds)
        except _OutOfTime:
            yield from (Failure(one.name, OUT_OF_TIME) for one in contenders[done:])

    def _encode(self, learners: list[Learner], on_progress: OnProgress) -> None:
        """Encode the first round here, or every process would, and again for each later batch."""
        data, seed = self.plan.data, self.plan.seeds[0]
        new = {one.model.style: one for one in learners if one.model.style not in self._kept}
        widths = sum(input_count(data, style) for style in new)
        cells = widths * sum(len(train) + len(test) for train, test in self.plan.first)
        if new and cells + self._cells() < _KEPT_CELLS:
            keys = [(seed, number, None) for number in range(len(self.plan.first))]
            work, folds = partial(_prepared, list(new.values())), [self._fold(*key) for key in keys]
            self._folds |= zip(keys, map_all(work, folds, "Encoding", on_progress), strict=True)
            self._kept |= dict.fromkeys(new)

    def _fit(self, job: tuple[Contender, int, int]) -> Fit | FitError:
        contender, seed, number = job
        fold = self._fold(seed, number, contender.most_rows)

        def most_telling(whole: Encoded) -> Ints:
            if (key := ("order", fold)) not in self._kept:
                self._kept[key] = telling_order(whole.x_train, fold.y_train)
            return self._kept[key][: contender.width]

        try:
            narrowed = fold.with_inputs(most_telling) if contender.width else fold
            return fit_fold(contender.learner, narrowed, chances=True)[0]
        except FitError as error:
            return error

    def _fold(self, seed: int, number: int, most_rows: int | None) -> Fold:
        if ("splits", seed) not in self._kept:
            self._kept["splits", seed] = self.plan.splits(seed)
        split = self._kept["splits", seed][number]
        key = seed, number, most_rows if most_rows and most_rows < len(split.train) else None
        if key not in self._folds:
            if self._cells() > _KEPT_CELLS:
                self._folds, self._kept = {}, {}
            self._folds[key] = Fold(self.plan.data, split.sampled(most_rows or len(split.train)))
        return self._folds[key]

    def _cells(self) -> int:
        return sum(fold.cells for fold in self._folds.values())


def _prepared(learners: list[Learner], fold: Fold) -> Fold:
    with suppress(FitError):  # each fit will meet it again, and say so
        fold.prepared(*learners)
    return fold


def _outcome(
    contender: Contender, plan: Plan, found: list[list[Fit | FitError]]
) -> Entry | Failure:
    if errors := [fit for fits in found for fit in fits if isinstance(fit, FitError)]:
        return Failure(contender.name, errors[0].reason)
    rounds = cast(list[list[Fit]], found)
    has_chances = all(fit.answers.margins is None for fit in rounds[0])
    # The saved ensemble is fitted on every row, which may be more than this model can take.
    rows = plan.data.counts.used + plan.data.counts.left_out.get("unsampled", 0)
    blends = has_chances and rows <= (contender.learner.model.most_rows or rows)
    entry = Entry(
        contender, plan, rounds if has_chances else list(map(_calibrated, rounds)), blends
    )
    if not np.isfinite(entry.forecast).all():
        return Failure(contender.name, "it gave no finite prediction")
    try:
        entry.judged(plan.data.goal)
    except SettingError as error:
        if not plan.given:
            raise
        return Failure(contender.name, str(error))
    return entry


def _calibrated(fits: list[Fit]) -> list[Fit]:
    """The same fits, with probabilities in place of their margins."""
    margins = metrics.joined([fit.answers for fit in fits]).margins
    assert margins is not None
    factor = stats.sharpness(margins, np.concatenate([fit.actual for fit in fits]))
    return [
        fit._replace(
            answers=Answers(said.predicted, softmax(cast(Floats, said.margins) * factor, 1))
        )
        for fit in fits
        for said in [fit.answers]
    ]
