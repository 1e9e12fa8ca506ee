"""Numbers that stand for no value, such as -999, and large values that only look like them."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penguin_tui import words

_NINES = re.compile(r"-9+(\.9+)?|99+(\.9+)?|-999\.25|-32768|-2147483648")
_SIBLING = re.compile(r"-?9+[5-8]|-?([678])\1+|-[678]")
"""Surveys number their reasons downwards from the nines: refused, unknown, not asked."""
_ROUND = re.compile(r"-(?!100$)[1-9]00+")
_MOST_CODES = 4
_FAR, _VERY_FAR = 3, 10
"""They are distances from the other values, in widths of their range."""
_PILE, _FEWEST_PILED = 5, 5


class Codes(NamedTuple):
    gaps: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()


def codes_in(values: NDArray[Any], established: tuple[float, ...]) -> Codes:
    """`established` are the codes of the file's other columns, which need less proof."""
    gaps, notes, distinct = list[float](), list[str](), None
    for sign, end in ((-1, np.fmin.reduce(values)), (1, np.fmax.reduce(values))):
        spelled = words.exact(float(end))
        if not (_NINES.fullmatch(spelled) or (sign < 0 and _ROUND.fullmatch(spelled))):
            continue
        if distinct is None:
            distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        kept = np.flatnonzero(~np.isin(distinct, gaps))[::-sign]  # from this end inwards
        if found := _at_the_end(distinct[kept] * 1.0, counts[kept], established):
            gaps += found
        elif _is_suspicious(spelled, distinct[kept], counts[kept]):
            notes.append(
                f"{{}} is {spelled} in {words.count(int(counts[kept[0]]), 'row')}, which may be a "
                f"cap or a code; it is kept as a number, unless you pass --gap={spelled}."
            )
    if gaps:
        listed = words.listing([words.exact(code) for code in gaps])
        verb = "is a code" if len(gaps) == 1 else "are codes"
        notes.insert(0, f"In {{}}, {listed} {verb} for no value, read as a gap.")
    return Codes(tuple(gaps), tuple(notes))


def _at_the_end(
    values: NDArray[Any], counts: NDArray[Any], established: tuple[float, ...]
) -> list[float]:
    """The first few of the distinct values, if they are codes."""
    code, is_round = values[0], bool(_ROUND.fullmatch(words.exact(values[0])))
    for taken in range(1, min(_MOST_CODES, len(values) - 1) + 1):
        if taken > 1 and not _SIBLING.fullmatch(words.exact(values[taken - 1])):
            break
        rest, repeats = values[taken:], counts[:taken].sum() > 1
        distance = abs(values[taken - 1] - rest[0]) / (np.ptp(rest) or abs(rest[0]) or 1)
        lone_negative = code < 0 <= rest.min()
        if code in established:
            is_code = lone_negative or distance >= 1
        elif is_round:
            is_code = repeats and distance >= _FAR and len(rest) >= 10
        elif code < 0:
            is_code = (
                (lone_negative or distance >= 2)
                if repeats
                else distance >= _VERY_FAR and len(rest) >= 5
            )
        else:
            is_code = repeats and distance >= _FAR and len(rest) > 1 and not _are_prices(rest)
        if is_code:
            return values[:taken].tolist()
    return []


def _are_prices(values: NDArray[Any]) -> bool:
    """Among 49, 199 and 249, a 999 is one more price."""
    return bool(np.mean([words.exact(value)[-1] == "9" for value in values[:50]]) > 0.5)


def _is_suspicious(spelled: str, values: NDArray[Any], counts: NDArray[Any]) -> bool:
    if (
        len(values) < _FEWEST_PILED
        or not _NINES.fullmatch(spelled)
        or _are_prices(values[1:] * 1.0)
    ):
        return False
    apart = abs(float(values[0]) - float(values[1])) / np.ptp(values[1:] * 1.0)
    piled = counts[0] >= max(_FEWEST_PILED, _PILE * np.median(counts[1:6]))
    return bool(apart >= 1 or (piled and len(spelled) > 2))
