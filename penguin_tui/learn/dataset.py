"""Usable rows as arrays, with an account of every row that was left out."""

import hashlib
import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.features import FEATURES
from penguin_tui.learn.features.base import Feature, Values
from penguin_tui.learn.features.categories import MOST_LEVELS
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.goal import Goal, goal_for
from penguin_tui.learn.keys import keys_for
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Classes, Floats, Ints, Label, Mask
from penguin_tui.results.scores import Metric, RowCounts
from penguin_tui.spec.blends import members_in
from penguin_tui.spec.models import ENSEMBLE, MODELS
from penguin_tui.spec.requests import (
    Request,
    SupervisedRequest,
    WinnerRequest,
)

MOST_CLASSES = 200
_USUAL_WIDTH = 25
_NEVER_SAMPLED = 2000
_BIG_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """The usable rows. It holds no table, so it is cheap to send to other processes."""

    features: tuple[Feature, ...]
    columns: tuple[Values, ...]
    """The values of each feature."""
    y: Targets
    target: str
    labels: tuple[Label, ...]
    """The classes that `y` indexes; empty for regression and clustering."""
    positions: Ints
    """Each row's place in the table of the run's rows."""
    own_rows: int
    """The length of the user's table. Later positions are a test file's."""
    keys: Floats | None
    """Each row's group or time."""
    key_code: str
    """An expression that gives the keys in a script."""
    counts: RowCounts
    notes: tuple[str, ...]
    gapped: int
    """How many rows have a gap in some feature."""
    goal: Goal

    def __len__(self) -> int:
        return len(self.y)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def metric(self) -> Metric:
        return self.goal.metric

    @property
    def outside(self) -> Mask:
        """Which rows are a test file's."""
        return self.positions >= self.own_rows

    @property
    def is_big(self) -> bool:
        """Whether one fit is surely worth a core of its own."""
        return len(self) * len(self.features) > _BIG_CELLS

    def class_name(self, code: int) -> str:
        return words.class_in(self.target, self.labels[code].name)

    def classes(self, codes: Ints, title: str = "") -> Classes:
        return Classes(title or self.target, self.labels, codes.astype(np.int32))

    def values(self, rows: Ints | Mask) -> tuple[Values, ...]:
        return tuple(column[rows] for column in self.columns)

    def take(self, rows: Ints) -> Self:
        keys = None if self.keys is None else self.keys[rows]
        columns, positions = self.values(rows), self.positions[rows]
        return replace(self, columns=columns, y=self.y[rows], positions=positions, keys=keys)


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


def rows_for_width(run_rows: RunRows, request: Request, most: int | None) -> int | None:
    """A cap on rows, lowered for many inputs so that work in rows² × inputs stays level."""
    table = run_rows.table
    if most is None or len(run_rows.positions) <= _NEVER_SAMPLED:
        return most
    width = sum(
        min(len(table.classes(name).labels), MOST_LEVELS)
        if table.columns[name].kind == "category"
        else 1
        if table.is_amount(name)
        else MOST_LEVELS // 2
        for name in request.features or ()
    )
    lowered = round(most * math.sqrt(_USUAL_WIDTH / max(width, _USUAL_WIDTH)), -2)
    return max(int(lowered), min(most, _NEVER_SAMPLED))


def most_rows_for(run_rows: RunRows, request: SupervisedRequest) -> int | None:
    members = members_in(request.params) if MODELS[request.model] is ENSEMBLE else ()
    limits = (MODELS[name].most_rows for name in (request.model, *(one.model for one in members)))
    return rows_for_width(run_rows, request, min(filter(None, limits), default=None))


def prepare_for(run_rows: RunRows, request: SupervisedRequest) -> Dataset:
    """The rows that the request's model learns from and is scored on."""
    most = most_rows_for(run_rows, request)
    if not isinstance(request, WinnerRequest):
        return prepare(run_rows, request, most)
    data = prepare(
        run_rows, replace(request, features=request.candidates), request.most_rows or most
    )
    kept = [at for at, name in enumerate(data.names) if name in (request.features or ())]
    features = tuple(data.features[at] for at in kept)
    return replace(data, features=features, columns=tuple(data.columns[at] for at in kept))


