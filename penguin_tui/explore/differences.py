"""Means with intervals, and which of their differences are more than chance."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from penguin_tui import words
from penguin_tui.results.scores import Interval
from penguin_tui.results.summary import Difference, Profile

_MOST_COMPARED = 30


def _student() -> Any:
    from scipy import special  # a tenth of a second, which the first screen does not need

    return special


def mean_interval(profile: Profile) -> Interval | None:
    if profile.present < 2:
        return None
    reach = (
        _student().stdtrit(profile.present - 1, 0.975) * profile.std / math.sqrt(profile.present)
    )
    return profile.mean - reach, profile.mean + reach


def differences(profiles: Sequence[Profile]) -> list[Difference]:
    """Welch's interval for each pair of the largest groups, with Holm's correction of its test."""
    sizable = [at for at, one in enumerate(profiles) if one.present > 1 and math.isfinite(one.std)]
    largest = sorted(sorted(sizable, key=lambda at: -profiles[at].present)[:_MOST_COMPARED])
    found = []
    for a, b in combinations(largest, 2):
        pair, gap = (profiles[a], profiles[b]), profiles[a].mean - profiles[b].mean
        variances = [one.std**2 / one.present for one in pair]
        reach, luck = 0.0, float(not gap)
        if error := math.sqrt(sum(variances)):
            shares = zip(variances, pair, strict=True)
            free = 1 / sum(
                (variance / error**2) ** 2 / (one.present - 1) for variance, one in shares
            )
            reach, luck = (
                _student().stdtrit(free, 0.975) * error,
                2 * _student().stdtr(free, -abs(gap) / error),
            )
        found.append(Difference(a, b, gap, (gap - reach, gap + reach), float(luck)))
    order = np.argsort([one.p for one in found], kind="stable")
    raised = np.maximum.accumulate(
        [found[at].p * (len(found) - rank) for rank, at in enumerate(order)] or [0]
    )
    for at, p in zip(order, raised, strict=False):
        found[at] = found[at]._replace(p=min(float(p), 1.0))
    return found


def verdict(column: str, names: Sequence[str], found: Sequence[Difference]) -> str:
    if not found:
        return f"Fewer than two groups have enough values of {column} to compare."
    clear = [one for one in found if one.is_clear]
    widest = max(clear or found, key=lambda one: abs(one.difference))
    pair = f"{names[widest.a]} minus {names[widest.b]} is {words.number(widest.difference, 3)}"
    pair += f" ({words.span(*widest.interval)})"
    if len(found) == 1:
        return (
            f"In {column}, {pair}, {'more than chance' if clear else 'which chance could explain'}."
        )
    if not clear:
        return f"No two groups differ in {column} by more than chance; {pair}."
    return f"{len(clear):,} of {len(found):,} differences in {column} are more than chance; {pair}."
