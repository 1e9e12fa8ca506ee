"""Score subsets of the candidate features on the same folds: all of them, or forward."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import ordered_map
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.fit import Fold, cross_validate, over_rounds
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.search.aicc import aicc_for
from penguin_tui.learn.splits import Plan, plan_for
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.spec.requests import SearchRequest

FeatureSet = tuple[int, ...]
"""Indices into the dataset's features, ascending."""

MOST_FORWARD_FEATURES = 10
SHORTLIST = 30
_MOST_FOLD_CELLS = 100_000_000


class Trial(NamedTuple):
    subset: FeatureSet
    score: float
    merit: float
    """The score, turned so that higher is better."""
    baseline: float
    losses: Floats
    """The loss on each tested row, averaged over the repeats."""
    aicc: float
    converged: bool

    @property
    def rank(self) -> tuple[float, int]:
        """Lower is better; of equals, the smaller subset wins."""
        return -round(self.merit, 12) if math.isnan(self.aicc) else self.aicc, len(self.subset)


@dataclass(frozen=True)
class Sizes:
    """The candidates of each kind, and how many to take. None is any number of any kind."""

    kinds: tuple[FeatureSet, FeatureSet]
    wanted: tuple[int, int] | None

    def count(self) -> int:
        if self.wanted is None:
            return int(2 ** sum(map(len, self.kinds)) - 1)
        return math.prod(map(math.comb, map(len, self.kinds), self.wanted))

    def every_subset(self) -> list[FeatureSet]:
        if self.wanted is None:
            every = sorted(itertools.chain(*self.kinds))
            sizes = range(1, len(every) + 1)
            return [one for size in sizes for one in itertools.combinations(every, size)]
        choices = map(itertools.combinations, self.kinds, self.wanted)
        return [tuple(sorted(a + b)) for a, b in itertools.product(*choices)]

    def additions(self, subset: FeatureSet, order: list[int]) -> list[int]:
        """The features that may join a subset. A shortlist of each kind is taken, in `order`."""
        found = []
        for at, kind in enumerate(self.kinds):
            if self.wanted is None or len(set(subset) & set(kind)) < self.wanted[at]:
                free = set(kind) - set(subset)
                found += [one for one in order if one in free][: SHORTLIST if subset else None]
        return found

    def fits(self, subset: FeatureSet) -> bool:
        return self.wanted is None or len(subset) == sum(self.wanted)


def sizes_for(data: Dataset, request: SearchRequest) -> Sizes:
    numbers = tuple(
        at for at, feature in enumerate(data.features) if isinstance(feature, NumberFeature)
    )
    kinds = numbers, tuple(at for at in range(len(data.features)) if at not in numbers)
    if request.numeric is None and request.categorical is None:
        return Sizes(kinds, None)
    wanted = request.numeric or 0, request.categorical or 0
    if not sum(wanted):
        raise SettingError("a subset needs a feature; raise --numeric or --categorical")
    for name, kind, amount in zip(("numeric", "categorical"), kinds, wanted, strict=True):
        if amount > len(kind):
            found = words.count(len(kind), f"{name} candidate")
            raise SettingError(f"--{name} {amount} exceeds the {found}; lower it or add --features")
    return Sizes(kinds, wanted)


@dataclass(frozen=True, eq=False)
class SubsetScorer:
    """Scores any subset of the features on folds that were encoded once."""

    plan: Plan
    learner: Learner
    rounds: list[tuple[list[Fold], Ints]]
    """Each round's folds, and the order that puts their rows as in `plan.tested`."""
    aicc: Callable[[FeatureSet], float] | None

    def __call__(self, subset: FeatureSet) -> Trial | str:
        """A subset's trial, or the reason that it cannot be fitted."""
        rounds, losses = [], np.zeros(len(self.plan.tested))
        try:
            for folds, order in self.rounds:
                held_out = cross_validate(
                    self.learner, (one.with_features(subset) for one in folds)
                )
                rounds.append(held_out.round)
                losses += held_out.losses[order]
            aicc = self.aicc(subset) if self.aicc else math.nan
        except SettingError as error:
            return str(error)
        (score, _, baseline), _, converged, _ = over_rounds(rounds)
        merit = self.plan.data.metric.merit(score)
        return Trial(subset, score, merit, baseline, losses / len(rounds), aicc, converged)


def scorer_for(
    data: Dataset, request: SearchRequest, learner: Learner, on_progress: OnProgress
) -> SubsetScorer:
    plan = plan_for(data, request)
    criterion = aicc_for(data, learner) if request.rank == "aicc" else None
    total, rounds = len(plan.first) * len(plan.seeds), list[tuple[list[Fold], Ints]]()
    for splits in map(plan.splits, plan.seeds):
        folds: list[Fold] = []
        for split in splits:
            on_progress(Progress("Preparing folds", len(rounds) * len(splits) + len(folds), total))
            folds.append(Fold(data, split).prepared(learner))
            if total * folds[0].cells > _MOST_FOLD_CELLS:
                raise SettingError(
                    f"{total:,} folds would not fit in memory; use fewer for a search"
                )
        tested, places = np.concatenate([split.test for split in splits]), np.zeros(len(data), int)
        places[tested] = np.arange(len(tested))
        rounds.append((folds, places[plan.tested]))
    return SubsetScorer(plan, learner, rounds, criterion)


def trials_of(
    scorer: SubsetScorer, subsets: list[FeatureSet], on_progress: OnProgress
) -> Iterator[Trial]:
    """A subset that cannot be fitted is passed over, unless none can."""
    failures = []
    with closing(ordered_map(scorer, subsets, "Searching", on_progress)) as results:
        for result in results:
            if isinstance(result, str):
                failures.append(result)
            else:
                yield result
    if len(failures) == len(subsets):
        raise SettingError(failures[0])


def forward(scorer: SubsetScorer, sizes: Sizes, on_progress: OnProgress) -> Iterator[Trial]:
    """Add the best feature until the sizes are met or, with none given, until none helps."""
    best: Trial | None = None
    order = sorted(itertools.chain(*sizes.kinds))
    for _ in range(sum(sizes.wanted) if sizes.wanted else MOST_FORWARD_FEATURES):
        chosen = best.subset if best else ()
        subsets = [tuple(sorted((*chosen, one))) for one in sizes.additions(chosen, order)]
        if not subsets:
            return
        step = []
        for trial in trials_of(scorer, subsets, partial(_as_step, on_progress, len(chosen) + 1)):
            step.append(trial)
            yield trial
        step.sort(key=lambda trial: trial.rank)
        if best is None:
            order = [trial.subset[0] for trial in step]
        elif sizes.wanted is None and step[0].rank >= best.rank:
            return
        best = step[0]


def _as_step(on_progress: OnProgress, step: int, progress: Progress) -> None:
    on_progress(Progress(f"{progress.what}, step {step}", progress.done, progress.total))
