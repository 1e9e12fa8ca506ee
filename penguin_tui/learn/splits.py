"""Choosing the splitter that a request asks for and that the rows allow."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from sklearn import model_selection

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn import stats
from penguin_tui.learn.dataset import Dataset, digest
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.memory import Memo
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.splitters import Folds, Holdout, InTime, Split, Splitter, TestFile
from penguin_tui.learn.stats import Units
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.scores import Interval, Metric, Scheme, Validation
from penguin_tui.spec.requests import SupervisedRequest

DEFAULT_FOLDS = 5
_TIME_BLOCKS = 5
_MOST_STRATIFIED_GROUPS = 2000  # StratifiedGroupKFold takes a millisecond for each group
_GROUPS_TO_FILL_A_FOLD = 20


@dataclass(frozen=True, eq=False)
class Plan:
    """A round is one split or one set of folds. Each seed gives a round."""

    data: Dataset
    scheme: Scheme
    splitter: Splitter
    folds: int | None
    seeds: range
    given: tuple[Split, ...] = ()
    """Splits that take the place of the splitter's."""
    kept: Memo = field(default_factory=Memo, init=False, repr=False)
    """Whatever has been worked out from these rows and splits alone."""

    def settled(self) -> Self:
        """Itself, with its splits worked out, for the twins of `with_goal` to share."""
        _ = self.test_set, self.units
        return self

    def with_goal(self, goal: Goal) -> Self:
        """The same splits, and all that is known of them, for rows that are judged otherwise."""
        twin = replace(self, data=replace(self.data, goal=goal))
        vars(twin).update({name: value for name, value in vars(self).items() if name != "data"})
        return twin

    @cached_property
    def first(self) -> list[Split]:
        """The splits of the first round, in which no row is tested twice."""
        return list(self.given) or self.splitter.splits(self.data, self.seeds[0])

    def only(self, splits: Iterable[Split]) -> Self:
        """One round of these splits, which are cut down from its own."""
        return replace(self, seeds=self.seeds[:1], given=tuple(splits))

    def splits(self, seed: int) -> list[Split]:
        return self.first if seed == self.seeds[0] else self.splitter.splits(self.data, seed)

    @property
    def is_random(self) -> bool:
        return isinstance(self.splitter, Holdout | Folds) and self.splitter.shuffle

    @property
    def validation(self) -> Validation:
        return Validation(self.scheme, len(self.first) if self.folds else None, len(self.seeds))

    @cached_property
    def tested(self) -> Ints:
        """The first round's held-out rows, fold after fold."""
        return np.concatenate([split.test for split in self.first])

    @cached_property
    def actual(self) -> Targets:
        return self.data.y[self.tested]

    @cached_property
    def units(self) -> Units:
        """The unit of independence of each row in `tested`: its group, or its stretch of time."""
        if self.data.keys is None:
            return None
        if self.scheme == "time":  # the rows are tested in order
            return np.arange(len(self.tested)) * _TIME_BLOCKS // len(self.tested)
        return np.unique(self.data.keys[self.tested], return_inverse=True)[1]

    def interval(self, score: float, losses: Floats, metric: Metric | None = None) -> Interval:
        units = self.units
        if units is None and self.folds and not self.data.labels:
            units = np.arange(len(losses))  # each row also trains, so its error counts twice
        return stats.interval(metric or self.data.metric, score, self.actual, losses, units)

    @cached_property
    def test_set(self) -> str:
        """A digest that runs share when they were scored on the same rows."""
        fits, data = len(self.first) * len(self.seeds), self.data
        return digest(data.target, str(fits), data.positions[self.tested], self.actual)


