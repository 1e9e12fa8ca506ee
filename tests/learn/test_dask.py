"""Against a real cluster on loopback."""

import os
import socket
import time

import pytest

from penguin_tui.errors import Cancelled, PenguinError, SettingError
from penguin_tui.jobs.parallel import map_all, workers
from tests.learn.tables import run_penguins

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
LOOPBACK |= {"scheduler_kwargs": {"dashboard": False}, "silence_logs": 100}


def ignore(progress):
    pass


@pytest.fixture(scope="module")
def cluster():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
    ):
        yield cluster


def test_same_results_with_progress(cluster, penguins):
    options, steps = {"action": "search", "model": "lda"}, []
    with workers(dask=cluster.scheduler_address):
        assert os.getpid() not in map_all(lambda _: os.getpid(), range(4), "", ignore, heavy=True)
        remote = run_penguins(penguins, steps.append, **options)
    assert remote.to_json() == run_penguins(penguins, **options).to_json()
    assert any(step.what == "Searching" and step.total == 15 for step in steps)


def test_the_leaderboard_is_the_same_on_a_cluster(cluster, penguins):
    def board(report):
        return [(one.name, one.scores) for one in report.ranking], report.ceiling

    with workers(dask=cluster.scheduler_address):
        remote = run_penguins(penguins, action="compare", target="sex")
    assert board(remote) == board(run_penguins(penguins, action="compare", target="sex"))


def test_cancelling_drops_the_tasks_that_wait(cluster, tmp_path):
    def work(item):
        (tmp_path / str(item)).touch()
        time.sleep(0.3)

    def cancel(_):
        if any(tmp_path.iterdir()):
            raise Cancelled

    with workers(dask=cluster.scheduler_address):
        with pytest.raises(Cancelled):
            map_all(work, range(40), "", cancel, heavy=True)
        assert map_all(abs, [-1, -2], "", ignore, heavy=True) == [1, 2]
    assert len(list(tmp_path.iterdir())) < 20


def test_work_goes_on_after_a_worker_dies(cluster, tmp_path):
    def die_once(item):
        if item == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return item

    with workers(dask=cluster.scheduler_address):
        assert map_all(die_once, range(8), "", ignore, heavy=True) == list(range(8))
    assert (tmp_path / "died").exists()


def test_work_that_kills_every_worker_is_an_error(cluster):
    with workers(dask=cluster.scheduler_address), pytest.raises(PenguinError, match="keep dying"):
        map_all(lambda item: item and os._exit(1), range(2), "", ignore, heavy=True)


def test_a_scheduler_that_goes_away_is_an_error():
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty:

        def close(_):
            calls.append(None)
            if len(calls) == 3:
                empty.close()

        calls = []
        with workers(dask=empty.scheduler_address), pytest.raises(PenguinError, match="lost"):
            map_all(abs, range(4), "", close, heavy=True)


def test_an_address_where_nothing_listens():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(SettingError, match="no Dask scheduler answers"), workers(dask=address):
            pass
