"""Train one model and report on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.checks import checks_of
from penguin_tui.learn.evaluate import Evaluation, evaluate
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.pipeline import encoding_notes, learner_for
from penguin_tui.learn.prepare import digest, prepare_for
from penguin_tui.learn.selection import Selection
from penguin_tui.learn.splits import plan_for, scheme_of
from penguin_tui.learn.views import training_views
from penguin_tui.learn.views.scores import measures
from penguin_tui.report import Cell, Classes, Floats, OnProgress, Outcomes, Report, Score
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table

_MOST_PROBABILITY_COLUMNS = 12
_SAME_SCORE = 0.005


def report(selection: Selection, experiment: Experiment, on_progress: OnProgress) -> Report:
    evaluation = evaluation_of(selection, experiment, on_progress)
    data = evaluation.data
    return Report(
        headline=_headline(evaluation),
        views=training_views(selection.table, experiment, evaluation, on_progress),
        checks=tuple(checks_of(evaluation)),
        notes=(*data.notes, *encoding_notes(data)),
        data=_data(selection.table, experiment, evaluation),
        score=_score(evaluation),
        outcomes=_outcomes(evaluation, selection.test),
    )


def evaluation_of(
    selection: Selection, experiment: Experiment, on_progress: OnProgress
) -> Evaluation:
    """The fitted models. Asking for another view of the last run does not fit them again."""
    scheme_of(experiment)
    learner = learner_for(experiment)
    data = prepare_for(selection, experiment)
    # A test file may have changed since the last run; the table cannot have.
    rows = digest(data.positions, data.x[data.outside], data.y[data.outside])
    key = replace(experiment, views=(), axes=()), rows, [*data.labels]
    return remembered(
        selection.source,
        "evaluation",
        key,
        lambda: evaluate(plan_for(data, experiment), learner, on_progress),
        reuse=bool(experiment.views),
    )


def summary(report: Report) -> dict[str, Cell]:
    score = report.data["score"]
    classes = score["metric"] == "accuracy"
    shown = metrics.score_format(classes)
    low, high = score["interval"]
    return {
        "rows": report.data["rows"]["used"],
        metrics.score_title(classes): format(score["test"], shown),
        "95%": metrics.range_text(low, high, classes),
        "baseline": format(score["baseline"], shown),
        "train": format(score["train"], shown),
    }


def _count(evaluation: Evaluation) -> str:
    return f"{np.count_nonzero(~evaluation.wrong):,} of {len(evaluation.tested):,}"


def _headline(evaluation: Evaluation) -> str:
    data, plan, mean = evaluation.data, evaluation.plan, evaluation.mean
    classes, single = bool(data.labels), len(evaluation.scores) == 1
    test, train, baseline = (metrics.score_text(value, classes) for value in mean[:3])
    test += f" ({metrics.range_text(*evaluation.interval, classes)})"
    if not single:
        test += f" over {plan.describe(evaluation.splits)}"
    if not classes:
        error = words.number(np.abs(evaluation.actual - evaluation.predicted).mean(), 3)
        rows = f" on {words.count(len(evaluation.tested), 'row')}" if single else ""
        return f"{test}{rows}, off by {error} on average. The mean gets {baseline}. Train {train}."
    guesses = np.unique(evaluation.baseline)
    guess = f'Always "{data.labels[guesses[0]].name}"' if len(guesses) == 1 else "The baseline"
    if len(plan.seeds) > 1:
        first = f"the first gets {_count(evaluation)}"
        return f"{test}; {first}. {guess} gets {baseline}. Train {train}."
    if single:
        baseline = f"{np.count_nonzero(evaluation.baseline == evaluation.actual):,}, {baseline}"
    if abs((pooled := 1 - evaluation.wrong.mean()) - mean.test) > _SAME_SCORE:  # uneven folds
        test = f"{metrics.score_text(pooled, classes)}; the mean is {test}"
    return f"{_count(evaluation)} right, {test}. {guess} gets {baseline}. Train {train}."


def _score(evaluation: Evaluation) -> Score:
    data, value = evaluation.data, evaluation.mean.test
    text = metrics.score_text(value, bool(data.labels))
    if data.labels and len(evaluation.scores) == 1:
        text = _count(evaluation)
    tested = data.positions[evaluation.tested]
    test_set = digest(data.target, str(len(evaluation.scores)), tested, evaluation.actual)
    return Score(metrics.metric_name(data.y), value, text, test_set)


def _data(table: Table, experiment: Experiment, evaluation: Evaluation) -> dict[str, Any]:
    data, mean = evaluation.data, evaluation.mean
    measured = measures(evaluation, evaluation.predicted, evaluation.probabilities)
    if curves := evaluation.thresholds:
        measured |= {"roc_auc": curves.roc_auc, "average_precision": curves.average_precision}
    trained = np.zeros(len(data), dtype=bool)
    for split in evaluation.splits:
        trained[split.train] = True
    found: dict[str, Any] = {
        "target": data.target,
        "task": experiment.task,
        "model": experiment.model,
        "params": dict(experiment.params),
        "validation": evaluation.plan.scheme,
        "rows": data.row_counts() | {"train": int(trained.sum()), "test": len(evaluation.tested)},
        "features": data.names,
        "score": {
            "metric": metrics.metric_name(data.y),
            "test": mean.test,
            "train": mean.train,
            "baseline": mean.baseline,
            "interval": [float(end) for end in evaluation.interval],
        }
        | {name: value for name, value in measured.items() if name not in ("accuracy", "r2")},
    }
    if evaluation.plan.folds or experiment.repeats:
        found["scores"] = [float(scores.test) for scores in evaluation.scores]
    if data.labels:
        precision, recall = metrics.precision_recall(evaluation.confusion)
        found["labels"] = label_values(table, data.target, data.labels)
        found["confusion"] = evaluation.confusion.tolist()
        found["precision"], found["recall"] = precision.tolist(), recall.tolist()
    return found


def _outcomes(evaluation: Evaluation, test: Table | None) -> Outcomes:
    data, probabilities = evaluation.data, evaluation.probabilities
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
    return Outcomes(positions[order], columns, test)
