"""The application: keys go to a dialog or a command, and then the workspace is drawn again."""

import asyncio
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult

from penguin_tui import words
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.jobs.runner import Runner
from penguin_tui.render.look import look_for
from penguin_tui.spec.commands import Output
from penguin_tui.spec.options import taken
from penguin_tui.spec.source import Source
from penguin_tui.tui import actions, composition  # noqa: F401 (the actions declare the commands)
from penguin_tui.tui.commands import SUSPEND_KEY, command_for, parts_needed
from penguin_tui.tui.exports import Exports
from penguin_tui.tui.kit.background import Background, LoadingSlot
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.surface import Surface
from penguin_tui.tui.kit.textual_hooks import TerminalApp
from penguin_tui.tui.opening import Opened, first_rows, load_workspace
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.stored import Choices
from penguin_tui.tui.tour.lessons import Guide

_SECONDS_TO_END = 1.5
_SMALL_CELLS = 100_000


class Workbench(TerminalApp):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, runner: Runner, data: Source | Table, options: dict[str, Any], tour: bool = False
    ) -> None:
        super().__init__(ansi_color=True)
        output = Output(**taken(Output, options))
        self.runner, self.overlay, self.guide, self.shell = runner, Overlay(), Guide(), self
        self.look = look_for(self.console, output.theme, output.ascii)
        self.background = Background(self.soon, self.overlay.complain)
        self.exports = Exports(runner, self.background, self.overlay)
        self.surfaces = {name: Surface(name) for name in composition.SURFACES}
        self._waiting_keys: deque[str] = deque(["L"] if tour else [])
        self._redraw_due = self._started = False
        self._load = partial(load_workspace, data, options, output.fresh or tour, self.warn_soon)
        # A small table is read before the screen starts, so that a mistake goes to the shell.
        self._take(first_rows(data) or self._load())

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from self.surfaces.values()

    def on_mount(self) -> None:
        self.runner.connect(self.soon, lambda cause: self.overlay.warn(words.sentence(cause)))
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self._end_on, number)
        self._started = True
        if self.workspace.loading:
            self.soon(LoadingSlot(self.background).start, self._load_rest, self._on_loaded)
        else:
            self.soon(self.runner.use, self.workspace.subset.stages[0].table)

    def _load_rest(self) -> Opened | str:
        try:
            return self._load()
        except PenguinError as error:
            return str(error)
        except MemoryError:
            return "the table does not fit in memory; read part of it with --sample N"

    def _on_loaded(self, outcome: Opened | str) -> None:
        if isinstance(outcome, str):
            self.failure = outcome
            self.exit()
            return
        before, after = self.workspace, outcome.workspace
        after.row, after.column, after.focus = before.row, before.column, before.focus
        self.show(outcome)

    def show(self, opened: Opened) -> None:
        self.store.flush()
        self.exports.cancel()
        self._take(opened)
        self.runner.use(self.workspace.subset.stages[0].table)

    def _take(self, opened: Opened) -> None:
        self.workspace, self.store, notice = opened
        self.background.inline = self.workspace.table.frame.size <= _SMALL_CELLS
        self.panes = Panes(self.workspace, self.background)
        self.shaping = Shaping(self.workspace, self.background)
        self.runs = Runs(self.workspace, self.runner, self.panes.results, self.overlay)
        self.guide.tour = None
        if not (self.overlay.notice and self.overlay.is_warning):
            self.overlay.tell(notice)
        self.overlay.opening = self.overlay.notice

    def end(self) -> None:
        self.runner.close()
        self.exit()

    def _end_on(self, number: int) -> None:
        self.runner.close()
        # A stalled terminal or disk must not keep the process alive.
        last_resort = threading.Timer(_SECONDS_TO_END, self.leave_at_once, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        if number == signal.SIGHUP and not os.isatty(0):  # nothing is left to restore
            self.finish_writing()
            self.leave_at_once(128 + number)
        self.exit(return_code=128 + number)

    def finish_writing(self) -> None:
        self.store.flush()
        self.exports.abandon(_SECONDS_TO_END / 2)

    def leave_at_once(self, status: int) -> None:
        self.exports.abandon(0)
        os._exit(status)

    async def on_event(self, event: events.Event) -> None:
        # Keys are taken here, in order, rather than bubbling through widgets' queues.
        if isinstance(event, events.Key):
            self._guarded(self._take_key, event.character if event.is_printable else event.key)
        elif isinstance(event, events.Paste):
            for character in words.inert(event.text.strip()[:2000]) if self.overlay.dialog else "":
                self._guarded(self._take_key, character)
        elif not isinstance(event, events.AppBlur | events.AppFocus):
            await super().on_event(event)

    def on_resize(self) -> None:
        self._redraw_soon()

    def call(self, function: Callable[..., Any]) -> Any:
        return function(**{name: getattr(self, name) for name in parts_needed(function)})

    def press(self, key: str) -> None:
        self.overlay.tell("")
        if self.overlay.dialog and key != SUSPEND_KEY:
            self.overlay.press(self.overlay.dialog, key)
        elif command := command_for(self, key):
            self.call(command.run)

    def _take_key(self, key: str) -> None:
        """A key that would act on rows that are still on their way waits for them, in order."""
        command = None if self.overlay.dialog else command_for(self, key)
        if key in ("ctrl+c", SUSPEND_KEY) or (
            command and command.instant and not self._waiting_keys
        ):
            self.press(key)
        else:
            self._waiting_keys.append(key)

    def soon(self, call: Callable[..., object], *arguments: object) -> None:
        """From any thread: make a call on the screen's thread, and draw what it changes."""
        self.post_message(events.Callback(lambda: self._guarded(call, *arguments)))

    def warn_soon(self, notice: str) -> None:
        if self._started:
            self.soon(self.overlay.warn, notice)
        else:
            self.overlay.warn(notice)

    def _guarded(self, call: Callable[..., object], *arguments: object) -> None:
        self._attempt(call, *arguments)
        while self._waiting_keys and not (self.workspace.loading or self.shaping.busy):
            self._attempt(self.press, self._waiting_keys.popleft())
        self._redraw_soon()

    def _attempt(self, call: Callable[..., object], *arguments: object) -> None:
        for each in (partial(call, *arguments), self._settle):
            try:
                each()
            except Exception as error:  # not even a fault of ours should cost the user their place
                self.overlay.complain(error)

    def _settle(self) -> None:
        """Start whatever the workspace now calls for: a sort, a run and a save."""
        workspace, tour = self.workspace, self.guide.tour
        self.shaping.settle()
        self.runs.settle()
        if tour:
            tour.observe(workspace)
        own = Choices(workspace.settings, workspace.subset.steps, workspace.arrangement)
        runs, workspace.history.unsaved = workspace.history.unsaved, []
        self.store.save(tour.before if tour else own, runs)

    def _redraw_soon(self) -> None:
        """Keys that are already waiting come first, so a held key costs one frame, not many."""
        if not self._redraw_due:
            self._redraw_due = True
            self.post_message(events.Callback(self.redraw))

    def redraw(self) -> None:
        self._redraw_due = False
        composition.start_work(self, self.size)
        drawn = composition.compose(self, self.size)
        for name, surface in self.surfaces.items():
            place, lines = drawn.get(name, (None, []))
            surface.show(place, lines, self.look)

    @property
    def settled(self) -> bool:
        """Whether the screen shows everything that has been asked for."""
        return not (
            self._redraw_due
            or self.runner.busy
            or self.background.at_work
            or self.workspace.loading
        )
