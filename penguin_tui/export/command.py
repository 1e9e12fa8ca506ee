"""The `penguin-tui` command line that gives the same result as the screen."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from penguin_tui.data.requests import starting_settings
from penguin_tui.data.subset import Subset
from penguin_tui.spec.commands import options_of
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.options import changed_values
from penguin_tui.spec.requests import CompareRequest, Request, SupervisedRequest
from penguin_tui.spec.source import Source


def command_line(subset: Subset, command: str, options: Mapping[str, Any]) -> str:
    source = subset.stages[0].table.source or Source("FILE")
    parts, values = ["penguin-tui", command], changed_values(source, Source()) | dict(options)
    if path := source.path:
        parts.append(f"./{path}" if path.startswith("-") and path != "-" else path)
    for name, value in (pair for step in subset.steps for pair in step.options()):
        values[name] = (*values.get(name, ()), value)
    return shlex.join([*parts, *_flags(command, values)])


def request_command(subset: Subset, request: Request) -> str:
    start = starting_settings(subset.table)
    options = changed_values(request, start.request(request.action))
    if isinstance(request, CompareRequest):  # it tries every model, and the user's are in `also`
        options = {name: options[name] for name in options if name not in ("model", "params")}
    elif isinstance(request, SupervisedRequest):
        # Spelled out, so that the line does not lean on where the starting settings differ.
        defaults = {setting.name: setting.default for setting in MODELS[request.model].settings}
        inherited = start.train.params if request.model == start.train.model else ()
        params = {name: defaults[name] for name, _ in inherited} | dict(request.params)
        options |= {"model": request.model, "params": params.items()}
    return command_line(subset, request.action, options)


def _flags(command: str, values: Mapping[str, Any]) -> Iterator[str]:
    options = [(name, option) for name, option in options_of(command) if name in values]
    switched = {
        name for name, option in options if not option.metavar and values[name] == option.constant
    }
    for name, option in options:
        value = values[name]
        if not option.metavar and value == option.constant:
            yield option.flag
        elif option.metavar and name not in switched:
            if option.metavar == "COLS" and value and not any("," in one for one in value):
                value = [",".join(value)]
            for item in (value or ()) if option.repeats else [value]:
                text = "" if item is None and option.spell is str else option.spell(item)
                yield from (
                    [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
                )
