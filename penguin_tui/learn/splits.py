"""Which rows train and which test, for every way of validating."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from sklearn import model_selection

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn.prepare import Dataset
from penguin_tui.report import Ints
from penguin_tui.spec import Experiment

DEFAULT_FOLDS = 5
MOST_STRATIFIED_GROUPS = 2000  # StratifiedGroupKFold takes a millisecond for each group
Scheme = Literal["holdout", "test file", "folds", "groups", "time"]


class Split(NamedTuple):
    train: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Plan:
    """A round is one split or one set of folds. Each seed gives a round."""

    data: Dataset
    scheme: Scheme
    folds: int | None
    seeds: range
    shuffle: bool
    test_size: float

    @property
    def is_random(self) -> bool:
        return self.shuffle and self.scheme not in ("test file", "time")

    @property
    def test_rows(self) -> int:
        """The size of a single split's test part."""
        return math.ceil(self.test_size * len(self.data))

    def splits(self, seed: int) -> list[Split]:
        if self.scheme == "test file":
            return [Split(np.flatnonzero(~self.data.outside), np.flatnonzero(self.data.outside))]
        if self.scheme == "time":
            return self._in_time_order()
        if self.scheme == "holdout":
            return [self._holdout(seed)]
        return self._folds(seed if self.shuffle else None)

    def _holdout(self, seed: int) -> Split:
        """What `train_test_split` gives, by the splitters that it calls."""
        rows, y = np.arange(len(self.data)), self.data.y
        if not self.shuffle:
            return Split(rows[: -self.test_rows], rows[-self.test_rows :])
        if self.data.labels:
            # A class of one row cannot be on both sides, so it trains.
            counts = np.bincount(y)
            alone = counts[y] == 1
            shared = rows[~alone]
            tested = math.ceil(self.test_size * len(shared))
            if min(tested, len(shared) - tested) >= np.count_nonzero(counts > 1) > 0:
                splitter = model_selection.StratifiedShuffleSplit(
                    1, test_size=self.test_size, random_state=seed
                )
                train, test = next(splitter.split(shared, y[shared]))
                return Split(np.concatenate([shared[train], rows[alone]]), shared[test])
        splitter = model_selection.ShuffleSplit(1, test_size=self.test_size, random_state=seed)
        return Split(*next(splitter.split(rows)))

    def _folds(self, seed: int | None) -> list[Split]:
        data, grouped = self.data, self.scheme == "groups"

        def made_by(splitter: type) -> list[Split]:
            made = splitter(self.folds, shuffle=self.shuffle, random_state=seed)
            return [Split(*pair) for pair in made.split(data.x, data.y, data.keys)]

        stratified = bool(data.labels) and np.bincount(data.y).max() >= (self.folds or 0)
        if not grouped:
            return made_by(model_selection.StratifiedKFold if stratified else model_selection.KFold)
        if stratified and _distinct_keys(data) <= MOST_STRATIFIED_GROUPS:
            splits = made_by(model_selection.StratifiedGroupKFold)
            if all(len(split.test) for split in splits):
                return splits
        return made_by(model_selection.GroupKFold)

    def _in_time_order(self) -> list[Split]:
        assert self.data.keys is not None
        order = np.argsort(self.data.keys, kind="stable")
        times = self.data.keys[order]
        starts = [len(order) - self.test_rows]
        if self.folds:
            splitter = model_selection.TimeSeriesSplit(self.folds)
            starts = [test[0] for _, test in splitter.split(order)]
        # Rows of one moment stay on one side, so each cut moves back to where its moment begins.
        second_moment = np.searchsorted(times, times[0], side="right")
        cuts = np.unique(np.maximum(np.searchsorted(times, times[starts]), second_moment))
        ends = [*cuts[1:], len(order)]
        return [Split(order[:cut], order[cut:end]) for cut, end in zip(cuts, ends, strict=True)]

    def describe(self, splits: list[Split]) -> str:
        """As in `10 folds` or `100 splits`."""
        rounds = len(self.seeds)
        if not self.folds:
            return words.count(rounds, "split")
        folds = words.count(len(splits), "fold")
        return folds if rounds == 1 else f"{rounds:,} × {folds}"


def scheme_of(experiment: Experiment) -> Scheme:
    """The way of validating that the options ask for, unless they contradict each other."""
    asked = {
        "--test-file": experiment.test_file is not None,
        "--cv": experiment.cv is not None,
        "--group": experiment.group is not None,
        "--time": experiment.time is not None,
        "--repeats": (experiment.repeats or 1) > 1,
        "--no-shuffle": not experiment.shuffle,
    }
    for first, others, why in (
        ("--test-file", ("--cv", "--group", "--time", "--repeats"), "the file fixes the test rows"),
        ("--time", ("--group", "--repeats"), "time fixes the splits"),
        ("--no-shuffle", ("--repeats",), "every repeat would be the same"),
    ):
        for other in others:
            if asked[first] and asked[other]:
                raise SettingError(f"use {first} or {other}, not both: {why}")
    if experiment.test_file is not None:
        return "test file"
    if experiment.time is not None:
        return "time"
    if experiment.group is not None:
        return "groups"
    return "folds" if experiment.cv else "holdout"


def plan_for(data: Dataset, experiment: Experiment) -> Plan:
    scheme, folds = scheme_of(experiment), experiment.cv
    if scheme in ("groups", "time"):
        keys = _distinct_keys(data)
        if keys < 2:
            name = experiment.group or experiment.time
            raise SettingError(f"'{name}' has one value here, so it cannot split the rows")
        if scheme == "groups":
            folds = folds or min(DEFAULT_FOLDS, keys)
            if folds > keys:
                raise SettingError(
                    f"'{experiment.group}' has {keys} groups, too few for {folds} folds; "
                    f"use --cv {keys}"
                )
    seeds = range(experiment.seed, experiment.seed + (experiment.repeats or 1))
    plan = Plan(data, scheme, folds, seeds, experiment.shuffle, experiment.test_size)
    _check_sizes(plan)
    return plan


def _distinct_keys(data: Dataset) -> int:
    assert data.keys is not None
    return len(np.unique(data.keys))


def _check_sizes(plan: Plan) -> None:
    data = plan.data
    fewest = 1 if data.labels else 2  # R² needs two rows
    rows = words.count(len(data), "usable row")
    if plan.scheme == "test file":
        tested = int(data.outside.sum())
        if tested < fewest or tested == len(data):
            which, found = ("test file", tested) if tested < fewest else ("table", 0)
            raise SettingError(
                f"the {which} has {words.count(found, 'usable row')}; check its target and filters"
            )
    elif plan.folds:
        most = len(data) // fewest - (plan.scheme == "time")
        if plan.folds > most:
            way_out = f"use --cv {most} or fewer" if most > 1 else "use more rows"
            raise SettingError(f"{rows} are too few for {plan.folds} folds; {way_out}")
    elif plan.test_rows < fewest or len(data) - plan.test_rows < 2:
        raise SettingError(
            f"{rows} are too few for a test size of {plan.test_size:g}; change it or use more rows"
        )
