"""What the ceiling rests on: a blend of every model and probe, and how it does on fewer rows."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import nnls

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.compare.folds import OUT_OF_TIME, SharedFolds
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.compare.schedule import Race
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.splits import Plan
from penguin_tui.results.compare import Failure
from penguin_tui.results.figures import Floats
from penguin_tui.results.report import OnProgress

_DEADLINE = 0.97
_ENOUGH_TESTED = 2000
_PARTS = 5
_RIDGE = 2.0
_REFITTED = 3
_LEAST_INFLUENCE = 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    board: Leaderboard
    probes: tuple[Entry, ...]
    blend: Floats
    on_all_rows: Floats
    on_half_the_rows: Floats
    """The blend of only its main members, as they were and as trained on half the rows.

    Of many tested rows, they cover only the last.
    """
    complete: bool
    """Whether there was time for flexible models, the probes and the halves."""

    @property
    def best(self) -> Entry:
        """The finalist or ensemble with the best accuracy or R²."""
        return max(self.board.on_the_folds, key=lambda one: one.score)

    @property
    def blend_answers(self) -> Targets:
        return metrics.answers_from(self.blend, len(self.board.plan.data.labels)).predicted


def gather(race: Race, on_progress: OnProgress) -> Evidence:
    board, failures = race.board, list[Failure]()
    deadline = race.started + _DEADLINE * race.budget

    def finished(on: SharedFolds, contenders: list[Contender], what: str) -> list[Entry]:
        outcomes = list(on.score_all(contenders, deadline, on_progress, what))
        failures.extend(one for one in outcomes if isinstance(one, Failure))
        return [one for one in outcomes if isinstance(one, Entry)]

    probes = finished(race.folds, race.probes, "Probing")
    members = [*board.entries, *probes]
    forecast, weights = blend(board, members)
    base = board.entries[0].forecast
    influence = weights * [np.linalg.norm(one.forecast - base) for one in members]
    main = {
        _halved(members[at].contender): at
        for at in np.argsort(-influence, kind="stable")[:_REFITTED]
        if influence[at] > _LEAST_INFLUENCE * influence.sum()
    }
    plan = _with_half_the_rows(board.plan)
    halves = finished(SharedFolds(plan), list(main), "Halving")
    refitted, last = [main[half.contender] for half in halves], slice(-len(plan.tested), None)
    shares = weights[refitted] * influence.sum() / (influence[refitted].sum() or 1)

    def weighed(entries: list[Entry]) -> Floats:
        pairs = zip(shares, entries, strict=True)
        moves = (share * (one.forecast[last] - base[last]) for share, one in pairs)
        return _valid(board, sum(moves, base[last]))

    flexible = any(one.contender.learner.model.flexible for one in board.entries)
    return Evidence(
        board=board,
        probes=tuple(probes),
        blend=forecast,
        on_all_rows=weighed([members[at] for at in refitted]),
        on_half_the_rows=weighed(halves),
        complete=flexible and all(one.reason != OUT_OF_TIME for one in failures),
    )


def _halved(contender: Contender) -> Contender:
    return replace(
        contender, request=None, most_rows=contender.most_rows and contender.most_rows // 2
    )


def _with_half_the_rows(plan: Plan) -> Plan:
    """The last folds, as many as test enough rows, each with half of its training rows."""
    kept = math.ceil(_ENOUGH_TESTED / len(plan.first[0].test))
    halves = [one.sampled((len(one.train) + 1) // 2, seed=at) for at, one in enumerate(plan.first)]
    return plan.only(halves[-kept:])


def outcomes_of(actual: Targets, like: Floats) -> Floats:
    """The forecast that would have been perfect."""
    return np.eye(like.shape[1])[actual] if metrics.is_classes(actual) else actual[:, None]


def blend(board: Leaderboard, members: list[Entry]) -> tuple[Floats, Floats]:
    """Stacked forecasts and the mean weights. No row is blended by weights that it helped fit."""
    base = board.entries[0].forecast
    wanted = outcomes_of(board.plan.actual, base) - base
    offered = np.stack([one.forecast - base for one in members], axis=-1)
    forecast, weights = base.copy(), []
    # Without it, a member that barely leaves the baseline could take a huge weight by chance.
    ridge = np.eye(len(members)) * np.sqrt(_RIDGE * (wanted**2).mean())
    for part in np.array_split(np.arange(len(base)), min(_PARTS, len(base))):
        others = np.delete(offered, part, axis=0).reshape(-1, len(members))
        goal = np.delete(wanted, part, axis=0).ravel()
        found = nnls(np.vstack([others, ridge]), np.append(goal, 0 * ridge[0]), maxiter=1000)[0]
        forecast[part] += offered[part] @ found
        weights.append(found)
    return _valid(board, forecast), np.mean(weights, axis=0)


def _valid(board: Leaderboard, forecast: Floats) -> Floats:
    """Weights may add up to more than 1, which sharpens probabilities past their bounds."""
    if not board.plan.data.labels:
        return forecast
    clipped = np.clip(forecast, 1e-6, None)
    return clipped / clipped.sum(axis=1, keepdims=True)
