"""A fold's preprocessing, fitted once on its training rows, and the arrays that it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.compose import ColumnTransformer

from penguin_tui.learn.pipeline import Estimator, preprocessor
from penguin_tui.learn.prepare import Dataset, Feature, Targets
from penguin_tui.learn.splits import Split
from penguin_tui.report import Floats, Ints


class Input(NamedTuple):
    """One column that an estimator sees."""

    feature: int
    level: str | None
    """For a category, the value that this column is 1 for."""


@dataclass(frozen=True, eq=False)
class Encoder:
    features: tuple[Feature, ...]
    transformer: Estimator | None

    def transform(self, x: Floats) -> Floats:
        return x if self.transformer is None else self.transformer.transform(x)

    @cached_property
    def inputs(self) -> list[Input]:
        inputs = [Input(at, None) for at, one in enumerate(self.features) if one.levels is None]
        categories = [(at, one.levels) for at, one in enumerate(self.features) if one.levels]
        if not categories:
            return inputs
        encoder = self._step("categories", "encode")
        rare = getattr(encoder, "infrequent_categories_", [None] * len(categories))
        for (at, levels), codes, merged in zip(categories, encoder.categories_, rare, strict=True):
            kept = codes if merged is None else np.setdiff1d(codes, merged)
            inputs += [Input(at, levels[int(code)].name) for code in kept]
            inputs += [Input(at, "(rare)")] * (merged is not None)
        return inputs

    @cached_property
    def blocks(self) -> list[Ints]:
        """For each feature, its columns among the inputs."""
        return [np.flatnonzero(self._owners == at) for at in range(len(self.features))]

    @cached_property
    def _owners(self) -> Ints:
        return np.array([one.feature for one in self.inputs])

    def columns_of(self, features: tuple[int, ...]) -> Ints:
        """The inputs that these features alone would give, in the same order."""
        return np.array(sorted(column for at in features for column in self.blocks[at]), dtype=int)

    def names(self) -> list[str]:
        return [
            self.features[feature].name + ("" if level is None else f" = {level}")
            for feature, level in self.inputs
        ]

    def units(self) -> tuple[Floats, Floats]:
        """The origin and the unit of each input: its own value is `origin + unit * input`."""
        origins, units = np.zeros(len(self.inputs)), np.ones(len(self.inputs))
        if (scaler := self._step("numbers", "scale")) is not None:
            origins[: len(scaler.mean_)], units[: len(scaler.mean_)] = scaler.mean_, scaler.scale_
        return origins, units

    def _step(self, part: str, name: str) -> Estimator:
        steps = self.transformer
        if isinstance(steps, ColumnTransformer):
            steps = steps.named_transformers_.get(part)
        return getattr(steps, "named_steps", {}).get(name)


class Fold(NamedTuple):
    encoder: Encoder
    x_train: Floats
    y_train: Targets
    x_test: Floats
    y_test: Targets


def fit_encoder(data: Dataset, x: Floats, scaled: bool) -> tuple[Encoder, Floats]:
    """An encoder fitted on `x`, which is some rows of `data.x`, and those rows encoded."""
    transformer = preprocessor(data, scaled)
    encoded = x if transformer is None else transformer.fit_transform(x)
    return Encoder(data.features, transformer), encoded


def encode(data: Dataset, split: Split, scaled: bool) -> Fold:
    encoder, x_train = fit_encoder(data, data.x[split.train], scaled)
    x_test = encoder.transform(data.x[split.test])
    return Fold(encoder, x_train, data.y[split.train], x_test, data.y[split.test])
