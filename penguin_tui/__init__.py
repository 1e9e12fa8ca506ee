"""A modelling workbench for the terminal. docs/python.md describes these names."""

from typing import TYPE_CHECKING, Any

from penguin_tui.errors import PenguinError, PenguinWarning
from penguin_tui.version import VERSION

if TYPE_CHECKING:
    from penguin_tui.api import (
        cluster,
        compare,
        load,
        plot,
        predict,
        search,
        summary,
        train,
        workbench,
    )
    from penguin_tui.result import Result

__version__ = VERSION
__all__ = [
    "PenguinError",
    "PenguinWarning",
    "Result",
    "cluster",
    "compare",
    "load",
    "plot",
    "predict",
    "search",
    "summary",
    "train",
    "workbench",
]


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that `--help` does not wait for pandas."""
    if name not in __all__:
        raise AttributeError(f"module 'penguin_tui' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module("penguin_tui.api"), name)
