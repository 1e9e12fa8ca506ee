"""The result of training one model."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from penguin_tui import words
from penguin_tui.results.figures import Cell, Effect, Effects, Floats, Ints
from penguin_tui.results.report import Report, Score
from penguin_tui.results.scores import (
    ACCURACY,
    MAE,
    ROC_AUC,
    Interval,
    Metric,
    RowCounts,
    Validation,
)
from penguin_tui.spec.requests import TrainRequest

_SAME_SCORE = 0.005


class Scores(NamedTuple):
    test: float
    train: float
    baseline: float


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """What became of each class among the first round's held-out rows."""

    labels: list[str | int | float]
    confusion: Ints
    positive: int | None
    """Of two classes, the one that the curves are about."""
    baseline_answer: str | None
    """It is None where the commonest class differs from fold to fold."""
    baseline_right: int
    names: list[str]
    threshold: float | None = None
    """With none, the answer is the likeliest class."""
    costs: tuple[float, float] | None = None
    """What the model's mistakes cost in all, and the baseline's."""

    @property
    def right(self) -> int:
        return int(np.trace(self.confusion))


def precision_recall(confusion: Ints) -> tuple[Floats, Floats]:
    """Both for each class, with NaN for one that was never predicted, or never true."""
    with np.errstate(invalid="ignore"):
        right = np.diag(confusion)
        return right / confusion.sum(axis=0), right / confusion.sum(axis=1)


@dataclass(frozen=True)
class SliceScore:
    """The held-out score of the rows that a filter selects."""

    where: str
    rows: int
    score: float
    interval: Interval
    recall: float | None = None
    recall_interval: Interval | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainReport(Report):
    request: TrainRequest
    features: list[str]
    rows: RowCounts
    trained: int
    tested: int
    validation: Validation
    metric: Metric
    scores: Scores
    interval: Interval
    fold_scores: list[float]
    measures: dict[Metric, float]
    """The other metrics, over the first round's held-out rows."""
    classes: ClassCounts | None
    test_set: str
    test_file_digest: str
    slices: list[SliceScore] | None = None
    effects: Effects | None = None
    nearby: dict[float, "TrainReport"] = field(default_factory=dict)
    """The first views at other thresholds, for a screen to show until it has the whole."""

    def sentences(self) -> tuple[str, ...]:
        test, train, baseline = map(self.metric.text, self.scores)
        test += f" ({self.metric.range_text(*self.interval)})"
        single, classes = self.validation.is_single, self.classes
        if not single:
            test += f" over {self.validation}"
        if classes is None:
            rows = f" on {words.count(self.tested, 'row')}" if single else ""
            off = (
                ""
                if self.metric == MAE
                else f", off by {words.number(self.measures[MAE], 3)} on average"
            )
            return f"{test}{rows}{off}.", f"The mean gets {baseline}.", f"Train {train}."
        count, pooled = f"{classes.right:,} of {self.tested:,}", classes.right / self.tested
        if self.metric != ACCURACY:
            lead = f"{test}; {count} right."
        elif self.validation.rounds > 1:
            lead = f"{test}; the first gets {count}."
        elif abs(pooled - self.scores.test) > _SAME_SCORE:  # the folds are tiny
            lead = f"{count} right, {self.metric.text(pooled)}; the mean is {test}."
        else:
            lead = f"{count} right, {test}."
        if single and self.metric == ACCURACY:
            baseline = f"{classes.baseline_right:,}, {baseline}"
        answer = classes.baseline_answer
        guess = (
            "The baseline" if answer is None or self.metric.needs_chances else f'Always "{answer}"'
        )
        return lead, f"{guess} gets {baseline}.", f"Train {train}.", *self._on_the_positive()

    def at_threshold(self, threshold: float | None) -> "TrainReport | None":
        """What is known at once of the same run at another threshold."""
        if threshold is None or (near := self.nearby.get(threshold)) is None:
            return None
        request = replace(self.request, threshold=threshold)
        shared: dict[str, Any] = {"checks": self.checks, "notes": self.notes, "tie": self.tie}
        return replace(near, request=request, nearby=self.nearby, finished=False, **shared)

    def brief(self) -> tuple[str, ...]:
        return self.sentences()[0], *self._on_the_positive()

    def _on_the_positive(self) -> Iterator[str]:
        if not (classes := self.classes) or (at := classes.positive) is None:
            return
        precision, recall = (
            "none" if math.isnan(one[at]) else f"{one[at]:.0%}"
            for one in precision_recall(classes.confusion)
        )
        auc = self.measures.get(ROC_AUC, math.nan)
        area = "" if self.metric == ROC_AUC or math.isnan(auc) else f", AUC {auc:.2f}"
        cut = "" if classes.threshold is None else f" from {classes.threshold:.2g} up"
        yield f'"{classes.names[at]}"{cut}: recall {recall}, precision {precision}{area}.'
        if classes.costs:
            own, guessed = map(words.total, classes.costs)
            yield f"Mistakes cost {own} (baseline {guessed})."

    @property
    def score(self) -> Score:
        text = self.metric.text(self.scores.test)
        if self.metric == ACCURACY and self.classes and self.validation.is_single:
            text = f"{self.classes.right:,} of {self.tested:,}"
        if self.classes and self.classes.costs:
            text += f", cost {words.total(self.classes.costs[0])}"
        return Score(self.metric.name, self.scores.test, text, self.test_set, self.test_file_digest)

    def group_cells(self) -> dict[str, Cell]:
        return {
            "rows": self.rows.used,
            self.metric.title: self.metric.number(self.scores.test),
            "95%": self.metric.range_text(*self.interval),
            "baseline": self.metric.number(self.scores.baseline),
            "train": self.metric.number(self.scores.train),
        }

    def to_json(self) -> dict[str, Any]:
        request = self.request
        found: dict[str, Any] = {
            "target": request.target,
            "task": request.task,
            "model": request.model,
            "params": dict(request.params),
            "validation": self.validation.scheme,
            "rows": asdict(self.rows) | {"train": self.trained, "test": self.tested},
            "features": self.features,
            "score": {
                "metric": self.metric.name,
                **self.scores._asdict(),
                "interval": list(self.interval),
                **{metric.name: value for metric, value in self.measures.items()},
            },
        }
        if ROC_AUC.name in found["score"]:
            found["score"]["roc_auc"] = found["score"][ROC_AUC.name]
        if self.validation.folds or request.repeats:
            found["scores"] = self.fold_scores
        if self.classes:
            precision, recall = precision_recall(self.classes.confusion)
            found["labels"] = self.classes.labels
            if self.classes.positive is not None:
                found["positive"] = self.classes.labels[self.classes.positive]
                found["threshold"] = 0.5 if (cut := self.classes.threshold) is None else cut
            if self.classes.costs:
                found["score"]["cost"], found["score"]["baseline_cost"] = self.classes.costs
            found["confusion"] = self.classes.confusion.tolist()
            found["precision"], found["recall"] = precision.tolist(), recall.tolist()
        if self.slices is not None:
            found["slices"] = [
                {name: value for name, value in asdict(one).items() if value is not None}
                for one in self.slices
            ]
        if self.effects:
            found["effects"] = [_effect_json(one) for one in self.effects.panels]
        return found


def _effect_json(effect: Effect) -> dict[str, Any]:
    """Of three classes or more, each value has a list of their probabilities."""
    answers = effect.answers[:, 0] if effect.answers.shape[1] == 1 else effect.answers
    return {"feature": effect.feature, "values": list(effect.values), "effect": answers.tolist()}
