"""Usable rows as arrays, with an account of every row that was left out."""

import hashlib
import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.selection import Selection
from penguin_tui.registry import MODELS
from penguin_tui.report import Classes, Floats, Ints, Label, Mask
from penguin_tui.spec import Experiment

Targets = NDArray[Any]
"""Class codes or numbers."""

MOST_CLASSES = 200
MOST_LEVELS = 200
_USUAL_WIDTH = 25
_NEVER_SAMPLED = 2000
_LARGEST = 1e38  # trees work in 32-bit floats
_BIG_CELLS = 200_000
_REASONS = {
    "filtered": "filtered out",
    "no_target": "with no target",
    "no_key": "with no group or time",
    "empty": "with no features",
    "gaps": "with gaps",
    "unsampled": "outside the sample",
}


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    levels: tuple[Label, ...] | None
    """A category's values; None for a number or a date."""
    gaps: bool
    date: bool


@dataclass(frozen=True, eq=False)
class Dataset:
    """It holds no table, so it is cheap to send to other processes."""

    features: tuple[Feature, ...]
    x: Floats
    """A column for each feature: a number, days, or an index into its levels. Gaps are NaN."""
    y: Targets
    target: str
    labels: tuple[Label, ...]
    """The classes that `y` indexes; empty for regression and clustering."""
    positions: Ints
    """Each row's place in the selection's table."""
    own_rows: int
    """The length of the user's table. Later positions are a test file's."""
    keys: Floats | None
    """Each row's group or time."""
    total: int
    left_out: dict[str, int]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.x)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def outside(self) -> Mask:
        return self.positions >= self.own_rows

    @property
    def is_big(self) -> bool:
        """Whether one fit is surely worth a core of its own."""
        return self.x.size > _BIG_CELLS

    def classes(self, codes: Ints, title: str = "") -> Classes:
        return Classes(title or self.target, self.labels, codes.astype(np.int32))

    def take(self, rows: Ints) -> Self:
        keys = None if self.keys is None else self.keys[rows]
        positions = self.positions[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], positions=positions, keys=keys)

    def frame(self, rows: Ints) -> pd.DataFrame:
        """These rows as `pipeline.pipeline` takes them: numbers, days and strings."""
        columns = {}
        for feature, values in zip(self.features, self.x[rows].T, strict=True):
            if feature.levels is not None:
                names = np.array([*(level.name for level in feature.levels), np.nan], dtype=object)
                values = pd.Series(names[np.nan_to_num(values, nan=-1).astype(int)], dtype=object)
            columns[feature.name] = values
        return pd.DataFrame(columns)

    def account(self, *uses: str) -> str:
        """As in `344 rows: 239 train, 103 test, 2 with no features.`"""
        lost = [f"{amount:,} {_REASONS[reason]}" for reason, amount in self.left_out.items()]
        return f"{words.count(self.total, 'row')}: {', '.join([*uses, *lost])}."

    def row_counts(self) -> dict[str, Any]:
        return {"total": self.total, "used": len(self), "left_out": dict(self.left_out)}


def digest(*parts: str | Targets) -> str:
    hashed = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        hashed.update(part.encode(errors="replace") if isinstance(part, str) else part.tobytes())
    return hashed.hexdigest()[:16]


def sample_of(size: int, most: int, seed: int = 0) -> Ints:
    """At most so many of `size` rows, in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))


def rows_for_width(selection: Selection, experiment: Experiment, most: int | None) -> int | None:
    """A cap on rows, lowered for many inputs so that work in rows² × inputs stays level."""
    table = selection.table
    if most is None or len(selection.positions) <= _NEVER_SAMPLED:
        return most
    width = sum(
        1 if table.is_amount(name) else min(len(table.classes(name).labels), MOST_LEVELS)
        for name in experiment.features or ()
    )
    lowered = round(most * math.sqrt(_USUAL_WIDTH / max(width, _USUAL_WIDTH)), -2)
    return max(int(lowered), min(most, _NEVER_SAMPLED))


def prepare_for(selection: Selection, experiment: Experiment) -> Dataset:
    """The rows that the experiment's model learns from and is scored on."""
    most = MODELS[experiment.model].most_rows
    return prepare(selection, experiment, rows_for_width(selection, experiment, most))


