"""The worker process: it holds the table, runs jobs, and ends when the screen does."""

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from penguin_tui.errors import Cancelled, PenguinError
from penguin_tui.faults import report_fault

_LIKELY_IMPORTS = (
    "sklearn.tree",
    "penguin_tui.learn.run",
    "penguin_tui.learn.train.action",
    "penguin_tui.learn.cluster.action",
)
"""These are loaded while the user is still looking at the table."""
_PROGRESS_INTERVAL = 0.1


class Worker:
    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # A library's stray print must not corrupt the replies.
        with open(os.devnull, "r+b") as nowhere:
            for descriptor in (0, 1):
                os.dup2(nowhere.fileno(), descriptor)
        self.inbox: queue.SimpleQueue[tuple[str, Any, threading.Event]] = queue.SimpleQueue()

    def send(self, kind: str, content: object = None) -> None:
        self.replies.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
        self.replies.flush()

    def listen(self) -> None:
        cancelled = threading.Event()
        try:
            while True:
                kind, content = pickle.load(self.requests)
                if kind == "cancel":
                    cancelled.set()
                else:
                    cancelled = threading.Event() if kind == "job" else cancelled
                    self.inbox.put((kind, content, cancelled))
        finally:
            _end()

    def serve(self) -> None:
        gc.disable()  # imports make no garbage, and collecting during them is slow
        from penguin_tui.data.subset import Subset
        from penguin_tui.jobs.parallel import workers

        gc.freeze()
        gc.enable()
        threading.Thread(target=self.listen, daemon=True).start()
        self.send("ready")
        held: dict[str, Any] = {}
        likely = list(_LIKELY_IMPORTS)
        while True:
            while likely and self.inbox.empty():
                import_module(likely.pop(0))
            kind, content, cancelled = self.inbox.get()
            if kind != "job":
                held[kind] = Subset.of(content) if kind == "table" else content
                continue
            self.send("started")
            function, steps, arguments, has_progress = content
            try:
                if cancelled.is_set():
                    raise Cancelled
                held["table"] = subset = held["table"].with_steps(steps)
                progress = {"on_progress": self.follower(cancelled)} if has_progress else {}
                with workers(**held["workers"], own_process=True):
                    result = function_at(function)(subset, *arguments, **progress)
                self.send("done", result)
            except (PenguinError, Cancelled) as error:
                self.send("error", str(error))
            except Exception as error:
                self.send("error", report_fault(error))

    def follower(self, cancelled: threading.Event) -> Callable[[Any], None]:
        """A progress callback that passes news on now and then, and stops a cancelled job."""
        last_sent = time.monotonic()

        def on_progress(progress: Any) -> None:
            nonlocal last_sent
            if cancelled.is_set():
                raise Cancelled
            if progress.partial or time.monotonic() - last_sent > _PROGRESS_INTERVAL:
                last_sent = time.monotonic()
                self.send("progress", progress)

        return on_progress


def function_at(path: str) -> Callable[..., Any]:
    """A function of this package by its path, imported when it is first called."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"penguin_tui.{module}"), name)


def _end() -> None:
    """End this process and its pool."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(os.getpid(), signal.SIGTERM)
    os._exit(0)


def main(waits: bool) -> None:
    faulthandler.enable()  # a crash inside a library leaves its trace on stderr
    worker = Worker()
    if sys.platform != "win32":
        # Were a forked child to hold the pipe open, the screen would not notice this process die.
        os.register_at_fork(after_in_child=lambda: os.dup2(1, worker.replies.fileno()))
    if waits and not worker.requests.peek(1):
        return
    worker.serve()
