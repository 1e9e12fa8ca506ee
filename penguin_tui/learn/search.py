"""Find the features that predict best, and report how well they can be expected to do."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn import aicc, checks, honest, metrics
from penguin_tui.learn.figures import sampled_title, view
from penguin_tui.learn.pipeline import Learner, encoding_notes, learner_for
from penguin_tui.learn.prepare import Dataset, prepare, rows_for_width
from penguin_tui.learn.selection import Selection
from penguin_tui.learn.splits import DEFAULT_FOLDS, Plan, plan_for, scheme_of
from penguin_tui.learn.subsets import (
    Judge,
    Sizes,
    Subset,
    Trial,
    forward,
    judge_for,
    sizes_for,
    trials_of,
)
from penguin_tui.report import Cell, Grid, Ints, OnProgress, Progress, Prose, Report, Score
from penguin_tui.spec import Experiment

MOST_SUBSETS = 2000
MOST_SUBSETS_OF_ANY_SIZE = 255
_MOST_LOSSES = 10_000_000
_MOST_ROWS = 20_000
_MOST_LINES = 100
_PARTIAL_SECONDS = 0.15
_UNFINISHED = "Unfinished: the best so far flatters, and may be luck alone."


@dataclass(frozen=True, eq=False)
class _Search:
    experiment: Experiment
    """As its winner would be trained."""
    plan: Plan
    judge: Judge
    sizes: Sizes
    exhaustive: bool

    @property
    def data(self) -> Dataset:
        return self.plan.data

    def names(self, subset: Subset) -> list[str]:
        return [self.data.features[at].name for at in subset]

    def trials(self, on_progress: OnProgress) -> Iterator[Trial]:
        if self.exhaustive:
            return trials_of(self.judge, self.sizes.every_subset(), on_progress)
        return forward(self.judge, self.sizes, on_progress)


def report(selection: Selection, experiment: Experiment, on_progress: OnProgress) -> Report:
    folds = experiment.cv or (None if experiment.group else DEFAULT_FOLDS)
    searched = replace(experiment, cv=folds, test_file=None, views=())
    scheme_of(searched)
    learner = learner_for(searched)
    data = prepare(selection, searched, rows_for_width(selection, searched, _MOST_ROWS))
    sizes = sizes_for(data, searched)
    limit = MOST_SUBSETS if sizes.wanted else MOST_SUBSETS_OF_ANY_SIZE
    exhaustive = sizes.count() <= min(limit, _MOST_LOSSES // len(data))
    adopted = replace(searched, action="train", numeric=None, categorical=None, rank="score")
    if experiment.test_file is not None:
        adopted = replace(
            adopted, test_file=experiment.test_file, cv=None, repeats=None, group=None, time=None
        )
    search = _Search(adopted, *_bench(data, searched, learner, on_progress), sizes, exhaustive)

    trials = _run(search, on_progress)
    if exhaustive:
        groups = data.keys if search.plan.scheme == "groups" else None
        tested, losses = search.judge.tested, np.array([trial.losses for trial in trials])
        flattery = honest.optimism(
            losses, data.y[tested], None if groups is None else groups[tested]
        )
        honest_score = min(trials[0].score, max(trial.score for trial in trials) - flattery)
        honest_score = max(honest_score, 0.0) if data.labels else honest_score
    else:
        honest_score = _nested_score(search, searched, on_progress)
    return _report(search, trials, honest_score)


def summary(report: Report) -> dict[str, Cell]:
    classes, best = report.data["metric"] == "accuracy", report.data["ranking"][0]
    shown = metrics.score_format(classes)
    return {
        "rows": report.data["rows"],
        metrics.score_title(classes): format(best["score"], shown),
        "honest": format(report.data["honest_score"], shown),
        "features": ", ".join(best["features"]),
    }


def _bench(
    data: Dataset, experiment: Experiment, learner: Learner, on_progress: OnProgress
) -> tuple[Plan, Judge]:
    plan = plan_for(data, experiment)
    criterion = aicc.aicc_for(data, learner) if experiment.rank == "aicc" else None
    return plan, judge_for(plan, learner, criterion, on_progress)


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


def _nested_score(search: _Search, experiment: Experiment, on_progress: OnProgress) -> float:
    """Forward selection picks what to try next by these very folds, so resampling would flatter."""
    learner, splits = search.judge.learner, search.plan.splits(experiment.seed)[:DEFAULT_FOLDS]
    inner, done = replace(experiment, cv=3, repeats=None), 0

    def tell(_: Progress) -> None:
        on_progress(Progress("Checking the choice", done, len(splits)))

    def choose(rows: Ints) -> Subset:
        nonlocal done
        _, judge = _bench(search.data.take(np.sort(rows)), inner, learner, tell)
        trials = [
            one for one in forward(judge, search.sizes, tell) if search.sizes.fits(one.subset)
        ]
        done += 1
        return min(trials, key=lambda trial: trial.rank).subset if trials else ()

    try:
        return honest.nested_score(search.data, learner, splits, choose)
    except SettingError:  # too few rows to fold again
        return math.nan


def _report(search: _Search, trials: list[Trial], honest_score: float | None) -> Report:
    """With no `honest_score`, the search is still going."""
    data, best, classes = search.data, trials[0], bool(search.data.labels)
    ranking = _ranking(search, trials)
    baseline = metrics.mean_score(
        [
            metrics.score(fold.y_test, metrics.baseline(fold.y_train, len(fold.y_test)))
            for fold in search.judge.folds
        ]
    )
    score, base = (metrics.score_text(value, classes) for value in (best.score, baseline))
    headline = f"Best of {words.count(len(trials), 'subset')}"
    headline += " so far" if honest_score is None else ""
    headline += f": {words.listing(search.names(best.subset))}, {score}."
    if honest_score is not None and not math.isnan(honest_score):
        headline += f" Allowing for the pick, expect {metrics.score_text(honest_score, classes)}."
    folds = len(search.judge.folds) // len(search.plan.seeds)
    account = data.account(f"{len(data):,} in {words.count(folds, 'fold')}")
    page = view(
        "Ranking",
        [_grid(search, ranking), Prose((account,), "quiet")],
        "Subsets marked = cannot be told from the best, so prefer the simplest or cheapest of "
        "them. The best of many scores flatters; the headline says what to expect on new rows.",
    )
    finished = honest_score is not None
    return Report(
        headline=f"{headline} The baseline gets {base}.",
        views=(page,),
        checks=(_UNFINISHED,)
        if honest_score is None
        else _checks(search, best, honest_score, baseline),
        notes=(*data.notes, *encoding_notes(data), *_notes(search)),
        data={
            "rows": len(data),
            "row_counts": data.row_counts(),
            "target": data.target,
            "metric": metrics.metric_name(data.y),
            "method": "exhaustive" if search.exhaustive else "forward",
            "ranking": ranking if finished else ranking[:_MOST_LINES],
            "honest_score": honest_score,
            "baseline": baseline,
        },
        score=Score(metrics.metric_name(data.y), best.score, score) if finished else None,
    )


def _ranking(search: _Search, trials: list[Trial]) -> list[dict[str, Any]]:
    entries = [{"features": search.names(one.subset), "score": one.score} for one in trials]
    if search.judge.aicc is None:
        tied = honest.ties(np.array([trial.losses for trial in trials]))
        return [entry | {"tied": tie} for entry, tie in zip(entries, tied.tolist(), strict=True)]
    values = np.array([trial.aicc for trial in trials])
    weights = aicc.akaike_weights(values).tolist()
    return [
        entry | {"tied": value - trials[0].aicc <= aicc.TIE, "aicc": value, "weight": weight}
        for entry, value, weight in zip(entries, values.tolist(), weights, strict=True)
    ]


def _grid(search: _Search, ranking: list[dict[str, Any]]) -> Grid:
    classes, shown = bool(search.data.labels), ranking[:_MOST_LINES]
    title = metrics.score_title(classes)
    columns = {title: "score"} | ({"AICc": "aicc", "weight": "weight"} if search.judge.aicc else {})
    return Grid(
        sampled_title("Subsets", len(shown), len(ranking)) + " (= ties with the best)",
        ("", *columns, "features"),
        tuple(
            ("=" * one["tied"], *map(one.get, columns.values()), ", ".join(one["features"]))
            for one in shown
        ),
        {title: metrics.score_format(classes), "AICc": ".1f", "weight": ".2f"},
        tuple(replace(search.experiment, features=tuple(one["features"])) for one in shown),
        frozenset(at for at, one in enumerate(shown) if one["tied"]),
    )


def _checks(search: _Search, best: Trial, honest_score: float, baseline: float) -> tuple[str, ...]:
    found, data, tested = [], search.data, search.judge.tested
    y = data.y[tested]
    if (
        not math.isnan(honest_score)
        and metrics.interval(honest_score, y, best.losses)[0] <= baseline
    ):
        found.append("Allowing for the pick, the best subset is no better than the baseline.")
    found += checks.giveaways(data)
    if (twins := checks.twinned(data, search.plan.splits(search.plan.seeds[0]))) is not None:
        rows = words.count(int(twins.sum()), "test row has", "test rows have")
        found.append(f"{rows} a twin in the training rows, which flatters every score here.")
    return (*found, *([] if best.converged else [checks.NOT_CONVERGED]))


def _notes(search: _Search) -> Iterator[str]:
    if not search.exhaustive:
        count = search.sizes.count()
        many = f"{count:,}" if count < 10**9 else "Over a billion"
        yield f"{many} subsets are too many to try, so this is forward selection."
