"""How far the reading of a table has come, for another thread to show."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Loading:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self.stage: Callable[[], str] = lambda: f"loading, {time.monotonic() - self._started:.0f} s"

    @contextmanager
    def following(self) -> Iterator[None]:
        """Follow whatever this thread reads meanwhile."""
        token = _followed.set(self)
        try:
            yield
        finally:
            _followed.reset(token)


_followed: ContextVar[Loading | None] = ContextVar("loading", default=None)


def enter_stage(describe: Callable[[], str]) -> None:
    if loading := _followed.get():
        loading.stage = describe
