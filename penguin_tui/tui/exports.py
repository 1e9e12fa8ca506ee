"""Files on their way to disk. Each is shown in the status line until it is in place."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from penguin_tui.errors import WriteError
from penguin_tui.export.files import draft_of, write_whole
from penguin_tui.jobs.runner import Job, Runner
from penguin_tui.tui.kit.background import Background, Slot
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.state.workspace import Question


class Exports:
    def __init__(self, runner: Runner, background: Background, overlay: Overlay) -> None:
        self._runner, self._background, self._overlay = runner, background, overlay
        self.pending: list[Path] = []
        self._writing: list[Path] = []
        """Those of the pending files whose content is in hand."""
        self.when_done: Callable[[], None] | None = None
        """It is called once every pending file is in place, and dropped if one fails."""

    def begin(self, path: Path) -> None:
        if path in self.pending:
            raise WriteError(f"{path} is still being written; wait, or pick another name")
        self.pending.append(path)

    def write(self, path: Path, content: Callable[[], bytes], notes: Sequence[str] = ()) -> None:
        """`notes` are shown at the end, so `content` may add to them."""

        def attempt() -> Exception | None:
            try:
                write_whole(path, content())
            except Exception as error:
                return error
            return None

        self._writing.append(path)
        Slot(self._background, "writing").start(attempt, partial(self._end, path, notes=notes))

    def write_from_worker(self, path: Path, function: str, question: Question) -> None:
        def write(content: str | bytes) -> None:
            self.write(path, lambda: content.encode() if isinstance(content, str) else content)

        steps, arguments = question.subset.steps, (question.request,)
        self._runner.submit(Job(path, function, steps, arguments, write, partial(self.fail, path)))

    def fail(self, path: Path, message: str) -> None:
        self._end(path, WriteError(f"did not write {path.name}: {message}"))

    def cancel(self) -> None:
        """Give up the files that still wait for a run or for the worker."""
        for path in [path for path in self.pending if path not in self._writing]:
            self.fail(path, "it was cancelled")

    def abandon(self, seconds: float) -> None:
        """The process must end. Give the files in hand a moment, and leave no draft of any."""
        deadline = time.monotonic() + seconds
        for draft in map(draft_of, self._writing):
            while draft.exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            draft.unlink(missing_ok=True)

    def _end(self, path: Path, error: Exception | None, notes: Sequence[str] = ()) -> None:
        self.pending.remove(path)
        self._writing = [other for other in self._writing if other != path]
        if error:
            self.when_done = None
            self._overlay.complain(error)
            return
        self._overlay.tell(" ".join([f"Wrote {path}.", *notes]))
        if self.when_done and not self.pending:
            self.when_done()
