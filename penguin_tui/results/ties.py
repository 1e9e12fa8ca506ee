"""Something that ties rows together, for which a stricter split took the random one's place."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from penguin_tui.results.scores import Metric
from penguin_tui.spec.requests import SupervisedRequest

TieKind = Literal["time", "group", "copies"]
Supervised = TypeVar("Supervised", bound=SupervisedRequest)


def split_by(request: Supervised, kind: TieKind, column: str | None) -> Supervised:
    """The same request, with the split that keeps such rows together."""
    if kind == "time":
        return replace(request, time=column, repeats=None)
    return replace(request, group=column, group_copies=kind == "copies")


@dataclass(frozen=True)
class Tie:
    kind: TieKind
    column: str | None
    metric: Metric
    random_score: float
    exact: bool
    """Whether `random_score` is what `--independent` gives, and not a quick trial's."""

    @property
    def sentence(self) -> str:
        why = {
            "time": f"The target drifts with {self.column}, so the test rows are later ones",
            "group": f"Rows that share their {self.column} are alike, so they are kept together",
            "copies": "Many rows are copies, so each is held out with its copies",
        }[self.kind]
        claim = ("" if self.exact else "about ") + self.metric.text(self.random_score)
        return f"{why}; a random split (--independent) would claim {claim}."

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "column": self.column, "random_score": self.random_score}
