"""The result of a search for features."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from penguin_tui import words
from penguin_tui.results.figures import Cell
from penguin_tui.results.report import Report, Score
from penguin_tui.results.scores import Metric, RowCounts
from penguin_tui.spec.requests import TrainRequest, WinnerRequest


@dataclass(frozen=True)
class RankedFeatures:
    features: list[str]
    score: float
    tied: bool
    """Whether it cannot be told from the best."""
    aicc: float | None = None
    weight: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class SearchReport(Report):
    winner: TrainRequest
    candidates: list[str]
    rows: RowCounts
    metric: Metric
    exhaustive: bool
    tried: int
    ranking: list[RankedFeatures]
    """The best comes first. An unfinished search lists only the leaders."""
    honest_score: float
    """The winner's score, allowing for its having been picked; NaN where that is not known."""
    baseline: float

    def sentences(self) -> tuple[str, ...]:
        best, text = self.ranking[0], self.metric.text
        tried = words.count(self.tried, "subset") + ("" if self.finished else " so far")
        sentences = [f"Best of {tried}: {words.listing(best.features)}, {text(best.score)}."]
        if not math.isnan(self.honest_score):
            sentences.append(f"Allowing for the pick, expect {text(self.honest_score)}.")
        return *sentences, f"The baseline gets {text(self.baseline)}."

    @property
    def score(self) -> Score:
        best = self.ranking[0].score
        return Score(self.metric.name, best, self.metric.text(best))

    @property
    def best_request(self) -> TrainRequest:
        return self.winner

    def one_model(self) -> TrainRequest:
        if self.winner.test_file:
            return self.winner
        return WinnerRequest.of(self.winner, self.candidates, self.rows.used)

    def group_cells(self) -> dict[str, Cell]:
        return {
            "rows": self.rows.used,
            self.metric.title: self.metric.number(self.ranking[0].score),
            "honest": self.metric.number(self.honest_score),
            "features": ", ".join(self.ranking[0].features),
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows.used,
            "row_counts": asdict(self.rows),
            "target": self.winner.target,
            "metric": self.metric.name,
            "method": "exhaustive" if self.exhaustive else "forward",
            "ranking": [
                {name: value for name, value in asdict(entry).items() if value is not None}
                for entry in self.ranking
            ],
            "honest_score": self.honest_score,
            "baseline": self.baseline,
        }
