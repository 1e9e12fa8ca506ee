"""Work that would stall the screen runs in threads. In each slot, the newest request wins."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from penguin_tui.data.loading import Loading

Computed = TypeVar("Computed")
_TICK_SECONDS = 0.25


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
        self._background, self._doing = background, doing
        self._next: tuple[Callable[[], Any], Callable[[Any], None]] | None = None

    @property
    def doing(self) -> str:
        """The words for the status line."""
        return self._doing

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


class LoadingSlot(Slot):
    """It reads a table, and has the screen drawn again as that goes on."""

    def __init__(self, background: Background) -> None:
        super().__init__(background, "")
        self._loading = Loading()

    @property
    def doing(self) -> str:
        return self._loading.stage()

    def start(self, compute: Callable[[], Computed], then: Callable[[Computed], None]) -> None:
        super().start(self._loading.following()(compute), then)
        self._tick()

    def _tick(self) -> None:
        if self.busy:
            timer = threading.Timer(_TICK_SECONDS, self._background.call_soon, [self._tick])
            timer.daemon = True
            timer.start()


class Latest(Slot, Generic[Computed]):
    """The value for the last key asked for or, while that is being computed, the one before."""

    value: Computed | None = None
    _key: object = None

    def ask(self, key: object, compute: Callable[[], Computed], is_quick: bool = False) -> None:
        if key == self._key:
            return
        self._key = key
        if is_quick and not self.busy:
            self._keep(compute())
        else:
            self.soon(compute, self._keep)

    def _keep(self, value: Computed) -> None:
        self.value = value
