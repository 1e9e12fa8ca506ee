"""Figures in a row of HTML, and the style that they need."""

from collections.abc import Iterable
from itertools import groupby

from penguin_tui.export.page.picture import escaped
from penguin_tui.export.page.plots import plot_html
from penguin_tui.export.page.tables import grid_html, matrix_html
from penguin_tui.results.figures import Figure, Grid, Matrix, Prose, is_filler

STYLE = """
.penguin-tui { font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fbfbf8 }
.penguin-tui .row { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: flex-start }
.penguin-tui figure { margin: 0; max-width: 100%; overflow-x: auto; break-inside: avoid }
.penguin-tui figcaption { font-weight: 600; font-size: .9rem; margin: .3rem 0 }
.penguin-tui svg[role] { max-width: 100%; font-size: 12px; fill: #676e78 }
.penguin-tui table { border-collapse: collapse; font-size: .9rem }
.penguin-tui th { color: #676e78; font-weight: 400; border-bottom: 1px solid #a9afb8 }
.penguin-tui th, .penguin-tui td { padding: .15rem .6rem; text-align: left; white-space: pre-wrap }
.penguin-tui .n { text-align: right; font-variant-numeric: tabular-nums }
.penguin-tui .lead, .penguin-tui .strong { font-weight: 600 }
.penguin-tui .quiet, .penguin-tui .notes, .penguin-tui .keys { color: #676e78; font-size: .9rem }
.penguin-tui .keys { margin: 0 } .penguin-tui .keys > span { margin-right: 1em }
.penguin-tui .warning { color: #c0271d }
"""


def figures_html(figures: Iterable[Figure]) -> str:
    parts = []
    for are_words, run in groupby(figures, key=lambda figure: isinstance(figure, Prose)):
        content = "\n".join(map(_figure_html, run))
        parts.append(content if are_words else f'<div class="row">{content}</div>')
    return "\n".join(parts)


def _figure_html(figure: Figure) -> str:
    match figure:
        case Prose():
            return "".join(
                f'<p class="{figure.tone}">{escaped(one)}</p>' for one in figure.sentences
            )
        case Grid():
            return grid_html(figure)
        case Matrix():
            return matrix_html(figure)
    return "" if is_filler(figure) else plot_html(figure)


def html_fragment(figures: Iterable[Figure]) -> str:
    """For another page, such as a notebook's, with a background of its own."""
    content = f"<style>{STYLE}</style>{figures_html(figures)}"
    return f'<div class="penguin-tui" style="padding: 1px 1em">{content}</div>'
