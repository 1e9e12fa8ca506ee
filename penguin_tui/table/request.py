"""From the options that a user gave to an experiment on a table."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from penguin_tui.errors import unknown
from penguin_tui.registry import model_named
from penguin_tui.spec import Action, Experiment
from penguin_tui.table.filters import parse_filter
from penguin_tui.table.roles import starting_experiment
from penguin_tui.table.table import Table

FIELDS = tuple(field.name for field in fields(Experiment) if field.name != "action")


def column_names(table: Table, given: str | Iterable[str]) -> tuple[str, ...]:
    """Names from comma-separated lists. A value that is exactly a column's name is that column."""
    names: list[str] = []
    for value in _several(given):
        parts = [value] if value in table.columns else map(str.strip, value.split(","))
        names += [table.column(part).name for part in parts if part]
    return tuple(dict.fromkeys(names))


def experiment_for(
    table: Table, action: Action, options: Mapping[str, Any], start: Experiment | None = None
) -> Experiment:
    """The starting experiment, overridden piece by piece."""
    original = starting_experiment(table)
    start = start or original
    changes = dict(options)
    for name, value in options.items():
        if name not in FIELDS:
            raise unknown("option", name, FIELDS)
        if name in ("features", "by", "axes") and value is not None:
            changes[name] = column_names(table, value)
        elif name in ("target", "against", "group", "time"):
            changes[name] = None if value in (None, "") else table.column(str(value)).name
        elif name == "where":
            changes[name] = _several(value)
        elif name == "views":
            changes[name] = tuple(part for each in _several(value) for part in each.split(","))
        elif name == "test_file" and value is not None:
            changes[name] = str(value)
    if "model" in changes:
        changes["model"] = model_named(changes["model"].lower()).name
    # A named model starts from scikit-learn's defaults; only the bundled tree keeps its depth.
    keeps = "model" not in changes or (changes["model"] == start.model and original.target)
    params = dict(start.params if keeps else ()) | dict(changes.get("params", ()))
    changes["params"] = tuple(sorted(params.items()))
    if action == "compare" and {"model", "params"} & set(options):
        changes["attempts"] = ((changes.get("model", start.model), changes["params"]),)
    return replace(start, action=action, **changes)


def check_fit(table: Table, experiment: Experiment) -> None:
    """Raise if an experiment from another time names a column or a filter that the table lacks."""
    single = (experiment.target, experiment.against, experiment.group, experiment.time)
    for name in (*filter(None, single), *(experiment.features or ()), *experiment.by):
        table.column(name)
    for text in experiment.where:
        parse_filter(table, text)


def _several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))
