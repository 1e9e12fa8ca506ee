"""Rank many models, and report on how much better any could do."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.learn import metrics
from penguin_tui.learn.checks import giveaways
from penguin_tui.learn.compare.bench import Result
from penguin_tui.learn.compare.board import Board
from penguin_tui.learn.compare.ceiling import Ceiling, Verdict, estimate
from penguin_tui.learn.compare.contest import hold
from penguin_tui.learn.compare.views import (
    ceiling_text,
    ceiling_view,
    leaderboard_view,
    records_view,
)
from penguin_tui.learn.pipeline import encoding_notes
from penguin_tui.learn.prepare import digest
from penguin_tui.learn.selection import Selection
from penguin_tui.report import Cell, OnProgress, Report, Score
from penguin_tui.spec import Experiment

_VERDICTS: dict[Verdict, str] = {
    "near the limit": "this is near the limit of these features",
    "room left": "there is room left for a better model",
    "too few rows": "too few rows to tell if there is room left",
    "too many twins": "too many repeated rows to tell if there is room left",
    "too little time": "too little time to tell; raise the budget",
}


def report(selection: Selection, experiment: Experiment, on_progress: OnProgress) -> Report:
    evidence = hold(selection, experiment, on_progress, _so_far)
    board, ceiling = evidence.board, estimate(evidence)
    ranking, interval = _so_far(board), ceiling_text(ceiling.low, ceiling.high, board.classes)
    score = ranking.score
    if score and experiment.by:  # the groups' headline is made of these
        score = replace(score, text=f"{score.text}, ceiling {interval}")
    return replace(
        ranking,
        headline=f"Best: {_best(board)}. Ceiling {interval}: {_VERDICTS[ceiling.verdict]}.",
        views=(*ranking.views, ceiling_view(evidence, ceiling)),
        checks=tuple(_checks(board, ceiling)),
        data={**ranking.data, "ceiling": vars(ceiling) | {"reach": ceiling.reach._asdict()}},
        score=score,
    )


def summary(report: Report) -> dict[str, Cell]:
    best, ceiling = report.data["leaderboard"][0], report.data["ceiling"]
    classes = "accuracy" in best
    return {
        "best": format(best["accuracy" if classes else "r2"], metrics.score_format(classes)),
        "ceiling": ceiling_text(ceiling["low"], ceiling["high"], classes),
        "verdict": ceiling["verdict"],
        "rows": report.data["rows"]["used"],
        "model": best["model"],
    }


def _best(board: Board) -> str:
    best, baseline = board.ranked[0], board.results[0]
    text = f"{best.contender.name}, {metrics.score_text(best.score, board.classes)}"
    if best is baseline:
        return text
    return f"{text} (baseline {baseline.score:z{metrics.score_format(board.classes)}})"


def _so_far(board: Board) -> Report:
    bench, data, best = board.bench, board.bench.data, board.ranked[0]
    fits = len(bench.splits) * len(bench.plan.seeds)
    test_set = digest(data.target, str(fits), data.positions[bench.tested], bench.actual)
    text = metrics.score_text(best.score, board.classes)
    tried = words.count(len(board.results), "model")
    return Report(
        headline=f"Best of {tried} so far: {_best(board)}. The ceiling needs the rest.",
        views=(leaderboard_view(board), records_view(board)),
        notes=(*data.notes, *encoding_notes(data), *_sample_notes(board)),
        data=_data(board),
        score=Score(metrics.metric_name(data.y), best.score, text, test_set),
    )


def _sample_notes(board: Board) -> Iterator[str]:
    if "unsampled" in board.bench.data.left_out:
        yield "A larger budget takes more rows. An adopted model gets more, so its score moves."


def _data(board: Board) -> dict[str, Any]:
    data = board.bench.data
    metric, loss = metrics.metric_name(data.y), "log_loss" if board.classes else "rmse"

    def entry(result: Result) -> dict[str, Any]:
        run = result.contender.experiment
        assert run is not None
        return {
            "model": run.model_label,
            "name": run.model,
            "params": dict(run.params),
            metric: result.score,
            loss: board.losses[result],
            "interval": [float(end) for end in board.interval(result)],
            f"{loss}_error": board.loss_error(result),
            "tied": result in board.tied,
            "own": result.contender.own,
            "attempt": board.results.index(result) + 1,
            "seconds": result.seconds,
        }

    entries = {result: entry(result) for result in board.ranked}
    ensemble = None
    if board.ensembles:
        last = board.ensembles[-1]
        members = [entries[one]["model"] for one in last.members]
        ensemble = {"members": members, metric: last.score, loss: last.loss}
    return {
        "target": data.target,
        "features": data.names,
        "rows": data.row_counts(),
        "validation": board.bench.plan.scheme,
        "folds": len(board.bench.splits),
        "leaderboard": list(entries.values()),
        "failed": [{"model": name, "reason": reason} for name, reason in board.failures],
        "ensemble": ensemble,
        "ceiling": None,
    }


def _checks(board: Board, ceiling: Ceiling) -> Iterator[str]:
    data, folds = board.bench.data, len(board.bench.splits)
    if board.results[0] in board.tied and len(board.results) > 1:
        yield "No model beats the baseline by more than luck could."
    yield from giveaways(data)
    if ceiling.twins:
        yield (
            f"{words.count(ceiling.twins, 'test row has', 'test rows have')} a twin in the "
            "training rows, which flatters models that memorise; the ceiling allows for it."
        )
    if board.classes:
        counts = np.bincount(data.y)
        if rare := [f'"{data.labels[at].name}"' for at in np.flatnonzero(counts < folds)]:
            verb = "is" if len(rare) == 1 else "are"
            yield f"{words.listing(rare)} {verb} too rare to be in each of {folds} folds."
