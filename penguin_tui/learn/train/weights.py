"""What each feature counts for: coefficients, and importance by shuffling."""

from functools import partial

import numpy as np

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import costly_view, sampled_title, view
from penguin_tui.learn.fitted import EncodedRows, FittedModel, mixed
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.learner import core_of
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.train.evaluate import Evaluation
from penguin_tui.results.figures import Bar, Cell, Figure, Grid, Prose
from penguin_tui.results.report import OnProgress, View
from penguin_tui.spec.models import BASELINE
from penguin_tui.spec.requests import Display

_MOST_LINES = 60
_MOST_CLASS_COLUMNS = 12
_SHUFFLES = 5
_MOST_SHUFFLED_ROWS = 5000
_MOST_SHUFFLED_CELLS = 250_000


def weights(evaluation: Evaluation) -> View | None:
    labels, encoder = evaluation.data.labels, evaluation.models[0].encoder
    estimator, _, target_unit, unlog = core_of(evaluation.models[0].estimator)
    model, classes = evaluation.learner.model, len(estimator.classes_) if labels else 2
    by_class = model.explanation == "weights" or (
        model.explanation == "weights of pairs" and classes == 2
    )
    if not by_class or classes < 2 or not hasattr(estimator, "coef_"):
        return None
    coefficients = np.atleast_2d(estimator.coef_) * target_unit
    names, units = [one.name for one in encoder.inputs], [one.unit for one in encoder.inputs]
    if not model.style.scaled:
        coefficients = coefficients / units
    sizes = np.nan_to_num(np.abs(coefficients).max(axis=0))
    order = np.argsort(-sizes if model.style.scaled else 0 * sizes, kind="stable")[:_MOST_LINES]
    rows: list[tuple[Cell, ...]]
    if len(coefficients) > 1:
        title = "Weights by class"
        shown = estimator.classes_[:_MOST_CLASS_COLUMNS]
        header = ("feature", *(labels[code].name for code in shown))
        rows = [(names[at], *coefficients[: len(shown), at].tolist()) for at in order]
    else:
        title = f"Weights towards {labels[estimator.classes_[1]].name}" if labels else "Weights"
        title += " on the logarithm" if unlog else ""
        header, values = ("feature", "weight", "", "per unit"), coefficients[0].tolist()
        bars = (np.nan_to_num(coefficients[0]) / (sizes.max() or 1)).tolist()
        rows = [(names[at], values[at], Bar(bars[at]), values[at] / units[at]) for at in order]
        if not model.style.scaled:  # weights in unlike units cannot be compared by their bars
            header, rows = header[:2], [row[:2] for row in rows]
    title = sampled_title(title + evaluation.which_model, len(order), len(names))
    moved = "score of a class" if labels else "prediction's logarithm" if unlog else "prediction"
    step = "one standard deviation" if model.style.scaled else "one unit"
    return view(
        "Weights",
        [Grid(title, header, tuple(rows))],
        f"A weight is how far the {moved} moves when a "
        f"number rises by {step}, or a category takes that value, and all else stays. "
        "Features that go together share their weight unpredictably.",
    )


def importance(display: Display, evaluation: Evaluation, on_progress: OnProgress) -> View | None:
    if evaluation.learner.model is BASELINE:
        return None
    return costly_view(
        display,
        "Importance",
        partial(_importance, evaluation, on_progress),
        "How far the score on held-out rows falls when one feature is shuffled among them. "
        "A feature can look idle because another one stands in for it.",
    )


def _importance(evaluation: Evaluation, on_progress: OnProgress) -> list[Figure]:
    data, models = evaluation.data, evaluation.models
    most = min(_MOST_SHUFFLED_ROWS, _MOST_SHUFFLED_CELLS // len(data.features)) // len(models)
    held_out = []
    for fitted in models:
        rows = fitted.split.test[sample_of(len(fitted.split.test), max(most, 50))]
        held_out.append((fitted, fitted.encode(data.values(rows)), data.y[rows]))
    work = partial(_drops, data.goal, len(data.features), held_out)
    drops = np.array(map_all(work, range(len(data.features)), "Shuffling", on_progress))
    means, spreads = np.nanmean(drops, axis=1), np.nanstd(drops, axis=1)
    order = np.argsort(-means, kind="stable")[:_MOST_LINES]
    bars = np.nan_to_num(np.maximum(means, 0) / means.max())
    change = "rise" if data.metric.is_loss else "fall"
    names, shown = data.names, data.metric.spec
    grid = Grid(
        sampled_title(f"{change.title()} in {data.metric.title}", len(order), len(names)),
        ("feature", change, "", "sd"),
        tuple((names[at], float(means[at]), Bar(bars[at]), float(spreads[at])) for at in order),
        {change: shown, "sd": shown},
    )
    used = sum(len(y) for _, _, y in held_out)
    return [grid, Prose((f"{_SHUFFLES} shuffles of {used:,} held-out rows.",), "quiet")]


def _drops(
    goal: Goal,
    features: int,
    held_out: list[tuple[FittedModel, EncodedRows, Targets]],
    feature: int,
) -> list[float]:
    random, drops, swapped = np.random.default_rng(0), [], np.arange(features) == feature
    for fitted, x, y in held_out:
        rows = np.arange(len(y))
        orders = np.concatenate([rows, *(random.permutation(rows) for _ in range(_SHUFFLES))])
        shuffled = mixed(x, np.tile(rows, _SHUFFLES + 1), x, orders, swapped)
        said = goal.decided(fitted.answers(shuffled, goal.needs_chances))
        parts = np.arange(len(orders)).reshape(-1, len(y))
        whole, *others = (goal.metric.merit(goal.score(y, said.take(part))) for part in parts)
        drops += [whole - other for other in others]
    return drops
