"""Does the ceiling hold the best possible score, on problems where that is known?

    python tests/benchmarks/ceiling_study.py --rows 1000 --seeds 2

The estimator was tuned on the basic and hard problems with seeds below 300, and never on the
unseen ones.
"""

import argparse
import zlib
from collections import Counter
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from penguin_tui.data.read import from_frame
from penguin_tui.jobs.parallel import workers
from tests.learn.tables import run_table

TRUTH_ROWS = 400_000


class Problem(NamedTuple):
    """`law` takes standard normal columns, and gives a class's probability or each one's.

    With `noise` it gives a number's mean. The last `categories` columns are cut into six levels.
    """

    columns: int
    law: object
    noise: object = None
    categories: int = 0


def level(x):
    return np.digitize(x, [-1, -0.4, 0, 0.4, 1])


def radius(x):
    return np.hypot(x[:, 0], x[:, 1])


def angle(x):
    return np.arctan2(x[:, 1], x[:, 0])


def flipped(rule, share):
    return np.where(rule, 1 - share, share)


def checkerboard(x):
    return flipped((np.floor(x[:, 0]) + np.floor(x[:, 1])) % 2, 0.05)


def spiral(x):
    return expit(5 * np.sin(angle(x) + 3 * radius(x)))


def friedman(x):
    u = expit(1.7 * x).T
    return 10 * np.sin(np.pi * u[0] * u[1]) + 20 * (u[2] - 0.5) ** 2 + 10 * u[3] + 5 * u[4]


def blobs(x):
    centres = np.random.default_rng(5).normal(size=(8, 3))
    nearness = softmax(-2 * ((x[:, None, :3] - centres) ** 2).sum(axis=2), axis=1)
    return nearness.reshape(-1, 2, 4).sum(axis=1)


EFFECTS = np.array([1.5, -1.0, 0.5, -2.0, 0.0, 1.0])
BASIC = {
    "linear": Problem(4, lambda x: expit(x @ [1.5, -1, 1, 0.5])),
    "weak": Problem(4, lambda x: expit(x @ [0.4, 0.3, -0.2, 0])),
    "pure noise": Problem(5, lambda x: np.full(len(x), 0.5)),
    "interacting": Problem(4, lambda x: expit(3 * x[:, 0] * x[:, 1])),
    "ring": Problem(2, lambda x: expit(5 * (radius(x) - 1.2))),
    "stepwise": Problem(5, lambda x: 0.1 + 0.5 * (x[:, 0] > 0) + 0.35 * (x[:, 1] * x[:, 0] > 0.3)),
    "unbalanced": Problem(4, lambda x: expit(x @ [1.5, 1, 0, 0] - 3)),
    "three classes": Problem(4, lambda x: softmax(1.5 * x[:, :3], axis=1)),
    "linear, idle columns": Problem(30, lambda x: expit(x[:, :3] @ [1.5, -1, 1])),
    "ring, idle columns": Problem(12, lambda x: expit(5 * (radius(x) - 1.2))),
}
HARD = {
    "checkerboard": Problem(2, checkerboard),
    "spiral": Problem(2, spiral),
    "label noise": Problem(5, lambda x: flipped(x.sum(axis=1) > 0, 0.15)),
    "nearly separable": Problem(6, lambda x: expit(15 * x.sum(axis=1))),
    "categories": Problem(
        4, lambda x: expit(x[:, 0] + EFFECTS[level(x[:, 2])] * EFFECTS[level(x[:, 3])]), None, 2
    ),
    "rugged": Problem(8, lambda x: expit(0.8 * (friedman(x) - 14.4))),
    "R²: linear": Problem(5, lambda x: x @ [2, 1, 1, 0, 0], lambda x: 1.5),
    "R²: rugged": Problem(10, friedman, lambda x: 2.0),
    "wave": Problem(4, lambda x: expit(3 * (x[:, 1] - 1.5 * np.sin(2.5 * x[:, 0])))),
    "uneven noise": Problem(5, lambda x: expit(2 * (x[:, 0] + x[:, 1]) / np.exp(x[:, 2]))),
    "xor, idle columns": Problem(20, lambda x: flipped(x[:, 0] * x[:, 1] > 0, 0.1)),
    "parity of three": Problem(5, lambda x: flipped(x[:, :3].prod(axis=1) > 0, 0.1)),
    "checkerboard, idle columns": Problem(8, checkerboard),
    "four classes in blobs": Problem(5, blobs),
    "many weak columns": Problem(25, lambda x: expit(0.3 * x.sum(axis=1))),
    "sphere in six": Problem(6, lambda x: expit((x**2).sum(axis=1) - 5.35)),
    "rules": Problem(
        7,
        lambda x: flipped(np.where(level(x[:, 6]) % 2, x[:, 0] > 0.5, x[:, 1] < 0.3), 0.08),
        None,
        3,
    ),
    "unbalanced noise": Problem(8, lambda x: np.full(len(x), 0.2)),
    "R²: uneven noise": Problem(4, lambda x: 2 * np.sin(2 * x[:, 0]), lambda x: expit(x[:, 1]) * 2),
    "R²: product": Problem(8, lambda x: 500 * (x[:, 0] * x[:, 1] + x[:, 2]), lambda x: 400.0),
}
UNSEEN = {
    "parabola": Problem(6, lambda x: expit(3 * (x[:, 1] - x[:, 0] ** 2 + 0.8))),
    "bullseye": Problem(3, lambda x: expit(4 * np.cos(4 * radius(x)))),
    "diamond, label noise": Problem(4, lambda x: flipped(abs(x[:, :2]).sum(axis=1) < 1.5, 0.2)),
    "majority of five": Problem(8, lambda x: expit(1.5 * np.sign(x[:, :5]).sum(axis=1))),
    "two of fifty columns": Problem(50, lambda x: expit(2 * x[:, 0] + 2 * abs(x[:, 1]) - 1.6)),
    "pinwheel of three": Problem(
        4, lambda x: softmax(3 * np.cos(angle(x)[:, None] + x[:, 2:3] + [0, 2.1, 4.2]), axis=1)
    ),
    "only categories": Problem(5, lambda x: expit(EFFECTS[level(x[:, :3])].sum(axis=1)), None, 5),
    "rare corner": Problem(5, lambda x: 0.02 + 0.8 * ((x[:, 0] > 0.5) & (x[:, 1] > 0.3))),
    "slanted stripes": Problem(4, lambda x: expit(4 * np.sin(2 * x[:, :3].sum(axis=1)))),
    "R²: steps and bends": Problem(
        6, lambda x: 2 * (x[:, 0] > 0) + abs(x[:, 1]) + x[:, 2] / 2, lambda x: 1.0
    ),
}
SETS = {"basic": BASIC, "hard": HARD, "unseen": UNSEEN}


