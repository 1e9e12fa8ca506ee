"""Rank many models, and report on how much better any could do."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from penguin_tui import words
from penguin_tui.learn.compare.ceiling import estimate
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.compare.evidence import Evidence, gather
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.compare.schedule import Race
from penguin_tui.learn.compare.views import ceiling_view, leaderboard_view, records_view
from penguin_tui.learn.encode import dataset_notes
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.perfection import leaks
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.compare import Ceiling, CompareReport
from penguin_tui.results.report import OnProgress
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import CompareRequest


def report(
    run_rows: RunRows, request: CompareRequest, display: Display, on_progress: OnProgress
) -> CompareReport:
    race = Race(run_rows, request, on_progress, _so_far)
    board = race.run(probing=True)
    _keep_errors(run_rows, board.ranked[0])
    evidence = gather(race, on_progress)
    ranking, ceiling = _so_far(board), estimate(evidence)
    return replace(
        ranking,
        views=(*ranking.views, ceiling_view(evidence, ceiling)),
        checks=tuple(_checks(evidence, ceiling)),
        finished=True,
        honest_score=board.honest_score(board.ranked[0]),
        ceiling=ceiling,
    )


def _keep_errors(run_rows: RunRows, winner: Entry) -> None:
    """Saving the winner needs its held-out predictions, which would cost as much again."""
    plan, key = winner.plan, (winner.contender.request, run_rows.identity)
    found = plan.data.positions[plan.tested], winner.forecast[:, 0]
    remembered(run_rows.subset.table, "winner", key, lambda: found)


def _so_far(board: Leaderboard) -> CompareReport:
    plan, data = board.plan, board.plan.data
    notes = dataset_notes(data)
    if "unsampled" in data.counts.left_out:
        notes += (
            "A larger budget takes more rows. An adopted model gets more, so its score moves.",
        )
    return CompareReport(
        views=(leaderboard_view(board), records_view(board)),
        notes=notes,
        finished=False,
        features=data.names,
        rows=data.counts,
        validation=plan.validation,
        metric=data.metric,
        ranked_by=board.goal.metric,
        loss_metric=board.loss_goal.metric,
        ranking=board.ranking,
        failures=board.failures,
        test_set=plan.test_set,
    )


def _checks(evidence: Evidence, ceiling: Ceiling) -> Iterator[str]:
    board, best = evidence.board, evidence.best
    data, folds = board.plan.data, len(board.plan.first)
    if len(board.entries) > 1 and any(one.tied and one.attempt == 1 for one in board.ranking):
        yield "No model beats the baseline by more than luck could."
    yield from leaks(board.plan, best.contender.learner, best.score, board.entries[0].score)
    if ceiling.twins:
        yield (
            f"{words.count(ceiling.twins, 'test row has', 'test rows have')} a twin in the "
            "training rows, which flatters models that memorise; the ceiling allows for it."
        )
    if data.labels:
        counts = np.bincount(data.y)
        if rare := [f'"{data.labels[at].name}"' for at in np.flatnonzero(counts < folds)]:
            verb = "is" if len(rare) == 1 else "are"
            yield f"{words.listing(rare)} {verb} too rare to be in each of {folds} folds."
