"""Local processes as executors. They die with their parent and share nothing through files."""

import gc
import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, cast

Work = Callable[[Any], Any]
Pulse = Callable[[], None]
Results = Generator[Any, None, None]
_IDLE_SECONDS = 20
_PULSE_SECONDS = 0.02
_GRACE_SECONDS = 1
_BYTES_TO_SEND = 400_000_000
_inherited: Work


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        """The results in order. `pulse` is called while waiting, and may raise to stop the work."""


def results_of(futures: Sequence[Any], pulse: Pulse) -> Results:
    """The futures' results in order. They may be Python's futures or Dask's."""
    for future in futures:
        pulse()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(_PULSE_SECONDS)
            pulse()
        yield future.result()


@dataclass(frozen=True)
class SpawnPool:
    """Fresh interpreters: slow to start, but safe in any program and on any system."""

    size: int

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        import cloudpickle
        import loky  # Python's own spawning would run the user's script again in each process

        executor = loky.get_reusable_executor(
            self.size, timeout=_IDLE_SECONDS, initializer=_serve, initargs=(os.getpid(),)
        )
        # The work goes with every task, so the more data it holds, the fewer the tasks.
        packed = cloudpickle.dumps(work)
        each = math.ceil(len(batches) / max(_BYTES_TO_SEND // len(packed), self.size))
        tasks = (batches[at : at + each] for at in range(0, len(batches), each))
        futures = [executor.submit(_unpack_and_map, packed, task) for task in tasks]
        try:
            for results in results_of(futures, pulse):
                yield from results
        finally:
            if not all(future.done() for future in futures):
                executor.shutdown(kill_workers=True)


def _unpack_and_map(packed: bytes, batches: Sequence[Any]) -> list[Any]:
    return list(map(pickle.loads(packed), batches))


@dataclass(frozen=True)
class ForkPool:
    """Copies of this process, which inherit the imports and the data."""

    size: int

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        others = set(multiprocessing.active_children())
        inherited = (lambda number: work(batches[number]), os.getpid())
        executor = ProcessPoolExecutor(
            self.size, multiprocessing.get_context("fork"), _inherit, inherited
        )
        futures = []
        try:
            _fork(executor)
            futures = [executor.submit(_call, number) for number in range(len(batches))]
            yield from results_of(futures, pulse)
        finally:
            if not futures or not all(future.done() for future in futures):
                _interrupt(set(multiprocessing.active_children()) - others, executor)
            executor.shutdown()


def _interrupt(children: set[BaseProcess], executor: Executor) -> None:
    """A child that dies holding the queue's lock strands the others, so stragglers are killed."""
    for child in children:
        with suppress(ProcessLookupError):
            os.kill(cast(int, child.pid), signal.SIGUSR1)
    executor.shutdown(wait=False)
    for child in children:
        if not wait([child.sentinel], _GRACE_SECONDS):
            child.kill()
        child.join()


def _fork(executor: Executor) -> None:
    # A child closes sys.stdin, which blocks for ever if another thread was reading it.
    stdin, sys.stdin = sys.stdin, None
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGUSR1})
    try:
        executor.submit(int)  # the first task starts every child
    finally:
        sys.stdin = stdin
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _inherit(work: Work, parent: int) -> None:
    global _inherited
    _inherited = work
    gc.freeze()  # or a collection would touch, and so copy, every inherited page
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
        signal.signal(number, signal.SIG_DFL)
    _serve(parent)


def _call(number: int) -> Any:
    """SIGUSR1 ends a child only here. Half a result would leave the executor waiting for ever."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGUSR1})
    try:
        return _inherited(number)
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})


def _serve(parent: int) -> None:
    """Leave Ctrl+C to the parent, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":  # elsewhere the parent's id says nothing of its life
        threading.Thread(target=watch, daemon=True).start()
