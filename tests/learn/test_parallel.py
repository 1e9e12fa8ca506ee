"""More workers change nothing but the time, and leave nothing behind."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import joblib
import psutil
import pytest

from penguin_tui.errors import Cancelled, PenguinError, SettingError
from penguin_tui.jobs import parallel, pools
from penguin_tui.jobs.parallel import map_all, workers
from tests.learn.tables import noise, run_on, run_penguins

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or joblib.cpu_count() < 2, reason="needs Linux and two cores"
)


def ignore(progress):
    pass


def process_id(_):
    return os.getpid()


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(parallel, "WORTH_FORKING", 0)
    monkeypatch.setattr(parallel, "WORTH_SPAWNING", 0)
    monkeypatch.setattr(parallel, "TRIAL_SECONDS", 0)


def test_small_jobs_stay_in_this_process():
    with workers(2, own_process=True):
        assert set(map_all(process_id, range(20), "", ignore)) == {os.getpid()}


def test_work_that_holds_much_data_is_sent_once_to_each_new_process(eager, monkeypatch):
    monkeypatch.setattr(pools, "_BYTES_TO_SEND", 1)
    seen = []
    with workers(2):
        counts = map_all(lambda item: seen.append(item) or len(seen), range(21), "", ignore)
    assert len(counts) == 21 and counts.count(2) == 2  # each starts from the first item, done here


@pytest.mark.parametrize("own_process", [True, False])
def test_results_do_not_depend_on_the_workers(penguins, eager, own_process):
    def results():
        runs = [
            {"cv": 4, "repeats": 3},
            {"action": "search", "model": "lda"},
            {"action": "cluster"},
        ]
        return repr([run_penguins(replace(penguins), **options).to_json() for options in runs])

    with workers(1):
        alone = results()
    with workers(2, own_process=own_process):
        assert os.getpid() not in map_all(lambda _: os.getpid(), range(4), "", ignore)[1:]
        assert results() == alone


@pytest.mark.parametrize(
    ("model", "setting"), [("forest", "n_estimators"), ("boosting", "max_iter")]
)
def test_threads_do_not_change_a_big_fit_or_stop_a_later_fork(eager, model, setting):
    def score(**options):
        params = ((setting, 4), ("max_depth", 4))
        frame = noise(16_000, 3, 0)
        return run_on(frame, target="y", model=model, params=params, **options).to_json()["score"]

    with workers(1):
        alone = score(), score(cv=3)
    with workers(2, own_process=True):
        assert (score(), score(cv=3)) == alone


def test_an_error_in_a_worker_keeps_its_message():
    def refuse(_):
        raise SettingError("no good")

    with workers(2, own_process=True), pytest.raises(SettingError, match=r"^no good$"):
        map_all(refuse, range(4), "", ignore, heavy=True)


def test_a_worker_that_dies_is_an_error():
    with workers(2, own_process=True), pytest.raises(PenguinError, match="died"):
        map_all(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), "", ignore, heavy=True)


def test_cancelling_ends_workers_in_the_middle_of_a_task():
    before, seen = set(psutil.Process().children()), set()

    def cancel(_):
        seen.update(set(psutil.Process().children()) - before)
        if seen:
            raise Cancelled

    with workers(2, own_process=True), pytest.raises(Cancelled):
        map_all(time.sleep, [600] * 4, "", cancel, heavy=True)
    assert len(seen) == 2
    assert not any(child.is_running() for child in seen)


PARENT = """
import os, signal, sys, time
from penguin_tui.jobs import parallel

def work(item):
    if item:
        os.write(1, b"working\\n")
        time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
parallel.WORTH_FORKING = parallel.WORTH_SPAWNING = parallel.TRIAL_SECONDS = 0
try:
    with parallel.workers(2, own_process=sys.argv[1] == "fork"):
        parallel.map_all(work, range(3), "", lambda _: None)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(
    ("start", "ending"), [("fork", "kill"), ("fork", "ctrl+c"), ("spawn", "kill")]
)
def test_nothing_outlives_the_parent(start, ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", PARENT, start]
    with subprocess.Popen(command, start_new_session=True, **pipes) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"working\n"] * 2
        if ending == "kill":
            parent.kill()
        else:
            os.killpg(parent.pid, signal.SIGINT)
        # The pipes close only once every process that inherited them has ended.
        _, errors = parent.communicate(timeout=30)
    assert start == "spawn" or errors == b""
    assert not list(Path("/dev/shm").glob(f"*[-_]{parent.pid}[-_]*"))
