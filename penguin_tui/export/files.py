"""Writing a file whole or not at all, and never over what the user did not offer."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from penguin_tui.data.formats.unpack import file_digest, stamp_of
from penguin_tui.data.origin import Stamp
from penguin_tui.data.read import origin_of
from penguin_tui.data.table import Table
from penguin_tui.errors import WriteError
from penguin_tui.results.report import Report
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.requests import Request, SupervisedRequest
from penguin_tui.spec.source import Source

_DRAFT = ".penguin-draft"
_ABANDONED_SECONDS = 600


class FileExists(WriteError):
    """The user can still consent to overwriting it."""


def stamps_of(*paths: str | None) -> list[Stamp | None]:
    return [stamp_of(Source(path)) for path in paths if path]


def inputs_of(table: Table, request: Request | None) -> list[Stamp | None]:
    """The source as it was read and as it is now, and any test file."""
    test_file = request.test_file if isinstance(request, SupervisedRequest) else None
    now = stamp_of(table.source) if table.source else None
    return [origin_of(table).stamp, now, *stamps_of(test_file)]


def check_test_file(report: Report | None) -> None:
    """Refuse to stand for a result whose test file is no longer what was scored."""
    if not isinstance(report, TrainReport) or not (path := report.request.test_file):
        return
    if file_digest(path) != report.test_file_digest:
        raise WriteError(f"the test file {path} has changed since the run; train again")


def destination(
    name: str | Path, inputs: Iterable[Stamp | None], overwrite: bool, *suffixes: str
) -> Path:
    """The path to write to, checked before any work is spent on its content."""
    path = Path(os.path.expanduser(name))  # Path's raises on an unknown user
    try:
        if path.is_dir():
            raise WriteError(f"'{name}' is a folder; add a file name")
        if (own := stamp_of(Source(str(path.absolute())))) and own in inputs:
            raise WriteError(f"'{name}' is a source file, and is never written; pick another name")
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
    return path.with_name(f".{path.name}{_DRAFT}")


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A failure, or a kill, leaves what was there before."""
    path, draft = path.resolve(), draft_of(path)
    try:
        if path.exists():
            if not path.is_file():
                raise WriteError(f"'{path}' is not a regular file")
            mode &= path.stat().st_mode
        _sweep_drafts(path.parent)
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


def _sweep_drafts(folder: Path) -> None:
    """A process that was killed outright could not remove its own."""
    for draft in folder.glob(f".*{_DRAFT}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def _cannot_write(path: Path, error: Exception) -> WriteError:
    return WriteError(f"cannot write '{path}': {getattr(error, 'strerror', None) or error}")
