"""Seeded tables that differ from the penguins and from each other.

Each has the targets `kind` (three classes), `flag` (two) and `amount` (a number).
"""

import numpy as np
import pandas as pd

TARGETS = {"classification": ("kind", "flag"), "regression": ("amount",)}
QUICK = {
    "forest": {"n_estimators": 8},
    "boosting": {"max_iter": 8},
    "ensemble": {"members": "2*boosting(max_iter=8)+1*additive+1*svm"},
}
_ROWS = 120


def _with_targets(features, signal, unit, random):
    amount = signal + random.normal(0, 0.5, _ROWS)
    return pd.DataFrame(features).assign(
        kind=pd.qcut(amount, 3, labels=["low", "mid", "high"]).astype(str),
        flag=np.where(amount > np.quantile(amount, 0.7), "yes", "no"),
        amount=amount.round(3) * unit,
    )


def _magnitudes(unit, random):
    a, b = random.normal(size=(2, _ROWS)).round(3)
    features = {"first": (a + 9) * unit, "second": b * unit * 7, "plain": random.random(_ROWS)}
    return _with_targets(features, a - b, unit, random)


def _categories(random):
    shop, size = random.integers(4, size=_ROWS), random.integers(2, size=_ROWS)
    features = {
        "shop": np.array(["north", "south", "east", "west"])[shop],
        "size": np.array(["small", "large"])[size],
        "street": [f"street {n}" for n in random.integers(15, size=_ROWS)],
    }
    return _with_targets(features, shop + size, 1, random)


def _gaps(random):
    a, b = random.normal(size=(2, _ROWS)).round(2)
    features = pd.DataFrame({"a": a, "b": b, "colour": random.choice(["red", "blue"], _ROWS)})
    features = features.mask(random.random(features.shape) < [0.1, 0.5, 0.2])
    return _with_targets(features, a + b / 2, 1, random)


def _dates(random):
    days, weight = random.integers(900, size=_ROWS), random.normal(size=_ROWS).round(2)
    features = {"day": pd.Timestamp("2021-01-01") + pd.to_timedelta(days, "D"), "weight": weight}
    return _with_targets(features, weight, 100, random)


def _texts(random):
    praise, shop = random.integers(3, size=_ROWS), random.integers(40, size=_ROWS)
    fillers = random.choice(
        ["the", "box", "came", "late", "today", "and", "was", "red"], (_ROWS, 5)
    )
    features = {
        "review": [
            None if at % 17 == 0 else " ".join([*filler, ("awful", "fine", "great!")[level]])
            for at, (filler, level) in enumerate(zip(fillers, praise, strict=True))
        ],
        "shop": [f"shop {n}" for n in shop],
    }
    return _with_targets(features, praise + shop / 40, 1, random)


UNLIKE = {
    "large": lambda random: _magnitudes(1e9, random),
    "tiny": lambda random: _magnitudes(1e-9, random),
    "categories": _categories,
    "gaps": _gaps,
    "dates": _dates,
    "texts": _texts,
}


def write_unlike(name, folder):
    """The table's path, and its features as `--features` takes them."""
    frame = UNLIKE[name](np.random.default_rng(0))
    frame.to_csv(path := folder / f"{name}.csv", index=False)
    return path, ",".join(frame.columns[:-3])
