"""Every score of the held-out rows, and the rows that the model got most wrong."""

import numpy as np

from penguin_tui import words
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import MOST_MATRIX_LABELS, MOST_POINTS, or_none, sampled_title, view
from penguin_tui.learn.metrics import Answers
from penguin_tui.learn.train.evaluate import Evaluation
from penguin_tui.results.figures import (
    Cell,
    Curves,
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

_MOST_MISTAKES = 50
_MOST_SENTENCES = 5
_CURVE_POINTS = 400


def measures(evaluation: Evaluation, answers: Answers) -> dict[Metric, float]:
    """Every metric over the tested rows, pooled; NaN where the model cannot give one."""
    goal = evaluation.data.goal
    usual = [ACCURACY, BALANCED_ACCURACY, LOG_LOSS] if goal.classes else [R2, MAE, RMSE]
    if goal.positive is not None:
        usual += [ROC_AUC, AVERAGE_PRECISION, F1]
    return {one: goal.by(one).score(evaluation.actual, answers) for one in (goal.metric, *usual)}


def measures_grid(evaluation: Evaluation) -> Grid:
    held_out = evaluation.held_out
    model, baseline = (measures(evaluation, one) for one in (held_out.answers, held_out.baseline))
    rows = [(one.title, one.number(model[one]), one.number(baseline[one])) for one in model]
    title = "Test rows" if not evaluation.plan.folds else "All folds pooled"
    if len(evaluation.plan.seeds) > 1:
        title += ", first repeat"
    return Grid(title, ("score", "model", "baseline"), tuple(rows))


def scores(evaluation: Evaluation) -> View | None:
    if not evaluation.data.labels:
        return None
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
    shares = None
    if len(labels) <= MOST_MATRIX_LABELS:
        values = confusion / np.maximum(counts, 1)[:, None]
        shares = Matrix("Shares", "true \\ predicted", labels, labels, values, "share", True)
    return view(
        "Scores",
        [measures_grid(evaluation), by_class, shares, Prose(_confusion_sentences(evaluation))],
        "Precision is how often an answer of that class is right; recall is how much of the class "
        "is found. Balanced accuracy is the mean recall. Log loss punishes confident mistakes, "
        "and lower is better.",
    )


def _confusion_sentences(evaluation: Evaluation) -> tuple[str, ...]:
    labels, confusion = evaluation.data.labels, evaluation.confusion
    mistakes = confusion - np.diag(np.diag(confusion))
    worst = np.argsort(-mistakes, axis=None, kind="stable")[:_MOST_SENTENCES]
    return tuple(
        f"{mistakes[true, said]:,} of {confusion[true].sum():,} {labels[true].name} "
        f"{'was' if mistakes[true, said] == 1 else 'were'} taken for {labels[said].name}."
        for true, said in zip(*np.unravel_index(worst, mistakes.shape), strict=True)
        if mistakes[true, said]
    ) or ("No tested row was mistaken.",)


def thresholds(evaluation: Evaluation) -> View | None:
    if evaluation.thresholds is None or evaluation.data.goal.positive is None:
        return None
    name = evaluation.data.labels[evaluation.data.goal.positive].name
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
    return view(
        "Curves",
        [roc, precise],
        f'Each point is one threshold for answering "{name}". '
        "The further a curve stands above chance, the better the model ranks the rows.",
    )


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
    low, high = (words.number(end, 3) for end in np.quantile(errors, [0.05, 0.95]))
    return view(
        "Residuals",
        [
            Scatter(title, columns, "predicted", "residual", guide="zero"),
            Prose((f"Nine in ten residuals lie from {low} to {high}.",), "quiet"),
        ],
        "An even band around zero is what a good model leaves. A curve means that it missed a "
        "pattern, and a funnel that its errors grow with the prediction.",
    )


def mistakes(evaluation: Evaluation) -> View:
    data, actual, predicted = evaluation.data, evaluation.actual, evaluation.predicted
    wrong = np.flatnonzero(evaluation.wrong)
    help = "The worst mistakes come first. They are often odd rows, or wrong entries in the table."
    if not len(wrong):
        return view("Mistakes", [Prose(("No tested row was mistaken.",))], help)
    measure, badness = _badness(evaluation)
    worst = wrong[np.argsort(-np.abs(badness[wrong]), kind="stable")[:_MOST_MISTAKES]]
    positions = data.positions[evaluation.plan.tested[worst]]
    is_own = evaluation.plan.scheme != "test file"

    def answer(value: float) -> Cell:
        return data.labels[int(value)] if data.labels else float(value)

    header = ("row", "true", "predicted", measure)[: 4 if measure else 3]
    numbers = positions + 1 - (0 if is_own else data.own_rows)
    rows = tuple(
        (int(number), answer(actual[at]), answer(predicted[at]), float(badness[at]))[: len(header)]
        for number, at in zip(numbers, worst, strict=True)
    )
    links = tuple(
        Rows(f"row {number:,}", positions[at : at + 1]) for at, number in enumerate(numbers)
    )
    title = "Largest errors" if not data.labels else "Most confident mistakes"
    title = sampled_title(title if measure else "Mistakes", len(worst), len(wrong))
    title += "" if is_own else " (test file)"
    return view("Mistakes", [Grid(title, header, rows, {"sure": ".0%"}, links)], help)


def _badness(evaluation: Evaluation) -> tuple[str, Floats]:
    predicted = evaluation.predicted
    if not evaluation.data.labels:
        return "residual", evaluation.actual - predicted
    if evaluation.held_out.answers.probabilities is not None:
        return "sure", evaluation.held_out.answers.probabilities[
            np.arange(len(predicted)), predicted
        ]
    if evaluation.held_out.answers.margins is not None and len(evaluation.data.labels) == 2:
        return "margin", np.abs(evaluation.held_out.answers.margins[:, 1])
    return "", np.zeros(len(predicted))
