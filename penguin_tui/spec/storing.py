"""Frozen dataclasses from JSON, checked against their annotations."""

import types
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

type_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def decoded(hint: Any, value: Any) -> Any:
    """JSON as the annotated type, or a TypeError. Fields that it lacks take their defaults."""
    origin, parts = get_origin(hint), get_args(hint)
    if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, dict):
        known = {each.name: type_hints(hint)[each.name] for each in fields(hint)}
        return hint(**{name: decoded(known[name], value[name]) for name in known if name in value})
    if origin in (Union, types.UnionType):
        for part in sorted(parts, key=lambda part: part is not type(value)):
            with suppress(TypeError):
                return decoded(part, value)
    elif origin is tuple and isinstance(value, list | tuple):
        if parts == (str, ...) and set(map(type, value)) <= {str}:  # there may be thousands
            return tuple(value)
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(decoded(part, item) for part, item in zip(parts, value, strict=True))
    elif value in parts if origin is Literal else type(value) in (hint, hint is float and int):
        return value
    raise TypeError(hint)
