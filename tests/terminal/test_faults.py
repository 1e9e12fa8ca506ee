"""Signals, dropped lines and dying workers leave nothing behind."""

import os
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.pseudo_terminal import CTRL_C, ESCAPE, PENGUIN_TUI, Session

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux process state")
LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def survivors(processes, seconds=2):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + seconds
    while any(map(alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return list(filter(alive, processes))


def start_long_fit(session):
    """Train, and return once the worker has spent a while in the fit."""
    session.wait_for("12,000 rows")
    session.send("t")
    session.wait_for("esc cancels")
    while sum(process.cpu_times().user for process in session.family()[1:]) < 2.5:
        session.drain(0.1, most=0.1)
        assert "esc cancels" in session.text


@pytest.mark.parametrize("ending", ["hang-up", "SIGHUP", "SIGTERM", "SIGKILL"])
def test_nothing_is_left(ending, slow_table, tmp_path):
    (tmp_path / "tmp").mkdir()
    with Session([*PENGUIN_TUI, *slow_table, "--cv", 4], TMPDIR=str(tmp_path / "tmp")) as session:
        start_long_fit(session)
        family = session.family()
        mapped = {m.path for p in family for m in p.memory_maps() if m.path.startswith("/dev/shm")}
        if ending == "hang-up":
            session.process.fileobj.close()
        else:
            os.kill(session.pid, getattr(signal, ending))
        assert len(family) >= 2
        assert not survivors(family)
        if ending in ("SIGHUP", "SIGTERM"):
            session.drain(0.05, most=0.2)
            assert LEAVE_ALTERNATE_SCREEN in session.received
    assert not list((tmp_path / "tmp").iterdir())
    assert not [path for path in mapped if Path(path).exists()]


def test_a_hang_up_without_its_signal_does_not_spin():
    with Session(["setsid", "--wait", *PENGUIN_TUI]) as session:
        session.wait_for("344 rows")
        family = session.family()[1:]
        session.process.fileobj.close()
        assert family
        assert not survivors(family, seconds=5)


@pytest.mark.parametrize("key", ["q", CTRL_C], ids=["q", "ctrl+c"])
def test_quitting_in_a_long_fit_restores_the_terminal(key, slow_table):
    with Session([*PENGUIN_TUI, *slow_table]) as session:
        start_long_fit(session)
        family = session.family()
        session.send(key)
        assert session.exit_status() == 0
        assert LEAVE_ALTERNATE_SCREEN in session.received[-200:]
        assert SHOW_CURSOR in session.received[-200:]
        assert session.process.getecho()
        assert not survivors(family)


def test_escape_stops_a_long_fit_and_the_next_run_works(slow_table):
    with Session([*PENGUIN_TUI, *slow_table]) as session:
        start_long_fit(session)
        worker = session.family()[1]
        session.send(ESCAPE)
        session.wait_for("Cancelled")
        assert not survivors([worker])
        session.send("3jjj\rbaseline\r")
        session.wait_for(" of 3,600")


def test_a_dead_worker_is_replaced_and_the_work_kept():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send("t")
        session.wait_for("98 of 103")
        session.family()[1].kill()
        session.wait_for("a new one takes over")
        session.send("+")
        session.wait_for("96 of 103")


def test_the_newest_request_wins():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send("t+++++-----c+t-")
        session.wait_for("81 of 103")
        session.drain(0.5)
        assert "81 of 103" in session.text


def test_a_killed_workbench_reopens_with_its_history(tmp_path):
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send("t")
        session.wait_for("98 of 103")
        session.send("+")
        session.wait_for("96 of 103")
        session.drain(1)
    with Session(PENGUIN_TUI) as session:
        session.wait_for("2 runs")
        session.send("H")
        session.wait_for("98 of 103")
        session.wait_for("96 of 103")


def test_a_crash_prints_no_cells_and_restores_the_terminal():
    crash = (
        "from penguin_tui.cli import main; from penguin_tui.tui import chrome\n"
        "drawn = chrome.status_line\n"
        "def status(workspace, *rest):\n"
        "    cells = workspace.table.frame['island'].tolist()\n"
        "    return {}[cells[0]] if workspace.zoomed else drawn(workspace, *rest)\n"
        "chrome.status_line = status; raise SystemExit(main([]))"
    )
    with Session([sys.executable, "-c", crash]) as session:
        session.wait_for("344 rows")
        session.send("z")
        assert session.exit_status() != 0
        afterwards = session.received.rpartition(LEAVE_ALTERNATE_SCREEN)[2]
        assert b"KeyError" in afterwards
        assert b"Torgersen" not in afterwards


def test_the_log_holds_a_worker_s_last_words(tmp_path):
    log = tmp_path / "faults.log"
    with Session([*PENGUIN_TUI, "--log", log]) as session:
        session.wait_for("344 rows")
        session.send("t")
        session.wait_for("98 of 103")
        session.family()[1].send_signal(signal.SIGSEGV)
        session.wait_for("faults.log")
    assert "Segmentation fault" in log.read_text()
