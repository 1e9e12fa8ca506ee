"""Reasons to doubt a trained model's score: one sentence each, and only when it applies."""

from collections.abc import Iterator

import numpy as np

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.checks import NOT_CONVERGED, giveaways, twinned
from penguin_tui.learn.train.evaluate import Evaluation
from penguin_tui.results.figures import Mask
from penguin_tui.results.train import precision_recall
from penguin_tui.spec.models import BASELINE

_WIDE_GAP = 0.1
_UNBALANCED = 4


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


def _against_baseline(evaluation: Evaluation) -> Iterator[str]:
    mean, text = evaluation.mean.scores, evaluation.data.metric.text
    if evaluation.learner.model is BASELINE or evaluation.interval[0] > mean.baseline:
        return
    scores = f"{text(mean.test)} against {text(mean.baseline)}"
    luck = ", which luck could explain" if mean.test > mean.baseline else ""
    yield f"The model is no better than the baseline: {scores}{luck}."


def _overfitting(evaluation: Evaluation) -> Iterator[str]:
    mean, text = evaluation.mean.scores, evaluation.data.metric.text
    if evaluation.learner.model is BASELINE:
        return
    if mean.train - mean.test > _WIDE_GAP and mean.train > evaluation.interval[1]:
        yield (
            f"A large gap between train ({text(mean.train)}) and test "
            f"({text(mean.test)}): the model overfits, "
            "so try a simpler one."
        )


def _twins(evaluation: Evaluation) -> Iterator[str]:
    if (twin := twinned(evaluation.plan)) is None:
        return
    found = int(twin.sum())
    start = f"{words.count(found, 'test row has', 'test rows have')} a twin in the training rows"
    actual, predicted = evaluation.actual[~twin], evaluation.predicted[~twin]
    if len(actual) < 2:
        yield f"{start}, which leaves too few to score without them."
        return
    score = evaluation.data.metric.text(metrics.score(actual, predicted))
    yield f"{start}; on the other {len(actual):,} the score is {score}."


def _too_rare(evaluation: Evaluation) -> Mask:
    data, plan = evaluation.data, evaluation.plan
    size = len(data.labels)
    if plan.scheme == "folds":
        return np.bincount(data.y, minlength=size) < (plan.folds or 0)
    untrained = np.zeros(size, dtype=bool)
    for train, test in evaluation.plan.first:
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
    if plan.scheme == "holdout" and plan.is_random:
        return f"{names} {verb} too rare to split between training and test rows."
    return f"{names} {verb} missing from the training or the test rows."


def _unbalanced(evaluation: Evaluation, rare: Mask) -> Iterator[str]:
    data = evaluation.data
    counts = np.bincount(data.y, minlength=len(rare))
    if rare.all() or counts.max() < _UNBALANCED * counts[~rare].min():
        return
    balanced = np.nanmean(precision_recall(evaluation.confusion)[1])
    yield (
        f'The target is unbalanced, with {counts.max() / len(data):.0%} of rows "'
        f'{data.labels[counts.argmax()].name}"; balanced accuracy is {balanced:.1%}.'
    )
