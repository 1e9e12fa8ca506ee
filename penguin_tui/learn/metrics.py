"""Scores of predictions. Classes are codes, so a target of integers means classification."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import auc, precision_recall_curve, roc_curve

from penguin_tui.results.figures import Floats, Ints, Mask

Targets = NDArray[Any]
"""A target's class codes, or its numbers."""


class Answers(NamedTuple):
    """What a model said of some rows."""

    predicted: Targets
    probabilities: Floats | None = None
    margins: Floats | None = None
    """They stand in for the probabilities of a classifier that has none."""

    @property
    def leaning(self) -> Floats | None:
        """A column for each class that ranks the rows by how likely it is."""
        if self.margins is None:
            return self.probabilities
        return self.margins - self.margins.mean(axis=1, keepdims=True)

    @property
    def forecast(self) -> Floats:
        """For each row, a probability for each class, or the one predicted number."""
        return self.predicted[:, None] if self.probabilities is None else self.probabilities

    def take(self, rows: Ints | Mask) -> "Answers":
        probabilities, margins = (None if part is None else part[rows] for part in self[1:])
        return Answers(self.predicted[rows], probabilities, margins)


def joined(parts: Sequence[Answers]) -> Answers:
    """One after another. What any of them lacks, the whole lacks."""
    if len(parts) == 1:
        return parts[0]
    columns: list[Any] = [
        None if any(one is None for one in column) else np.concatenate(column)
        for column in zip(*parts, strict=True)
    ]
    return Answers(*columns)


def answers_from(forecast: Floats, classes: int) -> Answers:
    return Answers(forecast.argmax(axis=1), forecast) if classes else Answers(forecast[:, 0])


def is_classes(y: Targets) -> bool:
    return y.dtype.kind == "i"


def score(y: Targets, predicted: Targets) -> float:
    """The accuracy, or R² as scikit-learn defines it."""
    if is_classes(y):
        return np.count_nonzero(y == predicted) / len(y)
    if len(y) < 2:
        return math.nan
    error, spread = losses(y, predicted).sum(), losses(y, y.mean()).sum()
    return float(1 - error / spread) if spread else float(not error)


def is_mean_of_folds(y: Targets, fold_sizes: Sequence[int]) -> bool:
    """Classes in even folds score their mean, as scikit-learn gives it. All else is pooled."""
    return is_classes(y) and max(fold_sizes) - min(fold_sizes) <= 1


def mean_score(scores: Sequence[float]) -> float:
    """The mean over folds, less any with too few rows for a score."""
    known = [score for score in scores if not math.isnan(score)]
    return sum(known) / len(known) if known else math.nan


def losses(y: Targets, predicted: Targets) -> Floats:
    """Each row's part in the score: 1 for a wrong class, or the squared error."""
    return (y != predicted).astype(float) if is_classes(y) else (y - predicted) ** 2


def loss_unit(y: Targets) -> float:
    """The mean loss that takes the score from 1 down to 0."""
    return 1.0 if is_classes(y) else float(y.var()) or 1.0


def baseline_answer(y_train: Targets) -> Any:
    """The commonest class, or the mean."""
    return np.bincount(y_train).argmax() if is_classes(y_train) else y_train.mean()


def baseline_forecast(y_train: Targets, classes: int) -> Floats:
    if classes:
        return np.bincount(y_train, minlength=classes) / len(y_train)
    return y_train.mean(keepdims=True)


def cross_table(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Ints:
    return np.bincount(rows * shape[1] + columns, minlength=math.prod(shape)).reshape(shape)


def log_losses(y: Ints, probabilities: Floats) -> Floats:
    """Each row's log loss, clipped as scikit-learn clips it."""
    eps = np.finfo(float).eps
    return -np.log(np.clip(probabilities[np.arange(len(y)), y], eps, 1 - eps))


class Thresholds(NamedTuple):
    """The ROC and precision-recall curves of the class that is sought."""

    false_alarms: Floats
    found: Floats
    precision: Floats
    recall: Floats
    roc_auc: float
    average_precision: float


def thresholds(sought: Mask, leaning: Floats) -> Thresholds:
    false_alarms, found, _ = roc_curve(sought, leaning)
    precision, recall, _ = precision_recall_curve(sought, leaning)
    areas = float(auc(false_alarms, found)), float(-np.diff(recall) @ precision[:-1])
    return Thresholds(false_alarms, found, precision, recall, *areas)
