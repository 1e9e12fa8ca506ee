"""Faults of our own: a message that quotes no data, and a log for those who ask for one."""

import os
import sys
import time
import traceback
from contextlib import suppress

from penguin_tui import words
from penguin_tui.errors import PenguinError, WriteError

LOG_VARIABLE = "PENGUIN_TUI_LOG"
"""It holds the log's path, and so reaches the worker too."""


def open_log() -> int | None:
    """A descriptor that appends to the log, or None if none was asked for."""
    if not (path := os.environ.get(LOG_VARIABLE)):
        return None
    try:
        return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError as error:
        raise WriteError(f"cannot write the log '{path}': {error.strerror}") from None


def where_details_are() -> str:
    path = os.environ.get(LOG_VARIABLE)
    return f"the details are in {path}" if path else "--log FILE.log records the details"


def report_fault(error: BaseException) -> str:
    """Log an unexpected error. Its message may quote the data, so it is told by type and place."""
    if isinstance(error, MemoryError):
        return "out of memory; use fewer rows (a filter, or --sample N) or fewer features"
    with suppress(OSError, WriteError):
        _log(error)
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "penguin_tui" in frame.filename] or frames
    places = [f"{frame.filename.rpartition('penguin_tui')[2][1:]}:{frame.lineno}" for frame in ours]
    fault = f"{type(error).__name__} at {' < '.join(places[:-4:-1])}"
    return f"a fault in penguin-tui: {fault}; {where_details_are()}"


def _log(error: BaseException) -> None:
    from importlib.metadata import version

    if (descriptor := open_log()) is None:
        return
    packages = ("penguin-tui", "pandas", "scikit-learn", "textual")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    with open(descriptor, "a", encoding="utf-8", errors="replace") as log:
        print(f"\n{time.ctime()}: {versions}, Python {sys.version.split()[0]}", file=log)
        traceback.print_exception(error, file=log)


def explained(error: Exception) -> str:
    """A user's mistake or a fault of ours, as a sentence."""
    return words.sentence(str(error) if isinstance(error, PenguinError) else report_fault(error))
