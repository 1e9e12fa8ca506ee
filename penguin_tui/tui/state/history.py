"""Every run, with its steps, its request and its score."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from penguin_tui.data.editing import with_names
from penguin_tui.data.roles import features_of
from penguin_tui.data.steps import Steps
from penguin_tui.data.subset import Subset
from penguin_tui.errors import PenguinError
from penguin_tui.results.report import Score
from penguin_tui.spec.model_entry import Params
from penguin_tui.spec.requests import Request, SupervisedRequest, TrainRequest

_PASSING_SECONDS = 2.0
"""A result that a live change replaces this soon was only on the way to another."""
_MANY_LOOKS = 5
_MOST_ATTEMPTS = 8


@dataclass(frozen=True)
class Run:
    request: Request
    steps: Steps
    score: Score
    data: str
    """A digest of the file as it was then."""
    time: float
    passing: bool = False

    @property
    def identity(self) -> object:
        return self.request, self.steps, self.data, self.score.test_file, self.score.text

    @property
    def test_file(self) -> str | None:
        return self.request.test_file if isinstance(self.request, TrainRequest) else None


@dataclass
class History:
    data: str = ""
    """A digest of the file as it is now."""
    test_files: dict[str | None, str] = field(default_factory=dict)
    """A digest of each test file as it is now, by its path."""
    pinned: Run | None = None
    unsaved: list[Run] = field(default_factory=list)
    _runs: dict[object, Run] = field(default_factory=dict, repr=False)
    _looks: dict[tuple[str, str], set[object]] = field(default_factory=dict, repr=False)
    """The runs that were scored on each set of test rows."""
    _passable: Run | None = field(default=None, repr=False)

    @property
    def runs(self) -> list[Run]:
        """The oldest comes first. A repeated run stands once, at its latest time."""
        return list(self._runs.values())

    def add(self, run: Run) -> None:
        earlier = self._runs.pop(run.identity, run)
        stayed_before = earlier.time < run.time and not earlier.passing
        self._runs[run.identity] = replace(run, passing=False) if stayed_before else run
        self._looks.setdefault((run.score.test_set, run.data), set()).add(run.identity)

    def record(self, request: Request, steps: Steps, score: Score, live: bool) -> None:
        if score.value is not None and not math.isfinite(score.value):  # JSON has no NaN
            score = replace(score, value=None)
        run, last = Run(request, steps, score, self.data, time.time()), self._passable
        changed = [run]
        if live and last and run.time - last.time < _PASSING_SECONDS:
            changed.insert(0, replace(last, passing=True))
        for each in changed:
            earlier = self._runs.get(each.identity)
            self.add(each)
        self._passable = run if live and (earlier is None or earlier.passing) else None
        self.unsaved += changed
        self.test_files[run.test_file] = score.test_file

    def rename(self, subset: Subset, names: Mapping[str, str]) -> None:
        """Give these columns their new names in every run. `subset` is of the runs' file."""

        @cache
        def renamed(steps: Steps) -> Steps:
            return with_names(subset, steps, names)

        runs, pinned, self._runs, self._passable = self.runs, self.pinned, {}, None
        self._looks.clear()
        for old in runs:
            run = old
            with suppress(PenguinError):  # a run on an earlier file may not fit this one
                request = old.request.with_columns(lambda name: names.get(name, name))
                run = replace(old, request=request, steps=renamed(old.steps))
            self.add(run)
            self.unsaved += [run] if run != old else []
            self.pinned = run if old == pinned else self.pinned

    def is_stale(self, run: Run) -> bool:
        """Whether the file, or its test file, has changed since the run."""
        tested = run.score.test_file
        return run.data != self.data or tested not in ("", self.test_files.get(run.test_file))

    def listed(self, every: bool) -> list[Run]:
        return [run for run in reversed(self.runs) if every or not run.passing]

    def at(self, every: bool, cursor: int) -> Run | None:
        runs = self.listed(every)
        return runs[min(cursor, len(runs) - 1)] if runs else None

    def attempts(self, subset: Subset, request: SupervisedRequest) -> list[tuple[str, Params]]:
        """The latest models that the user has trained on the same question."""

        def question(each: SupervisedRequest) -> tuple[object, ...]:
            return each.target, each.task, each.missing, each.by

        asked = features_of(subset.table, request), question(request), subset.steps, self.data
        same = [
            (each.model, each.params)
            for run in self.listed(False)
            if isinstance(each := run.request, TrainRequest)
            and (each.features, question(each), run.steps, run.data) == asked
        ]
        return list(dict.fromkeys(same))[:_MOST_ATTEMPTS][::-1]

    def reuse_warning(self) -> tuple[str, ...]:
        """A warning once the latest run's test rows have judged many runs."""
        latest = next(reversed(self._runs.values())).score.test_set if self._runs else ""
        looks = len(self._looks.get((latest, self.data), ()))
        if not latest or looks < _MANY_LOOKS:
            return ()
        return (
            f"{looks} runs were scored on the same test rows, so the best of them "
            "flatters. Confirm it on another split.",
        )
