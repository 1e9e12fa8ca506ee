"""Typing a line of text."""

from rich.style import Style

from penguin_tui.render.lines import Line, fit, span, width_of
from penguin_tui.render.look import Look
from penguin_tui.tui.kit.cursor import FAR, within


class Editor:
    """One line of text with a caret."""

    def __init__(self, text: str = "", replaceable: bool = False) -> None:
        self.set(text)
        self.replaceable = replaceable
        """Whether the first character typed replaces the text, as it would a selection."""

    def set(self, text: str) -> None:
        self.text, self.caret, self.replaceable = text, len(text), False

    def insert(self, typed: str) -> None:
        if self.replaceable:
            self.set("")
        self.text = self.text[: self.caret] + typed + self.text[self.caret :]
        self.caret += len(typed)

    def press(self, key: str) -> None:
        if len(key) == 1:
            self.insert(key)
            return
        self.replaceable = False
        before, after = self.text[: self.caret], self.text[self.caret :]
        moves = {"left": -1, "right": 1, "home": -FAR, "ctrl+a": -FAR, "end": FAR, "ctrl+e": FAR}
        before, after = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
        }.get(key, (before, after))
        self.text = before + after
        self.caret = within(len(before) + moves.get(key, 0), len(self.text) + 1)

    def _in_view_before_caret(self, width: int) -> str:
        before = self.text[: self.caret][-width:]
        while before and width_of(before) >= width - 1:
            before = before[1:]
        return before

    def place_of(self, index: int, width: int) -> int | None:
        """The cell in which a character is drawn, if it is in view."""
        first = self.caret - len(self._in_view_before_caret(width))
        place = width_of(self.text[first:index])
        return place if index >= first and place < width else None

    def draw(self, width: int, look: Look) -> Line:
        before = self._in_view_before_caret(width)
        caret = span(self.text[self.caret : self.caret + 1] or " ", Style(reverse=True))
        style = look.selected if self.replaceable else None
        return fit([span(before, style), caret, span(self.text[self.caret + 1 :])], width)
