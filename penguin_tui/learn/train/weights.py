"""A linear model's weights, with how sure each one is."""

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import numpy as np
from scipy import sparse

from penguin_tui import words
from penguin_tui.learn import stats
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.encode import Inputs
from penguin_tui.learn.figures import costly_view, sampled_title
from penguin_tui.learn.learner import core_of
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Bar, Cell, Figure, Floats, Grid, Ints, Prose
from penguin_tui.results.report import View
from penguin_tui.spec.display import Display

_MOST_LINES = 60
_MOST_CLASS_COLUMNS = 12
_SAMPLE, _MOST_INPUTS = 40_000, 600


def weights(display: Display, evaluation: Evaluation) -> View | None:
    labels, model = evaluation.data.labels, evaluation.learner.model
    estimator, _, _, unlog = core_of(evaluation.models[0].estimator)
    classes = len(estimator.classes_) if labels else 2
    by_class = model.explanation == "weights" or (
        model.explanation == "weights of pairs" and classes == 2
    )
    if not by_class or classes < 2 or not hasattr(estimator, "coef_"):
        return None
    moved = "score of a class" if labels else "prediction's logarithm" if unlog else "prediction"
    step = "one standard deviation" if model.style.scaled else "one unit"
    return costly_view(
        display,
        "Weights",
        partial(_figures, evaluation),
        f"A weight is how far the {moved} moves when a number rises by {step}, or a category takes "
        "that value, and all else stays. ± is its 95% margin. They are ranked, and the bars drawn, "
        "by how much each surely moves the rows, so a rare value comes low. Features that go "
        "together share their weight unpredictably.",
    )


def _figures(evaluation: Evaluation) -> Iterator[Figure]:
    data, fitted, scaled = (
        evaluation.data,
        evaluation.models[0],
        evaluation.learner.model.style.scaled,
    )
    estimator, _, target_unit, unlog = core_of(fitted.estimator)
    inputs, trained = fitted.encoder.inputs, fitted.split.train
    rows = trained[sample_of(len(trained), _SAMPLE)]
    x = fitted.encoder.transform(data.values(rows))
    coefficients = np.atleast_2d(estimator.coef_) * target_unit
    margins = stats.Z * _errors(evaluation, x, rows, len(trained) / len(rows))
    squares = x.multiply(x) if sparse.issparse(x) else x**2
    spreads = np.sqrt(np.maximum(np.ravel(squares.mean(axis=0)) - np.ravel(x.mean(axis=0)) ** 2, 0))
    sizes = np.nan_to_num(np.abs(coefficients) * spreads)
    sure = np.nan_to_num(np.maximum(sizes - margins * spreads, 0))
    order = np.lexsort((-sizes.max(axis=0), -sure.max(axis=0)))[:_MOST_LINES]
    units = np.array([one.unit for one in inputs])
    if not scaled:
        coefficients, margins = coefficients / units, margins / units
    names = [one.name for one in inputs]
    columns: dict[str, list[Cell]] = {"feature": [names[at] for at in order]}
    if len(coefficients) > 1:
        title = "Weights by class"
        for code, line in zip(estimator.classes_[:_MOST_CLASS_COLUMNS], coefficients, strict=False):
            columns[data.labels[code].name] = line[order].tolist()
        columns["±"] = margins.max(axis=0)[order].tolist()
    else:
        title = "Weights on the logarithm" if unlog else "Weights"
        if data.labels:
            title = f"Weights towards {data.labels[estimator.classes_[1]].name}"
        bars = np.sign(np.nan_to_num(coefficients[0])) * sure[0] / (sure.max() or 1)
        columns |= {"weight": coefficients[0, order].tolist(), "±": margins[0, order].tolist()}
        columns[""] = [Bar(share) for share in bars[order]]
        columns |= {"per unit": (coefficients[0] / units)[order].tolist()} if scaled else {}
    clear = int(sure.any(axis=0).sum())
    lead = f"{clear:,} of {words.count(len(names), 'weight')} stand clear of 0"
    yield Prose((f"{lead}, led by {names[order[0]]}." if clear else f"{lead}.",), "lead")
    title = sampled_title(title + evaluation.which_model, len(order), len(names))
    yield Grid(title, tuple(columns), tuple(zip(*columns.values(), strict=True)))
    if evaluation.plan.units is not None:
        yield Prose(("The margins take the rows as independent, so they are too narrow.",), "quiet")


def _errors(evaluation: Evaluation, x: Inputs, rows: Ints, growth: float) -> Floats:
    """Standard errors, a line for each class, from the curvature of the penalised likelihood."""
    data, fitted = evaluation.data, evaluation.models[0]
    estimator, _, _, unlog = core_of(fitted.estimator)
    said = fitted.chances({fitted.encoder: x})
    if data.labels:
        chances = said[
            :, estimator.classes_[1:] if len(estimator.classes_) == 2 else estimator.classes_
        ].T
        c = getattr(estimator, "C", None)  # from scikit-learn 1.10, an unset C is a word
        penalty = 1 / c if isinstance(c, int | float) else getattr(estimator, "alpha", 0)
        lines = chances * (1 - chances)
    else:
        log = {np.exp: np.log, np.expm1: np.log1p}.get(cast(Any, unlog), np.asarray)
        y, said = log(data.y[rows]), log(said[:, 0])
        free = max(len(y) - x.shape[1] / growth - 1, 1)
        noise = max(((y - said) ** 2).sum() / free, 1e-24 * y.var())
        lines, penalty = np.full((1, len(y)), 1 / noise), getattr(estimator, "alpha", 0) / noise
    return np.array([_errors_under(x, weights * growth, penalty) for weights in lines])


def _errors_under(x: Inputs, weights: Floats, penalty: float) -> Floats:
    if sparse.issparse(x) or x.shape[1] > _MOST_INPUTS:  # each is taken alone
        squares = x.multiply(x) if sparse.issparse(x) else x**2
        return 1 / np.sqrt(squares.T @ weights + penalty)
    centred = (x - np.average(x, 0, weights + 1e-300)) * np.sqrt(weights)[:, None]
    scales = np.sqrt((centred**2).mean(axis=0)) if not penalty else np.ones(x.shape[1])
    scales = np.where(scales > 0, scales, 1)
    sizes, axes = np.linalg.eigh((centred / scales).T @ (centred / scales))
    # A category's columns sum to 1, so shifting all their weights changes nothing.
    real = sizes > 1e-12 * sizes.max()
    return np.sqrt((axes[:, real] ** 2 / (sizes[real] + penalty)).sum(axis=1)) / scales
