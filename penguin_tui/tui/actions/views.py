"""Commands that choose what Summary and Results show, and follow their links."""

import math
from dataclasses import replace
from typing import cast

from penguin_tui.data.roles import check_columns
from penguin_tui.errors import SettingError
from penguin_tui.explore.plots import plottable
from penguin_tui.render.figure import is_on_log_scale
from penguin_tui.results.compare import CompareReport
from penguin_tui.results.figures import Axes, Facets, Histogram, Rows, Scatter, Strips
from penguin_tui.results.search import SearchReport
from penguin_tui.spec.requests import Request, TrainRequest
from penguin_tui.tui.commands import Hint, Shell, command
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.panes.group import Panes
from penguin_tui.tui.panes.paged import PagedPane
from penguin_tui.tui.panes.summary import OVERVIEW
from penguin_tui.tui.runs import Runs
from penguin_tui.tui.shaping import Shaping
from penguin_tui.tui.state.history import Run
from penguin_tui.tui.state.workspace import TABLE_PANES, Workspace

_GROUP = "Plots and views"


@command(
    _GROUP,
    "Next view of Summary or Results",
    "v",
    hint=Hint("view", 2, ("summary", "results")),
    instant=True,
)
def next_view(workspace: Workspace, panes: Panes) -> None:
    panes.paged.step_view(workspace, 1)


@command(_GROUP, "Previous view", "V", instant=True)
def previous_view(workspace: Workspace, panes: Panes) -> None:
    panes.paged.step_view(workspace, -1)


@command(_GROUP, "Plots of the table", "p", hint=Hint("plots", 4, TABLE_PANES))
def plots(panes: Panes) -> None:
    panes.show_plot()


@command(_GROUP, "Histogram or bars of the cursor's column", "P")
def plot_column(workspace: Workspace, panes: Panes) -> None:
    if workspace.opened:  # plots are of the whole table, and Summary is of the opened rows
        frequencies(panes)
        return
    panes.show_plot("Histogram")


def _after(names: list[str], current: str | None, unlike: str | None = None) -> str:
    start = names.index(current) + 1 if current in names else 0
    following = [name for name in names[start:] + names[:start] if name != unlike]
    if not following:
        raise SettingError("there is no other column to step to")
    return following[0]


def _axes_hint(workspace: Workspace, panes: Panes) -> str:
    page = panes.results.page(workspace)
    has_axes = page and any(
        isinstance(f, Facets | Strips) or (isinstance(f, Scatter) and not f.guide)
        for f in page.figures
    )
    return "axes" if has_axes else ""


def _follow_hint(workspace: Workspace, panes: Panes) -> str:
    link = panes.paged.link(workspace)
    return (
        "adopt" if isinstance(link, Request) else {Rows: "rows", Axes: "plot"}.get(type(link), "")
    )


def _step_axis(workspace: Workspace, panes: Panes, runs: Runs, side: int) -> None:
    panes.results.ask_page(workspace)
    page, subset = panes.results.page(workspace), workspace.subset
    figures = [f.panels[0] if isinstance(f, Facets) else f for f in page.figures] if page else []
    scatter = next((f for f in figures if isinstance(f, Scatter) and not f.guide), None)
    strips = next((figure for figure in figures if isinstance(figure, Strips)), None)
    amounts, exploring = plottable(workspace.viewpoint(subset)), workspace.showing == "plots"
    if scatter:
        names = amounts if exploring and len(amounts) > 2 else list(scatter.columns)
        axes = [scatter.x, scatter.y]
        if workspace.arrangement.axes and set(workspace.arrangement.axes) <= set(names):
            axes = list(workspace.arrangement.axes)  # the plot may still be catching up
        axes[side] = _after(names, axes[side], axes[1 - side]) if len(names) > 2 else axes[side]
        workspace.arrange(axes=tuple(axes if len(names) > 2 else reversed(axes)))
        if scatter.regions:
            runs.compute_view()
    elif strips and side:
        categories = [
            name for name in subset.names("category", "number") if subset.has_classes(name)
        ]
        workspace.arrange(groups=(_after(categories, strips.groups.title, strips.x_title),))
    elif strips:
        workspace.column = _after(amounts, strips.x_title)
    elif exploring and panes.results.view(workspace) == "Histogram":
        workspace.column = _after(workspace.columns, workspace.cursor_column)
    else:
        raise SettingError("this view has no axes to step")
    workspace.focus = "results" if workspace.focus in TABLE_PANES else workspace.focus


@command(_GROUP, "Next column on the x axis", "x", hint=Hint(_axes_hint, 4, ("results",), "x/y"))
def step_x(workspace: Workspace, panes: Panes, runs: Runs) -> None:
    _step_axis(workspace, panes, runs, 0)


@command(_GROUP, "Next column on the y axis", "y")
def step_y(workspace: Workspace, panes: Panes, runs: Runs) -> None:
    _step_axis(workspace, panes, runs, 1)


def _scale_hint(workspace: Workspace, panes: Panes) -> str:
    page = panes.results.page(workspace)
    return (
        "scale"
        if page
        and any(isinstance(one, Histogram) for one in page.figures)
        and workspace.showing == "plots"
        else ""
    )


