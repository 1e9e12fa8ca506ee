"""The one fit loop: fit on each fold's training rows, and pool what was said of the others."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.dataset import Dataset, Targets
from penguin_tui.learn.encode import Encoder
from penguin_tui.learn.learner import Estimator, Learner, core_of, margins_of, probabilities_of
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.train import Scores


class Fold(NamedTuple):
    """A split's rows, encoded by transformers that saw its training rows alone."""

    encoder: Encoder
    x_train: Floats
    y_train: Targets
    x_test: Floats
    y_test: Targets
    baseline: Any
    """The commonest class or the mean of the training rows."""

    def with_inputs(self, inputs: Ints) -> "Fold":
        return self._replace(x_train=self.x_train[:, inputs], x_test=self.x_test[:, inputs])

    def with_features(self, features: tuple[int, ...]) -> "Fold":
        """Each feature is encoded alone, so a fold of fewer features is a slice of this one."""
        return self.with_inputs(self.encoder.inputs_of(features))


def fold_of(data: Dataset, split: Split, scaled: bool) -> Fold:
    encoder, y = Encoder(data, scaled), data.y[split.train]
    x_train = encoder.fit_transform(data.values(split.train), y)
    x_test = encoder.transform(data.values(split.test))
    return Fold(encoder, x_train, y, x_test, data.y[split.test], metrics.baseline_answer(y))


class Fit(NamedTuple):
    """What one fitted estimator said of its fold's test rows."""

    actual: Targets
    predicted: Targets
    baseline: Any
    train_score: float
    converged: bool
    seconds: float
    probabilities: Floats | None
    margins: Floats | None
    """They stand in for the probabilities of a classifier that has none."""


def fit_fold(
    learner: Learner, fold: Fold, *, score_train: bool = False, classes: int = 0
) -> tuple[Fit, Estimator]:
    """With a number of `classes`, the fit also says how likely each of them is."""
    started = time.perf_counter()
    estimator = learner.fit(fold.x_train, fold.y_train)
    predicted, train_score = learner.predict(estimator, fold.x_test), math.nan
    if score_train:
        train_score = metrics.score(fold.y_train, learner.predict(estimator, fold.x_train))
    probabilities = margins = None
    if classes:
        with learner.explained():
            probabilities = probabilities_of(estimator, fold.x_test, classes)
            if probabilities is None:
                margins = margins_of(estimator, fold.x_test, classes)
    converged = bool(learner.model.converged(core_of(estimator).estimator))
    seconds = time.perf_counter() - started
    said = probabilities, margins
    return Fit(
        fold.y_test, predicted, fold.baseline, train_score, converged, seconds, *said
    ), estimator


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
    """A regression has one, so that rounds can be pooled."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One round's fits, with their rows pooled fold after fold."""

    fits: Sequence[Fit]

    @cached_property
    def actual(self) -> Targets:
        return np.concatenate([fit.actual for fit in self.fits])

    @cached_property
    def predicted(self) -> Targets:
        return np.concatenate([fit.predicted for fit in self.fits])

    @cached_property
    def baseline(self) -> Targets:
        return np.concatenate([np.full(len(fit.actual), fit.baseline) for fit in self.fits])

    @cached_property
    def losses(self) -> Floats:
        return metrics.losses(self.actual, self.predicted)

    @cached_property
    def probabilities(self) -> Floats | None:
        return _joined([fit.probabilities for fit in self.fits])

    @cached_property
    def margins(self) -> Floats | None:
        return _joined([fit.margins for fit in self.fits])

    @cached_property
    def forecast(self) -> Floats:
        """For each row, a probability for each class, or the one predicted number."""
        if self.margins is not None:
            return softmax(self.margins * stats.sharpness(self.margins, self.actual), axis=1)
        return self.predicted[:, None] if self.probabilities is None else self.probabilities

    @cached_property
    def round(self) -> Round:
        fits, actual = self.fits, self.actual
        tests = [metrics.score(fit.actual, fit.predicted) for fit in fits]
        train = metrics.mean_score([fit.train_score for fit in fits])
        converged, tally = all(fit.converged for fit in fits), None
        if metrics.is_mean_of_folds(actual, [len(fit.actual) for fit in fits]):
            baselines = [metrics.score(fit.actual, fit.baseline) for fit in fits]
            test, baseline = metrics.mean_score(tests), metrics.mean_score(baselines)
        else:
            test, baseline = (metrics.score(actual, one) for one in (self.predicted, self.baseline))
        if math.isnan(test):
            raise SettingError("R² needs two test rows; use more rows")
        if not metrics.is_classes(actual):
            losses = self.losses.mean(), metrics.losses(actual, self.baseline).mean()
            tally = Tally(len(actual), actual.mean(), actual.var(), *losses)
        return Round(Scores(test, train, baseline), tests, converged, tally)


def _joined(parts: list[Floats | None]) -> Floats | None:
    present = [part for part in parts if part is not None]
    return np.concatenate(present) if len(present) == len(parts) else None


def cross_validate(
    learner: Learner, folds: Iterable[Fold], *, score_train: bool = False
) -> HeldOut:
    return HeldOut([fit_fold(learner, fold, score_train=score_train)[0] for fold in folds])


def over_rounds(rounds: Sequence[Round]) -> Round:
    """The mean accuracy, or the R² of every round's held-out rows together."""
    scores = Scores(*np.mean([one.scores for one in rounds], axis=0).tolist())
    if len(tallies := [one.tally for one in rounds if one.tally]) > 1:
        rows, means, variances, losses, baseline_losses = np.array(tallies).T
        spread = rows @ (variances + (means - np.average(means, weights=rows)) ** 2)
        if spread:
            test, baseline = (float(1 - rows @ one / spread) for one in (losses, baseline_losses))
            scores = Scores(test, scores.train, baseline)
    fold_scores = [score for one in rounds for score in one.fold_scores]
    return Round(scores, fold_scores, all(one.converged for one in rounds))
