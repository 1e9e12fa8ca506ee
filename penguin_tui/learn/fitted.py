"""A fitted model, with its encoder: one estimator, or an ensemble's several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from scipy import sparse
from scipy.special import softmax

from penguin_tui.learn.encode import Counted, Encoder, Inputs
from penguin_tui.learn.features.base import Values
from penguin_tui.learn.learner import Estimator, Learner, core_of
from penguin_tui.learn.metrics import Answers, answers_from
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Floats, Ints, Mask

EncodedRows = dict[Encoder, Inputs]


class HasOwners(Protocol):
    @property
    def owners(self) -> Ints:
        """For each input, the place of its feature."""


Keyed = TypeVar("Keyed", bound=HasOwners)


class FittedPart(NamedTuple):
    encoder: Encoder
    estimator: Estimator


def blended(said: Sequence[Answers], weights: Sequence[int], classes: int) -> Answers:
    return answers_from(np.average([one.forecast for one in said], 0, weights), classes)


@dataclass(frozen=True, eq=False)
class FittedModel:
    learner: Learner
    split: Split
    parts: tuple[FittedPart, ...]
    """There is one for each of the learner's parts."""
    classes: int

    @property
    def encoder(self) -> Encoder:
        return self.parts[0].encoder

    @property
    def estimator(self) -> Estimator:
        return self.parts[0].estimator

    @property
    def converged(self) -> bool:
        pairs = zip(self.learner.parts, self.parts, strict=True)
        return all(
            one.model.converged(core_of(part.estimator).estimator) for (one, _), part in pairs
        )

    def encode(self, columns: Sequence[Values]) -> EncodedRows:
        encoders, counted = dict.fromkeys(part.encoder for part in self.parts), Counted()
        return {encoder: encoder.transform(columns, counted) for encoder in encoders}

    def answers(self, rows: EncodedRows, chances: bool = True) -> Answers:
        classes = self.classes if chances or self.learner.members else 0
        said = [
            one.answers(part.estimator, rows[part.encoder], classes)
            for (one, _), part in zip(self.learner.parts, self.parts, strict=True)
        ]
        weights = [weight for _, weight in self.learner.members]
        return blended(said, weights, classes) if weights else said[0]

    def chances(self, rows: EncodedRows) -> Floats:
        """For each row, a probability for each class, or the one predicted number."""
        said = self.answers(rows)
        return said.forecast if said.margins is None else softmax(said.margins, axis=1)


def mixed(
    own: Mapping[Keyed, Inputs],
    at: Ints,
    other: Mapping[Keyed, Inputs],
    other_at: Ints,
    swapped: Mask,
    owners: Callable[[Keyed], Ints] = lambda key: key.owners,
) -> dict[Keyed, Inputs]:
    """Rows `at` of some, with the features marked in `swapped` from rows `other_at` of others.

    `swapped` has a column for each feature, and a line for each row or one for them all. Each
    feature is encoded alone, so nothing has to be encoded again.
    """

    def mix(first: Inputs, second: Inputs, features: Ints) -> Inputs:
        if not sparse.issparse(first) and swapped.ndim == 1:
            inputs = np.flatnonzero(swapped[features])
            first[:, inputs] = second[:, inputs][other_at]
            return first
        second = second[other_at]
        if not sparse.issparse(first):
            return np.where(swapped[:, features], second, first)
        by_row = np.broadcast_to(swapped, (len(at), swapped.shape[-1]))
        for x, kept in ((first, False), (second, True)):
            lines = np.repeat(np.arange(len(at)), np.diff(x.indptr))
            x.data = np.where(by_row[lines, features[x.indices]] == kept, x.data, 0)
        return first + second

    return {key: mix(x[at], other[key], owners(key)) for key, x in own.items()}
