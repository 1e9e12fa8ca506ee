"""How often the 95% interval holds the score that new rows give. docs/methods.md has the result.

python -m tests.benchmarks.intervals [SIMULATIONS]
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression, LogisticRegression

import penguin_tui as pt

NEW_ROWS = 40_000


def plain(random, rows):
    return random.normal(size=rows), random.normal(size=rows), np.arange(rows)


def skewed(random, rows):
    noise = (random.lognormal(size=rows) - np.exp(0.5)) / np.sqrt((np.e - 1) * np.e)
    return random.normal(size=rows), noise, np.arange(rows)


def grouped(size, random, rows):
    """Half of the variance of both the feature and the noise lies between the groups."""
    key = np.arange(rows) // size
    x, noise = (random.normal(size=rows)[key] + random.normal(size=rows) for _ in range(2))
    return x / np.sqrt(2), noise / np.sqrt(2), key


def drifting(random, rows):
    shocks = random.normal(size=(2, rows + 100)) * np.sqrt(1 - 0.9**2)
    x, noise = lfilter([1], [1, -0.9], shocks)[:, 100:]
    return x, noise, np.arange(rows)


DESIGNS = {
    "one split, 300 rows": (plain, 300, {}),
    "the same, log-normal errors": (skewed, 300, {}),
    "10 folds, 60 rows": (plain, 60, {"cv": 10}),
    "20 groups of 30": (partial(grouped, 30), 600, {"group": "key"}),
    "6 groups of 100": (partial(grouped, 100), 600, {"group": "key"}),
    "in time, 600 rows, autocorrelation 0.9": (drifting, 600, {"time": "key"}),
}
MODELS = {"logistic": LogisticRegression, "linear": LinearRegression}


def frame_of(draw, random, rows, model):
    x, noise, key = draw(random, rows)
    y = x + noise
    return pd.DataFrame({"x": x, "key": key, "y": y > 0 if model == "logistic" else y})


def coverage(design, model, simulations):
    """The share of intervals that hold the truth, and their median width."""
    draw, rows, options = DESIGNS[design]
    random, held, widths = np.random.default_rng(0), [], []
    # Every new row is of a group of its own, so that the truth has no luck of the groups in it.
    new = frame_of(skewed if draw is skewed else plain, random, NEW_ROWS, model)
    for _ in range(simulations):
        frame = frame_of(draw, random, rows, model)
        result = pt.train(frame, target="y", features="x", model=model, **options)
        untested = frame[result.rows()["prediction"].isna().to_numpy()]
        trained = untested if len(untested) else frame
        truth = MODELS[model]().fit(trained[["x"]], trained["y"]).score(new[["x"]], new["y"])
        low, high = result.data["score"]["interval"]
        held.append(low <= truth <= high)
        widths.append(high - low)
    return float(np.mean(held)), float(np.median(widths))


def main(simulations=200):
    print("| design | accuracy | width | R² | width |\n| --- | --- | --- | --- | --- |")
    for design in DESIGNS:
        cells = (coverage(design, model, simulations) for model in MODELS)
        print(f"| {design} |", *(f"{held:.0%} | {width:.2f} |" for held, width in cells))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
