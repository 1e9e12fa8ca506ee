"""The catalogue of summaries and plots, and the reports that `summary` and `plot` print."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from penguin_tui import words
from penguin_tui.data.roles import exclusion_notes
from penguin_tui.data.subset import Subset
from penguin_tui.errors import SettingError, unknown
from penguin_tui.explore import outliers, plots, relations, summary
from penguin_tui.explore.differences import differences
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.figures import Figure, Prose
from penguin_tui.results.report import View
from penguin_tui.results.summary import PlotReport, Statistics, SummaryReport
from penguin_tui.results.values import cell_text
from penguin_tui.spec.table_options import PlotRequest, SummaryRequest

NO_ROWS = "No row matches the filter."


@dataclass(frozen=True)
class Explorer:
    build: Callable[[Viewpoint], tuple[Figure, ...]]
    help: str
    follows_cursor: bool = True

    def figures(self, viewpoint: Viewpoint) -> tuple[Figure, ...]:
        if not len(viewpoint.subset):
            return (Prose((NO_ROWS,)),)
        return self.build(viewpoint)


SUMMARIES = {
    "Columns": Explorer(
        lambda viewpoint: (summary.column_grid(viewpoint.subset, brief=True),),
        "Each column's kind, its histogram or commonest values, its mean and standard deviation, "
        "and how many gaps and distinct values it has.",
        follows_cursor=False,
    ),
    "Values": Explorer(summary.values_view, "How often each value of the cursor's column occurs."),
    "Groups": Explorer(
        relations.groups_view,
        "The cursor's number in each group, with 95% intervals, and which differences are more "
        "than chance, allowing for how many are compared. On any other column, all the means.",
    ),
    "Cross": Explorer(
        relations.cross_view,
        "Rows counted by two categories: the grouping columns, the cursor's, or the colour's.",
    ),
    "Correlation": Explorer(
        relations.correlation_view,
        "Near 1 or -1, two numbers lie on a line. Near 0, no straight line relates them.",
        follows_cursor=False,
    ),
    "Gaps": Explorer(
        relations.gaps_view,
        "The columns with gaps. The small chart runs from the first row to the last.",
        follows_cursor=False,
    ),
    "Outliers": Explorer(
        outliers.outliers_view,
        "The most unusual rows first: those with a value far from the rest, or with values that "
        "are usual alone but not together.",
        follows_cursor=False,
    ),
    "Notes": Explorer(
        summary.notes_view, "What was inferred in reading the file.", follows_cursor=False
    ),
}

PLOTS = {
    "Scatter": Explorer(
        plots.scatter_view,
        "Each mark is a row, or several in one place; + is a cell that classes share, and dots "
        "fade where rows are few. Classes that form separate clouds will be easy to predict.",
        follows_cursor=False,
    ),
    "Histogram": Explorer(
        plots.histogram_view,
        "How many rows fall in each range of the cursor's column, stacked by class.",
    ),
    "Boxes": Explorer(
        plots.boxes_view,
        "Each group's rows above its box. The box holds the middle half, the bar in it is the "
        "median, and points past the whiskers are outliers.",
    ),
    "Margins": Explorer(
        plots.margins_view,
        "A scatter plot with each class's distribution along the top and the right.",
        follows_cursor=False,
    ),
    "Pairs": Explorer(
        plots.pairs_view,
        "Every pair of numbers. A band's name is its y, and x is named below.",
        follows_cursor=False,
    ),
    "Ranking": Explorer(
        plots.ranking_view,
        "Pairs by the share of the colour column's variation that a straight fit on them explains.",
        follows_cursor=False,
    ),
}


def _explorer(catalogue: dict[str, Explorer], name: str) -> Explorer:
    if name.title() not in catalogue:
        raise unknown("view", name, map(str.lower, catalogue))
    return catalogue[name.title()]


def summary_report(subset: Subset, request: SummaryRequest, view: str | None) -> SummaryReport:
    table, by, column = subset.table, request.by, request.column
    figures: tuple[Figure, ...] = (summary.column_grid(subset),)
    by_group = compared = unusual = None
    if by:
        groups = relations.groups_of(subset, by)
        parts = [Subset(table, group.positions) for group in groups]
        by_group = [
            ([_plain(table.frame[name].iat[part.positions[0]]) for name in by], _statistics(part))
            for part in parts
        ]
        sizes = relations.group_grid(by, groups, "", ["rows"], [[len(part)] for part in parts])
        figures = tuple(
            relations.statistics_grid(by, groups, [part.profiles[name] for part in parts])
            for name in subset.names("number")
            if groups and name not in by and column in (None, name)
        ) or (sizes,)
        if groups and column and column not in by and table.columns[column].kind == "number":
            profiles = [part.profiles[column] for part in parts]
            figures, compared = (
                relations.compared_groups(by, groups, profiles),
                differences(profiles),
            )
    if len(subset) and (view or "").lower() == "outliers":
        figures = outliers.outlier_figures(subset, unusual := outliers.outliers_in(subset))
    elif view or (column and not by):
        viewpoint = Viewpoint(subset, column or next(iter(table.columns)), by=by)
        figures = _explorer(SUMMARIES, view or "values").figures(viewpoint)
    notes = exclusion_notes(table)
    return SummaryReport(
        views=(View("Summary", figures),),
        notes=tuple(notes if len(subset) else [NO_ROWS, *notes]),
        name=table.name,
        total=len(table),
        statistics=_statistics(subset),
        groups=by_group,
        differences=compared,
        outliers=unusual,
    )


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.number) else cell_text(value) or None


def _statistics(subset: Subset) -> Statistics:
    return Statistics(len(subset), list(subset.profiles.values()))


def plot_report(subset: Subset, request: PlotRequest, view: str | None) -> PlotReport:
    """The plot that suits the columns' kinds, unless a view is named."""
    table, colour = subset.table, request.color
    named = [name for name in (request.x, request.y) if name]
    amounts = [name for name in named if table.is_amount(name)]
    others = tuple(name for name in named if name not in amounts)
    if not len(subset):
        raise SettingError("no row matches the filter, so there is nothing to plot")
    viewpoint = Viewpoint(
        subset,
        next(iter([*amounts, *others, *table.columns])),
        colour,
        others,
        log_axes=request.log_axes,
    )
    if len(amounts) == 2:
        viewpoint, explorer = replace(viewpoint, axes=tuple(amounts)), PLOTS["Scatter"]
    elif len(others) == 2 or (others and not amounts and colour not in (None, *others)):
        explorer = SUMMARIES["Cross"]
    else:
        explorer = PLOTS[("Scatter", "Histogram", "Boxes")[len(named)]]
    figures = (_explorer(PLOTS, view) if view else explorer).figures(viewpoint)
    notes = tuple(
        f"{name} has {words.count(gaps, 'gap')}, not drawn."
        for name in amounts
        if (gaps := int(subset.cells(name).isna().sum()))
    )
    return PlotReport(views=(View("Plot", figures),), notes=notes, rows=len(subset))
