"""Results: plots of the table, the latest run, or the history."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from penguin_tui.explore.views import PLOTS
from penguin_tui.render.page import Page
from penguin_tui.results.figures import Figure, Prose, Scatter
from penguin_tui.results.report import View
from penguin_tui.tui.kit.background import Background, Latest
from penguin_tui.tui.panes.history_page import history_page
from penguin_tui.tui.panes.paged import PagedPane, page_of
from penguin_tui.tui.state.workspace import Workspace
from penguin_tui.words import sentence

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

    def views(self, workspace: Workspace) -> Sequence[str]:
        if workspace.showing == "model":
            return [view.name for view in workspace.report.views] if workspace.report else []
        return list(PLOTS) if workspace.showing == "plots" else HISTORY_VIEWS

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
        return view.help if view else ""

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
            return history_page(workspace.history, self.lists_every_run(workspace), self.cursor)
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
        checks: tuple[str, ...] = ()
        if workspace.is_stale and not workspace.progress:
            checks = (_STALE,)
        if view is not report.views[0]:
            return Page(report.sentences(), _on_axes(figures, workspace.arrangement.axes), checks)
        notes = (*workspace.history.reuse_warning(), *report.notes)
        figures = _on_axes(figures, workspace.arrangement.axes)
        return Page(report.sentences(), figures, (*checks, *report.checks), notes)


@lru_cache(maxsize=1)  # so that an unchanged page compares equal, and is not drawn again
def _on_axes(figures: tuple[Figure, ...], axes: tuple[str, ...]) -> tuple[Figure, ...]:
    """Scatter plots turned to the user's axes, where they have those columns."""
    return tuple(
        replace(figure, x=axes[0], y=axes[1])
        if axes
        and isinstance(figure, Scatter)
        and not figure.regions
        and set(axes) <= set(figure.columns)
        else figure
        for figure in figures
    )
