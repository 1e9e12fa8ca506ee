"""The members of an ensemble that names none: those that a leaderboard would blend."""

from dataclasses import replace

import numpy as np

from penguin_tui.learn.compare.schedule import Race
from penguin_tui.learn.dataset import prepare_for
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import plan_for
from penguin_tui.results.report import OnProgress
from penguin_tui.results.ties import Supervised
from penguin_tui.spec.blends import USUAL_MEMBERS, blend_params, lacks_members
from penguin_tui.spec.model_entry import Params
from penguin_tui.spec.options import values_of
from penguin_tui.spec.requests import CompareRequest

_WORTH_TELLING = 0.005


def with_members(
    run_rows: RunRows, request: Supervised, on_progress: OnProgress = lambda _: None
) -> tuple[Supervised, tuple[str, ...]]:
    """The request with its members, and any doubt that choosing them raises.

    With one split they are chosen on its training rows. Several leave no rows apart.
    """
    if not lacks_members(request):
        return request, ()
    plan = plan_for(data := prepare_for(run_rows, request), request)
    asked = values_of(request.undecided.for_training(repeats=None, test_file=None))
    rows, is_apart = run_rows, plan.validation.is_single
    if is_apart:
        rows = run_rows.part(np.sort(data.positions[plan.first[0].train]), run_rows.share)

    def choose() -> tuple[Params, tuple[str, ...]]:
        board = Race(rows, CompareRequest(**asked), on_progress).run()
        if not (board.ensemble and board.ensemble.contender.request):
            return blend_params(USUAL_MEMBERS), ()
        params, goal = board.ensemble.contender.request.params, board.plan.data.goal
        score, honest = board.ensemble.judged(goal).score, board.honest_score(board.ensemble)
        if is_apart or abs(score - honest) <= _WORTH_TELLING * abs(score):
            return params, ()
        expected = goal.metric.text(honest)
        return params, (
            f"These same rows picked the members; allowing for that, expect {expected}.",
        )

    key = asked, is_apart, rows.identity
    params, doubts = remembered(run_rows.subset.table, "members", key, choose)
    return replace(request, params=params), doubts
