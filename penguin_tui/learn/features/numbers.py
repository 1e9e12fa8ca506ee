"""A number as a feature: filled, scaled or bent into curves, with a flag where it has gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.preprocessing import QuantileTransformer, SplineTransformer, StandardScaler

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.learn.features.base import FILL, MISSING, Encoding, Feature, Input, Part, Values
from penguin_tui.learn.precision import Ruler, remeasuring, ruler_for
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Floats, Ints

_LARGEST = 1e38  # trees work in 32-bit floats
_QUANTILES, _KNOTS = 200, 7
_SAMPLE = 2000


def _filler() -> dict[str, Any]:
    return {FILL: SimpleImputer(strategy="median", keep_empty_features=True)}


@dataclass(frozen=True, eq=False)
class NumberFeature(Feature, Part):
    """Its values are floats, with NaN for a gap."""

    block, order = "numbers", 0
    trusted = (
        *(SimpleImputer, StandardScaler, FrozenEstimator, MissingIndicator),
        *(QuantileTransformer, SplineTransformer),
    )
    ruler: Ruler
    can_bend: bool
    """Whether it has more than two values, and so room for a curve."""

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Floats]:
        values = rows.table.amounts(name)[positions]
        if (np.abs(values) > _LARGEST).any():
            raise SettingError(
                f"'{name}' has values beyond {_LARGEST:g}, too large to model; filter them out"
            )
        can_bend = pd.Series(values[:: len(values) // _SAMPLE + 1]).nunique() > 2
        return cls(name, bool(np.isnan(values).any()), ruler_for(values), can_bend), values

    def parts(self, encoding: Encoding) -> list[Part]:
        # A filled number looks like any other, so a column of its own tells where the gaps were.
        flagged = self.has_gaps and encoding.predicts and not encoding.style.native
        return [*self.bent(encoding), *([GapFlag(self.name, True)] if flagged else [])]

    def bent(self, encoding: Encoding) -> list[Part]:
        curved = encoding.style.curved and self.can_bend
        return [self, Curve(self.name, self.has_gaps, self)] if curved else [self]

    @staticmethod
    def transformers(parts: Sequence["NumberFeature"], encoding: Encoding) -> dict[str, Any]:
        if encoding.style.native:
            return {}
        found, rulers = _filler(), [part.ruler for part in parts]
        if encoding.predicts and any(ruler != Ruler() for ruler in rulers):
            found["remeasure"] = remeasuring(rulers)
        return found | {"scale": StandardScaler()} if encoding.style.scaled else found

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        origin, unit = Ruler()
        for scaler in (fitted[name] for name in ("remeasure", "scale") if name in fitted):
            origin, unit = origin + unit * scaler.mean_[place], unit * scaler.scale_[place]
        return [Input(self.name, None, origin, unit)]

    @staticmethod
    def text(value: float) -> str:
        return words.number(value, 6)

    def typical(self, values: Floats) -> float:
        return float(np.nan_to_num(np.nanmedian(values)))

    @staticmethod
    def stand_ins(values: Floats, size: int) -> Floats:
        """Each is the mean of an equal share of the values, so that their mean is theirs too."""
        known = np.sort(values[~np.isnan(values)])
        parts = round(size * len(known) / len(values))
        if not parts:
            return np.full(size, np.nan)
        ends, middle = np.linspace(0, len(known), parts + 1), known[len(known) // 2]
        sums = np.interp(ends, np.arange(len(known) + 1), np.append(0, np.cumsum(known - middle)))
        return np.append(middle + np.diff(sums) / ends[1], np.full(size - parts, np.nan))

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        value = self.text(one.origin + one.unit * threshold)
        return f"{self.name} ≤ {value}", f"{self.name} > {value}"

    @staticmethod
    def new_cells(table: Table, name: str) -> dict[str, Any]:
        return {name: table.amounts(name).clip(-_LARGEST, _LARGEST)}

    def seen(self, values: Floats) -> list[Any]:
        present = values[~np.isnan(values)]
        return [float(present.min()), float(present.max())] if len(present) else []

    @classmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series:
        return cells.between(*seen) if seen else cells.isna()

    @classmethod
    def doubt(cls, name: str, cell: Any, seen: list[Any]) -> str:
        if not seen:
            return super().doubt(name, cell, seen)
        return f"{name} is outside the training range, {cls.text(seen[0])} to {cls.text(seen[1])}."


@dataclass(frozen=True, eq=False)
class Curve(Part):
    """Splines over a number's ranks, so that the knots lie where the rows do."""

    block, order = "curved", 1
    number: NumberFeature

    @staticmethod
    def transformers(parts: Sequence["Curve"], encoding: Encoding) -> dict[str, Any]:
        ranks = QuantileTransformer(n_quantiles=_QUANTILES, random_state=0)
        return _filler() | {"rank": ranks, "bend": SplineTransformer(n_knots=_KNOTS)}

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        bend = fitted["bend"]
        return [Input(self.name)] * (bend.n_features_out_ // bend.n_features_in_)

    def width(self, encoding: Encoding) -> int:
        return _KNOTS + 2

    def made_from(self, values: Values) -> Values:
        return self.number.made_from(values)


@dataclass(frozen=True, eq=False)
class GapFlag(Part):
    block, order = "with_gaps", 9

    @staticmethod
    def transformers(parts: Sequence["GapFlag"], encoding: Encoding) -> dict[str, Any]:
        return {"flag": MissingIndicator(error_on_new=False)}

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        flagged = place in fitted["flag"].features_
        return [Input(f"{self.name} = {MISSING}", MISSING)] if flagged else []

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        return f"{self.name} is known", f"{self.name} is {MISSING}"
