"""The fields that say how rows are kept back for scoring."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from penguin_tui.data.table import Table
from penguin_tui.results.scores import Validation
from penguin_tui.results.ties import Tie, split_by
from penguin_tui.spec.options import VALIDATION
from penguin_tui.spec.requests import SupervisedRequest, TrainRequest
from penguin_tui.tui.form.field import Field, option_fields, unexplained

TEST_FILE = "Test file"
_NO_SCHEME: dict[str, Any] = {
    "cv": None, "repeats": None, "group": None, "time": None, "test_file": None, "shuffle": True,
    "group_copies": False, "independent": False,
}  # fmt: skip


def validation_fields(
    table: Table, request: SupervisedRequest, tie: Tie | None, ranked: Validation | None
) -> list[Field]:
    """With the `tie` that the last run found, they show the split that it used."""
    if request.independent or request.names_its_split:
        tie = None
    used = split_by(request, tie.kind, tie.column) if tie else request
    columns = sorted(table.columns.values(), key=lambda column: column.name == request.target)
    group = min(
        columns,
        key=lambda column: (column.exclusion_reason != "identifier", column.kind != "category"),
    )
    time = min(
        columns,
        key=lambda column: (
            column.kind != "date",
            not re.search("(?i)year|time", column.name),
            column.kind != "number",
        ),
    )
    usual = (
        "holdout"
        if isinstance(request, TrainRequest)
        else f"{ranked.folds if ranked and not request.cv else 5} folds"
    )
    schemes: dict[str, tuple[str, dict[str, Any]]] = {
        usual: ("the usual way for this task", {"independent": bool(tie)}),
        "folds": ("every row is tested once", {"cv": 10}),
        "repeats": ("many random splits", {"repeats": 20}),
        "groups": ("folds that keep a group together", {"group": group.name, "cv": 5}),
        "copies": ("folds that keep copies of a row together", {"group_copies": True, "cv": 5}),
        "in time": ("test on the latest rows", {"time": time.name}),
    }
    marks = {
        "test_file": "test file",
        "group": "groups",
        "group_copies": "copies",
        "time": "in time",
        "cv": "folds",
        "repeats": "repeats",
    }
    scheme = next(
        (
            name
            for key, name in marks.items()
            if getattr(used, key) and (key != "test_file" or isinstance(request, TrainRequest))
        ),
        usual,
    )

    def choose(name: str) -> SupervisedRequest:
        chosen = replace(request, **(_NO_SCHEME | schemes[name][1]))
        declared = request.independent and not chosen.names_its_split
        return replace(chosen, independent=chosen.independent or declared)

    options = option_fields(table, used, VALIDATION)
    if tie:
        options["independent"] = option_fields(table, request, VALIDATION)["independent"]
    fields = [
        Field(
            "Validate",
            scheme,
            tie.sentence if tie else "How rows are kept back for scoring.",
            choose,
            {name: meaning for name, (meaning, _) in schemes.items()},
        )
    ]
    seeds = unexplained(range(max(request.seed - 1, 0), request.seed + 2))
    fields += options.values()
    if used.shuffle and scheme not in ("in time", "test file"):
        fields.append(
            Field(
                "Split",
                request.seed,
                "Which random split. r takes the next.",
                lambda seed: replace(request, seed=seed),
                seeds,
                int,
            )
        )
    if isinstance(request, TrainRequest):
        fields.append(
            Field(
                TEST_FILE,
                request.test_file,
                "Score on another file's rows.",
                lambda path: replace(request, **(_NO_SCHEME | {"test_file": path})),
                parse=lambda text: os.path.abspath(os.path.expanduser(text)) if text else None,
                spell=lambda path: Path(path).name if path else "none",
            )
        )
    return fields
