"""An axis: its limits, its round ticks, and which cell a value falls in."""

import math
from dataclasses import dataclass

import numpy as np

from penguin_tui import words
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.tails import takes_log
from penguin_tui.words import LARGEST, round_step

_DATE_UNITS = (("Y", 365.25), ("M", 30.44), ("D", 1), ("h", 1 / 24), ("m", 1 / 1440))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    dates: bool = False
    whole: bool = False
    """Whether ticks fall on whole numbers only."""
    names: tuple[str, ...] = ()
    """Tick labels for 0, 1, 2 and so on."""

    percent: bool = False
    log: bool = False
    zero: float | None = None
    """On a log scale, the place that stands for 0."""

    @property
    def caption(self) -> str:
        return f"{self.title} (log scale)".lstrip() if self.log else self.title

    def share(self, values: Floats | float) -> Floats:
        clipped = np.clip(values, self.zero or self.low, self.high)
        if self.log:
            return (np.log(clipped) - math.log(self.low)) / (
                math.log(self.high) - math.log(self.low)
            )
        return (clipped - self.low) / (self.high - self.low)

    def cells(self, values: Floats | float, size: int) -> Ints:
        return np.minimum(self.share(values) * size, size - 1).astype(np.intp)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.names:
            stride = math.ceil(len(self.names) / max(most, 1))
            return [(float(index), name) for index, name in enumerate(self.names)][::stride]
        if self.dates:
            return self._date_ticks(most)
        if self.log and len(ticks := self._log_ticks(most)) > 1:
            return ticks
        values = round_ticks(self.low, self.high, most, self.whole)
        labels = [f"{100 * value:.3g}%" for value in values] if self.percent else _labels(values)
        return list(zip(values, labels, strict=True))

    def _log_ticks(self, most: int) -> list[tuple[float, str]]:
        low = self.zero * 1.5 if self.zero else self.low
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(self.high)) + 1)
        ticks: list[float] = []
        for factors in ((1, 2, 5), (1, 3), (1,)):
            steps = (factor * 10.0**power for power in powers for factor in factors)
            inside = [step for step in steps if low <= step <= self.high]
            ticks = inside if len(inside) > 1 else ticks
            if len(ticks) <= most:
                break
        ticks = ticks[:: max(math.ceil(len(ticks) / max(most, 2)), 1)]
        return [(tick, words.compact(tick)) for tick in ([0.0] if self.zero else []) + ticks]

    def _date_ticks(self, most: int) -> list[tuple[float, str]]:
        span = self.high - self.low
        unit = next((unit for unit, days in _DATE_UNITS if span >= 2.5 * days), "s")
        moments = np.array([self.low * 86400, self.high * 86400]).astype("datetime64[s]")
        first, last = moments.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        origin = 1970 if unit == "Y" else 0
        steps = np.array(round_ticks(first + 1 + origin, last + origin, most, whole=True)) - origin
        ticks = steps.astype(np.int64).astype(f"datetime64[{unit}]")
        days = ticks.astype("datetime64[s]").astype(np.int64) / 86400
        labels = ticks.astype("datetime64[m]") if unit == "h" else ticks
        return [(day, str(label).split("T")[-1]) for day, label in zip(days, labels, strict=True)]


def axis_over(
    values: Floats,
    title: str = "",
    *,
    dates: bool = False,
    pad: float = 0.02,
    log: bool | None = False,
) -> Axis:
    """An axis that takes in every finite value, outliers too. `log` is as `takes_log` has it."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return Axis(0, 1, title)
    low, high = np.clip([finite.min(), finite.max()], -LARGEST, LARGEST).tolist()
    if not dates and takes_log(finite, log):
        least = max(float(finite[finite > 0].min()), high * 1e-12)
        zero, margin = least / max((high / least) ** 0.1, 2), (high / least) ** pad
        start = least if low else zero
        return Axis(start / margin, high * margin, title, log=True, zero=None if low else zero)
    margin = (high - low) * pad if high > low else max(abs(low) * 1e-6, 1)
    return Axis(low - margin, high + margin, title, dates, whole=not (finite[:500] % 1).any())


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    for parts in range(max(most, 1), most + 8):  # a scale needs two ticks to be read
        step = round_step(high - low, parts, whole)
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if last > first:
            break
    return [index * step for index in range(first, last + 1)]


def _labels(ticks: list[float]) -> list[str]:
    if len(ticks) < 2 or ticks[0] == ticks[1]:
        return [f"{tick:g}" for tick in ticks]
    step, largest = ticks[1] - ticks[0], max(map(abs, ticks))
    if largest >= 1e15 or largest < 1e-4:
        digits = 2 + math.ceil(math.log10(largest / step))
        return [f"{tick:.{digits}g}" for tick in ticks]
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if largest >= max(size, 1e4) and step >= size / 10:
            return [f"{tick / size:.12g}{suffix}" if tick else "0" for tick in ticks]
    decimals = max(0, -math.floor(math.log10(step) + 1e-6))
    return [f"{tick:.{decimals}f}" for tick in ticks]
