"""What the commands do. Importing this package declares them all."""

from penguin_tui.tui.actions import columns, exports, filters, general, models, table, tour, views
from penguin_tui.tui.actions.running import settle

__all__ = ["columns", "exports", "filters", "general", "models", "settle", "table", "tour", "views"]
