"""From features to an estimator's inputs. The scored and the saved model share these blocks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from penguin_tui import words
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.features.base import FILL, Encoding, Input, Part, Values
from penguin_tui.learn.features.categories import CODES, MOST_LEVELS, ONE_HOT, CategoryFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.features.texts import COUNT, TextFeature
from penguin_tui.learn.metrics import Targets
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.model_entry import InputStyle, Model

Inputs = Any
"""Rows as an estimator takes them: an array, or a sparse one if it holds every word of a text."""
Counted = dict[str, tuple[Any, Inputs]]
"""Each text's word counter and what it made of some rows. It is slow, so encoders share it."""

_ONE_HOT_CELLS = 20_000_000
_FEWEST_LEVELS = 10
_ROWS_WORTH_SPARSE = 100_000


class Block(NamedTuple):
    """The parts that share their transformers, and the place of each one's feature."""

    name: str
    parts: list[Part]
    owners: list[int]
    transformers: dict[str, Any]

    @property
    def columns(self) -> list[str] | str:
        return self.parts[0].name if self.parts[0].alone else [part.name for part in self.parts]


def encoding_for(data: Dataset, style: InputStyle) -> Encoding:
    """A category's one-hot columns are limited, so that they all fit in memory."""
    wide = sum(not isinstance(feature, NumberFeature) for feature in data.features)
    affordable = _ONE_HOT_CELLS // (data.counts.used * max(wide, 1))
    is_long = data.labels and data.counts.used >= _ROWS_WORTH_SPARSE
    if style.all_words and not (
        is_long or any(isinstance(one, TextFeature) for one in data.features)
    ):
        style = style._replace(all_words=False)
    most_levels = min(max(affordable, _FEWEST_LEVELS), MOST_LEVELS)
    return Encoding(style, most_levels, bool(data.target), len(data.labels))


def _parts_of(data: Dataset, encoding: Encoding) -> list[tuple[int, Part]]:
    return [(at, part) for at, one in enumerate(data.features) for part in one.parts(encoding)]


def blocks_of(data: Dataset, style: InputStyle) -> list[Block]:
    encoding, blocks = encoding_for(data, style), dict[str, Block]()
    for owner, part in sorted(_parts_of(data, encoding), key=lambda pair: pair[1].order):
        name = f"{part.block}_{owner}" if part.alone and part.block in blocks else part.block
        block = blocks.setdefault(name, Block(name, [], [], {}))
        block.parts.append(part)
        block.owners.append(owner)
    for block in blocks.values():
        block.transformers.update(block.parts[0].transformers(block.parts, encoding))
    return list(blocks.values())


def column_transformer(data: Dataset, style: InputStyle) -> ColumnTransformer:
    """The blocks as one unfitted transformer, for frames such as `pipeline_frame` gives."""
    blocks = blocks_of(data, style)
    transformer = ColumnTransformer(
        [
            (one.name, Pipeline(list(steps.items())) if steps else "passthrough", one.columns)
            for one in blocks
            for steps in [one.transformers]
        ]
    )
    if any(block.parts[0].alone for block in blocks):
        transformer.set_params(sparse_threshold=float(style.all_words))
    return transformer


def input_owners(data: Dataset, style: InputStyle, fitted: ColumnTransformer) -> Ints:
    """For each input, the place of its feature, as `Encoder.owners` gives it."""
    encoder = Encoder(data, style)
    for block in encoder.blocks:
        block.transformers.update(
            getattr(fitted.named_transformers_[block.name], "named_steps", {})
        )
    return encoder.owners


def code_inputs(fitted: ColumnTransformer) -> Ints:
    """The inputs that hold a category's code, as `Encoder.codes` gives them."""
    for name, block, _ in fitted.transformers:
        if isinstance(block, Pipeline) and CODES in block.named_steps:
            return np.r_[fitted.output_indices_[name]]
    return np.arange(0)


def pipeline_frame(data: Dataset, rows: Ints, styles: Iterable[InputStyle]) -> pd.DataFrame:
    """These rows as saved pipelines of these styles take them."""
    values = data.values(rows)
    parts = {
        part.name: (at, part)
        for style in styles
        for at, part in _parts_of(data, encoding_for(data, style))
    }
    return pd.DataFrame(
        {name: part.cells(part.made_from(values[at])) for name, (at, part) in parts.items()}
    )


