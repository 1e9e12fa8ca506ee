"""Driving the workbench by keys, inside the test's own process."""

import asyncio
import pickle
import time
from contextlib import asynccontextmanager

from textual import events

from penguin_tui.data.subset import Subset
from penguin_tui.errors import PenguinError
from penguin_tui.jobs.worker import function_at
from penguin_tui.spec.source import Source
from penguin_tui.tui.app import Workbench

NAMED_KEYS = {
    "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "enter", "escape", "tab",
    "shift+tab", "backspace", "delete", "f1", "ctrl+p", "ctrl+a", "ctrl+u", "ctrl+w", "ctrl+c",
}  # fmt: skip


class InlineRunner:
    """The worker's jobs without its process, which takes a second to start."""

    busy = False

    def connect(self, call_soon, on_death):
        self.jobs = []

    def use(self, table):
        self.subset = Subset.of(table)

    def submit(self, job):
        self.jobs.append(job)
        try:
            self.subset = self.subset.with_steps(job.steps)
            result = function_at(job.function)(self.subset, *job.arguments)
        except PenguinError as error:
            job.on_error(str(error))
        else:
            job.on_done(pickle.loads(pickle.dumps(result)))

    def cancel(self, slot=None):
        pass

    def close(self):
        pass


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def workspace(self):
        return self.app.workspace

    def send(self, *inputs):
        """Each input is a named key, or text to type."""
        for each in inputs:
            for key in [each] if each in NAMED_KEYS else each:
                self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def press(self, *inputs):
        self.send(*inputs)
        await self.settle()
        assert "fault in penguin-tui" not in self.app.overlay.notice + self.screen
        return self.screen

    async def caught_up(self):
        done = asyncio.Event()
        self.app.post_message(events.Callback(done.set))
        await asyncio.wait_for(done.wait(), 60)

    async def settle(self, seconds=60):
        deadline = time.monotonic() + seconds
        await self.caught_up()
        while not self.app.settled and time.monotonic() < deadline:
            await asyncio.sleep(0.005)
        await self.caught_up()
        return self.app.settled

    async def set_field(self, label, *inputs):
        """Go to a line of the form, and press these keys there."""
        await self.press("3g")
        labels = [field.label for field in self.app.panes.model.fields(self.workspace)]
        return await self.press(*["down"] * labels.index(label), *inputs)

    async def open_view(self, name):
        for _ in range(20):
            if self.app.panes.paged.view(self.workspace) == name:
                return self.screen
            await self.press("v")
        raise AssertionError(f"no view {name}")

    @property
    def strips(self):
        self.app.screen._refresh_layout()
        return self.app.screen._compositor.render_strips()

    @property
    def strips_in_use(self):
        """The open dialog, or else the pane with the focus below its title and tabs."""
        surfaces = self.app.surfaces
        if surfaces["dialog"].place:
            return surfaces["dialog"].strips
        return surfaces[self.workspace.focus].strips[1:]

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    def text_of(self, surface):
        """One pane's words, unwrapped."""
        lines = (strip.text.strip("│ ") for strip in self.app.surfaces[surface].strips)
        return " ".join(" ".join(lines).split())

    @property
    def results(self):
        return self.text_of("results")


@asynccontextmanager
async def workbench(data=None, size=(120, 40), runner=None, tour=False, settle=True, **options):
    source = data if isinstance(data, Source) else Source(data and str(data))
    app = Workbench(runner or InlineRunner(), source, options, tour)
    try:
        async with app.run_test(size=size) as pilot:
            driver = Driver(app, pilot)
            if settle:
                await driver.settle()
            yield driver
    finally:
        app.runner.close()
        app.store.flush()
