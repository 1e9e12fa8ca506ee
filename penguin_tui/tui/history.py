"""Every run with its settings and score, and the pages that list and compare them."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from penguin_tui.registry import Value
from penguin_tui.render.page import Page
from penguin_tui.report import Cell, Figure, Grid, Prose, Report, Score
from penguin_tui.spec import Experiment
from penguin_tui.table.roles import features_of
from penguin_tui.table.table import Table

_PASSING_SECONDS = 2.0
"""A result that a live change replaces this soon was only on the way to another."""
_MANY_LOOKS = 5
_MOST_ATTEMPTS = 8
Params = tuple[tuple[str, Value], ...]


@dataclass(frozen=True)
class Run:
    experiment: Experiment
    score: Score
    data: str
    """A digest of the file as it was then."""
    time: float
    passing: bool = False

    @property
    def identity(self) -> tuple[Experiment, str, str]:
        return self.experiment, self.data, self.score.text


def merged(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Oldest first, with a repeated run once, at its latest time."""
    latest: dict[object, Run] = {}
    for run in sorted(runs, key=lambda run: run.time):
        earlier = latest.pop(run.identity, run)
        stayed_before = earlier.time < run.time and not earlier.passing
        latest[run.identity] = replace(run, passing=False) if stayed_before else run
    return tuple(latest.values())


@dataclass
class History:
    runs: tuple[Run, ...] = ()
    data: str = ""
    pinned: Run | None = None
    _passable: Run | None = field(default=None, repr=False)

    def record(self, experiment: Experiment, report: Report, live: bool) -> None:
        score = report.score or Score("", None, report.headline.partition(": ")[2] or "by group")
        if score.value is not None and not math.isfinite(score.value):  # JSON has no NaN
            score = replace(score, value=None)
        now, runs = time.time(), list(self.runs)
        if runs and runs[-1] == self._passable and now - runs[-1].time < _PASSING_SECONDS and live:
            runs[-1] = replace(runs[-1], passing=True)
        run = Run(replace(experiment, views=(), axes=(), attempts=()), score, self.data, now)
        repeats = [r for r in runs if r.identity == run.identity]
        self._passable = run if live and all(r.passing for r in repeats) else None
        self.runs = (*(r for r in runs if r not in repeats), run)

    def listed(self, every: bool) -> list[Run]:
        return [run for run in reversed(self.runs) if every or not run.passing]

    def attempts(self, table: Table, experiment: Experiment) -> tuple[tuple[str, Params], ...]:
        """For a leaderboard, the models that the user has tried on the same question."""
        if experiment.action != "compare":
            return ()

        def question(each: Experiment) -> tuple[object, ...]:
            return each.target, each.task, each.where, each.missing, each.by

        features = features_of(table, replace(experiment, action="train"))
        tried = [run.experiment for run in self.listed(False) if run.data == self.data]
        same = [
            (each.model, each.params)
            for each in tried
            if (each.action, each.features, question(each))
            == ("train", features, question(experiment))
        ]
        return tuple(dict.fromkeys(same))[:_MOST_ATTEMPTS][::-1]

    def flattery(self) -> tuple[str, ...]:
        """A warning once the latest run's test rows have judged many runs."""
        looks = Counter(run.score.test_set for run in self.runs if run.data == self.data)
        latest = self.runs[-1].score.test_set if self.runs else ""
        if not latest or looks[latest] < _MANY_LOOKS:
            return ()
        return (
            f"{looks[latest]} runs were scored on the same test rows, so the best of them "
            "flatters. Confirm it on another split.",
        )

    def page(self, every: bool, cursor: int) -> Page:
        runs = self.listed(every)
        if not runs:
            return Page("No runs yet. Press t to train or c to cluster.", ())
        rows = tuple(
            (self._score(run), _model(run.experiment), _question(run.experiment), _clock(run.time))
            for run in runs
        )
        strong = frozenset(index for index, run in enumerate(runs) if run == self.pinned)
        links = tuple(run.experiment for run in runs)
        figures: list[Figure] = [
            Grid("", ("score", "model", "question", "when"), rows, links=links, strong=strong)
        ]
        here = runs[min(cursor, len(runs) - 1)]
        other = self.pinned or runs[0]
        if here != other:
            figures.append(self._differences(here, other, "pinned" if self.pinned else "latest"))
        if folded := len(self.runs) - len(runs):
            figures.append(Prose((f"All lists {folded} more that you stepped past.",), "quiet"))
        stale = ("Stale scores are from before the file changed.",) * any(
            r.data != self.data for r in runs
        )
        return Page("", tuple(figures), (*self.flattery(), *stale))

    def _score(self, run: Run) -> str:
        return run.score.text if run.data == self.data else f"stale {run.score.text}"

    def _differences(self, here: Run, other: Run, name: str) -> Grid:
        ours, theirs = _settings(here.experiment), _settings(other.experiment)
        rows: list[tuple[Cell, ...]] = [("score", self._score(here), self._score(other))]
        for setting in ours | theirs:
            a, b = ours.get(setting, "default"), theirs.get(setting, "default")
            if a != b:
                rows.append((setting, _spelled(a, b), _spelled(b, a)))
        return Grid("", ("what differs", "this run", name), tuple(rows))


def _settings(experiment: Experiment) -> dict[str, object]:
    settings = asdict(experiment)
    return settings | dict(settings.pop("params"))


def _spelled(value: object, other: object) -> str:
    """A setting; of a list, only what the other run lacks."""
    if isinstance(value, tuple):
        extra = [str(item) for item in value if not isinstance(other, tuple) or item not in other]
        return ", ".join(extra) or "–"
    return "none" if value is None else str(value)


def _model(experiment: Experiment) -> str:
    if experiment.action == "cluster":
        return f"k-means k={experiment.k or 'auto'}"
    return experiment.short_label if experiment.action == "train" else experiment.action


def _question(experiment: Experiment) -> str:
    features = f"{len(experiment.features or ())} features"
    if experiment.action == "cluster":
        return features + ", filtered" * bool(experiment.where)
    return f"{experiment.target}, split {experiment.seed}, {features}" + ", filtered" * bool(
        experiment.where
    )


def _clock(moment: float) -> str:
    today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M" if today else "%d %b", time.localtime(moment))
