"""A program on a real pseudo-terminal, and the screen that its bytes draw."""

import contextlib
import os
import re
import select
import sys
import time

import psutil
import ptyprocess
import pyte

PENGUIN_TUI = [sys.executable, "-m", "penguin_tui"]
DOWN, RIGHT, PAGE_DOWN, ENTER, ESCAPE, CTRL_C = "\x1b[B", "\x1b[C", "\x1b[6~", "\r", "\x1b", "\x03"
_BEYOND_PYTE = re.compile(rb"\x1b\[(?:[<=>][\d;]*\w|\?[\d;]*(?:\$p|[um]))")


class Session:
    def __init__(self, command, size=(120, 40), cwd=None, **environment):
        usual = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
        merged = os.environ | usual | {"COLUMNS": None, "LINES": None} | environment
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._drawn = 0
        self.received = b""
        self.started = time.perf_counter()
        self.process = ptyprocess.PtyProcess.spawn(
            [str(part) for part in command],
            cwd=cwd,
            env={name: value for name, value in merged.items() if value is not None},
            dimensions=size[::-1],
        )
        self.pid = self.process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.close(force=True)

    def family(self):
        try:
            parent = psutil.Process(self.pid)
            return [parent, *parent.children(recursive=True)]
        except psutil.Error:
            return []

    def send(self, keys):
        os.write(self.process.fd, keys.encode())
        return time.perf_counter()

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.process.setwinsize(height, width)

    def _receive(self, seconds):
        """Take in one chunk without drawing it. Returns when it came, or None."""
        if not select.select([self.process.fd], [], [], seconds)[0]:
            return None
        try:
            chunk = os.read(self.process.fd, 1 << 16)
        except OSError:  # the program has ended
            time.sleep(seconds)
            return None
        self.arrived = time.perf_counter()
        self.received += chunk
        if b"\x1b[6n" in chunk:
            self.send("\x1b[1;1R")
        return self.arrived

    def drain(self, quiet=0.2, most=10):
        """Take in bytes until a quiet spell. Returns when the last came."""
        deadline, last = time.perf_counter() + most, None
        while time.perf_counter() < deadline and (arrived := self._receive(quiet)):
            last = arrived
        return last

    def time_of(self, text, seconds=90, start=None):
        """When this text next arrives. No screen is emulated, which would take a core."""
        start = len(self.received) if start is None else start
        deadline = time.perf_counter() + seconds
        while text.encode() not in self.received[start:]:
            assert time.perf_counter() < deadline, f"no {text!r} in:\n{self.text}"
            self._receive(0.1)
        return self.arrived

    @property
    def text(self):
        self._stream.feed(_BEYOND_PYTE.sub(b"", self.received[self._drawn :]))
        self._drawn, buffer, columns = len(self.received), self.screen.buffer, self.screen.columns
        rows = (buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(columns)) for row in rows)

    def wait_for(self, text, seconds=60):
        deadline = time.perf_counter() + seconds
        while text not in self.text:
            assert time.perf_counter() < deadline, f"no {text!r} in:\n{self.text}"
            self.drain(0.03, most=1)

    def exit_status(self, seconds=10):
        deadline = time.perf_counter() + seconds
        while self.process.isalive():
            assert time.perf_counter() < deadline, "it is still running"
            self.drain(0.005, most=0.05)
        self.drain(0.01, most=0.05)
        return self.process.exitstatus
