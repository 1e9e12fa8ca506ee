"""What to show of a result."""

from dataclasses import dataclass
from typing import Annotated

from penguin_tui.spec.options import OUTPUT, Option


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Display:
    """What to show of a result. None of it changes a model."""

    views: Annotated[tuple[str, ...], Option(
        OUTPUT, "--view", "print this view of the result; for models, also 'all'", "NAMES",
        repeats=True,
    )] = ()
    axes: Annotated[tuple[str, ...], Option(
        OUTPUT, "--axes", "two numbers for the regions view", "COLS", repeats=True, only=("train",)
    )] = ()
    slice: Annotated[str | None, Option(
        OUTPUT, "--slice", "score the one model within each value or range of this column", "COL",
        only=("train",),
    )] = None
    # fmt: on
    eager: bool = False
    """Whether whatever is quick is computed unasked, as suits a screen."""
    provisional: bool = False
    """Whether a long run first sends a result from a sample."""
    is_sketch: bool = False
    """Whether this is that result, which goes without the checks and the fits that they take."""

    def wants(self, view: str) -> bool:
        return bool({view.lower(), "all"} & {name.lower() for name in self.views})
