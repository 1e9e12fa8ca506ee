"""The request as a form, one line for each setting."""

from penguin_tui.render.lines import Line, clip, left, span, window, wrap
from penguin_tui.render.look import Look
from penguin_tui.tui.form.field import Field
from penguin_tui.tui.form.fields import fields_of
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.panes.pane import Pane
from penguin_tui.tui.state.workspace import Workspace


class ModelPane(Pane):
    def __init__(self) -> None:
        self.cursor = 0
        self._known: tuple[object, list[Field]] = None, []

    def fields(self, workspace: Workspace) -> list[Field]:
        tie = workspace.report.tie if workspace.report and not workspace.error else None
        key = workspace.table, workspace.settings, workspace.action, tie
        if self._known[0] != key:
            self._known = key, fields_of(*key)
        return self._known[1]

    def field(self, workspace: Workspace) -> Field:
        fields = self.fields(workspace)
        return fields[within(self.cursor, len(fields))]

    def help(self, workspace: Workspace) -> str:
        return (
            f"Left and right step a setting; Enter lists or types it. {self.field(workspace).help}"
        )

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        size = len(self.fields(workspace))
        self.cursor = within(within(self.cursor, size) + down, size)

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        fields, current = self.fields(workspace), self.field(workspace)
        focused = workspace.focus == "model"
        labels = max(len(field.label) for field in fields)
        lines = []
        for index in window(len(fields), height, self.cursor):
            field, room = fields[index], width - labels - 2
            line = [
                span(left(field.label, labels), look.quiet),
                span("  " + clip(field.text, room)),
            ]
            if field is current and focused:
                before, after = ("‹", "›") if field.choices and not field.several else (" ", " ")
                value = span(f"{before}{clip(field.text, room - 1)}{after}", look.cursor)
                line = [span(left(field.label, labels + 1), look.heading), value]
            lines.append(line)
        self.page_size = height
        self.foot = "↓ more" if len(fields) > height else ""
        return [*lines, [], *wrap(current.help, width, look.quiet)] if focused else lines
