"""The `penguin-tui` command: options in, then the workbench or a printed report."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import cast

from penguin_tui import words
from penguin_tui.cli.parser import parse
from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.faults import LOG_VARIABLE, open_log, report_fault
from penguin_tui.spec.commands import SCREENS
from penguin_tui.spec.options import taken
from penguin_tui.spec.source import Source


def main(arguments: Sequence[str] | None = None) -> int:
    # Fits use one BLAS thread each; a thread for every core would only spin at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator holds on to about as much again as the file's size.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # With stderr closed, `print` would send notices among the results.
    sys.stderr = sys.stderr or io.StringIO()
    try:
        command, options = parse(sys.argv[1:] if arguments is None else arguments)
        source = Source(options.pop("path", None), **taken(Source, options))
        if log := options.pop("log", None):
            _start_log(log, source)
        if source.raw and source.path:
            raise SettingError("--raw picks the bundled field file, so it goes without a FILE")
        if command in SCREENS:
            from penguin_tui.tui.launch import launch

            return launch(source, options, tour=command == "tour")
        gc.disable()  # imports make no garbage, and collecting during them is slow
        from penguin_tui.cli.printed import print_result

        with warnings.catch_warnings(action="ignore"):  # they speak to programmers, not users
            print_result(command, source, options)
        sys.stdout.flush()
    except PenguinError as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return _fail(error.strerror or report_fault(error), 1)
    except Exception as error:
        return _fail(report_fault(error), 1)
    finally:
        gc.enable()
    return 0


def _start_log(path: str, source: Source) -> None:
    if not path.endswith(".log") or os.path.realpath(path) == os.path.realpath(source.path or ""):
        raise SettingError(f"the log needs a file of its own that ends in .log, not '{path}'")
    os.environ[LOG_VARIABLE] = os.path.abspath(path)
    os.close(cast(int, open_log()))


def _fail(message: str, status: int) -> int:
    print(f"penguin-tui: {words.inert(message)}", file=sys.stderr)
    return status
