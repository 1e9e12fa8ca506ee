"""Reasons to doubt a trained model's score: one sentence each, and only when it applies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from penguin_tui import words
from penguin_tui.errors import FitError
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.checks import NOT_CONVERGED, twinned
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import view
from penguin_tui.learn.fit import Fold, cross_validate
from penguin_tui.learn.kept_folds import fold_for
from penguin_tui.learn.learner import learner_for
from penguin_tui.learn.metrics import Answers
from penguin_tui.learn.perfection import leaks
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Mask, Prose
from penguin_tui.results.report import View
from penguin_tui.results.scores import ACCURACY, R2, RMSE
from penguin_tui.results.train import precision_recall
from penguin_tui.spec.models import BASELINE
from penguin_tui.spec.options import spell_pair
from penguin_tui.spec.requests import TrainRequest

_WIDE_GAP, _MUCH_NEARER = 0.1, 0.8
_WORTH_A_CHANGE = 0.02
_MOST_FOLDS, _FEWEST_ROWS, _MOST_ROWS = 5, 10, 20_000
_UNBALANCED, _FLATTERY = 4, 0.03


def checks_of(request: TrainRequest, evaluation: Evaluation) -> Iterator[str]:
    score, _, baseline = evaluation.plain
    yield from _against_baseline(evaluation)
    yield from leaks(evaluation.plan, evaluation.learner, score, baseline)
    key = "overfitting", evaluation.data.goal.threshold
    yield from evaluation.kept.once(key, lambda: list(_overfitting(request, evaluation)))
    yield from _twins(evaluation)
    if evaluation.data.labels:
        rare = _too_rare(evaluation)
        if rare.any():
            yield _rare_sentence(evaluation, rare)
        yield from _unbalanced(evaluation, rare)
    if not evaluation.mean.converged:
        yield NOT_CONVERGED


def _against_baseline(evaluation: Evaluation) -> Iterator[str]:
    data, actual, held_out = evaluation.data, evaluation.actual, evaluation.held_out
    (test, _, baseline), metric = evaluation.mean.scores, data.metric
    if evaluation.learner.model is BASELINE:
        return
    if data.goal.costs:  # the threshold gives up right answers on purpose
        own, guessed = (
            data.goal.row_costs(actual, one.predicted)
            for one in (held_out.answers, held_out.baseline)
        )
        if not stats.is_worse(guessed, own, evaluation.plan.units):
            costs = f"{words.total(own.sum())} against {words.total(guessed.sum())}"
            yield f"The model costs no less than the baseline, luck aside: {costs}."
        return
    rivals = [("the baseline", held_out.baseline, baseline)]
    if metric == ACCURACY and evaluation.plan.units is not None:
        # Later rows or other groups may favour another class, which makes the baseline easy.
        commonest = metrics.baseline_answer(actual)
        name = f'the baseline of always "{data.labels[commonest].name}"'
        rivals.append((name, Answers(commonest), metrics.score(actual, commonest)))
    for name, answers, score in rivals:
        if not _beats(evaluation, answers, score):
            if (
                metric in (R2, RMSE)
                and metric.merit(test) > metric.merit(score)
                and _is_nearer(evaluation)
            ):
                yield (
                    f"A few huge errors make {metric.title} unsteady, though most rows are "
                    "predicted well; the metric MAE (--metric mae) is steadier."
                )
                return
            luck = ", which luck could explain" if metric.merit(test) > metric.merit(score) else ""
            scores = f"{metric.text(test)} against {metric.text(score)}"
            yield f"The model is no better than {name}: {scores}{luck}."
            return


def _is_nearer(evaluation: Evaluation) -> bool:
    """Whether it is clearly, and by a good share, nearer to the truth than the baseline is."""
    own, usual = (
        np.abs(evaluation.actual - one.predicted)
        for one in (evaluation.held_out.answers, evaluation.held_out.baseline)
    )
    return own.mean() < _MUCH_NEARER * usual.mean() and stats.is_worse(
        usual, own, evaluation.plan.units
    )


def _beats(evaluation: Evaluation, answers: Answers, score: float) -> bool:
    goal, units = evaluation.data.goal, evaluation.plan.units
    if min(map(goal.metric.merit, evaluation.interval)) > goal.metric.merit(score):
        return True
    # A hard group, or a hard row, worsens both losses. That widens the interval but not the gap.
    is_paired = units is not None or goal.metric.is_loss
    losses = goal.losses(evaluation.actual, answers)
    return is_paired and stats.is_worse(losses, evaluation.held_out.losses, units)


def _overfitting(request: TrainRequest, evaluation: Evaluation) -> Iterator[str]:
    """A gap between train and test is only a fault if a simpler model does better on the test."""
    mean, metric = evaluation.plain, evaluation.data.goal.plain.metric
    text, losses = metric.text, evaluation.held_out.plain.losses
    if mean.train - mean.test <= _WIDE_GAP:
        return
    if mean.train <= evaluation.plan.interval(mean.test, losses, metric)[1]:
        return
    gains = {}
    for params in evaluation.learner.model.simpler:
        simpler = replace(request, params=tuple(sorted({**dict(request.params), **params}.items())))
        if simpler != request and evaluation.learner.model.suits(
            params, request.task or "regression"
        ):
            with suppress(FitError):
                gains[" ".join(map(spell_pair, params.items()))] = _gain(evaluation, simpler)
    best = max(gains, key=gains.__getitem__, default=None)
    if best and gains[best] >= max(_WORTH_A_CHANGE, mean.baseline - mean.test):
        better = text(min(mean.test + gains[best], 1))
        yield (
            f"The model overfits: train {text(mean.train)}, test {text(mean.test)}. "
            f"With {best} it scores about {better}."
        )


def _gain(evaluation: Evaluation, other: TrainRequest) -> float:
    """What another model gains on the same test rows, or 0 if that is within its standard error."""
    data, plan, learner, folds, own = evaluation.data, evaluation.plan, learner_for(other), [], []
    for number, fit in enumerate(evaluation.fits[:_MOST_FOLDS]):
        split = plan.first[number]
        if max(map(len, split)) <= _MOST_ROWS:
            folds.append(fold_for(plan, number, learner))
        else:
            folds.append(Fold(data, split.sampled(_MOST_ROWS, _MOST_ROWS)))
        losses = metrics.losses(fit.actual, data.goal.decided(fit.answers).predicted)
        own.append(losses[sample_of(len(losses), _MOST_ROWS)])
    gains = np.concatenate(own) - cross_validate(learner, folds).plain.losses
    is_real = len(gains) >= _FEWEST_ROWS and gains.mean() > stats.standard_error(gains, None)
    return float(gains.mean() / metrics.loss_unit(evaluation.actual)) if is_real else 0.0


def _twins(evaluation: Evaluation) -> Iterator[str]:
    if (twin := twinned(evaluation.plan)) is None:
        return
    found = int(twin.sum())
    start = f"{words.count(found, 'test row has', 'test rows have')} a twin in the training rows"
    actual, predicted = evaluation.actual[~twin], evaluation.predicted[~twin]
    if len(actual) < 2:
        yield f"{start}, which leaves too few to score without them."
        return
    if (score := metrics.score(actual, predicted)) < evaluation.plain.test - _WORTH_A_CHANGE:
        text = evaluation.data.goal.plain.metric.text(score)
        yield f"{start}; on the other {len(actual):,} the score is {text}."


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
    if data.metric != ACCURACY or data.goal.costs:
        return
    if rare.all() or counts.max() < _UNBALANCED * counts[~rare].min():
        return
    balanced = np.nanmean(precision_recall(evaluation.confusion)[1])
    if balanced > evaluation.mean.scores.test - _FLATTERY:
        return
    yield (
        f'The target is unbalanced, with {counts.max() / len(data):.0%} of rows "'
        f'{data.labels[counts.argmax()].name}"; balanced accuracy is {balanced:.1%}.'
    )


def checks_view(evaluation: Evaluation) -> View:
    """The doubts themselves stand above every view, so this says what was looked for."""
    plan, data = evaluation.plan, evaluation.data
    held = {
        "holdout": "Test rows were drawn at random" if plan.is_random else "The last rows test",
        "folds": "Every row was tested once, by a model that never saw it",
        "groups": "Rows of one group were kept on one side of each split",
        "time": "The model was tested only on rows later than those that it saw",
        "test file": "The test rows come from another file",
    }[plan.scheme]
    low, high = map(data.metric.number, evaluation.interval)
    looked_for = (
        "a score that luck could give the baseline",
        "features that give the target away",
        "dates, subjects and copies that a random split leaks",
        "overfitting that a simpler setting would cure",
        *(["rare and unbalanced classes"] if data.labels else []),
    )
    return view(
        "Checks",
        [
            Prose(
                (f"On new rows like these, expect {low} to {high} in {data.metric.title}.",), "lead"
            ),
            Prose(
                (f"{held}. Gaps, scales and encodings were learned from the training rows alone.",)
            ),
            Prose(
                (f"Every run is checked for {'; '.join(looked_for)}.",),
                "quiet",
            ),
        ],
        "What the score rests on, and the traps that every run is checked for.",
    )
