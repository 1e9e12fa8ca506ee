"""What opens over the panes: a prompt, a list to pick from, or a sheet to read.

Keys reach a dialog in the order typed and take effect at once, so typing ahead on a slow link
cannot lose any.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from penguin_tui.errors import PenguinError
from penguin_tui.render.lines import Line, clip, fit, left, restyle, span, width_of, window, wrap
from penguin_tui.render.look import Look
from penguin_tui.tui.kit.cursor import FAR, within
from penguin_tui.tui.kit.editor import Editor
from penguin_tui.words import inert, sentence

_MOST_SUGGESTIONS = 5


class Dialog(ABC):
    title = foot = ""
    hints: tuple[tuple[str, str], ...] = ()
    widest = 76
    at_foot = False
    closed = False

    @abstractmethod
    def press(self, key: str) -> None: ...

    @abstractmethod
    def draw(self, width: int, height: int, look: Look) -> list[Line]: ...


class Prompt(Dialog):
    """A line to type. A mistake is shown in place, and the text stays to be mended."""

    at_foot = True
    widest = 100

    def __init__(
        self,
        title: str,
        submit: Callable[[str], None],
        text: str = "",
        suggest: Callable[[str], list[str]] | None = None,
        help: str = "",
    ) -> None:
        self.title, self.submit, self.suggest, self.help = title, submit, suggest, help
        self.editor = Editor(text, replaceable=bool(text))
        completing = [("tab", "complete")] if suggest else []
        self.hints = (("enter", "accept"), *completing, ("esc", "cancel"))
        self.error = ""
        self._refresh()

    def _refresh(self) -> None:
        self.suggestions = self.suggest(self.editor.text) if self.suggest else []
        self.chosen: int | None = None

    def press(self, key: str) -> None:
        self.error = ""
        if key == "enter":
            try:
                self.submit(self.editor.text.strip())
                self.closed = True
            except PenguinError as error:
                self.error = sentence(str(error))
        elif key in ("tab", "shift+tab", "up", "down"):
            self._complete(key)
        else:
            self.editor.press(key)
            self._refresh()

    def _complete(self, key: str) -> None:
        """Fill in what the suggestions share; once they share no more, go through them."""
        shared = commonprefix(self.suggestions)  # noqa: RUF071 (text, not paths)
        extends = len(shared) > len(self.editor.text) or len(self.suggestions) == 1
        if key == "tab" and self.chosen is None and extends:
            self.editor.set(shared)
            self._refresh()
        elif self.suggestions:
            step = 1 if key in ("tab", "down") else -1
            start = min(step, 0) if self.chosen is None else self.chosen + step
            self.chosen = start % len(self.suggestions)
            self.editor.set(self.suggestions[self.chosen])

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        text, style = (self.error, look.warning) if self.error else (self.help, look.quiet)
        message = wrap(text, width, style) if text else []
        suggestions = self.suggestion_lines(width, height - 3, look)
        return [self.editor.draw(width, look), *message, *suggestions][:height]

    def suggestion_lines(self, width: int, height: int, look: Look) -> list[Line]:
        """Always as many lines, so that the dialog does not jump."""
        room = max(min(_MOST_SUGGESTIONS, height), 0) if self.suggest else 0
        shown = window(len(self.suggestions), room, self.chosen or 0) if room else ()
        ends = [clip(inert(self.suggestions[index])[::-1], width)[::-1] for index in shown]
        lines = [
            [span(text, look.cursor if index == self.chosen else look.quiet)]
            for index, text in zip(shown, ends, strict=True)
        ]
        return lines + [[]] * (room - len(lines))


@dataclass(frozen=True)
class Choice:
    label: str
    value: Any
    detail: str = ""


class Picker(Dialog):
    """A list that narrows as the user types. With `ticked`, Space ticks any number of entries."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        pick: Callable[[Any], None],
        current: object = None,
        ticked: Collection[Any] | None = None,
        typed: Callable[[str], Choice | None] = lambda text: None,
    ) -> None:
        self.title, self.choices, self.pick, self.typed = title, choices, pick, typed
        self.ticked = None if ticked is None else set(ticked)
        self.editor = Editor()
        self.cursor = next((n for n, choice in enumerate(choices) if choice.value == current), 0)
        self.page_size = 1
        ticking = [("space", "tick"), ("ctrl+a", "all or none")] if ticked is not None else []
        self.hints = (("↑↓", "move"), *ticking, ("enter", "accept"), ("esc", "cancel"))

    @property
    def matches(self) -> list[Choice]:
        needle = self.editor.text.strip().lower()
        found = [c for c in self.choices if all(word in c.label.lower() for word in needle.split())]
        found.sort(
            key=lambda c: (c.label.lower() != needle, not c.label.lower().startswith(needle))
        )
        return [*filter(None, [self.typed(needle)]), *found]

    def press(self, key: str) -> None:
        matches, page = self.matches, self.page_size
        steps = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -page, "pagedown": page}
        here = [choice.value for choice in matches[self.cursor : self.cursor + 1]]
        if key in steps:
            self.cursor = within(self.cursor + steps[key], len(matches))
        elif key == "enter" and self.ticked is not None:
            self.closed = True
            typed_and_went_no_further = self.editor.text and not self.editor.replaceable
            if typed_and_went_no_further:
                self.ticked |= set(here)
            self.pick(tuple(choice.value for choice in self.choices if choice.value in self.ticked))
        elif key == "enter":
            self.closed = bool(here)
            for value in here:
                self.pick(value)
        elif key == " " and self.ticked is not None:
            self.ticked ^= set(here)
            self.editor.replaceable = True
        elif key == "ctrl+a" and self.ticked is not None:
            values = {choice.value for choice in matches}
            self.ticked = self.ticked - values if self.ticked & values else self.ticked | values
            self.editor.replaceable = True
        else:
            self.editor.press(key)
            self.cursor = 0

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        matches = self.matches
        self.page_size = room = max(min(height - 1, len(self.choices)), 1)
        has_details = any(choice.detail for choice in self.choices)
        details = (
            min(max(width_of(choice.detail) for choice in self.choices), width // 2) + 2
            if has_details
            else 0
        )
        labels = min(
            max((width_of(c.label) for c in [*self.choices, *matches[:1]]), default=0),
            width - details - 4,
        )
        query = (
            self.editor.draw(width, look)
            if self.editor.text
            else [span("Type to narrow the list.", look.quiet)]
        )
        lines = [query]
        for index in window(len(matches), room, self.cursor):
            choice = matches[index]
            tick = "" if self.ticked is None else "[x] " if choice.value in self.ticked else "[ ] "
            detail = clip(choice.detail, width - labels - len(tick) - 2)
            line = fit(
                [span(tick + left(choice.label, labels) + "  "), span(detail, look.quiet)], width
            )
            lines.append(restyle(line, look.cursor) if index == self.cursor else line)
        if not matches:
            lines.append([span("Nothing matches.", look.quiet)])
        return lines + [[]] * (room + 1 - len(lines))


class Sheet(Dialog):
    """Text to read, which scrolls."""

    hints = (("↑↓", "scroll"), ("esc", "close"))

    def __init__(
        self, title: str, content: Callable[[int, Look], list[Line]], widest: int = 76
    ) -> None:
        self.title, self.content, self.widest = title, content, widest
        self.top, self.page_size = 0, 1

    def press(self, key: str) -> None:
        page = self.page_size
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "pagedown": page, " ": page}
        self.top += (steps | {"g": -FAR, "home": -FAR, "G": FAR, "end": FAR}).get(key, 0)
        self.closed = key in ("enter", "q", "?", "f1")

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        lines = self.content(width, look)
        self.page_size, self.top = max(height - 1, 1), within(self.top, len(lines) - height + 1)
        below = len(lines) - height - self.top
        self.foot = f"↓ {below} more" if below > 0 else ""
        return lines[self.top : self.top + height]