def prepare(run_rows: RunRows, request: Request, most_rows: int | None = None) -> Dataset:
    """The rows that a resolved request can use, sampled where there are over `most_rows`."""
    table, supervised = run_rows.table, request if isinstance(request, SupervisedRequest) else None
    target = (supervised.target or "") if supervised else ""
    key = (supervised.group or supervised.time) if supervised else None
    names, notes = _names_with_values(run_rows, request.features or ())
    gaps = np.zeros(len(table), dtype=np.int32)
    for name in names:
        gaps += _is_gap(run_rows, name)

    unusable: dict[str, Mask] = {}
    if target:
        unusable["no_target"] = _is_gap(run_rows, target)
    if key:
        unusable["no_key"] = _is_gap(run_rows, key)
    unusable["empty"] = gaps == len(names)
    if request.missing == "drop":
        unusable["gaps"] = gaps > 0
    positions = run_rows.positions
    left_out = {"filtered": run_rows.total - len(positions)}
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
    counts = RowCounts(run_rows.total, len(positions), left_out)
    if len(positions) < 2:
        lost = words.listing(counts.losses)
        cause = f"{len(positions)} of {words.count(run_rows.total, 'row')} can be used"
        raise SettingError(f"too few rows: {cause}" + (f" ({lost})" if lost else ""))

    def read(name: str) -> tuple[Feature, Values]:
        return FEATURES[table.columns[name].kind].read(run_rows, name, positions)

    features, columns = zip(*map(read, names), strict=True)
    y, labels = _target(run_rows, supervised, positions) if supervised else (positions * 0, ())
    keys, key_code = keys_for(run_rows, supervised, positions) if supervised else (None, "")
    return Dataset(
        features=features,
        columns=columns,
        y=y,
        target=target,
        labels=labels,
        positions=positions,
        own_rows=len(run_rows.subset.table),
        keys=keys,
        key_code=key_code,
        counts=counts,
        notes=tuple(notes),
        gapped=int(np.count_nonzero(gaps[positions])),
        goal=goal_for(supervised, y, labels) if supervised else Goal(),
    )


def _is_gap(run_rows: RunRows, name: str) -> Mask:
    return np.asarray(pd.isna(run_rows.table.frame[name].array))


def _names_with_values(run_rows: RunRows, names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The features that have a value in some selected row, and a note on the others."""
    empty = [name for name in names if _is_gap(run_rows, name)[run_rows.positions].all()]
    if len(empty) == len(names):
        raise SettingError(
            f"these rows have no values in {words.listing(empty)}; use other features"
        )
    notes = [f"Left out of the features (empty in these rows): {words.listing(empty)}."]
    return [name for name in names if name not in empty], notes if empty else []


def _target(
    run_rows: RunRows, request: SupervisedRequest, positions: Ints
) -> tuple[Targets, tuple[Label, ...]]:
    name = request.target or ""
    if request.task == "regression":
        _, values = NumberFeature.read(run_rows, name, positions)
        if values.min() == values.max():
            raise SettingError(
                f"'{name}' is {words.exact(values[0])} in every usable row; choose another target"
            )
        if request.log_target and values.min() < 0:
            raise SettingError(f"'{name}' has negative values, which have no logarithm")
        return values, ()
    classes = run_rows.classes(name).take(positions)
    found = len(classes.labels)
    if found == 1:
        raise SettingError(
            f"'{name}' has one class here, '{classes.labels[0].name}'; "
            "choose another target or more rows"
        )
    if found > MOST_CLASSES or found == len(positions):
        way_out = "use regression" if run_rows.table.is_amount(name) else "choose another target"
        raise SettingError(
            f"'{name}' has {found:,} classes in {len(positions):,} rows, too many; {way_out}"
        )
    return classes.codes.astype(np.intp), classes.labels
