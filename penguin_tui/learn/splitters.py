"""The ways to hold rows out. Each gives its splits, and the lines of a script that give the same.

The lines leave `X_train` and the like where there is one split, and otherwise a list of `splits`.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import model_selection

from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.results.figures import Ints

_PARTS = "X_train, X_test, y_train, y_test"


class Split(NamedTuple):
    train: Ints
    test: Ints

    def sampled(self, trained: int, tested: int | None = None, seed: int = 0) -> "Split":
        """At most so many of its rows on each side."""
        train = self.train[sample_of(len(self.train), trained, seed)]
        return Split(train, self.test[sample_of(len(self.test), tested or len(self.test), seed)])


class Splitter(ABC):
    @abstractmethod
    def splits(self, data: Dataset, seed: int) -> list[Split]: ...

    @abstractmethod
    def code(self, data: Dataset, seeds: range) -> list[str]: ...

    def ordering_code(self, data: Dataset) -> list[str]:
        """The lines that put `df` in the order that `code` needs."""
        return []


def _seed_code(seeds: range) -> str:
    return "seed" if len(seeds) > 1 else str(seeds[0])


class TestFile(Splitter):
    def splits(self, data: Dataset, seed: int) -> list[Split]:
        return [Split(np.flatnonzero(~data.outside), np.flatnonzero(data.outside))]

    def code(self, data: Dataset, seeds: range) -> list[str]:
        return [f"{_PARTS} = X.loc['train'], X.loc['test'], y.loc['train'], y.loc['test']"]


@dataclass(frozen=True)
class Holdout(Splitter):
    """What `train_test_split` gives. A class of one row cannot be on both sides, so it trains."""

    test_size: float
    shuffle: bool
    stratified: bool

    def splits(self, data: Dataset, seed: int) -> list[Split]:
        rows = np.arange(len(data))
        if not self.shuffle:
            return [Split(*np.split(rows, [-math.ceil(self.test_size * len(rows))]))]
        if not self.stratified:
            splitter = model_selection.ShuffleSplit(1, test_size=self.test_size, random_state=seed)
            return [Split(*next(splitter.split(rows)))]
        alone = np.bincount(data.y)[data.y] == 1
        shared = rows[~alone]
        splitter = model_selection.StratifiedShuffleSplit(
            1, test_size=self.test_size, random_state=seed
        )
        train, test = next(splitter.split(shared, data.y[shared]))
        return [Split(np.concatenate([shared[train], rows[alone]]), shared[test])]

    def code(self, data: Dataset, seeds: range) -> list[str]:
        order = f"random_state={_seed_code(seeds)}" if self.shuffle else "shuffle=False"
        options = f"test_size={self.test_size!r}, {order}"
        lone = self.stratified and (np.bincount(data.y) == 1).any()
        if len(seeds) == 1 and not lone:
            stratify = ", stratify=y" if self.stratified else ""
            return [f"{_PARTS} = train_test_split(", f"    X, y, {options}{stratify}", ")"]
        lines = ["rows = np.arange(len(X))"]
        if lone:
            lines = [
                "# A class of one row cannot be on both sides, so it trains.",
                "shared = y.duplicated(keep=False)",
                "rows, alone = np.flatnonzero(shared), np.flatnonzero(~shared)",
            ]
        stratify = ", stratify=y.iloc[rows]" if self.stratified else ""
        call = f"train_test_split(rows, {options}{stratify})"
        if len(seeds) == 1:
            taken = f"{_PARTS} = X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]"
            return [*lines, f"train, test = {call}", "train = np.r_[train, alone]", taken]
        lines += ["splits = [", f"    {call}", f"    for seed in {seeds!r}", "]"]
        if lone:
            lines.append("splits = [(np.r_[train, alone], test) for train, test in splits]")
        return lines


@dataclass(frozen=True)
class Folds(Splitter):
    kind: type
    """One of scikit-learn's k-fold splitters."""
    folds: int
    shuffle: bool

    def splits(self, data: Dataset, seed: int) -> list[Split]:
        made = self.kind(
            self.folds, shuffle=self.shuffle, random_state=seed if self.shuffle else None
        )
        return [Split(*pair) for pair in made.split(data.y, data.y, data.keys)]

    def code(self, data: Dataset, seeds: range) -> list[str]:
        shuffle = f", shuffle=True, random_state={_seed_code(seeds)}" if self.shuffle else ""
        made = f"folds = {self.kind.__name__}({self.folds}{shuffle})"
        groups = f", groups={data.key_code}" if data.key_code else ""
        split = f"folds.split(X, y{groups})"
        if len(seeds) == 1:
            return [made, f"splits = list({split})"]
        return ["splits = []", f"for seed in {seeds!r}:", f"    {made}", f"    splits += {split}"]


@dataclass(frozen=True)
class InTime(Splitter):
    """Test rows come after training rows. Rows of one moment stay on one side."""

    folds: int | None
    test_size: float

    def splits(self, data: Dataset, seed: int) -> list[Split]:
        assert data.keys is not None
        order = np.argsort(data.keys, kind="stable")
        times = data.keys[order]
        starts = [len(order) - math.ceil(self.test_size * len(order))]
        if self.folds:
            starts = [
                test[0] for _, test in model_selection.TimeSeriesSplit(self.folds).split(order)
            ]
        second_moment = np.searchsorted(times, times[0], side="right")
        cuts = np.unique(np.maximum(np.searchsorted(times, times[starts]), second_moment))
        ends = [*cuts[1:], len(order)]
        return [Split(order[:cut], order[cut:end]) for cut, end in zip(cuts, ends, strict=True)]

    def ordering_code(self, data: Dataset) -> list[str]:
        return [f"when = {data.key_code}.sort_values(kind='stable')", "df = df.loc[when.index]"]

    def code(self, data: Dataset, seeds: range) -> list[str]:
        lines = [
            "# Rows of one moment stay together, so a cut moves back to where its moment begins.",
            "begins = when.rank(method='min').to_numpy(dtype=int) - 1",
        ]
        if not self.folds:
            tested = f"int(np.ceil({self.test_size!r} * len(X)))"
            return [
                *lines,
                f"cut = max(begins[-{tested}], (begins == 0).sum())",
                f"{_PARTS} = X.iloc[:cut], X.iloc[cut:], y.iloc[:cut], y.iloc[cut:]",
            ]
        return [
            *lines,
            f"starts = [test[0] for _, test in TimeSeriesSplit({self.folds}).split(X)]",
            "cuts = np.unique(np.maximum(begins[starts], (begins == 0).sum()))",
            "ends = [*cuts[1:], len(X)]",
            "splits = [(np.arange(cut), np.arange(cut, end)) for cut, end in zip(cuts, ends)]",
        ]
