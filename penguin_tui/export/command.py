"""The `penguin-tui` command line that gives the same result as the screen."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from penguin_tui.options import options_of
from penguin_tui.registry import MODELS
from penguin_tui.spec import Experiment, Source, changed_fields
from penguin_tui.table.roles import starting_experiment
from penguin_tui.table.table import Table


def command_line(table: Table, command: str, options: Mapping[str, Any]) -> str:
    source = table.source or Source("FILE")
    path = source.path
    parts = ["penguin-tui", command]
    if path:
        parts.append(f"./{path}" if path.startswith("-") and path != "-" else path)
    parts += _flags(command, changed_fields(source, Source()) | dict(options))
    return shlex.join(parts)


def experiment_command(table: Table, experiment: Experiment) -> str:
    start = starting_experiment(table)
    options = changed_fields(experiment, start)
    if experiment.action == "compare":  # it tries every model
        options = {
            name: value for name, value in options.items() if name not in ("model", "params")
        }
    elif experiment.action != "cluster":
        # Spelled out, so that the line does not lean on where the starting experiment differs.
        defaults = {s.name: s.default for s in MODELS[experiment.model].settings}
        reset = {
            name: defaults[name] for name, _ in start.params if experiment.model == start.model
        }
        options |= {"model": experiment.model, "params": (reset | dict(experiment.params)).items()}
    return command_line(table, experiment.action, options)


def _flags(command: str, options: Mapping[str, Any]) -> Iterator[str]:
    for option in options_of(command):
        if option.field not in options:
            continue
        flag, value = option.flags.split()[0], options[option.field]
        if not option.metavar:
            yield from [flag] * (value == option.constant)
        elif option.field != "header" or value:
            for item in (value or ()) if option.repeats else [value]:
                text = _spelled(option.field, item)
                yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _spelled(field: str, value: Any) -> str:
    if isinstance(value, tuple):
        return f"{value[0]}={value[1]}"
    if value is None:
        return "auto" if field == "k" else ""
    return str(value)
