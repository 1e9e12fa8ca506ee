"""The application: keys go to a dialog or a command, and then the workspace is drawn again."""

import asyncio
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver

from penguin_tui import words
from penguin_tui.errors import PenguinError, describe_crash
from penguin_tui.render.look import look_for
from penguin_tui.runner import Runner
from penguin_tui.spec import Source
from penguin_tui.table.table import Table
from penguin_tui.tui import actions, composition
from penguin_tui.tui.background import Background
from penguin_tui.tui.commands import command_for
from penguin_tui.tui.dialogs import Dialog
from penguin_tui.tui.opening import Opening
from penguin_tui.tui.panes import Pane
from penguin_tui.tui.panes.data import DataPane
from penguin_tui.tui.panes.model import ModelPane
from penguin_tui.tui.panes.results import ResultsPane
from penguin_tui.tui.panes.summary import SummaryPane
from penguin_tui.tui.store import Store, Stored
from penguin_tui.tui.surface import Surface
from penguin_tui.tui.tour import Tour
from penguin_tui.tui.workspace import PaneName, Workspace

_SECONDS_TO_END = 1.5


class Workbench(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    workspace: Workspace
    store: Store

    def __init__(
        self, runner: Runner, data: Source | Table, options: dict[str, Any], tour: bool = False
    ) -> None:
        super().__init__(ansi_color=True)
        self.runner = runner
        self.look = look_for(self.console, options.pop("theme", None), options.pop("ascii", False))
        self.background = Background(self.soon, self.complain)
        self.surfaces = {name: Surface(name) for name in composition.SURFACES}
        self.dialog: Dialog | None = None
        self.tour: Tour | None = None
        self.notice, self.notice_is_warning = "", False
        self.failure = ""
        """Why the workbench had to end, for the shell."""
        self._waiting_keys: deque[str] = deque()
        self._redraw_due = self._started = False
        self._saved: Stored | None = None
        self._opening = Opening(self, data, options, tour)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from penguin_tui.tui.driver import HangUpAwareDriver

        return HangUpAwareDriver

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from self.surfaces.values()

    def on_mount(self) -> None:
        self.runner.connect(self.soon, lambda cause: self.tell(words.sentence(cause), warning=True))
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self._end_on, number)
        self._started = True
        self.soon(self._opening.finish)

    def _end_on(self, number: int) -> None:
        self.runner.close()
        if number == signal.SIGHUP and not os.isatty(0):  # nothing is left to restore
            self.store.flush()
            os._exit(128 + number)
        # A stalled terminal must not keep the process alive.
        last_resort = threading.Timer(_SECONDS_TO_END, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        self.exit(return_code=128 + number)

    def _set_pointer_shape(self, shape: str) -> None:
        """There is no mouse, and plain consoles print this sequence as text."""

    def _fatal_error(self) -> None:
        """Textual's own report would print local variables, and so cells of the table."""
        self.failure = describe_crash(self._exception or RuntimeError())
        self._close_messages_no_wait()

    def show(self, workspace: Workspace, store: Store) -> None:
        """Take up a workspace, with fresh panes."""
        self.workspace, self.store = workspace, store
        self.data, self.form = DataPane(), ModelPane()
        self.summary, self.results = SummaryPane(), ResultsPane()
        self.panes: dict[PaneName, Pane] = {
            "data": self.data, "summary": self.summary, "model": self.form, "results": self.results,
        }  # fmt: skip
        self._saved = self._stored()

    async def on_event(self, event: events.Event) -> None:
        # Keys are taken here, in order, rather than bubbling through widgets' queues.
        if isinstance(event, events.Key):
            self._guarded(self._take_key, event.character if event.is_printable else event.key)
        elif isinstance(event, events.Paste):
            for character in words.inert(event.text.strip()[:2000]) if self.dialog else "":
                self._guarded(self._take_key, character)
        elif not isinstance(event, events.AppBlur | events.AppFocus):
            await super().on_event(event)

    def on_resize(self) -> None:
        self._redraw_soon()

    def press(self, key: str) -> None:
        self.notice = ""
        dialog = self.dialog
        if dialog and key in ("escape", "ctrl+c"):
            self.dialog = None
        elif dialog:
            try:
                dialog.press(key)
            finally:
                if dialog.closed and self.dialog is dialog:
                    self.dialog = None
        elif command := command_for(self, key):
            command.run(self)

    def _take_key(self, key: str) -> None:
        """A key that would act on rows that are still on their way waits for them, in order."""
        command = None if self.dialog else command_for(self, key)
        if key == "ctrl+c" or (command and command.instant and not self._waiting_keys):
            self.press(key)
        else:
            self._waiting_keys.append(key)

    def soon(self, call: Callable[..., object], *arguments: object) -> None:
        """From any thread: make a call on the screen's thread, and draw what it changes."""
        if self._started:
            self.post_message(events.Callback(lambda: self._guarded(call, *arguments)))
        else:
            call(*arguments)

    def tell(self, notice: str, warning: bool = False) -> None:
        self.notice, self.notice_is_warning = notice, warning

    def complain(self, error: Exception) -> None:
        message = str(error) if isinstance(error, PenguinError) else describe_crash(error)
        self.tell(words.sentence(message), warning=True)

    def _guarded(self, call: Callable[..., object], *arguments: object) -> None:
        self._attempt(call, *arguments)
        while self._waiting_keys and self.workspace.has_its_rows:
            self._attempt(self.press, self._waiting_keys.popleft())
        self._redraw_soon()

    def _attempt(self, call: Callable[..., object], *arguments: object) -> None:
        try:
            call(*arguments)
            actions.settle(self)
        except Exception as error:  # not even a fault of ours should cost the user their place
            self.complain(error)

    def _redraw_soon(self) -> None:
        """Keys that are already waiting come first, so a held key costs one frame, not many."""
        if not self._redraw_due:
            self._redraw_due = True
            self.post_message(events.Callback(self.redraw))

    def redraw(self) -> None:
        self._redraw_due = False
        drawn = composition.compose(self, self.size)
        for name, surface in self.surfaces.items():
            place, lines = drawn.get(name, (None, []))
            surface.show(place, lines, self.look)
        self.save()

    def _stored(self) -> Stored:
        workspace = self.workspace
        experiment, arrangement = (
            self.tour.before if self.tour else (workspace.experiment, workspace.arrangement)
        )
        return Stored(
            replace(experiment, action="train"),
            arrangement,
            workspace.kinds,
            workspace.history.runs,
        )

    def save(self) -> None:
        if not self.workspace.loading and (stored := self._stored()) != self._saved:
            self._saved = stored
            self.store.save(stored)

    @property
    def settled(self) -> bool:
        """Whether the screen shows everything that has been asked for."""
        return not (
            self._redraw_due or self.runner.busy or self.background.busy or self.workspace.loading
        )
