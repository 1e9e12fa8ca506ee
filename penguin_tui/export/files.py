"""Writing a file whole or not at all, and never over what the user did not offer."""

import os
from collections.abc import Iterable
from pathlib import Path

from penguin_tui.data.formats.unpack import file_digest, path_of
from penguin_tui.data.table import Table
from penguin_tui.errors import WriteError
from penguin_tui.results.report import Report
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.requests import Request, SupervisedRequest


class FileExists(WriteError):
    """The user can still consent to overwriting it."""


def inputs_of(table: Table, request: Request | None) -> list[str | Path | None]:
    return [
        path_of(table.source) if table.source else None,
        request.test_file if isinstance(request, SupervisedRequest) else None,
    ]


def check_test_file(report: Report | None) -> None:
    """Refuse to stand for a result whose test file is no longer what was scored."""
    if not isinstance(report, TrainReport) or not (path := report.request.test_file):
        return
    if file_digest(path) != report.test_file_digest:
        raise WriteError(f"the test file {path} has changed since the run; train again")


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


def draft_of(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f".{path.name}.draft")


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A failure, or a kill, leaves what was there before."""
    path, draft = path.resolve(), draft_of(path)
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
