"""Work that would stall the screen runs in threads. In each slot, the newest request wins."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Computed = TypeVar("Computed")


class Background:
    """Use it from the screen's thread. `call_soon` must hand calls to that thread."""

    def __init__(
        self, call_soon: Callable[..., object], on_error: Callable[[Exception], None]
    ) -> None:
        self.call_soon, self.on_error = call_soon, on_error
        self.at_work: list[Slot] = []
        self.inline = True
        """For a small table a thread would only add a flicker."""


class Slot:
    def __init__(self, background: Background, doing: str) -> None:
        self._background = background
        self.doing = doing
        """The words for the status line."""
        self._next: tuple[Callable[[], Any], Callable[[Any], None]] | None = None

    @property
    def busy(self) -> bool:
        return self in self._background.at_work

    def start(self, compute: Callable[[], Computed], then: Callable[[Computed], None]) -> None:
        background = self._background
        if self.busy:
            self._next = compute, then
            return
        background.at_work.append(self)

        def work() -> None:
            try:
                background.call_soon(self._finish, then, compute())
            except Exception as error:
                background.call_soon(self._finish, background.on_error, error)

        threading.Thread(target=work, daemon=True).start()

    def soon(self, compute: Callable[[], Computed], then: Callable[[Computed], None]) -> None:
        """Compute at once for a small table, or else in a thread."""
        if self._background.inline:
            then(compute())
        else:
            self.start(compute, then)

    def _finish(self, then: Callable[[Any], None], value: object) -> None:
        self._background.at_work.remove(self)
        newer, self._next = self._next, None
        if newer:
            self.start(*newer)
        else:
            then(value)


class Latest(Slot, Generic[Computed]):
    """The value for the last key asked for or, while that is being computed, the one before."""

    value: Computed | None = None
    _key: object = None

    def ask(self, key: object, compute: Callable[[], Computed]) -> None:
        if key != self._key:
            self._key = key
            self.soon(compute, self._keep)

    def _keep(self, value: Computed) -> None:
        self.value = value
