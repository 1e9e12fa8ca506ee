"""Choosing an ensemble's members and weights from what they said of held-out rows."""

import math
from collections.abc import Sequence

import numpy as np

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import contender_for
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.fitted import blended
from penguin_tui.learn.metrics import Answers
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.scores import MAE
from penguin_tui.spec.blends import Member, blend_params
from penguin_tui.spec.models import ENSEMBLE

_STEPS, _PARTS = 16, 5
_MOST_ROWS = 30_000
_LEAST_CHANCE = 1e-6


def greedy_weights(entries: Sequence[Entry], rows: Ints | None = None) -> tuple[Ints, float]:
    """Whole weights and their loss. Each step adds the model that helps most, even once more.

    This is Caruana's ensemble selection. It stops at the best step with two members or more.
    """
    plan = entries[0].plan
    rows = np.arange(len(plan.actual)) if rows is None else rows
    rows = rows[sample_of(len(rows), _MOST_ROWS)]
    y = plan.actual[rows]
    if plan.data.labels:
        said = np.array([one.forecast[rows, y] for one in entries])
    else:
        said = np.array([one.forecast[rows, 0] - y for one in entries])
    weights, best = (
        np.zeros(len(entries), dtype=int),
        (np.eye(len(entries), dtype=int)[0], math.inf),
    )
    for step in range(1, _STEPS + 1):
        losses = _losses(plan, (weights @ said + said) / step)
        if step == _STEPS and np.count_nonzero(weights) == 1 < len(entries):
            losses[weights > 0] = math.inf
        weights[losses.argmin()] += 1
        if np.count_nonzero(weights) > 1 and losses.min() < best[1]:
            best = weights // math.gcd(*weights), float(losses.min())
    return best


def _losses(plan: Plan, said: Floats) -> Floats:
    """`said` has a line for each blend: the chance that it gave the true class, or its error."""
    if plan.data.labels:
        return -np.log(np.maximum(said, _LEAST_CHANCE)).mean(axis=1)
    return np.abs(said).mean(axis=1) if plan.data.metric == MAE else np.sqrt((said**2).mean(axis=1))


def ensemble_of(entries: Sequence[Entry], weights: Ints) -> Entry:
    """The entry that training these members together would give, with nothing fitted again."""
    order = [at for at in np.argsort(-weights, kind="stable") if weights[at]]
    chosen, shares, plan = [entries[at] for at in order], weights[order].tolist(), entries[0].plan
    requests = [one.contender.request for one in chosen if one.contender.request]
    members = (
        Member(share, one.model, one.params) for share, one in zip(shares, requests, strict=True)
    )
    request = requests[0].for_training(model=ENSEMBLE.name, params=blend_params(members))
    rounds = [
        [
            fits[0]._replace(
                answers=blended([fit.answers for fit in fits], shares, len(plan.data.labels)),
                seconds=sum(fit.seconds for fit in fits),
            )
            for fits in zip(*of_members, strict=True)
        ]
        for of_members in zip(*(one.rounds for one in chosen), strict=True)
    ]
    return Entry(contender_for(request), plan, rounds)


def unflattered(entries: Sequence[Entry]) -> Answers:
    """The blend's answers, with no row blended by weights that it helped to choose."""
    plan, forecasts = entries[0].plan, np.array([one.forecast for one in entries])
    rows, parts = np.arange(len(plan.actual)), []
    for part in np.array_split(rows, min(_PARTS, len(rows))):
        weights, _ = greedy_weights(entries, np.delete(rows, part))
        parts.append(np.average(forecasts[:, part], 0, weights))
    return metrics.answers_from(np.concatenate(parts), len(plan.data.labels))
