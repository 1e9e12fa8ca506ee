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
from penguin_tui.learn import metrics
from penguin_tui.learn.encode import Fold, encode
from penguin_tui.learn.evaluate import converged
from penguin_tui.learn.parallel import ordered_map
from penguin_tui.learn.pipeline import Learner
from penguin_tui.learn.prepare import Dataset
from penguin_tui.learn.splits import Plan, Split
from penguin_tui.report import Floats, Ints, OnProgress, Progress
from penguin_tui.spec import Experiment

Subset = tuple[int, ...]
"""Indices into the dataset's features, ascending."""

MOST_FORWARD_FEATURES = 10
SHORTLIST = 30
_MOST_FOLD_CELLS = 100_000_000


class Trial(NamedTuple):
    subset: Subset
    score: float
    losses: Floats
    """For each tested row, averaged over the repeats."""
    aicc: float
    converged: bool

    @property
    def rank(self) -> tuple[float, int]:
        """Lower is better; of equals, the smaller subset wins."""
        return -round(self.score, 12) if math.isnan(self.aicc) else self.aicc, len(self.subset)


@dataclass(frozen=True)
class Sizes:
    """The candidates of each kind, and how many to take. None is any number of any kind."""

    kinds: tuple[Subset, Subset]
    wanted: tuple[int, int] | None

    def count(self) -> int:
        if self.wanted is None:
            return int(2 ** sum(map(len, self.kinds)) - 1)
        return math.prod(map(math.comb, map(len, self.kinds), self.wanted))

    def every_subset(self) -> list[Subset]:
        if self.wanted is None:
            every = sorted(itertools.chain(*self.kinds))
            sizes = range(1, len(every) + 1)
            return [one for size in sizes for one in itertools.combinations(every, size)]
        choices = map(itertools.combinations, self.kinds, self.wanted)
        return [tuple(sorted(a + b)) for a, b in itertools.product(*choices)]

    def additions(self, subset: Subset, order: list[int]) -> list[int]:
        """The features that may join a subset. A shortlist of each kind is taken, in `order`."""
        found = []
        for at, kind in enumerate(self.kinds):
            if self.wanted is None or len(set(subset) & set(kind)) < self.wanted[at]:
                free = set(kind) - set(subset)
                found += [one for one in order if one in free][: SHORTLIST if subset else None]
        return found

    def fits(self, subset: Subset) -> bool:
        return self.wanted is None or len(subset) == sum(self.wanted)


def sizes_for(data: Dataset, experiment: Experiment) -> Sizes:
    numbers = tuple(at for at, feature in enumerate(data.features) if feature.levels is None)
    kinds = numbers, tuple(at for at in range(len(data.features)) if at not in numbers)
    if experiment.numeric is None and experiment.categorical is None:
        return Sizes(kinds, None)
    wanted = experiment.numeric or 0, experiment.categorical or 0
    if not sum(wanted):
        raise SettingError("a subset needs a feature; raise --numeric or --categorical")
    for name, kind, amount in zip(("numeric", "categorical"), kinds, wanted, strict=True):
        if amount > len(kind):
            found = words.count(len(kind), f"{name} candidate")
            raise SettingError(f"--{name} {amount} exceeds the {found}; lower it or add --features")
    return Sizes(kinds, wanted)


@dataclass(frozen=True, eq=False)
class Judge:
    """Folds encoded once. Preprocessing treats each feature alone, so a subset is a slice."""

    learner: Learner
    folds: list[Fold]
    tested: Ints
    """The rows that some fold tests, ascending."""
    places: list[Ints]
    """For each fold, where its test rows are in `tested`."""
    rounds: int
    aicc: Callable[[Subset], float] | None

    def __call__(self, subset: Subset) -> Trial | str:
        """A subset's trial, or the reason that it cannot be fitted."""
        scores, losses, settled = [], np.zeros(len(self.tested)), True
        try:
            for fold, places in zip(self.folds, self.places, strict=True):
                columns = fold.encoder.columns_of(subset)
                estimator = self.learner.fit(fold.x_train[:, columns], fold.y_train)
                predicted = self.learner.predict(estimator, fold.x_test[:, columns])
                scores.append(metrics.score(fold.y_test, predicted))
                losses[places] += metrics.losses(fold.y_test, predicted)
                settled &= converged(self.learner, estimator)
            aicc = self.aicc(subset) if self.aicc else math.nan
        except SettingError as error:
            return str(error)
        return Trial(subset, metrics.mean_score(scores), losses / self.rounds, aicc, settled)


def judge_for(
    plan: Plan, learner: Learner, aicc: Callable[[Subset], float] | None, on_progress: OnProgress
) -> Judge:
    total = (plan.folds or 1) * len(plan.seeds)
    splits: list[Split] = []
    folds: list[Fold] = []
    for split in itertools.chain.from_iterable(map(plan.splits, plan.seeds)):
        on_progress(Progress("Preparing folds", len(folds), total))
        splits.append(split)
        folds.append(encode(plan.data, split, learner.model.scaled))
        if total * (folds[0].x_train.size + folds[0].x_test.size) > _MOST_FOLD_CELLS:
            raise SettingError(f"{total:,} folds would not fit in memory; use fewer for a search")
    tested = np.unique(np.concatenate([split.test for split in splits]))
    places: list[Ints] = [np.searchsorted(tested, split.test) for split in splits]
    return Judge(learner, folds, tested, places, len(plan.seeds), aicc)


def trials_of(judge: Judge, subsets: list[Subset], on_progress: OnProgress) -> Iterator[Trial]:
    """A subset that cannot be fitted is passed over, unless none can."""
    failures = []
    with closing(ordered_map(judge, subsets, "Searching", on_progress)) as results:
        for result in results:
            if isinstance(result, str):
                failures.append(result)
            else:
                yield result
    if len(failures) == len(subsets):
        raise SettingError(failures[0])


def forward(judge: Judge, sizes: Sizes, on_progress: OnProgress) -> Iterator[Trial]:
    """Add the best feature until the sizes are met or, with none given, until none helps."""
    best: Trial | None = None
    order = sorted(itertools.chain(*sizes.kinds))
    for _ in range(sum(sizes.wanted) if sizes.wanted else MOST_FORWARD_FEATURES):
        chosen = best.subset if best else ()
        subsets = [tuple(sorted((*chosen, one))) for one in sizes.additions(chosen, order)]
        if not subsets:
            return
        step = []
        for trial in trials_of(judge, subsets, partial(_as_step, on_progress, len(chosen) + 1)):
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