def prepare(selection: Selection, experiment: Experiment, most_rows: int | None = None) -> Dataset:
    """The rows that a resolved experiment can use, sampled where there are over `most_rows`."""
    table, supervised = selection.table, experiment.action != "cluster"
    target = (experiment.target or "") if supervised else ""
    key = (experiment.group or experiment.time) if supervised else None
    names, notes = _names_with_values(selection, experiment.features or ())
    gaps = np.zeros(len(table), dtype=np.int32)
    for name in names:
        gaps += _is_gap(selection, name)

    unusable: dict[str, Mask] = {}
    if target:
        unusable["no_target"] = _is_gap(selection, target)
    if key:
        unusable["no_key"] = _is_gap(selection, key)
    unusable["empty"] = gaps == len(names)
    if experiment.missing == "drop":
        unusable["gaps"] = gaps > 0
    positions = selection.positions
    left_out = {"filtered": selection.total - len(positions)}
    for reason, mask in unusable.items():
        kept = positions[~mask[positions]]
        left_out[reason], positions = len(positions) - len(kept), kept
    if most_rows and len(positions) > most_rows:
        notes.append(
            f"To keep it quick, this uses a random sample of {most_rows:,} "
            f"of the {len(positions):,} usable rows."
        )
        left_out["unsampled"] = len(positions) - most_rows
        positions = positions[sample_of(len(positions), most_rows)]
    left_out = {reason: amount for reason, amount in left_out.items() if amount}
    if len(positions) < 2:
        lost = words.listing([f"{amount:,} {_REASONS[why]}" for why, amount in left_out.items()])
        cause = f"{len(positions)} of {words.count(selection.total, 'row')} can be used"
        raise SettingError(f"too few rows: {cause}" + (f" ({lost})" if lost else ""))

    features, columns = zip(*(_feature(selection, name, positions) for name in names), strict=True)
    if filled := int(np.count_nonzero(gaps[positions])):
        notes.append(
            f"Gaps in {words.count(filled, 'row')} are filled with the median or commonest value."
        )
    y, labels = _target(selection, experiment, positions) if target else (positions * 0, ())
    return Dataset(
        features=features,
        x=np.ascontiguousarray(np.array(columns).T),
        y=y,
        target=target,
        labels=labels,
        positions=positions,
        own_rows=len(selection.source),
        keys=_feature(selection, key, positions)[1] if key else None,
        total=selection.total,
        left_out=left_out,
        notes=tuple(notes),
    )


def _is_gap(selection: Selection, name: str) -> Mask:
    return np.asarray(pd.isna(selection.table.frame[name].array))


def _names_with_values(selection: Selection, names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The features that have a value in some selected row, and a note on the others."""
    empty = [name for name in names if _is_gap(selection, name)[selection.positions].all()]
    if len(empty) == len(names):
        raise SettingError(
            f"these rows have no values in {words.listing(empty)}; use other features"
        )
    notes = [f"Left out of the features (empty in these rows): {words.listing(empty)}."]
    return [name for name in names if name not in empty], notes if empty else []


def _feature(selection: Selection, name: str, positions: Ints) -> tuple[Feature, Floats]:
    levels = None
    if selection.table.is_amount(name):
        values = _amounts(selection, name, positions)
    else:
        classes = selection.classes(name).take(positions)
        levels, values = classes.labels, np.where(classes.codes < 0, np.nan, classes.codes)
    is_date = selection.table.columns[name].kind == "date"
    return Feature(name, levels, bool(np.isnan(values).any()), is_date), values


def _amounts(selection: Selection, name: str, positions: Ints) -> Floats:
    values = selection.table.amounts(name)[positions]
    if (np.abs(values) > _LARGEST).any():
        raise SettingError(
            f"'{name}' has values beyond {_LARGEST:g}, too large to model; filter them out"
        )
    return values


def _target(
    selection: Selection, experiment: Experiment, positions: Ints
) -> tuple[Targets, tuple[Label, ...]]:
    name = experiment.target or ""
    if experiment.task == "regression":
        values = _amounts(selection, name, positions)
        if values.min() == values.max():
            raise SettingError(
                f"'{name}' is {words.exact(values[0])} in every usable row; choose another target"
            )
        return values, ()
    classes = selection.classes(name).take(positions)
    found = len(classes.labels)
    if found == 1:
        raise SettingError(
            f"'{name}' has one class here, '{classes.labels[0].name}'; "
            "choose another target or more rows"
        )
    if found > MOST_CLASSES or found == len(positions):
        way_out = "use regression" if selection.table.is_amount(name) else "choose another target"
        raise SettingError(
            f"'{name}' has {found:,} classes in {len(positions):,} rows, too many; {way_out}"
        )
    return classes.codes.astype(np.intp), classes.labels
