"""The result of ranking many models, and the ceiling on what any could do."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from penguin_tui import words
from penguin_tui.results.figures import Cell
from penguin_tui.results.report import Report, Score
from penguin_tui.results.scores import (
    ACCURACY,
    LOG_LOSS,
    R2,
    Interval,
    Metric,
    RowCounts,
    Validation,
)
from penguin_tui.spec.blends import Member, members_in
from penguin_tui.spec.models import ENSEMBLE, MODELS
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
    scores: dict[Metric, float]
    interval: Interval
    """It is that of the report's metric."""
    loss_error: float
    tied: bool
    """Whether it cannot be told from the best."""
    own: bool
    """Whether the user tried it."""
    attempt: int | None
    """Its place among the finalists in the order of trying, from 1, which is the baseline."""
    rows: int
    """How many rows it was trained and tested on."""
    final: bool
    """It is False for a score from the heat alone."""
    seconds: float

    @property
    def members(self) -> tuple[Member, ...]:
        return members_in(self.request.params) if self.request.model == ENSEMBLE.name else ()

    @property
    def name(self) -> str:
        return f"ensemble of {len(self.members)}" if self.members else self.request.short_label


class Failure(NamedTuple):
    name: str
    reason: str


@dataclass(frozen=True, eq=False, kw_only=True)
class CompareReport(Report):
    features: list[str]
    rows: RowCounts
    validation: Validation
    metric: Metric
    """The one that the headline quotes."""
    ranked_by: Metric
    loss_metric: Metric
    ranking: list[RankedModel]
    failures: tuple[Failure, ...]
    honest_score: float | None = None
    """The winner's score, allowing for its having been picked."""
    ceiling: Ceiling | None = None
    test_set: str

    def sentences(self) -> tuple[str, ...]:
        best, metric = self.ranking[0], self.metric
        text = f"{best.name}, {metric.text(self._quoted)}"
        if metric.number(self._quoted) != metric.number(best.scores[metric]):
            text += " allowing for the pick"
        if best.rows < self.rows.used + self.rows.left_out.get("unsampled", 0):
            text += f" on a sample of {words.count(best.rows, 'row')}"
        if best.attempt != 1:
            baseline = next(entry for entry in self.ranking if entry.attempt == 1)
            text += f" (baseline {metric.number(baseline.scores[metric])})"
        if self.ceiling is None:
            tried = words.count(len(self.ranking), "model")
            return f"Best of {tried} so far: {text}.", "The ceiling needs the rest."
        limit = "No model here found a pattern, so no ceiling can be told."
        if self.ceiling.verdict != "no pattern":
            verdict = _VERDICTS[self.ceiling.verdict]
            limit = f"Ceiling {self.ceiling.text(self.plain_metric)}: {verdict}."
        if simple := self.simplest:
            score = metric.text(simple.scores[metric])
            return (
                f"Best: {text}.",
                limit,
                f"Simpler, and as good within luck: {simple.name}, {score}.",
            )
        return f"Best: {text}.", limit

    @property
    def plain_metric(self) -> Metric:
        return ACCURACY if self.loss_metric == LOG_LOSS else R2

    @property
    def _quoted(self) -> float:
        return (
            self.ranking[0].scores[self.metric] if self.honest_score is None else self.honest_score
        )

    @property
    def simplest(self) -> RankedModel | None:
        """A readable model that cannot be told from the winner, or else one that is no blend."""
        best, *others = self.ranking
        tied = [one for one in others if one.tied and not one.members and one.attempt != 1]
        readable = [one for one in tied if MODELS[one.request.model].readable]
        if MODELS[best.request.model].readable or best.attempt == 1:
            return None
        return next(iter(readable or (tied if best.members else [])), None)

    @property
    def score(self) -> Score:
        best = self._quoted
        text = self.metric.text(best)
        if self.ceiling and self.best_request.by:  # the groups' headline is made of these
            text += f", ceiling {self.ceiling.text(self.plain_metric)}"
        return Score(self.metric.name, best, text, self.test_set)

    @property
    def best_request(self) -> TrainRequest:
        return self.ranking[0].request

    def one_model(self) -> TrainRequest:
        return WinnerRequest.of(self.best_request, self.features, self.ranking[0].rows)

    def group_cells(self) -> dict[str, Cell]:
        assert self.ceiling is not None
        return {
            "best": self.metric.number(self._quoted),
            "ceiling": self.ceiling.text(self.plain_metric),
            "verdict": self.ceiling.verdict,
            "rows": self.rows.used,
            "model": self.ranking[0].name,
        }

    def to_json(self) -> dict[str, Any]:
        loss, ceiling, simplest = self.loss_metric.name, self.ceiling, self.simplest
        ensemble = next((one for one in self.ranking if one.members), None)
        return {
            "target": self.best_request.target,
            "features": self.features,
            "rows": asdict(self.rows),
            "validation": self.validation.scheme,
            "folds": self.validation.folds,
            "metric": self.ranked_by.name,
            "honest_score": self.honest_score,
            "leaderboard": [
                {
                    "model": entry.request.model_label,
                    "name": entry.request.model,
                    "params": dict(entry.request.params),
                    **_by_name(entry.scores),
                    "interval": list(entry.interval),
                    f"{loss}_error": entry.loss_error,
                    "tied": entry.tied,
                    "own": entry.own,
                    "attempt": entry.attempt,
                    "rows": entry.rows,
                    "final": entry.final,
                    "seconds": entry.seconds,
                }
                for entry in self.ranking
            ],
            "failed": [{"model": name, "reason": reason} for name, reason in self.failures],
            "ensemble": ensemble
            and {
                "members": [one.request(ensemble.request).model_label for one in ensemble.members],
                "weights": [one.weight for one in ensemble.members],
                **_by_name(ensemble.scores),
            },
            "simplest": simplest and simplest.request.model_label,
            "ceiling": ceiling and vars(ceiling) | {"reach": ceiling.reach._asdict()},
        }


def _by_name(scores: dict[Metric, float]) -> dict[str, float]:
    return {metric.name: score for metric, score in scores.items()}
