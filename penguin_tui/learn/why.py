"""How much each feature moved a row's answer from the average: its Shapley value, by sampling.

The row's values take the place of a stand-in's one by one, in a random order, and each feature is
credited with the change that it makes. For a model that adds up its features, this is exact.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.encode import Inputs
from penguin_tui.learn.features.base import Values
from penguin_tui.learn.fitted import HasOwners, Keyed, mixed
from penguin_tui.learn.learner import Estimator, core_of
from penguin_tui.results.figures import Floats, Ints, Mask

STAND_INS, FEW_STAND_INS = 64, 12
_SAMPLE = 100_000
_CELLS_AT_ONCE = 4_000_000
_NAMED = 3


def stand_ins(data: Dataset, rows: Ints, size: int) -> list[Values]:
    """Made-up rows. Each column is spread as it is in these, and shuffled by itself."""
    random, values = np.random.default_rng(0), data.values(rows[sample_of(len(rows), _SAMPLE)])
    pairs = zip(data.features, values, strict=True)
    return [random.permutation(feature.stand_ins(column, size)) for feature, column in pairs]


def moves_of(
    chances: Callable[[dict[Keyed, Inputs]], Floats],
    rows: Mapping[Keyed, Inputs],
    others: Mapping[Keyed, Inputs],
    read: Mask,
    average: Floats,
    outputs: Ints,
) -> Floats:
    """A line for each row, which adds up to its answer less the average, in its own output.

    `read` has an entry for each feature, which is False if the model surely ignores it.
    """
    turns = _turns(read, next(iter(others.values())).shape[0])
    shape, at_once = (len(turns), int(read.sum()) + 1), max(_CELLS_AT_ONCE // _width(rows), 1)

    def answers(some: Ints, places: Ints) -> Floats:
        row, walk, step = np.unravel_index(places, (len(some), *shape))
        swapped = turns[walk] >= step.astype(turns.dtype)[:, None]
        said = chances(mixed(rows, some[row], others, walk, swapped))
        return said[np.arange(len(said)), outputs[some[row]]]

    found = []
    for some in _batches(len(outputs), max(at_once // math.prod(shape), 1)):
        parts = [answers(some, one) for one in _batches(len(some) * math.prod(shape), at_once)]
        walks = np.concatenate(parts).reshape(len(some), *shape)
        changes = np.diff(walks, append=walks[..., -1:])  # the last is 0, for the ignored
        moves = np.take_along_axis(changes, turns[None], axis=2).mean(axis=1)
        # Made-up rows get a slightly other answer than real ones. Each feature takes its share.
        left = walks[:, 0, -1] - average[outputs[some]] - moves.sum(axis=1)
        sizes = np.abs(moves) + 1e-300
        found.append(moves + left[:, None] * sizes / sizes.sum(axis=1, keepdims=True))
    return np.concatenate(found)


def _turns(read: Mask, walks: int) -> Ints:
    """For each walk, the step at which each feature takes the row's value; -1 if it is ignored."""
    random, features = np.random.default_rng(0), len(read)
    turns = np.array([random.permutation(features) for _ in range(walks)])
    turns[1::2] = features - 1 - turns[:-1:2]  # an order and its reverse cancel each other's luck
    among_read = np.where(read, turns, features).argsort().argsort()
    return np.where(read, among_read, -1).astype(np.int16)


def _batches(count: int, size: int) -> list[Ints]:
    return np.split(np.arange(count), range(size, count, size))


def _width(rows: Mapping[Keyed, Inputs]) -> int:
    return sum(x.size // x.shape[0] + 1 for x in rows.values())


def cells_for_a_row(rows: Mapping[Keyed, Inputs], read: Mask, walks: int) -> int:
    """The work of explaining one row, which grows as the square of the features."""
    return walks * (int(read.sum()) + 1) * _width(rows)


def features_read(parts: Iterable[tuple[HasOwners, Estimator]], features: int) -> Mask:
    """A tree reads only what it asks about. Any other model may read every feature."""
    read = np.zeros(features, dtype=bool)
    for inputs, estimator in parts:
        tree = getattr(core_of(estimator).estimator, "tree_", None)
        read[slice(None) if tree is None else inputs.owners[tree.feature[tree.feature >= 0]]] = True
    return read


def outputs_for(predicted: Ints, classes: int, positive: int | None) -> Ints:
    """What is explained: the positive class's chance, or the answer's own, or the one number."""
    return predicted if classes and positive is None else np.full(len(predicted), positive or 0)


def strongest(moves: Floats, most: int = _NAMED) -> Sequence[int]:
    """The features that moved an answer most, less those that hardly did."""
    sizes = np.abs(moves)
    order = np.argsort(-sizes, kind="stable")[:most]
    return [at for at in order if sizes[at] > 0.01 * sizes.max()]
