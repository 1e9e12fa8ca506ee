"""The `penguin-tui` command: options in, then the workbench or a printed report."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields

from penguin_tui import words
from penguin_tui.cli.parser import parse
from penguin_tui.errors import PenguinError, SettingError, describe_crash
from penguin_tui.options import SCREENS
from penguin_tui.spec import Source


def main(arguments: Sequence[str] | None = None) -> int:
    # Fits use one BLAS thread each; a thread for every core would only spin at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator holds on to about as much again as the file's size.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    try:
        command, options = parse(sys.argv[1:] if arguments is None else arguments)
        given = {
            field.name: options.pop(field.name) for field in fields(Source) if field.name in options
        }
        source = Source(**given)
        if source.raw and source.path:
            raise SettingError("--raw picks the bundled field file, so it goes without a FILE")
        if command in SCREENS:
            from penguin_tui.tui.launch import launch

            return launch(source, options, tour=command == "tour")
        gc.disable()  # imports make no garbage, and collecting during them is slow
        from penguin_tui.cli.printed import perform

        with warnings.catch_warnings(action="ignore"):  # they speak to programmers, not users
            perform(command, source, options)
        sys.stdout.flush()
    except PenguinError as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return _fail(error.strerror or describe_crash(error), 1)
    except Exception as error:
        return _fail(describe_crash(error), 1)
    finally:
        gc.enable()
    return 0


def _fail(message: str, status: int) -> int:
    print(f"penguin-tui: {words.inert(message)}", file=sys.stderr)
    return status
