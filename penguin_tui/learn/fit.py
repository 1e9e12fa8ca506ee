"""The one fit loop: fit on each fold's training rows, and pool what was said of the others."""

import copy
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.encode import Counted, Encoder, Inputs, encoding_for
from penguin_tui.learn.fitted import FittedModel, FittedPart
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.metrics import Answers, Targets
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.scores import R2
from penguin_tui.results.train import Scores
from penguin_tui.spec.model_entry import InputStyle


class Encoded(NamedTuple):
    """A split's rows, encoded by transformers that saw its training rows alone."""

    encoder: Encoder
    x_train: Inputs
    x_test: Inputs
    codes: Ints

    def with_inputs(self, inputs: Ints) -> "Encoded":
        codes = np.flatnonzero(np.isin(inputs, self.codes)) if len(self.codes) else self.codes
        return Encoded(self.encoder, self.x_train[:, inputs], self.x_test[:, inputs], codes)


class Fold:
    """A split's rows. They are encoded once for each style of input that a model asks for."""

    def __init__(self, data: Dataset, split: Split, order: Ints | None = None) -> None:
        """The training rows take this `order` only once encoded, since an encoder may heed it."""
        self.data, self.split, self._order = data, split, order
        self.y_train = data.y[split.train if order is None else split.train[order]]
        self.y_test = data.y[split.test]
        self.baseline = metrics.baseline_forecast(self.y_train, len(data.labels))
        self._encoded: dict[InputStyle, Encoded] = {}
        self._counted: tuple[Counted, Counted] = {}, {}
        self._choose: Callable[[Encoded], Ints] | None = None

    @property
    def cells(self) -> int:
        """How many encoded values it holds."""
        return sum(one.x_train.size + one.x_test.size for one in self._encoded.values())

    def encoded(self, learner: Learner) -> Encoded:
        style, data = learner.model.style, self.data
        if style not in self._encoded:
            same = encoding_for(data, style).style
            if same not in self._encoded:
                encoder, (trained, tested) = Encoder(data, same), map(data.values, self.split)
                with learner.explained():
                    y = data.y[self.split.train]
                    x_train = encoder.fit_transform(trained, y, self._counted[0])
                    x_test = encoder.transform(tested, self._counted[1])
                for column in () if self._order is None else x_train.T:
                    column[:] = column.take(self._order)
                self._encoded[same] = Encoded(encoder, x_train, x_test, encoder.codes)
            self._encoded[style] = self._encoded[same]
        whole = self._encoded[style]
        return whole.with_inputs(self._choose(whole)) if self._choose else whole

    def prepared(self, *learners: Learner) -> Self:
        """Itself, encoded now, so that the processes that share it need not each do so."""
        for part, _ in (pair for learner in learners for pair in learner.parts):
            self.encoded(part)
        return self

    def turn_to(self, data: Dataset, learner: Learner) -> None:
        """Serve this learner and the goal of these same rows, and free the inputs of others."""
        styles = {part.model.style for part, _ in learner.parts}
        self._encoded = {style: one for style, one in self._encoded.items() if style in styles}
        self.data = data

    def with_inputs(self, choose: Callable[[Encoded], Ints]) -> Self:
        narrower = copy.copy(self)
        narrower._choose = choose
        return narrower

    def with_features(self, features: tuple[int, ...]) -> Self:
        """Each feature is encoded alone, so a fold of fewer features is a slice of this one."""
        return self.with_inputs(lambda whole: whole.encoder.inputs_of(features))


class Fit(NamedTuple):
    """What one fitted model said of its fold's test rows, and perhaps of its training rows."""

    actual: Targets
    answers: Answers
    baseline: Floats
    """The training rows' share of each class, or their mean."""
    trained: tuple[Targets, Answers] | None
    converged: bool
    seconds: float

    def baseline_answers(self, goal: Goal) -> Answers:
        forecast = np.broadcast_to(self.baseline, (len(self.actual), len(self.baseline)))
        return goal.decided(metrics.answers_from(forecast, goal.classes))


