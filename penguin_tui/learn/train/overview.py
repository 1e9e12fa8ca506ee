"""The first page: what was right and wrong, and where every row went."""

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import (
    MOST_POINTS,
    class_scatter,
    count_matrix,
    sampled_title,
    view,
)
from penguin_tui.learn.train.curves import distribution, has_fold_scores
from penguin_tui.learn.train.evaluate import Evaluation
from penguin_tui.learn.train.scores import measures_grid
from penguin_tui.results.figures import Matrix, Plot, Prose, Scatter
from penguin_tui.results.report import View


def overview(table: Table, evaluation: Evaluation) -> View:
    account = Prose((_account(evaluation),), "quiet")
    plot: Plot | None
    if evaluation.data.labels:
        numbers = _confusion(evaluation)
        help = "Each line of the matrix is a true class, and counts off the diagonal are mistakes. "
    else:
        numbers = None
        help = "R² is 1 for perfect predictions and about 0 for always answering with the mean. "
    if len(evaluation.plan.seeds) > 1 and has_fold_scores(evaluation):
        plot = distribution(evaluation, evaluation.mean)
        help += "The bars show how much the score depends on the luck of the split."
    elif evaluation.data.labels:
        plot = _scatter(table, evaluation)
        help += "The plot shows training and test rows, and marks the test rows that were wrong."
    else:
        plot = _predicted_against_actual(evaluation)
        help += "Points on the diagonal were predicted exactly."
    return view("Overview", [numbers or measures_grid(evaluation), plot, account], help)


def _confusion(evaluation: Evaluation) -> Matrix:
    data, plan = evaluation.data, evaluation.plan
    title = "Held-out rows" if plan.folds else "Test rows"
    if len(plan.seeds) > 1:
        title += ", first repeat"
    return count_matrix(
        title,
        data.classes(evaluation.actual, "true"),
        data.classes(evaluation.predicted, "predicted"),
        evaluation.linked,
        "{} predicted as {}",
        diagonal=True,
    )


def _scatter(table: Table, evaluation: Evaluation) -> Scatter | None:
    data = evaluation.data
    wrong = evaluation.wrong_in_data
    return class_scatter(table, data, data.classes(data.y), "Rows and mistakes", wrong)[0]


def _predicted_against_actual(evaluation: Evaluation) -> Scatter:
    rows = sample_of(len(evaluation.plan.tested), MOST_POINTS)
    columns = {"actual": evaluation.actual[rows], "predicted": evaluation.predicted[rows]}
    title = sampled_title(evaluation.data.target, len(rows), len(evaluation.plan.tested))
    return Scatter(title, columns, "actual", "predicted", guide="diagonal")


def _account(evaluation: Evaluation) -> str:
    data, plan, tested = evaluation.data, evaluation.plan, len(evaluation.plan.tested)
    if not plan.folds:
        where = {"test file": " (from the test file)", "time": " (the latest)"}.get(plan.scheme, "")
        return data.counts.account(f"{len(data) - tested:,} train", f"{tested:,} test{where}")
    folds = words.count(len(evaluation.plan.first), "fold")
    if plan.scheme == "time":
        return data.counts.account(
            f"{len(data) - tested:,} only train", f"{tested:,} in {folds} by time"
        )
    whole = " of whole groups" if plan.scheme == "groups" else ""
    return data.counts.account(f"{tested:,} in {folds}{whole}")
