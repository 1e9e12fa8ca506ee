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
from penguin_tui.learn.prepare import sample_of
from penguin_tui.report import Floats, Mask

Verdict = Literal["near the limit", "room left", "too few rows", "too little time"]
_RESAMPLES = 200
_DRAWN_ROWS = 5000
_DOUBLINGS_TO_COME = 1 / (math.sqrt(2) - 1)
"""If excess error falls as 1/sqrt(rows), all later doublings are worth this many of the last."""
_BENEFIT_OF_DOUBT = 0.5
"""Standard errors added to the measured gain of the last doubling."""
_MOST_UNSEEN = 0.9
_NEAR = 0.05
_WORTH_HAVING = 0.01


class Reach(NamedTuple):
    """The score of picking the best model, probe or blend, less its luck, with a 95% interval."""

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
    candidates = [blended, *(one.predicted for one in (*board.results, *evidence.probes))]
    losses = np.array([metrics.losses(bench.actual, one) for one in candidates])
    reach = _reach(bench, losses, np.ones(len(blended), dtype=bool))

    low, twin, without_twins = reach.low, twinned(bench.data, bench.splits), None
    if twin is not None and np.count_nonzero(~twin) > 1:
        fresh = _reach(bench, losses, ~twin)
        without_twins, low = fresh.score, min(low, fresh.low)
    elif twin is not None:
        low = 0.0
    low = max(low, 1 / len(bench.data.labels) if board.classes else 0.0)  # guessing gets this

    blending, doubling, doubt = _gains(evidence)
    share = min(
        blending + _DOUBLINGS_TO_COME * (doubling + _BENEFIT_OF_DOUBT * doubt), _MOST_UNSEEN
    )
    unseen = _accuracy_gain(evidence.blend, share) if board.classes else (1 - reach.score) * share
    high = min(max(reach.high + unseen, best.score, low), 1.0) if evidence.complete else 1.0

    ahead, error = reach.score - best.score, max(reach.score - low, reach.high - reach.score)
    verdict: Verdict = "too few rows"
    if ahead > _WORTH_HAVING and differs(bench, best.predicted, blended) and error <= 2 * _NEAR:
        verdict = "room left"
    elif not evidence.complete:
        verdict = "too little time"
    elif high - best.score <= _NEAR and high - low <= 2 * _NEAR:
        verdict = "near the limit"
    elif ahead + unseen / 2 > error and error <= _NEAR:
        verdict = "room left"
    return Ceiling(
        low=low,
        high=high,
        verdict=verdict,
        blend=metrics.score(bench.actual, blended),
        reach=reach,
        blending_gain=blending,
        doubling_gain=doubling,
        unseen=unseen,
        twins=0 if twin is None else int(twin.sum()),
        without_twins=without_twins,
    )


def _reach(bench: Bench, losses: Floats, rows: Mask) -> Reach:
    """`losses` has a line for each candidate; only `rows` of it count."""
    actual, means = bench.actual[rows], losses[:, rows].mean(axis=1)
    winner, loss = losses[means.argmin()], means.min() + winners_luck(losses[:, rows])
    classes = metrics.is_classes(actual)
    score = float(max(1 - loss, 0) if classes else 1 - loss / (actual.var() or 1))
    low, high = metrics.interval(score, actual, winner[rows])
    independent = winner.std(ddof=1) / math.sqrt(len(winner))
    widening = max(1.0, standard_error(bench, winner) / independent) if independent > 0 else 1.0
    return Reach(score, score - widening * (score - low), score + widening * (high - score))


def winners_luck(losses: Floats) -> float:
    """How much worse than the winner a resample's own winner does on the rows that it left out."""
    rng, size = np.random.default_rng(0), losses.shape[1]
    winner, regrets = losses[losses.mean(axis=1).argmin()], []
    for _ in range(_RESAMPLES):
        counts = np.bincount(rng.integers(size, size=size), minlength=size)
        if (left_out := counts == 0).any():
            regrets.append((losses[(losses @ counts).argmin()] - winner)[left_out].mean())
    return max(0.0, float(np.mean(regrets))) if regrets else 0.0


def _gains(evidence: Evidence) -> tuple[float, float, float]:
    """What blending gained, what the last doubling of the rows gained, and the latter's error."""
    board = evidence.board
    perfect = outcomes_of(board.bench.actual, evidence.blend)

    def errors(forecast: Floats) -> Floats:
        return ((forecast - perfect) ** 2).sum(axis=1) + 1e-12 * perfect.var()

    single = min(errors(one.forecast).mean() for one in (*board.results, *evidence.probes))
    blending = max(float(single / errors(evidence.blend).mean()) - 1, 0.0)
    if not evidence.halves:
        return blending, 0.0, 0.0
    whole, half = (
        errors(np.mean([one.forecast for one in side], axis=0))
        for side in zip(*evidence.halves, strict=True)
    )
    gains = (half - whole) / whole.mean()
    return blending, max(float(gains.mean()), 0.0), standard_error(board.bench, gains)


def _accuracy_gain(probabilities: Floats, share: float) -> float:
    """What a model would gain whose squared error was smaller by this share.

    Dirichlet draws around each row's probabilities stand for such a model's: their variance is
    exactly that share of the error.
    """
    if not share > 0:
        return 0.0
    rows = probabilities[sample_of(len(probabilities), _DRAWN_ROWS)]
    rows = np.tile(rows, (_DRAWN_ROWS // len(rows), 1))
    drawn = np.random.default_rng(0).gamma(rows * (1 / share - 1)) + 1e-300 * rows
    drawn /= drawn.sum(axis=1, keepdims=True)
    return float((drawn.max(axis=1) - drawn[np.arange(len(rows)), rows.argmax(axis=1)]).mean())
