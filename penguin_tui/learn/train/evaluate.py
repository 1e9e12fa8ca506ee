"""Fit a learner on every split of a plan. Whatever a changed setting does not touch is kept."""

from dataclasses import replace
from functools import partial

from penguin_tui.data.formats.unpack import file_digest
from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.dataset import most_rows_for, prepare_for
from penguin_tui.learn.fit import Fit, Fold, Round, cross_validate, fit_fold
from penguin_tui.learn.fitted import FittedModel, FittedPart
from penguin_tui.learn.goal import goal_for
from penguin_tui.learn.kept_folds import fold_for
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan, plan_for, scheme_of
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.report import OnProgress
from penguin_tui.spec.requests import TrainRequest

_KEPT_MODELS = 5
_KEPT_RUNS = 2
"""A run whose rows may be tied is tried on two splits."""


def evaluation_of(run_rows: RunRows, request: TrainRequest, on_progress: OnProgress) -> Evaluation:
    """The fitted models. Another metric or threshold needs no new fit, unless there are repeats."""
    scheme_of(request)
    learner, table = learner_for(request), run_rows.subset.table
    fitted = replace(request.undecided, metric=None)
    # A test file may have changed since the last run; the table cannot have.
    rows = run_rows.identity, file_digest(request.test_file or ""), most_rows_for(run_rows, request)
    plan = remembered(
        table,
        "plan",
        (rows, fitted.for_any_model),
        lambda: plan_for(prepare_for(run_rows, fitted), fitted).settled(),
        _KEPT_RUNS,
    )
    goal = goal_for(request, plan.data.y, plan.data.labels)
    key = rows, fitted, learner.calibrates, goal if len(plan.seeds) > 1 else None
    fit = partial(evaluate, plan.with_goal(goal), learner, on_progress)
    return remembered(table, "evaluation", key, fit, _KEPT_RUNS).with_goal(goal)


def evaluate(plan: Plan, learner: Learner, on_progress: OnProgress) -> Evaluation:
    is_heavy = any(part.model.most_rows for part, _ in learner.parts) and plan.data.is_big
    work = partial(_fit_split, plan, learner, 1 if is_heavy else _KEPT_MODELS)
    numbers = range(len(plan.first))
    fits, kept = zip(
        *map_all(work, numbers, "Training", on_progress, plan.data.is_big), strict=True
    )
    models = [
        FittedModel(learner, split, parts, len(plan.data.labels))
        for split, parts in zip(plan.first, kept, strict=True)
        if parts
    ]
    later = score_rounds(plan, learner, plan.seeds[1:], on_progress)
    return Evaluation(plan, learner, fits, later, models)


def score_rounds(
    plan: Plan, learner: Learner, seeds: range, on_progress: OnProgress
) -> list[Round]:
    work = partial(_score_round, plan, learner)
    return map_all(work, seeds, "Repeating", on_progress, plan.data.is_big)


def _score_round(plan: Plan, learner: Learner, seed: int) -> Round:
    folds = (Fold(plan.data, split) for split in plan.splits(seed))
    return cross_validate(learner, folds, score_train=True).round


def _fit_split(
    plan: Plan, learner: Learner, kept_models: int, number: int
) -> tuple[Fit, tuple[FittedPart, ...]]:
    fit, model = fit_fold(learner, fold_for(plan, number, learner), score_train=True, chances=True)
    return fit, model.parts if number < kept_models else ()
