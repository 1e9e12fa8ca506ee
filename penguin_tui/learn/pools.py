"""Local processes behind joblib. They die with their parent and share nothing through files."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Protocol

import joblib
from joblib.parallel import ParallelBackendBase

Work = Callable[[Any], Any]
Pulse = Callable[[], None]
Results = Generator[Any, None, None]
_IDLE_SECONDS = 20
_inherited: Work


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        """Results in order. `pulse` is called while waiting, and may raise to stop the work."""


class PulsingParallel(joblib.Parallel):
    """joblib offers no hook while it waits, so this takes the one in its polling loop."""

    def __init__(self, pulse: Pulse, **options: Any) -> None:
        super().__init__(return_as="generator", batch_size=1, max_nbytes=None, **options)
        self._pulse = pulse

    def _wait_retrieval(self) -> bool:
        self._pulse()
        return bool(super()._wait_retrieval())


@dataclass(frozen=True)
class SpawnPool:
    """Fresh interpreters: slow to start, but safe in any program and on any system."""

    size: int

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        parallel = PulsingParallel(
            pulse,
            n_jobs=self.size,
            backend="loky",
            initializer=_serve,
            initargs=(os.getpid(),),
            idle_worker_timeout=_IDLE_SECONDS,
        )
        yield from parallel(joblib.delayed(work)(batch) for batch in batches)


@dataclass(frozen=True)
class ForkPool:
    """Copies of this process, which inherit the imports and the data."""

    size: int

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        others = set(multiprocessing.active_children())
        executor = ProcessPoolExecutor(
            self.size, multiprocessing.get_context("fork"), _inherit, (work, os.getpid())
        )
        try:
            _fork(executor)
            parallel = PulsingParallel(
                pulse, n_jobs=self.size, backend=_ExecutorBackend(executor), pre_dispatch="all"
            )
            with closing(parallel(joblib.delayed(_call)(one) for one in batches)) as results:
                yield from results
        finally:
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            _release(executor)


class _ExecutorBackend(ParallelBackendBase):
    """joblib's own forking backend hangs when a child dies; an executor reports it."""

    supports_retrieve_callback = True

    def __init__(self, executor: ProcessPoolExecutor) -> None:
        super().__init__(nesting_level=0)
        self._executor = executor

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        future = self._executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()


def _fork(executor: ProcessPoolExecutor) -> None:
    # A child closes sys.stdin, which blocks for ever if another thread was reading it.
    stdin, sys.stdin = sys.stdin, None
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        executor.submit(int)  # the first task starts every child
    finally:
        sys.stdin = stdin
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _release(executor: ProcessPoolExecutor) -> None:
    # A child killed halfway through a result leaves the executor's thread reading the rest,
    # until the last writing end of that pipe, which is ours, is closed.
    if results := getattr(executor, "_result_queue", None):
        results._writer.close()
    executor.shutdown()


def _inherit(work: Work, parent: int) -> None:
    global _inherited
    _inherited = work
    gc.freeze()  # or a collection would touch, and so copy, every inherited page
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    _serve(parent)


def _call(batch: Any) -> Any:
    return _inherited(batch)


def _serve(parent: int) -> None:
    """Leave Ctrl+C to the parent, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":  # elsewhere the parent's id says nothing of its life
        threading.Thread(target=watch, daemon=True).start()
