"""What the commands do. Importing this package declares them all."""

from penguin_tui.tui.actions import (
    columns,
    deciding,
    exports,
    general,
    models,
    predicting,
    steps,
    table,
    tour,
    views,
)

__all__ = [
    "columns",
    "deciding",
    "exports",
    "general",
    "models",
    "predicting",
    "steps",
    "table",
    "tour",
    "views",
]
