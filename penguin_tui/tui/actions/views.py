"""Commands that choose what Summary and Results show, and follow their links."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from penguin_tui.errors import SettingError
from penguin_tui.explore.plots import plottable
from penguin_tui.report import Axes, Facets, Rows, Scatter, Strips
from penguin_tui.spec import Experiment
from penguin_tui.tui.actions.running import run, submit, take_kinds
from penguin_tui.tui.commands import TABLE_PANES, Hint, command
from penguin_tui.tui.history import Run
from penguin_tui.tui.panes.paged import PagedPane
from penguin_tui.tui.panes.results import HISTORY_VIEWS
from penguin_tui.tui.panes.summary import OVERVIEW

if TYPE_CHECKING:
    from penguin_tui.tui.app import Workbench

_GROUP = "Plots and views"


def show_plot(app: Workbench, name: str) -> None:
    app.workspace.showing, app.workspace.focus = "plots", "results"
    app.results.open_view(app.workspace, name)


def show_summary(app: Workbench, name: str) -> None:
    app.summary.open_view(app.workspace, name)
    if app.workspace.zoomed or app.workspace.focus not in TABLE_PANES:
        app.workspace.focus = "summary"


def _paged(app: Workbench) -> PagedPane:
    return app.summary if app.workspace.focus in TABLE_PANES else app.results


@command(
    _GROUP,
    "Next view of Summary or Results",
    "v",
    hint=Hint("view", 2, ("summary", "results")),
    instant=True,
)
def next_view(app: Workbench) -> None:
    _paged(app).step_view(app.workspace, 1)


@command(_GROUP, "Previous view", "V", instant=True)
def previous_view(app: Workbench) -> None:
    _paged(app).step_view(app.workspace, -1)


@command(_GROUP, "Plots of the table", "p", hint=Hint("plots", 4, TABLE_PANES))
def plots(app: Workbench) -> None:
    show_plot(app, app.results.chosen.get("plots", ""))


@command(_GROUP, "Histogram or bars of the cursor's column", "P")
def plot_column(app: Workbench) -> None:
    if app.workspace.drills:  # plots are of the whole table, and Summary is of the opened rows
        frequencies(app)
        return
    show_plot(app, "Histogram")


def _after(names: list[str], current: str | None, unlike: str | None = None) -> str:
    start = names.index(current) + 1 if current in names else 0
    following = [name for name in names[start:] + names[:start] if name != unlike]
    if not following:
        raise SettingError("there is no other column to step to")
    return following[0]


def _axes_hint(app: Workbench) -> str:
    page = app.results.page(app.workspace)
    has_axes = page and any(
        isinstance(f, Facets | Strips) or (isinstance(f, Scatter) and not f.guide)
        for f in page.figures
    )
    return "axes" if has_axes else ""


def _follow_hint(app: Workbench) -> str:
    link = _paged(app).link(app.workspace)
    return {Rows: "rows", Axes: "plot", Experiment: "adopt"}.get(type(link), "")


def _step_axis(app: Workbench, side: int) -> None:
    workspace = app.workspace
    page, subset = app.results.page(workspace), workspace.subset
    figures = [f.panels[0] if isinstance(f, Facets) else f for f in page.figures] if page else []
    scatter = next((f for f in figures if isinstance(f, Scatter) and not f.guide), None)
    strips = next((figure for figure in figures if isinstance(figure, Strips)), None)
    amounts, exploring = plottable(workspace.selection(subset)), workspace.showing == "plots"
    if scatter:
        names = amounts if exploring and len(amounts) > 2 else list(scatter.columns)
        axes = [scatter.x, scatter.y]
        if workspace.arrangement.axes and set(workspace.arrangement.axes) <= set(names):
            axes = list(workspace.arrangement.axes)  # the plot may still be catching up
        axes[side] = _after(names, axes[side], axes[1 - side]) if len(names) > 2 else axes[side]
        workspace.arrange(axes=tuple(axes if len(names) > 2 else reversed(axes)))
        if scatter.regions:
            submit(app, live=True, record=False)
    elif strips and side:
        categories = [
            name for name in subset.names("category", "number") if subset.has_classes(name)
        ]
        workspace.arrange(groups=(_after(categories, strips.groups.title, strips.x_title),))
    elif strips:
        workspace.column = _after(amounts, strips.x_title)
    elif exploring and app.results.view(workspace) == "Histogram":
        workspace.column = _after(workspace.columns, workspace.cursor_column)
    else:
        raise SettingError("this view has no axes to step")
    workspace.focus = "results" if workspace.focus in TABLE_PANES else workspace.focus


@command(_GROUP, "Next column on the x axis", "x", hint=Hint(_axes_hint, 4, ("results",), "x/y"))
def step_x(app: Workbench) -> None:
    _step_axis(app, 0)


@command(_GROUP, "Next column on the y axis", "y")
def step_y(app: Workbench) -> None:
    _step_axis(app, 1)


@command(_GROUP, "Frequencies of the cursor's column", "#")
def frequencies(app: Workbench) -> None:
    show_summary(app, "Values")


@command(_GROUP, "Notes on how the file was read", "i")
def notes(app: Workbench) -> None:
    show_summary(app, "Notes")
    app.workspace.focus = "summary"


@command(_GROUP, "History of runs, and back", "H", hint=Hint("history", 9, (), in_form=True))
def history(app: Workbench) -> None:
    workspace = app.workspace
    if workspace.showing == "history" and workspace.focus == "results":
        workspace.showing = "model" if workspace.live else "plots"
    else:
        workspace.showing, workspace.focus = "history", "results"
    app.results.cursor = app.results.scroll = 0


@command(
    _GROUP,
    "Pin a run, to compare others with",
    " ",
    panes=("results",),
    hint=Hint("pin", 1),
    when=lambda app: app.workspace.showing == "history",
)
def pin(app: Workbench) -> None:
    history, chosen = app.workspace.history, _run_at_cursor(app)
    history.pinned = None if chosen == history.pinned else chosen


def _run_at_cursor(app: Workbench) -> Run | None:
    every = app.results.view(app.workspace) == HISTORY_VIEWS[1]
    return app.workspace.history.at(every, app.results.cursor)


@command(
    _GROUP,
    "Open the rows behind a thing, or adopt it",
    "enter",
    panes=("summary", "results"),
    hint=Hint(_follow_hint, 2),
)
def follow(app: Workbench) -> None:
    workspace, pane = app.workspace, _paged(app)
    link, view = pane.link(workspace), app.results.model_view(workspace)
    if isinstance(link, Rows):
        _open_rows(app, pane, link)
    elif isinstance(link, Axes) and link.x == link.y:
        workspace.column = link.x
        show_plot(app, "Histogram")
    elif isinstance(link, Axes):
        workspace.arrange(axes=(link.x, link.y))
        show_plot(app, "Scatter")
    elif isinstance(link, Experiment):
        _adopt(app, replace(link, views=(), axes=(), attempts=()))
    elif pane is app.summary and pane.view(workspace) == OVERVIEW:
        frequencies(app)
    elif pane is app.results and view and view.figures is None:
        submit(app, live=True, record=False)
    else:
        app.tell("There is nothing to open in this view.")


def _adopt(app: Workbench, experiment: Experiment) -> None:
    workspace, report = app.workspace, app.workspace.report
    past = _run_at_cursor(app) if workspace.showing == "history" else None
    if not past and report and workspace.experiment.action in ("search", "compare"):
        honest = report.data.get("honest_score")
        spec = ".1%" if report.data.get("metric") == "accuracy" else ".3f"
        expect = f" Of the best subset, expect {honest:{spec}}." if honest else ""
        app.tell(f"These same rows picked it out of many, so its score flatters.{expect}")
    take_kinds(app, dict(past.kinds if past else ()), experiment, lambda: run(app, experiment))


def _open_rows(app: Workbench, pane: PagedPane, rows: Rows) -> None:
    workspace, summary = app.workspace, app.summary
    if not len(rows.select()):
        app.tell("There are no rows in it.")
        return
    focus, row, column = workspace.focus, workspace.row, workspace.column
    view, cursor = summary.view(workspace), summary.cursor

    def back() -> None:
        workspace.focus, workspace.row, workspace.column = focus, row, column
        summary.open_view(workspace, view)
        summary.cursor = cursor

    report = workspace.report if pane is app.results and workspace.showing == "model" else None
    workspace.drill(rows, report, back)
    workspace.focus, workspace.row = "data", 0
    if report:
        workspace.column = ""
    summary.open_view(workspace, OVERVIEW)
