"""Train one model and report on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from penguin_tui.data.formats.unpack import file_digest
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.learn.compare.members import with_members
from penguin_tui.learn.encode import dataset_notes
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.train import (
    curves,
    deciding,
    effects,
    importance,
    members,
    mistakes,
    overview,
    regions,
    rules,
    scores,
    slices,
    weights,
    wording,
)
from penguin_tui.learn.train.checks import checks_of, checks_view
from penguin_tui.learn.train.evaluate import evaluation_of
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.overview import Findings
from penguin_tui.results.figures import Classes, Floats
from penguin_tui.results.report import OnProgress, Outcomes, View
from penguin_tui.results.scores import ACCURACY, R2
from penguin_tui.results.train import ClassCounts, TrainReport
from penguin_tui.spec.display import Display
from penguin_tui.spec.models import BASELINE
from penguin_tui.spec.requests import THRESHOLDS, TrainRequest

_MOST_PROBABILITY_COLUMNS = 12
_QUICK_SECONDS = 0.1
"""If a fit's time, times the features, is less, so little is costly that it is all done at once."""
_NEARBY_ROWS, _FEWEST_NEARBY = 400_000, 2


def report(
    run_rows: RunRows, request: TrainRequest, display: Display, on_progress: OnProgress
) -> TrainReport:
    request, doubts = with_members(run_rows, request, on_progress)
    evaluation = evaluation_of(run_rows, request, on_progress)
    data, plan = evaluation.data, evaluation.plan
    seconds = sum(fit.seconds for fit in evaluation.fits) * len(data.features)
    is_asked = bool(display.views) or data.goal.threshold is not None
    if display.eager and seconds < _QUICK_SECONDS and not data.is_big and not request.by:
        display = replace(display, views=(*display.views, "Overview"))
    checks = () if display.is_sketch else (*doubts, *checks_of(request, evaluation))
    findings = _findings(run_rows, evaluation, on_progress) if display.wants("Overview") else None
    found = slices.weakest(run_rows, evaluation) if display.wants("Slices") else None
    parts = None
    if found is not None and display.slice:
        parts = slices.by_column(run_rows, evaluation, display.slice)
    moves = effects.effects_of(evaluation, on_progress) if display.wants("Effects") else None
    first, *decided = _decided_views(run_rows, evaluation, findings)
    by_question: dict[str, list[View | None]] = {
        "Score": [scores.scores(display, evaluation), *decided, scores.residuals(evaluation)],
        "Why": [
            rules.rules(display, evaluation),
            weights.weights(display, evaluation),
            effects.effects_view(moves) if evaluation.learner.model is not BASELINE else None,
            importance.importance(display, evaluation, on_progress),
            wording.telling_words(display, evaluation),
            members.members(request, evaluation),
            regions.regions(run_rows.table, display, evaluation, on_progress),
        ],
        "Fails": [
            slices.slices_view(evaluation, found, parts),
            mistakes.mistakes(run_rows, display, evaluation),
        ],
        "Trust": [
            checks_view(evaluation),
            curves.splits(display, evaluation, on_progress),
            deciding.calibration(display, evaluation),
        ],
        "Better": [
            curves.tuning(request, display, evaluation, on_progress),
            curves.growth(display, evaluation, on_progress),
        ],
    }
    views = [
        replace(one, question=name) for name, some in by_question.items() for one in some if one
    ]
    whole = TrainReport(
        views=(first, *views),
        checks=checks,
        notes=dataset_notes(data, evaluation.learner.model),
        outcomes=_outcomes(evaluation, run_rows.test),
        request=request,
        features=data.names,
        rows=data.counts,
        trained=plan.kept.once("trained", lambda: _trained(plan)),
        tested=len(plan.tested),
        validation=plan.validation,
        metric=data.metric,
        test_set=plan.test_set,
        test_file_digest=file_digest(request.test_file or ""),
        slices=None
        if found is None
        else [one.scored for one in (found if parts is None else parts)],
        effects=moves,
        **_numbers(run_rows, evaluation),
    )
    if display.eager and is_asked and evaluation.chances is not None and not request.by:
        return replace(whole, nearby=_nearby(run_rows, evaluation, whole, findings))
    return whole


