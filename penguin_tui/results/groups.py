"""The results of one run for each group of rows."""

from dataclasses import dataclass
from typing import Any

from penguin_tui import words
from penguin_tui.results.report import Report, Score
from penguin_tui.spec.requests import ClusterRequest, Request, TrainRequest

_MOST_IN_HEADLINE = 4


@dataclass(frozen=True, eq=False)
class GroupResult:
    name: str
    key: list[Any]
    """The group's value in each column, as JSON has it."""
    report: Report | None
    error: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedReport(Report):
    by: tuple[str, ...]
    groups: list[GroupResult]

    def sentences(self) -> tuple[str, ...]:
        lead = f"{words.count(len(self.groups), 'group')} by {words.listing(self.by)}"
        if failed := sum(group.report is None for group in self.groups):
            lead += f", of which {failed:,} cannot be fitted"
        if scores := self._scores():
            lead += f": {scores}"
        return (f"{lead}." if self.finished else f"So far, {lead}.",)

    def _scores(self) -> str:
        scores = [
            f"{group.name} {group.report.score.text}"
            for group in self.groups
            if group.report and group.report.score
        ]
        return "; ".join(scores) if len(scores) <= _MOST_IN_HEADLINE else ""

    @property
    def score(self) -> Score:
        return Score("", None, self._scores() or "by group")

    @property
    def best_request(self) -> Request | None:
        """Rankings have a winner for each group, and so none for all."""
        return self.request if isinstance(self.request, TrainRequest | ClusterRequest) else None

    def to_json(self) -> dict[str, Any]:
        return {"by": list(self.by), "groups": list(map(_group_json, self.groups))}


def _group_json(group: GroupResult) -> dict[str, Any]:
    if (report := group.report) is None:
        return {"key": group.key, "error": group.error}
    said = {"checks": list(report.checks), "notes": list(report.notes)}
    return {"key": group.key, **report.to_json(), **said}
