"""Strings as categories, where spellings are one unless their letter case means something."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from penguin_tui.data.cells import Cells, fold
from penguin_tui.results.figures import Ints

_ALLELES = re.compile(r"(?:([a-z])[/|]?\1[ /]?)+")
_SHORT, _AN_ALPHABET = 4, 6


class Categories(NamedTuple):
    values: pd.Categorical
    merged: dict[str, str]
    """The spellings that gave way to a known or a commoner one."""
    kept_apart: list[str]
    """Some spellings that differ only in a case that seems to be meant."""


def categories_of(
    spellings: pa.Array, codes: Ints, cells: Cells, known: tuple[str, ...], typed: bool
) -> Categories:
    """`codes` gives each of the cells' texts its index among `spellings`."""
    names = spellings.to_pylist()
    if typed:
        labels, apart = names, list[str]()
    else:
        labels, apart = _labels(
            names, lambda: np.bincount(cells.spread(codes), minlength=len(names)), known
        )
    categories = sorted(set(labels) - {None})
    slots = {label: slot for slot, label in enumerate(categories)}
    smallest = np.min_scalar_type(-len(categories) - 1)
    slot_of_spelling = np.array([slots.get(label, -1) for label in labels], dtype=smallest)
    values = pd.Categorical.from_codes(
        cells.spread(slot_of_spelling[codes]), pd.Index(categories, dtype="str"), validate=False
    )
    merged = {name: label for name, label in zip(names, labels, strict=True) if name != label}
    return Categories(values, merged, apart)


def _labels(
    names: list[str], count: Callable[[], Ints], known: tuple[str, ...]
) -> tuple[list[str], list[str]]:
    """The category of each spelling, and any that are kept apart."""
    keys, known_keys = (fold(pa.array(one, pa.string())).to_pylist() for one in (names, known))
    order = list(range(len(names)))
    if len(set(keys)) < len(keys):
        order = np.argsort(-count(), kind="stable").tolist()
    groups: dict[str, list[str]] = {}
    for key, name in [
        *zip(known_keys, known, strict=True),
        *((keys[at], names[at]) for at in order),
    ]:
        if name is not None and name not in groups.setdefault(key, []):
            groups[key].append(name)
    if len(set(known_keys)) < len(known):  # training kept them apart
        return names, []
    if not known and (apart := _meant_apart(groups)):
        return names, apart
    by_number, trained = _by_number(known), set(known_keys)
    return [
        name
        and ((by_number and key not in trained and by_number.get(_number(name))) or groups[key][0])
        for name, key in zip(names, keys, strict=True)
    ], []


def _meant_apart(groups: dict[str, list[str]]) -> list[str]:
    """Spellings of one word whose cases are no slips: genotypes, symbols, or a whole alphabet."""
    varied = {key: own for key, own in groups.items() if len({one.rstrip(".") for one in own}) > 1}
    letters = [key for key in varied if len(key) == 1 and key.isalpha()]
    for key, own in varied.items():
        usual = {key, key.upper(), key.title(), key.capitalize()}
        is_symbol = len(key) <= _SHORT or (
            len(key) <= 12 and re.search(r"\d", key) and " " not in key
        )
        if key.isascii() and (
            (_ALLELES.fullmatch(key) and len(groups) <= 3 * _AN_ALPHABET and _are_alleles(groups))
            or (is_symbol and any(one.rstrip(".") not in usual for one in own) and key.isalnum())
            or (len(groups) == 1 and len(key) == 1)
            or len(letters) >= _AN_ALPHABET
            or (len(letters) == len(varied) and len(groups) - len(letters) >= _AN_ALPHABET)
        ):
            return own
    return []


def _are_alleles(groups: dict[str, list[str]]) -> bool:
    """`AA`, `Aa` and `aa` are; among `AG` and `GG`, or the codes of airlines, case is a slip."""
    return sum(bool(_ALLELES.fullmatch(key)) for key in groups) >= max(
        len(groups) - 1, len(groups) * 0.7, 1
    )


def _by_number(known: tuple[str, ...]) -> dict[Decimal | None, str]:
    """Codes by their value, since pandas and spreadsheets turn `01` into 1."""
    numbers = list(map(_number, known))
    counts = Counter(numbers)
    pairs = zip(numbers, known, strict=True)
    return {number: code for number, code in pairs if number is not None and counts[number] == 1}


def _number(text: str | None) -> Decimal | None:
    return Decimal(text) if text and re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", text) else None
