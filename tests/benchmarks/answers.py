"""How far intervals and found slices can be trusted: python -m tests.benchmarks.answers"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import penguin_tui as pt
from tests.benchmarks.best_model import MAIN, OTHERS
from tests.benchmarks.tables import CACHE

RUNS = 200


def uneven(rows, seed):
    """Counts by the hour, whose noise grows with their size."""
    random = np.random.default_rng(seed)
    busy, warm = random.uniform(0, 1, rows), random.normal(size=rows)
    usual = 20 + 400 * busy + 30 * busy * warm
    return pd.DataFrame({"busy": busy, "warm": warm, "y": usual * random.normal(1, 0.2, rows)})


def coverage(trained, new, target, model):
    """The share of new rows inside their interval; the same, and the width, in each third."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "model.skops"
        pt.train(trained, target=target, task="regression", model=model, independent=True).save(
            saved
        )
        said = pt.predict(saved, new)
    inside = said[target].astype(float).between(said.low, said.high)
    thirds = pd.qcut(said.prediction.rank(method="first"), 3)
    widths = (said.high - said.low).groupby(thirds).mean().tolist()
    return inside.mean(), inside.groupby(thirds).mean().tolist(), widths


def noisy(rows, seed, planted=False):
    """One label in ten is wrong, anywhere. In a planted twentieth of the rows, half are."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 6)), columns=list("abcdef"))
    frame["shop"] = random.choice(["north", "south", "east", "west"], rows)
    frame["kind"] = random.choice(["p", "q"], rows)
    weak = planted & (frame.shop == "north") & (frame.b > 0.84)
    flipped = random.random(rows) < np.where(weak, 0.5, 0.1)
    return frame.assign(y=np.where((frame.kind == "p") ^ flipped, "yes", "no"))


def reports_a_slice(frame):
    return pt.train(frame, target="y", params={"max_depth": 1}, views="slices").data["slices"]


def main():
    warnings.simplefilter("ignore")
    for name, problem in (MAIN | OTHERS).items():
        paths = [CACHE / f"{name}-{part}.csv" for part in ("train", "test")]
        if problem.task == "regression" and paths[1].exists():  # best_model writes them
            overall, thirds, _ = coverage(*paths, problem.target, "boosting")
            rows = len(pd.read_csv(paths[1]))
            print(f"{name:15} {rows:6,} rows: {overall:.1%}, worst third {min(thirds):.1%}")
    for planted in (False, True):
        found = sum(bool(reports_a_slice(noisy(4000, seed, planted))) for seed in range(RUNS))
        print(f"a slice in {found} of {RUNS} tables {'with' if planted else 'without'} one")


if __name__ == "__main__":
    main()
