"""What the commands do. Importing this package declares them all."""

from penguin_tui.tui.actions import columns, exports, filters, general, models, table, tour, views

__all__ = ["columns", "exports", "filters", "general", "models", "table", "tour", "views"]
