"""The result of ranking many models, and the ceiling on what any could do."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from penguin_tui import words
from penguin_tui.results.figures import Cell
from penguin_tui.results.report import Report, Score
from penguin_tui.results.scores import Interval, Metric, RowCounts, Validation
from penguin_tui.spec.requests import TrainRequest, WinnerRequest

Verdict = Literal[
    "near the limit", "room left", "too few rows", "too many twins", "too little time", "no pattern"
]
_VERDICTS: dict[Verdict, str] = {
    "near the limit": "this is near the limit of these features",
    "room left": "there is room left for a better model",
    "too few rows": "too few rows to tell if there is room left",
    "too many twins": "too many repeated rows to tell if there is room left",
    "too little time": "too little time to tell; raise the budget",
}


class Reach(NamedTuple):
    """The score of picking the best model, probe or blend, less its luck, and its bounds."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Ceiling:
    low: float
    high: float
    verdict: Verdict
    blend: float
    reach: Reach
    blending_gain: float
    doubling_gain: float
    """Both gains are shares of the squared error that is left."""
    unseen: float
    """What the score would gain if the error went on falling so."""
    twins: int
    without_twins: float | None

    def text(self, metric: Metric) -> str:
        """The range with its unit, such as `89 to 98%`."""
        if self.verdict == "no pattern":
            return "unknown"
        return metric.range_text(self.low, self.high) + ("%" if metric.is_share else "")


@dataclass(frozen=True)
class RankedModel:
    request: TrainRequest
    score: float
    interval: Interval
    loss: float
    loss_error: float
    tied: bool
    """Whether it cannot be told from the best."""
    own: bool
    """Whether the user tried it."""
    attempt: int
    """Its place in the order of trying, from 1, which is the baseline."""
    seconds: float


class Failure(NamedTuple):
    name: str
    reason: str


@dataclass(frozen=True)
class Ensemble:
    """The plain mean of some models' out-of-fold forecasts."""

    attempt: int
    members: list[str]
    score: float
    loss: float


@dataclass(frozen=True, eq=False, kw_only=True)
class CompareReport(Report):
    features: list[str]
    rows: RowCounts
    validation: Validation
    metric: Metric
    loss_metric: Metric
    ranking: list[RankedModel]
    failures: tuple[Failure, ...]
    ensemble: Ensemble | None
    ceiling: Ceiling | None = None
    test_set: str

    def sentences(self) -> tuple[str, ...]:
        best = self.ranking[0]
        text = f"{best.request.short_label}, {self.metric.text(best.score)}"
        if best.attempt > 1:
            baseline = next(entry.score for entry in self.ranking if entry.attempt == 1)
            text += f" (baseline {baseline:z{self.metric.spec}})"
        if self.ceiling is None:
            tried = words.count(len(self.ranking), "model")
            return f"Best of {tried} so far: {text}.", "The ceiling needs the rest."
        if self.ceiling.verdict == "no pattern":
            return f"Best: {text}.", "No model here found a pattern, so no ceiling can be told."
        verdict = _VERDICTS[self.ceiling.verdict]
        return f"Best: {text}.", f"Ceiling {self.ceiling.text(self.metric)}: {verdict}."

    @property
    def score(self) -> Score:
        best = self.ranking[0].score
        text = self.metric.text(best)
        if self.ceiling and self.best_request.by:  # the groups' headline is made of these
            text += f", ceiling {self.ceiling.text(self.metric)}"
        return Score(self.metric.name, best, text, self.test_set)

    @property
    def best_request(self) -> TrainRequest:
        return self.ranking[0].request

    def one_model(self) -> TrainRequest:
        return WinnerRequest.of(self.best_request, self.features, self.rows.used)

    def group_cells(self) -> dict[str, Cell]:
        assert self.ceiling is not None
        return {
            "best": self.metric.number(self.ranking[0].score),
            "ceiling": self.ceiling.text(self.metric),
            "verdict": self.ceiling.verdict,
            "rows": self.rows.used,
            "model": self.best_request.model_label,
        }

    def to_json(self) -> dict[str, Any]:
        metric, loss, ensemble, ceiling = (
            self.metric.name,
            self.loss_metric.name,
            self.ensemble,
            self.ceiling,
        )
        return {
            "target": self.best_request.target,
            "features": self.features,
            "rows": asdict(self.rows),
            "validation": self.validation.scheme,
            "folds": self.validation.folds,
            "leaderboard": [
                {
                    "model": entry.request.model_label,
                    "name": entry.request.model,
                    "params": dict(entry.request.params),
                    metric: entry.score,
                    loss: entry.loss,
                    "interval": list(entry.interval),
                    f"{loss}_error": entry.loss_error,
                    "tied": entry.tied,
                    "own": entry.own,
                    "attempt": entry.attempt,
                    "seconds": entry.seconds,
                }
                for entry in self.ranking
            ],
            "failed": [{"model": name, "reason": reason} for name, reason in self.failures],
            "ensemble": ensemble
            and {"members": ensemble.members, metric: ensemble.score, loss: ensemble.loss},
            "ceiling": ceiling and vars(ceiling) | {"reach": ceiling.reach._asdict()},
        }
