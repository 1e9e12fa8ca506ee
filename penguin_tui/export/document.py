"""A report as one self-contained HTML or Markdown file."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.terminal_theme import DEFAULT_TERMINAL_THEME

from penguin_tui import words
from penguin_tui.data.steps import step_lines
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.export.command import request_command
from penguin_tui.render.lines import Line, plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Prose
from penguin_tui.results.report import Report
from penguin_tui.spec.requests import Request, SearchRequest, SupervisedRequest, TrainRequest
from penguin_tui.version import VERSION

DOCUMENT_SUFFIXES = (".html", ".md")
_WIDTH = 96
# Each glyph gets a box one cell wide, since browsers draw some from fonts of another width.
_GLYPHS = "pre i { display: inline-block; width: 1ch; font-style: normal }"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fbfbf8;
       max-width: 54rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem } h2 { font-size: 1.15rem; margin-top: 2rem; color: #5b41d6 }
pre { font: 13px/1.2 ui-monospace, Menlo, "DejaVu Sans Mono", monospace; overflow-x: auto }
"""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Drawing:
    lines: list[Line]


Passage = Heading | Bullets | Drawing | str


def document(subset: Subset, report: Report, suffix: str) -> bytes:
    passages = list(_passages(subset, report))
    if suffix.lower() == ".md":
        text = "\n\n".join(map(_markdown, passages))
    else:
        text = (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width">\n'
            f"<title>{_escaped(_question(subset.table, report.request))}</title>\n"
            f"<style>{_STYLE}{_GLYPHS}\n</style>\n" + "\n".join(map(_html, passages)) + "\n</html>"
        )
    return f"{text}\n".encode()


def _question(table: Table, request: Request | None) -> str:
    if request is None:
        return f"What is in {table.name}?"
    if not isinstance(request, SupervisedRequest):
        return f"Does {table.name} have natural groups?"
    return {
        "train": f"Can {request.target} be predicted in {table.name}?",
        "search": f"Which features predict {request.target} in {table.name}?",
        "compare": f"How well could anyone predict {request.target} in {table.name}?",
    }[request.action]


def _passages(subset: Subset, report: Report) -> Iterator[Passage]:
    table, request, painter = subset.table, report.request, Painter(Look("light"))
    yield Heading(_question(table, request), 1)
    yield from filter(None, [report.headline])
    if request:
        yield from (
            Heading("Checks"),
            Bullets(report.checks or ["No check found a reason for doubt."]),
        )
    size = f"{words.count(len(table), 'row')} and {words.count(len(table.columns), 'column')}"
    yield Heading("Data")
    yield Bullets([f"{table.name} has {size}.", *table.notes, *report.notes])
    if request:
        settings = [f"Features: {', '.join(request.features or ())}"]
        if isinstance(request, TrainRequest | SearchRequest):
            settings.append(f"Model: {request.model_label}")
        settings += [f"{what.title()}: {text}" for _, what, text in step_lines(subset.steps)]
        settings.append(f"To repeat it: {request_command(subset, request)}")
        yield from (Heading("Settings"), Bullets(settings))
    for view in report.views:
        if view.figures:
            yield from filter(None, [Heading(view.name), view.help])
            for figure in view.figures:
                if isinstance(figure, Prose):
                    yield from figure.sentences
                else:
                    yield Drawing(painter.page(Page((), (figure,)), _WIDTH))
    yield f"Made by penguin-tui {VERSION}."


def _escaped(text: str) -> str:
    return html.escape(words.inert(text))


def _html(passage: Passage) -> str:
    match passage:
        case Heading():
            return f"<h{passage.level}>{_escaped(passage.text)}</h{passage.level}>"
        case Bullets():
            return (
                "<ul>" + "".join(f"<li>{_escaped(item)}</li>" for item in passage.items) + "</ul>"
            )
        case Drawing():
            return "<pre>" + "\n".join(map(_html_line, passage.lines)) + "</pre>"
    return f"<p>{_escaped(passage)}</p>"


def _html_line(line: Line) -> str:
    parts = []
    for text, style, _ in line:
        boxed = re.sub("[\u2190-\u28ff]", r"<i>\g<0></i>", _escaped(text))
        css = style.get_html_style(DEFAULT_TERMINAL_THEME) if style else ""
        parts.append(f'<span style="{css}">{boxed}</span>' if css else boxed)
    return "".join(parts).rstrip()


def _markdown(passage: Passage) -> str:
    match passage:
        case Heading():
            return f"{'#' * passage.level} {_markdown(passage.text)}"
        case Bullets():
            return "\n".join(f"- {_markdown(item)}" for item in passage.items)
        case Drawing():
            text = plain(passage.lines)
            fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
            return f"{fence}text\n{text}\n{fence}"
    # An underscore inside a word is no emphasis, and column names are full of them.
    marks = r"[\\`*\[\]#|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+]|:(?=//)"
    return html.escape(re.sub(marks, r"\\\g<0>", words.inert(passage)), quote=False)


def html_fragment(lines: list[Line]) -> str:
    """A drawing for another page, with a background of its own since that page's may be dark."""
    style = "background: #fbfbf8; color: #1f2328; line-height: 1.2; padding: 0.5em"
    drawing = _html(Drawing(lines)).replace("<pre>", f'<pre style="{style}">', 1)
    return f'<div class="penguin-tui"><style>.penguin-tui {_GLYPHS}</style>{drawing}</div>'
