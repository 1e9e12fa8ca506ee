"""Textual's POSIX driver, with an input loop that notices a hang-up and stops promptly."""

import codecs
import os
import select
import signal

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_POLL_SECONDS = 0.05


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