def fit_fold(
    learner: Learner, fold: Fold, *, score_train: bool = False, chances: bool = False
) -> tuple[Fit, FittedModel]:
    """With `chances`, or if the goal needs them, the fit also says how likely each class is."""
    encoded = [fold.encoded(part) for part, _ in learner.parts]
    started, goal = time.perf_counter(), fold.data.goal
    parts = tuple(
        FittedPart(one.encoder, part.fit(one.x_train, fold.y_train, one.codes, fold.data.labels))
        for (part, _), one in zip(learner.parts, encoded, strict=True)
    )
    model, chances = (
        FittedModel(learner, fold.split, parts, goal.classes),
        chances or goal.needs_chances,
    )
    answers, trained = model.answers({one.encoder: one.x_test for one in encoded}, chances), None
    if score_train:
        trained = (
            fold.y_train,
            model.answers({one.encoder: one.x_train for one in encoded}, chances),
        )
    seconds = time.perf_counter() - started
    return Fit(fold.y_test, answers, fold.baseline, trained, model.converged, seconds), model


class Tally(NamedTuple):
    """All that R² needs of one round's held-out rows."""

    rows: int
    mean: float
    variance: float
    loss: float
    baseline_loss: float


class Round(NamedTuple):
    """The scores of one split, or of one set of folds."""

    scores: Scores
    fold_scores: list[float]
    converged: bool
    tally: Tally | None = None
    """R² has one, so that rounds can be pooled."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One round's fits, with their rows pooled fold after fold."""

    fits: Sequence[Fit]
    goal: Goal

    @cached_property
    def plain(self) -> "HeldOut":
        """The same rows, judged by accuracy or R²."""
        return self if (goal := self.goal.plain) is self.goal else HeldOut(self.fits, goal)

    @cached_property
    def actual(self) -> Targets:
        return np.concatenate([fit.actual for fit in self.fits])

    @cached_property
    def answers(self) -> Answers:
        return self.goal.decided(metrics.joined([fit.answers for fit in self.fits]))

    @cached_property
    def baseline(self) -> Answers:
        return metrics.joined([fit.baseline_answers(self.goal) for fit in self.fits])

    @cached_property
    def losses(self) -> Floats:
        return self.goal.losses(self.actual, self.answers)

    @cached_property
    def fold_scores(self) -> list[float]:
        return [self.goal.score(fit.actual, self.goal.decided(fit.answers)) for fit in self.fits]

    @cached_property
    def _is_mean_of_folds(self) -> bool:
        even = metrics.is_mean_of_folds(self.actual, [len(fit.actual) for fit in self.fits])
        return even and not self.goal.metric.is_loss and not any(map(math.isnan, self.fold_scores))

    @cached_property
    def score(self) -> float:
        if self._is_mean_of_folds:
            return metrics.mean_score(self.fold_scores)
        if math.isnan(score := self.goal.score(self.actual, self.answers)):
            lack = "both classes among the test rows" if self.goal.classes else "two test rows"
            raise SettingError(f"{self.goal.metric.title} needs {lack}; use more rows")
        return score

    @cached_property
    def round(self) -> Round:
        fits, actual, goal, tally = self.fits, self.actual, self.goal, None
        trained = [fit.trained for fit in fits if fit.trained]
        train = metrics.mean_score([goal.score(y, goal.decided(said)) for y, said in trained])
        if self._is_mean_of_folds:
            baselines = [goal.score(fit.actual, fit.baseline_answers(goal)) for fit in fits]
            baseline = metrics.mean_score(baselines)
        else:
            baseline = goal.score(actual, self.baseline)
        if goal.metric == R2:
            losses = self.losses.mean(), goal.losses(actual, self.baseline).mean()
            tally = Tally(len(actual), actual.mean(), actual.var(), *losses)
        converged = all(fit.converged for fit in fits)
        return Round(Scores(self.score, train, baseline), self.fold_scores, converged, tally)


def cross_validate(
    learner: Learner, folds: Iterable[Fold], *, score_train: bool = False
) -> HeldOut:
    fits = []
    for fold in folds:
        fits.append(fit_fold(learner, fold, score_train=score_train)[0])
    return HeldOut(fits, fold.data.goal)


def over_rounds(rounds: Sequence[Round]) -> Round:
    """The mean score, or the R² of every round's held-out rows together."""
    if len(rounds) == 1:
        return rounds[0]
    scores = Scores(*np.mean([one.scores for one in rounds], axis=0).tolist())
    if tallies := [one.tally for one in rounds if one.tally]:
        rows, means, variances, losses, baseline_losses = np.array(tallies).T
        spread = rows @ (variances + (means - np.average(means, weights=rows)) ** 2)
        if spread:
            test, baseline = (float(1 - rows @ one / spread) for one in (losses, baseline_losses))
            scores = Scores(test, scores.train, baseline)
    fold_scores = [score for one in rounds for score in one.fold_scores]
    return Round(scores, fold_scores, all(one.converged for one in rounds))