def probabilities(problem, x):
    found = problem.law(x)
    return found if found.ndim == 2 else np.column_stack([1 - found, found])


def best_possible(problem):
    x = np.random.default_rng(0).normal(size=(TRUTH_ROWS, problem.columns))
    if problem.noise is None:
        return probabilities(problem, x).max(axis=1).mean()
    signal = problem.law(x).var()
    return signal / (signal + np.mean(np.square(problem.noise(x))))


def simulate(name, rows, seed):
    problem = (BASIC | HARD | UNSEEN)[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), rows, seed])
    x = rng.normal(size=(rows, problem.columns))
    frame = pd.DataFrame(x).add_prefix("x")
    for column in frame.columns[problem.columns - problem.categories :]:
        frame[column] = np.array(list("abcdef"))[level(frame[column])]
    if problem.noise is None:
        drawn = (probabilities(problem, x).cumsum(axis=1)[:, :-1] < rng.random((rows, 1))).sum(1)
        frame["y"] = np.array(list("ABCD"))[drawn]
    else:
        frame["y"] = problem.law(x) + problem.noise(x) * rng.normal(size=rows)
    return from_frame(frame)


def summary(name, trials):
    held = sum(low <= truth <= high for truth, low, high in trials)
    above = sum(truth > high for truth, _, high in trials)
    width = 100 * median(high - low for _, low, high in trials)
    return f"{name:28} held {held} of {len(trials)}, {above} fell short, median width {width:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=3000)
    parser.add_argument("--seeds", type=int, default=2, help="tables drawn from each problem")
    parser.add_argument("--first-seed", type=int, default=300)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args()
    totals, verdicts = {}, Counter()
    for kind in options.sets:
        for name, problem in SETS[kind].items():
            truth, trials = best_possible(problem), []
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                table = simulate(name, options.rows, seed)
                data = run_table(table, "compare", target="y").to_json()
                ceiling, best = data["ceiling"], data["leaderboard"][0]
                trials.append((truth, ceiling["low"], ceiling["high"]))
                verdicts[
                    ceiling["verdict"], truth - best.get("accuracy", best.get("r2")) > 0.05
                ] += 1
            ends = ", ".join(f"{low:.3f} to {high:.3f}" for _, low, high in trials)
            print(f"{summary(name, trials)}; truth {truth:.3f}; {ends}", flush=True)
            totals.setdefault("R²" if problem.noise else f"accuracy, {kind}", []).extend(trials)
    print()
    totals["accuracy, all"] = [one for name in totals if name != "R²" for one in totals[name]]
    for name, trials in totals.items():
        print(summary(name, trials))
    for (verdict, far), count in sorted(verdicts.items()):
        print(
            f"{verdict}: {count} with the truth {'over' if far else 'within'} 5 points of the best"
        )


if __name__ == "__main__":
    with workers(jobs=1):
        main()
