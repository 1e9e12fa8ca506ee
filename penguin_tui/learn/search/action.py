"""Find the features that predict best, and report how well they can be expected to do."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn import checks, stats
from penguin_tui.learn.dataset import Dataset, prepare, rows_for_width
from penguin_tui.learn.encode import dataset_notes
from penguin_tui.learn.figures import sampled_title, view
from penguin_tui.learn.fit import Fold, cross_validate
from penguin_tui.learn.learner import learner_for
from penguin_tui.learn.perfection import leaks
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.search import aicc
from penguin_tui.learn.search.subsets import (
    Sizes,
    SubsetScorer,
    Trial,
    forward,
    scorer_for,
    sizes_for,
    trials_of,
)
from penguin_tui.learn.splits import DEFAULT_FOLDS, Plan, scheme_of
from penguin_tui.results.figures import Grid, Prose
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.results.search import RankedFeatures, SearchReport
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import SearchRequest, TrainRequest

MOST_SUBSETS = 2000
MOST_SUBSETS_OF_ANY_SIZE = 255
_MOST_LOSSES = 10_000_000
_MOST_ROWS = 20_000
_MOST_LINES = 100
_RESAMPLES = 300
_PARTIAL_SECONDS = 0.15
_UNFINISHED = "Unfinished: the best so far flatters, and may be luck alone."


@dataclass(frozen=True, eq=False)
class _Search:
    training: TrainRequest
    """How its winner would be trained."""
    scorer: SubsetScorer
    sizes: Sizes
    exhaustive: bool

    @property
    def plan(self) -> Plan:
        return self.scorer.plan

    @property
    def data(self) -> Dataset:
        return self.plan.data

    def request_for(self, features: list[str]) -> TrainRequest:
        return replace(self.training, features=tuple(features))

    def trials(self, on_progress: OnProgress) -> Iterator[Trial]:
        if self.exhaustive:
            return trials_of(self.scorer, self.sizes.every_subset(), on_progress)
        return forward(self.scorer, self.sizes, on_progress)


def report(
    run_rows: RunRows, request: SearchRequest, display: Display, on_progress: OnProgress
) -> SearchReport:
    folds = request.cv or (None if request.has_groups else DEFAULT_FOLDS)
    searched = replace(request, cv=folds, test_file=None)
    scheme_of(searched)
    learner = learner_for(searched)
    data = prepare(run_rows, searched, rows_for_width(run_rows, searched, _MOST_ROWS))
    sizes = sizes_for(data, searched)
    limit = MOST_SUBSETS if sizes.wanted else MOST_SUBSETS_OF_ANY_SIZE
    exhaustive = sizes.count() <= min(limit, _MOST_LOSSES // len(data))
    training = searched.for_training()
    if request.test_file is not None:
        training = request.for_training(
            cv=None, repeats=None, group=None, group_copies=False, time=None
        )
    search = _Search(training, scorer_for(data, searched, learner, on_progress), sizes, exhaustive)
    trials = _run(search, on_progress)
    if exhaustive:
        return _report(search, trials, _resampled_score(search.plan, trials))
    return _report(search, trials, _nested_score(search, searched, on_progress))


def _resampled_score(plan: Plan, trials: list[Trial]) -> float:
    """The best score, less what it owes to having been picked."""
    in_file_order = np.argsort(plan.tested)
    losses = np.array([trial.losses[in_file_order] for trial in trials])
    units = None if plan.units is None else plan.units[in_file_order]
    goal, luck = plan.data.goal, stats.optimism(losses, units, _RESAMPLES)
    best = max(trials, key=lambda trial: trial.merit).score
    score = min(trials[0].score, goal.worsened(best, luck, plan.actual), key=goal.metric.merit)
    return max(score, 0.0) if plan.data.labels else score


def _run(search: _Search, on_progress: OnProgress) -> list[Trial]:
    """The trials of the sizes asked for, best first, with the ranking so far sent on the way."""
    trials: list[Trial] = []
    shown, due = 0, 0.0

    def ranked() -> list[Trial]:
        fitting = [trial for trial in trials if search.sizes.fits(trial.subset)]
        return sorted(fitting or trials, key=lambda trial: trial.rank)

    def tell(progress: Progress) -> None:
        nonlocal shown, due
        if len(trials) > shown and (started := time.monotonic()) >= due:
            progress = replace(progress, partial=_report(search, ranked(), None))
            shown = len(trials)
            due = started + max(_PARTIAL_SECONDS, 10 * (time.monotonic() - started))
        on_progress(progress)

    for trial in search.trials(tell):
        trials.append(trial)
        if not shown:
            tell(Progress("Searching", 1, search.sizes.count() if search.exhaustive else 0))
    return ranked()


def _nested_score(search: _Search, request: SearchRequest, on_progress: OnProgress) -> float:
    """The score of choosing on each fold's training rows alone, and then testing.

    Forward selection picks what to try next by these very folds, so resampling would flatter it.
    """
    learner, splits = search.scorer.learner, search.plan.first[:DEFAULT_FOLDS]
    inner, folds = replace(request, cv=3, repeats=None), list[Fold]()

    def tell(_: Progress) -> None:
        on_progress(Progress("Checking the choice", len(folds), len(splits)))

    try:
        for split, fold in zip(splits, search.scorer.rounds[0][0], strict=False):
            scorer = scorer_for(search.data.take(np.sort(split.train)), inner, learner, tell)
            trials = (
                one for one in forward(scorer, search.sizes, tell) if search.sizes.fits(one.subset)
            )
            best = min(trials, key=lambda trial: trial.rank, default=None)
            folds.append(fold.with_features(best.subset if best else ()))
        return cross_validate(learner, folds).round.scores.test
    except SettingError:  # too few rows to fold again
        return math.nan


def _report(search: _Search, trials: list[Trial], honest_score: float | None) -> SearchReport:
    """With no `honest_score`, the search is still going."""
    data, finished = search.data, honest_score is not None
    ranking = _ranking(search, trials, len(trials) if finished else _MOST_LINES)
    folds = words.count(len(search.plan.first), "fold")
    account = data.counts.account(f"{len(data):,} in {folds}")
    page = view(
        "Ranking",
        [_grid(search, ranking[:_MOST_LINES], len(trials)), Prose((account,), "quiet")],
        "Subsets marked = cannot be told from the best, so prefer the simplest or cheapest of "
        "them. The best of many scores flatters; the headline says what to expect on new rows.",
    )
    return SearchReport(
        views=(page,),
        checks=(_UNFINISHED,) if honest_score is None else _checks(search, trials[0], honest_score),
        notes=(*dataset_notes(data, search.scorer.learner.model), *_notes(search)),
        finished=finished,
        winner=search.request_for(ranking[0].features),
        candidates=data.names,
        rows=data.counts,
        metric=data.metric,
        exhaustive=search.exhaustive,
        tried=len(trials),
        ranking=ranking,
        honest_score=math.nan if honest_score is None else honest_score,
        baseline=trials[0].baseline,
    )


def _ranking(search: _Search, trials: list[Trial], most: int) -> list[RankedFeatures]:
    names, best, ranking = search.data.names, trials[0], []
    weights = aicc.akaike_weights(np.array([trial.aicc for trial in trials])).tolist()
    for trial, weight in zip(trials[:most], weights, strict=False):
        features = [names[at] for at in trial.subset]
        if search.scorer.aicc:
            tied = trial.aicc - best.aicc <= aicc.TIE
            ranking.append(RankedFeatures(features, trial.score, tied, trial.aicc, weight))
        else:
            tied = not stats.is_worse(trial.losses, best.losses, search.plan.units)
            ranking.append(RankedFeatures(features, trial.score, tied))
    return ranking


def _grid(search: _Search, shown: list[RankedFeatures], tried: int) -> Grid:
    metric = search.data.metric
    numbers = (metric.title, "AICc", "weight") if search.scorer.aicc else (metric.title,)
    return Grid(
        sampled_title("Subsets", len(shown), tried) + " (= ties with the best)",
        ("", *numbers, "features"),
        tuple(
            (
                "=" if one.tied else "",
                *(one.score, one.aicc, one.weight)[: len(numbers)],
                ", ".join(one.features),
            )
            for one in shown
        ),
        {metric.title: metric.spec, "AICc": ".1f", "weight": ".2f"},
        tuple(search.request_for(one.features) for one in shown),
        frozenset(at for at, one in enumerate(shown) if one.tied),
    )


def _checks(search: _Search, best: Trial, honest_score: float) -> tuple[str, ...]:
    found, plan = [], search.plan
    known = not math.isnan(honest_score)
    merit = plan.data.metric.merit
    if known and min(map(merit, plan.interval(honest_score, best.losses))) <= merit(best.baseline):
        found.append("Allowing for the pick, the best subset is no better than the baseline.")
    folds = (fold.with_features(best.subset) for fold in search.scorer.rounds[0][0])
    score, _, baseline = cross_validate(search.scorer.learner, folds).plain.round.scores
    found += leaks(plan, search.scorer.learner, score, baseline)
    if (twins := checks.twinned(plan)) is not None:
        rows = words.count(int(twins.sum()), "test row has", "test rows have")
        found.append(f"{rows} a twin in the training rows, which flatters every score here.")
    return (*found, *([] if best.converged else [checks.NOT_CONVERGED]))


def _notes(search: _Search) -> Iterator[str]:
    if not search.exhaustive:
        count = search.sizes.count()
        many = f"{count:,}" if count < 10**9 else "Over a billion"
        yield f"{many} subsets are too many to try, so this is forward selection."
