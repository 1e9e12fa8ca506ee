"""The result of clustering."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from penguin_tui import words
from penguin_tui.results.figures import Cell, Floats
from penguin_tui.results.report import Report, Score
from penguin_tui.results.scores import RowCounts

WEAK_SILHOUETTE, _CLEAR_SILHOUETTE = 0.25, 0.5


class ElbowPoint(NamedTuple):
    k: int
    inertia: float
    silhouette: float


def best_silhouette(points: Sequence[ElbowPoint]) -> ElbowPoint | None:
    scored = [point for point in points if not math.isnan(point.silhouette)]
    return max(scored, key=lambda point: point.silhouette, default=None)


@dataclass(frozen=True)
class Agreement:
    """The clusters counted against a known column."""

    column: str
    labels: list[str | int | float]
    table: list[list[int]]
    ari: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterReport(Report):
    features: list[str]
    rows: RowCounts
    inertia: float
    silhouette: float
    silhouettes: list[float]
    sizes: list[int]
    centres: Floats
    centre_columns: list[str]
    elbow: list[ElbowPoint]
    suggested_k: int
    structure: bool
    """Whether the rows cluster more than rows with no clusters do."""
    descriptions: list[str]
    against: Agreement | None

    @property
    def k(self) -> int:
        return len(self.sizes)

    def sentences(self) -> tuple[str, ...]:
        first = f"{words.count(self.k, 'cluster')} of {self.rows.used:,} rows"
        if not math.isnan(self.silhouette):
            apart = "distinct" if self.silhouette >= _CLEAR_SILHOUETTE else "overlapping"
            apart = "doubtful" if self.silhouette < WEAK_SILHOUETTE else apart
            noun = f"{apart} cluster" if self.structure else "part"
            first = f"{words.count(self.k, noun)} of {self.rows.used:,} rows"
            first += f", silhouette {self.silhouette:z.2f}"
        if self.against:
            first += f"; agreement with {self.against.column} {self.against.ari:.2f} (ARI)"
        if not self.structure:
            return (
                "No evidence of clusters: a single lump of rows splits as well.",
                f"Shown: {first}.",
            )
        second = f"The elbow is at k = {self.suggested_k}"
        if best := best_silhouette(self.elbow):
            agrees = best.k == self.suggested_k
            verdict = "agrees" if agrees else f"prefers {best.k} ({best.silhouette:.2f})"
            second += f"; the silhouette {verdict}"
        return f"{first}.", f"{second}."

    @property
    def score(self) -> Score:
        if math.isnan(self.silhouette):
            return Score("silhouette", None, f"k = {self.k}")
        text = f"k = {self.k}, silhouette {self.silhouette:.2f}"
        return Score("silhouette", self.silhouette, text, short=f"silh. {self.silhouette:z.2f}")

    def group_cells(self) -> dict[str, Cell]:
        return {
            "rows": self.rows.used,
            "k": self.k,
            "elbow": self.suggested_k if self.structure else "none",
            "silhouette": None if math.isnan(self.silhouette) else round(self.silhouette, 3),
            "ARI": round(self.against.ari, 3) if self.against else None,
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows.used,
            "row_counts": asdict(self.rows),
            "features": self.features,
            "k": self.k,
            "inertia": self.inertia,
            "silhouette": self.silhouette,
            "silhouettes": self.silhouettes,
            "sizes": self.sizes,
            "centers": self.centres.tolist(),
            "center_columns": self.centre_columns,
            "elbow": [point._asdict() for point in self.elbow],
            "suggested_k": self.suggested_k,
            "structure": self.structure,
            "descriptions": self.descriptions,
            "against": self.against and asdict(self.against),
        }
