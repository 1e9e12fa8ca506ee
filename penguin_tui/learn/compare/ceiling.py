"""An interval for the best score that the features allow. docs/ceiling.md gives the reasoning."""

import math

import numpy as np

from penguin_tui.learn import metrics, stats
from penguin_tui.learn.checks import twinned
from penguin_tui.learn.compare.evidence import Evidence, outcomes_of
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.stats import Units
from penguin_tui.results.compare import Ceiling, Reach, Verdict
from penguin_tui.results.figures import Floats, Mask

_RESAMPLES = 200
_ONE_SIDED = 1.645 / stats.Z
"""The ceiling is above any score reached, so a one-sided 95% bound will do for its low end."""
_DOUBLINGS_TO_COME = 1 / (math.sqrt(2) - 1)
"""If excess error falls as 1/sqrt(rows), all later doublings are worth this many of the last."""
_BENEFIT_OF_DOUBT = 0.5
"""Standard errors added to the measured gain of the last doubling."""
_MOST_UNSEEN = 0.9
_NEAR = 0.05
_WORTH_HAVING = 0.01


def estimate(evidence: Evidence) -> Ceiling:
    board = evidence.board
    plan, best = board.plan, evidence.best
    blended = evidence.blend_answers
    candidates = [one.losses for one in (*board.entries, *evidence.probes)]
    losses = np.array([*candidates, metrics.losses(plan.actual, blended)])
    rows = np.ones(len(blended), dtype=bool)
    reach = fresh = _reach(plan, losses, rows)
    # Twins may be copies or true repeats, so the interval spans the score with and without them.
    # Memorising them would pass for learning, so they are never evidence of gain.
    twin = twinned(plan)
    twins = 0 if twin is None else int(twin.sum())
    if twin is not None and len(rows) - twins > 1:
        rows = ~twin
        fresh = _reach(plan, losses, rows)
    elif twins:
        fresh = Reach(reach.score, 0.0, 1.0)

    blending, doubling, doubt = _gains(evidence, rows)
    share = blending + _DOUBLINGS_TO_COME * (doubling + _BENEFIT_OF_DOUBT * doubt)
    unseen = (1 - fresh.score) * min(share, _MOST_UNSEEN)
    if plan.data.labels:
        # The blend's confidence is a steadier measure than its count of right answers, but it runs
        # low at sharp borders. So it can only raise the upper end, where the rows were unlucky.
        unseen += max(float(evidence.blend[rows].max(axis=1).mean()) - fresh.score, 0) / 2
    low = min(reach.low, fresh.low)
    if not stats.is_worse(losses[0], losses[-1], plan.units):
        low = min(low, _reach(plan, losses[:1], rows).low)  # there may be nothing to learn
    low = max(low, _guessing(plan))
    high = min(max(fresh.high + unseen, reach.high, best.score, low), 1.0)
    verdict = _verdict(evidence, reach, low, unseen, twins)
    return Ceiling(
        low=float(low),
        high=float(high) if evidence.complete and verdict != "no pattern" else 1.0,
        verdict=verdict,
        blend=metrics.score(plan.actual, blended),
        reach=reach,
        blending_gain=blending,
        doubling_gain=doubling,
        unseen=unseen,
        twins=twins,
        without_twins=None if rows.all() else fresh.score,
    )


def _verdict(evidence: Evidence, reach: Reach, low: float, unseen: float, twins: int) -> Verdict:
    plan, best = evidence.board.plan, evidence.best
    ahead, upward = reach.score - best.score, reach.high - reach.score
    error = max(reach.score - low, upward)
    beaten = stats.is_worse(
        best.losses, metrics.losses(plan.actual, evidence.blend_answers), plan.units
    )
    if beaten and ahead > _WORTH_HAVING and error <= 2 * _NEAR:
        return "room left"
    if not evidence.complete:
        return "too little time"
    if not _found_a_pattern(evidence):
        return "no pattern"
    if error > _NEAR:
        twins_to_blame = twins and max(reach.score - reach.low, upward) <= _NEAR
        return "too many twins" if twins_to_blame else "too few rows"
    likely_room = ahead + unseen / 2  # `unseen` is a generous bound, not a best guess
    if likely_room + upward <= _NEAR:
        return "near the limit"
    return "room left" if likely_room > error else "too few rows"


def _found_a_pattern(evidence: Evidence) -> bool:
    """Whether the best model or the blend beats the baseline, if only in its probabilities."""
    board, plan = evidence.board, evidence.board.plan
    perfect = outcomes_of(plan.actual, evidence.blend)
    guessed, blended = (
        ((forecast - perfect) ** 2).sum(axis=1)
        for forecast in (board.entries[0].forecast, evidence.blend)
    )
    baseline = board.entries[0]
    lucky = _reach(
        plan, np.array([one.losses for one in board.entries]), np.ones(len(blended), bool)
    )
    return (
        stats.is_worse(guessed, blended, plan.units)
        or lucky.low > max(baseline.score, _guessing(plan)) + _WORTH_HAVING
    )


def _units(plan: Plan, rows: Mask) -> Units:
    return None if plan.units is None else plan.units[rows]


def _guessing(plan: Plan) -> float:
    """The score below which no ceiling can be."""
    return 1 / len(plan.data.labels) if plan.data.labels else 0.0


def _reach(plan: Plan, losses: Floats, rows: Mask) -> Reach:
    """`losses` has a line for each candidate, the baseline first; only `rows` of it count."""
    actual, means = plan.actual[rows], losses[:, rows].mean(axis=1)
    winner, loss = (
        losses[means.argmin()],
        means.min() + stats.optimism(losses[:, rows], _units(plan, rows), _RESAMPLES),
    )
    loss = min(loss, means[0])  # the baseline is always to be had, with no luck
    score = max(float(1 - loss / metrics.loss_unit(actual)), _guessing(plan))
    low, high = stats.interval(
        plan.data.goal.plain.metric, score, actual, winner[rows], _units(plan, rows)
    )
    return Reach(score, score - _ONE_SIDED * (score - low), high)


def _gains(evidence: Evidence, rows: Mask) -> tuple[float, float, float]:
    """What blending gained, what the last doubling of the rows gained, and the latter's error."""
    board = evidence.board
    perfect = outcomes_of(board.plan.actual, evidence.blend)

    def errors(forecast: Floats) -> Floats:
        last = slice(-len(forecast), None)
        return ((forecast - perfect[last])[rows[last]] ** 2).sum(axis=1) + 1e-12 * perfect.var()

    single = min(errors(one.forecast).mean() for one in (*board.entries, *evidence.probes))
    blending = max(float(single / errors(evidence.blend).mean()) - 1, 0.0)
    whole = errors(evidence.on_all_rows)
    gains = (errors(evidence.on_half_the_rows) - whole) / whole.mean()
    units = _units(board.plan, rows)
    doubt = stats.standard_error(gains, None if units is None else units[-len(gains) :])
    return blending, max(float(gains.mean()), 0.0), doubt
