"""An interval for the best score that the features allow. docs/ceiling.md gives the reasoning."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from penguin_tui.learn import metrics
from penguin_tui.learn.checks import twinned
from penguin_tui.learn.compare.board import answers, differs, standard_error
from penguin_tui.learn.compare.evidence import Evidence, outcomes_of
from penguin_tui.learn.prepare import sample_of
from penguin_tui.report import Floats, Mask

Verdict = Literal["near the limit", "room left", "too few rows", "too little time"]
_DRAWS = 200
_MOST_DRAWN_ROWS = 5000
_HALVINGS_TO_COME = 1.0
_MOST_UNSEEN = 0.9
_NEAR = 0.05
_WORTH_HAVING = 0.01


@dataclass(frozen=True)
class Ceiling:
    low: float
    high: float
    verdict: Verdict
    blend: float
    reached: float
    """The score of picking the best model, probe or blend, on rows that did not pick it."""
    sampling: float
    """How far the score of these rows may be from that of all such rows."""
    records: float
    halving: float
    """Shares of the squared error: what the blend took off the best model's, and what the second
    half of the rows took off."""
    headroom: float
    """What the score would gain if the error went on falling so."""
    twins: int
    without_twins: float | None


def estimate(evidence: Evidence) -> Ceiling:
    board = evidence.board
    bench, best = board.bench, board.ranked[0]
    blended = answers(bench.actual, evidence.blend)
    candidates = [blended, *(one.predicted for one in (*board.results, *evidence.probes))]
    losses = np.array([metrics.losses(bench.actual, one) for one in candidates])
    reached, low, high = _reach(evidence, losses, np.ones(len(blended), dtype=bool))
    sampling = high - reached

    twin, without_twins = twinned(bench.data, bench.splits), None
    if twin is not None:
        fresh = _reach(evidence, losses, ~twin) if np.count_nonzero(~twin) > 2 else (None, 0.0)
        without_twins, low = fresh[0], min(low, fresh[1])

    records, halving = _falls(evidence)
    unseen = min(records + _HALVINGS_TO_COME * halving, _MOST_UNSEEN)
    headroom = _accuracy_gain(evidence.blend, unseen) if board.classes else (1 - reached) * unseen
    high = max(reached + math.hypot(sampling, headroom), best.score) if evidence.complete else 1.0
    low, high = max(low, 1 / len(bench.data.labels) if board.classes else 0.0), min(high, 1.0)
    high = max(low, high)

    verdict: Verdict = "too few rows"
    if reached - best.score > _WORTH_HAVING and differs(bench, best.predicted, blended):
        verdict = "room left"
    elif not evidence.complete:
        verdict = "too little time"
    elif high - best.score <= _NEAR and high - low <= 2 * _NEAR:
        verdict = "near the limit"
    elif reached - best.score + headroom > sampling and sampling <= _NEAR:
        verdict = "room left"
    blend, twins = metrics.score(bench.actual, blended), 0 if twin is None else int(twin.sum())
    return Ceiling(
        low, high, verdict, blend, reached, sampling, records, halving, headroom, twins,
        without_twins,
    )  # fmt: skip


def _reach(evidence: Evidence, losses: Floats, rows: Mask) -> tuple[float, float, float]:
    """The winner's score on these rows, less the luck of having won, and its 95% interval."""
    bench = evidence.board.bench
    actual, means = bench.actual[rows], losses[:, rows].mean(axis=1)
    winner = losses[means.argmin()]
    loss = means.min() + _winners_luck(losses[:, rows])
    plain = winner.std() / math.sqrt(max(len(winner) - 1, 1))
    design = max(1.0, standard_error(bench, winner) / plain) if plain else 1.0
    score = float(max(1 - loss, 0) if evidence.board.classes else 1 - loss / (actual.var() or 1))
    low, high = metrics.interval(score, actual, winner[rows])
    return score, score - design * (score - low), score + design * (high - score)


def _winners_luck(losses: Floats) -> float:
    """Resample the rows, pick the winner in the bag, and see how much worse it does out of it."""
    rng, size = np.random.default_rng(0), losses.shape[1]
    means, luck = losses.mean(axis=1), []
    for _ in range(_DRAWS):
        counts = np.bincount(rng.integers(size, size=size), minlength=size)
        if (left := counts == 0).any():
            luck.append(
                losses[(losses @ counts).argmin(), left].mean()
                - losses[means.argmin(), left].mean()
            )
    return max(0.0, float(np.mean(luck)))


def _falls(evidence: Evidence) -> tuple[float, float]:
    board = evidence.board
    perfect = outcomes_of(board.bench.actual, evidence.blend)

    def error(forecast: Floats) -> float:
        return float(((forecast - perfect) ** 2).sum()) + 1e-12

    single = min(error(one.forecast) for one in (*board.results, *evidence.probes))
    records, halving = single / error(evidence.blend) - 1, 0.0
    if evidence.halves:
        whole, half = (
            error(np.mean([one.forecast for one in side], axis=0))
            for side in zip(*evidence.halves, strict=True)
        )
        halving = half / whole - 1
    return max(records, 0.0), max(halving, 0.0)


def _accuracy_gain(probabilities: Floats, unseen: float) -> float:
    """What a model would gain whose squared error was smaller by this share."""
    if unseen <= 0:
        return 0.0
    rows = probabilities[sample_of(len(probabilities), _MOST_DRAWN_ROWS)]
    rows = np.tile(rows, (_MOST_DRAWN_ROWS // len(rows), 1))
    drawn = np.random.default_rng(0).gamma(rows * (1 / unseen - 1)) + 1e-300 * rows
    drawn /= drawn.sum(axis=1, keepdims=True)
    return float((drawn.max(axis=1) - drawn[np.arange(len(rows)), rows.argmax(axis=1)]).mean())
