"""The finished models: their ranking, which of them tie, and the records that they set."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.bench import Bench, Failure, Result
from penguin_tui.learn.prepare import Targets
from penguin_tui.report import Floats, Mask


class Ensemble(NamedTuple):
    """The plain mean of some models' out-of-fold forecasts."""

    attempt: int
    members: tuple[Result, ...]
    score: float
    loss: float


def answers(actual: Targets, forecast: Floats) -> Targets:
    return forecast.argmax(axis=1) if metrics.is_classes(actual) else forecast[:, 0]


def standard_error(bench: Bench, values: Floats, rows: Mask | None = None) -> float:
    """Of the mean of a value for each tested row, or each of `rows`. A group counts as one."""
    deviations = values - values.mean()
    if bench.plan.scheme == "groups" and bench.data.keys is not None:
        tested = bench.tested if rows is None else bench.tested[rows]
        groups = np.unique(bench.data.keys[tested], return_inverse=True)[1]
        deviations = np.bincount(groups, deviations)
    units = len(deviations)
    return math.sqrt((deviations**2).sum() * units / max(units - 1, 1)) / len(values)


def differs(bench: Bench, worse: Targets, better: Targets) -> bool:
    """Whether the second answers beat the first by more than luck, row for row."""
    gaps = metrics.losses(bench.actual, worse) - metrics.losses(bench.actual, better)
    return bool(gaps.mean() > metrics.Z * standard_error(bench, gaps))


@dataclass(frozen=True, eq=False)
class Board:
    bench: Bench
    results: tuple[Result, ...]
    """In the order of trying, which starts with the baseline."""
    failures: tuple[Failure, ...]

    @property
    def classes(self) -> bool:
        return bool(self.bench.data.labels)

    def loss(self, forecast: Floats) -> float:
        """Log loss, or RMSE."""
        if self.classes:
            return float(metrics.log_losses(self.bench.actual, forecast).mean())
        return math.sqrt(metrics.losses(self.bench.actual, forecast[:, 0]).mean())

    def loss_error(self, result: Result) -> float:
        """The standard error of `loss`."""
        actual = self.bench.actual
        if self.classes:
            return standard_error(self.bench, metrics.log_losses(actual, result.forecast))
        squares = metrics.losses(actual, result.predicted)
        return standard_error(self.bench, squares) / (2 * self.losses[result] or 1)

    def interval(self, result: Result) -> tuple[float, float]:
        actual = self.bench.actual
        return metrics.interval(result.score, actual, metrics.losses(actual, result.predicted))

    @cached_property
    def losses(self) -> dict[Result, float]:
        return {result: self.loss(result.forecast) for result in self.results}

    @cached_property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda one: (-round(one.score, 12), self.losses[one]))

    @cached_property
    def tied(self) -> set[Result]:
        """The best, and those that cannot be told from it."""
        best = self.ranked[0].predicted
        return {one for one in self.results if not differs(self.bench, one.predicted, best)}

    @cached_property
    def ensembles(self) -> list[Ensemble]:
        """At each record after the first, and at the last attempt."""
        losses = list(self.losses.values())
        return [
            self._ensemble(attempt)
            for attempt in range(1, len(losses))
            if losses[attempt] < min(losses[:attempt]) or attempt == len(losses) - 1
        ]

    def _ensemble(self, attempt: int) -> Ensemble:
        """Of the best two or three so far, whichever does better."""
        best = sorted(self.results[: attempt + 1], key=self.losses.__getitem__)
        actual, tried = self.bench.actual, []
        for members in (best[:2], best[:3]):
            forecast = np.mean([one.forecast for one in members], axis=0)
            score = metrics.score(actual, answers(actual, forecast))
            tried.append(Ensemble(attempt, tuple(members), score, self.loss(forecast)))
        return min(tried, key=lambda one: one.loss)
