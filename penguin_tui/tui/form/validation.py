"""The fields that say how rows are kept back for scoring."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from penguin_tui.options import share
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table
from penguin_tui.tui.form.field import Field, column_choices, direct_field, unexplained, yes_no

TEST_FILE = "Test file"
_NO_SCHEME: dict[str, Any] = {
    "cv": None, "repeats": None, "group": None, "time": None, "test_file": None, "shuffle": True,
}  # fmt: skip


def validation_fields(table: Table, experiment: Experiment) -> list[Field]:
    simple = partial(direct_field, experiment)
    columns = sorted(table.columns.values(), key=lambda column: column.name == experiment.target)
    group = min(
        columns, key=lambda column: (column.unfit != "identifier", column.kind != "category")
    )
    time = min(
        columns,
        key=lambda column: (
            column.kind != "date",
            not re.search("(?i)year|time", column.name),
            column.kind != "number",
        ),
    )
    usual = "holdout" if experiment.action == "train" else "5 folds"
    schemes: dict[str, tuple[str, dict[str, Any]]] = {
        usual: ("the usual way for this task", {}),
        "folds": ("every row is tested once", {"cv": 10}),
        "repeats": ("many random splits", {"repeats": 20}),
        "groups": ("folds that keep a group together", {"group": group.name, "cv": 5}),
        "in time": ("test on the latest rows", {"time": time.name}),
    }
    marks = {
        "test_file": "test file",
        "group": "groups",
        "time": "in time",
        "cv": "folds",
        "repeats": "repeats",
    }
    scheme = next((name for key, name in marks.items() if getattr(experiment, key)), usual)
    fields = [
        Field(
            "Validate",
            scheme,
            "How rows are kept back for scoring.",
            lambda name: replace(experiment, **(_NO_SCHEME | schemes[name][1])),
            {name: meaning for name, (meaning, _) in schemes.items()},
        )
    ]
    if experiment.group:
        help = "Rows that share this column's value stay in one fold."
        fields.append(simple("group", "Group", help, choices=column_choices(table)))
    if experiment.time:
        fields.append(
            simple(
                "time", "Order", "The column that orders the rows.", choices=column_choices(table)
            )
        )
    if experiment.cv:
        fields.append(
            simple(
                "cv", "Folds", "How many folds.", choices=unexplained([2, 3, 5, 10, 20]), parse=int
            )
        )
    elif scheme not in ("test file", "5 folds"):
        fields.append(
            simple(
                "test_size",
                "Test",
                "The share of rows that the model never sees.",
                choices=unexplained([0.1, 0.2, 0.25, 0.3, 0.4, 0.5]),
                parse=share,
                spell="{:.0%}".format,
            )
        )
    if scheme == "folds":
        help = "Files are often sorted, so folds in file order can mislead."
        fields.append(
            simple("shuffle", "Shuffle", help, choices=unexplained([False, True]), spell=yes_no)
        )
    if experiment.repeats:
        choices = unexplained([5, 10, 20, 50, 100, 200])
        fields.append(simple("repeats", "Repeats", "How many splits.", choices=choices, parse=int))
    seeds = unexplained(range(max(experiment.seed - 1, 0), experiment.seed + 2))
    fields.append(
        simple("seed", "Split", "Which random split. r takes the next.", choices=seeds, parse=int)
    )
    if experiment.action == "train":
        fields.append(
            Field(
                TEST_FILE,
                experiment.test_file,
                "Score on another file's rows.",
                lambda path: replace(experiment, **(_NO_SCHEME | {"test_file": path})),
                parse=lambda text: os.path.abspath(os.path.expanduser(text)) if text else None,
                spell=lambda path: Path(path).name if path else "none",
            )
        )
    return fields
