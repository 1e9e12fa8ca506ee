"""Some rows of a table, and the columns that the user is looking at."""

from collections.abc import Sequence
from dataclasses import dataclass

from penguin_tui.data.subset import Subset


@dataclass(frozen=True)
class Viewpoint:
    subset: Subset
    column: str
    """The cursor's column."""
    colour: str | None = None
    by: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()
    log_axes: bool | None = None

    def category(self, unlike: Sequence[str] = ()) -> str | None:
        """The likeliest column to sort rows into classes by."""
        subset = self.subset
        chosen = (*self.by, self.column, *filter(None, [self.colour]))
        for name in (*chosen, *subset.names("category"), *subset.names("number")):
            if name not in unlike and (name in self.by or subset.has_classes(name)):
                return name
        return None
