"""A date as a feature: its trend, and its place in the year, the month, the week and the day."""

import calendar
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from penguin_tui.data.table import Table
from penguin_tui.learn.features.base import Encoding, Feature, Part, Values, evenly_from
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.precision import Ruler
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Floats, Ints, Label
from penguin_tui.results.values import date_text, time_text

_SAMPLE = 5000
_FEWEST_MONTHS, _LONG_CYCLE = 4, 90


class Cycle(NamedTuple):
    least_days: float
    """The dates must span more than this, or the cycle would only repeat the trend."""
    of: Callable[[pd.DatetimeIndex], Any]
    code: str
    levels: Sequence[str] = ()
    """The names of its values from 0, if it is a category."""


CYCLES = {
    "weekday": Cycle(13, lambda when: when.day_of_week, "{0}.day_of_week", list(calendar.day_name)),
    "month": Cycle(365, lambda when: when.month, "{0}.month", list(calendar.month_name)),
    "day of the month": Cycle(_LONG_CYCLE, lambda when: when.day, "{0}.day"),
    "day of the year": Cycle(365, lambda when: when.day_of_year, "{0}.day_of_year"),
    "hour": Cycle(1, lambda when: when.hour, "{0}.hour", [f"{hour}:00" for hour in range(24)]),
    "time of day": Cycle(
        1, lambda when: when.hour + when.minute / 60, "{0}.hour + {0}.minute / 60"
    ),
}


def cycle_values(cycle: str, days: Floats) -> Floats:
    when = pd.DatetimeIndex(np.round(days * 86_400_000).astype("datetime64[ms]"))
    return np.asarray(CYCLES[cycle].of(when), dtype=float)


def cycle_column(name: str, cycle: str) -> str:
    return f"{name} ({cycle})"


@dataclass(frozen=True, eq=False)
class DateFeature(NumberFeature):
    """Its values are days since 1970."""

    cycles: tuple[str, ...] = ()

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Floats]:
        feature, days = super().read(rows, name, positions)
        known = days[~np.isnan(days)]
        span, some = np.ptp(known) if len(known) else 0, known[:: len(known) // _SAMPLE + 1]
        cycles = [
            cycle
            for cycle, (least, *_) in CYCLES.items()
            if span > least
            and cycle_column(name, cycle) not in rows.subset.table.columns
            and np.ptp(cycle_values(cycle, some))
        ]
        if len(np.unique(cycle_values("month", some))) < _FEWEST_MONTHS:  # one season, each year
            cycles = [cycle for cycle in cycles if CYCLES[cycle].least_days < _LONG_CYCLE]
        if span > _LONG_CYCLE and np.ptp(cycle_values("day of the month", some)) <= 3:
            cycles = [
                cycle for cycle in cycles if cycle == "month"
            ]  # such as each month's last day
        return replace(cast(DateFeature, feature), cycles=tuple(cycles)), days

    def parts(self, encoding: Encoding) -> list[Part]:
        parts = super().parts(encoding)
        for cycle in self.cycles if encoding.predicts else ():
            name = cycle_column(self.name, cycle)
            if levels := tuple(Label(one, at) for at, one in enumerate(CYCLES[cycle].levels)):
                parts.append(CycleCategory(name, self.has_gaps, levels, cycle))
            else:
                parts += CycleNumber(name, self.has_gaps, Ruler(), True, cycle).bent(encoding)
        return parts

    @staticmethod
    def text(value: float) -> str:
        return date_text(value)

    @staticmethod
    def stand_ins(values: Floats, size: int) -> Floats:
        return evenly_from(values, size)  # a mean of dates would fall at another hour

    def code(self, wanted: set[str]) -> list[str]:
        cells = f"df[{self.name!r}]"
        lines = [
            f"df[{name!r}] = {CYCLES[cycle].code.format(f'{cells}.dt')}"
            for cycle in self.cycles
            if (name := cycle_column(self.name, cycle)) in wanted
        ]
        return [*lines, f"{cells} = ({cells} - pd.Timestamp(0, unit='s')) / pd.Timedelta(days=1)"]

    @staticmethod
    def new_cells(table: Table, name: str) -> dict[str, Any]:
        days = table.amounts(name)
        return {cycle_column(name, cycle): cycle_values(cycle, days) for cycle in CYCLES} | {
            name: days
        }


@dataclass(frozen=True, eq=False)
class CycleNumber(NumberFeature):
    cycle: str

    def made_from(self, values: Values) -> Values:
        return cycle_values(self.cycle, values)


@dataclass(frozen=True, eq=False)
class CycleCategory(CategoryFeature):
    cycle: str

    def made_from(self, values: Values) -> Values:
        return cycle_values(self.cycle, values)

    def cells(self, values: Values) -> Any:
        return values


@dataclass(frozen=True, eq=False)
class TimeFeature(NumberFeature):
    """Its values are hours."""

    @staticmethod
    def text(value: float) -> str:
        return time_text(value)

    def code(self, wanted: set[str]) -> list[str]:
        return [hours_code(self.name)]


def hours_code(name: str) -> str:
    return f"df[{name!r}] = df[{name!r}] / pd.Timedelta(hours=1)"
