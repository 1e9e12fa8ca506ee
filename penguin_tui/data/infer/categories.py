"""Strings as categories, where spellings that differ only in case are one."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from penguin_tui.data.cells import Cells, fold
from penguin_tui.results.figures import Ints


def merge_spellings(
    spellings: pa.Array, codes: Ints, cells: Cells, known: tuple[str, ...]
) -> tuple[pd.Categorical, dict[str, str]]:
    """The column, and the spellings that gave way to a known or a commoner one.

    `codes` gives each of the cells' texts its index among `spellings`.
    """
    names, keys = spellings.to_pylist(), fold(spellings).to_pylist()
    order = list(range(len(names)))
    if len(set(keys)) < len(keys):
        counts = np.bincount(cells.spread(codes), minlength=len(names))
        order = np.argsort(-counts, kind="stable").tolist()
    chosen = dict(zip(fold(pa.array(known)).to_pylist(), known, strict=True)) if known else {}
    by_number = _by_number(known)
    for index in order:
        chosen.setdefault(
            keys[index],
            by_number.get(_number(names[index]), names[index]) if by_number else names[index],
        )
    labels = [chosen[key] for key in keys]
    categories = sorted(set(labels) - {None})
    slots = {label: slot for slot, label in enumerate(categories)}
    smallest = np.min_scalar_type(-len(categories) - 1)
    slot_of_spelling = np.array([slots.get(label, -1) for label in labels], dtype=smallest)
    values = pd.Categorical.from_codes(
        cells.spread(slot_of_spelling[codes]), pd.Index(categories, dtype="str"), validate=False
    )
    return values, {name: label for name, label in zip(names, labels, strict=True) if name != label}


def _by_number(known: tuple[str, ...]) -> dict[Decimal | None, str]:
    """Codes by their value, since pandas and spreadsheets turn `01` into 1."""
    numbers = list(map(_number, known))
    counts = Counter(numbers)
    pairs = zip(numbers, known, strict=True)
    return {number: code for number, code in pairs if number is not None and counts[number] == 1}


def _number(text: str | None) -> Decimal | None:
    return Decimal(text) if text and re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", text) else None
