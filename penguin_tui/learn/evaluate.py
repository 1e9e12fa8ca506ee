"""Fit a learner on every split of a plan, and keep what it said of the held-out rows."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.encode import Encoder, Fold, encode
from penguin_tui.learn.parallel import map_all
from penguin_tui.learn.pipeline import Estimator, Learner
from penguin_tui.learn.prepare import Dataset, Targets
from penguin_tui.learn.splits import Plan, Split
from penguin_tui.report import Floats, Ints, Mask, OnProgress

KEPT_MODELS = 5


class Scores(NamedTuple):
    test: float
    train: float
    baseline: float
    converged: bool


class Fitted(NamedTuple):
    split: Split
    encoder: Encoder
    estimator: Estimator


class _Tested(NamedTuple):
    scores: Scores
    predicted: Targets
    probabilities: Floats | None
    margins: Floats | None
    fitted: Fitted | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` covers every round. The rest is of the first, in which no row is tested twice."""

    plan: Plan
    learner: Learner
    scores: list[Scores]
    splits: list[Split]
    models: list[Fitted]
    """Of the first few splits."""
    tested: Ints
    """Rows of the dataset, in the order of the arrays below."""
    predicted: Targets
    baseline: Targets
    probabilities: Floats | None
    margins: Floats | None
    """For two classes and no probabilities: how far towards the second class."""

    @property
    def data(self) -> Dataset:
        return self.plan.data

    @cached_property
    def actual(self) -> Targets:
        return self.data.y[self.tested]

    @cached_property
    def wrong(self) -> Mask:
        return self.actual != self.predicted

    @cached_property
    def wrong_in_data(self) -> Mask:
        """The same for every row of the dataset; one that was not tested is not wrong."""
        wrong = np.zeros(len(self.data), dtype=bool)
        wrong[self.tested] = self.wrong
        return wrong

    @cached_property
    def mean(self) -> Scores:
        test, train, baseline, settled = zip(*self.scores, strict=True)
        means = (metrics.mean_score(list(scores)) for scores in (test, train, baseline))
        return Scores(next(means), next(means), next(means), all(settled))

    @cached_property
    def interval(self) -> tuple[float, float]:
        return metrics.interval(
            self.mean.test, self.actual, metrics.losses(self.actual, self.predicted)
        )

    @cached_property
    def confusion(self) -> Ints:
        size = len(self.data.labels)
        return metrics.cross_table(self.actual, self.predicted, (size, size))

    @cached_property
    def thresholds(self) -> metrics.Thresholds | None:
        """Only for two classes, when both were tested."""
        leaning = self.margins if self.probabilities is None else self.probabilities[:, 1]
        if len(self.data.labels) != 2 or leaning is None or not np.ptp(self.actual):
            return None
        return metrics.thresholds(self.actual, leaning)

    @property
    def linked(self) -> Ints:
        """The tested rows' places. A test file's come after those of the user's table."""
        return self.data.positions[self.tested]

    @property
    def which_model(self) -> str:
        """For titles, where the model on show is one of several."""
        if len(self.scores) == 1:
            return ""
        return ", first fold" if self.plan.folds else ", first split"


def evaluate(plan: Plan, learner: Learner, on_progress: OnProgress) -> Evaluation:
    data, (first, *later) = plan.data, plan.seeds
    splits = plan.splits(first)
    work = partial(_test, data, learner)
    results = map_all(work, list(enumerate(splits)), "Training", on_progress, data.is_big)
    scores = [result.scores for result in results]
    if np.isnan([one.test for one in scores]).all():
        raise SettingError("no fold has the two test rows that R² needs; use fewer folds")
    scores += score_rounds(plan, learner, later, on_progress)

    def joined(parts: list[Floats | None]) -> Floats | None:
        present = [part for part in parts if part is not None]
        return np.concatenate(present) if len(present) == len(parts) else None

    return Evaluation(
        plan=plan,
        learner=learner,
        scores=scores,
        splits=splits,
        models=[result.fitted for result in results if result.fitted],
        tested=np.concatenate([split.test for split in splits]),
        predicted=np.concatenate([result.predicted for result in results]),
        baseline=np.concatenate([metrics.baseline(data.y[a], len(b)) for a, b in splits]),
        probabilities=joined([result.probabilities for result in results]),
        margins=joined([result.margins for result in results]),
    )


def score_rounds(
    plan: Plan, learner: Learner, seeds: list[int], on_progress: OnProgress
) -> list[Scores]:
    work = partial(_score_round, plan, learner)
    rounds = map_all(work, seeds, "Repeating", on_progress, plan.data.is_big)
    return [scores for one_round in rounds for scores in one_round]


def fit_and_score(learner: Learner, fold: Fold) -> tuple[Scores, Estimator, Targets]:
    """The scores, the fitted estimator, and its predictions for the test rows."""
    estimator = learner.fit(fold.x_train, fold.y_train)
    predicted = learner.predict(estimator, fold.x_test)
    scores = Scores(
        test=metrics.score(fold.y_test, predicted),
        train=metrics.score(fold.y_train, learner.predict(estimator, fold.x_train)),
        baseline=metrics.score(fold.y_test, metrics.baseline(fold.y_train, len(predicted))),
        converged=converged(learner, estimator),
    )
    return scores, estimator, predicted


def probabilities_of(estimator: Estimator, x: Floats, classes: int) -> Floats | None:
    """A column for every class, even one that the training rows lacked."""
    if not hasattr(estimator, "predict_proba"):
        return None
    known = estimator.predict_proba(x)[:, : len(estimator.classes_)]
    probabilities = np.zeros((len(x), classes))
    probabilities[:, estimator.classes_] = np.nan_to_num(known, nan=1 / len(estimator.classes_))
    return probabilities


def _score_round(plan: Plan, learner: Learner, seed: int) -> list[Scores]:
    folds = (encode(plan.data, split, learner.model.scaled) for split in plan.splits(seed))
    return [fit_and_score(learner, fold)[0] for fold in folds]


def _test(data: Dataset, learner: Learner, numbered: tuple[int, Split]) -> _Tested:
    number, split = numbered
    fold = encode(data, split, learner.model.scaled)
    scores, estimator, predicted = fit_and_score(learner, fold)
    probabilities = margins = None
    if data.labels:
        with learner.explained():
            probabilities = probabilities_of(estimator, fold.x_test, len(data.labels))
            if probabilities is None and len(data.labels) == 2:
                margins = estimator.decision_function(fold.x_test)
    kept = number < (1 if data.is_big else KEPT_MODELS)
    fitted = Fitted(split, fold.encoder, estimator) if kept else None
    return _Tested(scores, predicted, probabilities, margins, fitted)


def converged(learner: Learner, estimator: Estimator) -> bool:
    """Read from the estimator, since warnings cannot be caught safely among threads."""
    if learner.model.name == "logistic":
        return bool(estimator.n_iter_.max() < estimator.max_iter)
    return not getattr(estimator, "fit_status_", 0)
