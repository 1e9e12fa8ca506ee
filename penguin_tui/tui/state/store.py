"""The workspace on disk: for each table, a private file of choices and a log of runs."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from platformdirs import user_state_path

from penguin_tui import words
from penguin_tui.data.formats.unpack import file_digest, is_on_disk, path_of
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError, ReadError
from penguin_tui.export.files import write_whole
from penguin_tui.spec.options import changed_values
from penguin_tui.spec.source import Source
from penguin_tui.tui.state.history import Run
from penguin_tui.tui.state.stored import (
    NOT_UNDERSTOOD,
    WORKSPACE_VERSION,
    Choices,
    Json,
    choices_from_json,
    from_version_1,
    run_from_json,
    run_to_json,
    updated,
)

_LOCK_SECONDS = 5


def _file_of(source: Source | None) -> Path | None:
    return path_of(source).resolve() if source and is_on_disk(source) else None


def data_digest(source: Source | None) -> str:
    """A digest that changes when the file does, or the way it is read."""
    path = _file_of(source)
    if source is None or path is None:
        return ""
    overrides = changed_values(replace(source, path=None, kinds=()), Source())
    return file_digest(path, json.dumps(overrides, sort_keys=True))


def store_path(source: Source | None) -> Path | None:
    """Piped data and DataFrames have no file, and so no stored workspace."""
    if source is None or (file := _file_of(source)) is None:
        return None
    # The bundled files move with the installation, so they go by name.
    name = os.fsencode(file if source.path else file.name) + f"\n{source.sheet or ''}".encode()
    folder = user_state_path("penguin-tui", appauthor=False)
    return folder / f"{hashlib.sha256(name).hexdigest()[:24]}.json"


class Store:
    """It saves in a thread of its own. Runs are only ever appended, so no save costs more."""

    def __init__(self, path: Path | None, warn: Callable[[str], object]) -> None:
        self.path, self._warn, self._warned = path, warn, False
        self._stored: Json = {}
        self._loaded: Choices | None = None
        self._choices: Choices | None = None
        self._runs: list[Json] = []
        """The runs that have yet to be written."""
        self._due = False
        self._saving: threading.Thread | None = None
        self._handover = threading.Lock()

    def load(self, table: Table, fresh: bool) -> tuple[Choices | None, list[Run]]:
        """The stored choices and runs. A fresh start gets none, but keeps the runs on disk."""
        try:
            choices = self._read_choices(self.path, table, fresh) if self.path else None
            runs = [*_logged(self.path), *self._runs] if self.path and not fresh else []
        except (OSError, PenguinError) as error:
            self.path = None  # what cannot be read must not be written over
            self._cannot_save(error)
            return None, []
        understood = []
        for stored in runs:
            with suppress(*NOT_UNDERSTOOD):
                understood.append(run_from_json(stored))
        self._loaded = choices
        return choices, sorted(understood, key=lambda run: run.time)

    def _read_choices(self, path: Path, table: Table, fresh: bool) -> Choices | None:
        try:
            stored, runs = json.loads(path.read_bytes()), list[Json]()
            if stored["version"] > WORKSPACE_VERSION:
                raise ReadError("a newer penguin-tui wrote it")
            if stored["version"] == 1:
                stored, runs = from_version_1(
                    stored, table, cast(Path, _file_of(table.source)).parent
                )
            choices, strange = choices_from_json(stored)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            aside = path.rename(path.with_suffix(f".damaged-{time.time_ns()}"))
            self._warn(f"The stored workspace was damaged, and is set aside as {aside}")
            return None
        self._stored, self._runs = stored, runs
        if strange and not fresh:
            self._warn(
                f"The workspace is back, less what is not understood: {words.listing(strange)}."
            )
        return None if fresh else choices

    def save(self, choices: Choices, runs: list[Run]) -> None:
        """Store the choices and add the runs, unless nothing has changed since the last call."""
        if self.path is None or (not runs and self._choices in (None, choices)):
            self._choices = choices
            return
        with self._handover:
            self._choices, self._due = choices, True
            self._runs += map(run_to_json, runs)
            if self._saving is None:
                self._saving = threading.Thread(
                    target=self._save_due, args=[self.path], daemon=True
                )
                self._saving.start()

    def flush(self, seconds: float | None = None) -> None:
        if saving := self._saving:
            saving.join(seconds)

    def _save_due(self, path: Path) -> None:
        from filelock import FileLock

        while True:
            with self._handover:
                if not self._due or self._choices is None:
                    self._saving = None
                    return
                choices, runs, self._due = self._choices, list(self._runs), False
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with FileLock(path.with_suffix(".lock"), _LOCK_SECONDS, mode=0o600):
                    _append(path, runs)
                    with self._handover:
                        del self._runs[: len(runs)]
                    content = json.dumps(updated(self._stored, self._loaded, choices))
                    write_whole(path, content.encode(), 0o600)
            except (OSError, PenguinError) as error:
                self._cannot_save(error)

    def _cannot_save(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            cause = getattr(error, "strerror", None) or error
            self._warn(f"The workspace cannot be saved ({cause}). Work goes on without it.")


def _logged(path: Path) -> Iterator[Json]:
    with (
        suppress(FileNotFoundError, NotADirectoryError),
        path.with_suffix(".runs").open("rb") as log,
    ):
        for line in log:
            with suppress(ValueError, RecursionError):
                yield json.loads(line)


def _append(path: Path, runs: list[Json]) -> None:
    if not runs:
        return
    descriptor = os.open(path.with_suffix(".runs"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    with open(descriptor, "w") as log:
        # Each run starts its own line, so one that a kill cut short spoils no other.
        log.write("".join(f"\n{json.dumps(run)}" for run in runs))
        log.flush()
        os.fsync(descriptor)
