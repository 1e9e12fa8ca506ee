"""Reasons to doubt a trained model's score: one sentence each, and only when it applies."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.evaluate import Evaluation
from penguin_tui.learn.prepare import Dataset, Targets, sample_of
from penguin_tui.learn.splits import Split
from penguin_tui.report import Floats, Ints, Mask

_SAMPLE = 2000
_WIDE_GAP = 0.1
_UNBALANCED = 4
_FEWEST_ROWS_TO_TELL = 10
_TWINS_OVER_CHANCE = 10
_FEWEST_TWINS = 0.01
NOT_CONVERGED = "The fit did not converge; raise max_iter, as in --param max_iter=1000, or lower C."


def checks_of(evaluation: Evaluation) -> Iterator[str]:
    yield from _against_baseline(evaluation)
    yield from _overfitting(evaluation)
    yield from giveaways(evaluation.data)
    yield from _twins(evaluation)
    if evaluation.data.labels:
        rare = _too_rare(evaluation)
        if rare.any():
            yield _rare_sentence(evaluation, rare)
        yield from _unbalanced(evaluation, rare)
    if not evaluation.mean.converged:
        yield NOT_CONVERGED


def _text(evaluation: Evaluation, value: float) -> str:
    return metrics.score_text(value, bool(evaluation.data.labels))


def _against_baseline(evaluation: Evaluation) -> Iterator[str]:
    mean = evaluation.mean
    if evaluation.learner.model.name == "baseline" or evaluation.interval[0] > mean.baseline:
        return
    scores = f"{_text(evaluation, mean.test)} against {_text(evaluation, mean.baseline)}"
    luck = ", which luck could explain" if mean.test > mean.baseline else ""
    yield f"The model is no better than the baseline: {scores}{luck}."


def _overfitting(evaluation: Evaluation) -> Iterator[str]:
    mean = evaluation.mean
    if evaluation.learner.model.name == "baseline":
        return
    if mean.train - mean.test > _WIDE_GAP and mean.train > evaluation.interval[1]:
        yield (
            f"A large gap between train ({_text(evaluation, mean.train)}) and test "
            f"({_text(evaluation, mean.test)}): the model overfits, so try a simpler one."
        )


def giveaways(data: Dataset) -> Iterator[str]:
    """Features along which neighbouring rows nearly always share their target."""
    if len(data) < _FEWEST_ROWS_TO_TELL:
        return
    # Shuffled, or a file sorted by its target would make every tie look telling.
    rows = np.random.default_rng(0).permutation(sample_of(len(data), _SAMPLE))
    y = data.y[rows] if data.labels else np.unique(data.y[rows], return_inverse=True)[1] * 1.0
    found = [
        feature.name
        for feature, values in zip(data.features, data.x[rows].T, strict=True)
        if _gives_away(np.nan_to_num(values, nan=np.inf), y, ordered=feature.levels is None)
    ]
    if found:
        verb = "alone gives" if len(found) == 1 else "each give"
        yield (
            f"{words.listing(found)} {verb} the target away, which is a leak "
            f"unless it is known before {data.target} is."
        )


def _gives_away(values: Floats, y: Targets, ordered: bool) -> bool:
    order = np.argsort(values, kind="stable")
    values, y = values[order], y[order]
    differences, tied = metrics.losses(y[1:], y[:-1]), values[1:] == values[:-1]
    if metrics.is_classes(y):
        counts = np.bincount(y)
        by_chance, borders, most = 1 - ((counts / len(y)) ** 2).sum(), (counts > 0).sum() - 1, 0.03
    else:
        by_chance, borders, most = 2 * y.var(), 0, 0.01
    if by_chance * len(y) < 4 * max(borders, 1):  # too few rows differ for agreement to surprise
        return False
    allowed = most * by_chance
    if ordered and differences.sum() - borders <= allowed * len(differences):
        return bool(differences[tied].sum() <= allowed * len(differences))
    # Values that repeat must do so for more than one target, or they vouch for nothing.
    repeats = tied.mean() >= 0.75 and np.ptp(y[1:][tied]) > 0
    return bool(repeats and differences[tied].mean() <= allowed)


def twinned(data: Dataset, splits: list[Split]) -> Mask | None:
    """The test rows that repeat a training row, unless they are few or chance explains them."""
    kinds = _row_kinds(data.x)
    if kinds.max() + 1 == len(data):
        return None
    twin = np.concatenate(
        [np.bincount(kinds[train], minlength=len(data))[kinds[test]] > 0 for train, test in splits]
    )
    if twin.mean() < _FEWEST_TWINS:
        return None
    # Coarse features make rows alike by chance, and new rows would be just as alike.
    by_chance = len(splits[0].train) * _chance_of_a_match(data)
    return None if twin.mean() < _TWINS_OVER_CHANCE * by_chance else twin


def _twins(evaluation: Evaluation) -> Iterator[str]:
    if (twin := twinned(evaluation.data, evaluation.splits)) is None:
        return
    found = int(twin.sum())
    start = f"{words.count(found, 'test row has', 'test rows have')} a twin in the training rows"
    actual, predicted = evaluation.actual[~twin], evaluation.predicted[~twin]
    if len(actual) < 2:
        yield f"{start}, which leaves too few to score without them."
        return
    score = _text(evaluation, metrics.score(actual, predicted))
    yield f"{start}; on the other {len(actual):,} the score is {score}."


def _row_kinds(x: Floats) -> Ints:
    """A number for each row that only equal rows share."""
    hashes = np.zeros(len(x), dtype=np.uint64)
    for column in x.T:
        hashes = pd.util.hash_array(hashes ^ np.nan_to_num(column, nan=np.inf).view(np.uint64))
    return pd.factorize(hashes)[0]


def _chance_of_a_match(data: Dataset) -> float:
    """That two unlike rows would agree on every feature, were the features independent."""
    x = data.x[sample_of(len(data), _SAMPLE)]
    counts = (np.unique(column, return_counts=True)[1] for column in x.T)
    return math.prod(float((one * (one - 1)).sum()) / (len(x) * (len(x) - 1)) for one in counts)


def _too_rare(evaluation: Evaluation) -> Mask:
    data, plan = evaluation.data, evaluation.plan
    size = len(data.labels)
    if plan.scheme == "folds":
        return np.bincount(data.y, minlength=size) < (plan.folds or 0)
    untrained = np.zeros(size, dtype=bool)
    for train, test in evaluation.splits:
        trained, tested = (np.bincount(data.y[rows], minlength=size) for rows in (train, test))
        untrained |= (trained == 0) & (tested > 0)
    return untrained | (evaluation.confusion.sum(axis=1) == 0)


def _rare_sentence(evaluation: Evaluation, rare: Mask) -> str:
    data, plan = evaluation.data, evaluation.plan
    counts = np.bincount(data.y, minlength=len(rare))
    names = words.listing(
        [f'"{data.labels[at].name}" ({words.count(counts[at], "row")})' for at in rare.nonzero()[0]]
    )
    verb = "is" if rare.sum() == 1 else "are"
    if plan.scheme == "folds":
        return f"{names} {verb} too rare to be in each of {plan.folds} folds."
    if plan.scheme == "holdout" and plan.shuffle:
        return f"{names} {verb} too rare to split between training and test rows."
    return f"{names} {verb} missing from the training or the test rows."


def _unbalanced(evaluation: Evaluation, rare: Mask) -> Iterator[str]:
    data = evaluation.data
    counts = np.bincount(data.y, minlength=len(rare))
    if rare.all() or counts.max() < _UNBALANCED * counts[~rare].min():
        return
    balanced = np.nanmean(metrics.precision_recall(evaluation.confusion)[1])
    yield (
        f'The target is unbalanced, with {counts.max() / len(data):.0%} of rows "'
        f'{data.labels[counts.argmax()].name}"; balanced accuracy is {balanced:.1%}.'
    )
