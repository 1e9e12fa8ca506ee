"""Every run with its settings and score, and the pages that list and compare them."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from penguin_tui.registry import Value
from penguin_tui.render.page import Page
from penguin_tui.report import Cell, Figure, Grid, Prose, Report, Score
from penguin_tui.spec import Experiment, Kind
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
    kinds: tuple[tuple[str, Kind], ...] = ()
    """Those of its columns, which the user may have changed since."""

    @property
    def identity(self) -> object:
        return self.experiment, self.data, self.kinds, self.score.text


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

    def record(self, table: Table, experiment: Experiment, report: Report, live: bool) -> None:
        score = report.score or Score("", None, report.headline.partition(": ")[2] or "by group")
        if score.value is not None and not math.isfinite(score.value):  # JSON has no NaN
            score = replace(score, value=None)
        now, runs = time.time(), list(self.runs)
        if runs and runs[-1] == self._passable and now - runs[-1].time < _PASSING_SECONDS and live:
            runs[-1] = replace(runs[-1], passing=True)
        run = Run(replace(experiment, views=(), axes=(), attempts=()), score, self.data, now)
        names = filter(None, (experiment.target, experiment.time, *(experiment.features or ())))
        run = replace(run, kinds=tuple((name, table.columns[name].kind) for name in names))
        repeats = [r for r in runs if r.identity == run.identity]
        self._passable = run if live and all(r.passing for r in repeats) else None
        self.runs = (*(r for r in runs if r not in repeats), run)

    def listed(self, every: bool) -> list[Run]:
        return [run for run in reversed(self.runs) if every or not run.passing]

    def at(self, every: bool, cursor: int) -> Run | None:
        runs = self.listed(every)
        return runs[min(cursor, len(runs) - 1)] if runs else None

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
        header = ("score", "model", "target", "split", "features", "when", "filters")
        rows = tuple((self._score(run), *_described(run)) for run in runs)
        width = len(header) - (not any(run.experiment.where for run in runs))
        header_shown, rows = header[:width], tuple(row[:width] for row in rows)
        strong = frozenset(index for index, run in enumerate(runs) if run == self.pinned)
        links = tuple(run.experiment for run in runs)
        figures: list[Figure] = [
            Grid("", header_shown, rows, links=links, strong=strong, wraps=False)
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
        text = run.score.text.rpartition(", silhouette ")[2]  # the model's column has k
        text = text if text == run.score.text else f"silh. {text}"
        return text if run.data == self.data else f"stale {text}"

    def _differences(self, here: Run, other: Run, name: str) -> Grid:
        ours, theirs = _settings(here), _settings(other)
        rows: list[tuple[Cell, ...]] = [("score", self._score(here), self._score(other))]
        for setting in ours | theirs:
            a, b = ours.get(setting, "default"), theirs.get(setting, "default")
            if a != b and (not setting.startswith("kind of ") or "default" not in (a, b)):
                rows.append((setting, _spelled(a, b), _spelled(b, a)))
        return Grid("", ("what differs", "this run", name), tuple(rows))


def _settings(run: Run) -> dict[str, object]:
    settings, kinds = asdict(run.experiment), {f"kind of {name}": kind for name, kind in run.kinds}
    return settings | dict(settings.pop("params")) | kinds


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


def _described(run: Run) -> tuple[Cell, ...]:
    each = run.experiment
    question = (None, None) if each.action == "cluster" else (each.target, each.seed)
    return (
        _model(each),
        *question,
        len(each.features or ()),
        _clock(run.time),
        " & ".join(each.where),
    )


def _clock(moment: float) -> str:
    today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M" if today else "%d %b", time.localtime(moment))
