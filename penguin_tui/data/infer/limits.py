"""Readings beyond an instrument's limits, such as `<0.5`, `>4` and `trace`, as numbers."""

import re

import numpy as np

from penguin_tui import words
from penguin_tui.data.cells import Hints
from penguin_tui.data.origin import Rewrite
from penguin_tui.results.figures import Floats

LIMIT = r"[<>≤≥]=? ?"
_BEYOND = re.compile(rf"{LIMIT}(-?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)")
TOO_LITTLE = re.compile(
    r"(?i)n\.?d\.?|b\.?[dl]\.?l\.?|(?:< ?|b)?(?:l?lo[dq]|m?dl|rl)|tr(?:ace|\.)?|(?-i:T)"
    r"|not detected|below (?:detection(?: limit)?|limit|lo[dq])"
)
_FEWEST_READINGS, _MOST_CLASSES, _MOST_HALVED = 3, 10, 12


def limits_in(
    strays: list[str], values: Floats, hints: Hints
) -> tuple[float | None, list[tuple[Rewrite, str]]]:
    """What words for too little stand for, and the rewrites that put each stray at its end."""
    beyond = {text: float(found[1]) for text in strays if (found := _BEYOND.fullmatch(text))}
    faint = [text for text in strays if TOO_LITTLE.fullmatch(text)]
    if sum(len(text) == 1 and text.isupper() for text in strays) > 1:  # T among other letters
        faint = [text for text in faint if text != "T"]
    if not (beyond or faint):
        return None, []
    known = np.unique(values[np.isfinite(values)])
    are_classes = len(known) <= _MOST_CLASSES and not (known % 1).any()  # such as 1, 2, 3 and >3
    if not hints.is_number and (len(known) < _FEWEST_READINGS or are_classes):
        return None, []
    below = {text: limit for text, limit in beyond.items() if text[0] in "<≤" and limit > 0}
    rewrites, signed = [], (known < 0).any()
    if len(below) <= _MOST_HALVED and not signed:
        note = "In {}, a value below a limit is read as half the limit."
        rewrites += [
            (_as(text, limit / 2), note)
            for text, limit in below.items()
            if "=" not in text and text[0] == "<"
        ]
    positive = [*known[known > 0][:1], *below.values()]
    floor = hints.floor
    if floor is None and faint and positive and not signed:
        floor = float(min(positive)) / 2
    for text in faint if floor is not None else ():
        note = f"In {{}}, '{text}' is read as {words.exact(floor or 0.0)}, half the least amount."
        rewrites.append((_as(text, floor or 0.0), note))
    return floor, [
        *rewrites,
        ((f"^{LIMIT}", ""), "In {}, a value beyond a limit is read as the limit."),
    ]


def _as(text: str, value: float) -> Rewrite:
    return "^" + re.sub(r"[^\w <>=]", r"[\g<0>]", text) + "$", repr(value)
