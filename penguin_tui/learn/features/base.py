"""What every feature does, and every part that one is encoded through."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from penguin_tui.data.cells import excerpt
from penguin_tui.data.table import Table
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Ints
from penguin_tui.results.values import cell_text
from penguin_tui.spec.model_entry import InputStyle

Values = NDArray[Any]
"""A feature's value in each of some rows, in whatever form its kind keeps them."""

FILL = "fill"
"""The name of a transformer that only fills gaps, and so can be skipped where there are none."""
MISSING = "(missing)"


class Encoding(NamedTuple):
    """What the model, the target and the size of the table ask of the encoders."""

    style: InputStyle
    most_levels: int
    predicts: bool
    """It is False for clustering, where the inputs' own distances are the point."""
    classes: int
    """It is 0 unless classes are predicted."""


class Input(NamedTuple):
    """One column that an estimator sees. Its own value is `origin + unit * input`."""

    name: str
    level: str | None = None
    """The category or the word that this column marks."""
    origin: float = 0.0
    unit: float = 1.0
    scores: Mapping[str, float] | None = None
    """For a category that is encoded by its target, the input that each value gives."""


@dataclass(frozen=True, eq=False)
class Part(ABC):
    """A column of the pipeline's frame, and one way to encode it."""

    block: ClassVar[str]
    """Parts of one block share their transformers, which treat each column alone."""
    order: ClassVar[int]
    """Where the block's inputs come among the others."""
    alone: ClassVar[bool] = False
    """Whether it needs a block to itself, which gets the bare column."""
    name: str
    has_gaps: bool

    @staticmethod
    @abstractmethod
    def transformers(parts: Sequence[Any], encoding: Encoding) -> dict[str, Any]:
        """The block's unfitted scikit-learn transformers, in order and by name."""

    @abstractmethod
    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        """What the block's fitted transformers make of this part, which is at `place` in it."""

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        """What is true of the rows with this input up to a threshold, and of those above it."""
        return f"{one.name} ≤ {threshold:.3g}", f"{one.name} > {threshold:.3g}"

    def width(self, encoding: Encoding) -> int:
        """About how many inputs it gives."""
        return 1

    def made_from(self, values: Values) -> Values:
        """Its values, from those of its feature."""
        return values

    def cells(self, values: Values) -> Any:
        """Its values as the saved pipeline takes them."""
        return values


@dataclass(frozen=True, eq=False)
class Feature(ABC):
    """One of the user's columns. A number or a category is also its own first part."""

    trusted: ClassVar[tuple[Any, ...]]
    """The classes and functions that a saved model may hold for it. Only ever add to them."""
    name: str
    has_gaps: bool

    @classmethod
    @abstractmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple["Feature", Values]: ...

    @abstractmethod
    def parts(self, encoding: Encoding) -> list[Part]: ...

    @abstractmethod
    def text(self, value: Any) -> str: ...

    @abstractmethod
    def typical(self, values: Values) -> Any:
        """The median or the commonest of some values."""

    @staticmethod
    @abstractmethod
    def stand_ins(values: Values, size: int) -> Values:
        """So many values, in order, that are spread as these are."""

    def code(self, wanted: set[str]) -> list[str]:
        """The lines of a script that give `df` its columns among those that the pipeline wants."""
        return []

    @staticmethod
    @abstractmethod
    def new_cells(table: Table, name: str) -> dict[str, Any]:
        """Every column that a saved pipeline could take from a new table's, by name."""

    @abstractmethod
    def seen(self, values: Values) -> list[Any]:
        """What a saved model remembers of the training values."""

    @classmethod
    @abstractmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series: ...

    @classmethod
    def doubt(cls, name: str, cell: Any, seen: list[Any]) -> str:
        """A sentence on a value unlike any in the training rows."""
        return f"No training row has {name} '{excerpt(cell_text(cell))}'."


def evenly_from(values: Values, size: int) -> Values:
    """The middle one of each of so many equal shares of the sorted values."""
    return np.sort(values)[((np.arange(size) + 0.5) * len(values) / size).astype(int)]