@command(_GROUP, "Log or plain axes", "~", hint=Hint(_scale_hint, 5, ("results",)))
def switch_scale(workspace: Workspace, panes: Panes, overlay: Overlay) -> None:
    page, was = panes.paged.page(workspace), workspace.arrangement.log_axes
    wanted = None if was is not None else not (page and any(map(is_on_log_scale, page.figures)))
    workspace.arrange(log_axes=wanted)
    where = "wherever no value is negative" if wanted else "for long tails only"
    overlay.tell("Plain scales everywhere." if wanted is False else f"Log scales {where}.")


@command(_GROUP, "Dots or glyphs in plots", "*")
def switch_marks(shell: Shell) -> None:
    if not shell.look.colours or shell.look.ascii:
        raise SettingError("dots need colour and Unicode")
    shell.look = replace(shell.look, swaps_dots=not shell.look.swaps_dots)


@command(_GROUP, "Frequencies of the cursor's column", "#")
def frequencies(panes: Panes) -> None:
    panes.show_summary("Values")


@command(_GROUP, "Notes on how the file was read", "i")
def notes(workspace: Workspace, panes: Panes) -> None:
    panes.show_summary("Notes")
    workspace.focus = "summary"


@command(_GROUP, "History of runs, and back", "H", hint=Hint("history", 9, (), in_form=True))
def history(workspace: Workspace, panes: Panes) -> None:
    if workspace.showing == "history" and workspace.focus == "results":
        workspace.showing = "model" if workspace.live else "plots"
    else:
        workspace.showing, workspace.focus = "history", "results"
    panes.results.cursor, panes.results.scroll = None, 0


@command(
    _GROUP,
    "Pin a run, to compare others with",
    " ",
    panes=("results",),
    hint=Hint("pin", 1),
    when=lambda workspace: workspace.showing == "history",
)
def pin(workspace: Workspace, panes: Panes) -> None:
    history, chosen = workspace.history, _run_at_cursor(workspace, panes)
    history.pinned = None if chosen == history.pinned else chosen


def _run_at_cursor(workspace: Workspace, panes: Panes) -> Run | None:
    every = panes.results.lists_every_run(workspace)
    return workspace.history.at(every, panes.results.cursor or 0)


@command(
    _GROUP,
    "Open the rows behind a thing, or adopt it",
    "enter",
    panes=("summary", "results"),
    hint=Hint(_follow_hint, 2),
)
def follow(
    workspace: Workspace, panes: Panes, overlay: Overlay, shaping: Shaping, runs: Runs
) -> None:
    pane = panes.paged
    pane.ask_page(workspace)
    link, view = pane.link(workspace), panes.results.model_view(workspace)
    if link and pane is panes.results and workspace.showing == "model" and workspace.is_stale:
        raise SettingError("this result is for earlier settings; wait for the new one, or press t")
    if (
        link
        and view
        and pane is panes.results
        and workspace.report
        and workspace.report.provisional
    ):
        raise SettingError("this result is provisional; wait for the full one")
    if isinstance(link, Rows):
        _open_rows(workspace, panes, overlay, pane, link)
    elif isinstance(link, Axes) and link.x == link.y:
        workspace.column = link.x
        panes.show_plot("Histogram")
    elif isinstance(link, Axes):
        workspace.arrange(axes=(link.x, link.y))
        panes.show_plot("Scatter")
    elif isinstance(link, Request):
        _adopt(workspace, panes, overlay, shaping, runs, link)
    elif pane is panes.summary and pane.view(workspace) == OVERVIEW:
        frequencies(panes)
    elif pane is panes.results and view and view.figures is None:
        runs.compute_view()
    else:
        overlay.tell("There is nothing to open in this view.")


def _adopt(
    workspace: Workspace,
    panes: Panes,
    overlay: Overlay,
    shaping: Shaping,
    runs: Runs,
    request: Request,
) -> None:
    report, past = (
        workspace.report,
        _run_at_cursor(workspace, panes) if workspace.showing == "history" else None,
    )
    if not past and isinstance(report, SearchReport | CompareReport):
        notice = "These same rows picked it out of many, so its score flatters."
        if isinstance(report, SearchReport) and not math.isnan(report.honest_score):
            notice += f" Of the best subset, expect {report.metric.number(report.honest_score)}."
        overlay.tell(notice)
        request = workspace.adopted(cast(TrainRequest, request))

    def start() -> None:
        check_columns(workspace.table, request)
        runs.start(request)

    shaping.set_steps(past.steps if past else workspace.subset.steps, start)


def _open_rows(
    workspace: Workspace, panes: Panes, overlay: Overlay, pane: PagedPane, rows: Rows
) -> None:
    summary = panes.summary
    if not len(rows.select()):
        overlay.tell("There are no rows in it.")
        return
    view, cursor, column = summary.view(workspace), summary.cursor, workspace.column
    is_from_summary, go_back = workspace.focus == "summary", workspace.leave_for_rows()

    def back() -> None:
        go_back()
        summary.open_view(workspace, view)
        summary.cursor = cursor

    report = workspace.report if pane is panes.results and workspace.showing == "model" else None
    workspace.open_rows(rows, report, back, is_from_summary)
    workspace.column = "" if report else column
    summary.open_view(workspace, OVERVIEW)
