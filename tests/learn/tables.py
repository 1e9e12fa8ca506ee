"""Made-up tables and short ways to ask for a run."""

from dataclasses import replace

import numpy as np
import pandas as pd

from penguin_tui.learn.run import run
from penguin_tui.spec import Experiment
from penguin_tui.table.read import from_frame
from penguin_tui.table.roles import starting_experiment


def mixed(rows=160, seed=0):
    """Numbers and a category, all with gaps, that partly predict `kind` and `amount`."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=rows), random.normal(50, 20, size=rows)
    colour = random.choice(["red", "green", "blue"], rows)
    amount = 2 * a + b / 20 + (colour == "red") + random.normal(size=rows)
    frame = pd.DataFrame({"a": a, "colour": pd.Series(colour, dtype=object), "b": b})
    frame = frame.mask((random.random(frame.shape) < 0.1) & [True, True, False])
    kind = np.array(["low", "mid", "high"])[np.digitize(amount, [2, 4])]
    return frame.assign(kind=kind, amount=amount)


def noise(rows, columns, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=random.permutation(["p", "q"] * (rows // 2)))


def run_on(frame, **options):
    return run(from_frame(frame), Experiment(**options))


def run_penguins(penguins, on_progress=None, **changes):
    if "model" in changes:
        changes.setdefault("params", ())
    return run(penguins, replace(starting_experiment(penguins), **changes), on_progress)


def figure(report, view, kind):
    return next(one for one in report.view(view).figures if isinstance(one, kind))
