"""Trying each candidate's stricter split, and taking it where the score is clearly lower."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.dataset import prepare, sample_of
from penguin_tui.learn.encode import input_count
from penguin_tui.learn.fit import HeldOut, fit_fold
from penguin_tui.learn.kept_folds import fold_for
from penguin_tui.learn.learner import learner_for
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan, plan_for, scheme_of
from penguin_tui.learn.ties.candidates import Candidate, candidates_in
from penguin_tui.learn.train.evaluate import evaluation_of
from penguin_tui.results.figures import Ints
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.results.ties import Supervised, Tie, split_by
from penguin_tui.spec.blends import lacks_members
from penguin_tui.spec.costs import Workload
from penguin_tui.spec.models import BASELINE, ENSEMBLE, MEMORISER, MODELS
from penguin_tui.spec.requests import CompareRequest, SupervisedRequest, TrainRequest

_FOLDS, _TIME_FOLDS = 3, 5
"""The last three of five folds in time train on two thirds of the rows too, on average."""
_MOST_ROWS, _MOST_CELLS, _STRETCHES = 10_000, 200_000, 20
_WIDTH_OF_A_TEXT = 40
"""Counting a text's words takes as long as fitting to so many columns."""
_KEPT_PLANS, _KEPT_LOSSES = 4, 16
_CLEAR_FALL, _LEAST_FALL, _MANY_MORE_ERRORS = 0.02, 0.005, 1.5
_ONE_SIDED = 1.645
_SLOW_SECONDS = 0.25
_STRONG_DRIFT, _GREAT_FALL = 0.3, 0.15
_NOTHING_TO_GAIN = 0.95
"""A score this high that holds under the stricter split owes nothing to neighbours."""


def split_called_for(
    run_rows: RunRows, request: Supervised, on_progress: OnProgress, confirms: bool = True
) -> tuple[Supervised, Tie | None]:
    """A resolved request with the split that its rows call for, and the reason for any change.

    Unless it `confirms` them with the whole run on both splits, the quick trials decide.
    """
    scheme_of(request)
    ranks_all = isinstance(request, CompareRequest)
    if request.independent or request.names_its_split:
        return request, None
    if not ranks_all and learner_for(request).model is BASELINE:
        return request, None
    table, question = run_rows.table, (request.target, request.task, run_rows.identity)
    candidates = remembered(
        table, "candidates", question, lambda: candidates_in(table, run_rows.positions, request)
    )
    if not candidates:
        return request, None
    plain = request.undecided  # so that moving the threshold tries no split again
    confirms &= isinstance(request, TrainRequest) and not (request.by or lacks_members(request))
    choose = partial(_chosen, run_rows, plain, candidates, on_progress, confirms)
    chosen, tie = remembered(table, "split", (plain, question, confirms), choose)
    decided = {name: getattr(request, name) for name in ("positive", "threshold", "cost")}
    if tie and tie.exact and plain != request and isinstance(request, TrainRequest):
        tie = replace(
            tie, random_score=evaluation_of(run_rows, request, on_progress).mean.scores.test
        )
    return replace(chosen, **decided), tie


def _chosen(
    run_rows: RunRows,
    request: Supervised,
    candidates: list[Candidate],
    on_progress: OnProgress,
    confirms: bool,
) -> tuple[Supervised, Tie | None]:
    trials = []
    for done, candidate in enumerate(candidates):
        on_progress(Progress("Checking the split", done, len(candidates)))
        if candidate.column in request.by or not _stricter(request, candidate).features:
            continue
        with suppress(SettingError):  # too few rows; the run itself will say what is wrong
            trials.append((*_trial(run_rows, request, candidate), candidate))
    for fall, tie, candidate in sorted(trials, key=lambda trial: -trial[0]):
        if not (
            fall or (tie.random_score < _NOTHING_TO_GAIN and _wanders(run_rows, request, candidate))
        ):
            continue
        stricter = _stricter(request, candidate)
        if not confirms:
            return stricter, tie
        assert isinstance(request, TrainRequest) and isinstance(stricter, TrainRequest)
        random, strict = (evaluation_of(run_rows, one, on_progress) for one in (request, stricter))
        is_lower = strict.plain.test < random.plain.test - _LEAST_FALL
        if is_lower or _wanders(run_rows, request, candidate):
            score, metric = random.mean.scores.test, random.data.metric
            return stricter, replace(tie, metric=metric, random_score=score, exact=True)
    return request, None


def _wanders(run_rows: RunRows, request: SupervisedRequest, candidate: Candidate) -> bool:
    """Whether neighbours in time give a memoriser much away.

    A few stretches of such rows can favour any model by luck, so its own score need not fall.
    """
    if candidate.kind != "time" or candidate.share < _STRONG_DRIFT:
        return False
    return _trial(run_rows, _as_memoriser(request), candidate)[0] >= _GREAT_FALL


