"""What the ceiling rests on: a blend of every model and probe, and how it does on fewer rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import nnls

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.bench import OUT_OF_TIME, Bench, Failure, Result
from penguin_tui.learn.compare.board import Board
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.costs import input_count
from penguin_tui.learn.compare.probes import probes_for
from penguin_tui.learn.prepare import Targets
from penguin_tui.report import Floats, OnProgress

_PARTS = 5
_RIDGE = 2.0
_REFITTED = 3
_LEAST_SWAY = 0.1
_FLEXIBLE = {"forest", "boosting"}


@dataclass(frozen=True, eq=False)
class Evidence:
    board: Board
    probes: tuple[Result, ...]
    blend: Floats
    on_all_rows: Floats
    on_half_the_rows: Floats
    """The blend of only its main members, as they were and as trained on half the rows."""
    complete: bool
    """Whether there was time for flexible models, the probes and the halves."""


def gather(board: Board, deadline: float, on_progress: OnProgress) -> Evidence:
    bench, failures = board.bench, list[Failure]()

    def finished(on: Bench, contenders: list[Contender], what: str) -> list[Result]:
        outcomes = list(on.race(contenders, deadline, on_progress, what))
        failures.extend(one for one in outcomes if isinstance(one, Failure))
        return [one for one in outcomes if isinstance(one, Result)]

    probes = finished(bench, probes_for(bench.data, input_count(bench.data)), "Probing")
    members = [*board.results, *probes]
    forecast, weights = blend(board, members)
    base = board.results[0].forecast
    sway = weights * [np.linalg.norm(one.forecast - base) for one in members]
    main = {
        replace(members[at].contender, experiment=None): at
        for at in np.argsort(-sway, kind="stable")[:_REFITTED]
        if sway[at] > _LEAST_SWAY * sway.sum()
    }
    halves = finished(Bench(bench.plan, halved=True), list(main), "Halving")
    refitted = [main[half.contender] for half in halves]
    shares = weights[refitted] * sway.sum() / (sway[refitted].sum() or 1)

    def weighed(results: list[Result]) -> Floats:
        moves = (share * (one.forecast - base) for share, one in zip(shares, results, strict=True))
        return _valid(board, sum(moves, base))

    flexible = any(one.contender.learner.model.name in _FLEXIBLE for one in board.results)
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


def blend(board: Board, members: list[Result]) -> tuple[Floats, Floats]:
    """Stacked forecasts and the mean weights. No row is blended by weights that it helped fit."""
    base = board.results[0].forecast
    wanted = outcomes_of(board.bench.actual, base) - base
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


def _valid(board: Board, forecast: Floats) -> Floats:
    """Weights may add up to more than 1, which sharpens probabilities past their bounds."""
    if not board.classes:
        return forecast
    clipped = np.clip(forecast, 1e-6, None)
    return clipped / clipped.sum(axis=1, keepdims=True)
