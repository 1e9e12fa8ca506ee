"""What a run is judged by: its metric, the class that is sought, and where that is answered."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from penguin_tui.errors import SettingError, unknown
from penguin_tui.learn import influence, metrics
from penguin_tui.learn.metrics import Answers, Targets
from penguin_tui.results.figures import Floats, Label
from penguin_tui.results.scores import (
    ACCURACY,
    AVERAGE_PRECISION,
    BALANCED_ACCURACY,
    F1,
    LOG_LOSS,
    MAE,
    METRICS,
    R2,
    RMSE,
    ROC_AUC,
    Metric,
)
from penguin_tui.spec.parsing import parse_class_weights, parse_costs
from penguin_tui.spec.requests import METRIC_TASKS, SupervisedRequest

_BY_CLASS: dict[Metric, Callable[[Any, Any], influence.Influenced]] = {
    BALANCED_ACCURACY: influence.recall,
    F1: influence.f1,
    ROC_AUC: influence.roc_auc,
    AVERAGE_PRECISION: influence.average_precision,
}


@dataclass(frozen=True)
class Goal:
    metric: Metric = R2
    classes: int = 0
    positive: int | None = None
    """Of two classes, the one sought."""
    threshold: float | None = None
    """With none, the answer is the likeliest class."""
    costs: tuple[float, float] | None = None
    """Those of a miss and of a false alarm."""

    @property
    def plain(self) -> Self:
        """Accuracy or R², on whose common scale the checks and the ceiling work."""
        return self.by(ACCURACY if self.classes else R2)

    def by(self, metric: Metric) -> Self:
        return self if metric is self.metric else replace(self, metric=metric)

    @property
    def needs_chances(self) -> bool:
        return self.metric.needs_chances or self.threshold is not None

    def decided(self, answers: Answers) -> Answers:
        if self.threshold is None or self.positive is None or answers.probabilities is None:
            return answers
        alarms = answers.probabilities[:, self.positive] >= self.threshold
        return answers._replace(predicted=np.where(alarms, self.positive, 1 - self.positive))

    def score(self, y: Targets, answers: Answers) -> float:
        """It is NaN where the rows or the answers do not allow one."""
        if self.metric in (ACCURACY, R2):
            return float(metrics.score(y, answers.predicted))
        return self.of_loss(float(self.losses(y, answers).mean()), y)

    def losses(self, y: Targets, answers: Answers) -> Floats:
        """Each row's part in the score. Lower is better, and `of_loss` takes their mean."""
        if self.metric in _BY_CLASS:
            return self._influences(y, answers)
        if self.metric == MAE:
            return np.abs(y - answers.predicted)
        if self.metric != LOG_LOSS:
            return metrics.losses(y, answers.predicted)
        if answers.probabilities is None:
            return np.full(len(y), math.nan)
        return metrics.log_losses(y, answers.probabilities)

    def of_loss(self, loss: float, y: Targets) -> float:
        if self.metric == RMSE:
            return math.sqrt(loss)
        return loss if self.metric.is_loss else 1 - loss / metrics.loss_unit(y)

    def worsened(self, score: float, extra_loss: float, y: Targets) -> float:
        if self.metric == RMSE:
            return math.sqrt(score**2 + extra_loss)
        return score + self.of_loss(extra_loss, y) - self.of_loss(0, y)

    def row_costs(self, y: Targets, predicted: Targets) -> Floats:
        assert self.costs is not None
        return np.where(y == self.positive, *self.costs) * (y != predicted)

    def _influences(self, y: Targets, answers: Answers) -> Floats:
        """The metric is the positive class's, or else the mean over every class."""
        alone = self.positive is not None and self.metric != BALANCED_ACCURACY
        codes, leaning = [self.positive] if alone else range(self.classes), answers.leaning
        measure = _BY_CLASS[self.metric]
        if not self.metric.needs_chances:
            found = [measure(y == code, answers.predicted == code) for code in codes]
        else:
            found = [measure(y == code, leaning[:, code]) for code in codes if leaning is not None]
        known = [value + moved for value, moved in found if not math.isnan(value)]
        return 1 - np.mean(known, axis=0) if known else np.full(len(y), math.nan)


def goal_for(request: SupervisedRequest, y: Targets, labels: tuple[Label, ...]) -> Goal:
    metric = METRICS[request.metric] if request.metric else ACCURACY if labels else R2
    if METRIC_TASKS[metric.name] != request.task:
        suited = ", ".join(name for name, task in METRIC_TASKS.items() if task == request.task)
        raise SettingError(f"{metric.name} cannot score {request.task}; use {suited}")
    asked = {
        "--positive": request.positive,
        "--threshold": request.threshold,
        "--cost": request.cost,
    }
    if len(labels) != 2:
        for flag in (flag for flag, value in asked.items() if value is not None):
            has = f"has {len(labels)}" if labels else "is a number"
            raise SettingError(f"{flag} needs two classes, and '{request.target}' {has}")
        return Goal(metric, len(labels))
    counts = np.bincount(y)
    positive = int(counts[1] <= counts[0])
    if request.positive is not None:
        positive = class_named(request.positive, labels)
    costs, threshold = parse_costs(request.cost) if request.cost else None, request.threshold
    if costs and threshold is None:
        # An alarm pays where miss × chance ≥ alarm × (1 - chance). Class weights tilt the chances.
        setting = dict(request.params).get("class_weight")
        usual = 1 / counts if str(setting).startswith("balanced") else [1, 1]
        weights = parse_class_weights(setting, (one.name for one in labels)) or usual
        miss, alarm = costs[0] / weights[positive], costs[1] / weights[1 - positive]
        threshold = float(alarm / (miss + alarm))
    return Goal(metric, 2, positive, threshold, costs)


def class_named(name: str, labels: tuple[Label, ...]) -> int:
    names = [label.name for label in labels]
    for spell in (str, str.casefold, lambda text: text.removesuffix(".0")):
        if spell(name) in (spelled := list(map(spell, names))):
            return spelled.index(spell(name))
    raise unknown("class", name, names)
