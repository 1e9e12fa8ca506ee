"""What sets each cluster apart from all the rows, in a sentence."""

from collections.abc import Iterator

import numpy as np

from penguin_tui import words
from penguin_tui.learn.cluster.clusters import Clusters
from penguin_tui.learn.features.base import Feature
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.results.figures import Floats, Mask

_MOST_TRAITS = 3
_LEAST_GAP = 0.4
"""It is in standard deviations."""
_MANY_TIMES = 1.8


def descriptions(found: Clusters) -> list[str]:
    return [_description(found, found.classes.codes == cluster) for cluster in range(found.k)]


def _description(found: Clusters, inside: Mask) -> str:
    pairs = zip(found.data.features, found.data.columns, strict=True)
    traits = sorted(
        (trait for pair in pairs for trait in _trait(*pair, inside)), key=lambda one: -one[0]
    )
    said = [text for gap, text in traits[:_MOST_TRAITS] if gap >= _LEAST_GAP]
    rows = words.count(int(inside.sum()), "row")
    return f"{rows} with {words.listing(said)}." if said else f"{rows} near the average of all."


def _trait(feature: Feature, values: Floats, inside: Mask) -> Iterator[tuple[float, str]]:
    if isinstance(feature, CategoryFeature):
        codes = np.nan_to_num(values, nan=len(feature.levels)).astype(int)
        own, usual = (
            np.bincount(some, minlength=codes.max() + 1) / len(some)
            for some in (codes[inside], codes)
        )
        gaps = (own - usual) / np.sqrt(np.maximum(usual * (1 - usual), 0.01))
        level = feature.text(np.nan if (at := gaps.argmax()) == len(feature.levels) else float(at))
        yield float(gaps[at]), f"{feature.name} {level} ({own[at]:.0%} against {usual[at]:.0%})"
    elif (
        isinstance(feature, NumberFeature)
        and np.nanstd(values)
        and not np.isnan(values[inside]).all()
    ):
        mean, overall = float(np.nanmean(values[inside])), float(np.nanmean(values))
        gap = abs(mean - overall) / float(np.nanstd(values))
        if type(feature) is not NumberFeature:
            yield gap, f"{'later' if mean > overall else 'earlier'} {feature.name}"
        elif np.nanmin(values) >= 0 and feature.can_bend and mean >= _MANY_TIMES * overall:
            yield gap, f"{words.number(mean / overall, 2)} times the {feature.name}"
        else:
            shown = f"{words.number(mean, 3)} against {words.number(overall, 3)}"
            yield gap, f"{'high' if mean > overall else 'low'} {feature.name} ({shown})"
