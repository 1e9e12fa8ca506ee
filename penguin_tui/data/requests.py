"""From the options that a user gave to the settings and steps for a table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from penguin_tui.data.roles import features_of, task_of
from penguin_tui.data.table import Table
from penguin_tui.results.ties import Supervised
from penguin_tui.spec.models import FOR_TEXT, model_named
from penguin_tui.spec.options import declared, taken
from penguin_tui.spec.requests import REQUESTS, CompareRequest, Request, SupervisedRequest
from penguin_tui.spec.settings import Settings

_MEASUREMENTS = re.compile(r"_mm$|_g$|\((mm|g)\)$")


def starting_settings(table: Table) -> Settings:
    """What options override piece by piece. Only the bundled tables come with a target."""
    if table.source is None or table.source.path is not None:
        return Settings().with_values(params=(("max_depth", 3),))
    names = table.names_now
    species = names["Species" if table.source.raw else "species"]
    derived = [name for name in table.sources if not table.columns[name].exclusion_reason]
    measurements = (*(name for old, name in names.items() if _MEASUREMENTS.search(old)), *derived)
    return Settings().with_values(
        target=species, features=measurements, params=(("max_depth", 2),), k=3, against=species
    )


def with_starting_model(table: Table, request: Supervised) -> Supervised:
    """A small tree can ask for a few words only, so text alone starts with a model of all."""
    start = starting_settings(table).train
    if request.target is None or (request.model, request.params) != (start.model, start.params):
        return request
    kinds = {table.columns[name].kind for name in features_of(table, request)}
    if kinds != {"text"}:
        return request
    model, params = FOR_TEXT[task_of(table, request)]
    return replace(request, model=model, params=params)


def column_names(table: Table, given: Iterable[str]) -> tuple[str, ...]:
    """Names from comma-separated lists. A value that is exactly a column's name is that column."""
    names: list[str] = []
    for value in given:
        parts = [value] if value in table.columns else map(str.strip, value.split(","))
        names += [table.column(part).name for part in parts if part]
    return tuple(dict.fromkeys(names))


def take_options(table: Table, holder: type, options: dict[str, Any]) -> dict[str, Any]:
    """Remove a class's options, and return them with their columns found in the table."""
    values = taken(holder, options)
    for name, option in declared(holder):
        if (value := values.get(name)) is None:
            continue
        if option.metavar == "COLS":
            values[name] = column_names(table, value)
        elif option.metavar == "COL":
            values[name] = table.column(value).name if value else None
    return values


def settings_for(
    table: Table, options: Mapping[str, Any], start: Settings | None = None
) -> Settings:
    """The starting settings, overridden piece by piece."""
    original, changes = starting_settings(table), dict(options)
    start = start or original
    for holder in REQUESTS.values():
        changes |= take_options(table, holder, changes)
    if "model" in changes:
        changes["model"] = model_named(changes["model"].lower()).name
    model = changes.get("model", start.train.model)
    # A named model starts from scikit-learn's defaults; only the bundled tree keeps its depth.
    keeps = "model" not in changes or (model == start.train.model and original.train.target)
    params = dict(start.train.params if keeps else ()) | dict(changes.get("params", ()))
    settings = start.with_values(**changes | {"params": tuple(sorted(params.items()))})
    is_new = start is original or "target" in changes
    if is_new and "features" not in changes:
        settings = settings.with_values(features=without_kin(table, settings.train))
    if is_new and not {"model", "params"} & set(options):
        return settings.with_request(with_starting_model(table, settings.train))
    return settings


def without_kin(table: Table, request: SupervisedRequest) -> tuple[str, ...] | None:
    """Features that were chosen for another target may be made with this one."""
    kin = table.kin_of(request.target)
    return request.features and tuple(name for name in request.features if name not in kin)


def request_for(table: Table, action: str, options: Mapping[str, Any]) -> Request:
    request = settings_for(table, options).request(action)
    if isinstance(request, CompareRequest) and {"model", "params"} & set(options):
        return replace(request, also=(*request.also, (request.model, request.params)))
    return request
