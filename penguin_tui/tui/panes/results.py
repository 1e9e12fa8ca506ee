"""Results: plots of the table, the latest run, or the history."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from penguin_tui.explore.views import PLOTS
from penguin_tui.render.lines import Line, block_width, span
from penguin_tui.render.look import Look
from penguin_tui.render.page import Page
from penguin_tui.results.figures import Figure, Prose, Scatter
from penguin_tui.results.report import QUESTIONS, View
from penguin_tui.tui.kit.background import Background, Latest
from penguin_tui.tui.kit.tabs import tab_line
from penguin_tui.tui.panes.history_page import history_page
from penguin_tui.tui.panes.paged import PagedPane, page_of
from penguin_tui.tui.state.workspace import PANES, Workspace
from penguin_tui.words import sentence

FIRST_QUESTION_KEY = len(PANES) + 1
HISTORY_VIEWS = ("History", "All")
_INVITATION = ("Press t to train a model, or c to look for clusters.", "New here? L starts a tour.")
_STALE = "This result is for earlier settings. Press t to run again."
_HISTORY_HELP = (
    "Your runs, newest first. Enter restores one. Below the list is what differs from the latest "
    "run, or from the one pinned with Space."
)


class ResultsPane(PagedPane):
    name = "results"

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._plot = Latest[Page](background, "plotting")

    def view_set(self, workspace: Workspace) -> str:
        return workspace.showing

    def is_bounded(self, workspace: Workspace) -> bool:
        return workspace.showing == "model"

    def views(self, workspace: Workspace) -> Sequence[str]:
        if workspace.showing == "model":
            return [view.name for view in workspace.report.views] if workspace.report else []
        return list(PLOTS) if workspace.showing == "plots" else HISTORY_VIEWS

    def views_under(self, workspace: Workspace, question: str) -> list[str]:
        views = workspace.report.views if workspace.report and workspace.showing == "model" else ()
        return [view.name for view in views if view.question == question]

    def view(self, workspace: Workspace) -> str:
        """A question that was chosen stands for its first view."""
        chosen = self.chosen.get(workspace.showing, "")
        under = self.views_under(workspace, chosen) if chosen else []
        return under[0] if under else super().view(workspace)

    def tabs(self, workspace: Workspace) -> tuple[Sequence[str], str]:
        report, view = workspace.report, self.model_view(workspace)
        if not (report and view):
            return super().tabs(workspace)
        keys = {name: f"{key} {name}" for key, name in enumerate(QUESTIONS, FIRST_QUESTION_KEY)}
        names = dict.fromkeys(keys.get(one.question, one.name) for one in report.views)
        return list(names), keys.get(view.question, view.name)

    def _question_line(self, workspace: Workspace, width: int, look: Look) -> list[Line]:
        view = self.model_view(workspace)
        if not (view and view.question):
            return []
        names, asked = self.views_under(workspace, view.question), QUESTIONS[view.question]
        line = tab_line(names, view.name, width, look, active=False)
        fits = block_width([line]) + len(asked) + 1 <= width
        return [[span(f"{asked} ", look.accent), *line] if fits else line]

    def prepare(self, workspace: Workspace, width: int, height: int, look: Look) -> None:
        super().prepare(
            workspace, width, height - len(self._question_line(workspace, width, look)), look
        )

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        above = self._question_line(workspace, width, look)
        return above + super().draw(workspace, width, height - len(above), look)

    def model_view(self, workspace: Workspace) -> View | None:
        report = workspace.report
        return (
            report.view(self.view(workspace)) if report and workspace.showing == "model" else None
        )

    def help(self, workspace: Workspace) -> str:
        if workspace.showing == "plots":
            return PLOTS[self.view(workspace)].help
        view = self.model_view(workspace)
        if workspace.showing == "history":
            return _HISTORY_HELP
        return f"{view.help} {view.keys}".rstrip() if view else ""

    def ask_page(self, workspace: Workspace) -> None:
        if workspace.showing != "plots":
            return
        name, viewpoint = self.view(workspace), workspace.viewpoint(workspace.subset)
        explorer, headline = (
            PLOTS[name],
            _INVITATION if name == "Scatter" and not workspace.live else (),
        )
        key = (
            name,
            headline,
            viewpoint if explorer.follows_cursor else replace(viewpoint, column=""),
        )
        self._plot.ask(key, lambda: page_of(headline, lambda: explorer.figures(viewpoint)))

    def page(self, workspace: Workspace) -> Page | None:
        if workspace.showing == "history":
            return history_page(
                workspace.history, self.lists_every_run(workspace), self.cursor or 0
            )
        return self._model_page(workspace) if workspace.showing == "model" else self._plot.value

    def lists_every_run(self, workspace: Workspace) -> bool:
        return self.view(workspace) == HISTORY_VIEWS[1]

    def _model_page(self, workspace: Workspace) -> Page:
        report, view = workspace.report, self.model_view(workspace)
        if workspace.error:
            way_out = Prose(("Press 3 to change the settings.",), "quiet")
            return Page((), (Prose((sentence(workspace.error),), "warning"), way_out))
        waiting = (Prose(("Working… Escape cancels.",), "quiet"),)
        if report is None or view is None:
            return Page((), waiting if workspace.progress else (Prose((" ".join(_INVITATION),)),))
        figures = view.figures
        if figures is None:
            figures = waiting if workspace.progress else (Prose(("Enter computes this view.",)),)
        checks, headline = report.checks, report.sentences()
        if workspace.is_stale and not workspace.progress:
            checks = (_STALE, *checks)
        figures = _on_axes(figures, workspace.arrangement.axes, workspace.arrangement.log_axes)
        if report.provisional:
            headline = (report.provisional, *report.brief())
        elif view is not report.views[0]:
            return Page(report.brief(), figures, checks, is_aside=bool(view.question))
        return Page(headline, figures, checks, (*workspace.history.reuse_warning(), *report.notes))


@lru_cache(maxsize=1)  # so that an unchanged page compares equal, and is not drawn again
def _on_axes(
    figures: tuple[Figure, ...], axes: tuple[str, ...], log: bool | None
) -> tuple[Figure, ...]:
    """Scatter plots on the user's scale, and turned to the user's axes where they have them."""

    def turned(scatter: Scatter) -> Scatter:
        x, y = axes if axes and set(axes) <= set(scatter.columns) else (scatter.x, scatter.y)
        return replace(scatter, x=x, y=y, log=log)

    return tuple(
        turned(one) if isinstance(one, Scatter) and not one.regions else one for one in figures
    )
