"""An interval for the best score that the features allow. docs/ceiling.md gives the reasoning."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from penguin_tui.learn import metrics
from penguin_tui.learn.checks import twinned
from penguin_tui.learn.compare.bench import Bench
from penguin_tui.learn.compare.board import answers, differs, standard_error
from penguin_tui.learn.compare.evidence import Evidence, outcomes_of
from penguin_tui.report import Floats, Mask

Verdict = Literal[
    "near the limit", "room left", "too few rows", "too many twins", "too little time"
]
_RESAMPLES = 200
_ONE_SIDED = 1.645 / metrics.Z
"""The ceiling is above any score reached, so a one-sided 95% bound will do for its low end."""
_DOUBLINGS_TO_COME = 1 / (math.sqrt(2) - 1)
"""If excess error falls as 1/sqrt(rows), all later doublings are worth this many of the last."""
_BENEFIT_OF_DOUBT = 0.5
"""Standard errors added to the measured gain of the last doubling."""
_MOST_UNSEEN = 0.9
_NEAR = 0.05
_WORTH_HAVING = 0.01


class Reach(NamedTuple):
    """The score of picking the best model, probe or blend, less its luck, and its bounds."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Ceiling:
    low: float
    high: float
    verdict: Verdict
    blend: float
    reach: Reach
    blending_gain: float
    doubling_gain: float
    """As shares of the squared error that is left."""
    unseen: float
    """What the score would gain if the error went on falling so."""
    twins: int
    without_twins: float | None


def estimate(evidence: Evidence) -> Ceiling:
    board = evidence.board
    bench, best = board.bench, board.ranked[0]
    blended = answers(bench.actual, evidence.blend)
    candidates = [*(one.predicted for one in (*board.results, *evidence.probes)), blended]
    losses = np.array([metrics.losses(bench.actual, one) for one in candidates])
    rows = np.ones(len(blended), dtype=bool)
    reach = fresh = _reach(bench, losses, rows)
    # Twins may be copies or true repeats, so the interval spans the score with and without them.
    # Memorising them would pass for learning, so they are never evidence of gain.
    twin = twinned(bench.data, bench.splits)
    twins = 0 if twin is None else int(twin.sum())
    if twin is not None and len(rows) - twins > 1:
        rows = ~twin
        fresh = _reach(bench, losses, rows)
    elif twins:
        fresh = Reach(reach.score, 0.0, 1.0)

    blending, doubling, doubt = _gains(evidence, rows)
    share = blending + _DOUBLINGS_TO_COME * (doubling + _BENEFIT_OF_DOUBT * doubt)
    unseen = (1 - fresh.score) * min(share, _MOST_UNSEEN)
    if board.classes:
        # The blend's confidence is a steadier measure than its count of right answers, but it runs
        # low at sharp borders. So it can only raise the upper end, where the rows were unlucky.
        unseen += max(float(evidence.blend[rows].max(axis=1).mean()) - fresh.score, 0) / 2
    low = min(reach.low, fresh.low)
    if not differs(bench, board.results[0].predicted, blended):
        low = min(low, _reach(bench, losses[:1], rows).low)  # there may be nothing to learn
    low = max(low, _guessing(bench))
    high = min(max(fresh.high + unseen, reach.high, best.score, low), 1.0)
    return Ceiling(
        low=float(low),
        high=float(high) if evidence.complete else 1.0,
        verdict=_verdict(evidence, reach, low, unseen, twins),
        blend=metrics.score(bench.actual, blended),
        reach=reach,
        blending_gain=blending,
        doubling_gain=doubling,
        unseen=unseen,
        twins=twins,
        without_twins=None if rows.all() else fresh.score,
    )


def _verdict(evidence: Evidence, reach: Reach, low: float, unseen: float, twins: int) -> Verdict:
    bench, best = evidence.board.bench, evidence.board.ranked[0]
    ahead, upward = reach.score - best.score, reach.high - reach.score
    error = max(reach.score - low, upward)
    beaten = differs(bench, best.predicted, answers(bench.actual, evidence.blend))
    if beaten and ahead > _WORTH_HAVING and error <= 2 * _NEAR:
        return "room left"
    if not evidence.complete:
        return "too little time"
    if error > _NEAR:
        twins_to_blame = twins and max(reach.score - reach.low, upward) <= _NEAR
        return "too many twins" if twins_to_blame else "too few rows"
    likely_room = ahead + unseen / 2  # `unseen` is a generous bound, not a best guess
    if likely_room + upward <= _NEAR:
        return "near the limit"
    return "room left" if likely_room > error else "too few rows"


def _guessing(bench: Bench) -> float:
    """The score below which no ceiling can be."""
    return 1 / len(bench.data.labels) if bench.data.labels else 0.0


def _reach(bench: Bench, losses: Floats, rows: Mask) -> Reach:
    """`losses` has a line for each candidate, the baseline first; only `rows` of it count."""
    actual, means = bench.actual[rows], losses[:, rows].mean(axis=1)
    winner, loss = losses[means.argmin()], means.min() + winners_luck(losses[:, rows])
    loss = min(loss, means[0])  # the baseline is always to be had, with no luck
    unit = 1 if metrics.is_classes(actual) else actual.var() or 1
    score = max(float(1 - loss / unit), _guessing(bench))
    low, high = metrics.interval(score, actual, winner[rows])
    independent = winner.std(ddof=1) / math.sqrt(len(winner))
    widening = max(1.0, standard_error(bench, winner) / independent) if independent > 0 else 1.0
    return Reach(
        score, score - _ONE_SIDED * widening * (score - low), score + widening * (high - score)
    )


def winners_luck(losses: Floats) -> float:
    """How much worse than the winner a resample's own winner does on the rows that it left out."""
    rng, size = np.random.default_rng(0), losses.shape[1]
    winner, regrets = losses[losses.mean(axis=1).argmin()], []
    for _ in range(_RESAMPLES):
        counts = np.bincount(rng.integers(size, size=size), minlength=size)
        if (left_out := counts == 0).any():
            regrets.append((losses[(losses @ counts).argmin()] - winner)[left_out].mean())
    return max(0.0, float(np.mean(regrets))) if regrets else 0.0


def _gains(evidence: Evidence, rows: Mask) -> tuple[float, float, float]:
    """What blending gained, what the last doubling of the rows gained, and the latter's error."""
    board = evidence.board
    perfect = outcomes_of(board.bench.actual, evidence.blend)

    def errors(forecast: Floats) -> Floats:
        return ((forecast - perfect)[rows] ** 2).sum(axis=1) + 1e-12 * perfect.var()

    single = min(errors(one.forecast).mean() for one in (*board.results, *evidence.probes))
    blending = max(float(single / errors(evidence.blend).mean()) - 1, 0.0)
    whole = errors(evidence.on_all_rows)
    gains = (errors(evidence.on_half_the_rows) - whole) / whole.mean()
    return blending, max(float(gains.mean()), 0.0), standard_error(board.bench, gains, rows)
