"""One class for each kind of feature: how it is read, encoded, described and scripted."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.frozen import FrozenEstimator
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.learn.precision import Ruler, remeasuring, ruler_for
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Floats, Ints, Label
from penguin_tui.results.values import cell_text, date_text, time_text
from penguin_tui.spec.columns import Kind

Values = NDArray[Any]
"""A feature's value in each of some rows, in whatever form its kind keeps them."""
MOST_LEVELS = 200
FILL = "fill"
"""The name of a transformer that only fills gaps, and so can be skipped where there are none."""
MISSING = "(missing)"
_LARGEST = 1e38  # trees work in 32-bit floats


class Encoding(NamedTuple):
    """What the model and the size of the table ask of the encoders."""

    scaled: bool
    most_levels: int
    predicts: bool
    """It is False for clustering, where the inputs' own distances are the point."""


class Input(NamedTuple):
    """One column that an estimator sees. Its own value is `origin + unit * input`."""

    name: str
    level: str | None = None
    """For a category, the value that this column is 1 for."""
    origin: float = 0.0
    unit: float = 1.0


@dataclass(frozen=True, eq=False)
class Feature(ABC):
    block: ClassVar[str]
    """Features of one block share their transformers, which treat each column alone."""
    trusted: ClassVar[tuple[type, ...]]
    """The transformers that a saved model may hold for it. Only ever add to them."""
    name: str
    has_gaps: bool

    @classmethod
    @abstractmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple["Feature", Values]: ...

    @staticmethod
    @abstractmethod
    def transformers(features: Sequence[Any], encoding: Encoding) -> dict[str, Any]:
        """The block's unfitted scikit-learn transformers, in order and by name."""

    @abstractmethod
    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        """What the block's fitted transformers make of this feature, which is at `place` in it."""

    @abstractmethod
    def text(self, value: Any) -> str: ...

    @abstractmethod
    def typical(self, values: Values) -> Any:
        """The median or the commonest of some values."""

    @abstractmethod
    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        """What is true of the rows with this input up to a threshold, and of those above it."""

    def width(self, most_levels: int) -> int:
        """About how many inputs it gives."""
        return 1

    def code(self) -> list[str]:
        """The lines of a script that make its column in `df` what the pipeline takes."""
        return []

    def cells(self, values: Values) -> Any:
        """Its values as the saved pipeline takes them."""
        return values

    @staticmethod
    @abstractmethod
    def new_cells(table: Table, name: str) -> Any:
        """A new table's column as the saved pipeline takes it."""

    @abstractmethod
    def seen(self, values: Values) -> list[Any]:
        """What a saved model remembers of the training values."""

    @classmethod
    @abstractmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series: ...

    @classmethod
    def doubt(cls, name: str, cell: Any, seen: list[Any]) -> str:
        """A sentence on a value unlike any in the training rows."""
        return f"No training row has {name} '{excerpt(cell_text(cell))}'."


@dataclass(frozen=True, eq=False)
class NumberFeature(Feature):
    """Its values are floats, with NaN for a gap."""

    block, trusted = "numbers", (SimpleImputer, StandardScaler, FrozenEstimator, MissingIndicator)
    ruler: Ruler

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Floats]:
        values = rows.table.amounts(name)[positions]
        if (np.abs(values) > _LARGEST).any():
            raise SettingError(
                f"'{name}' has values beyond {_LARGEST:g}, too large to model; filter them out"
            )
        return cls(name, bool(np.isnan(values).any()), ruler_for(values)), values

    @staticmethod
    def transformers(features: Sequence["NumberFeature"], encoding: Encoding) -> dict[str, Any]:
        found: dict[str, Any] = {FILL: SimpleImputer(strategy="median", keep_empty_features=True)}
        rulers = [feature.ruler for feature in features]
        if encoding.predicts and any(ruler != Ruler() for ruler in rulers):
            found["remeasure"] = remeasuring(rulers)
        return found | {"scale": StandardScaler()} if encoding.scaled else found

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

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        if one.level == MISSING:
            return f"{self.name} is known", f"{self.name} is {MISSING}"
        value = self.text(one.origin + one.unit * threshold)
        return f"{self.name} ≤ {value}", f"{self.name} > {value}"

    @staticmethod
    def new_cells(table: Table, name: str) -> Floats:
        return table.amounts(name).clip(-_LARGEST, _LARGEST)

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
class DateFeature(NumberFeature):
    """Its values are days since 1970."""

    @staticmethod
    def text(value: float) -> str:
        return date_text(value)

    def code(self) -> list[str]:
        cells = f"df[{self.name!r}]"
        return [f"{cells} = ({cells} - pd.Timestamp(0, unit='s')) / pd.Timedelta(days=1)"]


