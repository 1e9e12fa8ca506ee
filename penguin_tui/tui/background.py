"""Table work that would stall the screen runs in threads. The newest request in a slot wins."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")
_Request = tuple[Callable[[], Any], Callable[[Any], None]]


class Background:
    """Use it from the screen's thread; `call_soon` must hand calls to that thread."""

    def __init__(
        self, call_soon: Callable[..., object], on_error: Callable[[Exception], None]
    ) -> None:
        self._call_soon, self._on_error = call_soon, on_error
        self._waiting: dict[str, _Request | None] = {}
        self._asked: dict[str, object] = {}
        self._known: dict[str, Any] = {}
        self._era = 0
        self.inline = True
        """For a small table a thread would only add a flicker."""

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    @property
    def at_work(self) -> list[str]:
        """The busy slots. Their names start with a word for the status line."""
        return list(self._waiting)

    def start(self, slot: str, compute: Callable[[], Value], then: Callable[[Value], None]) -> None:
        if slot in self._waiting:
            self._waiting[slot] = compute, then
            return
        self._waiting[slot] = None

        def work() -> None:
            try:
                self._call_soon(self._finish, slot, then, compute())
            except Exception as error:
                self._call_soon(self._finish, slot, self._on_error, error)

        threading.Thread(target=work, daemon=True).start()

    def soon(self, slot: str, compute: Callable[[], Value], then: Callable[[Value], None]) -> None:
        """At once for a small table, or else in a thread."""
        if self.inline:
            then(compute())
        else:
            self.start(slot, compute, then)

    def _finish(self, slot: str, then: Callable[[Any], None], value: object) -> None:
        if newer := self._waiting.pop(slot):
            self.start(slot, *newer)
        else:
            then(value)

    def latest(self, slot: str, key: object, compute: Callable[[], Value]) -> Value | None:
        """The value for this key; while that is being computed, the one before it, or None."""
        if slot not in self._asked or self._asked[slot] != key:
            self._asked[slot], era = key, self._era

            def keep(value: Value) -> None:
                if era == self._era:
                    self._known[slot] = value

            self.soon(slot, compute, keep)
        return self._known.get(slot)

    def forget(self) -> None:
        """Drop all values, and any that are on their way."""
        self._era += 1
        self._asked.clear()
        self._known.clear()
