"""A category as a feature: one column for each value, or for many values, their mean target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler, TargetEncoder

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.learn.features.base import (
    MISSING,
    Encoding,
    Feature,
    Input,
    Part,
    Values,
    evenly_from,
)
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Floats, Ints, Label

MOST_LEVELS = 200
ONE_HOT = "encode"
CODES = "codes"
"""The name of the transformer whose inputs are categories to an estimator that takes those."""
_MOST_NATIVE_LEVELS = 30
"""Boosting overfits on a category of more values, which it can part in ever more ways."""


@dataclass(frozen=True, eq=False)
class CategoryFeature(Feature, Part):
    """Its values are indices into `levels`, as floats, with NaN for a gap, which is a value too."""

    block, order = "categories", 2
    trusted = SimpleImputer, OneHotEncoder, OrdinalEncoder, TargetEncoder, KFold
    levels: tuple[Label, ...]

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Floats]:
        classes = rows.classes(name).take(positions)
        gaps = classes.codes < 0
        return cls(name, bool(gaps.any()), classes.labels), np.where(gaps, np.nan, classes.codes)

    def parts(self, encoding: Encoding) -> list[Part]:
        most = _MOST_NATIVE_LEVELS if encoding.style.native else encoding.most_levels
        if encoding.predicts and len(self.levels) + self.has_gaps > max(most, _MOST_NATIVE_LEVELS):
            return [ManyValued(self.name, self.has_gaps, self)]
        return [self]

    @staticmethod
    def transformers(parts: Sequence["CategoryFeature"], encoding: Encoding) -> dict[str, Any]:
        if encoding.style.native:
            return {CODES: OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)}
        merges = any(part.is_merged(encoding) for part in parts)
        return {
            ONE_HOT: OneHotEncoder(
                handle_unknown="ignore",
                sparse_output=False,
                max_categories=encoding.most_levels if merges else None,
            ),
        }

    def is_merged(self, encoding: Encoding) -> bool:
        """Whether its rarest values count as one. With no target, nothing else can encode them."""
        return not encoding.predicts and len(self.levels) + self.has_gaps >= encoding.most_levels

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        if CODES in fitted:
            return [Input(self.name)]
        encoder = fitted[ONE_HOT]
        codes = encoder.categories_[place]
        rare = encoder.infrequent_categories_[place] if encoder.max_categories else None
        levels = [self.text(code) for code in codes]
        if rare is not None:
            merged = set(map(self.text, rare))
            levels = [*(level for level in levels if level not in merged), "(rare)"]
        return [Input(f"{self.name} = {level}", level) for level in levels]

    def text(self, value: float | str) -> str:
        if isinstance(value, str):  # a saved pipeline holds the values themselves
            return value
        return MISSING if np.isnan(value) else self.levels[int(value)].name

    def typical(self, values: Floats) -> float:
        return float(np.bincount(values[~np.isnan(values)].astype(int), minlength=1).argmax())

    @staticmethod
    def stand_ins(values: Values, size: int) -> Values:
        return evenly_from(values, size)

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        names = [label.name for label in self.levels] + ([MISSING] if self.has_gaps else [])
        others = [name for name in names if name != one.level]
        otherwise = others[0] if len(others) == 1 else f"not {one.level}"
        return f"{self.name} is {otherwise}", f"{self.name} is {one.level}"

    def width(self, encoding: Encoding) -> int:
        levels = len(self.levels) + self.has_gaps
        return 1 if encoding.style.native else min(levels, encoding.most_levels)

    def cells(self, values: Floats) -> pd.Series:
        names = np.array([*(level.name for level in self.levels), np.nan], dtype=object)
        return pd.Series(names[np.nan_to_num(values, nan=-1).astype(int)], dtype=object)

    @staticmethod
    def new_cells(table: Table, name: str) -> dict[str, Any]:
        return {name: table.frame[name].astype(object)}

    def seen(self, values: Floats) -> list[Any]:
        return [self.text(code) for code in np.unique(values[~np.isnan(values)])]

    @classmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series:
        return cells.isin(seen)


@dataclass(frozen=True, eq=False)
class ManyValued(Part):
    """Each value's mean target. A training row gets it from other rows, so its own cannot leak."""

    block, order = "many_valued", 3
    category: CategoryFeature

    @staticmethod
    def transformers(parts: Sequence["ManyValued"], encoding: Encoding) -> dict[str, Any]:
        kind = {0: "continuous", 2: "binary"}.get(encoding.classes, "multiclass")
        means = TargetEncoder(target_type=kind, cv=KFold(5, shuffle=True, random_state=0))
        # A mean amount is in the target's units, which may be too fine for a tree.
        scaled = encoding.style.scaled or not (encoding.classes or encoding.style.native)
        return {"means": means} | ({"scale": StandardScaler()} if scaled else {})

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        encoder, found = fitted["means"], []
        each = len(encoder.encodings_) // encoder.n_features_in_
        levels = [self.category.text(code) for code in encoder.categories_[place]]
        for at in range(place * each, (place + 1) * each):
            means, scaler = encoder.encodings_[at], fitted.get("scale")
            scores = (means - scaler.mean_[at]) / scaler.scale_[at] if scaler else means
            found.append(Input(self.name, scores=dict(zip(levels, scores, strict=True))))
        return found

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        scores = one.scores or {}
        ordered = sorted(scores, key=scores.__getitem__)
        low = [level for level in ordered if scores[level] <= threshold]
        high = ordered[len(low) :][::-1]
        first, second = (words.listing(side, 3) or "new" for side in (low, high))
        return f"{self.name} is among {first}", f"{self.name} is among {second}"

    def width(self, encoding: Encoding) -> int:
        return encoding.classes if encoding.classes > 2 else 1

    def cells(self, values: Values) -> Any:
        return self.category.cells(values)
