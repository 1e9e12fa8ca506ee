"""Quitting, hanging up and suspending, with work under way."""

import os
import shlex
import signal

from tests.pseudo_terminal import ENTER, PENGUIN_TUI, Session

CTRL_Z = "\x1a"


def test_quitting_at_once_still_writes_the_export(tmp_path):
    with Session(PENGUIN_TUI, cwd=tmp_path) as session:
        session.wait_for("344 rows")
        session.send(f"tSs.py{ENTER}q")
        assert session.exit_status(60) == 0
    assert "DecisionTreeClassifier" in (tmp_path / "s.py").read_text()


def test_a_hang_up_leaves_no_part_of_a_file(slow_table, tmp_path):
    with Session([*PENGUIN_TUI, *slow_table], cwd=tmp_path) as session:
        session.wait_for("12,000 rows")
        session.send(f"tSs.py{ENTER}")
        session.wait_for("writing s.py")
        os.kill(session.pid, signal.SIGHUP)
        session.exit_status()
    assert not [name for name in os.listdir(tmp_path) if "s.py" in name]


def test_ctrl_z_suspends_and_fg_resumes():
    with Session(["bash", "--norc", "-i"], PS1="shell> ") as session:
        session.send(f"{shlex.join(PENGUIN_TUI)}{ENTER}")
        session.wait_for("344 rows")
        session.send(f"f{CTRL_Z}")
        session.wait_for("Stopped")
        session.send(f"clear; echo $((6 * 7))x{ENTER}")
        session.wait_for("42x")
        session.send(f"fg{ENTER}")
        session.wait_for("344 rows")
        session.send(f"year > 2007{ENTER}t")
        session.wait_for(" right, ")


def test_ctrl_z_with_no_shell_to_return_to():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send(CTRL_Z)
        session.wait_for("no shell to return to")
