"""Run the leaderboard within a time budget: a heat, the final, and then tuning."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.compare.contenders import Contender, contenders_for
from penguin_tui.learn.compare.costs import Allowance, affordable_rows, expected_seconds
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.compare.folds import SharedFolds
from penguin_tui.learn.compare.heats import finalists, heat_for
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.compare.probes import probes_for
from penguin_tui.learn.compare.tuning import Tuner
from penguin_tui.learn.dataset import Dataset, prepare, prepare_for
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import DEFAULT_FOLDS, plan_for
from penguin_tui.results.compare import Failure
from penguin_tui.results.report import OnProgress, Progress, Report
from penguin_tui.results.scores import LOG_LOSS, RMSE
from penguin_tui.spec.requests import CompareRequest

_PLANNED, _HEAT, _OWN = 0.8, 0.15, 0.5
_BOARD_DEADLINE = 0.85
"""These are shares of the budget."""
_PARTIAL_SECONDS = 0.1
_FEWER_FOLDS, _ROWS_FOR_FEWER_FOLDS = 3, 7000
"""They take half the time of five, and so many rows rank the models as surely."""


class Race:
    """`describe` makes the partial report that is sent as models finish."""

    def __init__(
        self,
        run_rows: RunRows,
        request: CompareRequest,
        on_progress: OnProgress,
        describe: Callable[[Leaderboard], Report | None] = lambda board: None,
    ) -> None:
        self.started, self.budget = time.monotonic(), request.budget * run_rows.share
        self._run_rows, self._asked = run_rows, replace(request, test_file=None)
        self._on_progress, self._describe, self._due = on_progress, describe, 0.0
        data = prepare(run_rows, self._asked)
        request = _with_folds(data, self._asked)
        self._contenders, refused = contenders_for(data, request)
        plan = plan_for(data, request)
        if (rows := affordable_rows(self._contenders, plan, self.budget)) < len(data):
            plan = plan_for(data := prepare(run_rows, request, rows), request)
        goal = data.goal if request.metric else data.goal.by(LOG_LOSS if data.labels else RMSE)
        self.board, self.folds = Leaderboard(plan, goal, failures=tuple(refused)), SharedFolds(plan)
        self.probes: list[Contender] = []
        """The probes that came through the heat, for the ceiling."""

    def run(self, probing: bool = False) -> Leaderboard:
        plan = self.board.plan
        allowance = Allowance(plan, _PLANNED * self.budget)
        baseline, *others = sorted(self._contenders, key=lambda one: expected_seconds(one, plan))
        # The baseline goes first, alone and with no deadline: it shows before any worker starts.
        self._score(self.folds, [baseline], "entries", "Comparing", math.inf)
        chosen = self._through_heat([*others, *(probes_for(plan.data) if probing else [])])
        self.probes = [one for one in chosen if not one.request]
        sampled = "unsampled" in plan.data.counts.left_out
        # A user's own run is only fitted on the folds where those hold every row that it would get.
        wanted = [one for one in chosen if one.request and not (one.own and sampled)]
        wanted.sort(key=lambda one: not one.grows and expected_seconds(one, plan))
        granted = list(filter(allowance.grant, wanted))
        self._score(self.folds, [one for one in others if one in granted], "entries", "Comparing")
        for one in others:
            if one.own and one not in granted:
                self._as_trained(one)
        raced = {one.contender for one in self.board.heat}
        self._too_slow([one for one in wanted if not (one in granted or one.own or one in raced)])
        self.board = replace(self.board, blends=True)
        self._tell("Blending", 0, 0)
        tuner = Tuner(self.budget, allowance)
        while self.board.ensemble and self._has_time and (trials := tuner.next_round(self.board)):
            self._score(self.folds, trials, "entries", "Tuning")
        return self.board

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self.started + _BOARD_DEADLINE * self.budget

    def _through_heat(self, contenders: list[Contender]) -> list[Contender]:
        plan = self.board.plan
        if (heat := heat_for(contenders, plan)) is None:
            return contenders
        allowance = Allowance(heat, _HEAT * self.budget + 1)
        entrants = [one for one in contenders if allowance.grant(one)]
        failures = self.board.failures
        self._score(SharedFolds(heat), entrants, "heat", "Racing")
        # A fit can fail on a sample for want of rows, so the final has the last word.
        failed = {one.name for one in self.board.failures[len(failures) :]}
        self.board = replace(self.board, failures=failures)
        unjudged = [one for one in contenders if one not in entrants or one.name in failed]
        if not self.board.heat:
            return contenders
        return list(
            dict.fromkeys(
                [*finalists(contenders, self.board.heat, plan, self.board.goal), *unjudged]
            )
        )

    def _as_trained(self, contender: Contender) -> None:
        assert contender.request is not None
        request = replace(contender.request, cv=self._asked.cv)
        plan = plan_for(prepare_for(self._run_rows, request), request)
        if expected_seconds(contender, plan) > _OWN * self.budget:
            self._too_slow([contender])
        else:
            self._score(
                SharedFolds(plan),
                [replace(contender, request=request)],
                "unsampled",
                "Yours",
                math.inf,
            )
            self.board = replace(
                self.board,
                heat=tuple(one for one in self.board.heat if one.contender is not contender),
            )

    def _too_slow(self, contenders: list[Contender]) -> None:
        rows = words.count(len(self.board.plan.data), "row")
        why = f"too slow for {rows} in {words.number(self.budget, 2)} s"
        slow = (Failure(one.name, why) for one in contenders)
        self.board = replace(self.board, failures=(*self.board.failures, *slow))

    def _score(
        self,
        folds: SharedFolds,
        contenders: Sequence[Contender],
        place: str,
        what: str,
        share: float = _BOARD_DEADLINE,
    ) -> None:
        """Add each contender's entry to this field of the board, or else its failure."""
        scored = folds.score_all(
            contenders, self.started + share * self.budget, self._on_progress, what
        )
        with closing(scored) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                field = place if isinstance(outcome, Entry) else "failures"
                longer: dict[str, Any] = {field: (*getattr(self.board, field), outcome)}
                self.board = replace(self.board, **longer)
                if time.monotonic() >= self._due or done == len(contenders):
                    self._tell(what, done, len(contenders))

    def _tell(self, what: str, done: int, total: int) -> None:
        started = time.monotonic()
        self._on_progress(Progress(what, done, total, self._describe(self.board)))
        self._due = started + max(_PARTIAL_SECONDS, 10 * (time.monotonic() - started))


def _with_folds(data: Dataset, request: CompareRequest) -> CompareRequest:
    """Folds even where none were asked for, since every row is needed as a test row."""
    if request.cv or request.has_groups:
        return request
    most = len(data) // (1 if data.labels else 2) - bool(request.time)
    if most < 2:
        raise SettingError(f"{words.count(len(data), 'usable row')} are too few; use more rows")
    is_large = len(data) >= _ROWS_FOR_FEWER_FOLDS and not request.time
    return replace(request, cv=_FEWER_FOLDS if is_large else min(DEFAULT_FOLDS, most))
