"""Scores and their uncertainty. Classes are codes; whole-number targets mean classification."""

import math
from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, precision_recall_curve, r2_score, roc_curve

from penguin_tui.learn.prepare import Targets
from penguin_tui.report import Floats, Ints

Z = 1.959963984540054  # a two-sided 95% interval


def is_classes(y: Targets) -> bool:
    return y.dtype.kind == "i"


def metric_name(y: Targets) -> str:
    return "accuracy" if is_classes(y) else "r2"


def score(y: Targets, predicted: Targets) -> float:
    """Accuracy or R²."""
    if is_classes(y):
        return np.count_nonzero(y == predicted) / len(y)
    return float(r2_score(y, predicted)) if len(y) > 1 else math.nan


def mean_score(scores: Floats | list[float]) -> float:
    """The mean over folds, less any with too few rows for a score."""
    return float(np.nanmean(scores))


def losses(y: Targets, predicted: Targets) -> Floats:
    """Each row's part in the score: 1 for a wrong class, or the squared error."""
    return (y != predicted).astype(float) if is_classes(y) else (y - predicted) ** 2


def baseline(y_train: Targets, size: int) -> Targets:
    """The commonest class or the mean, for so many rows."""
    return np.full(size, np.bincount(y_train).argmax() if is_classes(y_train) else y_train.mean())


def interval(value: float, y: Targets, errors: Floats) -> tuple[float, float]:
    """A 95% interval around a score that rests on these rows, which have these `losses`."""
    if is_classes(y):
        return wilson(value, len(y))
    # 1 - R² is a ratio of two means; the delta method gives the error of its logarithm.
    spreads = (y - y.mean()) ** 2
    if not errors.any() or not spreads.any():
        return value, value
    error = np.std(errors / errors.mean() - spreads / spreads.mean(), ddof=1) / math.sqrt(len(y))
    factor = math.exp(Z * error)
    return 1 - (1 - value) * factor, 1 - (1 - value) / factor


def wilson(share: float, rows: int) -> tuple[float, float]:
    pull = Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = Z * math.sqrt(share * (1 - share) / rows + pull / (4 * rows)) / (1 + pull)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def cross_table(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Ints:
    return np.bincount(rows * shape[1] + columns, minlength=math.prod(shape)).reshape(shape)


def precision_recall(confusion: Ints) -> tuple[Floats, Floats]:
    """By class; NaN for one that was never predicted, or never true."""
    with np.errstate(invalid="ignore"):
        right = np.diag(confusion)
        return right / confusion.sum(axis=0), right / confusion.sum(axis=1)


def log_losses(y: Ints, probabilities: Floats) -> Floats:
    """Each row's log loss, clipped as scikit-learn clips it."""
    eps = np.finfo(float).eps
    return -np.log(np.clip(probabilities[np.arange(len(y)), y], eps, 1 - eps))


class Thresholds(NamedTuple):
    """The ROC and precision-recall curves of the second of two classes."""

    false_alarms: Floats
    found: Floats
    precision: Floats
    recall: Floats
    roc_auc: float
    average_precision: float


def thresholds(y: Ints, leaning: Floats) -> Thresholds:
    false_alarms, found, _ = roc_curve(y, leaning)
    precision, recall, _ = precision_recall_curve(y, leaning)
    areas = float(auc(false_alarms, found)), float(-np.diff(recall) @ precision[:-1])
    return Thresholds(false_alarms, found, precision, recall, *areas)


def score_text(value: float, classes: bool) -> str:
    """As in `95.1%` or `R² 0.728`."""
    return f"{value:.1%}" if classes else f"R² {value:.3f}"


def score_title(classes: bool) -> str:
    return "accuracy" if classes else "R²"


def score_format(classes: bool) -> str:
    return ".1%" if classes else ".3f"


def range_text(low: float, high: float, classes: bool) -> str:
    """As in `89 to 98`, with a decimal where whole percentages would hide the width."""
    if classes:
        digits = 0 if high - low >= 0.03 else 1
        return f"{100 * low:.{digits}f} to {100 * high:.{digits}f}"
    digits = 2 if high - low >= 0.03 else 3
    return f"{low:.{digits}f} to {high:.{digits}f}"
