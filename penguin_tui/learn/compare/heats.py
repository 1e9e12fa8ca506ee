"""The heat: one fit of each contender on a small sample, which only the promising get through."""

from collections.abc import Sequence

from penguin_tui.learn.compare.blend import greedy_weights
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.compare.costs import expected_seconds
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.splits import Plan

_TRAINED, _TESTED = 1200, 1500
_QUICK = 0.2
"""A contender that takes fewer seconds than this on all rows is not worth judging first."""
_WORTH_A_HEAT = 1.5
_LEADERS = 2
_LEAST_SHARE, _SURE_SHARE = 0.1, 0.3
"""Between these shares of a blend, a model must give as much as it takes of the time."""


def heat_for(contenders: Sequence[Contender], plan: Plan) -> Plan | None:
    """The sample to race on, if that saves time. Of folds in time, the last is the fullest."""
    doubtful = (one for one in contenders if not _goes_through(one, plan))
    if sum(expected_seconds(one, plan) for one in doubtful) < _WORTH_A_HEAT:
        return None
    return plan.only([plan.first[-1].sampled(_TRAINED, _TESTED)])


def _goes_through(contender: Contender, plan: Plan) -> bool:
    return contender.own or contender.grows or expected_seconds(contender, plan) <= _QUICK


def finalists(
    contenders: Sequence[Contender], heat: Sequence[Entry], plan: Plan, goal: Goal
) -> list[Contender]:
    """Those that need no heat, that lead, or that help a blend; and the best readable one."""
    ranked = sorted(heat, key=lambda one: -goal.metric.merit(one.judged(goal).score))
    certain = [one for one in contenders if _goes_through(one, plan)]
    seconds, weights = (
        sum(expected_seconds(one, plan) for one in certain),
        greedy_weights(ranked)[0],
    )
    helpful = [
        one
        for one, share in zip(ranked, weights / weights.sum(), strict=True)
        if share
        >= max(
            _LEAST_SHARE, min(expected_seconds(one.contender, plan) / (seconds or 1), _SURE_SHARE)
        )
    ]
    readable = [
        one for one in ranked if one.contender.request and one.contender.learner.model.readable
    ]
    promising = [one.contender for one in (*ranked[:_LEADERS], *helpful, *readable[:1])]
    return list(dict.fromkeys([*certain, *promising]))
