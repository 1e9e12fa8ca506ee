"""The score as something else changes: the split, the main setting, or the number of rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.figures import costly_view
from penguin_tui.learn.fit import Fold, Round, cross_validate, over_rounds
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.splitters import Split
from penguin_tui.learn.train.evaluate import score_rounds
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Curves, Figure, Floats, Grid, Histogram, Prose, Series
from penguin_tui.results.report import OnProgress, View
from penguin_tui.results.scores import ACCURACY, Metric
from penguin_tui.spec.display import Display
from penguin_tui.spec.model_entry import Setting, Value
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import TrainRequest

_MORE_SPLITS, _MORE_BIG_SPLITS = 50, 10
_MOST_BINS = 20
_MOST_FOLDS = 5
_MOST_TUNING_ROWS = 20_000
_SHARES_OF_ROWS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
Pair = tuple[float, float]
"""A test score and a train score."""


def splits(display: Display, evaluation: Evaluation, on_progress: OnProgress) -> View | None:
    plan, rounds = evaluation.plan, evaluation.rounds
    if (plan.validation.is_single and not plan.is_random) or not has_fold_scores(evaluation):
        return None

    def figures() -> list[Figure]:
        mean = evaluation.mean
        if plan.validation.is_single:
            total = _MORE_BIG_SPLITS if plan.data.is_big else _MORE_SPLITS
            seeds = range(plan.seeds.stop, plan.seeds.start + total)
            mean = over_rounds(
                [*rounds, *score_rounds(plan, evaluation.learner, seeds, on_progress)]
            )
        low, middle, high = (
            plan.data.metric.number(float(summarise(mean.fold_scores)))
            for summarise in (np.nanmin, np.nanmean, np.nanmax)
        )
        moved = plan.data.metric.title
        lead = f"The luck of the split moves {moved} from {low} to {high}, around {middle}."
        return [Prose((lead,), "lead"), distribution(evaluation, mean)]

    return costly_view(
        display,
        "Splits",
        figures,
        "The same model, trained and tested on different rows. "
        "A difference between two models that is smaller than this spread may be luck.",
    )


def has_fold_scores(evaluation: Evaluation) -> bool:
    """A fold of one row has no R²."""
    return not np.isnan(evaluation.mean.fold_scores).all()


def distribution(evaluation: Evaluation, mean: Round) -> Histogram:
    tests = np.array([score for score in mean.fold_scores if not math.isnan(score)])
    low, high, bins = tests.min(), tests.max(), min(_MOST_BINS, max(5, len(tests) // 2))
    if (
        evaluation.data.metric == ACCURACY
    ):  # accuracy moves in steps of one row, and bins that straddle them look ragged
        step = 1 / len(evaluation.plan.first[0].test)
        steps = round((high - low) / step) + 1
        width = math.ceil(steps / bins)
        edges = low + step * (np.arange(math.ceil(steps / width) + 1) * width - 0.5)
    else:
        edges = np.linspace(low, max(high, low + max(1e-3, abs(low) * 1e-3)), bins + 1)
    counts = np.histogram(np.clip(tests, edges[0], edges[-1]), edges)[0]
    return Histogram(
        words.count(len(tests), "fold" if evaluation.plan.folds else "split"),
        evaluation.data.metric.title,
        edges,
        counts[None, :],
        marks=(("baseline", mean.scores.baseline), ("mean", float(tests.mean()))),
    )


def tuning(
    request: TrainRequest, display: Display, evaluation: Evaluation, on_progress: OnProgress
) -> View | None:
    assert request.task is not None
    setting = MODELS[request.model].main_setting(request.task)
    if setting is None:
        return None
    return costly_view(
        display,
        "Tuning",
        partial(_tuning, request, setting, evaluation, on_progress),
        "Where the train score goes on rising and the test score does not, the model overfits. "
        "A setting picked for its test score makes that score a little too good.",
    )


def _tuning(
    request: TrainRequest, setting: Setting, evaluation: Evaluation, on_progress: OnProgress
) -> list[Figure]:
    evaluation = evaluation.with_goal(evaluation.telling_goal)
    data, current = evaluation.data, request.value_of(setting)
    steps = sorted({*setting.steps, current}, key=_step_order)
    whole = evaluation.plan.first[:_MOST_FOLDS]
    parts = [one.sampled(_MOST_TUNING_ROWS, _MOST_TUNING_ROWS) for one in whole]
    folds = [Fold(data, split).prepared(evaluation.learner) for split in parts]
    tried = [request.with_param(setting.name, step) for step in steps]
    learners = [learner_for(one) for one in tried]
    pairs = map_all(partial(_mean_scores, folds), learners, "Tuning", on_progress, data.is_big)
    names = tuple("none" if step is None else _step_text(step) for step in steps)
    shown, at = data.metric.spec, steps.index(current)
    grid = Grid(
        "",
        (setting.label, "test", "train"),
        tuple(
            (name, *(None if math.isnan(score) else score for score in pair))
            for name, pair in zip(names, pairs, strict=True)
        ),
        {"test": shown, "train": shown},
        tuple(tried),
        frozenset({at}),
        start=at,
    )
    curves = _curves(evaluation, setting.label, np.arange(len(steps), dtype=float), pairs)
    notes = _on_some_folds(evaluation)
    if len(parts[0].train) < len(whole[0].train):
        notes.append(f"On a random sample of {_MOST_TUNING_ROWS:,} training rows.")
    curves = replace(curves, mark=("now", float(at)), x_labels=names)
    lead = _best_step(data.metric, setting.label, names, [test for test, _ in pairs], at)
    return [
        Prose((lead,), "lead"),
        grid,
        curves,
        *([Prose(tuple(notes), "quiet")] if notes else []),
    ]


def _best_step(
    metric: Metric, label: str, names: Sequence[str], tests: list[float], now: int
) -> str:
    merits = np.nan_to_num(list(map(metric.merit, tests)), nan=-math.inf)
    best = int(merits.argmax())
    if merits[best] <= merits[now]:
        return f"{label} {names[now]} tests as well as any, with {metric.text(tests[now])}."
    scores = f"{metric.text(tests[best])}, against {metric.number(tests[now])} now"
    return f"{label} {names[best]} tests best: {scores}."


def _step_order(step: Value) -> float:
    return step if isinstance(step, int | float) else math.inf


def _step_text(step: Value) -> str:
    return f"{step:g}" if isinstance(step, float) else str(step)


def growth(display: Display, evaluation: Evaluation, on_progress: OnProgress) -> View:
    def figures() -> list[Figure]:
        judged = evaluation.with_goal(evaluation.telling_goal)
        data, random = judged.data, np.random.default_rng(0)
        parts = [Split(random.permutation(a), b) for a, b in evaluation.plan.first[:_MOST_FOLDS]]
        most = min(len(split.train) for split in parts)
        sizes = sorted({min(most, max(2, round(share * most))) for share in _SHARES_OF_ROWS})
        work = partial(_scores_with_rows, data, evaluation.learner, parts)
        pairs = map_all(work, sizes, "Growing", on_progress, data.is_big)
        curves = _curves(judged, "training rows", np.array(sizes, dtype=float), pairs)
        notes = _on_some_folds(evaluation)
        lead = _last_doubling(judged, sizes, [test for test, _ in pairs])
        return [Prose((lead,), "lead"), curves, *([Prose(tuple(notes), "quiet")] if notes else [])]

    return costly_view(
        display,
        "Growth",
        figures,
        "If the test score is still climbing at the right edge, more rows would help. "
        "If both lines have levelled off together, only better features or another model will.",
    )


def _last_doubling(evaluation: Evaluation, sizes: list[int], tests: list[float]) -> str:
    metric, held_out = evaluation.data.metric, evaluation.held_out
    half = int(np.abs(np.array(sizes) - sizes[-1] / 2).argmin())
    if sizes[half] == sizes[-1] or math.isnan(gain := metric.merit(tests[-1] - tests[half])):
        return "There are too few rows to tell what more would give."
    low, high = evaluation.plan.interval(held_out.score, held_out.losses)
    # The same rows test both, so half the usual margin is enough to tell a rise.
    verdict = "More rows may well help" if gain > (high - low) / 4 else "More rows promise little"
    before, after = metric.text(tests[half]), metric.number(tests[-1])
    return f"{verdict}: {sizes[half]:,} give {before}, and {sizes[-1]:,} give {after}."


def _scores_with_rows(data: Dataset, learner: Learner, parts: list[Split], size: int) -> Pair:
    fewer = [Split(train[:size], test) for train, test in parts]
    return _mean_scores([Fold(data, split) for split in fewer], learner)


def _mean_scores(folds: list[Fold], learner: Learner) -> Pair:
    try:
        return cross_validate(learner, folds, score_train=True).round.scores[:2]
    except SettingError:  # such as more neighbours than rows: the curve has no point there
        return math.nan, math.nan


def _curves(evaluation: Evaluation, x_title: str, x: Floats, pairs: list[Pair]) -> Curves:
    test, train = np.array(pairs).T
    known, title = np.isfinite(test), evaluation.data.metric.title
    series = (
        Series("test", x[known], test[known]),
        Series("train", x[known], train[known]),
        Series("baseline", x[[0, -1]], np.full(2, evaluation.rounds[0].scores.baseline), "guide"),
    )
    return Curves(f"Score by {x_title}", x_title, title, series)


def _on_some_folds(evaluation: Evaluation) -> list[str]:
    return (
        [f"On the first {_MOST_FOLDS} folds."] if len(evaluation.plan.first) > _MOST_FOLDS else []
    )