def _as_memoriser(request: Supervised) -> Supervised:
    assert request.task is not None
    model, params = MEMORISER[request.task]
    return replace(request, model=model, params=params)


def _stricter(request: Supervised, candidate: Candidate) -> Supervised:
    stricter = split_by(request, candidate.kind, candidate.column)
    features = tuple(name for name in request.features or () if name != stricter.group)
    most_folds = len(pd.unique(candidate.keys)) - (candidate.kind == "time")
    return replace(stricter, features=features, cv=request.cv and min(request.cv, most_folds))


def _trial(
    run_rows: RunRows, request: SupervisedRequest, candidate: Candidate
) -> tuple[float, Tie]:
    """How far the score falls on the same rows under the stricter split; 0 unless that is clear."""
    quick = request.for_training(cv=_FOLDS, repeats=None, shuffle=True, test_file=None, by=())
    quick = replace(quick.undecided, metric=None)
    kinds = [run_rows.table.columns[name].kind for name in request.features or ()]
    width = len(kinds) + _WIDTH_OF_A_TEXT * kinds.count("text")
    rows = run_rows.part(_sample(candidate, min(_MOST_ROWS, max(_MOST_CELLS // width, 1000))))
    if isinstance(request, CompareRequest) or _is_slow(rows, quick):
        quick = _as_memoriser(quick)
    stricter = _stricter(quick, candidate)
    if candidate.kind == "time":
        stricter = replace(stricter, cv=_TIME_FOLDS)
    data, random, strict = _plan(rows, quick).data, _losses(rows, quick), _losses(rows, stricter)
    unit, gaps = metrics.loss_unit(data.y), (strict - random).dropna()
    fall = float(gaps.mean() / unit)
    many_more = fall >= _LEAST_FALL and strict.mean() >= _MANY_MORE_ERRORS * random.mean()
    clear = gaps.mean() > _ONE_SIDED * stats.standard_error(gaps.to_numpy(), None)
    tie = Tie(
        candidate.kind, candidate.column, data.goal.plain.metric, 1 - random.mean() / unit, False
    )
    learned = random.mean() < metrics.losses(data.y, metrics.baseline_answer(data.y)).mean()
    return fall if learned and clear and (fall >= _CLEAR_FALL or many_more) else 0.0, tie


def _is_slow(run_rows: RunRows, request: TrainRequest) -> bool:
    """A small forest then tries the split in its place, and the model itself has the last word."""
    if (model := MODELS[request.model]) is ENSEMBLE:
        return True
    data = _plan(run_rows, request).data
    tested, inputs = len(data) / _FOLDS, input_count(data, model.style)
    work = Workload(len(data) - tested, tested, inputs, len(data.labels), dict(request.params))
    return model.cost(work) > _SLOW_SECONDS


def _plan(run_rows: RunRows, request: TrainRequest) -> Plan:
    def last_folds() -> Plan:
        plan = plan_for(prepare(run_rows, request), request)
        return plan.only(plan.first[-_FOLDS:])

    key = run_rows.identity, request.for_any_model
    return remembered(run_rows.table, "trial plan", key, last_folds, _KEPT_PLANS)


def _losses(run_rows: RunRows, request: TrainRequest) -> pd.Series:
    """Each held-out row's loss, by its place in the table."""

    def fit() -> pd.Series:
        plan, learner = _plan(run_rows, request), learner_for(request)
        folds = [fold_for(plan, at, learner).prepared(learner) for at in range(len(plan.first))]
        fits = map_all(lambda fold: fit_fold(learner, fold)[0], folds, "", lambda _: None)
        return pd.Series(HeldOut(fits, plan.data.goal).losses, plan.data.positions[plan.tested])

    return remembered(run_rows.table, "trial", (run_rows.identity, request), fit, _KEPT_LOSSES)


def _sample(candidate: Candidate, most: int) -> Ints:
    """About so many rows, in whole groups or stretches of time, since single rows have no ties."""
    positions, keys = candidate.positions, candidate.keys
    if len(positions) <= most:
        return positions
    if candidate.kind == "time":
        length, order = most // _STRETCHES, np.argsort(keys, kind="stable")
        starts = np.linspace(0, len(order) - length, _STRETCHES).astype(int)
        return positions[np.unique(order[starts[:, None] + np.arange(length)])]
    units, distinct = pd.factorize(keys)
    kept = sample_of(len(distinct), max(len(distinct) * most // len(units), _STRETCHES))
    positions = positions[np.isin(units, kept)]
    return positions[sample_of(len(positions), 2 * most)]
