"""Run the contenders that a time budget affords, cheapest first."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.compare.contenders import contenders_for
from penguin_tui.learn.compare.costs import affordable, affordable_rows
from penguin_tui.learn.compare.evidence import Evidence, gather
from penguin_tui.learn.compare.folds import Entry, SharedFolds
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.dataset import Dataset, prepare
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import DEFAULT_FOLDS, plan_for
from penguin_tui.results.compare import Failure
from penguin_tui.results.report import OnProgress, Progress, Report
from penguin_tui.spec.requests import CompareRequest

_WHAT = "Comparing"
_BOARD_DEADLINE = 0.75
_CEILING_DEADLINE = 0.95
"""These are shares of the budget."""


def run_leaderboard(
    run_rows: RunRows,
    request: CompareRequest,
    on_progress: OnProgress,
    describe: Callable[[Leaderboard], Report],
) -> Evidence:
    """`describe` makes the partial report that is sent after each model."""
    started, budget = time.monotonic(), request.budget * run_rows.share
    request = replace(request, test_file=None)
    data = prepare(run_rows, request)
    request = _with_folds(data, request)
    plan = plan_for(data, request)
    rows = affordable_rows(contenders_for(data, request)[0], plan, budget)
    if rows < len(data):
        plan = plan_for(data := prepare(run_rows, request, rows), request)

    contenders, refused = contenders_for(data, request)
    baseline, *others = affordable(contenders, plan, budget)
    slow = [one for one in contenders if one not in (baseline, *others)]
    why = f"too slow for {words.count(len(data), 'row')} in {words.number(budget, 2)} s"
    failures = [*map(Failure._make, refused.items()), *(Failure(one.name, why) for one in slow)]
    folds, entries = SharedFolds(plan), list[Entry]()
    # The baseline goes first, alone and with no deadline: it shows before any worker has started.
    for entrants, share in (([baseline], math.inf), (others, _BOARD_DEADLINE)):
        scored = folds.score_all(entrants, started + share * budget, on_progress, _WHAT)
        with closing(scored) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                    continue
                entries.append(outcome)
                partial = describe(Leaderboard(plan, tuple(entries), tuple(failures)))
                on_progress(Progress(_WHAT, len(entries), len(others) + 1, partial))
    board = Leaderboard(plan, tuple(entries), tuple(failures))
    return gather(board, folds, started + _CEILING_DEADLINE * budget, on_progress)


def _with_folds(data: Dataset, request: CompareRequest) -> CompareRequest:
    """Folds even where none were asked for, since every row is needed as a test row."""
    if request.cv or request.has_groups:
        return request
    most = len(data) // (1 if data.labels else 2) - bool(request.time)
    if most < 2:
        raise SettingError(f"{words.count(len(data), 'usable row')} are too few; use more rows")
    return replace(request, cv=min(DEFAULT_FOLDS, most))
