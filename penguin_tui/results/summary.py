"""The results of describing and of plotting a table."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from penguin_tui import words
from penguin_tui.results.report import Report
from penguin_tui.results.scores import Interval
from penguin_tui.results.values import cell_text
from penguin_tui.spec.columns import Column


@dataclass(frozen=True)
class Profile:
    column: Column
    present: int
    missing: int
    distinct: int
    mean: float = math.nan
    std: float = math.nan
    low: Any = None
    median: Any = None
    high: Any = None
    shape: tuple[int, ...] = ()
    """A small histogram of an amount."""
    top: tuple[tuple[str, int], ...] = ()
    """The commonest values of a category or text, with their counts."""

    def to_json(self) -> dict[str, Any]:
        column = self.column
        facts = {"name": column.name, "kind": column.kind, "unfit": column.exclusion_reason or None}
        counts = {"missing": self.missing, "distinct": self.distinct}
        if column.kind == "number":
            spread = {"min": self.low, "median": self.median, "max": self.high}
            return facts | counts | {"mean": self.mean, "std": self.std} | spread
        if column.is_amount:
            return (
                facts
                | counts
                | {"min": cell_text(self.low) or None, "max": cell_text(self.high) or None}
            )
        return facts | counts | {"top": [{"value": value, "count": n} for value, n in self.top]}


@dataclass(frozen=True)
class Statistics:
    rows: int
    columns: list[Profile]

    def to_json(self) -> dict[str, Any]:
        return {"rows": self.rows, "columns": [profile.to_json() for profile in self.columns]}


class Difference(NamedTuple):
    """One group's mean less another's. They are given by their places."""

    a: int
    b: int
    difference: float
    interval: Interval
    p: float
    """It allows for the number of comparisons."""

    @property
    def is_clear(self) -> bool:
        return self.p < 0.05


class Outlier(NamedTuple):
    position: int
    reason: str


@dataclass(frozen=True, eq=False, kw_only=True)
class SummaryReport(Report):
    name: str
    total: int
    statistics: Statistics
    groups: list[tuple[list[Any], Statistics]] | None
    """Each group's key and statistics."""
    differences: list[Difference] | None = None
    outliers: list[Outlier] | None = None

    def sentences(self) -> tuple[str, ...]:
        rows, shown = words.count(self.total, "row"), self.statistics
        rows = rows if shown.rows == self.total else f"{shown.rows:,} of {rows}"
        return (f"{self.name}: {rows}, {words.count(len(shown.columns), 'column')}.",)

    def to_json(self) -> dict[str, Any]:
        found = self.statistics.to_json()
        if self.groups is not None:
            found["groups"] = [{"key": key} | each.to_json() for key, each in self.groups]
        if self.groups is not None and self.differences is not None:
            keys = [key[0] if len(key) == 1 else key for key, _ in self.groups]
            found["differences"] = [
                one._asdict() | {"a": keys[one.a], "b": keys[one.b], "beyond_chance": one.is_clear}
                for one in self.differences
            ]
        if self.outliers is not None:
            found["outliers"] = [{"row": at + 1, "reason": reason} for at, reason in self.outliers]
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class PlotReport(Report):
    rows: int

    def sentences(self) -> tuple[str, ...]:
        return ()

    def to_json(self) -> dict[str, Any]:
        figure, *_ = self.views[0].figures or ()
        return {"rows": self.rows, "plot": type(figure).__name__.lower()}