def _trained(plan: Plan) -> int:
    trained = np.zeros(len(plan.data), dtype=bool)
    for split in plan.first:
        trained[split.train] = True
    return int(trained.sum())


def _findings(
    run_rows: RunRows, evaluation: Evaluation, on_progress: OnProgress
) -> Findings | None:
    if evaluation.learner.model is BASELINE:
        return None
    falls = np.nan_to_num(np.nanmean(importance.drops_of(evaluation, on_progress)[0], axis=1))
    weakest = slices.weakest_sentence(evaluation, slices.weakest(run_rows, evaluation))
    return Findings(falls, effects.effects_of(evaluation, on_progress), weakest)


def _decided_views(
    run_rows: RunRows, evaluation: Evaluation, findings: Findings | None
) -> tuple[View, View | None, View | None]:
    """The views that follow the threshold at once."""
    matrix = overview.confusion_matrix(evaluation)
    return (
        overview.overview(run_rows.table, evaluation, matrix, findings),
        deciding.threshold_view(evaluation, matrix),
        scores.thresholds(evaluation),
    )


def _nearby(
    run_rows: RunRows, evaluation: Evaluation, whole: TrainReport, findings: Findings | None
) -> dict[float, TrainReport]:
    if evaluation.later_rounds:  # those would have to be fitted again
        return {}
    now, goal, found = deciding.threshold_of(evaluation), evaluation.data.goal, {}
    most = max(_NEARBY_ROWS // len(evaluation.data), _FEWEST_NEARBY)
    for threshold in sorted(THRESHOLDS, key=lambda one: abs(one - now))[: min(most, 12) + 1]:
        moved = evaluation.with_goal(replace(goal, threshold=threshold))
        views = {one.name: one for one in _decided_views(run_rows, moved, findings) if one}
        found[threshold] = replace(
            whole,
            views=tuple(
                replace(views.get(one.name) or replace(one, figures=None), question=one.question)
                for one in whole.views
            ),
            **_numbers(run_rows, moved),
        )
    return found


def _numbers(run_rows: RunRows, evaluation: Evaluation) -> dict[str, Any]:
    """The report's fields that depend on the threshold."""
    measures, mean, metric = scores.measures(evaluation), evaluation.mean, evaluation.data.metric
    del measures[metric]
    return {
        "scores": mean.scores,
        "interval": evaluation.interval,
        "fold_scores": mean.fold_scores,
        "measures": measures | ({} if metric in (ACCURACY, R2) else {metric: mean.scores.test}),
        "classes": _class_counts(run_rows.table, evaluation) if evaluation.data.labels else None,
    }


def _class_counts(table: Table, evaluation: Evaluation) -> ClassCounts:
    data, goal, actual = evaluation.data, evaluation.data.goal, evaluation.actual
    guessed, costs = evaluation.held_out.baseline.predicted, None
    if goal.costs:
        own, others = (
            float(goal.row_costs(actual, one).sum()) for one in (evaluation.predicted, guessed)
        )
        costs = own, others
    return ClassCounts(
        labels=label_values(table, data.target, data.labels),
        confusion=evaluation.confusion,
        positive=goal.positive,
        baseline_answer=None if np.ptp(guessed) else data.labels[guessed[0]].name,
        baseline_right=int(np.count_nonzero(guessed == actual)),
        names=[label.name for label in data.labels],
        threshold=goal.threshold,
        costs=costs,
    )


def _outcomes(evaluation: Evaluation, test: Subset | None) -> Outcomes:
    data, probabilities = evaluation.data, evaluation.held_out.answers.probabilities
    positions = evaluation.linked - (0 if test is None else data.own_rows)
    order = evaluation.plan.kept.once("order", lambda: np.argsort(positions))
    predicted = evaluation.predicted[order]
    columns: dict[str, Classes | Floats] = {}
    if not data.labels:
        columns = {"prediction": predicted, "residual": evaluation.actual[order] - predicted}
    else:
        columns["prediction"] = data.classes(predicted, "prediction")
    if probabilities is not None and len(data.labels) > _MOST_PROBABILITY_COLUMNS:
        columns["p(prediction)"] = probabilities[order, predicted]
    elif probabilities is not None:
        for code, label in enumerate(data.labels):
            columns[f"p({label.name})"] = probabilities[order, code]
    return Outcomes(positions[order], columns, None if test is None else test.table)
