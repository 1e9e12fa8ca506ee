"""Values as the user types them, on the command line or in the form."""

import ast
import math
import re
from collections.abc import Iterable
from contextlib import suppress

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import KindChoice, kind_named
from penguin_tui.spec.model_entry import Value
from penguin_tui.spec.models import model_named
from penguin_tui.spec.options import spell_pair


def parse_param(text: str) -> tuple[str, Value]:
    """`NAME=VALUE`, where the value is a Python literal or else a word."""
    name, equals, spelled = (part.strip() for part in text.partition("="))
    if not name or not equals:
        raise SettingError(f"a setting is NAME=VALUE, as in max_depth=3, not '{text}'")
    constants = {"none": None, "true": True, "false": False, "inf": float("inf")}
    if spelled.lower() in constants:
        return name, constants[spelled.lower()]
    try:
        value = ast.literal_eval(spelled)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return name, spelled
    if isinstance(value, list | tuple) and all(isinstance(item, int | float) for item in value):
        return name, tuple(value)
    return name, value if isinstance(value, int | float | str) else spelled


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def number(text: str) -> int:
    """A whole number above 0. argparse quotes this function's name in its message."""
    if (value := int(text.replace(",", ""))) < 1:
        raise ValueError(text)
    return value


def number_or_auto(text: str) -> int | None:
    return None if text == "auto" else int(text)


def parse_kind(text: str) -> tuple[str, KindChoice]:
    name, equals, spelled = text.rpartition("=")
    if not equals:
        raise SettingError(f"--kind takes COL=KIND, as in year=category, not '{text}'")
    return name, kind_named(spelled.strip().lower())


def parse_model(text: str) -> tuple[str, tuple[tuple[str, Value], ...]]:
    """A model's name and then its settings, as in `knn n_neighbors=3`."""
    name, *settings = re.split(r"\s+(?=\w+=)", text.strip())
    return model_named(name.lower()).name, tuple(sorted(dict(map(parse_param, settings)).items()))


def spell_model(model: tuple[str, tuple[tuple[str, Value], ...]]) -> str:
    return " ".join([model[0], *map(spell_pair, model[1])])


def parse_rename(text: str) -> tuple[str, str]:
    old, _, new = map(str.strip, text.rpartition("="))
    if not (old and new):
        raise SettingError(f"write a new name as OLD=NEW, not '{text}'")
    return old, new


def parse_costs(text: str) -> tuple[float, float]:
    """The costs of a miss and of a false alarm."""
    with suppress(ValueError):
        miss, alarm = map(float, text.split(":"))
        if 0 < miss < math.inf and 0 < alarm < math.inf:
            return miss, alarm
    raise SettingError(f"write the costs as MISS:ALARM, both above 0, as in 5:1, not '{text}'")


def are_typed_weights(setting: Value) -> bool:
    return isinstance(setting, tuple) or ":" in str(setting)


def parse_class_weights(typed: Value, names: Iterable[str]) -> list[float] | None:
    """Weights in the classes' order, from `1:5` or from `yes:5,no:1`. None if it is a mere word."""
    if not are_typed_weights(typed):
        return None
    typed, classes = (
        ":".join(map(str, typed)) if isinstance(typed, tuple) else str(typed),
        list(names),
    )
    with suppress(ValueError):
        if re.fullmatch(r"[\d.:\se+-]+", typed):
            weights = list(map(float, typed.split(":")))
        else:
            pairs = (part.rpartition(":") for part in typed.strip("{} ").split(","))
            named = {name.strip("'\" "): float(weight) for name, _, weight in pairs}
            weights = [named.get(name, 1.0) for name in classes if set(named) <= set(classes)]
        if len(weights) == len(classes) and all(0 < weight < math.inf for weight in weights):
            return weights
    raise SettingError(
        f"give a weight above 0 for each of {words.listing(classes)}, "
        f"as in {':'.join(['1'] * min(len(classes) - 1, 4))}:5, not '{typed}'"
    )
