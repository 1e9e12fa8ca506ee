"""Starting the workbench: the worker first, then the table, then the screen."""

import gc
import os
import sys
import warnings
from typing import TYPE_CHECKING, Any

from penguin_tui.errors import PenguinError
from penguin_tui.jobs.runner import Runner
from penguin_tui.spec.commands import Machines
from penguin_tui.spec.options import taken
from penguin_tui.spec.source import Source

if TYPE_CHECKING:
    from penguin_tui.data.table import Table

_FEW_CORES = 2
_NO_TERMINAL = (
    "the workbench needs a terminal. Over SSH use 'ssh -t HOST penguin-tui'; "
    "in a script or a pipe use a command, such as 'penguin-tui summary' or 'penguin-tui train'"
)


def launch(data: "Source | Table", options: dict[str, Any], tour: bool = False) -> int:
    """Run the workbench until the user quits, and return the exit status."""
    keyboard = _keyboard(piped=isinstance(data, Source) and data.path == "-")
    # The worker's imports would take a core from the reading of the file.
    waits = isinstance(data, Source) and data.is_large and (os.cpu_count() or 1) <= _FEW_CORES
    runner = Runner(**taken(Machines, options), waits=waits)
    try:
        os.environ.setdefault("ESCDELAY", "40")
        # Plain keys are enough, and a dropped line could not switch the richer protocol off.
        os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
        os.environ.setdefault("TEXTUAL_FPS", "240")  # a frame is drawn only when something changed
        gc.disable()  # imports make no garbage, and collecting during them is slow
        from penguin_tui.tui.app import Workbench

        with warnings.catch_warnings(action="ignore"):  # one would be printed over the screen
            app = Workbench(runner, data, options, tour=tour)
            if keyboard is not None:
                os.dup2(keyboard, 0)
            gc.freeze()
            gc.enable()
            try:
                app.run(mouse=False)
            finally:
                app.finish_writing()
        if app.failure:
            raise PenguinError(app.failure)
        return app.return_code or 0
    finally:
        gc.enable()
        runner.close()


def _keyboard(piped: bool) -> int | None:
    """Check for a terminal. Where the table comes on standard input, open the keyboard anew."""
    has_keys = piped or os.isatty(0)
    if not (has_keys and os.isatty(1) and os.isatty(2)) or os.environ.get("TERM") == "dumb":
        raise PenguinError(_NO_TERMINAL)
    if not piped:
        return None
    try:
        return os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
    except OSError:
        raise PenguinError(_NO_TERMINAL) from None
