"""The workspace on disk: one private, versioned JSON file for each table."""

import hashlib
import json
import os
import threading
import time
import types
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from platformdirs import user_state_path

from penguin_tui.errors import PenguinError
from penguin_tui.export.files import write_whole
from penguin_tui.spec import Experiment, Kind, Source, changed_fields
from penguin_tui.table.unpack import path_of
from penguin_tui.tui.history import Run, merged
from penguin_tui.tui.workspace import Arrangement

VERSION = 1
_LOCK_SECONDS = 5


@dataclass(frozen=True)
class Stored:
    experiment: Experiment
    arrangement: Arrangement
    kinds: tuple[tuple[str, Kind], ...] = ()
    history: tuple[Run, ...] = ()


class _TooNew(PenguinError):
    pass


def _file_of(source: Source | None) -> Path | None:
    is_file = source is not None and source.path != "-" and path_of(source).is_file()
    return path_of(source).resolve() if source and is_file else None


def data_digest(source: Source | None) -> str:
    """Changes when the file does, or the way it is read."""
    path = _file_of(source)
    if source is None or path is None:
        return ""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    overrides = changed_fields(replace(source, path=None, kinds=()), Source())
    digest.update(json.dumps(overrides, sort_keys=True).encode())
    return digest.hexdigest()[:16]


class Store:
    """Saves in a thread of its own. Piped data and DataFrames have no file, so none is kept."""

    def __init__(self, source: Source | None, notify: Callable[[str], object]) -> None:
        self.path: Path | None = None
        self._notify, self._warned = notify, False
        self._pending: Stored | None = None
        self._saving: threading.Thread | None = None
        self._handover = threading.Lock()
        if source and (file := _file_of(source)):
            # The bundled files move with the installation, so they go by name.
            name = (
                os.fsencode(file if source.path else file.name) + f"\n{source.sheet or ''}".encode()
            )
            folder = user_state_path("penguin-tui", appauthor=False)
            self.path = folder / f"{hashlib.sha256(name).hexdigest()[:24]}.json"

    def load(self) -> Stored | None:
        try:
            return self._read() if self.path else None
        except (OSError, PenguinError) as error:
            self._give_notice(error)
            return None

    def save(self, stored: Stored) -> None:
        with self._handover:
            self._pending = stored
            if self.path and self._saving is None:
                self._saving = threading.Thread(
                    target=self._save_pending, args=[self.path], daemon=True
                )
                self._saving.start()

    def flush(self) -> None:
        if saving := self._saving:
            saving.join(1.5)

    def _save_pending(self, path: Path) -> None:
        from filelock import FileLock

        while True:
            with self._handover:
                stored, self._pending = self._pending, None
                if stored is None:
                    self._saving = None
                    return
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with FileLock(path.with_suffix(".lock"), _LOCK_SECONDS, mode=0o600):
                    # Another instance may have added runs since this one last looked.
                    theirs = self._read()
                    runs = merged([*(theirs.history if theirs else ()), *stored.history])
                    content = {"version": VERSION, **asdict(replace(stored, history=runs))}
                    write_whole(path, json.dumps(content).encode(), 0o600)
            except (OSError, PenguinError) as error:
                self._give_notice(error)

    def _read(self) -> Stored | None:
        assert self.path is not None
        try:
            content = json.loads(self.path.read_bytes())
            if content["version"] > VERSION:
                raise _TooNew("a newer penguin-tui wrote it")
            return _decoded(Stored, {k: v for k, v in content.items() if k != "version"})
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, TypeError, KeyError, RecursionError, PenguinError) as error:
            if isinstance(error, _TooNew):
                raise
            aside = self.path.rename(self.path.with_suffix(f".damaged-{time.time_ns()}"))
            self._notify(f"The stored workspace was damaged, and is set aside as {aside}")
            return None

    def _give_notice(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            cause = getattr(error, "strerror", None) or error
            self._notify(f"The workspace cannot be saved ({cause}). Work goes on without it.")


def _decoded(hint: Any, value: Any) -> Any:
    """JSON as the annotated type, or a TypeError. Fields that a file lacks take their defaults."""
    origin, parts = get_origin(hint), get_args(hint)
    if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, dict):
        hints = _hints(hint)
        return hint(**{name: _decoded(hints[name], item) for name, item in value.items()})
    if origin in (Union, types.UnionType):
        for part in sorted(parts, key=lambda part: part is not type(value)):
            with suppress(TypeError):
                return _decoded(part, value)
    elif origin is tuple and isinstance(value, list):
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_decoded(part, item) for part, item in zip(parts, value, strict=True))
    elif value in parts if origin is Literal else type(value) in (hint, hint is float and int):
        return value
    raise TypeError(hint)


_hints = cache(get_type_hints)