class Encoder:
    """The blocks applied to a dataset's own arrays, which spares every fit a DataFrame."""

    def __init__(self, data: Dataset, style: InputStyle) -> None:
        self.features, self.blocks, self._style = data.features, blocks_of(data, style), style
        for block in self.blocks:
            if not any(part.has_gaps for part in block.parts):
                block.transformers.pop(FILL, None)
            if ONE_HOT in block.transformers:  # its zeros need never be written
                block.transformers[ONE_HOT].sparse_output = True

    def fit_transform(
        self, columns: Sequence[Values], y: Targets, counted: Counted | None = None
    ) -> Inputs:
        def fit(transformer: Any, x: Values) -> Values:
            if hasattr(transformer, "fit_transform"):
                return transformer.fit_transform(x, y)
            return transformer.transform(x)  # a frozen one

        return self._through(columns, fit, {} if counted is None else counted)

    def transform(self, columns: Sequence[Values], counted: Counted | None = None) -> Inputs:
        counted = {} if counted is None else counted
        return self._through(columns, lambda transformer, x: transformer.transform(x), counted)

    def _through(
        self, columns: Sequence[Values], call: Callable[[Any, Values], Inputs], counted: Counted
    ) -> Inputs:
        made = []
        for block in self.blocks:
            pairs = zip(block.parts, block.owners, strict=True)
            values = [part.made_from(columns[at]) for part, at in pairs]
            x: Inputs = values[0] if block.parts[0].alone else np.array(values).T
            for name, transformer in block.transformers.items():
                if name != COUNT:
                    x = call(transformer, x)
                    continue
                if block.name not in counted:
                    counted[block.name] = transformer, call(transformer, x)
                block.transformers[name], x = counted[block.name]
            made.append(x)
        return self._joined(made)

    def _joined(self, blocks: list[Inputs]) -> Inputs:
        rows, widths = blocks[0].shape[0], [x.shape[1] for x in blocks]
        has_words = any(COUNT in block.transformers for block in self.blocks)
        if (
            self._style.all_words
            and (has_words or rows >= _ROWS_WORTH_SPARSE)
            and any(map(sparse.issparse, blocks))
        ):
            return sparse.hstack(list(map(_as_sparse, blocks)), format="csr")
        shape = rows, sum(widths)
        if len(blocks) == 1 and not (self._style.by_column or sparse.issparse(blocks[0])):
            return blocks[0]
        joined = np.zeros(shape, np.float32, "F") if self._style.by_column else np.zeros(shape)
        for x, part in zip(blocks, np.split(joined, np.cumsum(widths)[:-1], axis=1), strict=True):
            if sparse.issparse(x):
                part[np.repeat(np.arange(rows), np.diff(x.indptr)), x.indices] = x.data
            else:
                part[:] = x
        return joined

    @cached_property
    def _owned(self) -> list[tuple[Block, int, Input]]:
        return [
            (block, place, one)
            for block in self.blocks
            for place, part in enumerate(block.parts)
            for one in part.inputs(block.transformers, place)
        ]

    @cached_property
    def inputs(self) -> list[Input]:
        return [one for _, _, one in self._owned]

    @cached_property
    def owners(self) -> Ints:
        """For each input, the place of its feature."""
        return np.array([block.owners[place] for block, place, _ in self._owned])

    @cached_property
    def part_names(self) -> list[str]:
        """For each input, the column of the pipeline's frame that it is made from."""
        return [block.parts[place].name for block, place, _ in self._owned]

    @cached_property
    def codes(self) -> Ints:
        """The inputs that hold a category's code, which is no amount."""
        if not any(CODES in block.transformers for block in self.blocks):
            return np.arange(0)
        return np.flatnonzero([CODES in block.transformers for block, _, _ in self._owned])

    def branches(self, at: int, threshold: float) -> tuple[str, str]:
        """In words, the rows with this input up to a threshold, and those above it."""
        block, place, one = self._owned[at]
        return block.parts[place].branches(one, threshold)

    @cached_property
    def inputs_by_feature(self) -> list[Ints]:
        return [np.flatnonzero(self.owners == at) for at in range(len(self.features))]

    def inputs_of(self, features: tuple[int, ...]) -> Ints:
        """The inputs that these features alone would give, in the same order."""
        own = self.inputs_by_feature
        return np.sort(np.concatenate([np.arange(0), *(own[at] for at in features)]))


def _as_sparse(x: Inputs) -> Inputs:
    """SciPy's own way with a nearly full array takes several times as long."""
    if sparse.issparse(x):
        return sparse.csr_matrix(x, dtype=float)
    rows, width = x.shape
    places = np.tile(np.arange(width, dtype=np.int32), rows), np.arange(rows + 1) * width
    full = sparse.csr_matrix((np.array(x, float, order="C").ravel(), *places), shape=x.shape)
    full.eliminate_zeros()
    return full


def encode_all(data: Dataset, scaled: bool) -> tuple[Encoder, Floats]:
    """An encoder fitted on every row, and those rows encoded."""
    encoder = Encoder(data, InputStyle(scaled))
    return encoder, np.ascontiguousarray(encoder.fit_transform(data.columns, data.y))


def input_count(data: Dataset, style: InputStyle) -> int:
    """About how many columns an estimator sees."""
    encoding = encoding_for(data, style)
    return sum(part.width(encoding) for _, part in _parts_of(data, encoding))


def dataset_notes(data: Dataset, model: Model | None = None) -> tuple[str, ...]:
    notes, encoding = list(data.notes), encoding_for(data, InputStyle())
    if data.gapped:
        notes.append(f"Gaps in {words.count(data.gapped, 'row')}: {_ways_with_gaps(data, model)}.")
    crowded = [
        one.name
        for one in data.features
        if isinstance(one, CategoryFeature) and one.is_merged(encoding)
    ]
    if crowded:
        kept = encoding.most_levels - 1
        notes.append(
            f"In {words.listing(crowded)}, values beyond the {kept} commonest count as one."
        )
    return tuple(notes)


def _ways_with_gaps(data: Dataset, model: Model | None) -> str:
    ways = {
        NumberFeature: "a number gets the median" + (" and a flag" if data.target else ""),
        CategoryFeature: "an empty category is a value of its own",
        TextFeature: "an empty text has no words",
    }
    if model and model.style.native:
        ways[NumberFeature] = f"{model.name} learns where a missing number belongs"
    gapped = [feature for feature in data.features if feature.has_gaps]
    return "; ".join(way for kind, way in ways.items() if any(isinstance(f, kind) for f in gapped))
