"""One run for each group of rows, with the results side by side."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.explore.subset import partition
from penguin_tui.learn.figures import label_values, view
from penguin_tui.learn.selection import Selection
from penguin_tui.report import (
    Cell,
    Classes,
    Figure,
    Floats,
    Grid,
    Ints,
    Label,
    OnProgress,
    Outcomes,
    Progress,
    Prose,
    Report,
    Rows,
    View,
)
from penguin_tui.spec import Experiment

MOST_GROUPS = 200
_MOST_IN_DETAIL = 12
_PARTIAL_SECONDS = 0.2
_NO_VALUE = "(missing)"
Key = tuple[Label | None, ...]


def report_by_group(
    selection: Selection,
    experiment: Experiment,
    report: Callable[[Selection, Experiment, OnProgress], Report],
    summary: Callable[[Report], dict[str, Cell]],
    on_progress: OnProgress,
) -> Report:
    groups = list(groups_of(selection, experiment.by))
    results: dict[Key, Report | str] = {}
    due = time.monotonic() + _PARTIAL_SECONDS
    for done, (key, positions) in enumerate(groups):

        def tell(progress: Progress, key: Key = key, done: int = done) -> None:
            on_progress(Progress(f"{progress.what}: {group_name(key)}", done, len(groups)))

        asked = experiment if done < _MOST_IN_DETAIL else replace(experiment, views=())
        try:
            part = replace(selection, positions=positions, total=len(positions))
            part = replace(part, share=1 / len(groups))
            results[key] = report(part, asked, tell)
        except SettingError as error:
            results[key] = str(error)
        if isinstance(results[key], Report) and done + 1 < len(groups) and time.monotonic() > due:
            so_far = _side_by_side(selection, experiment, groups[: done + 1], results, summary)
            so_far = replace(so_far, headline=f"So far, {so_far.headline}")
            on_progress(Progress("Groups", done + 1, len(groups), so_far))
            due = time.monotonic() + _PARTIAL_SECONDS
    return _side_by_side(selection, experiment, groups, results, summary)


def _side_by_side(
    selection: Selection,
    experiment: Experiment,
    groups: list[tuple[Key, Ints]],
    results: dict[Key, Report | str],
    summary: Callable[[Report], dict[str, Cell]],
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
    grid = _grid(selection, experiment, groups, {key: summary(one) for key, one in reports.items()})
    filtered = selection.total - len(selection.positions)
    account = f"{words.count(selection.total, 'row')}: {len(selection.positions):,} in groups"
    account += f", {filtered:,} filtered out." if filtered else "."
    overview = view(
        "Overview",
        [grid, Prose(tuple(failures), "warning") if failures else None, Prose((account,), "quiet")],
        "Each group is run on its own rows alone. Small groups give unsteady results.",
    )
    return Report(
        headline=_headline(experiment, len(groups), reports),
        views=(overview, *_details(reports)),
        checks=_by_sentence({key: one.checks for key, one in reports.items()}),
        notes=_by_sentence({key: one.notes for key, one in reports.items()}),
        data={
            "by": list(experiment.by),
            "groups": [_data(selection, experiment, *result) for result in results.items()],
        },
        outcomes=_joined_outcomes(reports),
    )


def groups_of(selection: Selection, by: tuple[str, ...]) -> Iterator[tuple[Key, Ints]]:
    """Groups in sorted order. Rows with a gap in a column make a group of their own."""
    columns = [selection.classes(name).take(selection.positions) for name in by]
    for rows in partition(columns, MOST_GROUPS):
        key = tuple((*column.labels, None)[column.codes[rows[0]]] for column in columns)
        yield key, selection.positions[rows]


def group_name(key: Key) -> str:
    return ", ".join(label.name if label else _NO_VALUE for label in key)


def _headline(experiment: Experiment, groups: int, reports: dict[Key, Report]) -> str:
    headline = f"{words.count(groups, 'group')} by {words.listing(experiment.by)}"
    if failed := groups - len(reports):
        headline += f", of which {failed:,} cannot be fitted"
    scores = [f"{group_name(key)} {one.score.text}" for key, one in reports.items() if one.score]
    return f"{headline}: {'; '.join(scores)}." if 0 < len(scores) <= 4 else f"{headline}."


def _grid(
    selection: Selection,
    experiment: Experiment,
    groups: list[tuple[Key, Ints]],
    summaries: dict[Key, dict[str, Cell]],
) -> Grid:
    columns = [
        name
        for name in next(iter(summaries.values()))
        if any(cells[name] is not None for cells in summaries.values())
    ]
    rows = tuple(
        (*(label or _NO_VALUE for label in key), *map(summaries.get(key, {}).get, columns))
        for key, _ in groups
    )
    links = tuple(Rows(group_name(key), rows[rows < len(selection.source)]) for key, rows in groups)
    return Grid("By group", (*experiment.by, *columns), rows, links=links)


def _details(reports: dict[Key, Report]) -> Iterator[View]:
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
        yield View("Groups" if name == "Overview" else name, tuple(figures) or None, page.help)


def _by_sentence(said: dict[Key, tuple[str, ...]]) -> tuple[str, ...]:
    """Each sentence once, after the groups that it is true of unless that is all of them."""
    groups: dict[str, list[str]] = {}
    for key, sentences in said.items():
        for sentence in sentences:
            groups.setdefault(sentence, []).append(group_name(key))
    return tuple(
        sentence if len(names) == len(said) else f"{words.listing(names)}: {sentence}"
        for sentence, names in groups.items()
    )


def _data(
    selection: Selection, experiment: Experiment, key: Key, result: Report | str
) -> dict[str, Any]:
    values = [
        label and label_values(selection.table, name, [label])[0]
        for name, label in zip(experiment.by, key, strict=True)
    ]
    if isinstance(result, str):
        return {"key": values, "error": result}
    return {"key": values, **result.data, "checks": [*result.checks], "notes": [*result.notes]}


def _joined_outcomes(reports: dict[Key, Report]) -> Outcomes | None:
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
