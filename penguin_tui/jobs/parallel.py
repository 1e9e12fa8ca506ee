"""An ordered map that takes more cores, or a Dask cluster, once the work left is worth it."""

import math
import multiprocessing
import sys
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import joblib
import numpy as np
import sklearn
from threadpoolctl import ThreadpoolController

from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.jobs import pools
from penguin_tui.results.report import OnProgress, Progress

Item = TypeVar("Item")
Done = TypeVar("Done")

WORTH_FORKING = 0.2
WORTH_SPAWNING = 4.0
"""These are seconds of work left. A spawned process must import scikit-learn first."""
TRIAL_SECONDS = 0.02
"""A shorter timing says too little of the work left."""
_SURER_TO_SPAWN = 15
"""A slow first item must not start new interpreters, so their trial is so many times longer."""
_SECONDS_PER_FORK = 0.06
_BATCH_SECONDS = 0.1
_PROGRESS_SECONDS = 0.03


@dataclass(frozen=True)
class _Workers:
    jobs: int | None = None
    cluster: Any = None
    may_fork: bool = False

    def cores(self) -> int:
        allowed = joblib.cpu_count()
        return min(self.jobs or allowed, allowed)


_workers: ContextVar[_Workers | None] = ContextVar("workers", default=None)


@contextmanager
def workers(
    jobs: int | None = None, dask: str | None = None, own_process: bool = False
) -> Iterator[None]:
    """Where runs inside this block may work: on at most `jobs` cores, or on a Dask cluster.

    `own_process` promises that the process is ours, so that it is safe to fork on Linux.
    """
    if jobs is not None and jobs < 1:
        raise SettingError(f"--jobs must be 1 or more, not {jobs}")
    with ExitStack() as stack:
        cluster = None
        if dask:
            cluster = stack.enter_context(_dask().connected(dask))
        token = _workers.set(_Workers(jobs, cluster, own_process and sys.platform == "linux"))
        stack.callback(_workers.reset, token)
        yield


@contextmanager
def quiet_fitting() -> Iterator[None]:
    """Fit with no warnings, on one thread, and without repeating the checks already made."""
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        _thread_pools().limit(limits=1),
    ):
        yield


@contextmanager
def spare_cores() -> Iterator[None]:
    """Let one big forest or boosting fit use every allowed core; neither changes its result."""
    cores = (_workers.get() or _Workers()).cores()
    with (
        _thread_pools().limit(limits=cores, user_api="openmp"),
        joblib.parallel_config(backend="threading", n_jobs=cores),
    ):
        yield


def map_all(
    work: Callable[[Item], Done],
    items: Sequence[Item],
    what: str,
    on_progress: OnProgress,
    heavy: bool = False,
) -> list[Done]:
    return list(ordered_map(work, items, what, on_progress, heavy))


def ordered_map(
    work: Callable[[Item], Done],
    items: Sequence[Item],
    what: str,
    on_progress: OnProgress,
    heavy: bool = False,
) -> Generator[Done, None, None]:
    """`work` of each item, in order, as they finish. Close it to stop early.

    It starts in this process and times itself; `heavy` skips that trial. `work` must pickle.
    """
    allowed, done, told, spent = _workers.get() or _Workers(), 0, -math.inf, 0.0

    trial = TRIAL_SECONDS * (1 if allowed.may_fork or allowed.cluster else _SURER_TO_SPAWN)

    def pulse() -> None:
        nonlocal told
        if time.monotonic() - told >= _PROGRESS_SECONDS:
            on_progress(Progress(what, done, len(items)))
            told = time.monotonic()

    while done < len(items):
        pulse()
        left, each = len(items) - done, spent / done if done else None
        seconds = each * left if each and spent >= trial else 0.0
        if left > 1 and (pool := _pool(allowed, left, seconds, heavy)):
            with closing(_spread(pool, work, items[done:], each, pulse)) as results:
                for result in results:
                    done += 1
                    yield result
            return
        started = time.perf_counter()
        result = work(items[done])
        done, spent = done + 1, spent + time.perf_counter() - started
        yield result


def _pool(allowed: _Workers, items: int, seconds: float, heavy: bool) -> pools.Pool | None:
    """The pool that this much work deserves, if any."""
    if allowed.cluster is not None:
        return _dask().DaskPool(allowed.cluster) if heavy or seconds else None
    worth_it = seconds > WORTH_SPAWNING or (allowed.may_fork and (heavy or seconds > WORTH_FORKING))
    # A daemonic process may not have children.
    if not worth_it or allowed.cores() == 1 or multiprocessing.current_process().daemon:
        return None
    if allowed.may_fork:  # each process must earn the time that it takes to fork
        earned = items if heavy else max(2, int(seconds / _SECONDS_PER_FORK))
        return pools.ForkPool(min(allowed.cores(), items, earned))
    return pools.SpawnPool(min(allowed.cores(), items))


def _spread(
    pool: pools.Pool,
    work: Callable[[Item], Done],
    items: Sequence[Item],
    each: float | None,
    pulse: Callable[[], None],
) -> Generator[Done, None, None]:
    longest = max(1, int(_BATCH_SECONDS / each)) if each else 1
    batches, start = [], 0
    while start < len(items):  # ever smaller, so that the workers finish together
        size = min(longest, math.ceil((len(items) - start) / (3 * pool.size)))
        batches.append(items[start : start + size])
        start += size
    try:
        with closing(pool.map(partial(_run_batch, work), batches, pulse)) as finished:
            for results in finished:
                yield from results
    except BrokenExecutor:
        raise PenguinError(
            "a worker process died, perhaps out of memory; try again with --jobs 1"
        ) from None


def _run_batch(work: Callable[[Item], Done], batch: Sequence[Item]) -> list[Done]:
    with workers(jobs=1), quiet_fitting():
        return [work(item) for item in batch]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _dask() -> Any:
    try:
        from penguin_tui.jobs import dask_pool
    except ImportError:
        raise SettingError("--dask needs Dask; pip install 'dask[distributed]'") from None
    return dask_pool
