"""Summaries of single columns: all at a glance, the values of one, and how each was read."""

from itertools import pairwise

import numpy as np

from penguin_tui import words
from penguin_tui.data.classes import with_gaps
from penguin_tui.data.profile import log_bins, round_bins
from penguin_tui.data.roles import exclusion_notes
from penguin_tui.data.subset import Subset
from penguin_tui.explore.viewpoint import Viewpoint
from penguin_tui.results.figures import (
    COMPACT,
    Bar,
    Cell,
    Classes,
    Figure,
    Floats,
    Grid,
    Label,
    Prose,
    Rows,
    Spark,
)
from penguin_tui.results.summary import Profile
from penguin_tui.results.tails import takes_log
from penguin_tui.results.values import cell_text, date_text

MOST_VALUES = 1000
_VALUE_BINS = 14
_SHORT_KINDS = {"number": "num", "category": "cat"}


def column_grid(subset: Subset, *, brief: bool = False) -> Grid:
    """Every column in a row. `brief` abbreviates, to suit a narrow pane."""
    rows: list[tuple[Cell, ...]] = []
    for name, profile in subset.profiles.items():
        kind = profile.column.kind
        stats = (profile.mean, profile.std) if kind == "number" else (None, None)
        top = ", ".join(value[:40] for value, _ in profile.top[:3])
        shape = Spark(profile.shape) if profile.shape else top
        counts = profile.missing, profile.distinct
        if brief:  # the last columns are the first to give way
            rows.append((name, _SHORT_KINDS.get(kind, kind), shape, *stats, *counts))
        else:
            rows.append((name, kind, *counts, *stats, shape))
    if brief:
        header = ("column", "kind", "values", "mean", "sd", "gaps", "uniq")
        return Grid("", header, tuple(rows), dict.fromkeys(header[3:], COMPACT), wraps=False)
    return Grid("", ("column", "kind", "missing", "distinct", "mean", "sd", "values"), tuple(rows))


def describe(profile: Profile) -> str:
    """A column in a sentence or two."""
    column = profile.column
    text = f"{words.count(profile.present, 'value')}, {profile.missing:,} missing"
    text += f", {profile.distinct:,} distinct" + (
        f"; {column.exclusion_reason}." if column.exclusion_reason else "."
    )
    if profile.top:
        common = ", ".join(f"{value[:24]} {count:,}" for value, count in profile.top[:4])
        return f"{text} {common}{', …' if profile.distinct > 4 else '.'}"
    if not profile.present:
        return text
    show = words.number if column.kind == "number" else cell_text
    return (
        f"{text} From {show(profile.low)} to {show(profile.high)}, median {show(profile.median)}."
    )


def bin_names(edges: Floats, dates: bool) -> list[str]:
    ends = [date_text(edge) if dates else f"{edge:.12g}" for edge in edges.tolist()]
    return [f"{low} to <{high}" for low, high in pairwise(ends)]


def values_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    """How often each value occurs, commonest first; amounts go in order, in bins if many."""
    subset, name = viewpoint.subset, viewpoint.column
    is_amount = subset.table.is_amount(name)
    if is_amount and subset.profiles[name].distinct > 2 * _VALUE_BINS:
        values = subset.amounts(name)
        log = subset.table.columns[name].kind == "number" and takes_log(values, viewpoint.log_axes)
        edges, bins = (log_bins if log else round_bins)(values, _VALUE_BINS)
        names = bin_names(edges, subset.table.columns[name].kind == "date")
        classes = Classes(name, tuple(Label(text, -1) for text in names), bins)
    else:
        classes = subset.classes(name, MOST_VALUES)
    classes = with_gaps(classes)
    counts = np.bincount(classes.codes, minlength=len(classes.labels))
    pooled = np.array([label.slot < 0 for label in classes.labels])
    order = range(len(counts)) if is_amount else np.lexsort((-counts, pooled)).tolist()
    rows: list[tuple[Cell, ...]] = []
    links = []
    for code in order:
        label, count = classes.labels[code], int(counts[code])
        shown = label if name == viewpoint.colour and label.slot >= 0 else label.name
        rows.append((shown, count, count / len(subset), Bar(count / counts.max())))
        links.append(Rows(f"{name} {label.name}", subset.positions, classes.codes, code))
    header = (name, "rows", "share", "")
    return (Grid("", header, tuple(rows), {"share": ".1%"}, tuple(links)),)


def notes_view(viewpoint: Viewpoint) -> tuple[Figure, ...]:
    table = viewpoint.subset.table
    return (Prose((table.size_sentence, *table.notes, *exclusion_notes(table))),)
