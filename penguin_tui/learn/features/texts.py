"""Free text as a feature, through TF-IDF: every word, or just the most telling ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, f_classif, f_regression

from penguin_tui.data.cells import excerpt
from penguin_tui.data.infer.exclusions import has_words, is_unspaced
from penguin_tui.data.table import Table
from penguin_tui.learn.features.base import MISSING, Encoding, Feature, Input, Part, Values
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Ints

WORD = r"\w+(?:'\w+)?|[^\w\s]"
"""A sign such as ! or £ counts as a word."""
COUNT = "count"
"""The name of the transformer that weighs each word and each pair of words."""
_MOST_WORDS, _TELLING_WORDS = 20_000, 100
_ROWS_FOR_REPEATS = 200
_SAMPLE = 200
_A_MENTION = 0.1
"""A tree that cuts a word's weight below this asks, in effect, whether it is there."""


def _column(name: str) -> str:
    return f"{name} (words)"


@dataclass(frozen=True, eq=False)
class TextFeature(Feature):
    """Its values are strings, with an empty one for a gap."""

    trusted = TfidfVectorizer, TfidfTransformer, SelectKBest, f_classif, f_regression
    unspaced: bool
    """Whether its script puts no spaces between words, so that its characters stand for them."""
    rows: int

    @classmethod
    def read(cls, rows: RunRows, name: str, positions: Ints) -> tuple[Feature, Values]:
        """Strings of a word or two, such as codes, are a category of many values."""
        cells = rows.table.frame[name].iloc[positions]
        present = cells.dropna()
        sample = present.iloc[:: len(present) // _SAMPLE + 1].tolist()
        if not has_words(sample):
            return CategoryFeature.read(rows, name, positions)
        feature = cls(name, len(present) < len(cells), is_unspaced(sample), len(present))
        return feature, cells.astype(object).fillna("").to_numpy()

    def parts(self, encoding: Encoding) -> list[Part]:
        return [Words(_column(self.name), self.has_gaps, self)]

    def counter(self, most: int = _MOST_WORDS) -> TfidfVectorizer:
        how = {"analyzer": "char"} if self.unspaced else {"token_pattern": WORD}
        return TfidfVectorizer(
            ngram_range=(1, 2),
            min_df=2 if self.rows >= _ROWS_FOR_REPEATS else 1,
            max_features=most,
            sublinear_tf=True,
            **how,
        )

    def text(self, value: str) -> str:
        return excerpt(value) if value else MISSING

    def typical(self, values: Values) -> str:
        return ""

    @staticmethod
    def stand_ins(values: Values, size: int) -> Values:
        """A text is weighed against none, which keeps people's words out of a saved model."""
        return np.full(size, "", dtype=object)

    def code(self, wanted: set[str]) -> list[str]:
        return [f"df[{_column(self.name)!r}] = df[{self.name!r}].astype(object).fillna('')"]

    @staticmethod
    def new_cells(table: Table, name: str) -> dict[str, Any]:
        cells = table.frame[name].astype(object)
        return {_column(name): cells.fillna(""), name: cells}

    def seen(self, values: Values) -> list[Any]:
        return []

    @classmethod
    def is_seen(cls, cells: pd.Series, seen: list[Any]) -> pd.Series:
        """Any new sentence is as good as a known one."""
        return cells.isin(seen) if seen else cells.notna()


@dataclass(frozen=True, eq=False)
class Words(Part):
    block, order, alone = "text", 4, True
    text: TextFeature

    @staticmethod
    def transformers(parts: Sequence["Words"], encoding: Encoding) -> dict[str, Any]:
        (part,) = parts
        if encoding.style.all_words:
            return {COUNT: part.text.counter()}
        if not encoding.predicts:
            return {COUNT: part.text.counter(part.width(encoding))}
        test = f_classif if encoding.classes else f_regression
        return {
            COUNT: part.text.counter(),
            "pick": SelectKBest(test, k=part.width(encoding)),
        }

    def inputs(self, fitted: Mapping[str, Any], place: int) -> list[Input]:
        known = fitted[COUNT].get_feature_names_out()
        known = known[fitted["pick"].get_support()] if "pick" in fitted else known
        return [Input(f'{self.text.name} has "{word}"', word) for word in known]

    def branches(self, one: Input, threshold: float) -> tuple[str, str]:
        little = "lacks" if threshold < _A_MENTION else "has little or no"
        return f'{self.text.name} {little} "{one.level}"', one.name

    def width(self, encoding: Encoding) -> int:
        """Of all words, a row has about as many as this."""
        return min(_TELLING_WORDS, encoding.most_levels)

    def cells(self, values: Values) -> Any:
        return pd.Series(values, dtype=object)
