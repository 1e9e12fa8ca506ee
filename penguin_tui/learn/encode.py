"""From features to an estimator's inputs. The scored and the saved model share these blocks."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import MissingIndicator
from sklearn.pipeline import Pipeline

from penguin_tui import words
from penguin_tui.learn.dataset import Dataset, Targets
from penguin_tui.learn.features import (
    FEATURES,
    FILL,
    MISSING,
    MOST_LEVELS,
    CategoryFeature,
    Encoding,
    Input,
    Values,
)
from penguin_tui.results.figures import Floats, Ints

GAPS = "with_gaps"
_ONE_HOT_CELLS = 20_000_000
_FEWEST_LEVELS = 10


class Block(NamedTuple):
    """The features that share their transformers, as places in the dataset."""

    name: str
    places: list[int]
    transformers: dict[str, Any]


def blocks_of(data: Dataset, scaled: bool) -> list[Block]:
    encoding, blocks = Encoding(scaled, most_levels(data), bool(data.target)), []
    for name in dict.fromkeys(kind.block for kind in FEATURES.values()):
        if places := [at for at, feature in enumerate(data.features) if feature.block == name]:
            features = [data.features[at] for at in places]
            blocks.append(Block(name, places, features[0].transformers(features, encoding)))
    # A filled number looks like any other, so a column of its own tells where the gaps were.
    filled = [at for one in blocks if FILL in one.transformers for at in one.places]
    if encoding.predicts and (places := [at for at in filled if data.features[at].has_gaps]):
        blocks.append(Block(GAPS, places, {GAPS: MissingIndicator(error_on_new=False)}))
    return blocks


def column_transformer(data: Dataset, scaled: bool) -> ColumnTransformer:
    """The blocks as one unfitted transformer, for frames such as `data.frame(rows)`."""
    names = data.names
    return ColumnTransformer(
        [
            (name, Pipeline(list(transformers.items())), [names[at] for at in places])
            for name, places, transformers in blocks_of(data, scaled)
        ]
    )


class Encoder:
    """The blocks applied to a dataset's own arrays, which spares every fit a DataFrame."""

    def __init__(self, data: Dataset, scaled: bool) -> None:
        self.features, self.blocks = data.features, blocks_of(data, scaled)
        for block in self.blocks:
            if not any(self.features[at].has_gaps for at in block.places):
                block.transformers.pop(FILL, None)

    def fit_transform(self, columns: Sequence[Values], y: Targets) -> Floats:
        def fit(transformer: Any, x: Values) -> Values:
            if hasattr(transformer, "fit_transform"):
                return transformer.fit_transform(x, y)
            return transformer.transform(x)  # a frozen one

        return self._through(columns, fit)

    def transform(self, columns: Sequence[Values]) -> Floats:
        return self._through(columns, lambda transformer, x: transformer.transform(x))

    def _through(self, columns: Sequence[Values], call: Callable[[Any, Values], Values]) -> Floats:
        parts = []
        for block in self.blocks:
            x = np.array([columns[at] for at in block.places]).T
            for transformer in block.transformers.values():
                x = call(transformer, x)
            parts.append(x)
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    @cached_property
    def _owned(self) -> list[tuple[int, Input]]:
        return [
            (at, one)
            for block in self.blocks
            for place, at in enumerate(block.places)
            for one in self._inputs(block, place)
        ]

    def _inputs(self, block: Block, place: int) -> list[Input]:
        feature = self.features[block.places[place]]
        if block.name != GAPS:
            return feature.inputs(block.transformers, place)
        flagged = place in block.transformers[GAPS].features_
        return [Input(f"{feature.name} = {MISSING}", MISSING)] if flagged else []

    @cached_property
    def inputs(self) -> list[Input]:
        return [one for _, one in self._owned]

    @cached_property
    def owners(self) -> Ints:
        """For each input, the place of its feature."""
        return np.array([at for at, _ in self._owned])

    @cached_property
    def inputs_by_feature(self) -> list[Ints]:
        return [np.flatnonzero(self.owners == at) for at in range(len(self.features))]

    def inputs_of(self, features: tuple[int, ...]) -> Ints:
        """The inputs that these features alone would give, in the same order."""
        own = self.inputs_by_feature
        return np.array(sorted(column for at in features for column in own[at]), dtype=int)


def encode_all(data: Dataset, scaled: bool) -> tuple[Encoder, Floats]:
    """An encoder fitted on every row, and those rows encoded."""
    encoder = Encoder(data, scaled)
    return encoder, np.ascontiguousarray(encoder.fit_transform(data.columns, data.y))


def most_levels(data: Dataset) -> int:
    """How many one-hot columns a category may have, so that they all fit in memory."""
    categories = sum(isinstance(feature, CategoryFeature) for feature in data.features)
    affordable = _ONE_HOT_CELLS // (len(data) * max(categories, 1))
    return min(max(affordable, _FEWEST_LEVELS), MOST_LEVELS)


def input_count(data: Dataset) -> int:
    """About how many columns an estimator sees."""
    most = most_levels(data)
    return sum(feature.width(most) for feature in data.features)


def dataset_notes(data: Dataset) -> tuple[str, ...]:
    most = most_levels(data)
    crowded = [feature.name for feature in data.features if feature.width(most) == most]
    if not crowded:
        return data.notes
    merged = f"In {words.listing(crowded)}, values beyond the {most - 1} commonest count as one."
    return *data.notes, merged
