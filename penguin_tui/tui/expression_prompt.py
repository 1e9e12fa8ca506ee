"""Typing an expression, with completions, help, a preview, and a mark under any mistake."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from penguin_tui import words
from penguin_tui.data.editing import derive_step, split_definition
from penguin_tui.data.expressions.completion import completions, help_at
from penguin_tui.data.expressions.expression import parse_filter
from penguin_tui.data.expressions.parser import ExpressionError
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError
from penguin_tui.render.lines import Line, clip, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.values import cell_text
from penguin_tui.tui.kit.dialogs import Prompt

PREVIEW_ROWS = 20_000
_SHOWN_ROWS, _MESSAGE_LINES = 8, 2
_FILTER_HELP = "Forms: x > 4000 · x in a, b · x contains a · x is missing · and, or, not"
_COLUMN_HELP = "As in: family = SibSp + Parch + 1 · big = if(mass > 4000, 'yes', 'no')"


class ExpressionPrompt(Prompt):
    def __init__(
        self,
        title: str,
        submit: Callable[[str], None],
        text: str,
        suggest: Callable[[str], list[str]],
        help: str,
        preview: Callable[[str], str],
    ) -> None:
        self.preview = preview
        self._said: tuple[str, str, int | None] = "", "", None
        super().__init__(title, submit, text, suggest, help)
        self.editor.replaceable = False

    def _feedback(self) -> tuple[str, int | None]:
        """The preview; or a mistake, and where it is. It is worked out only when drawn."""
        if (text := self.editor.text) != self._said[0]:
            try:
                self._said = text, self.preview(text) if text.strip() else "", None
            except PenguinError as error:
                at = error.at if isinstance(error, ExpressionError) else 0
                self._said = text, words.sentence(str(error)), at
        return self._said[1:]

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        (said, at), editor = self._feedback(), self.editor
        style = look.warning if self.error else look.quiet if at is not None else look.accent
        below: Line = [
            span(clip(help_at(editor.text[: editor.caret]) or self.help, width), look.quiet)
        ]
        if (
            at is not None
            and (self.error or not help_at(editor.text[: editor.caret]))
            and (place := editor.place_of(at, width)) is not None
        ):
            below = [span(" " * place + "^", look.warning if self.error else look.quiet)]
        message = (wrap(self.error or said, width, style) + [[]] * _MESSAGE_LINES)[:_MESSAGE_LINES]
        return [
            editor.draw(width, look),
            below,
            *message,
            *self.suggestion_lines(width, height - 4, look),
        ][:height]


def filter_prompt(
    table: Table, total: int, submit: Callable[[str], None], text: str = ""
) -> Prompt:
    """`table` has the first rows of `total`."""

    def preview(typed: str) -> str:
        try:
            kept = int(parse_filter(table, typed).mask(table).sum())
        except ExpressionError as error:
            raise ExpressionError(str(error), error.at + len(typed) - len(typed.lstrip())) from None
        return f"It keeps {kept:,} of {_rows(table, total)}."

    return ExpressionPrompt(
        "Keep rows where", submit, text, partial(completions, table), _FILTER_HELP, preview
    )


def column_prompt(
    table: Table, total: int, submit: Callable[[str], None], text: str = ""
) -> Prompt:
    def suggest(typed: str) -> list[str]:
        try:
            start = split_definition(typed)[1]
        except PenguinError:
            return []
        return [typed[:start] + line for line in completions(table, typed[start:], False)]

    def preview(typed: str) -> str:
        step = derive_step(table, typed)
        made = step.apply(table)
        cells, kind = made.frame[step.column], made.columns[step.column].kind
        shown = ", ".join(map(_shown, cells.head(_SHOWN_ROWS).tolist()))
        gaps = words.count(int(cells.isna().sum()), "gap")
        return f"A {kind} column with {gaps} in {_rows(table, total)}: {shown}, …"

    return ExpressionPrompt(
        "Add a column: NAME = EXPRESSION", submit, text, suggest, _COLUMN_HELP, preview
    )


def _rows(table: Table, total: int) -> str:
    return ("the first " if len(table) < total else "") + words.count(len(table), "row")


def _shown(value: object) -> str:
    if pd.isna(value):
        return "gap"
    return words.number(value) if isinstance(value, float) else clip(cell_text(value), 20)
