"""Through a real OpenSSH server on loopback, and inside tmux."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess

import psutil
import pytest

from tests.pseudo_terminal import PENGUIN_TUI, Session
from tests.terminal.test_faults import survivors

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


@pytest.fixture
def server(tmp_path):
    """The `ssh` command line for a throwaway server, and that server's process."""
    if not (SSHD and shutil.which("ssh")):
        pytest.skip("needs OpenSSH's sshd and ssh")
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": tmp_path / "host",
        "AuthorizedKeysFile": tmp_path / "user.pub",
        "AuthenticationMethods": "publickey",
        "StrictModes": "no",
        "PidFile": "none",
        "SetEnv": f"XDG_STATE_HOME={tmp_path} LC_ALL=C.UTF-8",
    }
    (tmp_path / "config").write_text(
        "".join(f"{name} {value}\n" for name, value in settings.items())
    )
    check = subprocess.run([SSHD, "-t", "-f", tmp_path / "config"], capture_output=True, text=True)
    if check.returncode:
        pytest.skip(f"sshd cannot start here: {check.stderr.strip()}")
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    daemon = subprocess.Popen([SSHD, "-D", "-e", "-f", tmp_path / "config"], stderr=subprocess.PIPE)
    try:
        assert b"listening" in daemon.stderr.readline()
        options = ["-F", "none", "-i", tmp_path / "user", "-p", port, "-o", "BatchMode=yes"]
        options += ["-o", f"UserKnownHostsFile={tmp_path / 'known'}", "-o", "IdentitiesOnly=yes"]
        yield (
            ["ssh", *map(str, options), f"{getpass.getuser()}@127.0.0.1"],
            psutil.Process(daemon.pid),
        )
    finally:
        daemon.kill()
        daemon.wait()


def open_train_resize_quit(session):
    session.wait_for("344 rows")
    session.send("t")
    session.wait_for("98 of 103")
    assert "1 Data" not in session.text
    session.resize(120, 41)
    session.wait_for("1 Data")
    session.send("+")
    session.wait_for("96 of 103")
    session.send("q")
    assert session.exit_status() == 0


def test_over_ssh(server):
    with Session([*server[0], "-t", shlex.join(PENGUIN_TUI)], (80, 24)) as session:
        open_train_resize_quit(session)


def test_inside_tmux(tmp_path_factory):
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    tmux = ["tmux", "-u", "-S", str(tmp_path_factory.mktemp("t") / "s"), "-f", os.devnull]
    try:
        with Session(
            [*tmux, "new-session", shlex.join(PENGUIN_TUI)], (80, 25), TMUX=None, TERM="screen"
        ) as session:
            open_train_resize_quit(session)
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)


def test_without_a_terminal_it_says_what_to_do(server):
    run = subprocess.run(
        [*server[0], shlex.join(PENGUIN_TUI)],
        capture_output=True,
        timeout=60,
        stdin=subprocess.DEVNULL,
    )
    assert run.returncode == 2
    assert b"ssh -t" in run.stderr
    printed = subprocess.check_output(
        [*server[0], shlex.join([*PENGUIN_TUI, "train"])], stdin=subprocess.DEVNULL
    )
    assert b"98 of 103" in printed
    assert b"\x1b" not in printed


def test_a_dropped_line_leaves_nothing_and_loses_nothing(server):
    ssh, daemon = server
    with Session([*ssh, "-t", shlex.join(PENGUIN_TUI)]) as session:
        session.wait_for("344 rows")
        session.send("t")
        session.wait_for("98 of 103")
        remote = daemon.children(recursive=True)
    assert len(remote) >= 3
    assert not survivors(remote)
    with Session([*ssh, "-t", shlex.join(PENGUIN_TUI)]) as session:
        session.wait_for("1 run in the history")
