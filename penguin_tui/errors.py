"""One family of errors, whose messages are written for the user."""

import difflib
from collections.abc import Iterable


class PenguinError(Exception):
    """A mistake that the user can put right. The message names the cause and the way out."""


class ReadError(PenguinError):
    """A file cannot be read as a table or a model."""


class SettingError(PenguinError):
    """A column, filter or setting that is unknown or impossible."""


class FitError(SettingError):
    """A model that cannot be fitted to these rows with these settings."""

    def __init__(self, model: str, reason: str) -> None:
        super().__init__(model, reason)
        self.model, self.reason = model, reason

    def __str__(self) -> str:
        return f"{self.model} cannot be fitted: {self.reason}; change its settings or rows"


class WriteError(PenguinError):
    """An export cannot be written."""


class PenguinWarning(UserWarning):
    """A note that the command would print: what was inferred, left out or filled in."""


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
