"""The request as a form, one line for each setting."""

from penguin_tui import words
from penguin_tui.data.roles import features_of
from penguin_tui.render.lines import Line, block_width, clip, gap_if, left, span, window, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.compare import CompareReport
from penguin_tui.spec.requests import SearchRequest, TrainRequest
from penguin_tui.tui.form.field import Field
from penguin_tui.tui.form.fields import fields_of
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.panes.advice import next_step
from penguin_tui.tui.panes.pane import Pane
from penguin_tui.tui.state.workspace import Workspace


class ModelPane(Pane):
    def __init__(self) -> None:
        self.cursor = 0
        self._known: tuple[object, list[Field]] = None, []

    def fields(self, workspace: Workspace) -> list[Field]:
        report = None if workspace.error else workspace.report
        tie = report.tie if report else None
        ranked = report.validation if isinstance(report, CompareReport) else None
        key = workspace.subset, workspace.settings, workspace.action, tie, ranked
        if self._known[0] != key:
            self._known = key, fields_of(workspace.table, *key[1:], workspace.class_names)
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
        key, does = next_step(workspace)
        if height == 1:
            self.foot = f"next: {key} {does}"
            return [[span(clip(self._in_a_line(workspace), width))]]
        fields, current = self.fields(workspace), self.field(workspace)
        focused = workspace.focus == "model"
        fields = fields if focused else [field for field in fields if not field.is_idle]
        labels = max(len(field.label) for field in fields)
        lines = []
        for index in window(len(fields), height, self.cursor if focused else 0):
            field, room = fields[index], width - labels - 2
            text = "–" if field.is_idle else field.text
            line = [
                span(left(field.label, labels), look.rule if field.is_idle else look.quiet),
                span("  " + clip(text, room), look.rule if field.is_idle else None),
            ]
            if field is current and focused:
                before, after = ("‹", "›") if field.choices and not field.several else (" ", " ")
                value = span(f"{before}{clip(field.text, room - 1)}{after}", look.cursor)
                line = [span(left(field.label, labels + 1), look.heading), value]
            lines.append(line)
        self.page_size, self.foot = height, "↓ more" if len(fields) > height else ""
        if focused:
            return [*lines, [], *wrap(current.help, width, look.quiet)]
        step = [[span("Next ", look.quiet), span(key, look.heading), span(f" {does}")]]
        step = step if block_width(step) <= width else [step[0][1:]]
        gap = gap_if(height - len(lines) > 4)
        room = max(height - len(lines) - 1 - 2 * len(gap), 1)
        return [*lines, *gap, *step, *gap, *_features(workspace, width, room, look)]

    def _in_a_line(self, workspace: Workspace) -> str:
        request = workspace.request
        texts = {one.label: one.text for one in self.fields(workspace) if not one.is_idle}
        parts = [
            f"{texts['Task']} {clip(texts.get('Target', ''), 24)}".rstrip(),
            words.count(len(features_of(workspace.table, request)), "feature"),
        ]
        if isinstance(request, TrainRequest | SearchRequest):
            parts.append(request.short_label)
        named = ("Log target", "k", "Cost", "Threshold", "By")
        parts += [
            f"{label.lower()} {texts[label]}".removesuffix(" yes")
            for label in named
            if texts.get(label, "") not in ("", "by cost")
        ]
        parts += [texts["Validate"]] if "Validate" in texts else []
        return " · ".join([*parts, *([f"split {texts['Split']}"] if "Split" in texts else [])])


def _features(workspace: Workspace, width: int, room: int, look: Look) -> list[Line]:
    """As many of the features in use as fit."""
    names = features_of(workspace.table, workspace.request)
    for most in range(min(len(names), 4 * room), 0, -1):
        lines = wrap(f"From {words.listing(names, max(most, 2))}.", width, look.quiet)
        if len(lines) <= room:
            return lines
    return []
