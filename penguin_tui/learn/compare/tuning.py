"""Trying settings near those of the leaders, for as long as that promises to pay for its time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from penguin_tui.learn.compare.contenders import Contender, contender_for
from penguin_tui.learn.compare.costs import Allowance, expected_seconds
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import TrainRequest

_FIRST_HOPE = 0.01
"""The share of the loss that a first round is expected to save, were its model the whole blend."""
_PRICE = 0.5
"""The share of the loss that must be in sight to spend the whole budget."""
_LEAST_HOPE, _USUAL_BUDGET = 0.002, 60
_FLOOR = 0.1
"""This share of the baseline's loss is added to a loss, lest a tiny one seem to fall for ever."""
_AT_ONCE, _DRAWS = 2, 50


class Tuner:
    def __init__(self, budget: float, allowance: Allowance) -> None:
        self._budget, self._allowance = budget, allowance
        self._hopes: dict[str, float] = {}
        self._tried: set[TrainRequest] = set()
        self._last: tuple[list[str], float] | None = None
        self._random = np.random.default_rng(0)

    def next_round(self, board: Leaderboard) -> list[Contender]:
        """New settings for each leading model that is worth them. With none, tuning is over."""
        loss = board.blend_loss + _FLOOR * board.loss(board.entries[0])
        for name in self._last[0] if self._last else ():
            gain = max(self._last[1] / loss - 1, 0) if self._last and loss else 0
            self._hopes[name] = (self._hopes[name] + gain) / 2
        self._tried |= {
            _in_full(one.contender.request) for one in board.entries if one.contender.request
        }
        chosen, tuned = list[Contender](), []
        for name, (leader, share) in board.leaders.items():
            hope = self._hopes.setdefault(name, _FIRST_HOPE * share)
            trials = list(map(contender_for, islice(self._near(leader), _AT_ONCE)))
            seconds = sum(expected_seconds(one, board.plan) for one in trials)
            if hope * self._budget >= max(_PRICE * seconds, _LEAST_HOPE * _USUAL_BUDGET):
                chosen += filter(self._allowance.grant, trials)
                tuned.append(name)
        self._last = tuned, loss
        return chosen

    def _near(self, leader: TrainRequest) -> Iterator[TrainRequest]:
        """Untried requests in which several settings have each moved by a step or two."""
        assert leader.task is not None
        model = MODELS[leader.model]
        space = {
            name: steps for name, steps in model.space.items() if model.suits([name], leader.task)
        }
        now = dict(_in_full(leader).params)
        for draw in range(_DRAWS if space else 0):
            request, reach = leader, 1 if draw < _DRAWS / 2 else 2
            for name, steps in space.items():
                value = now.get(name)
                at = np.abs(
                    np.subtract(steps, value if isinstance(value, int | float) else 0)
                ).argmin()
                moved = np.clip(at + self._random.integers(-reach, reach + 1), 0, len(steps) - 1)
                request = request if moved == at else request.with_param(name, steps[moved])
            if _in_full(request) not in self._tried:
                self._tried.add(_in_full(request))
                yield (
                    request.with_param("random_state", len(self._tried)) if model.grows else request
                )


def _in_full(request: TrainRequest) -> TrainRequest:
    """With its defaults spelled out, so that the same model is not tried under two names."""
    params = {one.name: one.default for one in MODELS[request.model].settings} | dict(
        request.params
    )
    return replace(request, params=tuple(sorted(params.items())))
