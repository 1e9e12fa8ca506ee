"""Writing a file whole or not at all, and never over what the user did not offer."""

import os
from collections.abc import Iterable
from pathlib import Path

from penguin_tui.errors import WriteError
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table
from penguin_tui.table.unpack import path_of


class FileExists(WriteError):
    """The user can still consent to overwriting it."""


def inputs_of(table: Table, experiment: Experiment | None) -> list[str | Path | None]:
    return [
        path_of(table.source) if table.source else None,
        experiment.test_file if experiment else None,
    ]


def destination(
    name: str | Path, inputs: Iterable[str | Path | None], overwrite: bool, *suffixes: str
) -> Path:
    """The path to write to, checked before any work is spent on its content."""
    path = Path(os.path.expanduser(name))  # Path's raises on an unknown user
    try:
        if path.exists() and any(s and Path(s).exists() and path.samefile(s) for s in inputs):
            raise WriteError(f"'{name}' is a source file, and is never written; pick another name")
        if path.is_dir():
            raise WriteError(f"'{name}' is a folder; add a file name")
        if suffixes and path.suffix.lower() not in suffixes:
            raise WriteError(f"'{name}' must end in {' or '.join(suffixes)}")
        if not path.parent.is_dir():
            raise WriteError(f"there is no folder '{path.parent}' to write into")
        if os.path.lexists(path) and not overwrite:
            raise FileExists(f"'{name}' exists; pick another name, or overwrite it with --force")
    except (OSError, ValueError) as error:
        raise _cannot_write(path, error) from None
    return path


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A failure, or a kill, leaves what was there before."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.draft")
    try:
        if path.exists():
            if not path.is_file():
                raise WriteError(f"'{path}' is not a regular file")
            mode &= path.stat().st_mode
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            try:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: Exception) -> WriteError:
    return WriteError(f"cannot write '{path}': {getattr(error, 'strerror', None) or error}")
