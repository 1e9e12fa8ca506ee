"""Train one model and report on it."""

import numpy as np

from penguin_tui.data.formats.unpack import file_digest
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.learn.compare.members import with_members
from penguin_tui.learn.encode import dataset_notes
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.train import (
    curves,
    members,
    overview,
    regions,
    rules,
    scores,
    weights,
    wording,
)
from penguin_tui.learn.train.checks import checks_of
from penguin_tui.learn.train.evaluate import Evaluation, evaluation_of
from penguin_tui.results.figures import Classes, Floats
from penguin_tui.results.report import OnProgress, Outcomes
from penguin_tui.results.scores import ACCURACY, R2, Metric
from penguin_tui.results.train import ClassCounts, TrainReport
from penguin_tui.spec.requests import Display, TrainRequest

_MOST_PROBABILITY_COLUMNS = 12


def report(
    run_rows: RunRows, request: TrainRequest, display: Display, on_progress: OnProgress
) -> TrainReport:
    request, doubts = with_members(run_rows, request, on_progress)
    evaluation = evaluation_of(run_rows, request, on_progress, reuse=bool(display.views))
    data, plan, table = evaluation.data, evaluation.plan, run_rows.table
    views = (
        overview.overview(table, evaluation),
        rules.rules(evaluation),
        weights.weights(evaluation),
        members.members(request, evaluation),
        wording.telling_words(display, evaluation),
        scores.scores(evaluation),
        scores.thresholds(evaluation),
        scores.residuals(evaluation),
        scores.mistakes(evaluation),
        regions.regions(table, display, evaluation, on_progress),
        weights.importance(display, evaluation, on_progress),
        curves.splits(display, evaluation, on_progress),
        curves.tuning(request, display, evaluation, on_progress),
        curves.growth(display, evaluation, on_progress),
    )
    trained = np.zeros(len(data), dtype=bool)
    for split in plan.first:
        trained[split.train] = True
    return TrainReport(
        views=tuple(view for view in views if view is not None),
        checks=(*doubts, *checks_of(request, evaluation)),
        notes=dataset_notes(data),
        outcomes=_outcomes(evaluation, run_rows.test),
        request=request,
        features=data.names,
        rows=data.counts,
        trained=int(trained.sum()),
        tested=len(plan.tested),
        validation=plan.validation,
        metric=data.metric,
        scores=evaluation.mean.scores,
        interval=evaluation.interval,
        fold_scores=evaluation.mean.fold_scores,
        measures=_other_measures(evaluation),
        classes=_class_counts(table, evaluation) if data.labels else None,
        test_set=plan.test_set,
        test_file_digest=file_digest(request.test_file or ""),
    )


def _other_measures(evaluation: Evaluation) -> dict[Metric, float]:
    found, metric = scores.measures(evaluation, evaluation.held_out.answers), evaluation.data.metric
    del found[metric]
    return found if metric in (ACCURACY, R2) else found | {metric: evaluation.mean.scores.test}


def _class_counts(table: Table, evaluation: Evaluation) -> ClassCounts:
    data, held_out = evaluation.data, evaluation.held_out
    answers = {data.labels[code].name for code in np.unique(held_out.baseline.predicted)}
    return ClassCounts(
        labels=label_values(table, data.target, data.labels),
        confusion=evaluation.confusion,
        positive=data.goal.positive,
        baseline_answer=answers.pop() if len(answers) == 1 else None,
        baseline_right=int(np.count_nonzero(held_out.baseline.predicted == held_out.actual)),
    )


def _outcomes(evaluation: Evaluation, test: Subset | None) -> Outcomes:
    data, probabilities = evaluation.data, evaluation.held_out.answers.probabilities
    positions = evaluation.linked - (0 if test is None else data.own_rows)
    order = np.argsort(positions)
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
