"""What the ceiling rests on: a blend of every model and probe, and how it does on fewer rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import nnls

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.folds import OUT_OF_TIME, Entry, SharedFolds
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.compare.probes import probes_for
from penguin_tui.learn.dataset import Targets
from penguin_tui.learn.encode import input_count
from penguin_tui.results.compare import Failure
from penguin_tui.results.figures import Floats
from penguin_tui.results.report import OnProgress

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
    """The blend of only its main members, as they were and as trained on half the rows."""
    complete: bool
    """Whether there was time for flexible models, the probes and the halves."""


def gather(
    board: Leaderboard, folds: SharedFolds, deadline: float, on_progress: OnProgress
) -> Evidence:
    data, failures = board.plan.data, list[Failure]()

    def finished(on: SharedFolds, contenders: list[Contender], what: str) -> list[Entry]:
        outcomes = list(on.score_all(contenders, deadline, on_progress, what))
        failures.extend(one for one in outcomes if isinstance(one, Failure))
        return [one for one in outcomes if isinstance(one, Entry)]

    probes = finished(folds, probes_for(data, input_count(data)), "Probing")
    members = [*board.entries, *probes]
    forecast, weights = blend(board, members)
    base = board.entries[0].forecast
    influence = weights * [np.linalg.norm(one.forecast - base) for one in members]
    main = {
        replace(members[at].contender, request=None): at
        for at in np.argsort(-influence, kind="stable")[:_REFITTED]
        if influence[at] > _LEAST_INFLUENCE * influence.sum()
    }
    halves = finished(SharedFolds(board.plan, halved=True), list(main), "Halving")
    refitted = [main[half.contender] for half in halves]
    shares = weights[refitted] * influence.sum() / (influence[refitted].sum() or 1)

    def weighed(entries: list[Entry]) -> Floats:
        moves = (share * (one.forecast - base) for share, one in zip(shares, entries, strict=True))
        return _valid(board, sum(moves, base))

    flexible = any(one.contender.learner.model.flexible for one in board.entries)
    return Evidence(
        board=board,
        probes=tuple(probes),
        blend=forecast,
        on_all_rows=weighed([members[at] for at in refitted]),
        on_half_the_rows=weighed(halves),
        complete=flexible and all(one.reason != OUT_OF_TIME for one in failures),
    )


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
