"""Type one row's values and watch the prediction change."""

import numpy as np

from penguin_tui import words
from penguin_tui.data.roles import features_of
from penguin_tui.errors import SettingError
from penguin_tui.jobs.runner import Job, Runner
from penguin_tui.render.lines import Line, beside, left, span, width_of, window
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Figure, Prose
from penguin_tui.results.train import TrainReport
from penguin_tui.results.values import cell_text
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.kit.dialogs import Dialog
from penguin_tui.tui.kit.editor import Editor
from penguin_tui.tui.state.workspace import Workspace

_RESULT_LINES = 9


class WhatIf(Dialog):
    hints = (("↑↓", "feature"), ("←→", "nudge"), ("type", "a value"), ("esc", "close"))
    widest = 80

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self.runner, self.table = runner, workspace.table
        self.request, self.steps = workspace.settings.train, workspace.subset.steps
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
        self.figures: tuple[Figure, ...] = (Prose(("Working…",), "quiet"),)
        self._ask()

    def _ask(self) -> None:
        def show(figures: tuple[Figure, ...]) -> None:
            self.figures = figures

        def fail(message: str) -> None:
            show((Prose((words.sentence(message),), "warning"),))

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
        labels = min(max(map(width_of, self.names)), width // 3)
        form: list[Line] = []
        for index in window(len(self.names), height, self.cursor):
            editor, chosen = self.values[self.names[index]], index == self.cursor
            value = [span(editor.text or "missing", None if editor.text else look.quiet)]
            label = span(
                left(self.names[index], labels + 2), look.heading if chosen else look.quiet
            )
            form.append([label, *(editor.draw(12, look) if chosen else value)])
        rest = width - labels - 16
        result = Painter(look).page(Page((), self.figures), rest) + [[]] * _RESULT_LINES
        return beside(
            [form, result[: min(height, max(len(form), _RESULT_LINES))]], [labels + 14, rest]
        )
