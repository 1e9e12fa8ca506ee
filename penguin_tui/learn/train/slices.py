"""One model's held-out score within parts of the rows: those of a column, and the weakest."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.learn import stats
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import or_none, view
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.weak_spots import Clause, cuts_of, weak_spots
from penguin_tui.results.figures import Cell, Figure, Floats, Grid, Ints, Mask, Prose, Rows
from penguin_tui.results.report import View
from penguin_tui.results.scores import ACCURACY, MAE, R2, Metric
from penguin_tui.results.train import SliceScore
from penguin_tui.results.values import cell_text

_SEARCHED_ROWS = 20_000
_LARGE_ERRORS = 0.85
_MOST_VALUES, _FEW_NUMBERS = 50, 10
_FEWEST_TO_NAME = 10
_HELP = (
    "The one model's score on parts of its held-out rows. No model is fitted to a part. The "
    "weakest slices are those that chance cannot explain, allowing for the search."
)
_KEYS = (
    "B slices by a column, Enter opens a slice, and = makes it a filter. "
    "By, in the form, would fit a model for each part."
)


class Slice(NamedTuple):
    name: str
    scored: SliceScore
    rows: Ints
    """Its places among the tested rows."""
    error: float
    """Its mean absolute error, or its share of wrong answers."""


def weakest(run_rows: RunRows, evaluation: Evaluation) -> list[Slice]:
    goal = evaluation.data.goal
    return evaluation.kept.once(("weakest", goal), lambda: _weakest(run_rows, evaluation))


def _weakest(run_rows: RunRows, evaluation: Evaluation) -> list[Slice]:
    (table, positions), data = evaluation.tested_in(run_rows), evaluation.data
    barred = {data.target, *table.kin_of(data.target)}
    others = [name for name, column in table.columns.items() if not column.exclusion_reason]
    names = [
        name
        for name in dict.fromkeys([*data.names, *others])
        if name not in barred and table.columns[name].kind != "text"
    ]
    bad, errors = evaluation.wrong, _errors(evaluation)
    if not data.labels:
        bad = errors > np.quantile(errors, _LARGE_ERRORS)
    some, units = sample_of(len(bad), _SEARCHED_ROWS), evaluation.plan.units
    units = None if units is None or evaluation.plan.scheme == "time" else units[some]
    independence = stats.effective_rows(bad[some] * 1.0, units) / len(some)
    found = weak_spots(table, names, positions[some], bad[some], independence)
    slices = [_slice(evaluation, table, positions, clauses) for clauses in found]
    return sorted((one for one in slices if one.error > errors.mean()), key=lambda one: -one.error)


def by_column(run_rows: RunRows, evaluation: Evaluation, name: str) -> list[Slice]:
    table, positions = evaluation.tested_in(run_rows)
    if name not in table.columns:
        raise SettingError(f"the test file has no column '{name}' to slice by")
    parts = (_slice(evaluation, table, positions, one) for one in _parts(table, positions, name))
    return [one for one in parts if len(one.rows)]


def _parts(table: Table, positions: Ints, name: str) -> Iterator[tuple[Clause, ...]]:
    counts = (cells := table.frame[name].iloc[positions]).value_counts()
    counts = counts[counts > 0]
    if not table.is_amount(name) or len(counts) <= _FEW_NUMBERS:
        values = counts.head(_MOST_VALUES).sort_index().index
        yield from ((Clause(name, "==", cell_text(value)),) for value in values.tolist())
    else:
        cuts = cuts_of(table, name, positions, (0.2, 0.4, 0.6, 0.8))
        for low, high in pairwise(["", *cuts, ""]):
            ends = [
                Clause(name, operator, cut) for operator, cut in ((">", low), ("<=", high)) if cut
            ]
            yield tuple(ends) or (Clause(name, "is not missing"),)
    if cells.hasnans:
        yield (Clause(name, "is missing"),)


def _errors(evaluation: Evaluation) -> Floats:
    return (
        evaluation.wrong * 1.0
        if evaluation.data.labels
        else np.abs(evaluation.actual - evaluation.predicted)
    )


def _slice(
    evaluation: Evaluation, table: Table, positions: Ints, clauses: tuple[Clause, ...]
) -> Slice:
    inside: Mask = np.all([clause.mask(table, positions) for clause in clauses], axis=0)
    rows, where = np.flatnonzero(inside), " and ".join(map(str, clauses))
    scored = SliceScore(where, len(rows), math.nan, (math.nan, math.nan))
    if not len(rows):
        return Slice(where, scored, rows, math.nan)
    goal, units = evaluation.data.goal, evaluation.plan.units
    y, said = evaluation.actual[rows], evaluation.held_out.answers.take(rows)
    units = None if units is None or not np.ptp(units[rows]) else units[rows]
    if not math.isnan(score := goal.score(y, said)):
        interval = stats.interval(goal.metric, score, y, goal.losses(y, said), units)
        scored = replace(scored, score=score, interval=interval)
    if goal.positive is not None:
        missed = (said.predicted != y)[sought := y == goal.positive] * 1.0
        scored = replace(scored, recall=math.nan)
        if len(missed):
            recall, among = 1 - float(missed.mean()), None if units is None else units[sought]
            interval = stats.interval(ACCURACY, recall, y[sought], missed, among)
            scored = replace(scored, recall=recall, recall_interval=interval)
    name = " and ".join(clause.shown for clause in clauses)
    return Slice(name, scored, rows, float(_errors(evaluation)[rows].mean()))


def weakest_sentence(evaluation: Evaluation, found: list[Slice]) -> str:
    if not found:
        return "No part of the rows is weaker than chance would explain."
    worst, overall = found[0], float(_errors(evaluation).mean())
    if evaluation.data.labels:
        score = f"{1 - worst.error:.0%} right, against {1 - overall:.0%} overall"
    else:
        own, usual = words.number(worst.error, 3), words.number(overall, 3)
        score = f"off by {own} on average, against {usual} overall"
    return f"Weakest where {worst.name}: {score} ({words.count(len(worst.rows), 'row')})."


def _column_sentence(evaluation: Evaluation, parts: list[Slice]) -> str:
    """The two parts that differ most: in recall for two classes, or else in their errors."""
    data, errors, among = (
        evaluation.data,
        _errors(evaluation),
        np.ones(len(evaluation.actual), bool),
    )
    if (positive := data.goal.positive) is not None:
        among = evaluation.actual == positive
    rows = {one.name: one.rows[among[one.rows]] for one in parts}
    means = {
        name: errors[some].mean() for name, some in rows.items() if len(some) >= _FEWEST_TO_NAME
    }
    if len(means) < 2:
        return "Fewer than two of these parts have enough held-out rows to compare."
    best, *_, worst = sorted(means, key=means.__getitem__)
    units, pairs = evaluation.plan.units, math.comb(len(means), 2)
    luck = stats.chance_of_gap(errors, rows[best], rows[worst], units) * pairs
    verdict = "more than chance" if luck < 0.05 else "which chance could explain"
    if not data.labels:
        first, second = (words.number(means[name], 3) for name in (best, worst))
        return f"The model is off by {first} where {best} and by {second} where {worst}, {verdict}."
    first, second = (f"{1 - means[name]:.0%}" for name in (best, worst))
    what = (
        f"gets {first} right"
        if positive is None
        else f"finds {first} of {data.class_name(positive)}"
    )
    return f"The model {what} where {best} and {second} where {worst}, {verdict}."


def _grid(evaluation: Evaluation, title: str, slices: list[Slice]) -> Grid:
    metric, rows = evaluation.data.metric, list[tuple[Cell, ...]]()
    beside: list[Metric] = [MAE] if metric == R2 else []
    for name, scored, _, error in slices:
        cells: list[Cell] = [name, *(error for _ in beside), or_none(scored.score)]
        cells.append(None if math.isnan(scored.score) else metric.range_text(*scored.interval))
        if scored.recall is not None:
            reach = scored.recall_interval and ACCURACY.range_text(*scored.recall_interval)
            cells += [or_none(scored.recall), reach]
        rows.append((*cells, scored.rows))
    recall = ("recall", "its 95%") if evaluation.data.goal.positive is not None else ()
    header = ("where", *(one.title for one in beside), metric.title, "95%", *recall, "rows")
    links = tuple(
        Rows(one.name, evaluation.linked[one.rows], where=one.scored.where) for one in slices
    )
    return Grid(
        title,
        header,
        tuple(rows),
        {metric.title: metric.spec, "recall": ".0%"},
        links,
        wraps=False,
        folded=0,
    )


def slices_view(
    evaluation: Evaluation, found: list[Slice] | None, parts: list[Slice] | None
) -> View:
    if found is None:
        return View("Slices", None, _HELP, _KEYS)
    figures: list[Figure] = []
    if parts is not None:
        figures += [
            Prose((_column_sentence(evaluation, parts),), "lead"),
            _grid(evaluation, "", parts),
        ]
    figures.append(Prose((weakest_sentence(evaluation, found),), "lead"))
    figures += [_grid(evaluation, "", found)] if found else []
    if len(evaluation.actual) > _SEARCHED_ROWS:
        figures.append(Prose((f"The search used a sample of {_SEARCHED_ROWS:,} rows.",), "quiet"))
    return view("Slices", figures, _HELP, _KEYS)
