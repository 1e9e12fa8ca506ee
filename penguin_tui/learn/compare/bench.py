"""Fit contenders on the same folds, on every core, until a deadline."""

import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.costs import expected_seconds
from penguin_tui.learn.compare.probes import telling_order
from penguin_tui.learn.encode import Fold, encode
from penguin_tui.learn.evaluate import probabilities_of
from penguin_tui.learn.parallel import ordered_map
from penguin_tui.learn.pipeline import Estimator
from penguin_tui.learn.prepare import Targets, sample_of
from penguin_tui.learn.splits import Plan, Split
from penguin_tui.report import Floats, Ints, OnProgress, Progress

OUT_OF_TIME = "the time budget ran out"
_KEPT_CELLS = 30_000_000
_WORTH_WORKERS = 0.3


@dataclass(frozen=True, eq=False)
class Result:
    """`score` is the mean over all folds, as training gives it. Arrays are the first round's."""

    contender: Contender
    score: float
    predicted: Targets
    forecast: Floats
    """For each tested row, a probability for each class, or the one predicted number."""
    seconds: float


class Failure(NamedTuple):
    name: str
    reason: str


class _Fit(NamedTuple):
    score: float
    predicted: Targets
    forecast: Floats
    is_margin: bool
    seconds: float


class _OutOfTime(Exception):
    pass


class Bench:
    """A plan's folds, each encoded once. `halved` trains on half of each one's training rows."""

    def __init__(self, plan: Plan, halved: bool = False) -> None:
        self.plan, self.data, self._halved = plan, plan.data, halved
        self.splits = plan.splits(plan.seeds[0])
        self.tested: Ints = np.concatenate([split.test for split in self.splits])
        self.actual: Targets = self.data.y[self.tested]
        self._kept: dict[tuple[Any, ...], Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_kept": {}}  # quicker to make again than to send

    def race(
        self, contenders: list[Contender], deadline: float, on_progress: OnProgress, what: str
    ) -> Generator[Result | Failure, None, None]:
        """Each contender's outcome, in order. It stops between two fits."""
        done = 0

        def pulse(_: Progress) -> None:
            on_progress(Progress(what, done, len(contenders)))
            if time.monotonic() > deadline:
                raise _OutOfTime

        jobs = [
            [
                (contender, seed, number)
                for seed in contender.seeds(self.plan)
                for number in range(len(self.splits))
            ]
            for contender in contenders
        ]
        every = [job for own in jobs for job in own]
        heavy = sum(expected_seconds(one, self.plan) for one in contenders) > _WORTH_WORKERS
        try:
            with closing(ordered_map(self._try, every, what, pulse, heavy)) as fits:
                for contender, own in zip(contenders, jobs, strict=True):
                    outcome = self._outcome(contender, list(islice(fits, len(own))))
                    done += 1
                    yield outcome
        except _OutOfTime:
            yield from (Failure(one.name, OUT_OF_TIME) for one in contenders[done:])

    def _outcome(self, contender: Contender, tried: list[_Fit | str]) -> Result | Failure:
        fits = [fit for fit in tried if isinstance(fit, _Fit)]
        if len(fits) < len(tried):
            return Failure(contender.name, next(fit for fit in tried if isinstance(fit, str)))
        first = fits[: len(self.splits)]
        forecast = np.concatenate([fit.forecast for fit in first])
        return Result(
            contender,
            metrics.mean_score([fit.score for fit in fits]),
            np.concatenate([fit.predicted for fit in first]),
            _as_probabilities(forecast, self.actual) if first[0].is_margin else forecast,
            sum(fit.seconds for fit in fits),
        )

    def _try(self, job: tuple[Contender, int, int]) -> _Fit | str:
        try:
            return self._fit(*job)
        except SettingError as error:
            return str(error).partition("cannot be fitted: ")[2].split(";")[0] or str(error)

    def _fit(self, contender: Contender, seed: int, number: int) -> _Fit:
        learner, classes = contender.learner, len(self.data.labels)
        _, x, y, x_test, y_test = self._fold(seed, number, learner.model.scaled)
        if contender.width:
            if ("order", number) not in self._kept:
                self._kept["order", number] = telling_order(x, y)
            columns = self._kept["order", number][: contender.width]
            x, x_test = x[:, columns], x_test[:, columns]
        if contender.most_rows:
            rows = sample_of(len(x), contender.most_rows // (1 + self._halved))
            x, y = x[rows], y[rows]
        started = time.perf_counter()
        estimator = learner.fit(x, y)
        predicted = learner.predict(estimator, x_test)
        with learner.explained():
            forecast = (
                probabilities_of(estimator, x_test, classes) if classes else predicted[:, None]
            )
            is_margin = forecast is None
            if forecast is None:
                forecast = _margins(estimator, x_test, classes)
        if not np.isfinite(forecast).all():
            raise SettingError("it gave no finite prediction")
        if seed != self.plan.seeds[0]:
            forecast = forecast[:0]
        score = metrics.score(y_test, predicted)
        return _Fit(score, predicted, forecast, is_margin, time.perf_counter() - started)

    def _fold(self, seed: int, number: int, scaled: bool) -> Fold:
        key = seed, number, scaled
        if key in self._kept:
            return self._kept[key]
        if ("splits", seed) not in self._kept:
            self._kept["splits", seed] = self.plan.splits(seed)
        train, test = self._kept["splits", seed][number]
        if self._halved:
            train = train[sample_of(len(train), (len(train) + 1) // 2, seed=number)]
        fold = encode(self.data, Split(train, test), scaled)
        if len(self._kept) * fold.x_train.size < _KEPT_CELLS:
            self._kept[key] = fold
        return fold


def _margins(estimator: Estimator, x: Floats, classes: int) -> Floats:
    """A column for every class; one that the training rows lacked is far behind."""
    known = estimator.decision_function(x)
    known = np.column_stack([-known, known]) if known.ndim == 1 else known
    margins = np.full((len(x), classes), known.min() - 1)
    margins[:, estimator.classes_] = known
    return margins


def _as_probabilities(margins: Floats, actual: Ints) -> Floats:
    """Temperature scaling: one number, fitted out of fold, that leaves every answer as it was."""

    def at(log_sharpness: float) -> Floats:
        return softmax(margins * np.exp(log_sharpness), axis=1)

    best = minimize_scalar(
        lambda value: metrics.log_losses(actual, at(value)).mean(),
        bounds=(-4, 2),
        options={"xatol": 0.02},
    )
    return at(best.x)
