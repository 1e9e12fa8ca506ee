"""How scores are named and written, and an account of the rows that they rest on."""

import math
from dataclasses import dataclass
from typing import Literal

from penguin_tui import words

Interval = tuple[float, float]
Scheme = Literal["holdout", "test file", "folds", "groups", "time"]
_HOPELESS = -10
"""An R² below this says only that the rows set no lower bound."""
_REASONS = {
    "filtered": "filtered out",
    "no_target": "with no target",
    "no_key": "with no group or time",
    "empty": "with no features",
    "gaps": "with gaps",
    "unsampled": "outside the sample",
}


@dataclass(frozen=True)
class Metric:
    name: str
    """Its key in JSON."""
    title: str
    spec: str
    """Its format. With none, it gets a few significant digits."""
    is_loss: bool = False
    """Whether lower is better."""
    needs_chances: bool = False
    """Whether it judges probabilities, and not just answers."""

    def merit(self, value: float) -> float:
        """The value, turned so that higher is better."""
        return -value if self.is_loss else value

    @property
    def is_share(self) -> bool:
        return self.spec.endswith("%")

    def number(self, value: float) -> str:
        return (
            format(value, self.spec) if self.spec and math.isfinite(value) else words.number(value)
        )

    def text(self, value: float) -> str:
        """A value that can stand alone, such as `95.1%` or `R² 0.728`."""
        return self.number(value) if self == ACCURACY else f"{self.title} {self.number(value)}"

    def range_text(self, low: float, high: float) -> str:
        """A range such as `89 to 98`, with more decimals where those show its width."""
        if self.is_loss:
            return words.span(low, high)
        if low < _HOPELESS:
            return f"up to {high:z.2f}"
        scale, digits = (100, 0) if self.is_share else (1, 2)
        digits += (high - low < 0.03) + (0 < high - low < 0.001)
        return f"{scale * low:z.{digits}f} to {scale * high:z.{digits}f}"


ACCURACY = Metric("accuracy", "accuracy", "z.1%")
BALANCED_ACCURACY = Metric("balanced_accuracy", "balanced accuracy", "z.1%")
F1 = Metric("f1", "F1", "z.3f")
LOG_LOSS = Metric("log_loss", "log loss", "z.3f", is_loss=True, needs_chances=True)
ROC_AUC = Metric("auc", "AUC", "z.3f", needs_chances=True)
AVERAGE_PRECISION = Metric("average_precision", "average precision", "z.3f", needs_chances=True)
R2 = Metric("r2", "R²", "z.3f")
MAE = Metric("mae", "MAE", "", is_loss=True)
RMSE = Metric("rmse", "RMSE", "", is_loss=True)
METRICS = {
    metric.name: metric
    for metric in (
        ACCURACY,
        BALANCED_ACCURACY,
        ROC_AUC,
        AVERAGE_PRECISION,
        F1,
        LOG_LOSS,
        R2,
        RMSE,
        MAE,
    )
}


@dataclass(frozen=True)
class RowCounts:
    total: int
    used: int
    left_out: dict[str, int]
    """How many rows were left out for each reason."""

    @property
    def losses(self) -> list[str]:
        return [f"{amount:,} {_REASONS[reason]}" for reason, amount in self.left_out.items()]

    def account(self, *uses: str) -> str:
        """A sentence such as `344 rows: 239 train, 103 test, 2 with no features.`"""
        return f"{words.count(self.total, 'row')}: {', '.join([*uses, *self.losses])}."


@dataclass(frozen=True)
class Validation:
    """How rows were held out. A round is one split, or one set of folds."""

    scheme: Scheme
    folds: int | None
    rounds: int

    @property
    def is_single(self) -> bool:
        return (self.folds or 1) * self.rounds == 1

    def __str__(self) -> str:
        if not self.folds:
            return words.count(self.rounds, "split")
        folds = words.count(self.folds, "fold")
        return folds if self.rounds == 1 else f"{self.rounds:,} × {folds}"
