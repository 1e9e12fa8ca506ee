"""Type one row's values and watch the prediction change."""

from itertools import chain

import numpy as np

from penguin_tui import words
from penguin_tui.data.roles import features_of
from penguin_tui.errors import SettingError
from penguin_tui.jobs.runner import Job, Runner
from penguin_tui.render.lines import (
    Line,
    beside,
    restyle,
    shorten,
    span,
    width_of,
    window,
    wrap,
)
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Figure, Prose
from penguin_tui.results.report import View
from penguin_tui.results.train import TrainReport
from penguin_tui.results.values import cell_text
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.kit.dialogs import Dialog
from penguin_tui.tui.kit.editor import Editor
from penguin_tui.tui.state.workspace import Question, Workspace

_RESULT_LINES, _RESULT_WIDTH = 16, 34
_WIDEST_VALUE, _VALUE_LINES = 44, 6


class WhatIf(Dialog):
    hints = (("↑↓", "feature"), ("←→", "nudge"), ("type", "a value"), ("esc", "close"))
    widest = 110

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self.runner, self.workspace, self.table = runner, workspace, workspace.table
        self.request, self.steps = workspace.model_in_hand, workspace.subset.steps
        if isinstance(report := workspace.current_report, TrainReport):
            self.request = report.request  # with the split that it used
        self.names = features_of(self.table, self.request)
        if not self.names:
            raise SettingError("choose some features first")
        position, frame = workspace.cursor_position, workspace.shown.table.frame
        self.values = {
            name: Editor("" if position is None else cell_text(frame[name].iat[position]), True)
            for name in self.names
        }
        self.title = f"What if · {self.request.short_label}"
        if position is not None:
            self.title += f" · from row {workspace.row_numbers(np.array(position))}"
        self.cursor = 0
        known = [self.table.columns[name].categories[:50] for name in self.names]
        texts = [*(one.text for one in self.values.values()), *chain.from_iterable(known)]
        self._widest_value = max(12, *(width_of(text[:_WIDEST_VALUE]) for text in texts))
        self.figures: tuple[Figure, ...] = (Prose(("Working…",), "quiet"),)
        self._ask()

    def _ask(self) -> None:
        def show(figures: tuple[Figure, ...]) -> None:
            self.figures = figures
            values = ", ".join(f"{name} {text or 'missing'}" for name, text in typed.items())
            view = View(
                "One row", (*figures, Prose((f"Its values: {values}.",), "quiet")), question="Why"
            )
            self.workspace.explained = Question(self.workspace.subset, self.request), view

        def fail(message: str) -> None:
            self.figures = (Prose((words.sentence(message),), "warning"),)

        typed = {name: editor.text for name, editor in self.values.items()}
        function = "learn.saved.what_if.what_if"
        self.runner.submit(Job("what if", function, self.steps, (self.request, typed), show, fail))

    def press(self, key: str) -> None:
        name = self.names[self.cursor]
        steps = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "enter": 1}
        if key in steps:
            self.values[name].replaceable = True
            self.cursor = within(self.cursor + steps[key], len(self.names))
            return
        if key in ("left", "right"):
            self.values[name] = Editor(self._nudged(name, 1 if key == "right" else -1), True)
        else:
            self.values[name].press(key)
        self._ask()

    def _nudged(self, name: str, step: int) -> str:
        text, cells = self.values[name].text, self.table.frame[name]
        if self.table.columns[name].kind == "category":
            options = cells.cat.categories.tolist() or [""]
            return options[(options.index(text) + step) % len(options) if text in options else 0]
        if self.table.columns[name].kind != "number" or not cells.count():
            return text
        size = words.round_step(
            cells.max() / 2 - cells.min() / 2 or 1, 25, whole=not (cells % 1).any()
        )
        try:
            return f"{float(text) + step * size:.12g}"
        except ValueError:
            return cell_text(cells.median())

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        """A value that is too long for its line goes on in the next."""
        labels = min(max(map(width_of, self.names)), width // 4) + 1
        room = min(self._widest_value + 1, max(width - labels - _RESULT_WIDTH - 2, 8))
        names, form, at = shorten(self.names, labels - 1), list[Line](), 0
        for index, (name, editor) in enumerate(zip(names, self.values.values(), strict=True)):
            chosen = index == self.cursor
            value = wrap(editor.text or "missing", room, None if editor.text else look.quiet)
            if chosen:
                at = len(form)
                is_whole = editor.replaceable and len(value) > 1
                value = (
                    [restyle(line, look.cursor) for line in value]
                    if is_whole
                    else [editor.draw(room, look)]
                )
            label = [span(name, look.heading if chosen else look.quiet)]
            form += beside([[label], value[:_VALUE_LINES]], [labels, room], gap=0)
        shown, rest = window(len(form), height, at), width - labels - room - 2
        tall = min(height, max(len(form), _RESULT_LINES))
        result = (
            Painter(look).page(Page((), self.figures), rest, min(tall, _RESULT_LINES)) + [[]] * tall
        )
        self.foot = "↓ more" if shown.stop < len(form) else ""
        return beside([form[shown.start : shown.stop], result[:tall]], [labels + room, rest])
