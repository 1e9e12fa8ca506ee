"""The finished models: their ranking, their blend, which of them tie, and the winner's luck."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from penguin_tui.learn import stats
from penguin_tui.learn.compare.blend import ensemble_of, greedy_weights, unflattered
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.splits import Plan
from penguin_tui.results.compare import Failure, RankedModel
from penguin_tui.results.figures import Ints
from penguin_tui.results.scores import LOG_LOSS, RMSE
from penguin_tui.spec.requests import TrainRequest

_RESAMPLES = 200


@dataclass(frozen=True, eq=False)
class Leaderboard:
    plan: Plan
    goal: Goal
    """What the models are ranked by."""
    entries: tuple[Entry, ...] = ()
    """The finalists, in the order of trying, which starts with the baseline."""
    heat: tuple[Entry, ...] = ()
    unsampled: tuple[Entry, ...] = ()
    """The user's own runs that were trained as the user ran them, and not on the board's folds."""
    failures: tuple[Failure, ...] = ()
    blends: bool = False
    """Whether the finalists are all in, so that there is an ensemble to make."""

    @cached_property
    def loss_goal(self) -> Goal:
        return self.goal.by(LOG_LOSS if self.plan.data.labels else RMSE)

    def loss(self, entry: Entry) -> float:
        return entry.judged(self.loss_goal).score

    @cached_property
    def _members(self) -> list[Entry]:
        return [one for one in self.entries if one.blends and self.blends]

    @cached_property
    def _blend(self) -> tuple[Ints, float]:
        return greedy_weights(self._members)

    @property
    def blend_loss(self) -> float:
        return self._blend[1]

    @cached_property
    def ensemble(self) -> Entry | None:
        return ensemble_of(self._members, self._blend[0]) if len(self._members) > 1 else None

    @cached_property
    def leaders(self) -> dict[str, tuple[TrainRequest, float]]:
        """For each model in the blend, its best settings and its share."""
        found: dict[str, tuple[TrainRequest, float]] = {}
        shares = dict(zip(self._members, self._blend[0] / self._blend[0].sum(), strict=True))
        for entry in self._in_order(self._members):
            if request := entry.contender.request:
                best, share = found.get(request.model, (request, 0.0))
                found[request.model] = best, share + shares[entry]
        return {name: pair for name, pair in found.items() if pair[1]}

    def _in_order(self, entries: list[Entry]) -> list[Entry]:
        def rank(entry: Entry) -> tuple[float, float]:
            return -round(self.goal.metric.merit(entry.judged(self.goal).score), 12), self.loss(
                entry
            )

        return sorted(entries, key=rank)

    @cached_property
    def on_the_folds(self) -> list[Entry]:
        """The finalists and their ensemble, best first."""
        return self._in_order([*self.entries, *filter(None, [self.ensemble])])

    @cached_property
    def ranked(self) -> list[Entry]:
        """Once the final is over, those that got no further than the heat come last."""
        final = self._in_order([*self.on_the_folds, *self.unsampled])
        seen = {one.contender for one in final}
        others = [one for one in self.heat if one.contender.request and one.contender not in seen]
        if not self.blends:
            return self._in_order([*final, *others])
        return [*final, *self._in_order(others)]

    @cached_property
    def ranking(self) -> list[RankedModel]:
        return list(map(self._ranked_model, self.ranked))

    def _ranked_model(self, entry: Entry) -> RankedModel:
        assert entry.contender.request is not None
        plan, quoted, by_loss = entry.plan, self.plan.data.goal, entry.judged(self.loss_goal)
        error = stats.standard_error(by_loss.losses, plan.units)
        goals = quoted, quoted.plain, self.loss_goal
        tried = (*self.entries, self.ensemble)
        return RankedModel(
            request=entry.contender.request,
            scores={goal.metric: entry.judged(goal).score for goal in goals},
            interval=entry.judged(quoted).interval,
            loss_error=error if plan.data.labels else error / (2 * by_loss.score or 1),
            tied=self._ties(entry),
            own=entry.contender.own,
            attempt=tried.index(entry) + 1 if entry in tried else None,
            rows=sum(map(len, plan.first[0])) if plan.given else len(plan.data),
            final=entry not in self.heat,
            seconds=entry.seconds,
        )

    def _ties(self, entry: Entry) -> bool:
        best = self.ranked[0]
        if entry.plan is not best.plan:  # other rows allow no pairing
            merits = map(self.goal.metric.merit, entry.judged(self.goal).interval)
            reaches = max(merits) >= self.goal.metric.merit(best.judged(self.goal).score)
            return reaches and entry not in self.heat
        own, others = (one.judged(self.goal).losses for one in (entry, best))
        return not stats.is_worse(own, others, best.plan.units)

    def honest_score(self, winner: Entry) -> float:
        """The quoted score of the best on the folds, less what it owes to having been picked."""
        plan, quoted = self.plan, self.plan.data.goal
        score = winner.judged(quoted).score
        if winner.plan is not plan:
            return score
        losses, shown = (
            np.array([one.judged(goal).losses for one in self.entries])
            for goal in (self.goal, quoted)
        )
        if winner is not self.ensemble:
            luck = stats.optimism(losses, plan.units, _RESAMPLES, shown)
        else:  # choosing the weights is the pick, and includes that of any single model
            fair = quoted.losses(plan.actual, quoted.decided(unflattered(self._members)))
            luck = max(float((fair - winner.judged(quoted).losses).mean()), 0.0)
        return quoted.worsened(score, luck, plan.actual)
