"""The commands that print: results to stdout, progress and notices to stderr."""

import gc
import importlib
import io
import json
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.segment import Segment, Segments

from penguin_tui import api, words
from penguin_tui.data.read import read_table
from penguin_tui.errors import SettingError
from penguin_tui.export import files
from penguin_tui.export.document import DOCUMENT_SUFFIXES
from penguin_tui.export.rows import ROW_SUFFIXES, rows_bytes
from penguin_tui.render.look import TO_ASCII, look_for
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.spec.commands import Output
from penguin_tui.spec.options import taken
from penguin_tui.spec.requests import REQUESTS, Display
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    output = Output(**taken(Output, options))
    if command == "predict":
        _predict(options["model"], source, output)
        return
    if "by" in options and (output.save or (output.script and command in ("search", "compare"))):
        raise SettingError("--by makes a model for each group; to keep one, use --where instead")
    table = read_table(source)
    inputs = [*files.inputs_of(table, None), options.get("test_file")]
    paths = [
        files.destination(getattr(output, name), inputs, output.force, *suffixes)
        for name, suffixes in _OUTPUTS.items()
        if getattr(output, name) is not None
    ]
    if command in REQUESTS:
        importlib.import_module(f"penguin_tui.learn.{command}.action")
        gc.freeze()
        gc.enable()
    with _progress() as show:
        result = api.perform(command, table, options, show, own_process=True)
    _write_all(result, paths)
    if output.json:
        print(json.dumps(result.data, indent=2, allow_nan=False))
    else:
        views = taken(Display, options).get("views", ()) if command in REQUESTS else ()
        _draw(result, views, output)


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


def _write_all(result: api.Result, paths: list[Path]) -> None:
    contents = [result.content(path.suffix.lower()) for path in paths]
    for path, content in zip(paths, contents, strict=True):
        files.write_whole(path, content)
        _tell(f"Wrote {path}.")


def _tell(message: str) -> None:
    print(words.inert(message), file=sys.stderr)


def _draw(result: api.Result, views: tuple[str, ...], output: Output) -> None:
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
    sys.stdout.write(capture.get().translate(TO_ASCII if look.ascii else {}))


def _predict(model: str, source: Source, output: Output) -> None:
    from penguin_tui.learn.saved.predict import predict_rows

    gc.enable()
    inputs = [source.path, model]
    export = output.export and files.destination(output.export, inputs, output.force, *ROW_SUFFIXES)
    frame, notes = predict_rows(model, source)
    for note in notes:
        _tell(note)
    if export:
        files.write_whole(export, rows_bytes(frame, export.suffix))
        _tell(f"Wrote {export}.")
        return
    content, replaced = _CONTROLS.subn("\ufffd".encode(), rows_bytes(frame))
    if replaced:
        _tell(f"Replaced {words.count(replaced, 'control character')}; --export keeps them.")
    sys.stdout.buffer.write(content)
