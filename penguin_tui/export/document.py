"""A report as one self-contained HTML or Markdown file."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from penguin_tui import words
from penguin_tui.data.steps import step_lines
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.export.command import request_command
from penguin_tui.export.page.figures import STYLE, figures_html
from penguin_tui.export.page.picture import escaped
from penguin_tui.render.lines import plain
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page, Painter
from penguin_tui.results.figures import Figure, Prose
from penguin_tui.results.report import QUESTIONS, Report
from penguin_tui.spec.requests import Request, SearchRequest, SupervisedRequest, TrainRequest
from penguin_tui.version import VERSION

DOCUMENT_SUFFIXES = (".html", ".md")
_WIDTH = 96
_STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.7rem; line-height: 1.2 } h3 { font-size: 1rem; margin: 1.6rem 0 0 }
h2 { font-size: 1.25rem; margin-top: 2.5rem; color: #5b41d6; border-bottom: 1px solid #dfe2e6 }
p, li { max-width: 48rem; overflow-wrap: anywhere }
"""
REPORTED_VIEWS = (
    *("Overview", "Scores", "Rules", "Weights", "Effects", "Importance", "Words"),
    *("Slices", "Mistakes", "Calibration"),
)
"""The costly views that a report has unasked. None of them fits another model."""
_FINDINGS = ("Threshold", "Residuals", "Effects", "Words", "Slices", "Calibration", "Leaderboard")
"""The views whose leading sentences also stand at the top."""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


Passage = Heading | Bullets | tuple[Figure, ...] | str


def document(subset: Subset, report: Report, suffix: str) -> bytes:
    passages = list(_passages(subset, report))
    if suffix.lower() == ".md":
        text = "\n\n".join(map(_markdown, passages))
    else:
        text = (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width">\n'
            f"<title>{escaped(_question(subset.table, report.request))}</title>\n"
            f'<style>{_STYLE}{STYLE}</style>\n<body class="penguin-tui">\n'
            + "\n".join(map(_html, passages))
            + "\n</html>"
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
    table, request = subset.table, report.request
    yield Heading(_question(table, request), 1)
    yield from filter(None, [report.headline])
    if findings := [
        sentence
        for view in report.views
        for figure in view.figures or ()
        if view.question
        and view.name in _FINDINGS
        and isinstance(figure, Prose)
        and figure.tone == "lead"
        for sentence in figure.sentences
    ]:
        yield from (Heading("Findings"), Bullets(findings))
    if request:
        yield Heading("Checks")
        yield Bullets(report.checks or ["No check found a reason for doubt."])
    for question in ("", *QUESTIONS):
        views = [view for view in report.views if view.figures and view.question == question]
        yield from [Heading(QUESTIONS[question])] if views and question else []
        for view in views:
            yield Heading(view.name, 3 if question else 2)
            yield (*(view.figures or ()), Prose((view.help,) if view.help else (), "quiet"))
    yield Heading("Data")
    yield Bullets([table.size_sentence, *table.notes, *report.notes])
    if request:
        settings = [f"Features: {', '.join(request.features or ())}"]
        if isinstance(request, TrainRequest | SearchRequest):
            settings.append(f"Model: {request.model_label}")
        steps = groupby(step_lines(subset.steps), key=lambda line: line[1].title())
        settings += [f"{what}: {'; '.join(text for *_, text in lines)}" for what, lines in steps]
        settings.append(f"To repeat it: {request_command(subset, request)}")
        yield from (Heading("Settings"), Bullets(settings))
    yield f"Made by penguin-tui {VERSION}."


def _html(passage: Passage) -> str:
    match passage:
        case Heading():
            return f"<h{passage.level}>{escaped(passage.text)}</h{passage.level}>"
        case Bullets():
            return "<ul>" + "".join(f"<li>{escaped(item)}</li>" for item in passage.items) + "</ul>"
        case tuple():
            return figures_html(passage)
    return f"<p>{escaped(passage)}</p>"


def _markdown(passage: Passage) -> str:
    match passage:
        case Heading():
            return f"{'#' * passage.level} {_markdown(passage.text)}"
        case Bullets():
            return "\n".join(f"- {_markdown(item)}" for item in passage.items)
        case tuple():
            return "\n\n".join(filter(None, map(_markdown_figure, passage)))
    # An underscore inside a word is no emphasis, and column names are full of them.
    marks = r"[\\`*\[\]#|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+]|:(?=//)"
    return html.escape(re.sub(marks, r"\\\g<0>", words.inert(passage)), quote=False)


def _markdown_figure(figure: Figure) -> str:
    if isinstance(figure, Prose):
        return "\n\n".join(map(_markdown, figure.sentences))
    text = plain(Painter(Look(colours=0)).page(Page((), (figure,)), _WIDTH))
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return text and f"{fence}text\n{text}\n{fence}"
