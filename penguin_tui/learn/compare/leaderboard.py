"""The finished models: their ranking, which of them tie, and the records that they set."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from penguin_tui.learn import metrics, stats
from penguin_tui.learn.compare.folds import Entry
from penguin_tui.learn.dataset import Targets
from penguin_tui.learn.splits import Plan
from penguin_tui.results.compare import Ensemble, Failure, RankedModel
from penguin_tui.results.figures import Floats
from penguin_tui.results.scores import LOG_LOSS, RMSE, Metric


def answers(actual: Targets, forecast: Floats) -> Targets:
    return forecast.argmax(axis=1) if metrics.is_classes(actual) else forecast[:, 0]


@dataclass(frozen=True, eq=False)
class Leaderboard:
    plan: Plan
    entries: tuple[Entry, ...]
    """They are in the order of trying, which starts with the baseline."""
    failures: tuple[Failure, ...]

    @property
    def loss_metric(self) -> Metric:
        return LOG_LOSS if self.plan.data.labels else RMSE

    def _row_losses(self, forecast: Floats) -> Floats:
        if self.loss_metric is LOG_LOSS:
            return metrics.log_losses(self.plan.actual, forecast)
        return metrics.losses(self.plan.actual, forecast[:, 0])

    def loss(self, forecast: Floats) -> float:
        mean = float(self._row_losses(forecast).mean())
        return mean if self.loss_metric is LOG_LOSS else math.sqrt(mean)

    @cached_property
    def losses(self) -> dict[Entry, float]:
        return {entry: self.loss(entry.forecast) for entry in self.entries}

    @cached_property
    def ranked(self) -> list[Entry]:
        return sorted(self.entries, key=lambda one: (-round(one.score, 12), self.losses[one]))

    @cached_property
    def ranking(self) -> list[RankedModel]:
        return list(map(self._ranked_model, self.ranked))

    def _ranked_model(self, entry: Entry) -> RankedModel:
        assert entry.contender.request is not None
        plan, loss = self.plan, self.losses[entry]
        error = stats.standard_error(self._row_losses(entry.forecast), plan.units)
        return RankedModel(
            request=entry.contender.request,
            score=entry.score,
            interval=plan.interval(entry.score, entry.losses),
            loss=loss,
            loss_error=error if self.loss_metric is LOG_LOSS else error / (2 * loss or 1),
            tied=not stats.is_worse(entry.losses, self.ranked[0].losses, plan.units),
            own=entry.contender.own,
            attempt=self.entries.index(entry) + 1,
            seconds=entry.seconds,
        )

    @cached_property
    def ensembles(self) -> list[Ensemble]:
        """One at each record after the first, and one at the last attempt."""
        losses = list(self.losses.values())
        return [
            self._ensemble(attempt)
            for attempt in range(1, len(losses))
            if losses[attempt] < min(losses[:attempt]) or attempt == len(losses) - 1
        ]

    def _ensemble(self, attempt: int) -> Ensemble:
        """The mean of the best two or three so far, whichever does better."""
        best = sorted(self.entries[: attempt + 1], key=self.losses.__getitem__)
        actual, tried = self.plan.actual, []
        for members in (best[:2], best[:3]):
            forecast = np.mean([one.forecast for one in members], axis=0)
            names = [one.contender.request.model_label for one in members if one.contender.request]
            score = metrics.score(actual, answers(actual, forecast))
            tried.append(Ensemble(attempt, names, score, self.loss(forecast)))
        return min(tried, key=lambda one: one.loss)
