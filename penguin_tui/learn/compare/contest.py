"""Run the contenders that a time budget affords, cheapest first."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.compare.bench import Bench, Failure, Result
from penguin_tui.learn.compare.board import Board
from penguin_tui.learn.compare.contenders import contenders_for
from penguin_tui.learn.compare.costs import affordable, affordable_rows
from penguin_tui.learn.compare.evidence import Evidence, gather
from penguin_tui.learn.prepare import Dataset, prepare
from penguin_tui.learn.selection import Selection
from penguin_tui.learn.splits import DEFAULT_FOLDS, plan_for
from penguin_tui.report import OnProgress, Progress, Report
from penguin_tui.spec import Experiment

_WHAT = "Comparing"
_BOARD_DEADLINE = 0.75
_CEILING_DEADLINE = 0.95
"""Shares of the budget."""


def hold(
    selection: Selection,
    experiment: Experiment,
    on_progress: OnProgress,
    describe: Callable[[Board], Report],
) -> Evidence:
    """`describe` makes the partial report that is sent after each model."""
    started, budget = time.monotonic(), experiment.budget * selection.share
    experiment = replace(experiment, test_file=None)
    data = prepare(selection, experiment)
    experiment = _with_folds(data, experiment)
    plan = plan_for(data, experiment)
    rows = affordable_rows(contenders_for(data, experiment)[0], plan, budget)
    if rows < len(data):
        plan = plan_for(data := prepare(selection, experiment, rows), experiment)

    contenders, refused = contenders_for(data, experiment)
    baseline, *others = affordable(contenders, plan, budget)
    slow = [one for one in contenders if one not in (baseline, *others)]
    why = f"too slow for {words.count(len(data), 'row')} in {words.number(budget, 2)} s"
    failures = [*map(Failure._make, refused.items()), *(Failure(one.name, why) for one in slow)]
    bench, results = Bench(plan), list[Result]()
    # The baseline goes first, alone and with no deadline: it shows before any worker has started.
    for entrants, share in (([baseline], math.inf), (others, _BOARD_DEADLINE)):
        race = bench.race(entrants, started + share * budget, on_progress, _WHAT)
        with closing(race) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                    continue
                if math.isnan(outcome.score):
                    raise SettingError(
                        "no fold has the two test rows that R² needs; use fewer folds"
                    )
                results.append(outcome)
                partial = describe(Board(bench, tuple(results), tuple(failures)))
                on_progress(Progress(_WHAT, len(results), len(others) + 1, partial))
    board = Board(bench, tuple(results), tuple(failures))
    return gather(board, started + _CEILING_DEADLINE * budget, on_progress)


def _with_folds(data: Dataset, experiment: Experiment) -> Experiment:
    """Folds even where none were asked for, since every row is needed as a test row."""
    if experiment.cv or experiment.group:
        return experiment
    most = len(data) // (1 if data.labels else 2) - bool(experiment.time)
    if most < 2:
        raise SettingError(f"{words.count(len(data), 'usable row')} are too few; use more rows")
    return replace(experiment, cv=min(DEFAULT_FOLDS, most))
