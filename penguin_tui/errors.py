"""One family of errors, whose messages are written for the user."""

import difflib
from collections.abc import Iterable


class PenguinError(Exception):
    """A mistake that the user can put right. The message names the cause and the way out."""


class ReadError(PenguinError):
    """A file cannot be read as a table or a model."""


class SettingError(PenguinError):
    """A column, filter or setting that is unknown or impossible."""


class WriteError(PenguinError):
    """An export cannot be written."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the run that called it."""


def unknown(what: str, name: str, known: Iterable[str]) -> SettingError:
    """The error for a name that is not among the known ones, with the likeliest fix."""
    by_lower = {option.lower(): option for option in known}
    close = difflib.get_close_matches(name.lower(), by_lower, n=1)
    close = close or [option for option in by_lower if name and name.lower() in option]
    if close:
        return SettingError(f"no {what} '{name}'; did you mean '{by_lower[close[0]]}'?")
    options = list(by_lower.values())
    more = ", …" if len(options) > 12 else ""
    return SettingError(f"no {what} '{name}'; there are: {', '.join(options[:12])}{more}")


def describe_crash(error: BaseException) -> str:
    """An unexpected error by type and place. Its message is left out: it may quote the data."""
    import traceback

    if isinstance(error, MemoryError):
        return "out of memory; use fewer rows (a filter, or --sample N) or fewer features"
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "penguin_tui" in frame.filename] or frames
    places = [f"{frame.filename.rpartition('penguin_tui')[2][1:]}:{frame.lineno}" for frame in ours]
    return f"a fault in penguin-tui: {type(error).__name__} at {' < '.join(places[:-4:-1])}"
