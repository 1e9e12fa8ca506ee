"""Every use of Textual's private names. pyproject.toml caps its version for their sake."""

import codecs
import os
import select
import signal
import sys

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver

from penguin_tui.faults import report_fault

_POLL_SECONDS = 0.05


class TerminalApp(App[None]):
    failure = ""
    """Why the app had to end, for the shell."""

    def get_driver_class(self) -> type[Driver]:
        return super().get_driver_class() if sys.platform == "win32" else _posix_driver()

    def _set_pointer_shape(self, shape: str) -> None:
        """There is no mouse, and plain consoles print this sequence as text."""

    def _fatal_error(self) -> None:
        """Textual's own report would print local variables, and so cells of the table."""
        self.failure = report_fault(self._exception or RuntimeError())
        self._close_messages_no_wait()


def _posix_driver() -> type[Driver]:
    """Textual's driver, with an input loop that notices a hang-up and stops promptly."""
    from textual.drivers.linux_driver import LinuxDriver

    class HangUpAwareDriver(LinuxDriver):
        def run_input_thread(self) -> None:
            parser = XTermParser()
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            while not self.exit_event.is_set():
                if select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                    try:
                        typed = os.read(self.fileno, 4096)
                    except OSError:
                        typed = b""
                    if not typed:  # the terminal is gone, and may not have sent its signal
                        os.kill(os.getpid(), signal.SIGHUP)
                        return
                    text = decode(typed)
                    for event in parser.feed(text) if text else ():
                        self.process_message(event)
                for event in parser.tick():
                    self.process_message(event)

    return HangUpAwareDriver
