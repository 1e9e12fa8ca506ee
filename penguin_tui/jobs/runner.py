"""The warm worker process, as the screen sees it: submit, follow, cancel.

It is a process because a thread cannot be stopped inside a fit. This module imports nothing
heavy, so that the worker can load scikit-learn while the screen comes up.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any

from penguin_tui.faults import open_log, where_details_are

_GRACE_ON_CANCEL = 0.3
_GRACE_ON_REPLACE = 1.0
"""Seconds that a job gets to stop by itself, which is cheaper than a new worker."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from penguin_tui.jobs.worker import main"


@dataclass(eq=False)
class Job:
    """A call in the worker. A newer job in the same slot replaces it."""

    slot: object
    function: str
    """A path such as `learn.run.run`. The function gets the table after `steps` first."""
    steps: tuple[Any, ...]
    arguments: tuple[Any, ...]
    on_done: Callable[[Any], None]
    on_error: Callable[[str], None]
    on_progress: Callable[[Any], None] | None = None
    """With one, the function also gets `on_progress`."""
    started: bool = False
    abandoned: bool = False


class _Process:
    """One worker and its pipes. Threads do the talking, so the screen never waits on it."""

    def __init__(self, waits: bool = False) -> None:
        log = open_log()
        self.popen = subprocess.Popen(
            [sys.executable, "-c", f"{_START}; main({waits})", *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if log is None else log,
            start_new_session=True,
        )
        if log is not None:
            os.close(log)
        self.outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.ready = False

    def listen(self, on_message: Callable[[tuple[str, Any]], object]) -> None:
        threading.Thread(target=self._write, args=[self.popen.stdin], daemon=True).start()
        threading.Thread(
            target=self._read, args=[self.popen.stdout, on_message], daemon=True
        ).start()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (message := self.outbox.get()) is not None:
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _read(self, pipe: IO[bytes], on_message: Callable[[tuple[str, Any]], object]) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                on_message(pickle.load(pipe))
        on_message(("died", self.popen.wait()))

    def stop(self) -> None:
        self.outbox.put(None)
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.popen.pid, signal.SIGTERM)
        self.popen.kill()


class Runner:
    """Runs one job at a time. Use it from one thread: the one that `connect` hands calls to."""

    def __init__(
        self, jobs: int | None = None, dask: str | None = None, waits: bool = False
    ) -> None:
        """With `waits`, the worker imports nothing until it has a table."""
        self._workers = {"jobs": jobs, "dask": dask}
        self._process = _Process(waits)
        self._table: Any = None
        self._running: Job | None = None
        self._waiting: list[Job] = []

    def connect(self, call_soon: Callable[..., object], on_death: Callable[[str], None]) -> None:
        self._call_soon, self._on_death = call_soon, on_death
        self._listen()

    def use(self, table: Any) -> None:
        """Send the table, once, for all later jobs."""
        self.cancel()
        self._table = table
        self._send_table()

    def submit(self, job: Job) -> None:
        self._waiting = [*(other for other in self._waiting if other.slot != job.slot), job]
        if self._running and self._running.slot == job.slot:
            self._abandon(self._running, _GRACE_ON_REPLACE)
        self._start_next()

    def cancel(self, slot: object = None) -> None:
        self._waiting = [job for job in self._waiting if slot not in (None, job.slot)]
        if self._running and slot in (None, self._running.slot):
            self._abandon(self._running, _GRACE_ON_CANCEL)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running.abandoned))

    def close(self) -> None:
        self._process.ready = False
        self._process.stop()

    def _listen(self) -> None:
        process = self._process
        process.listen(lambda message: self._call_soon(self._receive, process, *message))

    def _send_table(self) -> None:
        self._process.outbox.put(("workers", self._workers))
        self._process.outbox.put(("table", replace(self._table)))  # a copy leaves the caches behind

    def _start_next(self) -> None:
        if self._running is None and self._waiting:
            if self._process.popen.returncode is not None:
                self._restart()
                return
            job = self._running = self._waiting.pop(0)
            call = job.function, job.steps, job.arguments, job.on_progress is not None
            self._process.outbox.put(("job", call))

    def _abandon(self, job: Job, grace: float) -> None:
        if not job.abandoned:
            job.abandoned = True
            self._process.outbox.put(("cancel", None))
            self._enforce_later(job, grace)

    def _enforce_later(self, job: Job, grace: float) -> None:
        def enforce() -> None:
            if job is self._running and job.started:
                self._restart()
            elif job is self._running:  # the worker is still starting; a new one would be no faster
                self._enforce_later(job, grace)

        timer = threading.Timer(grace, self._call_soon, [enforce])
        timer.daemon = True
        timer.start()

    def _restart(self) -> None:
        self._process.stop()
        self._process, self._running = _Process(), None
        self._listen()
        if self._table is not None:
            self._send_table()
        self._start_next()

    def _receive(self, process: _Process, kind: str, content: Any) -> None:
        job = self._running
        if process is not self._process:
            return
        if kind == "ready":
            process.ready = True
        elif kind == "died":
            self._on_worker_exit(job, content)
        elif job is None:
            return
        elif kind == "started":
            job.started = True
        elif kind == "progress":
            if job.on_progress and not job.abandoned:
                job.on_progress(content)
        else:
            self._running = None
            self._start_next()
            if not job.abandoned:
                (job.on_done if kind == "done" else job.on_error)(content)

    def _on_worker_exit(self, job: Job | None, status: int) -> None:
        cause = (
            "was killed, perhaps for lack of memory" if status == -9 else f"ended (status {status})"
        )
        self._running, lost = None, [job] if job and not job.abandoned else []
        # A worker that never got ready would only die again, so the next job starts one.
        if self._process.ready:
            self._restart()
        else:
            lost += self._waiting
            self._waiting = []
        message = f"the worker {cause}; a new one takes over, and your work is kept"
        for report in [each.on_error for each in lost] or [self._on_death]:
            report(f"{message}; {where_details_are()}")
