"""The first page: what was right and wrong, what drives the model and where it is weakest."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.explore.scatter import separation_in
from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.figures import (
    MOST_POINTS,
    class_scatter,
    count_matrix,
    sampled_title,
    view,
)
from penguin_tui.learn.train.curves import distribution, has_fold_scores
from penguin_tui.learn.train.deciding import chances_grid
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.scores import measures_grid
from penguin_tui.results.crowding import are_few
from penguin_tui.results.figures import (
    Bar,
    Effects,
    Figure,
    Floats,
    Grid,
    Ints,
    Matrix,
    Plot,
    Prose,
    Scatter,
)
from penguin_tui.results.report import View
from penguin_tui.spec.models import BASELINE

_FEW_FEATURES, _TELLING = 4, 0.4
_DRIVERS, _MINOR = 4, 0.04


class Findings(NamedTuple):
    falls: Floats
    """What shuffling each feature costs."""
    effects: Effects
    weakest: str


def overview(
    table: Table, evaluation: Evaluation, matrix: Matrix | None, findings: Findings | None
) -> View:
    """`findings` are its costly parts, which a first drawing goes without."""
    data, plot = evaluation.data, _plot(table, evaluation)
    figures: list[Figure | None] = [matrix or measures_grid(evaluation), plot]
    if plot is None:
        figures.append(chances_grid(evaluation))
    is_baseline = evaluation.learner.model is BASELINE
    if findings and not is_baseline:
        if plot is None and findings.effects.panels:
            figures.append(replace(findings.effects, is_filler=True))
        figures += [_drivers(data, findings), Prose((findings.weakest,))]
    help = (
        "Each line of the matrix is a true class, and counts off the diagonal are mistakes."
        if data.labels
        else "R² is 1 for perfect predictions and about 0 for always answering with the mean."
    )
    keys = "5 to 9 turn to the five questions, and again to each of their views. 4 comes back."
    whole = view("Overview", [*figures, Prose((_account(evaluation),), "quiet")], help, keys)
    return replace(whole, is_whole=is_baseline or findings is not None)


def _plot(table: Table, evaluation: Evaluation) -> Plot | None:
    """For classes there is a plot only where two numbers show most of what the model knows."""
    if len(evaluation.plan.seeds) > 1 and has_fold_scores(evaluation):
        return distribution(evaluation, evaluation.mean)
    if not evaluation.data.labels:
        return _predicted_against_actual(evaluation)
    data = evaluation.data

    def telling() -> tuple[Scatter | None, Ints]:
        scatter, rows = rows_scatter(table, evaluation, "Rows and mistakes")
        shows = scatter and (
            len(data.features) <= _FEW_FEATURES or separation_in(scatter) >= _TELLING
        )
        return scatter if shows else None, rows

    scatter, rows = evaluation.plan.kept.once(
        ("scatter", are_few(evaluation.wrong_in_data)), telling
    )
    return scatter and replace(scatter, wrong=evaluation.wrong_in_data[rows])


def rows_scatter(table: Table, evaluation: Evaluation, title: str) -> tuple[Scatter | None, Ints]:
    """The rows by class, and which were drawn. A share of mistakes is of the tested alone."""
    data, among = evaluation.data, np.arange(len(evaluation.data))
    if not are_few(evaluation.wrong_in_data):
        among = np.sort(evaluation.plan.tested)
        title += ", held-out" if len(among) < len(data) else ""
    return class_scatter(table, data, data.classes(data.y), title, among)


def _drivers(data: Dataset, findings: Findings) -> Figure:
    falls, shapes = findings.falls, {one.feature: one.shape for one in findings.effects.panels}
    order = [
        at
        for at in np.argsort(-falls, kind="stable")[:_DRIVERS]
        if falls[at] > _MINOR * falls.max() > 0
    ]
    names = [f"{data.names[at]} {shapes.get(data.names[at], '')}".rstrip() for at in order]
    if not order:
        return Prose(("No one feature drives it.",))
    rows = tuple(
        (name, Bar(falls[at] / falls.max())) for name, at in zip(names, order, strict=True)
    )
    return Grid("What drives it", ("", ""), rows)


def confusion_matrix(evaluation: Evaluation) -> Matrix | None:
    data, plan = evaluation.data, evaluation.plan
    if not data.labels:
        return None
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
