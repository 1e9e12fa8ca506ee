"""An existing Dask cluster. Importing this needs the `dask` extra."""

import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker

from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.jobs.pools import Pulse, Results, Work, results_of

_CONNECT_SECONDS = 2
_SECONDS_WITHOUT_WORKERS = 10
_LOST = "lost the Dask cluster; check its scheduler, or run without --dask"


@contextmanager
def connected(address: str) -> Iterator[Client]:
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        try:
            with warnings.catch_warnings(action="ignore"):
                client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError):
            raise SettingError(
                f"no Dask scheduler answers at {address}; check the address, "
                "or start one with 'dask scheduler'"
            ) from None
        with closing(client):
            yield client
    finally:
        logger.setLevel(level)


class DaskPool:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._staffed = self._asked = time.monotonic()
        self.size = max(1, self._threads())

    def map(self, work: Work, batches: Sequence[Any], pulse: Pulse) -> Results:
        # A task and not scattered data, so that the scheduler can remake it if a worker dies.
        key = f"penguin-tui-{uuid.uuid4().hex}"
        shared = self._client.submit(pickle.loads, cloudpickle.dumps(work), key=key)

        def watch() -> None:
            pulse()
            self._check_cluster()

        try:
            futures = [self._client.submit(_apply, shared, one, pure=False) for one in batches]
            yield from results_of(futures, watch)
        except KilledWorker:
            raise PenguinError(
                "Dask workers keep dying on this work; give them more memory"
            ) from None
        except ImportError as error:
            raise PenguinError(
                f"a Dask worker cannot import {error.name}; install penguin-tui on every worker"
            ) from None
        except (CancelledError, OSError):
            raise PenguinError(_LOST) from None
        finally:
            if self._client.status == "running":
                self._client.cancel([shared])  # and with it every task that depends on it

    def _threads(self) -> int:
        try:
            if self._client.status == "running":
                return int(sum(self._client.nthreads().values()))
        except OSError:
            pass
        raise PenguinError(_LOST)

    def _check_cluster(self) -> None:
        now = time.monotonic()
        if now - self._asked < 1:
            return
        self._asked = now
        if self._threads():
            self._staffed = now
        elif now - self._staffed > _SECONDS_WITHOUT_WORKERS:
            raise PenguinError("the Dask cluster has no workers; start one with 'dask worker'")


def _apply(work: Work, batch: Any) -> Any:
    return work(batch)
