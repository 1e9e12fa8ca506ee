"""The commands that print: results to stdout, progress and notices to stderr."""

import gc
import importlib
import json
import re
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.segment import Segment, Segments

from penguin_tui import api, words
from penguin_tui.data.formats.unpack import stamp_of
from penguin_tui.data.read import read_table
from penguin_tui.errors import SettingError
from penguin_tui.export import files
from penguin_tui.export.document import DOCUMENT_SUFFIXES
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes
from penguin_tui.render.look import TO_ASCII, look_for
from penguin_tui.result import Result
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.spec.commands import Output
from penguin_tui.spec.options import taken
from penguin_tui.spec.requests import REQUESTS
from penguin_tui.spec.source import Source

_OUTPUTS = {
    "script": (".py",),
    "save": (".skops",),
    "report": DOCUMENT_SUFFIXES,
    "export": ROW_SUFFIXES,
}
_QUIET_SECONDS = 0.5
_PIPED_WIDTH = 100
_CONTROLS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


def print_result(command: str, source: Source, options: dict[str, Any]) -> None:
    if sys.stdout is None:
        raise SettingError("standard output is closed; to discard it, send it to /dev/null")
    output = Output(**taken(Output, options))
    if command == "predict":
        _predict(options["model"], source, output)
        return
    if "by" in options and (output.save or (output.script and command in ("search", "compare"))):
        raise SettingError("--by makes a model for each group; to keep one, use --where instead")
    table, options = read_table(replace(source, kinds=())), options | {"kinds": source.kinds}
    inputs = [*files.inputs_of(table, None), *files.stamps_of(options.get("test_file"))]
    paths = [
        files.destination(getattr(output, name), inputs, output.force, *suffixes)
        for name, suffixes in _OUTPUTS.items()
        if getattr(output, name) is not None
    ]
    if command in REQUESTS:
        importlib.import_module(f"penguin_tui.learn.{command}.action")
        if output.save:
            importlib.import_module("penguin_tui.learn.saved.model_file")
        _collect_from_here()
    with _progress() as show:
        result = api.perform(command, table, options, show, own_process=True)
    _write_all(result, paths)
    if output.json:
        _print(json.dumps(result.data, indent=2, allow_nan=False) + "\n")
    else:
        _draw(result, result.display.views if command in REQUESTS else (), output)


def _collect_from_here() -> None:
    """What the imports made is never garbage, so no collection need look at it, even at exit."""
    gc.freeze()
    gc.enable()


@contextmanager
def _progress() -> Iterator[OnProgress]:
    """One line on a terminal's stderr, rewritten in place, for work that takes a while."""
    due, shown = time.monotonic() + _QUIET_SECONDS, 0

    def show(progress: Progress) -> None:
        nonlocal due, shown
        if sys.stderr.isatty() and time.monotonic() > due:
            text = words.inert(str(progress)).translate(TO_ASCII)[:60]
            print(f"\r{text:{shown}}", end="", file=sys.stderr, flush=True)
            due, shown = time.monotonic() + _QUIET_SECONDS / 2, len(text)

    try:
        yield show
    finally:
        print(f"\r{'':{shown}}\r" if shown else "", end="", file=sys.stderr, flush=True)


def _write_all(result: Result, paths: list[Path]) -> None:
    contents = [result.content(path.suffix.lower(), _tell) for path in paths]
    for path, content in zip(paths, contents, strict=True):
        _write(path, content)


def _write(path: Path, content: bytes) -> None:
    """A signal becomes an exception meanwhile, so that the draft is removed on the way out."""
    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, lambda number, frame: sys.exit(128 + number))
        files.write_whole(path, content)
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
    _tell(f"Wrote {path}.")


def _print(content: str | bytes) -> None:
    """Unbuffered output may take only a part without complaint, until it is offered the rest."""
    if isinstance(content, str):
        content = content.encode(sys.stdout.encoding, errors="replace")
    rest = memoryview(content)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) or 0 :]


def _tell(message: str) -> None:
    print(words.inert(message), file=sys.stderr)


def _draw(result: Result, views: tuple[str, ...], output: Output) -> None:
    console = Console(force_terminal=sys.stdout.isatty())
    look = look_for(console, output.theme, output.ascii)
    width = max(shutil.get_terminal_size((_PIPED_WIDTH, 24)).columns, 30)
    segments = []
    for line in result.lines(views, width, look):
        while line and not line[-1].text.strip():
            line = line[:-1]
        line[-1:] = [part._replace(text=part.text.rstrip()) for part in line[-1:]]
        segments += [*line, Segment.line()]
    with console.capture() as capture:
        console.print(Segments(segments), crop=False)
    _print(capture.get().translate(TO_ASCII if look.ascii else {}))


def _predict(model: str, source: Source, output: Output) -> None:
    from penguin_tui.learn.saved.predict import predict_rows

    _collect_from_here()
    inputs = [stamp_of(source), *files.stamps_of(model)]
    export = output.export and files.destination(output.export, inputs, output.force, *ROW_SUFFIXES)
    frame, notes = predict_rows(model, source, output.why)
    for note in notes:
        _tell(note)
    if export:
        _write(export, rows_bytes(frame, export.suffix, _tell))
        return
    content, replaced = _CONTROLS.subn("\ufffd".encode(), rows_bytes(frame, ".csv", _tell))
    if replaced:
        _tell(f"Replaced {words.count(replaced, 'control character')}; --export keeps them.")
    _print(content)
