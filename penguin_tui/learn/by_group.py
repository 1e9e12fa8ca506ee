"""One run for each group of rows, with the results side by side."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from penguin_tui import words
from penguin_tui.data.classes import partition
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.learn.features.base import MISSING
from penguin_tui.learn.figures import label_values, view
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import (
    Cell,
    Classes,
    Figure,
    Floats,
    Grid,
    Ints,
    Label,
    Prose,
    Rows,
)
from penguin_tui.results.groups import GroupedReport, GroupResult
from penguin_tui.results.report import OnProgress, Outcomes, Progress, Report, View
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import Request

MOST_GROUPS = 200
_MOST_IN_DETAIL = 12
_PARTIAL_SECONDS = 0.2
GroupKey = tuple[Label | None, ...]


def report_by_group(
    action: Callable[[RunRows, Request, Display, OnProgress], Report],
    run_rows: RunRows,
    request: Request,
    display: Display,
    on_progress: OnProgress,
) -> Report:
    groups = list(groups_of(run_rows, request.by))
    results: dict[GroupKey, Report | str] = {}
    due = time.monotonic() + _PARTIAL_SECONDS
    for done, (key, positions) in enumerate(groups):

        def tell(progress: Progress, key: GroupKey = key, done: int = done) -> None:
            on_progress(Progress(f"{progress.what}: {group_name(key)}", done, len(groups)))

        shown = display if done < _MOST_IN_DETAIL else Display()
        try:
            results[key] = action(run_rows.part(positions, 1 / len(groups)), request, shown, tell)
        except SettingError as error:
            results[key] = str(error)
        if isinstance(results[key], Report) and done + 1 < len(groups) and time.monotonic() > due:
            so_far = _side_by_side(run_rows, request.by, groups[: done + 1], results)
            on_progress(Progress("Groups", done + 1, len(groups), replace(so_far, finished=False)))
            due = time.monotonic() + _PARTIAL_SECONDS
    return _side_by_side(run_rows, request.by, groups, results)


def _side_by_side(
    run_rows: RunRows,
    by: tuple[str, ...],
    groups: list[tuple[GroupKey, Ints]],
    results: dict[GroupKey, Report | str],
) -> Report:
    reports = {key: result for key, result in results.items() if isinstance(result, Report)}
    if not reports:
        key, reason = next(iter(results.items()))
        alike = len(set(results.values())) == 1
        raise SettingError(
            str(reason) if alike else f"no group works; in {group_name(key)}, {reason}"
        )

    failures = [
        f"{group_name(key)}: {why}." for key, why in results.items() if isinstance(why, str)
    ]
    grid = _grid(run_rows, by, groups, {key: one.group_cells() for key, one in reports.items()})
    filtered = run_rows.total - len(run_rows.positions)
    account = f"{words.count(run_rows.total, 'row')}: {len(run_rows.positions):,} in groups"
    account += f", {filtered:,} filtered out." if filtered else "."
    overview = view(
        "Overview",
        [grid, Prose(tuple(failures), "warning") if failures else None, Prose((account,), "quiet")],
        "Each group is run on its own rows alone. Small groups give unsteady results.",
    )
    return GroupedReport(
        views=(overview, *_details(reports)),
        checks=_by_sentence({key: one.checks for key, one in reports.items()}),
        notes=_by_sentence({key: one.notes for key, one in reports.items()}),
        outcomes=_joined_outcomes(reports),
        by=by,
        groups=[_group_result(run_rows.table, by, *pair) for pair in results.items()],
    )


def _group_result(
    table: Table, by: tuple[str, ...], key: GroupKey, result: Report | str
) -> GroupResult:
    values = [
        label and label_values(table, name, [label])[0] for name, label in zip(by, key, strict=True)
    ]
    if isinstance(result, str):
        return GroupResult(group_name(key), values, None, result)
    return GroupResult(group_name(key), values, result)


def groups_of(run_rows: RunRows, by: tuple[str, ...]) -> Iterator[tuple[GroupKey, Ints]]:
    """Groups in sorted order. Rows with a gap in a column make a group of their own."""
    columns = [run_rows.classes(name).take(run_rows.positions) for name in by]
    for rows in partition(columns, MOST_GROUPS):
        key = tuple((*column.labels, None)[column.codes[rows[0]]] for column in columns)
        yield key, run_rows.positions[rows]


def group_name(key: GroupKey) -> str:
    return ", ".join(label.name if label else MISSING for label in key)


def _grid(
    run_rows: RunRows,
    by: tuple[str, ...],
    groups: list[tuple[GroupKey, Ints]],
    summaries: dict[GroupKey, dict[str, Cell]],
) -> Grid:
    columns = [
        name
        for name in next(iter(summaries.values()))
        if any(cells[name] is not None for cells in summaries.values())
    ]
    rows = tuple(
        (*(label or MISSING for label in key), *map(summaries.get(key, {}).get, columns))
        for key, _ in groups
    )
    links = tuple(
        Rows(group_name(key), rows[rows < len(run_rows.subset.table)]) for key, rows in groups
    )
    return Grid("By group", (*by, *columns), rows, links=links)


def _details(reports: dict[GroupKey, Report]) -> Iterator[View]:
    """Each page of the groups' own reports, one group under another."""
    shown = list(reports.items())[:_MOST_IN_DETAIL]
    pages = {page.name: page for _, report in shown for page in report.views}
    for name, page in pages.items():
        figures: list[Figure] = []
        for key, report in shown:
            if (own := report.view(name)) and own.figures:
                figures += [Prose((f"{group_name(key)}: {report.headline}",)), *own.figures]
        if figures and len(shown) < len(reports):
            figures.append(Prose((f"The first {len(shown)} groups; filter for others.",), "quiet"))
        yield View(
            "Groups" if name == "Overview" else name,
            tuple(figures) or None,
            page.help,
            page.question,
        )


def _by_sentence(said: dict[GroupKey, tuple[str, ...]]) -> tuple[str, ...]:
    """Each sentence once, after the groups that it is true of unless that is all of them."""
    groups: dict[str, list[str]] = {}
    for key, sentences in said.items():
        for sentence in sentences:
            groups.setdefault(sentence, []).append(group_name(key))
    return tuple(
        sentence if len(names) == len(said) else f"{words.listing(names)}: {sentence}"
        for sentence, names in groups.items()
    )


def _joined_outcomes(reports: dict[GroupKey, Report]) -> Outcomes | None:
    parts = [report.outcomes for report in reports.values() if report.outcomes]
    if not parts:
        return None
    positions = np.concatenate([part.positions for part in parts])
    order = np.argsort(positions)
    columns: dict[str, Classes | Floats] = {}
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        pieces = [part.columns.get(name, np.full(len(part.positions), np.nan)) for part in parts]
        classes = [piece for piece in pieces if isinstance(piece, Classes)]
        if classes:
            columns[name] = _joined_classes(classes).take(order)
        else:
            columns[name] = np.concatenate([np.asarray(piece) for piece in pieces])[order]
    return Outcomes(positions[order], columns, parts[0].test_table)


def _joined_classes(pieces: list[Classes]) -> Classes:
    labels = sorted({label for one in pieces for label in one.labels}, key=lambda one: one.slot)
    codes = [np.array([labels.index(label) for label in one.labels])[one.codes] for one in pieces]
    return Classes(pieces[0].title, tuple(labels), np.concatenate(codes).astype(np.int32))
