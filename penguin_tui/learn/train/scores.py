"""Every score of the held-out rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from penguin_tui import words
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import (
    MOST_MATRIX_LABELS,
    MOST_POINTS,
    costly_view,
    or_none,
    sampled_title,
    view,
)
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import (
    Curves,
    Figure,
    Floats,
    Grid,
    Matrix,
    Prose,
    Rows,
    Scatter,
    Series,
)
from penguin_tui.results.report import View
from penguin_tui.results.scores import (
    ACCURACY,
    AVERAGE_PRECISION,
    BALANCED_ACCURACY,
    F1,
    LOG_LOSS,
    MAE,
    R2,
    RMSE,
    ROC_AUC,
    Metric,
)
from penguin_tui.results.train import precision_recall
from penguin_tui.spec.display import Display

_MOST_SENTENCES = 5
_CURVE_POINTS = 400
_ROWS_FOR_THIRDS = 90


def measures(evaluation: Evaluation, of_baseline: bool = False) -> dict[Metric, float]:
    """Every metric over the tested rows, pooled; NaN where the model cannot give one."""
    goal, held_out = evaluation.data.goal, evaluation.held_out
    answers = held_out.baseline if of_baseline else held_out.answers
    usual = [ACCURACY, BALANCED_ACCURACY, LOG_LOSS] if goal.classes else [R2, MAE, RMSE]
    if goal.positive is not None:
        usual += [ROC_AUC, AVERAGE_PRECISION, F1]

    def score(metric: Metric) -> float:
        compute = partial(goal.by(metric).score, evaluation.actual, answers)
        key = metric, goal.positive, of_baseline  # no threshold changes these
        return evaluation.kept.once(key, compute) if metric.needs_chances else compute()

    return {metric: score(metric) for metric in (goal.metric, *usual)}


def measures_grid(evaluation: Evaluation) -> Grid:
    model, baseline = measures(evaluation), measures(evaluation, of_baseline=True)
    rows = [(one.title, one.number(model[one]), one.number(baseline[one])) for one in model]
    title = "Test rows" if not evaluation.plan.folds else "All folds pooled"
    if len(evaluation.plan.seeds) > 1:
        title += ", first repeat"
    return Grid(title, ("score", "model", "baseline"), tuple(rows))


def scores(display: Display, evaluation: Evaluation) -> View | None:
    if not evaluation.data.labels:
        return None
    return costly_view(
        display,
        "Scores",
        lambda: _scores(evaluation),
        "Precision is how often an answer of that class is right; recall is how much of the class "
        "is found. Balanced accuracy is the mean recall. Log loss punishes confident mistakes, "
        "and lower is better.",
    )


def _scores(evaluation: Evaluation) -> list[Figure | None]:
    labels, confusion = evaluation.data.labels, evaluation.confusion
    precision, recall = precision_recall(confusion)
    counts, positions = confusion.sum(axis=1), evaluation.linked
    actual = evaluation.actual.astype(np.int16)
    by_class = Grid(
        "By class",
        ("class", "rows", "precision", "recall"),
        tuple(
            (label, int(counts[at]), or_none(precision[at]), or_none(recall[at]))
            for at, label in enumerate(labels)
        ),
        {"precision": ".1%", "recall": ".1%"},
        tuple(
            Rows(f"tested {label.name}", positions, actual, at) if counts[at] else None
            for at, label in enumerate(labels)
        ),
    )
    first, *others = _confusion_sentences(evaluation)
    shares = None
    if len(labels) <= MOST_MATRIX_LABELS:
        values = confusion / np.maximum(counts, 1)[:, None]
        shares = Matrix("Shares", "true \\ predicted", labels, labels, values, "share", True)
    return [
        Prose((first,), "lead"),
        measures_grid(evaluation),
        by_class,
        shares,
        Prose(tuple(others)) if others else None,
    ]


def _confusion_sentences(evaluation: Evaluation) -> tuple[str, ...]:
    name, confusion = evaluation.data.class_name, evaluation.confusion
    mistakes = confusion - np.diag(np.diag(confusion))
    worst = np.argsort(-mistakes, axis=None, kind="stable")[:_MOST_SENTENCES]
    return tuple(
        f"{mistakes[true, said]:,} of {confusion[true].sum():,} {name(true)} "
        f"{'was' if mistakes[true, said] == 1 else 'were'} taken for {name(said)}."
        for true, said in zip(*np.unravel_index(worst, mistakes.shape), strict=True)
        if mistakes[true, said]
    ) or ("No tested row was mistaken.",)


def thresholds(evaluation: Evaluation) -> View | None:
    if evaluation.thresholds is None or evaluation.data.goal.positive is None:
        return None
    name = evaluation.data.class_name(evaluation.data.goal.positive)
    share = (evaluation.actual == evaluation.data.goal.positive).mean()
    false_alarms, found, precision, recall, area, average = evaluation.thresholds
    ends = np.array([0.0, 1.0])
    roc = Curves(
        f"ROC, area {area:.3f}",
        "false positive rate",
        "recall",
        (_line(name, false_alarms, found), Series("chance", ends, ends, "guide")),
    )
    chance = Series("chance", ends, np.full(2, share), "guide")
    precise = Curves(
        f"Precision, average {average:.3f}",
        "recall",
        "precision",
        (_line(name, recall[::-1], precision[::-1]), chance),
    )
    at, confusion = evaluation.data.goal.positive, evaluation.confusion
    precisions, recalls = precision_recall(confusion)
    roc = replace(roc, series=(*roc.series, _now(1 - recalls[1 - at], recalls[at])))
    precise = replace(precise, series=(*precise.series, _now(recalls[at], precisions[at])))
    lead = (
        f"{area:.0%} of the time, a row that is {name} gets a higher chance than one that is not."
    )
    return view(
        "Curves",
        [Prose((lead,), "lead"), roc, precise],
        f'Each point is one threshold for answering "{name}". '
        "The further a curve stands above chance, the better the model ranks the rows.",
    )


def _now(x: float, y: float) -> Series:
    return Series("now", np.array([x]), np.array([y]), "marker")


def _line(name: str, x: Floats, y: Floats) -> Series:
    kept = np.linspace(0, len(x) - 1, min(len(x), _CURVE_POINTS)).round().astype(int)
    return Series(name, x[kept], y[kept], "line")


def residuals(evaluation: Evaluation) -> View | None:
    if evaluation.data.labels:
        return None
    errors = evaluation.actual - evaluation.predicted
    rows = sample_of(len(errors), MOST_POINTS)
    columns = {"predicted": evaluation.predicted[rows], "residual": errors[rows]}
    title = sampled_title("Actual less predicted", len(rows), len(errors))
    return view(
        "Residuals",
        [
            Prose((_spreads(evaluation.predicted, errors),), "lead"),
            Scatter(title, columns, "predicted", "residual", guide="zero"),
        ],
        "An even band around zero is what a good model leaves. A curve means that it missed a "
        "pattern, and a funnel that its errors grow with the prediction.",
    )


def _spreads(predicted: Floats, errors: Floats) -> str:
    def span(some: Floats) -> str:
        return " to ".join(words.number(end, 3) for end in np.quantile(some, [0.05, 0.95]))

    said = f"Nine in ten residuals lie from {span(errors)}"
    if len(errors) >= _ROWS_FOR_THIRDS and np.ptp(predicted):
        low, _, high = np.array_split(errors[np.argsort(predicted, kind="stable")], 3)
        said += (
            f": {span(low)} for the lowest third of predictions, and {span(high)} for the highest"
        )
    return f"{said}."
