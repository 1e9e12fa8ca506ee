"""A workspace as JSON, from every version. What cannot be understood is passed over and kept."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from penguin_tui.data.steps import STEPS, Filter, SetKind, Step, Steps, step_from_json
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.results.report import Score
from penguin_tui.spec.options import values_of
from penguin_tui.spec.requests import REQUESTS
from penguin_tui.spec.settings import Settings
from penguin_tui.spec.storing import decoded, type_hints
from penguin_tui.tui.state.history import Run
from penguin_tui.tui.state.workspace import Arrangement

WORKSPACE_VERSION = 2
Json = dict[str, Any]
NOT_UNDERSTOOD = (TypeError, ValueError, LookupError, AttributeError, PenguinError)


@dataclass(frozen=True)
class Choices:
    """All that is stored of a workspace, apart from its runs."""

    settings: Settings
    steps: Steps
    arrangement: Arrangement


def choices_to_json(choices: Choices) -> Json:
    return {
        "settings": choices.settings.values,
        "steps": [step.to_json() for step in choices.steps],
        "arrangement": values_of(choices.arrangement),
    }


def choices_from_json(stored: Json) -> tuple[Choices, list[str]]:
    """The choices, and the names of any that were not understood."""
    settings, arrangement, steps, strange = Settings(), Arrangement(), [], []
    hints = {name: hint for each in REQUESTS.values() for name, hint in type_hints(each).items()}
    for name, value in stored["settings"].items():
        try:
            settings = settings.with_values(**{name: decoded(hints[name], value)})
        except NOT_UNDERSTOOD:
            strange.append(name)
    if "model" in strange:
        settings = settings.with_values(params=())
    for name, value in stored["arrangement"].items():
        try:
            arrangement = replace(
                arrangement, **{name: decoded(type_hints(Arrangement)[name], value)}
            )
        except NOT_UNDERSTOOD:
            strange.append(name)
    for step in stored["steps"]:
        try:
            steps.append(step_from_json(step))
        except NOT_UNDERSTOOD:
            strange.append("a step")
    return Choices(settings, tuple(steps), arrangement), strange


def updated(stored: Json, before: Choices | None, now: Choices) -> Json:
    """What was stored, with the changes since `before`. All else in it stays as it was."""
    result, was = stored | {"version": WORKSPACE_VERSION}, choices_to_json(before) if before else {}
    for part, values in choices_to_json(now).items():
        if part == "steps":
            strange = [step for step in stored.get(part, ()) if step.get("step") not in STEPS]
            result[part] = values + strange
        else:
            kept, old = stored.get(part, {}), was.get(part, {})
            changed = {name: v for name, v in values.items() if name not in old or old[name] != v}
            result[part] = values | kept | changed
    return result


def run_to_json(run: Run) -> Json:
    return values_of(run) | {
        "request": {"action": run.request.action, **values_of(run.request)},
        "steps": [step.to_json() for step in run.steps],
        "score": values_of(run.score),
    }


def run_from_json(stored: Json) -> Run:
    return Run(
        request=decoded(REQUESTS[stored["request"]["action"]], stored["request"]),
        steps=tuple(map(step_from_json, stored["steps"])),
        score=decoded(Score, stored["score"]),
        data=decoded(str, stored["data"]),
        time=decoded(float, stored["time"]),
        passing=decoded(bool, stored.get("passing", False)),
    )


def from_version_1(stored: Json, table: Table, folder: Path) -> tuple[Json, list[Json]]:
    """The choices and the runs of a file that held both, and had no list of steps."""

    def split(holder: Json, name: str) -> Json:
        rest, values = dict(holder), dict(holder["experiment"])
        steps: list[Step] = [
            SetKind(column, kind)
            for column, kind in rest.pop("kinds", ())
            if column not in table.columns or table.columns[column].kind != kind
        ]
        steps += map(Filter, values.pop("where", ()))
        for passing in ("views", "axes", "attempts"):
            values.pop(passing, None)
        if isinstance(values.get("test_file"), str):
            values["test_file"] = _likeliest_path(values["test_file"], folder)
        del rest["experiment"]
        return rest | {name: values, "steps": [step.to_json() for step in steps]}

    choices, runs = split(stored, "settings"), []
    choices["settings"].pop("action", None)
    for run in choices.pop("history", ()):
        try:
            runs.append(split(run, "request"))
        except NOT_UNDERSTOOD:
            runs.append(run)
    return choices, runs


def _likeliest_path(path: str, folder: Path) -> str:
    """Version 1 kept a path as it was typed, most likely in the table's folder or one above it."""
    places = [start / os.path.expanduser(path) for start in (folder, *folder.parents)]
    return os.path.abspath(next(filter(os.path.isfile, places), places[0]))