@dataclass(frozen=True, eq=False)
class TimeFeature(NumberFeature):
    """Its values are hours."""

    @staticmethod
    def text(value: float) -> str:
        return time_text(value)

    def code(self) -> list[str]:
        return [hours_code(self.name)]


def hours_code(name: str) -> str:
    return f"df[{name!r}] = df[{name!r}] / pd.Timedelta(hours=1)"


@dataclass(frozen=True, eq=False)
class CategoryFeature(Feature):
    """Its values are indices into `levels`, as floats, with NaN for a gap, which is a value too."""

    block, trusted = "categories", (SimpleImputer, OneHotEncoder)
    levels: tuple[Label, ...]

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Floats]:
        classes = rows.classes(name).take(positions)
        gaps = classes.codes < 0
        return cls(name, bool(gaps.any()), classes.labels), np.where(gaps, np.nan, classes.codes)

    @staticmethod
    def transformers(features: Sequence["CategoryFeature"], encoding: Encoding) -> dict[str, Any]:
        most = encoding.most_levels
        crowded = any(feature.width(most) == most for feature in features)
        return {
            "encode": OneHotEncoder(
                handle_unknown="ignore",
                sparse_output=False,
                max_categories=most if crowded else None,
            ),
        }

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        encoder = fitted["encode"]
        codes = encoder.categories_[place]
        rare = encoder.infrequent_categories_[place] if encoder.max_categories else None
        levels = [self.text(code) for code in codes]
        if rare is not None:
            merged = set(map(self.text, rare))
            levels = [*(level for level in levels if level not in merged), "(rare)"]
        return [Input(f"{self.name} = {level}", level) for level in levels]

    def text(self, value: float) -> str:
        return MISSING if np.isnan(value) else self.levels[int(value)].name

    def typical(self, values: Floats) -> float:
        return float(np.bincount(values[~np.isnan(values)].astype(int), minlength=1).argmax())

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        names = [label.name for label in self.levels] + ([MISSING] if self.has_gaps else [])
        others = [name for name in names if name != one.level]
        otherwise = others[0] if len(others) == 1 else f"not {one.level}"
        return f"{self.name} is {otherwise}", f"{self.name} is {one.level}"

    def width(self, most_levels: int) -> int:
        return min(len(self.levels) + self.has_gaps, most_levels)

    def cells(self, values: Floats) -> pd.Series:
        names = np.array([*(level.name for level in self.levels), np.nan], dtype=object)
        return pd.Series(names[np.nan_to_num(values, nan=-1).astype(int)], dtype=object)

    @staticmethod
    def new_cells(table: Table, name: str) -> pd.Series:
        return table.frame[name].astype(object)

    def seen(self, values: Floats) -> list[Any]:
        return [self.text(code) for code in np.unique(values[~np.isnan(values)])]

    @classmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series:
        return cells.isin(seen)


FEATURES: dict[Kind, type[Feature]] = {
    "number": NumberFeature,
    "date": DateFeature,
    "time": TimeFeature,
    "category": CategoryFeature,
    "text": CategoryFeature,
}
"""How each kind of column serves as a feature. The blocks of inputs come in this order."""