def scheme_of(request: SupervisedRequest) -> Scheme:
    """The way of validating that the options ask for, unless they contradict each other."""
    asked = {
        "--test-file": request.test_file is not None,
        "--cv": request.cv is not None,
        "--group": request.group is not None,
        "--group-copies": request.group_copies,
        "--time": request.time is not None,
        "--independent": request.independent,
        "--repeats": (request.repeats or 1) > 1,
        "--no-shuffle": not request.shuffle,
    }
    grouped = "--group", "--group-copies"
    for first, others, why in (
        ("--test-file", ("--cv", *grouped, "--time", "--repeats"), "the file fixes the test rows"),
        ("--time", (*grouped, "--repeats"), "time fixes the splits"),
        ("--group", ("--group-copies",), "a row is in one group"),
        (
            "--independent",
            (*grouped, "--time"),
            "one says that rows are tied, one that they are not",
        ),
        ("--no-shuffle", ("--repeats",), "every repeat would be the same"),
    ):
        for other in others:
            if asked[first] and asked[other]:
                raise SettingError(f"use {first} or {other}, not both: {why}")
    if request.test_file is not None:
        return "test file"
    if request.time is not None:
        return "time"
    if request.has_groups:
        return "groups"
    return "folds" if request.cv else "holdout"


def plan_for(data: Dataset, request: SupervisedRequest) -> Plan:
    scheme, folds = scheme_of(request), request.cv
    seeds = range(request.seed, request.seed + (request.repeats or 1))
    keys = 0 if data.keys is None else len(np.unique(data.keys))
    name = request.group or request.time
    subject = f"'{name}'" if name else "the table, without its copies,"
    if keys == 1:
        raise SettingError(f"{subject} has one value here, so it cannot split the rows")
    if scheme == "groups":
        folds = folds or min(DEFAULT_FOLDS, keys)
        if folds > keys:
            raise SettingError(
                f"{subject} has {keys} groups, too few for {folds} folds; use --cv {keys}"
            )
    _check_sizes(data, scheme, folds, request.test_size)
    splitter: Splitter
    if scheme == "test file":
        splitter = TestFile()
    elif request.time:
        splitter = InTime(folds, request.test_size)
    elif folds:
        splitter = _folds(data, request, folds, keys, seeds)
    else:
        stratified = request.shuffle and _can_stratify(data, request.test_size)
        splitter = Holdout(request.test_size, request.shuffle, stratified)
    return Plan(data, scheme, splitter, folds, seeds)


def _can_stratify(data: Dataset, test_size: float) -> bool:
    if not data.labels:
        return False
    counts = np.bincount(data.y)
    shared = counts[counts > 1].sum()
    tested = math.ceil(test_size * shared)
    return bool(min(tested, shared - tested) >= np.count_nonzero(counts > 1) > 0)


def _folds(
    data: Dataset, request: SupervisedRequest, folds: int, groups: int, seeds: range
) -> Folds:
    def made_by(kind: type) -> Folds:
        return Folds(kind, folds, request.shuffle)

    stratified = bool(data.labels) and np.bincount(data.y).max() >= folds
    if not groups:
        return made_by(model_selection.StratifiedKFold if stratified else model_selection.KFold)
    if stratified and groups <= _MOST_STRATIFIED_GROUPS:
        splitter = made_by(model_selection.StratifiedGroupKFold)
        # With few groups, stratifying may leave a fold empty.
        if groups >= _GROUPS_TO_FILL_A_FOLD * folds or all(
            len(split.test) for seed in seeds for split in splitter.splits(data, seed)
        ):
            return splitter
    return made_by(model_selection.GroupKFold)


def _check_sizes(data: Dataset, scheme: Scheme, folds: int | None, test_size: float) -> None:
    fewest = 1 if data.labels else 2  # R² needs two rows, from one split or over the folds
    rows = words.count(len(data), "usable row")
    if scheme == "test file":
        tested = int(data.outside.sum())
        if tested < fewest or tested == len(data):
            which, found = ("test file", tested) if tested < fewest else ("table", 0)
            raise SettingError(
                f"the {which} has {words.count(found, 'usable row')}; check its target and filters"
            )
    elif folds:
        most = len(data) - (scheme == "time")
        if folds > most:
            way_out = f"use --cv {most} or fewer" if most > 1 else "use more rows"
            raise SettingError(f"{rows} are too few for {folds} folds; {way_out}")
    elif not fewest <= math.ceil(test_size * len(data)) <= len(data) - 2:
        raise SettingError(
            f"{rows} are too few for a test size of {test_size:g}; change it or use more rows"
        )
